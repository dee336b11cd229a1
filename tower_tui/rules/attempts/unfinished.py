"""What follows when a ticket has been taken in as FAILED, BLOCKED or PARTIAL."""

from tower_tui.model.decision_kinds import DecisionKind, Problem, Reason
from tower_tui.model.decisions import Action, Evidence, Label
from tower_tui.model.records import Record
from tower_tui.model.state import Job
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.attempts import lost, questions, repairs, worker_facts
from tower_tui.rules.dispatch import requeue
from tower_tui.rules.evidence import about_ticket
from tower_tui.rules.step_context import StepContext

DECISIONS = {
    "FAILED": (DecisionKind.FAILED, Reason.FAILED),
    "BLOCKED": (DecisionKind.FAILED, Reason.BLOCKED),
    "PARTIAL": (DecisionKind.PARTIAL, Reason.PARTIAL),
}


def reconcile(ctx: StepContext, job: Job, record: Record) -> None:
    if not requeue.is_wanted(ctx, job):
        return
    if lost.try_waiting_out(ctx, job):
        return
    if job.outcome == "BLOCKED" and questions.settle_by_renew(ctx, job, record):
        return
    if job.outcome == "PARTIAL" and _try_finishing(ctx, job):
        return
    kind, reason = DECISIONS[job.outcome or ""]
    renews = Evidence(Label.RENEWS, f"{record.renew_count}/{ctx.policy.max_retries}" if record.renew_count else "")
    evidence = [*about_ticket(ctx, job.ticket), renews, repairs.repairs_used(ctx, job.ticket)]
    ctx.raise_decision(kind, reason, job.ticket, evidence, offering=[Action.PORT] if job.is_merge_ticket else [])


def _try_finishing(ctx: StepContext, job: Job) -> bool:
    """Whether a PARTIAL ticket gets a repair, or may yet get one."""
    if ctx.open_decisions(DecisionKind.B1, job.ticket):
        return False
    if ctx.policy.contains_failures and worker_facts.awaits_usage(ctx, job.attempt):
        return True  # its last words may yet be about a limit
    return repairs.try_repair(ctx, job.ticket, Problem.PARTIAL, about_ticket(ctx, job.ticket))


@answers(None, Action.PORT)
def _port(ctx: StepContext, choice: Choice) -> None:
    requeue.renew(ctx, choice.ticket, choice.text, is_port=True)
