"""The link from a PLAN to the file that it runs, and from its tickets to that file's tasks.

It is kept in their frontmatter, so it lasts as long as they do.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from tower_tui.errors import TowerError
from tower_tui.model.records import Record
from tower_tui.model.text_normalise import bare
from tower_tui.tickets.control_tower.templates import Keys
from tower_tui.tickets.files.read import read_text
from tower_tui.tickets.importing.source_plan import SourcePlan, SourceTask
from tower_tui.tickets.markdown.escaping import one_line
from tower_tui.tickets.markdown.frontmatter import Fields, first, split
from tower_tui.tickets.store import TicketStore

TASKS = "tower_tasks"
_SOURCE, _FORMAT, _ONLY, _GROUP = "tower_source", "tower_format", "tower_only", "tower_group"
_SEPARATOR = " | "
_ALIKE = 0.6


class Link(NamedTuple):
    source: str  # relative to the project if it is inside it
    format: str | None = None  # as the operator gave it
    only: str | None = None
    group: str | None = None

    def keys(self) -> Keys:
        return dict(zip((_SOURCE, _FORMAT, _ONLY, _GROUP), self, strict=True))


class _Known(NamedTuple):
    ticket: str
    key: str
    title: str


def frontmatter(root: Path, record: Record) -> Fields:
    try:
        return split(read_text(root / record.path)).frontmatter
    except TowerError:
        return {}


def link_of(root: Path, plan: Record) -> Link | None:
    fields = frontmatter(root, plan)
    source = first(fields, _SOURCE)
    return Link(source, *(first(fields, key) or None for key in (_FORMAT, _ONLY, _GROUP))) if source else None


def linked_plan(store: TicketStore, wanted: Link) -> tuple[Record, Link] | None:
    for plan in reversed(store.plans()):
        link = None if plan.archived else link_of(store.root, plan)
        if link and (Path(link.source), link.only) == (Path(wanted.source), wanted.only):
            return plan, link
    return None


def entry_of(task: SourceTask) -> str:
    """How a ticket names one of its tasks."""
    return f"{one_line(task.key)}{_SEPARATOR}{one_line(task.title)[:200]}"


def tickets_of_tasks(plan: SourcePlan, entries: Mapping[str, Iterable[str]]) -> dict[str, str]:
    """The ticket of each task that has one, by its key. `entries` are each ticket's `entry_of` its tasks.

    Since the import, tasks may have been renumbered or reworded, or the file may hold a new plan with the same IDs.
    """
    known = [_Known(ticket, *_parts(entry)) for ticket, each in entries.items() for entry in each]
    tasks = [_Known("", *_parts(entry_of(task))) for task in plan.tasks]
    keys = dict(zip(tasks, (task.key for task in plan.tasks), strict=True))
    found: dict[str, str] = {}

    def pair(name: Callable[[_Known], object], fits: Callable[[str, str], bool] = lambda *_: True) -> None:
        free = defaultdict(list)
        for each in known:
            free[name(each)].append(each)
        for task in (task for task in tasks if keys[task] not in found):
            if old := next((each for each in free[name(task)] if fits(each.title, task.title)), None):
                found[keys[task]] = old.ticket
                free[name(task)].remove(old)
                known.remove(old)

    if plan.has_ids:
        pair(lambda each: (each.key, each.title))
    if plan.done_command:  # a tracker never uses an ID again
        pair(lambda each: each.key)
        return found
    pair(lambda each: each.title)
    if plan.has_ids:
        pair(lambda each: each.key, _are_alike)
    pair(lambda each: each.title[:8], _is_annotated)
    return found


def _parts(entry: str) -> Sequence[str]:
    key, _, title = entry.partition(_SEPARATOR)
    return key, " ".join(bare(title).replace("~~", "").casefold().split())


def _are_alike(old: str, new: str) -> bool:
    return new.startswith(old) or SequenceMatcher(None, old, new).ratio() >= _ALIKE


def _is_annotated(old: str, new: str) -> bool:
    """Whether a remark was added, as in `Fix the timer (done in #12)`."""
    return new.startswith(old) and new[len(old) :].lstrip()[:1] in tuple("(-–—[✅.:")
