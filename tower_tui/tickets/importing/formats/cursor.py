"""Cursor's `*.plan.md`: the tasks are the `todos` of the frontmatter, and the body is background."""

import re

import yaml

from tower_tui.tickets.importing.item_tasks import with_named_files
from tower_tui.tickets.importing.references import with_known_needs
from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.importing.source_plan import SourcePlan, SourceTask, Tick
from tower_tui.tickets.importing.status_words import with_status

_FRONTMATTER = re.compile(r"(?s)\s*---[ \t]*[\r\n].*?(?=[\r\n]---[ \t]*(?:[\r\n]|$))")


def is_plan(source: Source) -> bool:
    """A plan whose `todos` are empty has its tasks in its body, if anywhere."""
    front = _FRONTMATTER.match(source.text)
    return bool(front and re.search(r"[\r\n]todos:\s*(?:-|\[\s*\{)", front[0]))


def read(source: Source) -> SourcePlan:
    front = _FRONTMATTER.match(source.text)
    try:
        about = _members(yaml.compose(front[0], yaml.SafeLoader) if front else None)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        source.refuse(mark.line + 1 if mark else 1, "this is not YAML; put quotes around a text that holds `: `")
    todos = _entries(about.get("todos"))
    source.check_count([todo.start_mark.line + 1 for todo in todos])
    tasks = [_task(place, todo, source) for place, todo in enumerate(todos, 1)]
    body = source.text[front.end() :].lstrip().removeprefix("---") if front else ""
    background = f"{_text(about.get('overview'))}\n\n{body.strip()}".strip()
    has_ids = all("id" in _members(todo) for todo in todos)
    return SourcePlan(with_known_needs(tasks, source), background, _text(about.get("name")), has_ids=has_ids)


def _task(place: int, todo: yaml.Node, source: Source) -> SourceTask:
    given = _members(todo)
    title, _, more = (_text(given.get("content")) or _text(todo)).partition("\n")
    needs = tuple(map(_text, _entries(given.get("dependencies"))))
    status = given.get("status")
    task = SourceTask(
        _text(given.get("id")) or str(place),
        title,
        todo.start_mark.line + 1,
        more,
        needs=needs,
        follows_order=not needs,
        ticks=(_tick(status, source),) if status else (),
    )
    return with_status(with_named_files(task), _text(status), source)


def _tick(status: yaml.Node, source: Source) -> Tick:
    return Tick(source.path, status.start_mark.index, status.end_mark.index, "completed", "pending")


def _members(node: yaml.Node | None) -> dict[str, yaml.Node]:
    return {_text(name): value for name, value in node.value} if isinstance(node, yaml.MappingNode) else {}


def _entries(node: yaml.Node | None) -> list[yaml.Node]:
    return list(node.value) if isinstance(node, yaml.SequenceNode) else []


def _text(node: yaml.Node | None) -> str:
    return str(node.value).strip() if isinstance(node, yaml.ScalarNode) else ""
