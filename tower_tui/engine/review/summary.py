"""The facts of a review. They are typed values, so that each screen can word them in its own language."""

from dataclasses import replace

from tower_tui.model.assumption_log import Confirmed, Overruled
from tower_tui.model.decision_kinds import Problem
from tower_tui.model.decisions import Decision
from tower_tui.model.frozen import frozen
from tower_tui.model.log_entry import Fact, LogEntry
from tower_tui.model.merge_log import FilesKept, Merged, Undone
from tower_tui.model.proof import Flaky, NewTestsTried, Proof
from tower_tui.model.row_status import SETTLED, RowState, RowStatus
from tower_tui.model.run_log import Answered, Limited, Reviewed, RowChange
from tower_tui.model.state import Run
from tower_tui.model.workers import Usage
from tower_tui.rules.run_times import RunTimes


@frozen
class Task:
    """A task of the plan that the PLAN was made from."""

    key: str
    title: str
    handed_back: bool = False  # its worker has left it for a person
    reason: str = ""  # in that worker's words
    ticket: str | None = None  # whose worker that was


@frozen
class TicketSummary:
    """One row over all runs of its PLAN. What its merge workers and reviewers did and used counts as its own."""

    number: int | None  # None if it is no longer in the table
    ticket: str | None  # None for a placeholder
    title: str
    status: str | None  # what its file says
    row_status: RowStatus
    decisions: tuple[Decision, ...] = ()  # the open ones
    summary: str = ""  # what its worker says that it did
    notes: str = ""
    suggestions: tuple[str, ...] = ()
    tasks: tuple[Task, ...] = ()  # those of the plan that it holds

    target: str | None = None  # the branch that it merges into; None if it has never run in a worktree
    merges: tuple[Merged, ...] = ()  # those that were not undone, oldest first; each Renew can add one
    undone: Undone | None = None  # set until it is merged again
    reverted: tuple[Merged, ...] = ()  # the merges that `undone`, or someone else, took off the target
    changed_nothing: bool = False
    diffstat: str = ""  # of the change that waits to be merged, or else of its merges
    tests_passed: bool | None = None  # None if no tests were run
    proof: Proof | None = None  # the latest
    landed_proofs: tuple[Proof, ...] = ()  # of `merges`
    flaky: tuple[Flaky, ...] = ()
    new_tests: NewTestsTried | None = None
    assumptions: tuple[Answered | Confirmed | Overruled, ...] = ()  # the last entry about each
    verdict: Reviewed | None = None
    extra_files: tuple[str, ...] = ()
    protected_files: tuple[str, ...] = ()
    changed_tests: tuple[str, ...] = ()

    repairs: tuple[Problem, ...] = ()
    limits: tuple[Limited, ...] = ()
    refused: tuple[str, ...] = ()  # requests that the tower, the operator or the sandbox refused
    kept_files: tuple[FilesKept, ...] = ()
    ended_processes: tuple[str, ...] = ()
    changes: tuple[RowChange, ...] = ()  # what others did to the row while a worker ran
    decided: tuple[LogEntry, ...] = ()  # by the tower, without asking
    noted: tuple[Fact, ...] = ()  # other entries of the log whose wording asks for a place in the morning
    skipped: bool = False

    attempts: int = 0
    seconds: float = 0
    usage: Usage = Usage()
    seen: bool = False  # marked by the operator, and not worked on since

    @property
    def is_settled(self) -> bool:
        return self.row_status.place in SETTLED

    @property
    def is_done(self) -> bool:
        return self.row_status.place in (RowState.DONE, RowState.MERGED)

    @property
    def has_work(self) -> bool:
        """Whether there is anything to look at, and so to mark as seen."""
        return bool(self.attempts or self.merges)

    @property
    def has_landed(self) -> bool:
        """Whether work that this tower ran is on the branch, by a merge or because it was done in place."""
        return bool(self.merges or (self.is_done and self.attempts))

    @property
    def has_test_result(self) -> bool:
        """Whether there is a change of which it can be said that it passed, failed or was not tested."""
        has_change = self.has_landed and not (self.changed_nothing and not self.merges)
        return has_change or self.tests_passed is not None or self.proof is not None

    @property
    def proofs(self) -> tuple[Proof, ...]:
        return tuple(dict.fromkeys(filter(None, (*self.landed_proofs, self.proof))))

    @property
    def tested_with(self) -> str:
        """The last ticket of its batch, if it passed only in that."""
        return self.proof.tested_with if self.proof and self.proof.verified else ""

    @property
    def as_landed(self) -> "TicketSummary":
        """The same without the test result of a later attempt, whose work is not on the branch."""
        if not self.merges:
            return self
        proof = self.landed_proofs[-1] if self.landed_proofs else None
        passed = proof.verified if proof else self.merges[-1].verified
        return self if proof is self.proof and self.is_done else replace(self, proof=proof, tests_passed=passed)

    @property
    def output_file(self) -> str:
        """The whole output of its last test run, or else of the run that failed before a pass."""
        latest = self.proof.output_file if self.proof else ""
        return latest or next((each.output_file for each in reversed(self.flaky)), "")

    @property
    def test_changes_files(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.changes_file for each in self.proofs if each.changes_file))

    @property
    def other_notes(self) -> str:
        """Gives its notes without its suggestions, and without the headings that are then left empty."""
        lines = [line for line in self.notes.splitlines() if not any(each in line for each in self.suggestions)]
        while lines and lines[-1].lstrip()[:1] in ("", "#"):
            lines.pop()
        return "\n".join(lines)

    @property
    def commit(self) -> str | None:
        return self.merges[-1].commit if self.merges else None

    @property
    def can_undo(self) -> bool:
        return bool(self.merges) and self.row_status.place is RowState.MERGED


@frozen
class PlanReview:
    plan: str
    title: str
    run: Run  # the latest
    decisions: tuple[Decision, ...]  # the open ones; noted suggestions and others that are parked come last
    rows: tuple[TicketSummary, ...]
    dropped: tuple[TicketSummary, ...]  # the PLAN's tickets that are in no row
    times: RunTimes
    usage: Usage
    ended_processes: tuple[str, ...] = ()  # those that belonged to no one ticket
    is_complete: bool = False
    noted: tuple[Fact, ...] = ()  # the entries for the morning that are about no one ticket
    for_person: tuple[Task, ...] = ()
    after_person: tuple[Task, ...] = ()  # not run, because they depend on one of those
    moved_targets: tuple[str, ...] = ()  # that have changed since a tower last made sure that the merges are on them

    @property
    def tickets(self) -> tuple[TicketSummary, ...]:
        return (*self.rows, *self.dropped)

    def find(self, ticket: str) -> TicketSummary | None:
        return next((each for each in self.tickets if each.ticket == ticket), None)
