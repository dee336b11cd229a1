"""What proofs keep in `.tower/proof/`, since it is too large for the journal."""

import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from tower_tui.model.suite import Case, CaseOutcome, SuiteRun
from tower_tui.repo.repository import Repository, is_record

FOLDER = ".tower/proof"
TARGET = "target"

_RESULTS_KEPT = 20


class ProofFiles:
    def __init__(self, root: Path) -> None:
        self._root = root

    def save(self, name: str, text: str) -> str:
        """Writes a file, and gives its path from the project's folder."""
        file = self._root / FOLDER / name
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(mode=0o600)
        file.write_bytes(text.encode("utf-8", "replace"))
        return f"{FOLDER}/{name}"

    def read(self, name: str) -> str | None:
        try:
            return (self._root / FOLDER / name).read_bytes().decode("utf-8", "replace")
        except FileNotFoundError:
            return None

    def outputs(self, is_wanted: Callable[[str], bool]) -> list[Path]:
        """Lists some tickets' outputs. Those of a run on the target alone go by the name `TARGET`."""
        outputs = sorted((self._root / FOLDER).glob("*.log"))
        return [file for file in outputs if is_wanted(file.stem.rpartition("-")[0])]


class Results:
    """Each test's outcome on recent commits, so that a change is compared with its target at no cost of a run."""

    def __init__(self, repository: Repository, command: Sequence[str]) -> None:
        self._repository, self._command = repository, list(command)
        self._files, self._folder = ProofFiles(repository.root), repository.root / FOLDER / "results"

    def put(self, commit: str, run: SuiteRun) -> None:
        if not run.cases:
            return
        cases = [(case.id, case.outcome, case.file) for case in run.cases]
        self._files.save(f"results/{self._key(commit)}.json", json.dumps([run.exit_code, cases]))
        with suppress(OSError):
            for file in sorted(self._folder.iterdir(), key=lambda each: each.stat().st_mtime)[:-_RESULTS_KEPT]:
                file.unlink()

    def get(self, commit: str) -> SuiteRun | None:
        if not self._folder.is_dir():
            return None
        name = f"{self._key(commit)}.json"
        try:
            exit_code, cases = json.loads(self._files.read(f"results/{name}") or "")
            (self._folder / name).touch()  # what is still a target stays among the recent ones
            return SuiteRun(exit_code, "", tuple(Case(id, CaseOutcome(outcome), file) for id, outcome, file in cases))
        except (ValueError, TypeError):
            return None

    def _key(self, commit: str) -> str:
        """Commits that differ only in their tickets have the same results."""
        entries = self._repository.git.names("ls-tree", "-r", "-z", commit)
        product = [entry for entry in entries if not self._is_ticket(entry.partition("\t")[2])]
        return hashlib.sha256(json.dumps([self._command, product]).encode()).hexdigest()[:24]

    def _is_ticket(self, name: str) -> bool:
        return "_ct-workorders/" in name and is_record(self._repository.from_project([name])[0])
