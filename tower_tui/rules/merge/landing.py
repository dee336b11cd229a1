"""Moving the target to a proved merge, and removing the ticket's worktree afterwards."""

from collections.abc import Sequence
from dataclasses import replace

from tower_tui.model import merge_log
from tower_tui.model.decision_kinds import By, DecisionKind, Reason
from tower_tui.model.decisions import Evidence, Label
from tower_tui.model.git_facts import Candidate, Change, Landed, Landing, Refused
from tower_tui.model.merge import Merge, Stage
from tower_tui.model.merge_effects import FastForward, RemoveWorktree, TryNewTests
from tower_tui.model.proof import Proof
from tower_tui.model.state import Job
from tower_tui.rules import rehearsal
from tower_tui.rules.attempts import failure_streak
from tower_tui.rules.dispatch.launching import close_finished
from tower_tui.rules.evidence import quote
from tower_tui.rules.merge import approval, scope, stages, target_watch
from tower_tui.rules.merge.stages import merge_of
from tower_tui.rules.step_context import StepContext
from tower_tui.rules.ticket_states import Move

LEAVE_WITHIN = 10  # seconds that the end of a run waits for a worker to leave its merged worktree


def candidates(effect: FastForward) -> dict[str, Candidate]:
    """Gives the candidates that land, by ticket and in the order of their commits."""
    return {each.ticket: each.candidate for each in effect.earlier} | {effect.ticket: effect.candidate}


def conclude(ctx: StepContext, effect: FastForward, tickets: Sequence[str], landing: Landing) -> None:
    if isinstance(landing, Landed):
        # A revert may take another ticket off the target, so it is looked at like a move by other hands.
        if not any(candidate.reverts for candidate in candidates(effect).values()):
            target_watch.moved_by_us(ctx, effect.target, landing.commit, effect.candidate)
        rehearsal.narrow(ctx, effect.candidate.still_known)
        for ticket in tickets:
            candidate = candidates(effect)[ticket]
            _note_merge(ctx, ticket, candidate, landing.commit if ticket == effect.ticket else candidate.commit)
    elif effect.earlier:
        break_up(ctx, tickets, alone=isinstance(landing, Refused))
    elif tickets and isinstance(landing, Refused):
        approval.stop_at(ctx, effect.ticket, Reason.FF_REFUSED, refusal_evidence(landing))
    elif tickets:
        approval.build_again(ctx, effect.ticket)


def break_up(ctx: StepContext, tickets: Sequence[str], alone: bool) -> None:
    """Returns a batch to the queue. Only its last merge was tested, so none can land without the others."""
    for ticket in tickets:
        stages.move(ctx, ticket, Stage.WAITING, candidate=None, alone=alone)


def refusal_evidence(refusal: Refused) -> list[Evidence]:
    return [quote(Label.UNCOMMITTED, "\n".join(refusal.files)), quote(Label.ERROR, refusal.message)]


def mark_landed(ctx: StepContext, ticket: str, change: Change | None = None) -> None:
    stages.move(ctx, ticket, Stage.LANDED, candidate=None)
    ctx.move(ticket, Move.LAND)
    if change:
        ctx.targets = replace(ctx.targets, changes=(*ctx.targets.changes, change))


def _note_merge(ctx: StepContext, ticket: str, candidate: Candidate, commit: str) -> None:
    merge, extra = merge_of(ctx, ticket), approval.undeclared_in(ctx, ticket, candidate)
    mark_landed(ctx, ticket, Change(ticket, merge.target, candidate.base, candidate.commit))
    failure_streak.count_success(ctx, ticket)
    if candidate.proof:
        ctx.log(candidate.proof)
        _try_new_tests(ctx, ticket, candidate, candidate.proof)
    ctx.log(
        merge_log.Merged(
            ticket,
            commit,
            merge.target,
            By.OPERATOR if merge.waived or merge.approved_files else By.TOWER,
            candidate.diffstat,
            candidate.verified,
            extra.files if approval.scope_of(ctx, ticket) else extra.protected,
            scope.tests_among(candidate.altered),
            extra.protected,
            candidate.base,
        )
    )


def _try_new_tests(ctx: StepContext, ticket: str, candidate: Candidate, proof: Proof) -> None:
    """Has the new tests run without their code. By default a change that edits no test file is spared that run."""
    is_worth_a_run = ctx.policy.tries_all_new_tests or scope.tests_among(candidate.altered)
    if proof.added_tests and candidate.verified and is_worth_a_run:
        ctx.enqueue(TryNewTests(ticket, candidate.base, candidate.commit, proof.added_tests))


def tidy(ctx: StepContext, job: Job) -> None:
    """Removes a merged ticket's worktree, once its worker has left it."""
    if ctx.has_pending(RemoveWorktree, job.ticket):
        return
    if job.merge and _may_have_added_work(ctx, job):
        ctx.set_attempt(job.ticket, final_since=ctx.now)
        ctx.move(job.ticket, Move.MERGE_AGAIN, merge=Merge(job.merge.target))
    elif job.attempt is None or job.attempt.gone:
        ctx.enqueue(RemoveWorktree(job.ticket))
    else:
        close_finished(ctx, job)
        # Each start waits for the worker anew, which does not get a PLAN that is stuck going again.
        is_stuck = bool(ctx.open_decisions(DecisionKind.A, None, [Reason.STUCK]))
        ctx.expect_progress(not (is_stuck or ctx.has_waited(job.attempt.ended or 0, LEAVE_WITHIN)))


def _may_have_added_work(ctx: StepContext, job: Job) -> bool:
    """Whether a worker has now stopped that was still there when someone else closed its ticket."""
    attempt = job.attempt
    if attempt is None or attempt.final_since is not None or not attempt.closing:
        return False
    return bool(attempt.gone or attempt.word or ctx.worker_status(attempt).turn_over)


def tidied(ctx: StepContext, ticket: str, kept: str | None) -> None:
    merge = ctx.jobs[ticket].merge
    if merge and merge.stage is Stage.LANDED:
        stages.move(ctx, ticket, Stage.TIDIED, kept=kept)
    if kept:
        ctx.log(merge_log.WorktreeKept(ticket, kept))
