"""Settling how a plan's file is read before it runs: the planner, the operator's switches and answers."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from tower_tui.engine.plan_choices import PlanChoices, Revision, TaskLine
from tower_tui.engine.plan_files.finding import plan_of
from tower_tui.engine.settings import Settings
from tower_tui.engine.startup.saved_flags import KeptSettings
from tower_tui.errors import TowerError
from tower_tui.model.plan_view import PlanView
from tower_tui.model.records import FINISHED, FRESH
from tower_tui.tickets.importing import matching, readings
from tower_tui.tickets.importing.choices import Choices, names_of
from tower_tui.tickets.importing.grouping import AUTO
from tower_tui.tickets.importing.link import Link, link_of, linked_tickets
from tower_tui.tickets.importing.planner.asking import ask_planner
from tower_tui.tickets.importing.planner.differences import differences
from tower_tui.tickets.importing.source_plan import LeftOut, SourcePlan
from tower_tui.tickets.pace import Work, useful_workers
from tower_tui.tickets.store import TicketStore
from tower_tui.wording.messages import about_plans as words

_FREE_FORMS = (readings.LIST, readings.SECTIONS, readings.TABLE)


def as_before(root: Path, wanted: Link) -> Link:
    """Adds what was settled at earlier starts. A file with no template keeps the reading that its tickets came from."""
    store = TicketStore(root)
    earlier = plan_of(store, wanted)
    if earlier is None:
        return wanted
    link = wanted.following(earlier.link)
    chosen = Choices.parse(link.choices)
    if chosen.proposal and link.format != earlier.link.format:  # the proposal names the tasks of another reading
        return link._replace(choices=replace(chosen, proposal=None).text())
    if link.format or chosen.proposal:
        return link
    known = [task for ticket in earlier.tickets(store).values() for task in ticket.tasks]

    def recognised(format_name: str | None) -> int:
        with suppress(TowerError):
            return len(matching.find(link._replace(format=format_name).read(root), known))
        return 0

    is_markdown = Path(link.source).suffix.lower() not in (".json", ".jsonl", "")
    if not is_markdown or 2 * (usual := recognised(None)) > len(known):
        return link
    count, best = max((recognised(name), name) for name in _FREE_FORMS)
    return link._replace(format=best) if count > usual and 2 * count > len(known) else link


def needs_planner(root: Path, link: Link) -> bool:
    """Whether the file has no proposal yet, or has changed since."""
    with suppress(TowerError):
        return not link.read(root).is_planned
    return True


def with_planner(root: Path, link: Link, settings: Settings) -> Link:
    from tower_tui.engine.startup.backend_factory import consult

    ask = partial(consult, root, settings)
    choices = ask_planner(root / link.source, link.format, link.only, Choices.parse(link.choices), ask)
    return link._replace(choices=choices.text(), group=AUTO)


def revised(root: Path, link: Link, revision: Revision, settings: Settings) -> Link:
    chosen = Choices.parse(link.choices)
    answers = {question: answer for question, answer in {**chosen.answers, **revision.answers}.items() if answer}
    chosen = replace(chosen, switches={**chosen.switches, **revision.switches}, answers=answers)
    link = link._replace(choices=chosen.text())
    return with_planner(root, link, settings) if revision.asks_planner else link


def revised_link(store: TicketStore, plan: str, revision: Revision, settings: Settings) -> Link:
    record = store.find(plan)
    link = link_of(store.root, record) if record else None
    if link is None:
        raise TowerError(words.NO_PLAN_FILE(plan=plan))
    return revised(store.root, link, revision, settings)


def with_parallel(settings: Settings, kept: KeptSettings, parallel: int) -> tuple[Settings, KeptSettings]:
    """Does what `--parallel` would have done: it is kept for a resumed run, and `--overnight` sizes batches by it."""
    sizes_batches = settings.overnight and "merge_batch" not in {**kept.file, **kept.flags}
    changed = replace(settings, parallel=parallel, merge_batch=parallel if sizes_batches else settings.merge_batch)
    return changed, replace(kept, flags={**kept.flags, "parallel": parallel})


def planner_notes(root: Path, link: Link, source: SourcePlan) -> Iterator[str]:
    """Says where the planner's reading differs from the plain one, and what is still open."""
    if source.is_planned:
        plain, chosen = None, Choices.parse(link.choices)
        with suppress(TowerError):
            plain = link._replace(choices=Choices(chosen.switches).text()).read(root)
        yield from differences(plain, source)
    yield from (words.LEFT_OPEN(question=question) for question, answer in source.questions if not answer)


def plan_choices(store: TicketStore, view: PlanView, settings: Settings) -> tuple[PlanChoices, tuple[str, ...]]:
    """Gives the choices that the operator has before the PLAN starts, and the planner's notes."""
    tickets = linked_tickets(store, view.plan.id)
    numbers = {row.ticket: row.number for row in view.rows}
    work = [
        Work(
            numbers[name],
            max(len(tickets[name].tasks), 1) if name in tickets else 1,
            row.depends_on or (),
            record.affects_files or (() if settings.isolate else ("**",)),  # in one checkout, it would run alone
        )
        for row in view.rows
        if (name := row.ticket) and (record := view.records.get(name)) and record.status not in FINISHED
    ]
    choices = PlanChoices(settings.parallel, useful_workers(work))
    link = link_of(store.root, view.plan)
    try:
        source = link.read(store.root) if link else None
    except TowerError:
        source = None  # the PLAN can still be run as it stands
    if link is None or source is None:
        return choices, ()
    owners = {task: ticket.record for ticket in tickets.values() for task in ticket.tasks}
    held_by = {key: owners[task] for key, task in matching.find(source, owners).items()}
    names, lines = names_of(source.tasks), []
    for task in sorted(source.tasks, key=lambda task: (task.file_name, task.line)):
        record = held_by.get(task.key)
        is_begun = record is not None and record.status not in FRESH
        state = "done" if record and record.status in FINISHED else task.state
        if task.left_out not in (LeftOut.STEP, LeftOut.CONTAINER) and not (task.done and source.done_command):
            ticket = record.id if record else None
            lines.append(TaskLine(names[task.key], task.key, task.title, state, ticket, not (task.done or is_begun)))
    choices = replace(choices, tasks=tuple(lines), questions=source.questions, is_planned=source.is_planned)
    return choices, tuple(planner_notes(store.root, link, source))
