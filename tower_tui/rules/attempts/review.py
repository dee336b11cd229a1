"""The independent review: one commit of a ticket's branch is tested, read by a fresh agent, and cleared or sent back.

The merge queue asks `is_cleared` of a sound branch. Until the answer is yes the merge rests at `Stage.REVIEWING`, and
this module takes the review through its `ReviewStep`s. Then it hands the merge back, and the queue inspects the branch
anew. What a merge worker has made is reviewed in the same way, before it lands.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Unpack

from tower_tui.model import effects, merge_effects, run_log
from tower_tui.model.decision_kinds import Problem, Reason
from tower_tui.model.decisions import Evidence, Label
from tower_tui.model.events import Verdict
from tower_tui.model.git_facts import Candidate, WorkFacts
from tower_tui.model.merge import Stage
from tower_tui.model.state import Attempt, Job, Review, ReviewStep
from tower_tui.rules.attempts import failure_streak, limits, repairs, time_limit, worker_facts
from tower_tui.rules.evidence import quote
from tower_tui.rules.merge import approval, stages, target_watch, verdict
from tower_tui.rules.merge.merge_evidence import test_output
from tower_tui.rules.state_changes import ReviewChanges
from tower_tui.rules.step_context import StepContext
from tower_tui.wording.messages import about_workers

_LEAVE_WITHIN = 15  # seconds that a reviewer has to exit after its verdict
_END_WITHIN = 60
_CHANGED = about_workers.REVIEWER_CHANGED_IT()


def is_cleared(ctx: StepContext, ticket: str, head: str) -> bool:
    """Whether the merge of this commit may go on. If not, the review has taken the merge to `Stage.REVIEWING`."""
    review = ctx.jobs[ticket].review
    is_approved = review and review.head == head and review.step is ReviewStep.OVER and review.approved
    if not ctx.policy.reviews or head in stages.merge_of(ctx, ticket).cleared:
        return True
    if is_approved:
        approval.clear(ctx, ticket, head)
        return True
    _begin(ctx, ticket, head)
    return False


def is_resolution_cleared(ctx: StepContext, ticket: str) -> bool:
    """Says the same of a candidate that a merge worker made. It is read in the integration worktree, which is free."""
    merge = stages.merge_of(ctx, ticket)
    resolution = verdict.resolution_of(merge)
    is_unread = resolution and resolution not in merge.cleared
    if not (ctx.policy.reviews and is_unread and merge.candidate):
        return True
    _begin(ctx, ticket, merge.candidate.commit)
    return False


def is_of_resolution(job: Job) -> bool:
    return is_under_way(job) and _candidate(job) is not None


def _candidate(job: Job) -> Candidate | None:
    """Gives the merge's candidate. There is none yet while its branch is reviewed."""
    return job.merge.candidate if job.merge else None


def _begin(ctx: StepContext, ticket: str, commit: str) -> None:
    ctx.set_job(ticket, review=Review(commit, reviewer=ctx.jobs[ticket].reviewer))
    stages.move(ctx, ticket, Stage.REVIEWING)
    ctx.look_again()


def _hand_back(ctx: StepContext, ticket: str) -> None:
    stages.move(ctx, ticket, Stage.BUILT if _candidate(ctx.jobs[ticket]) else Stage.WAITING)


def is_under_way(job: Job) -> bool:
    return job.merge is not None and job.merge.stage is Stage.REVIEWING


def reconcile(ctx: StepContext, job: Job) -> None:
    if job.review is None:
        return
    if job.reviewer and job.has_reviewer and not ctx.has_pending(effects.StartReview, job.ticket):
        _watch_reviewer(ctx, job, job.reviewer, is_wanted=is_under_way(job) and job.review.step is ReviewStep.READING)
    job = ctx.jobs[job.ticket]
    is_busy = job.has_reviewer or ctx.has_pending((merge_effects.CheckWork, merge_effects.CheckResolution), job.ticket)
    if job.review and is_under_way(job) and not is_busy:
        _take_next_step(ctx, job, job.review)


def receive(ctx: StepContext, given: Verdict) -> None:
    job = ctx.jobs.get(given.ticket)
    review = job.review if job else None
    if review and review.reviewer and review.reviewer.key == given.attempt and review.step is ReviewStep.READING:
        reviewer = replace(review.reviewer, ended=review.reviewer.ended or ctx.now)
        findings = quote(Label.REVIEW, given.findings).text
        _set(ctx, given.ticket, approved=given.approved, findings=findings, reviewer=reviewer)


def checked(ctx: StepContext, ticket: str, facts: WorkFacts) -> None:
    review, target = ctx.jobs[ticket].review, stages.merge_of(ctx, ticket).target
    has_moved = review is not None and facts.head != review.head
    if review and review.step is ReviewStep.COMPARING:
        _conclude(ctx, ticket, review, is_untouched=(facts.head, facts.changes) == (review.head, review.changes))
    elif candidate := _candidate(ctx.jobs[ticket]):
        _await_reviewer(ctx, ticket, replace(facts, verified=candidate.verified, test_output=candidate.test_output))
    elif has_moved or (facts.red_target and target_watch.take_the_blame(ctx, target, ticket, facts.red_target)):
        stages.move(ctx, ticket, Stage.WAITING)
    elif facts.verified is False and not facts.red_target and repairs.can_repair(ctx, ticket):
        repairs.try_repair(ctx, ticket, Problem.NOT_GREEN, test_output(facts.test_output, facts.output_file))
    else:
        _await_reviewer(ctx, ticket, facts)


def _await_reviewer(ctx: StepContext, ticket: str, facts: WorkFacts) -> None:
    step = ReviewStep.WAITING
    _set(ctx, ticket, step=step, changes=facts.changes, verified=facts.verified, test_output=facts.test_output)


def started(ctx: StepContext, ticket: str) -> None:
    job = ctx.jobs[ticket]
    if job.review and job.reviewer:
        _set(ctx, ticket, reviewer=replace(job.reviewer, began=ctx.now))
        ctx.log(run_log.ReviewBegan(ticket, job.review.head))


def failed(ctx: StepContext, ticket: str, error: str) -> None:
    """The reviewer could not be started, or git could not be asked."""
    job = ctx.jobs[ticket]
    if job.reviewer:
        _set(ctx, ticket, reviewer=replace(job.reviewer, gone=True))
    if is_under_way(job):
        _ask(ctx, ticket, Problem.NO_VERDICT, [quote(Label.ERROR, error)])


def kill(ctx: StepContext, ticket: str) -> None:
    _set(ctx, ticket, tries=ctx.policy.repairs)  # so that no other is started
    _end_reviewer(ctx, ticket)


def _end_reviewer(ctx: StepContext, ticket: str) -> None:
    reviewer = ctx.jobs[ticket].reviewer
    if reviewer and not (reviewer.gone or reviewer.evicted):
        _set(ctx, ticket, reviewer=replace(reviewer, evicted=True, evicted_at=ctx.now))
        ctx.enqueue(effects.CloseWorker(ticket, reviewer.key, force=True))


def _take_next_step(ctx: StepContext, job: Job, review: Review) -> None:
    if not ctx.policy.reviews:
        _hand_back(ctx, job.ticket)
    elif review.step is ReviewStep.TESTING:
        ctx.enqueue(_look_at(ctx, job, review, is_first=True))
    elif review.step is ReviewStep.WAITING:
        _start_reviewer(ctx, job, review)
    else:
        _set(ctx, job.ticket, step=ReviewStep.COMPARING)
        ctx.enqueue(_look_at(ctx, job, review, is_first=False))


def _look_at(ctx: StepContext, job: Job, review: Review, is_first: bool) -> merge_effects.ReviewCheck:
    """The work is looked at before the reviewer has it, and afterwards. A resolution has been tested already."""
    if _candidate(job):
        return merge_effects.CheckResolution(job.ticket, review.head, checks_out=is_first)
    base = stages.merge_of(ctx, job.ticket).base
    return merge_effects.CheckWork(job.ticket, isolated=True, runs_tests=is_first and ctx.policy.verifies, base=base)


def _start_reviewer(ctx: StepContext, job: Job, review: Review) -> None:
    if not ctx.may_launch or job.merge is None:
        return
    if ctx.run.limit_on(ctx.policy.reviewer or ctx.policy.agent):
        ctx.expect_progress()
        return
    earlier = (*job.earlier_reviewers, *filter(None, [job.reviewer]))
    key = f"{job.ticket}-review{len(earlier) + 1}-{ctx.salt}"
    ctx.set_job(job.ticket, earlier_reviewers=earlier)
    reviewer = Attempt(key, ctx.policy.backend, ctx.now, agent=ctx.policy.reviewer)
    _set(ctx, job.ticket, step=ReviewStep.READING, reviewer=reviewer)
    ctx.enqueue(
        effects.StartReview(
            job.ticket, key, job.merge.target, review.head, review.verified, review.test_output, is_of_resolution(job)
        )
    )


def _watch_reviewer(ctx: StepContext, job: Job, before: Attempt, is_wanted: bool) -> None:
    reviewer, seen = worker_facts.noticed(ctx, job.ticket, before), ctx.worker_status(before)
    reviewer = time_limit.with_wait_noted(ctx, reviewer, seen.waits_for_limit)
    # A reviewer may change nothing, so there is nothing that the operator could grant it.
    for request in (each for each in seen.permissions if each.id not in reviewer.answered_permissions):
        reviewer = replace(reviewer, answered_permissions=(*reviewer.answered_permissions, request.id))
        ctx.enqueue(effects.AnswerPermission(job.ticket, reviewer.key, request.id, allow=False, unattended=True))
    if reviewer is not before:
        _set(ctx, job.ticket, reviewer=reviewer)
    if reviewer.gone:
        return
    if not reviewer.evicted:
        ctx.expect_progress()
        if not is_wanted or seen.turn_over or _is_overdue(ctx, reviewer):
            _end_reviewer(ctx, job.ticket)
    elif not ctx.has_pending(effects.CloseWorker, job.ticket):
        if ctx.has_waited(reviewer.evicted_at, _END_WITHIN):
            failed(ctx, job.ticket, "The reviewer was told to end, and has not.")
        else:
            ctx.expect_progress()


def _is_overdue(ctx: StepContext, reviewer: Attempt) -> bool:
    seen, timeout = ctx.worker_status(reviewer), ctx.policy.ticket_timeout
    if reviewer.ended is not None:
        return ctx.has_waited(reviewer.ended, _LEAVE_WITHIN)
    if seen.waits_for_limit:
        return False
    is_silent = ctx.has_waited(ctx.latest(reviewer.began, reviewer.woke, seen.last_output), ctx.policy.stall_after)
    return is_silent or (timeout > 0 and time_limit.has_worked(ctx, reviewer, timeout))


def _conclude(ctx: StepContext, ticket: str, review: Review, is_untouched: bool) -> None:
    assert review.reviewer
    reviewer, is_undecided = review.reviewer, is_untouched and review.approved is None
    if is_undecided and (limits.try_pausing(ctx, ticket, reviewer) or limits.try_waiting(ctx, ticket, reviewer)):
        _set(ctx, ticket, step=ReviewStep.WAITING)
        return
    approved = review.approved if is_untouched else None
    ctx.log(run_log.Reviewed(ticket, approved, review.findings if is_untouched else _CHANGED))
    _set(ctx, ticket, step=ReviewStep.OVER, approved=approved)
    merge, findings = stages.merge_of(ctx, ticket), [Evidence(Label.REVIEW, review.findings)]
    if not is_untouched:
        _ask(ctx, ticket, Problem.NO_VERDICT, [Evidence(Label.ERROR, _CHANGED), *findings])
    elif approved:
        approval.clear(ctx, ticket, verdict.resolution_of(merge) if merge.candidate else review.head)
        _hand_back(ctx, ticket)
    elif approved is False:
        if not repairs.try_repair(ctx, approval.at_fault(ctx, ticket), Problem.REVIEW, findings):
            _ask(ctx, ticket, Problem.REVIEW, findings)
    elif ctx.in_yolo and review.tries < ctx.policy.repairs:
        _set(ctx, ticket, step=ReviewStep.WAITING, tries=review.tries + 1)
    else:
        _ask(ctx, ticket, Problem.NO_VERDICT, [quote(Label.WORKER, ctx.worker_status(reviewer).words)])


def _ask(ctx: StepContext, ticket: str, problem: Problem, evidence: Iterable[Evidence]) -> None:
    _set(ctx, ticket, step=ReviewStep.OVER)
    used = repairs.repairs_used(ctx, approval.at_fault(ctx, ticket))
    approval.stop_at(ctx, ticket, Reason.NOT_APPROVED, [*evidence, used], problem=problem)
    if problem == Problem.NO_VERDICT and ctx.in_yolo:
        failure_streak.give_up(ctx, ticket)


def _set(ctx: StepContext, ticket: str, /, **changes: Unpack[ReviewChanges]) -> Review:
    review = ctx.jobs[ticket].review
    assert review, f"{ticket} has no review"
    ctx.set_job(ticket, review=(review := replace(review, **changes)))
    return review
