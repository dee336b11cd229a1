"""Reads the Markdown list, checklist or table of tasks from which a PLAN is started."""

import math
import re
from collections.abc import Iterator
from os.path import commonprefix
from typing import NamedTuple

from tower_tui.tickets.importing.from_table import read_tables, split_tables
from tower_tui.tickets.importing.listed_task import ListedTask, Problems, in_order
from tower_tui.tickets.markdown.line_editor import Document
from tower_tui.tickets.markdown.lines import Line

_ITEM = re.compile(
    r"(\s*+)(?:[-*+](?:\s|$)|[-－](?![-－0-9>])|[•・●＊]"
    r"|[(（]?\d{1,6}(?:[)）、]|[.．](?!\d))|(?=[\[［][ xX][\]］]))\s*(.*)"
)
_BOX = re.compile(r"[\[［]\s?([xXｘＸ✓✔vV]|[-~/>]|)\s?[\]］](?!\()\s*(.*)")
_RULE = re.compile(r"\s*+(?:[-*_=]\s*+){3,}+")


class TaskList(NamedTuple):
    tasks: list[ListedTask]
    background: str  # the text that belongs to no task


class _Item(NamedTuple):
    line: int
    text: str
    below: list[str]


def parse_tasks(text: str, name: str) -> TaskList:
    """Raises a TowerError that names `name` and each line that cannot be read."""
    problems = Problems(name)
    lines = list(_visible(text, problems))
    first_item = next((line.number for line in lines if _item(line)), math.inf)
    tables, others = split_tables(lines, first_item)
    items, background = _items(others)
    if tables and items:
        problems.add(items[0].line, f"a list item, but line {tables[0][0].number + 1} starts a table; keep one of them")
    problems.check_count([item.line for item in items])
    problems.raise_any()
    tasks = read_tables(tables, problems) if tables else in_order([_task(item, problems) for item in items])
    if not tasks and not problems:
        line = next((line.number + 1 for line in others if line.text.strip() and not line.level), 1)
        problems.add(line, "no task found; start each with `- `, `1. ` or `- [ ] `, or use a table with a Task column")
    problems.raise_any()
    return TaskList(tasks, "\n".join(background).strip())


def _visible(text: str, problems: Problems) -> Iterator[Line]:
    """The lines less frontmatter and commented-out blocks, whose bullets are no tasks."""
    document = Document(text)
    lines = list(document.lines)
    if len(lines) > 1 and lines[0].text.strip() == "---" and re.match(r"[\w-]+:", lines[1].text):
        del lines[: next((line.number + 1 for line in lines[1:] if line.text.strip() == "---"), 0)]
    comment = fence = 0
    for line in lines:
        if not comment and not line.fenced and line.text.lstrip().startswith("<!--"):
            comment = line.number + 1
        if not comment:
            yield line
        elif "-->" in line.text:
            comment = 0
        fence = (fence or line.number + 1) if line.fenced else 0
    if comment:
        problems.add(comment, "this comment is never closed; end it with `-->`")
    if fence and document.ends_in_fence():
        problems.add(fence, "this code fence is never closed, and would hide the tasks below it; close it")


def _items(lines: list[Line]) -> tuple[list[_Item], list[str]]:
    """The outermost list items, each with the text under it, and the text that is under none."""
    items: list[_Item] = []
    background: list[str] = []
    below, margin = background, None
    for line in lines:
        rule = not line.fenced and _RULE.fullmatch(line.text)
        item = _item(line)
        indent = len(item[1].replace("\u3000", "  ").expandtabs(4)) if item else 0
        if item and (margin is None or indent <= margin + 1):
            margin = indent if margin is None else min(margin, indent)
            below = []
            items.append(_Item(line.number + 1, item[2].strip(), below))
        elif (line.level or rule) and not line.text[0].isspace():
            below, margin = background, None
            background += [] if rule else [line.text]
        else:
            below.append(line.text)
    return [item for item in items if _unboxed(item.text) or "".join(item.below).strip()], background


def _item(line: Line) -> re.Match[str] | None:
    return None if line.fenced or _RULE.fullmatch(line.text) else _ITEM.match(line.text)


def _unboxed(text: str) -> str:
    return box[2] if (box := _BOX.match(text)) else text


def _dedented(lines: list[str]) -> str:
    """`textwrap.dedent` compiles the margin into a pattern, which takes seconds for a very wide one."""
    indents = [line.removesuffix(line.lstrip(" \t")) for line in lines if line.strip()]
    margin = commonprefix(indents)  # noqa: RUF071
    return "\n".join(line.removeprefix(margin) if line.strip() else "" for line in lines).strip("\n")


def _task(item: _Item, problems: Problems) -> ListedTask:
    mark = box[1] if (box := _BOX.match(item.text)) else ""
    if mark and mark in "-~/>":
        problems.add(item.line, f"[{mark}] is neither open nor done; write [ ] or [x], or remove the task")
    task = ListedTask(item.line, _unboxed(item.text), _dedented(item.below), done=bool(mark))
    problems.check_title(task)
    return task
