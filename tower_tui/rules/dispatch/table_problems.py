"""Breakpoint A for the table: it is missing, its next row cannot be launched, or no row can start."""

from collections.abc import Iterator
from hashlib import sha256

from tower_tui.model import effects
from tower_tui.model.decision_kinds import (
    AboutProposal,
    DecisionKind,
    Reason,
)
from tower_tui.model.decisions import TABLE_REASONS, Action, Decision, Evidence, Label, is_only_noted
from tower_tui.model.plan_view import PlanView, Row, TableProblem
from tower_tui.model.rehearsal import Rehearse
from tower_tui.model.row_status import RowState
from tower_tui.model.state import Phase
from tower_tui.rules import outbox
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.dispatch.readiness import Readiness
from tower_tui.rules.evidence import quote
from tower_tui.rules.step_context import StepContext
from tower_tui.wording import joined
from tower_tui.wording.messages import about_workers

_MAX_BLOCKERS = 20


def table_decisions(ctx: StepContext) -> list[Decision]:
    return ctx.open_decisions(DecisionKind.A, None, TABLE_REASONS)


def proposal_mark(view: PlanView) -> str:
    """Gives a digest of the proposal, so that an approval never writes a table that was not shown."""
    rows = [(row.number, row.title, row.ticket, row.depends_on) for row in view.proposal or ()]
    return sha256(repr(rows).encode()).hexdigest()[:16]


def check(ctx: StepContext, readiness: Readiness, next_row: Row | None, has_next: bool) -> None:
    """A problem is raised only when it is all that stands in the way, and stays open as long as it lasts."""
    raised = table_decisions(ctx)
    problem, row = _table_problem(ctx, readiness, raised, next_row, has_next)
    if problem is None:
        _withdraw(ctx, raised)
        return
    reason, mark = Reason(problem.value), proposal_mark(ctx.view)
    topic = f"{row.number if row else ''}:{mark}"
    _withdraw(ctx, [each for each in raised if (each.reason, each.topic) != (reason, topic)])
    would_hold_rows_above = row is not None and ctx.has_pending(effects.Launch)
    if ctx.may_launch and not would_hold_rows_above:
        ctx.raise_decision(
            DecisionKind.A,
            reason,
            row.ticket if row else None,
            _table_evidence(ctx, readiness, problem, row),
            topic=topic,
            about=AboutProposal(mark),
            without=[] if ctx.view.proposal else [Action.APPROVE],
        )


def _withdraw(ctx: StepContext, lapsed: list[Decision]) -> None:
    if lapsed:
        ctx.withdraw(lapsed)
        ctx.look_again()  # a merge may have been waiting for it


def is_outdated(ctx: StepContext, decision: Decision) -> bool:
    """Whether the decision showed a proposal that has changed since."""
    return isinstance(decision.about, AboutProposal) and decision.about.mark != proposal_mark(ctx.view)


@answers(DecisionKind.A, Action.APPROVE)
def _approve(ctx: StepContext, _: Choice) -> None:
    ctx.enqueue(effects.WriteTable(ctx.view.proposal or ()))


def _table_problem(
    ctx: StepContext, readiness: Readiness, raised: list[Decision], row: Row | None, has_next: bool
) -> tuple[TableProblem | None, Row | None]:
    if not ctx.in_yolo:
        return None, None
    if ctx.view.missing:
        return ctx.view.missing, None
    if row is None:
        is_stuck = not has_next and _stands_still(ctx, readiness, raised)
        return (TableProblem.STUCK if is_stuck else None), None
    if row.ticket is None:
        return TableProblem.PLACEHOLDER, row
    if row.depends_on is None:
        return TableProblem.UNREADABLE_DEPENDENCY, row
    return None, None


def _stands_still(ctx: StepContext, readiness: Readiness, raised: list[Decision]) -> bool:
    """Whether rows are left, and neither a worker, an effect nor another decision will move them on."""
    if ctx.progresses_unaided or readiness.is_finished:
        return False
    if ctx.has_pending(Rehearse):  # each start has one, and it moves no row
        return any(each.reason == Reason.STUCK for each in raised)
    has_other_decision = sum(not is_only_noted(each) for each in ctx.decisions) > len(raised)
    is_running = any(job.phase is Phase.RUNNING for job in readiness.open_jobs)
    return not any([has_other_decision, is_running, outbox.any_under_way(ctx)])


def _table_evidence(
    ctx: StepContext, readiness: Readiness, problem: TableProblem, row: Row | None
) -> Iterator[Evidence]:
    view = ctx.view
    source = view.source or view.plan.path
    yield Evidence(Label.FILE, f"{source}:{row.line}" if row and row.line else source)
    yield quote(Label.ERROR, view.detail)
    if row:
        yield quote(Label.ROW, f"{row.number} {row.title}")
        yield quote(Label.NEEDS, row.needs_cell if row.depends_on is None else "")
    if problem is TableProblem.STUCK:
        causes_first = sorted(readiness.rows_left, key=lambda each: not _blocks_itself(readiness, each))
        yield from (quote(Label.BLOCKED, _blocker(ctx, readiness, each)) for each in causes_first[:_MAX_BLOCKERS])
        strays = (job.ticket for job in readiness.open_jobs if not readiness.rows_left)
        yield from (quote(Label.BLOCKED, _outside(ctx, ticket)) for ticket in strays)
    yield quote(Label.UNLISTED, ", ".join(record.id for record in view.unlisted))


def _blocks_itself(readiness: Readiness, row: Row) -> bool:
    return row.ticket is not None and readiness.own_status(row.ticket).place is not RowState.READY


def _blocker(ctx: StepContext, readiness: Readiness, row: Row) -> str:
    record = ctx.record(row.ticket)
    if record and _blocks_itself(readiness, row):
        is_occupied = readiness.own_status(record.id).place is RowState.OLD_WORKER
        cause = about_workers.LAST_WORKER_RUNS() if is_occupied else record.problem or record.status
        return joined([f"{record.id} {record.path}", cause], ": ")
    tickets = {str(each.number): each.ticket or f"#{each.number}" for each in readiness.rows_left}
    needs = (tickets.get(need) or _outside(ctx, need) for need in readiness.unmet(row))
    return f"{row.ticket or f'#{row.number}'} ← {', '.join(needs)}"


def _outside(ctx: StepContext, record_id: str) -> str:
    return f"{record_id} ({ctx.status(record_id) or 'no file'})"
