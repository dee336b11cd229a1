"""Starting a PLAN, with its tickets and approved table, from a list of tasks."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tower_tui.errors import TowerError
from tower_tui.model.ids import Kind
from tower_tui.model.plan_view import Row
from tower_tui.tickets.control_tower.new_records import Written
from tower_tui.tickets.control_tower.numbering import free_ids, record_use
from tower_tui.tickets.control_tower.templates import Keys, plan_text, record_path, repo_name, ticket_text
from tower_tui.tickets.files.atomic_edit import create_file
from tower_tui.tickets.files.read import FOLDER, read_text
from tower_tui.tickets.importing.from_list import TaskList, parse_tasks
from tower_tui.tickets.importing.listed_task import ListedTask, Problems
from tower_tui.tickets.markdown.escaping import code, one_line, quotation, short_title
from tower_tui.tickets.store import TicketStore
from tower_tui.tickets.table.write import write_table

_CRITERIA = (
    "### 驗收條件",
    "- [ ] The task is done as described, and the PLAN's other tasks are left to their own tickets",
    "- [ ] The project's tests, if it has any, pass",
)


class NewPlan(NamedTuple):
    plan: Written
    tickets: list[Written]


def new_plan(root: Path, title: str, source: Path | None, at: float) -> NewPlan:
    """Writes all of the files, or none."""
    if not one_line(title):
        raise TowerError("A PLAN needs a title")
    if not root.is_dir():
        raise TowerError(f"{root} is not a folder; create it, or give another with --project")
    tasks, background = parse_tasks(read_text(source), source.name) if source else TaskList([], "")
    existing = set(TicketStore(root).ids()) if (root / FOLDER).is_dir() else set()
    if source:
        _check_outside_needs(tasks, existing, Problems(source.name))

    plan_id = next(free_ids(root, Kind.PLAN, existing))
    plan = Written(plan_id, record_path(root, plan_id, title, "plan"))
    ids = list(islice(free_ids(root, Kind.TICKET, existing), len(tasks)))
    tickets = [Written(new, record_path(root, new, task.title, "task")) for new, task in zip(ids, tasks, strict=True)]

    # The PLAN goes first: after a crash, its table shows which tickets are missing.
    texts = {plan: _plan_text(plan_id, title, background, tasks, ids, at)}
    repo = repo_name(root)
    for ticket, task in zip(tickets, tasks, strict=True):
        needs = [ids[need - 1] if isinstance(need, int) else need for need in task.needs]
        keys: Keys = {"repo": repo, "depends_on": needs, "affects_files": task.files}
        instructions, status = _instructions(task, plan, title), "DONE" if task.done else "PENDING"
        texts[ticket] = ticket_text(ticket.id, plan_id, short_title(task.title), instructions, at, keys, status=status)
    _write_all(root, texts, highest=[plan_id, *ids[-1:]])
    return NewPlan(plan, tickets)


def _check_outside_needs(tasks: Sequence[ListedTask], existing: set[str], problems: Problems) -> None:
    for task in tasks:
        for need in task.needs:
            if isinstance(need, str) and need not in existing:
                problems.add(task.line, f"the dependency {need} has no file in {FOLDER}; give a row's number")
    problems.raise_any()


def _plan_text(
    plan: str, title: str, background: str, tasks: Sequence[ListedTask], ids: Sequence[str], at: float
) -> str:
    text = plan_text(plan, short_title(title), "PLANNED", quotation(f"{title}\n\n{background}"), at, {})
    rows = [
        Row(number, f"{ticket} {short_title(task.title)}", ticket, task.needs)
        for number, (ticket, task) in enumerate(zip(ids, tasks, strict=True), 1)
    ]
    return write_table(text, rows) if rows else text


def _instructions(task: ListedTask, plan: Written, plan_title: str) -> list[str]:
    return [
        *quotation(f"{task.title}\n\n{task.instructions}"),
        "",
        "### 輸入上下文",
        f"This is one task of {plan.id}, {code(short_title(plan_title))}. Read {code(f'{FOLDER}/{plan.path.name}')} "
        "for the background and the other tasks, and the reports of any tickets in `depends_on` for what is done.",
        "",
        *_CRITERIA,
    ]


def _write_all(root: Path, texts: dict[Written, str], highest: Sequence[str]) -> None:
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
