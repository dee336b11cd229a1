"""Reading a plan in any of the formats: the one way in to the readers."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.system.real_path import real_path
from tower_tui.tickets.importing import detect
from tower_tui.tickets.importing.choices import Choices
from tower_tui.tickets.importing.formats import (
    backlog,
    beads,
    bmad,
    cursor,
    gsd,
    headings,
    kiro,
    lists,
    marked_lists,
    prp,
    ralph,
    spec_kit,
    table,
    task_master,
)
from tower_tui.tickets.importing.grouping import without_stranded_tests
from tower_tui.tickets.importing.not_for_workers import as_meant
from tower_tui.tickets.importing.ordering import ordered
from tower_tui.tickets.importing.outline import Outline
from tower_tui.tickets.importing.plan_status import with_plan_status
from tower_tui.tickets.importing.planner.applying import planned
from tower_tui.tickets.importing.planner.proposal import fingerprint
from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.importing.source_plan import LeftOut, SourcePlan
from tower_tui.tickets.markdown.escaping import one_line
from tower_tui.wording.messages import about_plans as words

_OF_MARKDOWN: dict[str, Callable[[Outline], SourcePlan]] = {
    "spec-kit": spec_kit.read,
    "kiro": kiro.read,
    "openspec": lists.read_openspec,
    "bmad": bmad.read_epics,
    "bmad-story": bmad.read_story,
    "headings": headings.read,
    "conductor": marked_lists.read_conductor,
    "agent-os": marked_lists.read_agent_os,
    "execplan": marked_lists.read_exec_plan,
    "prp": prp.read,
    "todo": lists.read_todo,
    "table": table.read,
}
_OF_DATA: dict[str, Callable[[Source], SourcePlan]] = {
    "taskmaster": task_master.read,
    "ralph": ralph.read,
    "backlog": backlog.read,
    "beads": beads.read,
    "gsd": gsd.read,
    "cursor": cursor.read,
    "bmad": bmad.read_sprint,
}
_IN_A_FOLDER = ("tasks.md", "epics.md", "planning-artifacts/epics.md", "tasks.json", "tasks/tasks.json", "issues.jsonl")
_NO_TASK = "no task found; start each with `- `, `1. ` or `- [ ] `, or use a table with a Task column"


def plan_file(path: Path) -> Path:
    """Gives the file that a folder such as `specs/003-export` stands for."""
    return real_path(next(filter(Path.is_file, (path / name for name in _IN_A_FOLDER)), path))


def read_plan(
    path: Path,
    format_name: str | None = None,
    only: str | None = None,
    texts: dict[Path, str] | None = None,
    choices: str | None = None,
) -> SourcePlan:
    """Raises a TowerError that names each line that cannot be read.

    `texts` stand in for the files at those paths, and the text of each other file that is read is added to them.
    """
    source, chosen = Source(path, only, {} if texts is None else texts), Choices.parse(choices)
    plan = _with_proposal(source, format_name, chosen) if chosen.proposal else _plainly(source, format_name)
    tasks = chosen.applied_to(plan.tasks)
    tasks = without_stranded_tests(tasks, plan.format) if chosen.switches else tasks
    source.check_count([task.line for task in tasks if task.runs])
    asked = chosen.proposal.questions if chosen.proposal and plan.is_planned else []
    questions = tuple((dict.fromkeys(asked, "") | dict(chosen.answers)).items())
    return replace(plan, tasks=ordered(tasks, source), name=path.name, notes=tuple(source.notes), questions=questions)


def _with_proposal(source: Source, format_name: str | None, chosen: Choices) -> SourcePlan:
    """The planner's proposal holds for as long as the file is the one that it read."""
    assert chosen.proposal
    attempt = Source(source.path, source.only, source.texts)
    try:
        plain = _plainly(attempt, format_name)
    except TowerError:
        if source.path not in source.texts:
            raise
        plain = SourcePlan((), format="planner")
    if fingerprint(source.path, source.texts) == chosen.planned_for:
        return planned(plain, chosen.proposal, source)
    named = (name for ticket in chosen.proposal.tickets for name in ticket.tasks)
    if format_name is None and (chosen.proposal.not_tasks or any(re.match("L[0-9]", name) for name in named)):
        raise TowerError(words.PLAN_CHANGED_UNREADABLE(name=source.path.name))  # the plain reading was found wrong
    source.notes.append(words.PLAN_CHANGED(name=source.path.name))
    return _plainly(source, format_name)


def _plainly(source: Source, format_name: str | None) -> SourcePlan:
    path = source.path
    no_task = f"no task found as {format_name}; leave out --format, or give another" if format_name else _NO_TASK
    format_name, plan = _read(source, format_name)
    if source.only is not None and format_name not in ("taskmaster", "beads", "bmad"):
        raise TowerError(f"--only chooses a Task Master tag or an epic, and {path.name} is read as {format_name}.")
    for task in plan.tasks:
        if not one_line(task.title):
            source.problem(task.line, "this task has no title; give it one", task.file_name)
    source.raise_problems()
    if not plan.tasks:
        if path.is_dir():
            raise TowerError(f"{path.name} is a folder with no GSD plan or Backlog.md task in it; name a file")
        lines = enumerate(source.text.splitlines(), 1)
        source.refuse(next((n for n, text in lines if text.strip() and not text.startswith("#")), 1), no_task)
    if format_name == "todo" and all(task.left_out is LeftOut.CANCELLED for task in plan.tasks):
        source.refuse(plan.tasks[0].line, "every task is struck out or cancelled; add one to run")
    return replace(plan, tasks=tuple(map(as_meant, plan.tasks)), format=format_name)


def _read(source: Source, name: str | None) -> tuple[str, SourcePlan]:
    is_yaml = source.path.suffix.lower() in (".yaml", ".yml")
    if name is None or source.path.is_dir():
        name = detect.of_data(source)
    if name in _OF_DATA and (name != "bmad" or is_yaml):
        return name, _OF_DATA[name](source)
    outline = Outline(source)
    name = name or detect.of_markdown(outline)
    plan = _OF_MARKDOWN[name](outline)
    return name, with_plan_status(plan, outline) if name in ("headings", "todo", "table") else plan
