"""BMAD: `epics.md` joined with the `sprint-status.yaml` near it, or one story. The story is the task."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import yaml

from tower_tui.model.text_normalise import narrow
from tower_tui.system.real_path import real_path
from tower_tui.tickets.importing import fields
from tower_tui.tickets.importing.outline import Outline, dedented
from tower_tui.tickets.importing.references import with_stated_needs, with_unique_keys
from tower_tui.tickets.importing.section_tasks import status_field, status_tick, task_of_section
from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.importing.source_plan import SourcePlan, SourceTask, Tick
from tower_tui.tickets.importing.status_words import meaning, with_status
from tower_tui.tickets.markdown.lines import Line

_NUMBER = r"((?:[A-Za-z]{1,8}-?)?[0-9]{1,3}[A-Za-z]?|[A-Z]{1,8})[.-]([0-9]{1,3}[A-Za-z]?(?:\.[0-9]{1,2})?)"
_STORY = re.compile(rf"\W*(?i:(?:user )?story|故事|historia|história) ?{_NUMBER}(?![A-Za-z0-9])[*\s]*[-–—:.]?[*\s]*")
_SLUG = re.compile(rf"(?:story-)?{_NUMBER}(?:[-.](.*))?")
_REOPENED = "ready-for-dev"
_FOLDERS = (".", "../implementation-artifacts", "../planning-artifacts", "sprint-artifacts", "stories", "..")


class _SprintEntry(NamedTuple):
    slug: str
    status: str
    line: int
    tick: Tick


def stories(outline: Outline) -> list[tuple[Line, str, str]]:
    """Gives each story's heading, key and title."""
    found = ((line, _STORY.match(narrow(line.title))) for line in outline.headings)
    return [(line, f"{story[1]}.{story[2]}", line.title[story.end() :]) for line, story in found if story]


def read_epics(outline: Outline) -> SourcePlan:
    source, found = outline.source, stories(outline)
    source.check_count([line.number + 1 for line, _, _ in found])
    bodies: dict[tuple[str, str], tuple[Line, list[Line]]] = {}
    for line, key, title in found:  # a story may be listed once more, with less text
        body = outline.section(line)
        if len(body) >= len(bodies.get((key, title), (line, []))[1]):
            bodies[key, title] = line, body
    sprint = _sprint(source, _near(source, "sprint-status.yaml"))
    tasks = [
        _joined(task_of_section(line, key, title, body, outline), sprint, source)
        for (key, title), (line, body) in bodies.items()
    ]
    if not sprint:
        source.notes.append("No sprint-status.yaml was found near it, so only this file says which stories are done.")
    if others := sorted(sprint.keys() - {task.key.lower() for task in tasks}):
        source.notes.append(f"Only in sprint-status.yaml, and not read: {', '.join(others[:10])}.")
    stated = [fields.stated_needs(title, body) for (_, title), (_, body) in bodies.items()]
    tasks = with_stated_needs(with_unique_keys(tasks, source), stated, source, adds_to_order=True)
    background = outline.text_without({line for line, _ in bodies.values()}.union(*(b for _, b in bodies.values())))
    companions = source.beside("prd.md", "architecture.md", "ux-design-specification.md") or source.beside("PRD.md")
    return SourcePlan(_of_one_epic(tasks, source), background, outline.title, companions)


def read_sprint(source: Source) -> SourcePlan:
    """Reads the stories that the sprint status lists, with their text from the epics and the story files."""
    sprint, epics = _sprint(source, source.path), _near(source, "epics.md")
    plan = read_epics(Outline(Source(epics, texts=source.texts))) if epics else SourcePlan(())
    told = {task.key.lower(): task for task in plan.tasks}
    tasks = []
    for key, entry in sprint.items():
        slug = _SLUG.fullmatch(entry.slug)
        title = (slug and slug[3] and slug[3].replace("-", " ").capitalize()) or entry.slug
        task = SourceTask(key, title, entry.line, follows_order=True, section=f"Epic {key.partition('.')[0]}")
        known = told.get(key)
        task = replace(known, key=key, line=entry.line, needs=(), section=task.section) if known else task
        tasks.append(task if known else _joined(task, sprint, source))
    if untold := [task.key for task in tasks if task.runs and not task.text]:
        source.notes.append(f"No epics.md or story file describes {', '.join(untold[:10])}: workers get only titles.")
    return replace(plan, tasks=_of_one_epic(tasks, source), companions=(*plan.companions, *filter(None, [epics])))


def read_story(outline: Outline) -> SourcePlan:
    source, named = outline.source, _SLUG.fullmatch(outline.source.path.stem)
    by_name = f"{named[1]}.{named[2]}" if named else "1"
    own = (story for story in stories(outline) if story[0] in outline.headings[:2])  # later ones speak of other stories
    _, key, title = next(own, (None, by_name, outline.title or source.path.stem))
    task = SourceTask(key, title, 1, dedented(outline.lines))
    if status := status_field(outline.lines):
        task = replace(task, line=status.line.number + 1, ticks=(status_tick(status, outline),))
        task = with_status(task, status.values[0], source)
    elif front := re.match(r"---\s(?:(?!---).*\n)*?status: *['\"]?([\w -]*\w)", source.text):
        task = with_status(
            replace(task, ticks=(Tick(source.path, *front.span(1), "done", _REOPENED),)), front[1], source
        )
    if entry := _sprint(source, _near(source, "sprint-status.yaml")).get(key.lower()):
        task = replace(task, ticks=(*task.ticks, entry.tick), done=task.done or entry.status == "done")
    return SourcePlan((task,), title=title)


def _near(source: Source, name: str) -> Path | None:
    paths = (source.path.parent / folder / name for folder in _FOLDERS)
    return next((real_path(path) for path in paths if path.is_file()), None)


def _sprint(source: Source, path: Path | None) -> dict[str, _SprintEntry]:
    if path is None:
        return {}
    entries: dict[str, _SprintEntry] = {}
    for name, value in _development_status(source, path):
        slug = _SLUG.fullmatch(name)
        is_work = slug or (value.value and meaning(value.value))
        if is_work and not re.match(r"(?i)epic[-_ ]", name) and not name.endswith("retrospective"):
            quotes = len(value.style or "")
            tick = Tick(path, value.start_mark.index + quotes, value.end_mark.index - quotes, "done", _REOPENED)
            key = (f"{slug[1]}.{slug[2]}" if slug else name).lower()
            if slug and key in entries:  # `2-1-5-slug` is a story that was put in after 2.1
                key = f"{key}.{(slug[3] or name).partition('-')[0]}"
            entries[key] = _SprintEntry(name, value.value, value.start_mark.line + 1, tick)
    return entries


def _development_status(source: Source, path: Path) -> Iterator[tuple[str, yaml.ScalarNode]]:
    text = re.sub(r"\r(?!\n)", "\n", source.read(path)).replace("\t", " ")
    start = re.search(r"(?m)^development_status:", text)
    if not start:
        source.refuse(1, "it has no `development_status:`; give the plan's epics.md or a story instead", path.name)
    # The notes around it are often not valid YAML. Blanked, they keep every place in the file as it is.
    end = re.compile(r"(?m)^[^\s#]").search(text, start.end())
    block = re.sub(r"[^\r\n]", " ", text[: start.start()]) + text[start.start() : end.start() if end else None]
    try:
        whole = yaml.compose(block, yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        source.refuse(mark.line + 1 if mark else 1, "this is not YAML; write `1-2-title: status`", path.name)
    statuses = whole.value[0][1] if isinstance(whole, yaml.MappingNode) else None
    for name, value in statuses.value if isinstance(statuses, yaml.MappingNode) else ():
        if isinstance(value, yaml.MappingNode):
            value = next((inner for key, inner in value.value if key.value == "status"), None)
        if isinstance(value, yaml.ScalarNode):
            yield str(name.value), value


def _joined(task: SourceTask, sprint: dict[str, _SprintEntry], source: Source) -> SourceTask:
    """Gives the task with the sprint's status, and the text of the story's own file if it has one."""
    entry = sprint.get(task.key.lower())
    if entry is None:
        return task
    status = with_status(replace(task, line=entry.line, file_name=entry.tick.path.name), entry.status, source)
    task = replace(task, done=status.done, left_out=status.left_out, ticks=(entry.tick,))
    files = (entry.tick.path.parent / folder / f"{entry.slug}.md" for folder in (".", "stories"))
    if not (path := next(filter(Path.is_file, files), None)):
        return task
    story = Outline(Source(path, texts=source.texts))
    ticks = [status_tick(field, story)] if (field := status_field(story.lines)) else []
    return replace(task, text=f"{task.text}\n\n{dedented(story.lines)}".strip(), ticks=(entry.tick, *ticks))


def _of_one_epic(tasks: list[SourceTask], source: Source) -> tuple[SourceTask, ...]:
    if source.only is None:
        return tuple(tasks)
    epic = re.sub(r"^epic[ -]?", "", source.only.lower())
    keys = {task.key for task in tasks if task.key.lower().partition(".")[0] == epic}
    if not keys:
        source.refuse(1, f"it has no epic `{source.only}`; give --only an epic's number")
    return tuple(replace(t, needs=tuple(n for n in t.needs if n in keys)) for t in tasks if t.key in keys)
