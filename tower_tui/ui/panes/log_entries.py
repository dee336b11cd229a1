"""Words a happening for the history."""

from collections.abc import Iterator
from typing import NamedTuple

from tower_tui.model.decisions import Action
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.records import FAILURES, FINISHED
from tower_tui.model.run_log import LogKind, Refusal
from tower_tui.ui.panes.row_status import time_of_day
from tower_tui.ui.text.sanitise import one_line
from tower_tui.ui.text.translator import Translator
from tower_tui.ui.themes import BAD, BUSY, GOOD, MUTED, WARN
from tower_tui.ui.wording import history, row_status, status
from tower_tui.ui.wording.decisions import decision_name
from tower_tui.ui.wording.options import option_name

_MOST_NOTES = 12
_TONES = {
    **dict.fromkeys(
        (LogKind.DISPATCHED, LogKind.COMMAND, LogKind.RENEWED, LogKind.MERGE_ORDERED, LogKind.ANSWERED), BUSY
    ),
    **dict.fromkeys((LogKind.MERGED, LogKind.RESUMED, LogKind.PLAN_COMPLETE, LogKind.PLAN_CLOSED), GOOD),
    **dict.fromkeys((LogKind.DECISION, LogKind.WAITING, LogKind.INTERRUPTED, LogKind.REFUSED, LogKind.TAKEN_IN), WARN),
    LogKind.ERROR: BAD,
}
_OUTCOME_TONES = {**dict.fromkeys(FINISHED, GOOD), **dict.fromkeys(FAILURES, BAD)}


class Entry(NamedTuple):
    text: str  # not yet cleaned
    clock: str = ""  # none for another tower's entry, which is shown as it was written
    tag: str = ""  # none for a line of a ticket's notes
    tone: str = MUTED


def entries(translator: Translator, log_entry: LogEntry) -> Iterator[Entry]:
    what, data = log_entry.what, log_entry.data
    clock = time_of_day(log_entry.at)
    tone = _OUTCOME_TONES.get(data.get("status", "")) or _TONES.get(what, MUTED)
    tag = translator.say(history.TAGS[what])
    if what is LogKind.DECISION and data["kind"][0].isupper():
        tag = translator.say(history.BREAKPOINT, kind=data["kind"])
    yield Entry(sentence(translator, log_entry), clock, tag, tone)
    notes = [line for line in (data.get("notes") or "").splitlines() if line.strip()]
    for line in notes[:_MOST_NOTES]:
        yield Entry(line.lstrip("# "), clock, tone="bold" if line.startswith("#") else "")
    if len(notes) > _MOST_NOTES:
        yield Entry(translator.say(history.MORE_NOTES, count=len(notes) - _MOST_NOTES), clock)


def sentence(translator: Translator, log_entry: LogEntry) -> str:
    data = log_entry.data
    values = {
        **data,
        "ticket": data.get("ticket") or "",
        "row": translator.say(history.IN_ROW, row=data["row"]) if data.get("row") else "",
        "by": translator.say(history.BY_YOU) if data.get("by") == "operator" else "",
        **_particulars(translator, log_entry),
    }
    return translator.language.say(history.ENTRIES[log_entry.what], **values).strip()


def _particulars(translator: Translator, log_entry: LogEntry) -> dict[str, str]:
    data = log_entry.data
    match log_entry.what:
        case LogKind.TAKEN_IN:
            return {"cue": translator.say(history.CUES[data["cue"]]) if data["cue"] in history.CUES else ""}
        case LogKind.RESOLVED:
            name = decision_name(translator.language, data["kind"], data["reason"])
            return {"name": name, "action": option_name(translator.language, Action(data["action"]))}
        case LogKind.DECISION | LogKind.WITHDRAWN:
            return {"name": decision_name(translator.language, data["kind"], data["reason"])}
        case LogKind.WAITING:
            return {"title": data["title"] or data["ticket"], "wait": translator.term(row_status.WAITS, data["reason"])}
        case LogKind.ANSWERED:
            decider = history.TOWER_DECIDED if data["by"] == "tower" else history.YOU_DECIDED
            return {"asked": one_line(data["asked"])[:80], "decider": translator.say(decider)}
        case LogKind.INTERRUPTED:
            aside = f" · {translator.say(status.PUT_ASIDE, tickets=' '.join(data['put_aside']))}"
            return {
                "hold": translator.term(history.HOLDS, data["hold"]),
                "put_aside": aside if data["put_aside"] else "",
            }
        case LogKind.REFUSED:
            return {"refusal": translator.say(history.REFUSALS[Refusal(data["reason"])], about=data["about"])}
    return {}
