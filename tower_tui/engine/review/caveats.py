"""What the rehearsal's warnings mean for the rest of the log."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tower_tui.model.log_entry import LogEntry
from tower_tui.model.merge_log import Merged
from tower_tui.model.proof import Proof
from tower_tui.model.rehearsal import Caveat, RehearsalCaveat, Rehearsed
from tower_tui.model.run_log import Tested


def as_far_as_proved(log: Sequence[LogEntry]) -> Iterator[LogEntry]:
    """Gives the log without the passes of tests that prove nothing, and without warnings that no work fell under."""
    last_rehearsal, is_blind = None, False
    unapplied: list[LogEntry] = []
    for entry in log:
        match fact := entry.fact:
            case Rehearsed() if fact != last_rehearsal:
                last_rehearsal, is_blind, unapplied = fact, False, []
            case RehearsalCaveat():
                is_blind = is_blind or fact.about is Caveat.PROVES_NOTHING
                unapplied.append(entry)
                continue
            case Proof() if fact.passed and last_rehearsal and not last_rehearsal.passed:
                is_blind = False  # the warning was about a project with no tests, and this ticket has some
            case Merged() | Tested():
                yield from unapplied
                unapplied = []
        match fact:
            case Proof(verified=True) | Merged(verified=True) if is_blind:
                yield replace(entry, fact=replace(fact, verified=None))
            case Tested(passed=True) if is_blind:
                yield replace(entry, fact=Proof(fact.ticket, commit=""))
            case _:
                yield entry
    yield from unapplied
