"""Words an entry of the run's log, for the history."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from tower_tui.model import merge_log, run_log
from tower_tui.model.decision_kinds import By
from tower_tui.model.log_entry import Fact, LogEntry
from tower_tui.model.records import FAILURES, FINISHED
from tower_tui.ui.text.figures import duration, time_of_day
from tower_tui.ui.text.sanitise import one_line
from tower_tui.ui.themes import BAD, BUSY, GOOD, MUTED, WARN
from tower_tui.ui.wording import Language, history, row_status, status
from tower_tui.ui.wording.decisions import decision_name, problem_name
from tower_tui.ui.wording.options import option_name

_MOST_NOTES = 12


class Entry(NamedTuple):
    text: str  # not yet cleaned
    clock: str = ""  # none for another tower's entry, which is shown as it was written
    tag: str = ""  # none for a line of a ticket's notes
    tone: str = MUTED


def entries(language: Language, log_entry: LogEntry) -> Iterator[Entry]:
    fact, clock = log_entry.fact, time_of_day(log_entry.at)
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
    return MUTED


def sentence(language: Language, fact: Fact) -> str:
    fields = vars(fact)
    values = {
        **fields,
        "event": fact.event,
        "ticket": fields.get("ticket") or "",
        "row": language.say(history.IN_ROW, row=fields["row"]) if fields.get("row") else "",
        "by": language.say(history.BY_YOU) if fields.get("by") is By.OPERATOR else "",
        "decider": language.say(history.YOU_DECIDED if fields.get("by") is By.OPERATOR else history.TOWER_DECIDED),
        **_of_decision(language, fact),
        **_of_worker(language, fact),
        **_of_run(language, fact),
    }
    return language.say(history.ENTRIES.get(type(fact), history.UNWORDED).sentence, **values).strip()


# These give the fields that cannot stand in a sentence as they are.


def _of_decision(language: Language, fact: Fact) -> dict[str, str]:
    say = language.say
    match fact:
        case run_log.DecisionRaised():
            return {"name": decision_name(language, fact.kind, fact.reason, fact.problem)}
        case run_log.Resolved():
            return {
                "name": decision_name(language, fact.kind, fact.reason),
                "action": option_name(language, fact.action),
            }
        case run_log.Withdrawn():
            return {"name": decision_name(language, fact.kind, fact.reason)}
        case run_log.Answered():
            return {"asked": one_line(fact.asked)[:80]}
        case run_log.PermissionAnswered():
            return {"outcome": say(history.ALLOWED[fact.allowed])}
        case run_log.Seen():
            return {"outcome": say(history.SEEN[fact.seen])}
        case run_log.RequestRefused():
            return {"refusal": say(history.REFUSALS[fact.reason], about=fact.about)}
    return {}


def _of_worker(language: Language, fact: Fact) -> dict[str, str]:
    say = language.say
    match fact:
        case run_log.TakenIn():
            return {"cue": say(history.CUES[fact.cue]) if fact.cue in history.CUES else ""}
        case run_log.Repaired():
            return {"cause": problem_name(language, fact.cause)}
        case run_log.Limited():
            until = time_of_day(datetime.fromisoformat(fact.until).timestamp())
            return {"agent": fact.agent or say(history.THE_AGENT), "until": until}
        case run_log.Waiting():
            return {
                "title": fact.title or fact.ticket,
                "wait": language.term(row_status.WAITS, fact.reason),
                "words": language.explain(fact.words),
            }
        case run_log.Tested():
            return {"outcome": say(history.PASSED[fact.passed])}
        case run_log.Reviewed():
            return {"outcome": say(history.VERDICTS[fact.approved])}
        case run_log.Told():
            return {"outcome": say(history.TOLD[fact.accepted])}
        case run_log.Slow():
            return {"seconds": duration(fact.seconds), "usual": duration(fact.usual)}
        case run_log.TimedOut():
            return {"seconds": duration(fact.seconds)}
        case run_log.ProcessesEnded():
            return {"commands": "; ".join(fact.commands)}
    return {}


def _of_run(language: Language, fact: Fact) -> dict[str, str]:
    say = language.say
    match fact:
        case run_log.Changed():
            return {"what": say(history.CHANGES[fact.what])}
        case run_log.Error() | run_log.Notice():
            return {"text": language.explain(fact.text)}
        case run_log.Interrupted():
            aside = f" · {say(status.PUT_ASIDE, tickets=' '.join(fact.put_aside))}"
            return {"hold": say(history.HOLDS[fact.hold]), "put_aside": aside if fact.put_aside else ""}
        case merge_log.MergeOrdered():
            return {"mode": language.term(history.MERGE_MODES, fact.mode)}
        case merge_log.Merged():
            return {"extra": say(history.EXTRA_FILES, files=" ".join(fact.extra_files)) if fact.extra_files else ""}
        case merge_log.TargetMoved():
            return {"outcome": "" if fact.verified is None else say(history.TARGET_TESTS[fact.verified])}
        case merge_log.Undone():
            return {"because": say(history.BUILT_ON, ticket=fact.because) if fact.because else ""}
        case merge_log.FilesKept():
            too_large = say(history.TOO_LARGE, files=" ".join(fact.too_large)) if fact.too_large else ""
            return {"files": " ".join(fact.files), "too_large": too_large}
    return {}
