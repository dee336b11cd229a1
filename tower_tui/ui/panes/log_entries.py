"""Words a happening for the history."""

from collections.abc import Iterator
from typing import NamedTuple

from tower_tui.model.decisions import Action
from tower_tui.model.records import FAILURES, FINISHED
from tower_tui.model.run_log import Happening, Refusal, What
from tower_tui.ui.panes.row_status import time_of_day
from tower_tui.ui.text.sanitise import one_line
from tower_tui.ui.themes import BAD, BUSY, GOOD, MUTED, WARN
from tower_tui.ui.wording import history, row_status, status
from tower_tui.ui.wording.decisions import decision_name
from tower_tui.ui.wording.options import option_name
from tower_tui.ui.wording.translator import Voice

_MOST_NOTES = 12
_TONES = {
    **dict.fromkeys((What.DISPATCHED, What.COMMAND, What.RENEWED, What.MERGE_ORDERED, What.ANSWERED), BUSY),
    **dict.fromkeys((What.MERGED, What.RESUMED, What.PLAN_COMPLETE, What.PLAN_CLOSED), GOOD),
    **dict.fromkeys((What.DECISION, What.WAITING, What.INTERRUPTED, What.REFUSED, What.TAKEN_IN), WARN),
    What.ERROR: BAD,
}
_OUTCOME_TONES = {**dict.fromkeys(FINISHED, GOOD), **dict.fromkeys(FAILURES, BAD)}


class Entry(NamedTuple):
    text: str  # not yet cleaned
    clock: str = ""  # none for another tower's entry, which is shown as it was written
    tag: str = ""  # none for a line of a ticket's notes
    tone: str = MUTED


def entries(voice: Voice, happening: Happening) -> Iterator[Entry]:
    what, data = happening.what, happening.data
    clock = time_of_day(happening.at)
    tone = _OUTCOME_TONES.get(data.get("status", "")) or _TONES.get(what, MUTED)
    tag = voice.say(history.TAGS[what])
    if what is What.DECISION and data["kind"][0].isupper():
        tag = voice.say(history.BREAKPOINT, kind=data["kind"])
    yield Entry(sentence(voice, happening), clock, tag, tone)
    notes = [line for line in (data.get("notes") or "").splitlines() if line.strip()]
    for line in notes[:_MOST_NOTES]:
        yield Entry(line.lstrip("# "), clock, tone="bold" if line.startswith("#") else "")
    if len(notes) > _MOST_NOTES:
        yield Entry(voice.say(history.MORE_NOTES, count=len(notes) - _MOST_NOTES), clock)


def sentence(voice: Voice, happening: Happening) -> str:
    data = happening.data
    values = {
        **data,
        "ticket": data.get("ticket") or "",
        "row": voice.say(history.IN_ROW, row=data["row"]) if data.get("row") else "",
        "by": voice.say(history.BY_YOU) if data.get("by") == "operator" else "",
        **_particulars(voice, happening),
    }
    return voice.language.say(history.ENTRIES[happening.what], **values).strip()


def _particulars(voice: Voice, happening: Happening) -> dict[str, str]:
    data = happening.data
    match happening.what:
        case What.TAKEN_IN:
            return {"cue": voice.say(history.CUES[data["cue"]]) if data["cue"] in history.CUES else ""}
        case What.RESOLVED:
            name = decision_name(voice.language, data["kind"], data["reason"])
            return {"name": name, "action": option_name(voice.language, Action(data["action"]))}
        case What.DECISION | What.WITHDRAWN:
            return {"name": decision_name(voice.language, data["kind"], data["reason"])}
        case What.WAITING:
            return {"title": data["title"] or data["ticket"], "wait": voice.term(row_status.WAITS, data["reason"])}
        case What.ANSWERED:
            decider = history.TOWER_DECIDED if data["by"] == "tower" else history.YOU_DECIDED
            return {"asked": one_line(data["asked"])[:80], "decider": voice.say(decider)}
        case What.INTERRUPTED:
            aside = f" · {voice.say(status.PUT_ASIDE, tickets=' '.join(data['put_aside']))}"
            return {"hold": voice.term(history.HOLDS, data["hold"]), "put_aside": aside if data["put_aside"] else ""}
        case What.REFUSED:
            return {"refusal": voice.say(history.REFUSALS[Refusal(data["reason"])], about=data["about"])}
    return {}
