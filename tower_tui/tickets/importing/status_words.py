"""The words in which plans give a task's status and priority."""

import re
from dataclasses import replace

from tower_tui.model.text_normalise import bare, traditional
from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.importing.source_plan import LeftOut, SourceTask

DONE = (
    r"done|completed?|finished|closed|fixed|resolved|implemented|shipped|merged|passed|已?完成|完了|완료"
    r"|hech[oa]|complet[ao][dt][oa]|conclu[ií]d[oa]|feit[oa]|fatt[oa]|terminée?|erledigt|fertig|готово|выполнено|сделано"
)
CANCELLED = (
    r"cancell?ed|won['’]?t ?(?:do|fix|implement)|dropped|rejected|abandoned|obsolete|superseded|skipped|descoped"
    r"|removed|deprecated|duplicate|archived|out of scope|已?取消"
)
ON_HOLD = r"deferred|blocked|on ?hold|postponed|paused|icebox|pinned|future|暫緩"
_IN_REVIEW = r"(?:ready (?:for|to) |in |needs |under |pending |code )*(?:review|qa)|ready for done|dev complete|testing"
_OPEN = (
    r"pending|to ?do|open|new|not ?started|backlog|next|ready|draft(?:ed)?|approved|planned|contexted|proposed|queued"
    r"|planning|needs plan|triage|not (?:done|implemented)"
    r"|in ?progress|doing|wip|active|started|hooked|partial(?:ly)?|failed|incomplete|待[辦處]理?|未(?:完成|開始)|進行中"
    r"|pendiente|pendente|à faire|en cours|offen|未着手|대기|진행 ?중"
)
ANY_STATUS = f"{_IN_REVIEW}|{DONE}|{_OPEN}"
_MEANINGS: dict[str, tuple[bool, LeftOut | None]] = {
    _IN_REVIEW: (False, LeftOut.IN_REVIEW),
    DONE: (True, None),
    CANCELLED: (False, LeftOut.CANCELLED),
    ON_HOLD: (False, LeftOut.ON_HOLD),
    "optional": (False, LeftOut.OPTIONAL),
    _OPEN: (False, None),
}
# Signs that mean the same whatever the words beside them. A tick does not: it also says "approved".
_SIGNS = {"[⬜🔲☐⏳📅📋🚧🔄🏗]": (False, None), "[⏸⛔]": (False, LeftOut.ON_HOLD)}
_PRIORITIES = {"critical": 0, "urgent": 0, "high": 1, "medium": 2, "low": 3}


def meaning(status: str, whole: bool = False) -> tuple[bool, LeftOut | None] | None:
    """Whether a status says done, and why it would leave a task out. None if its first words are unknown."""
    words = re.sub(r"^\W+", "", re.sub(r"[\s_-]+", " ", traditional(bare(status)).lower()))
    by_sign = None if whole else next((found for sign, found in _SIGNS.items() if re.search(sign, status[:4])), None)
    if not words or re.fullmatch(r"x\]\W*", words):
        return by_sign or (bool(words or re.search("[✅✓✔☑]", status)), None)
    words, end = words.removeprefix("x] "), r"\W*$" if whole else "(?![a-z])"
    return next((found for form, found in _MEANINGS.items() if re.match(f"(?:{form}){end}", words)), by_sign)


def with_status(task: SourceTask, status: str, source: Source) -> SourceTask:
    found = meaning(status)
    if found is None:
        remedy = "write one of done, pending, deferred and cancelled"
        source.problem(task.line, f"the status `{status[:40]}` is unclear; {remedy}", task.file_name)
        return task
    return replace(task, done=found[0], left_out=found[1])


def urgency(priority: object) -> float:
    """Lower goes first. A task with no priority is of medium urgency."""
    word = str(priority).strip().lower()
    number = re.fullmatch(r"p?(-?[0-9]{1,9}(?:\.[0-9]+)?)", word)
    return float(number[1]) if number else _PRIORITIES.get(word, 2)
