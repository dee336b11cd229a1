"""Choosing what runs next, the countdown, and the table's own problems."""

from collections.abc import Iterator
from hashlib import sha256

from tower_tui.model import effects
from tower_tui.model.decisions import TABLE_REASONS, Action, Decision, Evidence, Label, menu
from tower_tui.model.plan_view import PlanView, Row, TableProblem
from tower_tui.model.row_status import Place
from tower_tui.model.run_log import What
from tower_tui.model.state import Countdown, Job, Phase
from tower_tui.rules import outbox
from tower_tui.rules.dispatch.launching import launch, outstays
from tower_tui.rules.dispatch.readiness import Board
from tower_tui.rules.dispatch.requeue import queue
from tower_tui.rules.evidence import quote
from tower_tui.rules.step_context import Turn

_MAX_BLOCKERS = 20


def schedule(turn: Turn) -> None:
    if turn.doing((effects.WriteTable, effects.AddRow)):
        turn.set_run(countdown=None)
        return
    board = Board(turn.state, turn.world)
    _drop_needless_confirmations(turn, board)
    _check_table(turn, board)
    while turn.may_launch and (ticket := _next_ticket(turn, board)):
        if not _counted_down(turn, ticket):
            return
        turn.set_run(countdown=None)
        launch(turn, turn.view.records[ticket])
        board = Board(turn.state, turn.world)
        _check_table(turn, board)
    turn.set_run(countdown=None)


def table_decisions(turn: Turn) -> list[Decision]:
    return turn.open("A", None, TABLE_REASONS)


def proposal_mark(view: PlanView) -> str:
    """Changes when the proposal does, so that an approval never writes a table that was not shown."""
    rows = [(row.number, row.title, row.ticket, row.depends_on) for row in view.proposal or ()]
    return sha256(repr(rows).encode()).hexdigest()[:16]


def _drop_needless_confirmations(turn: Turn, board: Board) -> None:
    for decision in turn.open("dispatch", None, ["dependencies-unmet"]):
        row = turn.row_of(decision.ticket or "")
        if row and row.ticket and row.depends_on is not None and not board.unmet(row):
            turn.withdraw([decision])
            queue(turn, row.ticket)
            turn.look_again()


def _next_ticket(turn: Turn, board: Board) -> str | None:
    for job in board.open_jobs:
        if job.phase is Phase.QUEUED and board.may_jump_queue(job):
            return job.ticket
    row = _next_row(turn, board)
    return row.ticket if row and row.depends_on is not None else None


def _next_row(turn: Turn, board: Board) -> Row | None:
    """The first row that would be dispatched now, whether or not it can be."""
    for row in board.rows_left if board.has_slot else ():
        job = turn.jobs.get(row.ticket or "")
        if not (turn.in_yolo or (job and job.phase is Phase.QUEUED)) or board.unmet(row):
            continue
        place = board.standing(row).place
        if place in (Place.READY, Place.NO_TICKET, Place.UNREADABLE):
            return row
        if job and place in (Place.STARTING, Place.OLD_WORKER) and _keeps_its_turn(turn, job):
            break
    return None


def _keeps_its_turn(turn: Turn, job: Job) -> bool:
    """No row below passes a ticket in the moment that it takes to end its last worker and write its Renew."""
    is_failing = any(task.failures for task in turn.tasks if effects.ticket_of(task.effect) == job.ticket)
    is_delayed = is_failing or turn.open("dispatch", job.ticket) or outstays(turn, job)
    return job.phase is Phase.QUEUED and turn.in_flux(job.ticket) and not is_delayed


def _counted_down(turn: Turn, ticket: str) -> bool:
    job, countdown = turn.jobs.get(ticket), turn.run.countdown
    if not turn.in_yolo or (job and job.by_operator and job.phase is Phase.QUEUED):
        return True
    if job and job.by_operator:
        turn.set_job(ticket, by_operator=False)
    if countdown is None or countdown.ticket != ticket:
        countdown = Countdown(ticket, turn.now)
        turn.set_run(countdown=countdown)
        row = turn.row_of(ticket)
        turn.tell(What.COUNTDOWN, ticket=ticket, row=row and row.number, seconds=turn.policy.countdown)
    is_over = turn.has_waited(countdown.since, turn.policy.countdown)
    turn.busy = turn.busy or not is_over
    return is_over


def _check_table(turn: Turn, board: Board) -> None:
    """A problem is raised only when it is all that stands in the way, and stays open as long as it lasts."""
    raised = table_decisions(turn)
    problem, row = _table_problem(turn, board, raised) if turn.in_yolo else (None, None)
    topic = f"{row.number if row else ''}:{proposal_mark(turn.view)}" if problem else ""
    if lapsed := [each for each in raised if (each.reason, each.topic) != (problem, topic)]:
        turn.withdraw(lapsed)
        turn.look_again()  # a merge may have been waiting for it
    # Raising it would hold the launches of the rows above it.
    if problem and turn.may_launch and not (row and turn.doing(effects.Launch)):
        offered = (each for each in menu("A", problem) if turn.view.proposal or each.action is not Action.APPROVE)
        evidence = _table_evidence(turn, board, problem, row)
        turn.ask("A", problem, row.ticket if row else None, evidence, topic=topic, options=tuple(offered))


def _table_problem(turn: Turn, board: Board, raised: list[Decision]) -> tuple[TableProblem | None, Row | None]:
    if turn.view.missing:
        return turn.view.missing, None
    row = _next_row(turn, board)
    if row and row.ticket is None:
        return TableProblem.PLACEHOLDER, row
    if row and row.depends_on is None:
        return TableProblem.UNREADABLE_DEPENDENCY, row
    if row or turn.busy or len(turn.decisions) > len(raised) or outbox.any_under_way(turn) or board.is_finished:
        return None, None
    if _next_ticket(turn, board) or any(job.phase is Phase.RUNNING for job in board.open_jobs):
        return None, None
    return TableProblem.STUCK, None


def _table_evidence(turn: Turn, board: Board, problem: TableProblem, row: Row | None) -> Iterator[Evidence]:
    view = turn.view
    source = view.source or view.plan.path
    yield Evidence(Label.FILE, f"{source}:{row.line}" if row and row.line else source)
    yield quote(Label.ERROR, view.detail)
    if row:
        yield quote(Label.ROW, f"{row.number} {row.title}")
        yield quote(Label.NEEDS, row.needs_cell if row.depends_on is None else "")
    if problem is TableProblem.STUCK:
        causes_first = sorted(board.rows_left, key=lambda each: not _blocks_itself(board, each))
        yield from (quote(Label.BLOCKED, _blocker(turn, board, each)) for each in causes_first[:_MAX_BLOCKERS])
        strays = (job.ticket for job in board.open_jobs if not board.rows_left)
        yield from (quote(Label.BLOCKED, _outside(turn, ticket)) for ticket in strays)
    yield quote(Label.UNLISTED, ", ".join(record.id for record in view.unlisted))


def _blocks_itself(board: Board, row: Row) -> bool:
    return row.ticket is not None and board.own_standing(row.ticket).place is not Place.READY


def _blocker(turn: Turn, board: Board, row: Row) -> str:
    record = turn.record(row.ticket or "")
    if record and _blocks_itself(board, row):
        is_occupied = board.own_standing(record.id).place is Place.OLD_WORKER
        cause = "its last worker has not ended" if is_occupied else record.problem or record.status
        return f"{record.id} {record.path}: {cause}"
    tickets = {str(each.number): each.ticket or f"#{each.number}" for each in board.rows_left}
    needs = (tickets.get(need) or _outside(turn, need) for need in board.unmet(row))
    return f"{row.ticket or f'#{row.number}'} ← {', '.join(needs)}"


def _outside(turn: Turn, record_id: str) -> str:
    return f"{record_id} ({turn.status(record_id) or 'no file'})"
