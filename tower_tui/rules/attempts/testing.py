"""Proving work done in the checkout: its commits are on the run's branch, and `--verify-cmd` passes."""

from collections.abc import Iterable

from tower_tui.model import effects, merge_effects, run_log
from tower_tui.model.decision_kinds import DecisionKind, Problem, Reason
from tower_tui.model.decisions import Action, Evidence, Label
from tower_tui.model.git_facts import WorkFacts
from tower_tui.model.state import Job, Phase
from tower_tui.rules import rehearsal
from tower_tui.rules.answers import Choice
from tower_tui.rules.attempts import failure_streak, repairs, worker_facts
from tower_tui.rules.dispatch.requeue import renew
from tower_tui.rules.evidence import quote
from tower_tui.rules.merge.merge_evidence import test_output
from tower_tui.rules.step_context import StepContext
from tower_tui.rules.ticket_states import Move
from tower_tui.wording import joined

_SLACK = 0.2  # seconds: an attempt begins when its launch is confirmed, by which time the worker may have run git


def is_needed(ctx: StepContext, job: Job) -> bool:
    return job.works_in_checkout and (ctx.policy.verifies or _may_have_strayed(ctx, job))


def reconcile(ctx: StepContext, job: Job) -> None:
    """Tests the work once the checkout is free. It will be, since no worker starts there while a ticket waits here."""
    if ctx.has_pending(merge_effects.CheckWork, job.ticket) or ctx.is_held(job.ticket):
        return
    if not is_needed(ctx, job):
        ctx.move(job.ticket, Move.PASS)
    elif ctx.in_yolo and ctx.run.target and ctx.world.repo.branch not in (None, ctx.run.target):
        return  # `merge/switched_branch.py` asks which branch is the run's
    elif ctx.may_merge and not _is_checkout_in_use(ctx) and worker_facts.has_stopped(ctx, job):
        began = tuple(each.began for each in job.attempts) if _may_have_strayed(ctx, job) else ()
        ctx.enqueue(merge_effects.CheckWork(job.ticket, False, ctx.policy.verifies, began))


def tested(ctx: StepContext, ticket: str, facts: WorkFacts) -> None:
    if facts.verified is not None:
        ctx.log(run_log.Tested(ticket, facts.verified))
    if facts.elsewhere:
        evidence = [quote(Label.WORK_AT, joined(facts.elsewhere, "\n")), Evidence(Label.TARGET, ctx.run.target or "")]
        if not repairs.try_repair(ctx, ticket, Problem.OTHER_BRANCH, evidence):
            _ask_about_stray_work(ctx, ticket, evidence)
    elif facts.verified is not False:
        rehearsal.narrow(ctx, facts.still_known)
        ctx.move(ticket, Move.PASS)
        failure_streak.count_success(ctx, ticket)
    else:
        output = test_output(facts.test_output, facts.output_file)
        if not repairs.try_repair(ctx, ticket, Problem.NOT_GREEN, output):
            ask(ctx, ticket, output)


def ask(ctx: StepContext, ticket: str, evidence: Iterable[Evidence]) -> None:
    kind, reason = DecisionKind.E, Reason.NOT_GREEN
    facts = [*evidence, repairs.repairs_used(ctx, ticket)]
    ctx.raise_decision(kind, reason, ticket, facts, offering=[Action.ACCEPT_UNPROVED], problem=Problem.NOT_GREEN)


def answer(ctx: StepContext, choice: Choice) -> None:
    """Handles breakpoint E for work in the checkout. After TRY_AGAIN, `reconcile` looks again."""
    ticket, decision, action = choice.ticket, choice.decision, choice.action
    if action is Action.ACCEPT_UNPROVED:
        ctx.move(ticket, Move.PASS)
    elif action is Action.GO_ON:
        ctx.set_job(ticket, ignores_stray_work=True)
    elif action in (Action.RENEW_WITH_OUTPUT, Action.REVALIDATE):
        cause = effects.RenewCause.NOT_GREEN if action is Action.RENEW_WITH_OUTPUT else effects.RenewCause.UNVALIDATED
        renew(ctx, ticket, choice.text, facts=decision.text, cause=cause)
    elif action is not Action.TRY_AGAIN:
        ctx.park(decision)


def _ask_about_stray_work(ctx: StepContext, ticket: str, evidence: Iterable[Evidence]) -> None:
    kind, reason = DecisionKind.E, Reason.WORK_ELSEWHERE
    ctx.raise_decision(kind, reason, ticket, evidence, offering=[Action.GO_ON], problem=Problem.OTHER_BRANCH)


def _may_have_strayed(ctx: StepContext, job: Job) -> bool:
    """Outside yolo the operator takes each ticket in, and chooses its branch."""
    return ctx.in_yolo and not job.ignores_stray_work and ctx.world.repo.switched_at >= job.attempts[0].began - _SLACK


def _is_checkout_in_use(ctx: StepContext) -> bool:
    others_test = any(isinstance(t.effect, merge_effects.CheckWork) and not t.effect.isolated for t in ctx.outbox)
    return others_test or any(job.phase is Phase.RUNNING and job.works_in_checkout for job in ctx.jobs.values())
