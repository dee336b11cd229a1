"""Starting a PLAN, with its tickets and approved table, from a plan's tasks."""

from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tower_tui.errors import TowerError
from tower_tui.model.ids import Kind
from tower_tui.model.plan_view import Row
from tower_tui.model.records import TicketLanguage
from tower_tui.tickets.control_tower.new_records import Written
from tower_tui.tickets.control_tower.numbering import free_ids, record_use
from tower_tui.tickets.control_tower.templates import record_path
from tower_tui.tickets.files.atomic_edit import create_file
from tower_tui.tickets.files.read import FOLDER
from tower_tui.tickets.importing.checklist import plan_keys
from tower_tui.tickets.importing.drafts import TicketDraft, check_no_cycle, drafts, ticket_needs
from tower_tui.tickets.importing.record_texts import RecordTexts
from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.importing.source_plan import SourcePlan
from tower_tui.tickets.markdown.escaping import one_line, short_title
from tower_tui.tickets.store import TicketStore
from tower_tui.tickets.table.write import write_table


class NewPlan(NamedTuple):
    plan: Written
    tickets: list[Written]
    ticket_of: dict[str, str]  # by the key of its task
    texts: dict[Written, str]
    drafts: dict[str, TicketDraft]  # by ticket
    needs: dict[str, list[str]]  # by ticket

    def write(self, root: Path) -> None:
        write_all(root, self.texts, highest=[self.plan.id, *(ticket.id for ticket in self.tickets[-1:])])


def prepare(
    root: Path,
    title: str,
    source: SourcePlan,
    at: float,
    group: str | None = None,
    language: TicketLanguage = TicketLanguage.CHINESE,
) -> NewPlan:
    """Writes nothing."""
    existing = existing_ids(root)
    if not one_line(title):
        raise TowerError("A PLAN needs a title")
    check_outside_needs(source, existing)
    wanted = drafts(source, group)
    by_id = dict(zip(islice(free_ids(root, Kind.TICKET, existing), len(wanted)), wanted, strict=True))
    titles = {ticket: draft.title for ticket, draft in by_id.items()}
    ticket_of = {task.key: ticket for ticket, draft in by_id.items() for task in draft.tasks}
    needs = ticket_needs(source, ticket_of, group)
    check_no_cycle(needs, {ticket: draft.title for ticket, draft in by_id.items() if not draft.done})

    plan, rows = next_plan(root, title, existing), table_rows(titles, needs)
    records = RecordTexts(root, plan, title, source, language, at)
    tickets = [Written(ticket, record_path(root, ticket, titles[ticket], "task")) for ticket in by_id]
    # The PLAN goes first: after a crash, its table shows which tickets are missing.
    about = records.of_plan(plan_keys(source))
    texts = {plan: write_table(about, rows) if rows else about}
    texts |= {each: records.of_ticket(each.id, by_id[each.id], needs[each.id], {}) for each in tickets}
    return NewPlan(plan, tickets, ticket_of, texts, by_id, needs)


def existing_ids(root: Path) -> set[str]:
    if not root.is_dir():
        raise TowerError(f"{root} is not a folder; create it, or give another with --project")
    return set(TicketStore(root).ids()) if (root / FOLDER).is_dir() else set()


def next_plan(root: Path, title: str, existing: Set[str]) -> Written:
    plan = next(free_ids(root, Kind.PLAN, existing))
    return Written(plan, record_path(root, plan, title, "plan"))


def table_rows(titles: Mapping[str, str], needs: Mapping[str, Sequence[str]]) -> list[Row]:
    numbers: dict[str, int | str] = {ticket: number for number, ticket in enumerate(titles, 1)}
    return [
        Row(number, f"{ticket} {short_title(title)}", ticket, tuple(numbers.get(need, need) for need in needs[ticket]))
        for number, (ticket, title) in enumerate(titles.items(), 1)
    ]


def check_outside_needs(plan: SourcePlan, existing: Set[str]) -> None:
    source = Source(Path(plan.name))
    for task in plan.tasks:
        for need in task.outside_needs:
            if need not in existing:
                source.problem(task.line, f"the dependency {need} has no file in {FOLDER}; give a row's number")
    source.raise_problems()


def write_all(root: Path, texts: Mapping[Written, str], highest: Sequence[str]) -> None:
    """Writes all of the files, or none."""
    folder = root / FOLDER
    is_new = not folder.exists()
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise TowerError(f"{folder} cannot be created ({error.strerror}); choose a folder you can write in") from error
    created = []
    try:
        for written, text in texts.items():
            create_file(written.path, text)
            created.append(written.path)
        record_use(root, *highest)
    except BaseException:
        with suppress(OSError):
            for path in created:
                path.unlink()
            if is_new:
                folder.rmdir()
        raise
