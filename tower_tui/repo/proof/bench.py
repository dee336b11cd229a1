"""Running the tests in one place, on one commit after another, and once more if they fail."""

import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from tower_tui.model.frozen import frozen
from tower_tui.model.log_entry import Fact
from tower_tui.model.proof import Flaky
from tower_tui.model.suite import Colour, Judgement, KnownFailures, SuiteRun, judge
from tower_tui.repo.environment.workspace import Workspace
from tower_tui.repo.proof.proof_files import TARGET, ProofFiles
from tower_tui.repo.testing.run import run_suite
from tower_tui.rules.proof import counting, failure_digest


@frozen
class Standard:
    """How the run judges test results, and what it is told of them."""

    known: KnownFailures = KnownFailures()
    finds_fault: bool = False  # a red run is repeated, and then the target is tested alone
    announce: Callable[[Fact], None] = lambda fact: None
    task_of: Callable[[str], str] = lambda ticket: ""  # what a ticket asked for before any worker had it


@frozen
class JudgedRun:
    run: SuiteRun
    judgement: Judgement
    flaked: "JudgedRun | None" = None  # the red run before this one, if this one is not red

    @property
    def is_red(self) -> bool:
        return self.judgement.colour is Colour.RED

    @property
    def verified(self) -> bool | None:
        return None if self.judgement.colour is Colour.NOT_TESTED else not self.is_red

    @property
    def newly_failing(self) -> tuple[str, ...]:
        return tuple(case.id for case in self.judgement.failed)

    @property
    def digest(self) -> str:
        if self.is_red:
            return failure_digest.digest(self.run.output, self.judgement.failed)
        return failure_digest.tail_of(self.run.output)


class Bench:
    """`check_out` puts the workspace at a commit. It is not needed for testing what is there."""

    def __init__(
        self, workspace: Workspace, standard: Standard, check_out: Callable[[str], None] = lambda commit: None
    ) -> None:
        self.workspace, self.standard, self.check_out = workspace, standard, check_out
        self._files = ProofFiles(workspace.root)

    def once(self) -> JudgedRun:
        began = time.monotonic()
        run = run_suite(self.workspace, self.standard.known)
        if time.monotonic() - began < 1 and self.workspace.top != self.workspace.checkout:
            _forget_bytecode(self.workspace.top)
        return JudgedRun(run, judge(run, self.standard.known))

    def test(self) -> JudgedRun:
        """Runs the tests on what is there. Where the run looks for whose fault a red is, red means red twice."""
        first = self.once()
        if not (first.is_red and self.standard.finds_fault):
            return first
        second = self.once()
        return second if second.is_red else JudgedRun(second.run, second.judgement, first)

    def test_at(self, commit: str) -> JudgedRun:
        self.check_out(commit)
        return self.test()

    def keep_output(self, trial: JudgedRun, ticket: str | None) -> str:
        """Saves the whole output, and gives the file's path from the project's folder."""
        return self._files.save(f"{ticket or TARGET}-{time.time_ns() // 1000:x}.log", trial.run.output)

    def note_flake(self, trial: JudgedRun, ticket: str | None, own_tests: tuple[str, ...] = ()) -> None:
        if red := trial.flaked:
            tests = counting.names(red.judgement.failed)
            self.standard.announce(Flaky(ticket, tests, own_tests, self.keep_output(red, ticket)))


def _forget_bytecode(top: Path) -> None:
    """Python knows a source by its size and its time in whole seconds, so it can miss a quick checkout."""
    for folder, inside, _ in os.walk(top):
        if "__pycache__" in inside:
            shutil.rmtree(Path(folder, "__pycache__"), ignore_errors=True)
        inside[:] = [name for name in inside if not name.startswith((".", "__pycache__", "node_modules", "site-"))]
