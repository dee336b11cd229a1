"""Plans with a heading for each task, as agents write them. All of a section is the task's instructions."""

from collections.abc import Sequence

from tower_tui.tickets.importing import fields
from tower_tui.tickets.importing.item_tasks import with_named_files
from tower_tui.tickets.importing.outline import Outline
from tower_tui.tickets.importing.references import with_stated_needs, with_unique_keys
from tower_tui.tickets.importing.section_tasks import task_of_section
from tower_tui.tickets.importing.source_plan import SourcePlan
from tower_tui.tickets.importing.task_headings import TASK, TaskHeading, found_sections, heading
from tower_tui.tickets.importing.task_index import with_listed_status
from tower_tui.tickets.markdown.lines import Line


def read(outline: Outline) -> SourcePlan:
    source, found = outline.source, found_sections(outline)[0]
    source.check_count([each.line.number + 1 for each in found])
    _check_none_hidden(found, outline)
    bodies = [outline.section(each.line) for each in found]
    has_ids = any(each.key for each in found)
    tasks = [
        task_of_section(line, key or f"{'#' * has_ids}{place}", title, body, outline)
        for place, ((line, key, title, _), body) in enumerate(zip(found, bodies, strict=True), 1)
    ]
    stated = [fields.stated_needs(each.title, body) for each, body in zip(found, bodies, strict=True)]
    taken = {each.line for each in found}.union(*bodies)
    tasks = [with_named_files(task) for task in tasks]
    tasks = with_unique_keys(
        with_listed_status(tasks, [each.line for each in found], outline) if has_ids else tasks, source
    )
    own = {tick for task in tasks for tick in task.ticks}
    others = [box for box in outline.boxes if not box.is_ticked and own.isdisjoint(outline.ticks([box]))]
    outline.note_passed_over("Open boxes that belong to no task", others)
    is_one_task = [each.line.level for each in found] == [1]  # whose dependencies are in other files
    return SourcePlan(
        tuple(with_stated_needs(tasks, stated, source, adds_to_order=is_one_task)),
        outline.text_without(taken),
        outline.title,
        has_ids=has_ids,
    )


def _check_none_hidden(found: Sequence[TaskHeading], outline: Outline) -> None:
    """A fence that was meant to be closed hides the next task, and leaves a gap in the numbers."""
    keys = {each.key for each in found}
    for line in outline.lines:
        marks, _, title = line.text.partition(" ")
        hidden = (
            line.fenced and found and marks == "#" * found[0].line.level and heading(Line(0, "", title=title), TASK)
        )
        if hidden and hidden.key.isdecimal() and hidden.key not in keys and str(int(hidden.key) - 1) in keys:
            before = [each.key for each in found if each.line.number < line.number]
            if before[-1:] == [str(int(hidden.key) - 1)]:
                remedy = "close the code block above it, or indent this line if it is only an example"
                outline.source.problem(line.number + 1, f"task {hidden.key} is inside a code block; {remedy}")
