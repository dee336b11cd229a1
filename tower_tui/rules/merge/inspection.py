"""The first look at a finished ticket's branch: is its work there, committed and validated?"""

from tower_tui.model import merge_log
from tower_tui.model.decision_kinds import By, Problem, Reason
from tower_tui.model.decisions import Evidence, Label
from tower_tui.model.git_facts import BranchFacts, Change
from tower_tui.model.merge import Stage
from tower_tui.model.merge_effects import InspectBranch
from tower_tui.model.records import Report
from tower_tui.rules.attempts import failure_streak, repairs, review
from tower_tui.rules.dispatch import file_scope
from tower_tui.rules.evidence import quote
from tower_tui.rules.merge import approval, landing, scope, stages, verdict
from tower_tui.rules.merge.stages import merge_of, set_merge
from tower_tui.rules.step_context import StepContext
from tower_tui.rules.ticket_states import Move
from tower_tui.wording import joined
from tower_tui.wording.messages import about_git


def begin(ctx: StepContext, ticket: str) -> None:
    merge, attempts = stages.move(ctx, ticket, Stage.WORKING), ctx.jobs[ticket].attempts
    target = ctx.targets.get(merge.target)
    retried_at = attempts[-1].began if attempts[1:] else 0
    ctx.enqueue(InspectBranch(ticket, merge.target, target.tip if target else "", retried_at))


def conclude(ctx: StepContext, ticket: str, facts: BranchFacts) -> None:
    job = ctx.jobs[ticket]
    if facts.head != merge_of(ctx, ticket).head:
        set_merge(ctx, ticket, waived=(), resolution="")
    merge = set_merge(ctx, ticket, base=facts.base, head=facts.head or "", candidate=None)
    had_no_launch = job.attempt is not None and (job.attempt.started_by_hand or job.trouble)
    if facts.head is None and had_no_launch:
        ctx.move(ticket, Move.LAND, merge=None)
    elif facts.elsewhere and Reason.WORK_ELSEWHERE not in merge.waived:
        evidence = [quote(Label.WORK_AT, joined(facts.elsewhere, "\n"))]
        approval.repair_or_stop(ctx, ticket, Reason.WORK_ELSEWHERE, Problem.OTHER_BRANCH, evidence)
    elif facts.arrived and facts.arrived not in ctx.targets.changes:
        _note_merge_by_hand(ctx, facts.arrived, facts)
    elif facts.head and not facts.ahead and not facts.dirty_in_worktree:
        landing.mark_landed(ctx, ticket)
        failure_streak.count_success(ctx, ticket)
        ctx.log(merge_log.NothingToMerge(ticket))
    elif problem := _problem(ctx, ticket, facts):
        approval.repair_or_stop(ctx, ticket, Reason.SHA_MISMATCH, problem, _evidence(ctx, ticket, facts))
    elif Reason.NOT_APPROVED in merge.waived or review.is_cleared(ctx, ticket, merge.head):
        _make_ready(ctx, ticket, facts)


def _problem(ctx: StepContext, ticket: str, facts: BranchFacts) -> Problem | None:
    if facts.head is None:
        return Problem.OTHER_BRANCH
    # Stray files beside validated commits stop no merge. But a declared file among them is worth a repair.
    dirty = facts.dirty_in_worktree
    is_part_left_out = len(file_scope.outside(dirty, approval.scope_of(ctx, ticket))) < len(dirty)
    if not facts.ahead or (is_part_left_out and repairs.can_repair(ctx, ticket)):
        return Problem.UNCOMMITTED
    return None if verdict.is_validated(_report(ctx, ticket), facts.head) else Problem.UNVALIDATED


def _evidence(ctx: StepContext, ticket: str, facts: BranchFacts) -> list[Evidence]:
    validated = _report(ctx, ticket).validated_sha or "—"
    return [
        Evidence(Label.ERROR, "" if facts.head else about_git.BRANCH_GONE(ticket=ticket)),
        Evidence(Label.VALIDATED, validated if facts.ahead else ""),
        quote(Label.UNCOMMITTED, "\n".join(facts.dirty_in_worktree)),
        quote(Label.DIFFSTAT, facts.diffstat),
    ]


def _report(ctx: StepContext, ticket: str) -> Report:
    return record.report if (record := ctx.record(ticket)) else Report()


def _make_ready(ctx: StepContext, ticket: str, facts: BranchFacts) -> None:
    merge = merge_of(ctx, ticket)
    extra = approval.undeclared(ctx, ticket, scope.Touched(facts.changed))
    mode = merge.mode if merge.merge_ticket else verdict.choose_mode(facts, ctx.policy.verifies)
    # A batch lands whole or not at all, so a merge that will have to ask stays out of it.
    will_ask = bool(verdict.files_to_ask_about(merge, extra, ctx.policy))
    stages.move(ctx, ticket, Stage.READY, mode=mode, alone=merge.alone or will_ask)


def _note_merge_by_hand(ctx: StepContext, change: Change, facts: BranchFacts) -> None:
    """The target was proved before this inspection, so there is nothing left to do."""
    extra = approval.undeclared(ctx, change.ticket, scope.Touched(facts.changed))
    landing.mark_landed(ctx, change.ticket, change)
    failure_streak.count_success(ctx, change.ticket)
    ctx.log(
        merge_log.Merged(
            change.ticket,
            change.after,
            change.target,
            By.OPERATOR,
            facts.diffstat,
            extra_files=extra.files,
            protected_files=extra.protected,
            base=change.before,
        )
    )
