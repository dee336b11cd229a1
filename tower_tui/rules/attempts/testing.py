"""`--verify-cmd` for a ticket that worked in the checkout itself, where there is no merge to prove."""

from collections.abc import Iterable

from tower_tui.model import effects, merge_effects, run_log
from tower_tui.model.decision_kinds import DecisionKind, Problem, Reason
from tower_tui.model.decisions import Action, Decision, Evidence, Label, Option, menu
from tower_tui.model.git_facts import WorkFacts
from tower_tui.model.state import Job, Phase
from tower_tui.rules.attempts import failure_streak, repairs, worker_facts
from tower_tui.rules.dispatch.requeue import renew
from tower_tui.rules.step_context import StepContext
from tower_tui.rules.ticket_states import Move


def reconcile(ctx: StepContext, job: Job) -> None:
    """`Readiness.clash` starts no worker in the checkout meanwhile, so it will become free."""
    if ctx.has_pending(merge_effects.CheckWork, job.ticket) or ctx.is_held(job.ticket):
        return
    if not ctx.policy.verifies:
        ctx.move(job.ticket, Move.PASS)
    elif ctx.may_merge and not _is_checkout_in_use(ctx) and worker_facts.has_stopped(ctx, job):
        ctx.enqueue(merge_effects.CheckWork(job.ticket, isolated=False))


def tested(ctx: StepContext, ticket: str, facts: WorkFacts) -> None:
    ctx.log(run_log.Tested(ticket, bool(facts.verified)))
    if facts.verified:
        ctx.move(ticket, Move.PASS)
        failure_streak.count_success(ctx, ticket)
    elif not repairs.try_repair(ctx, ticket, Problem.NOT_GREEN, output := [Evidence(Label.TESTS, facts.test_output)]):
        ask(ctx, ticket, output)


def ask(ctx: StepContext, ticket: str, evidence: Iterable[Evidence]) -> None:
    kind, reason = DecisionKind.E, Reason.NOT_GREEN
    options = (Option("A", Action.ACCEPT_UNPROVED), *menu(kind, reason)[1:])
    facts = [*evidence, repairs.repairs_used(ctx, ticket)]
    ctx.raise_decision(kind, reason, ticket, facts, options=options, problem=Problem.NOT_GREEN)


def act(ctx: StepContext, ticket: str, decision: Decision, action: Action, text: str) -> None:
    if action is Action.ACCEPT_UNPROVED:
        ctx.move(ticket, Move.PASS)
    elif action is Action.RENEW_WITH_OUTPUT:
        renew(ctx, ticket, text, facts=decision.text, cause=effects.RenewCause.NOT_GREEN)
    else:
        ctx.park(decision)


def _is_checkout_in_use(ctx: StepContext) -> bool:
    others_test = any(isinstance(t.effect, merge_effects.CheckWork) and not t.effect.isolated for t in ctx.tasks)
    return others_test or any(job.phase is Phase.RUNNING and job.works_in_checkout for job in ctx.jobs.values())
