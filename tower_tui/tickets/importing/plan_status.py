"""The `Status:` at the head of a plan, which speaks for tasks that have no marks of their own."""

import re
from dataclasses import replace
from itertools import takewhile

from tower_tui.tickets.importing.outline import Outline
from tower_tui.tickets.importing.section_tasks import status_field
from tower_tui.tickets.importing.source_plan import SourcePlan
from tower_tui.tickets.importing.status_words import meaning

_BUILT = re.compile(r"(?i)(?<!not )(?<!yet )(?<!be )(?<!ly )\b(?:implemented|shipped|merged)\b")


def with_plan_status(plan: SourcePlan, outline: Outline) -> SourcePlan:
    if not plan.tasks or any(task.ticks or task.done for task in plan.tasks):
        return plan
    first = min(task.line for task in plan.tasks)
    status = status_field(list(takewhile(lambda line: line.level < 2 and line.number + 1 < first, outline.lines)))
    if status is None:
        return plan
    line, found = status.line.number + 1, meaning(status.values[0])
    if found is None and _BUILT.search(status.values[0]):
        outline.source.refuse(line, "this may mean that the plan is carried out; start the status with done or open")
    if found != (True, None):
        return plan
    outline.source.notes.append(f"Line {line} says that the whole plan is done. To run it, change that status.")
    return replace(plan, tasks=tuple(replace(task, done=True) for task in plan.tasks))
