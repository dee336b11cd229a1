"""Task Master's `tasks.json`: the tasks of one tag. Subtasks are part of their task's instructions."""

from typing import Any

from tower_tui.tickets.importing.json_places import Placed, document, listed, paragraphs, parsed, text_of
from tower_tui.tickets.importing.references import with_known_needs
from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.importing.source_plan import LeftOut, SourcePlan, SourceTask
from tower_tui.tickets.importing.status_words import meaning, urgency, with_status

_TEXTS = {"description": "", "details": "Details", "testStrategy": "Test strategy", "acceptanceCriteria": "Acceptance"}
_STAY = (LeftOut.CANCELLED, LeftOut.ON_HOLD)


def read(source: Source) -> SourcePlan:
    name, tag = _tag(document(source), source)
    entries = sorted(tag.members()["tasks"].objects(), key=lambda entry: urgency(entry.value.get("priority")))
    keys = {text_of(entry.value.get("id")) for entry in entries}
    about = tag.value.get("metadata")
    return SourcePlan(
        with_known_needs([_task(entry, keys, source) for entry in entries], source),
        text_of(about.get("description")) if isinstance(about, dict) else "",
        companions=source.beside("../docs/prd.txt", "../docs/prd.md"),
        only=name,
    )


def _tag(whole: Placed, source: Source) -> tuple[str, Placed]:
    members = whole.members()
    if "tags" in members and "tasks" not in members:
        members = members["tags"].members() or members
    tags = {name: tag for name, tag in members.items() if isinstance(tag.value, dict) and tag.value.get("tasks")}
    if "tasks" in members and isinstance(members["tasks"].value, list) and not (members["tasks"].value == [] and tags):
        tags.setdefault("master", whole)
    if not tags:
        source.refuse(1, 'no task found; Task Master keeps them as {"master": {"tasks": [...]}}')
    name = source.only or _current_tag(source) or (next(iter(tags)) if len(tags) == 1 else "master")
    if name not in tags:
        source.refuse(1, f"the tag `{name}` has no tasks; choose one of {', '.join(tags)} with --only")
    if others := [other for other in tags if other != name]:
        source.notes.append(f"This is the tag {name}. --only reads another: {', '.join(others)}.")
    return name, tags[name]


def _current_tag(source: Source) -> str:
    """Gives the tag that Task Master itself is working on."""
    for path in source.beside("../state.json"):
        # It is kept out of `source.texts`, which are the files that a tick may change.
        state = Source(path)
        value = parsed(state.text, state)
        return text_of(value.get("currentTag")) if isinstance(value, dict) else ""
    return ""


def _task(entry: Placed, keys: set[str], source: Source) -> SourceTask:
    given = entry.value
    key = text_of(given.get("id"))
    if not key:
        source.problem(entry.line, 'this task has no "id"; give it one')
    named = map(text_of, listed(given.get("dependencies")))
    needs = (need if need in keys else need.partition(".")[0] for need in named)  # 4.2 is a subtask of 4
    subtasks = [_subtask(each) for each in listed(given.get("subtasks"))]
    task = SourceTask(
        key,
        text_of(given.get("title") or given.get("name")),
        entry.line,
        "\n\n".join(filter(None, [paragraphs(given, _TEXTS), "\n".join(["Subtasks:", *subtasks]) * bool(subtasks)])),
        needs=tuple(need for need in needs if need != key),
        ticks=tuple(status.tick('"done"', '"pending"') for status in _statuses(entry)),
    )
    return with_status(task, text_of(given.get("status")), source)


def _statuses(entry: Placed) -> list[Placed]:
    """Gives the statuses that change with a task's own: a subtask that is cancelled or put off stays so."""
    members = entry.members()
    subtasks = members["subtasks"].entries() if "subtasks" in members else []
    within = (status for each in subtasks if (status := each.members().get("status")))
    own = [members["status"]] if "status" in members else []
    return own + [each for each in within if (meaning(text_of(each.value)) or (False, None))[1] not in _STAY]


def _subtask(given: Any) -> str:
    if not isinstance(given, dict):
        return f"- {text_of(given)}"
    done, left_out = meaning(text_of(given.get("status"))) or (False, None)
    head = f"- [{'x' if done else ' '}] {text_of(given.get('title'))}{f' ({left_out})' if left_out else ''}"
    return "\n  ".join([head, *paragraphs(given, _TEXTS).splitlines()])
