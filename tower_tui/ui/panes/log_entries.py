"""Words an entry of the run's log, for the history."""

from collections.abc import Iterator
from typing import NamedTuple

from tower_tui.model import merge_log, run_log
from tower_tui.model.decision_kinds import DecisionKind
from tower_tui.model.log_entry import Fact, LogEntry
from tower_tui.model.records import FAILURES, FINISHED
from tower_tui.ui.themes import BAD, BUSY, GOOD, MUTED, WARN
from tower_tui.wording import Language, history
from tower_tui.wording.features import Tone
from tower_tui.wording.figures import time_of_day
from tower_tui.wording.log_sentences import sentence

TONES = {Tone.PLAIN: MUTED, Tone.BUSY: BUSY, Tone.GOOD: GOOD, Tone.WARN: WARN, Tone.BAD: BAD}
_MOST_NOTES = 12


class Entry(NamedTuple):
    text: str  # not yet cleaned
    clock: str = ""  # none for another tower's entry, which is shown as it was written
    tag: str = ""  # none for a line of a ticket's notes
    tone: str = MUTED


def entries(language: Language, log_entry: LogEntry) -> Iterator[Entry]:
    fact, clock = log_entry.fact, time_of_day(log_entry.at)
    if isinstance(fact, run_log.DecisionRaised) and fact.kind is DecisionKind.ASSUMPTION:
        return  # it asks nothing, and the entry before it has said what was assumed
    tag = language.say(history.ENTRIES.get(type(fact), history.UNWORDED).tag)
    if isinstance(fact, run_log.DecisionRaised) and fact.kind.value[0].isupper():
        tag = language.say(history.BREAKPOINT, kind=fact.kind)
    yield Entry(sentence(language, fact), clock, tag, _tone(fact))
    notes = [line for line in _notes(fact).splitlines() if line.strip()]
    for line in notes[:_MOST_NOTES]:
        yield Entry(line.lstrip("# "), clock, tone="bold" if line.startswith("#") else "")
    if len(notes) > _MOST_NOTES:
        yield Entry(language.say(history.MORE_NOTES, count=len(notes) - _MOST_NOTES), clock)


def _notes(fact: Fact) -> str:
    match fact:
        case run_log.TakenIn(notes=text) | run_log.Reviewed(findings=text):
            return text
    return ""


def _tone(fact: Fact) -> str:
    match fact:
        case run_log.TakenIn():
            return GOOD if fact.status in FINISHED else BAD if fact.status in FAILURES else WARN
        case run_log.Tested(passed=good) | run_log.Reviewed(approved=good):
            return GOOD if good else WARN
        case (
            run_log.Dispatched()
            | run_log.CommandShown()
            | run_log.Renewed()
            | run_log.Answered()
            | merge_log.MergeOrdered()
        ):
            return BUSY
        case merge_log.Merged() | run_log.Resumed() | run_log.PlanComplete() | run_log.PlanClosed():
            return GOOD
        case run_log.DecisionRaised() | run_log.Waiting() | run_log.Interrupted() | run_log.RequestRefused():
            return WARN
        case run_log.Repaired() | run_log.Limited() | run_log.Slow() | run_log.TimedOut() | run_log.Changed():
            return WARN
        case run_log.Error():
            return BAD
    return TONES[history.ENTRIES.get(type(fact), history.UNWORDED).tone]
