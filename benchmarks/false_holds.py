"""How often honest work is held for switching tests off: a project's real commits, each replayed as a ticket.

python benchmarks/false_holds.py REPOSITORY "TEST COMMAND" [--commits N] [--skip N]

The commits are the newest on the first-parent line that change source files, and each one's task is its message.
Those whose own tests do not pass on this machine are left out. The test command must find its programs by itself.
"""

import argparse
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from sample import show

from tower_tui.model.merge_effects import BuildMerge
from tower_tui.model.proof import Proof
from tower_tui.repo.integration import Commands, Integration
from tower_tui.repo.proof.bench import Standard
from tower_tui.repo.repository import Repository
from tower_tui.system.command_chain import split_chain

SOURCES = ("*.py", "*.js", "*.mjs", "*.ts", "*.go", "*.rs")
NO_SET_UP = ("git", "version")  # or the tower would install what each old manifest asks for


def git(folder: Path, *words: str) -> str:
    done = subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True)
    return done.stdout.decode("utf-8", "replace").strip()


def replay(root: Path, commands: Commands, commit: str) -> Proof:
    base = git(root, "rev-parse", f"{commit}^")
    task = git(root, "log", "--format=%B", f"{base}..{commit}")
    standard = Standard(finds_fault=True, task_of=lambda ticket: task)
    integration = Integration(Repository(root), commands, standard=standard)
    integration.test_target(base)  # as the landing before this one would have
    candidate = integration.build(BuildMerge("T0001", "replay", base, commit))
    assert candidate and candidate.proof
    return candidate.proof


def outcome(proof: Proof) -> str:
    if proof.switched_off:
        return "held"
    if not proof.verified:
        return "left_out"
    return "marked" if proof.changed_expectations or proof.removed_as_asked else "landed"


def main(source: str, command: str, count: int, skip: int) -> None:
    totals: Counter[str] = Counter()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        root = Path(scratch, "project")
        git(Path(scratch), "clone", "-c", "user.name=replay", "-c", "user.email=replay@invalid", source, str(root))
        listing = ("rev-list", "--first-parent", "--min-parents=1", f"--skip={skip}", f"-{count}")
        for commit in git(root, *listing, "HEAD", "--", *SOURCES).split():
            proof = replay(root, Commands(split_chain(command), NO_SET_UP, 300), commit)
            totals.update([outcome(proof), *["ran_old_tests"] * proof.ran_old_tests])
            if outcome(proof) in ("held", "marked"):
                tests = proof.switched_off or proof.removed_as_asked or proof.changed_expectations
                subject = git(root, "log", "-1", "--format=%h %s", commit)
                show(commit=subject, outcome=outcome(proof), as_asked=bool(proof.removed_as_asked), tests=tests[:5])
    show(benchmark="false_holds", **totals)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repository")
    parser.add_argument("command")
    parser.add_argument("--commits", type=int, default=40)
    parser.add_argument("--skip", type=int, default=0)
    arguments = parser.parse_args()
    main(str(Path(arguments.repository).resolve()), arguments.command, arguments.commits, arguments.skip)
