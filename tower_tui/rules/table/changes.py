"""Notices rows that turn DONE, vanish or get a new scope, as when a worker edits tickets other than its own."""

from collections.abc import Set

from tower_tui.model import run_log
from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.records import FINISHED, FRESH, INVALID, OVER, Record
from tower_tui.model.run_log import RowChange
from tower_tui.rules.evidence import about_ticket
from tower_tui.rules.step_context import StepContext


def notice(ctx: StepContext) -> None:
    _withdraw_if_undone(ctx)
    if not ctx.view.rows:
        return  # a table that cannot be read just now has not lost its rows
    records, known = ctx.view.records, ctx.scopes
    rows = [row.ticket for row in ctx.view.rows if row.ticket]
    if vanished := known.keys() - rows:
        for ticket in sorted(vanished):
            ctx.log(run_log.Changed(ticket, RowChange.REMOVED))
        forget(ctx, vanished)
    new_scopes = {}
    for ticket in rows:
        record, scope = records[ticket], known.get(ticket)
        if record.status not in OVER:
            if scope != record.affects_files and record.status != INVALID:
                new_scopes[ticket] = record.affects_files
                if scope is not None and _worker_ran_at(ctx, record.modified):
                    ctx.log(run_log.Changed(ticket, RowChange.SCOPE))
        elif scope is not None and ticket not in ctx.jobs:
            closed_without_attempt(ctx, record)
    if new_scopes:
        ctx.scopes = {**ctx.scopes, **new_scopes}


def forget(ctx: StepContext, tickets: Set[str]) -> None:
    ctx.scopes = {ticket: scope for ticket, scope in ctx.scopes.items() if ticket not in tickets}


def closed_without_attempt(ctx: StepContext, record: Record) -> None:
    forget(ctx, {record.id})
    if not _worker_ran_at(ctx, record.modified):
        return
    ctx.log(run_log.Changed(record.id, RowChange.DONE if record.status in FINISHED else RowChange.ABANDONED))
    if ctx.policy.guards_tickets and ctx.in_yolo:
        ctx.raise_decision(DecisionKind.CHANGED, Reason.DONE_UNWORKED, record.id, about_ticket(ctx, record.id))


def _withdraw_if_undone(ctx: StepContext) -> None:
    ctx.withdraw(each for each in ctx.open_decisions(DecisionKind.CHANGED) if ctx.status(each.ticket) in FRESH)


def _worker_ran_at(ctx: StepContext, moment: float) -> bool:
    """Whether any worker ran at that moment. A change may be seen only after its worker has ended."""
    attempts = (job.attempts[-1] for job in ctx.jobs.values() if job.attempts)
    return any(each.ended is None or moment <= each.ended for each in attempts)
