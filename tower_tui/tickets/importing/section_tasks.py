"""What the formats whose tasks are sections have in common."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tower_tui.tickets.importing import fields
from tower_tui.tickets.importing.item_tasks import section_of, titles_above
from tower_tui.tickets.importing.outline import Outline, dedented
from tower_tui.tickets.importing.source_plan import LeftOut, SourceTask, Tick
from tower_tui.tickets.importing.status_words import CANCELLED, DONE, ON_HOLD, meaning
from tower_tui.tickets.markdown.lines import Line, caption

_STATUSES = f"{DONE}|{CANCELLED}|{ON_HOLD}|optional"
# A status word in a heading counts in brackets, after a dash at the end, or in capitals: "Mark as done" is a title.
_STATUS_IN_HEADING = re.compile(
    rf"[(\[（]\W{{0,3}}((?i:{_STATUSES}))(?:\s*[-–—,:][^)\]]*| [0-9][^)\]]*)?\W{{0,3}}[)\]）]"
    rf"|\s[-–—]\W{{1,4}}((?i:{_STATUSES}))\W*$|\b(DONE|COMPLETED?|SKIPPED|CANCELL?ED|DEFERRED)\W*(?:\(.*\))?$"
)
_DONE_SIGN = re.compile(rf"(?:^|:|[0-9])\W*(?:[✅✓✔☑]|\[[xX]\])|(?:[✅✓✔☑]|\[[xX]\])\W*(?:$|\(|[0-9]|(?i:{DONE}))")


def task_of_section(heading: Line, key: str, title: str, body: Sequence[Line], outline: Outline) -> SourceTask:
    """Done if its heading or its status says so, or if it has boxes and all are ticked."""
    boxes = outline.boxes_in(body)
    task = SourceTask(
        key,
        title,
        heading.number + 1,
        dedented(body).removesuffix("---").rstrip(),
        done=bool(boxes) and all(box.is_ticked for box in boxes),
        follows_order=True,
        parallel="[P]" in heading.title,
        section=section_of(outline.above(heading)),
        under=titles_above([*outline.above(heading), *_sole_subsection(body)], outline),
        ticks=outline.ticks(boxes),
    )
    status = status_field(body)
    if status and (found := meaning(status.values[0])):
        ticks = (*task.ticks, status_tick(status, outline))
        task = replace(task, done=found[0] or (task.done and not found[1]), left_out=found[1], ticks=ticks)
    elif not boxes and are_done(outline.above(heading)):
        task = replace(task, done=True)
    if box := re.search(r"\[([ xX])\]", heading.text):
        task = replace(task, ticks=(*task.ticks, outline.edit(heading, box.span(1), "x", " ")))
    return fields.with_fields(_by_heading(task, heading), body)


def _sole_subsection(body: Sequence[Line]) -> list[Line]:
    """A heading that has all of a section under it, such as Future enhancements, speaks for the section."""
    filled = [line for line in body if line.text.strip()]
    return [line for line in filled[:1] if line.level and all(each.level != line.level for each in filled[1:])]


def status_field(lines: Sequence[Line]) -> fields.Field | None:
    """Finds `Status: done`, or the first line under a heading `Status`."""
    for field in fields.find(lines, "status|狀態"):
        if field.span[0] < field.span[1]:
            return field
        below = next((line for line in lines if line.number > field.line.number and line.text.strip()), None)
        if below and not below.level:
            return fields.Field(below, (0, len(below.text.rstrip())), [below.text])
    return None


def status_tick(status: fields.Field, outline: Outline) -> Tick:
    """Replaces the status's words, and keeps the marks around them and any remark after them."""
    words = re.compile(r"[^\W_]+(?:[ _-][^\W_]+)*").search(status.line.text, *status.span)
    if box := re.compile(r"\[([ xX~-])\]\W*$").search(status.line.text, *status.span):
        return outline.edit(status.line, box.span(1), "x", " ")
    texts = ("Done", "Ready") if words and words[0][0].isupper() else ("done", "ready-for-dev")
    return outline.edit(status.line, words.span() if words else status.span, *texts)


def are_done(headings: Sequence[Line]) -> bool:
    """Whether one of the headings over a task with no mark of its own says so, as `Phase 1 (done)` does."""
    return any(says_done(line) for line in headings if line.level > 1)


def says_done(heading: Line) -> bool:
    said = _STATUS_IN_HEADING.search(heading.title)
    words = (said[1] or said[2] or said[3]) if said else re.sub(r"(?i)\b(?:tasks|items|work)\b", "", caption(heading))
    return bool(words.strip() and meaning(words, whole=True) == (True, None)) or heading.title.endswith("✅")


def _by_heading(task: SourceTask, heading: Line) -> SourceTask:
    said = _STATUS_IN_HEADING.search(heading.title)
    done, left_out = (said and meaning(said[1] or said[2] or said[3])) or (False, None)
    if task.done or done or _DONE_SIGN.search(heading.title):
        return replace(task, done=True, left_out=None)
    is_struck = heading.title.startswith("~~") or task.title.startswith("~~")
    return replace(task, left_out=LeftOut.CANCELLED if is_struck else left_out or task.left_out)
