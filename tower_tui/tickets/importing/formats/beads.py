"""beads' `issues.jsonl`, an export of the whole tracker. Epics and tombstones are not tasks."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from tower_tui.tickets.importing.json_places import listed, paragraphs, parsed, text_of
from tower_tui.tickets.importing.references import with_known_needs
from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.importing.source_plan import LeftOut, SourcePlan, SourceTask
from tower_tui.tickets.importing.status_words import meaning, urgency, with_status
from tower_tui.tickets.markdown.lines import split_lines

_TEXTS = {"description": "", "design": "Design", "acceptance_criteria": "Acceptance", "notes": "Notes"}
_NOT_WORK = ("epic", "message", "molecule", "gate", "agent", "role", "rig", "convoy", "event")

_Issues = Mapping[str, dict[str, Any]]


def read(source: Source) -> SourcePlan:
    issues, lines = {}, {}
    for number, line in enumerate(split_lines(source.text), 1):
        issue = parsed(line.rstrip(), source, number) if line.strip() else {"_type": "blank"}
        if isinstance(issue, dict) and issue.get("_type", "issue") != "issue":
            continue
        if not (isinstance(issue, dict) and issue.get("id")):
            source.refuse(number, 'this line is no issue, as it has no "id"; export the file again with `bd export`')
        issues[text_of(issue["id"])], lines[text_of(issue["id"])] = issue, number
    issues = {key: issue for key, issue in issues.items() if issue.get("status") != "tombstone"}
    above = {key: list(_above(key, issues)) for key in issues}
    work = [key for key, issue in issues.items() if issue.get("issue_type") not in _NOT_WORK]
    within = defaultdict(list)
    for key in work:
        for parent in above[key]:
            within[parent].append(key)
    if source.only is not None and source.only not in within:
        source.refuse(1, f"it has no epic `{source.only}` with issues; give --only an epic's ID")

    def needs(key: str) -> Iterator[str]:
        """A blocked parent holds its children, and to wait for an epic is to wait for its issues."""
        inherited = (each for parent in above[key] for each in _linked(issues[parent], "blocks"))
        # A parent may also wait for its own children, which is no reason for them to wait for each other.
        outside = [each for each in inherited if set(above.get(each, ())).isdisjoint(above[key][:1])]
        for blocker in (*_linked(issues[key], "blocks"), *outside):
            if blocker not in issues or issues[blocker].get("issue_type") not in _NOT_WORK:
                yield blocker
            elif blocker not in above[key] and issues[blocker].get("status") != "closed":
                yield from within[blocker]

    chosen = sorted(within[source.only] if source.only else work, key=lambda key: urgency(issues[key].get("priority")))
    tasks = [
        _task(issues[key], lines[key], tuple(needs(key)), [issues[up] for up in above[key]], source) for key in chosen
    ]
    _note_age(source)
    return SourcePlan(with_known_needs(tasks, source), done_command="bd close {}")


def _note_age(source: Source) -> None:
    """Warns that the file may be stale: only `bd export` writes it, and the tracker may have moved on."""
    command = f"`bd export -o {source.path.parent.name}/{source.path.name}`"
    source.notes.append(f"This is an export, and may be stale. Run {command} first if the tracker has changed since.")


def _linked(issue: dict[str, Any], kind: str) -> list[str]:
    links = (link for link in listed(issue.get("dependencies")) if isinstance(link, dict))
    return [text_of(link.get("depends_on_id")) for link in links if link.get("type", "blocks") == kind]


def _above(key: str, issues: _Issues) -> Iterator[str]:
    seen = {key}
    while key := next((up for up in _linked(issues[key], "parent-child") if up in issues and up not in seen), ""):
        seen.add(key)
        yield key


def _task(
    issue: dict[str, Any], line: int, needs: tuple[str, ...], parents: list[dict[str, Any]], source: Source
) -> SourceTask:
    about = [f"Part of {text_of(up.get('title'))}:\n{text_of(up.get('description'))}".strip() for up in parents[:1]]
    task = SourceTask(
        text_of(issue["id"]),
        text_of(issue.get("title")),
        line,
        "\n\n".join([paragraphs(issue, _TEXTS), *about]).strip(),
        needs=needs,
        section=text_of(parents[0].get("title")) if parents else "",
    )
    task = with_status(task, text_of(issue.get("status")), source)
    is_held = any(meaning(text_of(up.get("status"))) == (False, LeftOut.ON_HOLD) for up in parents)
    return replace(task, left_out=LeftOut.ON_HOLD) if task.runs and is_held else task
