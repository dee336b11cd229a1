"""A worker that is still there and gets nowhere."""

from tower_tui.model.decision_kinds import (
    DecisionKind,
    Reason,
)
from tower_tui.model.decisions import Action, Evidence, Label
from tower_tui.model.records import FRESH
from tower_tui.model.state import Attempt
from tower_tui.model.workers import Presence
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.attempts import failure_streak, repairs
from tower_tui.rules.dispatch import launching
from tower_tui.rules.evidence import about_ticket
from tower_tui.rules.step_context import StepContext

FILE_LAG = 5  # seconds that a report, or the end of a turn, may be ahead of the ticket's file
START_WITHIN = 180


def find(ctx: StepContext, ticket: str, attempt: Attempt) -> Reason | None:
    seen = ctx.worker_status(attempt)
    # A worker that uses `finish` leaves its ticket PENDING while it works.
    is_unstarted = ctx.status(ticket) in FRESH and not seen.step
    active = _last_active(ctx, ticket)
    for decision in ctx.open_decisions(DecisionKind.STALLED, ticket):
        lasts = {
            Reason.NOT_STARTED: is_unstarted,
            Reason.TURN_OVER: seen.turn_over or seen.presence is Presence.UNKNOWN,
            Reason.SILENT: active <= decision.raised,
        }
        if lasts[decision.reason]:
            return decision.reason
    if not ctx.world.link_up:
        return None
    if attempt.snoozed is None:
        if seen.turn_over and ctx.has_waited(active, FILE_LAG):
            return Reason.TURN_OVER
        if is_unstarted and (seen.never_started or _is_late_to_start(ctx, attempt)):
            return Reason.NOT_STARTED
    return Reason.SILENT if ctx.has_waited(active, ctx.policy.stall_after) else None


def ask(ctx: StepContext, ticket: str, reason: Reason) -> None:
    attempt = ctx.jobs[ticket].attempts[-1]
    since = attempt.began if reason == Reason.NOT_STARTED else _last_active(ctx, ticket)
    quiet = Evidence(Label.QUIET, f"{max(ctx.now - (since or ctx.run.awake_since), 0) / 60:.0f}")
    evidence = [quiet, *about_ticket(ctx, ticket), repairs.repairs_used(ctx, ticket)]
    ctx.raise_decision(DecisionKind.STALLED, reason, ticket, evidence)
    if ctx.in_yolo:
        failure_streak.give_up(ctx, ticket)


@answers(DecisionKind.STALLED, Action.KEEP_WAITING, Action.BACK_TO_ASK)
def _keep_waiting(ctx: StepContext, choice: Choice) -> None:
    launching.spare(ctx, choice.ticket)


def _is_late_to_start(ctx: StepContext, attempt: Attempt) -> bool:
    """Whether a worker has shown no sign of life for too long. A local one may well work for minutes in silence."""
    may_be_silent = attempt.backend_kind.is_local and ctx.policy.allows_silent_start
    return not may_be_silent and ctx.has_waited(attempt.began, START_WITHIN)


def _last_active(ctx: StepContext, ticket: str) -> float:
    attempt, record = ctx.jobs[ticket].attempts[-1], ctx.record(ticket)
    output = ctx.worker_status(attempt).last_output
    woke = ctx.now if attempt.waiting_since else attempt.woke  # a wait that is still on record ended in this step
    return ctx.latest(attempt.began, attempt.snoozed, woke, output, record.modified if record else None)
