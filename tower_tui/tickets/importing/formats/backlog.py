"""Backlog.md: a folder with a file for each task, or one of those files."""

import re
from dataclasses import replace
from pathlib import Path

from tower_tui.tickets.importing.references import with_known_needs
from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.importing.source_plan import LeftOut, SourcePlan, SourceTask
from tower_tui.tickets.importing.status_words import urgency, with_status
from tower_tui.tickets.markdown.frontmatter import BadFrontmatter, Fields, first, split

# Backlog.md writes `assignee: @name`, which is not YAML. Only its lines are blanked, so the rest keep their numbers.
_MENTION = re.compile(r"(?m)^((?:assignee|reporter| *+-):?) *\[?@[^\r\n]*")


def is_task_file(source: Source) -> bool:
    """Other plans have an `id` and a `status` too, but not an ID such as `task-7`."""
    front = re.match(r"(?s)\s*---\s(.*?)[\r\n]---", source.text)
    keys = (r"id[:：]\s*['\"]?[A-Za-z]+-[0-9.]+['\"]?\s*$", "title[:：]", "status[:：]")
    return front is not None and all(re.search(f"(?m)^{key}", front[1].replace("\r", "\n")) for key in keys)


def read(source: Source) -> SourcePlan:
    folder = source.path / "tasks" if (source.path / "tasks").is_dir() else source.path
    paths = [path for path in folder.glob("*") if path.suffix.lower() == ".md"] if folder.is_dir() else [folder]
    found = [each for path in sorted(paths, key=_by_number) if (each := _read_file(path, source))]
    found.sort(key=lambda each: urgency(first(each[1], "priority")))
    keys = {_number(task.key): task.key for task, _ in found}
    tasks = [
        replace(
            task,
            needs=tuple(keys.get(_number(need), need) for need in fields.get("dependencies", ())),
            parent=keys.get(_number(first(fields, "parent_task_id") or first(fields, "parent"))),
        )
        for task, fields in found
    ]
    parents = {task.parent for task in tasks}
    titles = {task.key: task.title for task in tasks if task.key in parents}
    tasks = [
        replace(
            task,
            left_out=task.left_out or (LeftOut.CONTAINER if task.key in parents else None),
            section=titles.get(task.parent or "", task.section),
        )
        for task in tasks
    ]
    return SourcePlan(with_known_needs(tasks, source), done_command="backlog task edit {} -s Done")


def _read_file(path: Path, source: Source) -> tuple[SourceTask, Fields] | None:
    text = source.read(path)
    try:
        fields = split(_MENTION.sub(r"\1", text)).frontmatter
    except BadFrontmatter as error:
        source.problem(1, f"it {error}", path.name)
        return None
    if not first(fields, "id"):
        if path.name.lower() != "readme.md":
            source.notes.append(f"{path.name} has no `id` in its frontmatter, and is not a task.")
        return None
    body = re.sub(r"(?m)^<!--.*-->[ \t]*\r?\n?", "", re.split(r"(?m)^---\s*$", text, maxsplit=2)[-1])
    line = text.count("\n", 0, max(text.find("\nstatus:"), 0) + 1) + 1
    title = first(fields, "title") or path.stem.partition(" - ")[2].replace("-", " ")
    task = SourceTask(
        first(fields, "id"), title, line, body.strip(), section=first(fields, "milestone"), file_name=path.name
    )
    return with_status(task, first(fields, "status"), source), fields


def _number(key: str) -> str:
    """`task-355.01` and `BACK-355.1` are one task."""
    return ".".join(part.lstrip("0") for part in re.findall("[0-9]+", key)) or key.lower()


def _by_number(path: Path) -> tuple[list[int], str]:
    return [int(part) for part in re.findall("[0-9]{1,9}", path.stem.partition(" ")[0])], path.name
