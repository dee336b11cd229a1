"""What a section of a plan is for, as its heading says: tasks, checks, background or a log."""

import re
from collections.abc import Sequence

from tower_tui.model.text_normalise import without_remarks
from tower_tui.tickets.importing.item_tasks import LEGEND
from tower_tui.tickets.importing.outline import Item
from tower_tui.tickets.markdown.lines import Line, caption

SUBSECTION = 2
_LOG = (
    r"(?:(?:progress|work|change|session|decisions?|status|execution|implementation|development|dev|updates?|blockers?"
    r"|revision|completion) ?)(?:logs?|history|journal|notes)|log|[進變][度更](?:[記紀]錄|日[誌志])"
)
_BACKGROUND = (
    rf"{LEGEND}|(?:(?:dev|implementation|technical|design|project|general|other|key) )?"
    r"(?:notes?|overview|summary|context|background|goals?|references?|links|resources|risks?"
    r"|assumptions|constraints|conventions|decisions|guidelines|principles)|non-goals|out of scope|open questions"
    r"|see also|how to use.*|about|tech stack|備[註注]|注意事項|背景|參考(?:資料)?|目標|說明"
)
_CHECKS = (
    r"(?:phase \S+ )?(?:acceptance|success|exit|completion) (?:criteria|metrics)|definition of done|done when"
    r"|驗收(?:條件|標準)"
)
_LIKE_CHECKS = re.compile(
    r"criteria|verif|validat|definition of done|done when|acceptance|\bgates?\b|^test(?:ing|s| plan| cases)?$"
    r"|(?<!implementation )(?<!task )checklist|open questions|驗收|驗證"
)
_A_LIST = r"(?:(?:pending|open|active|current|remaining|completed) )?(?:tasks|to-? ?dos?)|pending|in progress|done"
_OF_A_DESIGN = (
    r"(?:\w+ ){0,2}(?:description|problem|solution|requirements|architecture|approach|objectives?|motivation|purpose"
    r"|scope|decisions|outcome|evidence|gates|criteria|verification|considerations|risks|files)"
    r"|design|problem statement|root cause|current (?:state|behaviou?r)|files (?:to .*|changed)|proposed changes"
    r"|(?:verification|test|testing|rollback) (?:plan|strategy)"
)


def is_under(headings: Sequence[Line], form: str, from_level: int = SUBSECTION) -> bool:
    return any(line.level >= from_level and re.fullmatch(form, words(line)) for line in headings)


def words(heading: Line) -> str:
    return re.sub(r"\W+$", "", without_remarks(caption(heading))).lower()


def is_log(headings: Sequence[Line]) -> bool:
    """A record of what happened. It names tasks, but is not their list."""
    return is_under(headings, _LOG)


def is_background(headings: Sequence[Line]) -> bool:
    return is_under(headings, f"{_BACKGROUND}|{_CHECKS}|{_LOG}")


def is_check(item: Item) -> bool:
    return is_under(item.headings, _CHECKS) or is_under(_label(item), _CHECKS)


def may_be_check(item: Item) -> bool:
    """Boxes under Verification are work in a list of boxes, and checks where the tasks are written in another way."""
    over = (*item.headings[-2:], *_label(item))
    return is_log(item.headings) or any(_LIKE_CHECKS.search(words(line)) for line in over if line.level >= SUBSECTION)


def names_a_list(heading: Line) -> bool:
    return is_under([heading], _A_LIST, from_level=1)


def describe_a_design(headings: Sequence[Line]) -> bool:
    return sum(is_under([line], _OF_A_DESIGN) for line in headings) > 1


def _label(item: Item) -> list[Line]:
    """A line such as `**Success criteria:**` heads the list below it."""
    return [item.lead_in._replace(level=6, title=item.lead_in.text)] if item.lead_in else []
