"""`--repairs`: a bounded number of further attempts, each told what went wrong with the last."""

from collections.abc import Iterable

from tower_tui.model import effects, run_log
from tower_tui.model.decision_kinds import (
    Problem,
)
from tower_tui.model.decisions import Ends, Evidence, Label
from tower_tui.rules.attempts import failure_streak
from tower_tui.rules.dispatch import requeue
from tower_tui.rules.step_context import StepContext


def can_repair(ctx: StepContext, ticket: str) -> bool:
    job = ctx.job(ticket)
    return ctx.in_yolo and job.repairs < ctx.policy.repairs and not job.killed


def try_repair(ctx: StepContext, ticket: str, problem: Problem, evidence: Iterable[Evidence]) -> bool:
    """Queues a repair, and says whether it has. If it has not, the caller is to raise its decision."""
    job = ctx.job(ticket)
    if not can_repair(ctx, ticket):
        if ctx.in_yolo and not job.killed:
            failure_streak.give_up(ctx, ticket)
        return False
    count, facts = job.repairs + 1, tuple(fact for fact in evidence if fact.text)
    ctx.log(run_log.Repaired(ticket, problem, count))
    ctx.end(Ends.ON_REPAIR, ticket)
    # A conversation that has gone wrong twice is more of a burden than a help.
    job = ctx.set_job(ticket, repairs=count, problem=problem, starts_afresh=count > 1)
    repair = effects.Repair(ticket, count, problem, facts, ctx.now)
    if job.is_merge_ticket:
        requeue.reorder_merge(ctx, job, repair)
    else:
        ctx.enqueue(repair)
        requeue.queue(ctx, ticket)
    return True


def repairs_used(ctx: StepContext, ticket: str) -> Evidence:
    count = ctx.job(ticket).repairs
    return Evidence(Label.REPAIRS, f"{count}/{max(ctx.policy.repairs, count)}" if count else "")
