"""`list` and `plan`."""

from argparse import Namespace
from collections.abc import Iterable, Sequence

from tower_tui.cli.text import print_json, print_table, say
from tower_tui.engine import settings
from tower_tui.engine.storage.paths import find_project
from tower_tui.errors import TowerError
from tower_tui.model.ids import Kind
from tower_tui.model.plan_view import PlanView, Row, TableProblem
from tower_tui.model.records import Record
from tower_tui.model.text_normalise import narrow
from tower_tui.rules.table.checks import can_adopt, first_problem
from tower_tui.tickets.control_tower.statuses import ALL_STATUSES
from tower_tui.tickets.overview import Overview
from tower_tui.tickets.plan_reader import PlanReader
from tower_tui.tickets.store import TicketStore

_PROBLEMS = {
    TableProblem.NO_RESEARCH: "no table in the standard form was found, in the PLAN or a research ticket",
    TableProblem.NO_SECTION: "its research ticket has no split section",
    TableProblem.BAD_TABLE: "its table cannot be read",
    TableProblem.PLACEHOLDER: "row {row} has no ticket",
    TableProblem.UNREADABLE_DEPENDENCY: "the 依賴 of row {row} cannot be read",
    TableProblem.STUCK: "row {row} can never start",
}


def list_records(arguments: Namespace) -> int:
    root = find_project(arguments.project)
    statuses = _chosen("--status", arguments.status, ALL_STATUSES)
    kinds = _chosen("--kind", arguments.kind, Kind)
    literal = arguments.json and settings.load(root, arguments.flags).scope_rule == "literal"
    lists_everything = not (arguments.plan or arguments.status or arguments.kind)
    overview = Overview(root, literal if arguments.json and lists_everything else None)
    records = [record for record in overview.all() if record.status in statuses and record.kind in kinds]
    if arguments.plan is not None:
        records = _of_plan(overview, arguments.plan, records)
    if arguments.json:
        print_json([_record_json(record, overview.suggested_by(record, literal)) for record in records])
    else:
        print_table([("ID", "STATUS", "PLAN", "", "TITLE"), *map(_record_cells, records)])
    overview.save()
    return 0


def plan(arguments: Namespace) -> int:
    view = PlanReader(TicketStore(find_project(arguments.project)), arguments.plan).view()
    problem = first_problem(view)
    if arguments.json:
        print_json(
            {
                "plan": view.plan.id,
                "source": view.source,
                "rows": [_row_json(row) for row in view.rows],
                "problem": problem and problem[0],
                "proposal": view.proposal and [_row_json(row) for row in view.proposal],
                "unlisted": [record.id for record in view.unlisted],
            }
        )
        return 0
    say(f"{view.plan.id} {view.plan.title} ({view.plan.status})")
    if view.rows:
        say(f"\nTable, from {view.source}:")
        _print_rows(view, view.rows, with_clues=not view.proposal)
    if problem:
        say(f"\nProblem: {describe_problem(view, *problem)}")
    if view.proposal:
        say("\nProposal:")
        _print_rows(view, view.proposal, with_clues=True)
        shortcut = ", or pass --adopt" if can_adopt(view.proposal) else ""
        say(f"\nApprove it in `tower-tui run {view.plan.id} --mode yolo`{shortcut}.")
    if view.unlisted:
        say(f"\nTickets of this PLAN in no row: {', '.join(record.id for record in view.unlisted)}")
    return 0


def describe_problem(view: PlanView, problem: TableProblem, row: Row | None) -> str:
    source = view.source or view.plan.path
    place = view.detail or (f"{source}:{row.line}" if row and row.line else source)
    return f"{problem}: {_PROBLEMS[problem].format(row=row.number if row else '?')} ({place})"


def _chosen(flag: str, typed: str | None, known: Iterable[str]) -> set[str]:
    """The values that a filter names, in any case and parted by commas; without the filter, all."""
    by_spelling = {value.casefold().replace("_", "-"): value for value in sorted(known)}
    if typed is None:
        return set(by_spelling.values())
    words = [word.strip().casefold().replace("_", "-").replace(" ", "-") for word in narrow(typed).split(",")]
    if unknown := [word for word in words if word not in by_spelling]:
        raise TowerError(f'{flag} does not know "{unknown[0]}". Choose from {", ".join(by_spelling.values())}.')
    return {by_spelling[word] for word in words}


def _of_plan(overview: Overview, typed: str, records: Sequence[Record]) -> list[Record]:
    """Keeps the records that link to the PLAN, or that its table or proposal names."""
    view = PlanReader(overview, typed).view()
    in_rows = {row.ticket for row in (*view.rows, *(view.proposal or ()))}
    return [record for record in records if record.plan == view.plan.id or record.id in in_rows]


def _record_cells(record: Record) -> Sequence[object]:
    about = f"{record.path}: {record.problem}" if record.problem else record.title
    return record.id, record.status, record.plan, "archived" * record.archived, about


def _record_json(record: Record, suggestions: Sequence[str]) -> dict[str, object]:
    facts: dict[str, object] = {
        "path": record.path,
        "id": record.id,
        "kind": record.kind,
        "title": record.title,
        "status": record.status,
        "plan": record.plan,
        "renew_count": record.renew_count,
        "depends_on": record.depends_on,
        "archived": record.archived,
        "suggestions": suggestions,
    }
    return facts | ({"problem": record.problem} if record.problem else {})


def _row_json(row: Row) -> dict[str, object]:
    clues = [{"kind": clue.kind, "ticket": clue.ticket, "quote": clue.quote} for clue in row.clues]
    return {
        "number": row.number,
        "title": row.title,
        "ticket": row.ticket,
        "depends_on": row.depends_on,
        "clues": clues,
    }


def _print_rows(view: PlanView, rows: Sequence[Row], with_clues: bool) -> None:
    table: list[Sequence[object]] = [("#", "TICKET", "STATUS", "NEEDS", "TITLE")]
    for row in rows:
        record = view.records.get(row.ticket or "")
        needs = f"? {row.needs_cell}" if row.depends_on is None else " ".join(map(str, row.depends_on)) or None
        table.append(
            (row.number, row.ticket, record and record.status, needs, row.title.removeprefix(row.ticket or ""))
        )
        for clue in row.clues if with_clues else ():
            table.append(
                ("", "", "", "", " ".join(filter(None, [f"└ {clue.kind}:", clue.ticket, clue.quote])).rstrip(":"))
            )
    print_table(table)
