"""What a section of a plan is for, as its heading says: tasks, checks, background or a log."""

import re
from collections.abc import Sequence
from functools import lru_cache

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
    r"(?:notes?|overview|summary|context|background|goals?|references?|links|resources|risks?|caveats"
    r"|problem(?: statement)?|requirements|motivation|architecture|current state"
    r"|assumptions|constraints|conventions|decisions|guidelines|principles)|non-goals|out of scope|open questions"
    r"|see also|how to use.*|about|tech stack|備[註注]|注意事項|背景|參考(?:資料)?|目標|說明"
)
_CHECKS = (
    r"(?:phase \S+ )?(?:acceptance|success|exit|completion) (?:criteria|metrics)|definition of done|done when"
    r"|驗收(?:條件|標準)"
)
_LIKE_CHECKS = re.compile(
    r"criteria|metrics|verif|validat|definition of done|done when|acceptance|\bgates?\b|^test(?:ing|s| plan| cases)?$"
    r"|test(?:ing)? strategy|(?<!implementation )(?<!task )checklist|open questions|驗收|驗證"
)
_WORK = (
    r"(?:(?:plan|implementation|detailed|open|active|remaining|ordered|pending|execution|step-by-step) )*"
    r"(?:tasks|steps|task (?:list|breakdown)|to-?dos?(?: list)?|plan|order|sequence|stages|phases)|implementation"
    r"|(?:implementation|task) checklist|progress|plan of work|(?:proposed |planned )?changes|(?:work|action) items"
    r"|(?:實[作現施]|開發|執行)?(?:任務|待[辦办](?:事項)?|步[驟骤]|計[劃畫])(?:列表|清單)?"
)


def is_under(headings: Sequence[Line], form: str, from_level: int = SUBSECTION) -> bool:
    return any(line.level >= from_level and re.fullmatch(form, _words(line)) for line in headings)


@lru_cache(maxsize=1024)  # it is asked for every item under the heading
def _words(heading: Line) -> str:
    return re.sub(r"\W+$", "", without_remarks(caption(heading))).lower()


def is_log(headings: Sequence[Line]) -> bool:
    """Whether they head a record of what happened, which names tasks but is not their list."""
    return is_under(headings, _LOG)


def is_background(headings: Sequence[Line]) -> bool:
    return is_under(headings, f"{_BACKGROUND}|{_CHECKS}|{_LOG}")


def names_the_work(heading: Line) -> bool:
    return is_under([heading], _WORK) or (heading.level >= SUBSECTION and "(todo)" in heading.title.lower())


def is_check(item: Item) -> bool:
    return is_under((*item.headings, *_label(item)), _CHECKS)


def may_be_check(item: Item) -> bool:
    """Boxes under Verification are work in a list of boxes, and checks where the tasks are written in another way."""
    over = (line for line in (*item.headings[-2:], *_label(item)) if line.level >= SUBSECTION)
    return is_log(item.headings) or any(_LIKE_CHECKS.search(_words(line)) for line in over)


def _label(item: Item) -> list[Line]:
    """A line such as `**Success criteria:**` heads the list below it."""
    return [item.lead_in._replace(level=6, title=item.lead_in.text)] if item.lead_in else []
