"""What the formats whose tasks are list items have in common."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import takewhile

from tower_tui.model.text_normalise import bare, narrow
from tower_tui.tickets.importing import fields
from tower_tui.tickets.importing.file_names import files_in_prose
from tower_tui.tickets.importing.outline import Item, Outline, dedented, is_item
from tower_tui.tickets.importing.source_plan import LeftOut, SourceTask
from tower_tui.tickets.importing.status_words import CANCELLED, ON_HOLD
from tower_tui.tickets.markdown.lines import Line, caption

LEGEND = r"(?:status |task |priority )*(?:legend|key)|(?:table of )?contents|(?:task )?(?:template|format)|圖例"
_NUMBER = re.compile(
    r"[*_`~]{0,4}(?:(?i:task|step) )?((?:[0-9]{1,3}[a-z]?|[A-Z]{1,5}-?[0-9]{1,4}[a-z]?)(?:\.[0-9]{1,3}[a-z]?)*)"
    r"(\\?[.:)])?[*_`]{0,2}:?(?:\s+|(?=[^\x00-\x7f]))(?:[-–—] )?"
)
_LEGEND = re.compile(LEGEND, re.IGNORECASE)
_STRUCK = re.compile(r"~~.+~~\s*(?:$|[-–—(:→]|\W*[A-Z]{4})")
_EXPLAINED = re.compile(rf"(?i)(?:^|[(\[—–]|\*\*| - )\W{{0,4}}(?:({CANCELLED}|n/a)|{ON_HOLD})(?=\W*$|\s*[-–—:,.)\]*(])")
_CALLED_OFF = re.compile(
    r"(?:^|[(\[—–]|\*\*| - )[^\w`]{0,4}(?:(SKIPPED|DROPPED|DESCOPED|(?<!.{4})CANCELL?ED)|DEFERRED)"
    r"(?=\W*$|\s*[-–—:)\]*(]| to )"
)
_UNDER_WAY = re.compile(r"(?i)(?:^|[(\[—–（]|\*\*| - )\W{0,4}(?:partial|in[ -]progress|wip\b|部分完成|進行中|进行中)")


def numbered(item: Item) -> tuple[str, str]:
    """Gives the number or ID that leads an item, if any, and its text without it."""
    found = _NUMBER.match(narrow(item.text))
    if not found or (found[1].isdecimal() and not found[2] and found[0][0].isdecimal()):  # as in "3 more tests"
        return "", item.text
    rest = item.text[found.end() :]
    unclosed = "".join(mark for mark in ("~~", "**") if found[0].count(mark) == 1)
    return found[1], unclosed + rest


def task_of(item: Item, key: str, title: str, below: Sequence[Line], outline: Outline, mark: str = "x") -> SourceTask:
    task = SourceTask(
        key,
        title,
        item.line.number + 1,
        dedented(below),
        done=item.is_ticked,
        left_out=None if item.is_ticked else _left_out(item, title) or outline.marks.get(item.box or "x"),
        follows_order=True,
        section=section_of(item.headings),
        under=titles_above(item.headings, outline, item.lead_in),
        ticks=outline.ticks([item], mark),
    )
    return fields.with_fields(task, below)


def _left_out(item: Item, title: str) -> LeftOut | None:
    if _STRUCK.match(title) or _STRUCK.match(item.text):
        return LeftOut.CANCELLED
    # As in `[~] Skipped: no longer needed`. Beside an empty box the word has to be in capitals.
    if word := (_EXPLAINED if item.is_unclear else _CALLED_OFF).search(title):
        return LeftOut.CANCELLED if word[1] else LeftOut.ON_HOLD
    return LeftOut.OPTIONAL if item.starred else None


def stated_needs(item: Item, below: Sequence[Line]) -> str | None:
    return fields.stated_needs(" ".join([item.text, *(line.text.strip() for line in wrapped(below))]), below)


def with_named_files(task: SourceTask, below: Sequence[Line] = ()) -> SourceTask:
    """Unless a task has a list of files, takes the paths in its sentence, or else those in its details."""
    details = (path for line in below if not line.fenced for path in files_in_prose(line.text))
    mentioned = tuple(dict.fromkeys(files_in_prose(task.title) or details))
    return task if task.files else replace(task, files=mentioned, mentioned_files=mentioned)


def check_box(item: Item, task: SourceTask, outline: Outline) -> None:
    if (
        item.is_unclear
        and task.left_out is None
        and item.box not in outline.marks
        and not _UNDER_WAY.search(task.title)
    ):
        remedy = "write [ ] or [x], or remove the task"
        outline.source.problem(task.line, f"[{item.box}] is neither open nor done; {remedy}")


def section_of(headings: Sequence[Line]) -> str:
    return bare(headings[-1].title) if headings else ""


def titles_above(headings: Sequence[Line], outline: Outline, label: Line | None = None) -> tuple[str, ...]:
    """Gives the words of these headings, less the plan's own title, and then those of a line that labels a list."""
    titles = [line.title for line in headings if line != outline.title_line]
    return tuple(map(bare, [*titles, label.text] if label else titles))


def own_lines(item: Item, task_lines: Collection[Line]) -> list[Line]:
    """Gives the lines under an item, down to the first task within it."""
    return list(takewhile(lambda line: line not in task_lines, item.below))


def indented(lines: Sequence[Line]) -> list[Line]:
    """Cuts the lines at the first paragraph at the margin, which speaks of the phase and no longer of the task."""
    for place, line in enumerate(lines):
        if place and not lines[place - 1].text.strip() and line.text[:1].strip() and not line.fenced:
            return list(lines[:place])
    return list(lines)


def wrapped(lines: Sequence[Line]) -> list[Line]:
    """Gives the lines that carry on an item's first sentence."""

    def carries_on(line: Line) -> bool:
        is_field = re.match(r"\s*(?:\*\*|_|(?:[A-Z][\w ]{0,20}|files?|depends on|blocked by)[:：]\s)", line.text)
        return bool(line.text.strip()) and not (line.fenced or is_item(line) or is_field)

    return list(takewhile(carries_on, lines))


def carrying_on(outline: Outline) -> list[Item]:
    """Gives all boxes but a legend's, and the items of a numbered list that goes on where their numbers end."""
    found, last, legends = [], None, _in_legends(outline)
    for item in outline.items:
        if item in legends:
            continue
        if item.box is not None:
            number = (numbered(item)[0] or item.ordinal).partition(".")[0]
            last = int(number) if number.isdecimal() else last
            found.append(item)
        elif last is not None and item.parent is None and item.ordinal == str(last + 1):
            last += 1
            found.append(item)
        elif item.parent is None and item.ordinal:
            last = None
    return found


def _in_legends(outline: Outline) -> set[Item]:
    """Template or Format may also head a group of tasks. A legend has no numbers, and gives each mark once."""
    sections = defaultdict(list)
    for item in outline.items:
        for heading in item.headings:
            if heading.level > 1 and _LEGEND.fullmatch(caption(heading).strip(" :")):
                sections[heading].append(item)
    found: set[Item] = set()
    for heading, items in sections.items():
        boxes = [item for item in items if item.box is not None and item.parent is None]
        is_numbered = bare(heading.title)[:1].isdecimal() or any(numbered(box)[0] for box in boxes)
        if "contents" in heading.title.lower() or not (is_numbered or len({box.box for box in boxes}) < len(boxes)):
            found.update(items)
    return found
