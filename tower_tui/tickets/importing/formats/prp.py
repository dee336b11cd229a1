"""A PRP: its tasks stand in a code block, as `Task 1: title`. The checklist that closes it is no work."""

import re

from tower_tui.tickets.importing.item_tasks import with_named_files
from tower_tui.tickets.importing.outline import Outline, dedented
from tower_tui.tickets.importing.references import with_unique_keys
from tower_tui.tickets.importing.section_kinds import is_under
from tower_tui.tickets.importing.source_plan import SourcePlan, SourceTask
from tower_tui.tickets.markdown.lines import Line, caption

_TASK = re.compile(r"Task ([0-9]+[a-z]?)(?::| [-–—])(.*)")


def is_plan(outline: Outline) -> bool:
    return is_under(outline.headings, "implementation blueprint") and bool(_blocks(outline))


def read(outline: Outline) -> SourcePlan:
    tasks, blocks = [], _blocks(outline)
    for first, *body in blocks:
        key, title = _TASK.findall(first.text)[0]
        text = dedented(body)
        title = title.strip() or text.strip().partition("\n")[0].rstrip(":")
        task = SourceTask(key, title, first.number + 1, text, follows_order=True)
        tasks.append(with_named_files(task))
    background = outline.text_without({line for block in blocks for line in block})
    return SourcePlan(tuple(with_unique_keys(tasks, outline.source)), background, outline.title)


def _blocks(outline: Outline) -> list[list[Line]]:
    """Gives each task's lines. The pseudocode that follows the list names the tasks again."""
    headings = (line for line in outline.headings if re.search("(?i)tasks", caption(line)))
    for heading in headings:
        blocks: list[list[Line]] = []
        for line in (line for line in outline.section(heading) if line.fenced and not line.text.startswith("```")):
            if _TASK.match(line.text):
                blocks.append([line])
            elif blocks:
                blocks[-1].append(line)
        if blocks:
            return blocks
    return []
