"""Says in a few words where a ticket stands, in the dashboard's own words."""

from tower_tui.engine.review.summary import TicketSummary
from tower_tui.model.row_status import RowState
from tower_tui.wording import Language, row_status
from tower_tui.wording import review as words
from tower_tui.wording.decisions import name_phrase


def standing(language: Language, summary: TicketSummary) -> str:
    place = summary.row_status.place
    if summary.skipped and place is RowState.ABANDONED:
        return language.say(words.SKIPPED)
    if summary.is_done and summary.changed_nothing and not summary.merges:
        return language.say(words.NO_CHANGE)
    waiting = [each for each in summary.decisions if not each.parked]
    if waiting and not summary.is_done and place is not RowState.PARKED:
        return language.mid_sentence(name_phrase(waiting[0]))
    state = _of_its_row(language, summary)
    return language.say(words.UNDONE_AND, state=state) if summary.undone else state


def _of_its_row(language: Language, summary: TicketSummary) -> str:
    place, about = summary.row_status.place, summary.row_status.about
    if place is RowState.NEEDS:
        needs = (language.say(words.ROW, number=need) if need.isdecimal() else need for need in about)
        return language.say(row_status.STATES[place].reason, about=", ".join(needs))
    wording = row_status.BLOCKED if (place, about) == (RowState.FAILED, ("BLOCKED",)) else row_status.STATES[place]
    return language.say(wording.label, about=", ".join(about)).strip()
