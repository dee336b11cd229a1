"""The tasks that a ticket holds and those that are left for a person, as the records' frontmatter lists them."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from tower_tui.errors import TowerError
from tower_tui.model.records import Record
from tower_tui.tickets.control_tower.edit_field import set_field
from tower_tui.tickets.files.read import read_text
from tower_tui.tickets.importing.source_plan import LeftOut, SourcePlan
from tower_tui.tickets.markdown.escaping import one_line
from tower_tui.tickets.markdown.frontmatter import Fields, split

TASKS = "tower_tasks"  # of a ticket: `KEY | TITLE`
_HANDED_BACK = "tower_handed_back"  # of a ticket: `KEY | REASON`
_FOR_PERSON = "tower_for_person"  # of a PLAN: `KEY | TITLE`
_AFTER_PERSON = "tower_after_person"  # of a PLAN: `KEY | TITLE`
_SEPARATOR = " | "


class TicketTask(NamedTuple):
    key: str
    title: str
    handed_back: bool = False


class PersonTask(NamedTuple):
    key: str
    title: str
    reason: str = ""  # the worker's, if one handed it back
    ticket: str | None = None  # whose worker did so


def entry(key: str, words: str) -> str:
    return f"{one_line(key)}{_SEPARATOR}{one_line(words)[:200]}"


def plan_keys(plan: SourcePlan) -> dict[str, list[str]]:
    """Gives the fields in which a PLAN keeps the open tasks that have no ticket because of a person."""
    return {
        field: [entry(task.key, task.title) for task in plan.tasks if task.left_out is reason and not task.done]
        for field, reason in ((_FOR_PERSON, LeftOut.PERSON), (_AFTER_PERSON, LeftOut.AFTER_PERSON))
    }


def handed_back(ticket: Fields) -> frozenset[str]:
    """Gives the keys of the tasks that the ticket's worker left for a person. They are not done."""
    return frozenset(_entries(ticket, _HANDED_BACK))


def hand_back(text: str, remarks: Sequence[str]) -> str:
    """Records in a ticket's text which tasks are a person's. Each remark is `KEY: why`."""
    if not remarks:
        return text
    fields = split(text).frontmatter
    keys = list(_entries(fields, TASKS))
    if not keys:
        raise TowerError("This ticket comes from no plan's task. Say what is left for a person with --follow-up.")
    reasons = _entries(fields, _HANDED_BACK) | dict(_key_and_reason(remark, keys) for remark in remarks)
    return set_field(text, _HANDED_BACK, [entry(key, reason or "-") for key, reason in reasons.items()])


def _key_and_reason(remark: str, keys: Sequence[str]) -> tuple[str, str]:
    for key in keys:
        if found := re.fullmatch(rf"(?is)\s*`?{re.escape(key)}`?(?:\s*[:：]|\s|$)(.*)", remark):
            return key, found[1].strip()
    if len(keys) == 1:
        return keys[0], remark
    raise TowerError(f"--hand-back must start with the key of one of this ticket's tasks: {', '.join(keys)}.")


def tasks_of(root: Path, ticket: Record) -> list[TicketTask]:
    fields = frontmatter(root, ticket)
    return [TicketTask(key, title, key in handed_back(fields)) for key, title in _entries(fields, TASKS).items()]


def for_person(root: Path, plan: Record, tickets: Iterable[Record]) -> list[PersonTask]:
    """Gives the morning's checklist: the tasks that workers handed back, and then those that the plan has."""
    found = []
    for ticket in tickets:
        fields = frontmatter(root, ticket)
        titles = _entries(fields, TASKS)
        reasons = _entries(fields, _HANDED_BACK)
        found += [PersonTask(key, titles.get(key, key), reason, ticket.id) for key, reason in reasons.items()]
    return found + [PersonTask(*each) for each in _entries(frontmatter(root, plan), _FOR_PERSON).items()]


def after_person(root: Path, plan: Record) -> list[TicketTask]:
    """Gives the tasks that were not run because they are stated to depend on a person's."""
    return [TicketTask(*each) for each in _entries(frontmatter(root, plan), _AFTER_PERSON).items()]


def _entries(fields: Fields, name: str) -> dict[str, str]:
    parts = (each.partition(_SEPARATOR) for each in fields.get(name, ()))
    return {key: words for key, _, words in parts}


def frontmatter(root: Path, record: Record) -> Fields:
    try:
        return split(read_text(root / record.path)).frontmatter
    except TowerError:
        return {}
