"""Moving finished branches through the integration worktree, one at a time."""

from tower_tui.model import effects
from tower_tui.model.decisions import Evidence, Label
from tower_tui.model.git_facts import BranchFacts, Candidate, Landed, Landing, Refused
from tower_tui.model.records import FINISHED, Report
from tower_tui.model.run_log import What
from tower_tui.model.state import BY_HAND, Job, Merge, Phase, Stage
from tower_tui.rules.dispatch.launching import close_finished
from tower_tui.rules.dispatch.requeue import queue
from tower_tui.rules.evidence import quote
from tower_tui.rules.merge import verdict
from tower_tui.rules.merge.approval import NO_RESULT, merge_of, objections, scope_of, set_merge, stop_at
from tower_tui.rules.step_context import Turn

QUIET_FOR = 5  # seconds without output, after which a worker that sent no report is no longer at work
LEAVE_WITHIN = 10  # seconds that the end of a run waits for a worker to leave its merged worktree


def advance(turn: Turn) -> None:
    merging = [job for job in turn.jobs.values() if job.merge and job.phase is Phase.MERGING]
    for job in sorted(merging, key=lambda job: (job.attempt and job.attempt.ended) or 0):
        is_free = turn.status(job.ticket) in FINISHED and not (turn.is_held(job.ticket) or turn.in_flux(job.ticket))
        # A fast-forward that has had to wait is judged anew: the mode or the ticket may have changed meanwhile.
        is_waiting = turn.doing(effects.FastForward, job.ticket)
        if is_waiting and (not is_free or objections(turn, job.ticket)):
            _take_back_fast_forward(turn, job.ticket)
        if is_free:
            _advance_one(turn, job, merge_of(turn, job.ticket))


def _take_back_fast_forward(turn: Turn, ticket: str) -> None:
    if turn.cancel_unsent(ticket, effects.FastForward):
        set_merge(turn, ticket, stage=Stage.BUILT)
        turn.look_again()


def _advance_one(turn: Turn, job: Job, merge: Merge) -> None:
    helper = turn.jobs.get(merge.merge_ticket or "")
    if merge.stage is Stage.BUILT and (reasons := objections(turn, job.ticket)):
        stop_at(turn, job.ticket, reasons[0])
    elif merge.stage is Stage.DELEGATED and helper and helper.outcome == "ABANDONED":
        turn.do(
            effects.SetStatus(job.ticket, "ABANDONED", f"合併工單 {helper.ticket} 已放棄；分支保留，未合併。", turn.now)
        )
    elif merge.stage is Stage.DELEGATED and helper and helper.phase is Phase.IDLE and turn.in_yolo:
        set_merge(turn, job.ticket, stage=Stage.WAITING)
        turn.look_again()
    elif turn.may_merge and not _is_taken(turn) and (effect := _next_effect(turn, job, merge, helper)):
        set_merge(turn, job.ticket, stage=Stage.WORKING)
        turn.do(effect)


def _next_effect(turn: Turn, job: Job, merge: Merge, helper: Job | None) -> effects.Effect | None:
    if merge.stage is Stage.WAITING and not (helper and helper.has_worker) and _has_stopped(turn, job):
        return effects.InspectBranch(job.ticket, merge.target)
    if merge.stage is Stage.DELEGATED and helper and helper.phase is Phase.DONE and _has_stopped(turn, helper):
        held = turn.is_held(helper.ticket) or turn.in_flux(helper.ticket)
        return None if held else effects.ExamineMerge(job.ticket, merge.base)
    if merge.stage is Stage.BUILT and merge.candidate:
        return effects.FastForward(job.ticket, merge.target, merge.candidate)
    return None


def _is_taken(turn: Turn) -> bool:
    """Whether git, or a merge worker that has not finished, has the integration worktree."""
    for job in turn.jobs.values():
        if job.merge and job.merge.stage is Stage.WORKING:
            return True
        at_work = job.merges and job.attempt and job.attempt.outcome is None and not job.attempt.gone
        if at_work or (job.merges and job.phase is Phase.QUEUED):
            return True
    return False


def _has_stopped(turn: Turn, job: Job) -> bool:
    attempt = job.attempt
    if attempt is None or attempt.gone or attempt.word or turn.sighting(attempt).turn_over:
        return True
    stopped = turn.has_waited(turn.sighting(attempt).last_output or attempt.began, QUIET_FOR)
    turn.busy = turn.busy or not stopped
    return stopped


def inspected(turn: Turn, ticket: str, facts: BranchFacts) -> None:
    job, record, before = turn.jobs[ticket], turn.record(ticket), merge_of(turn, ticket)
    report = record.report if record else Report()
    waived = before.waived if facts.head == before.head else ()
    set_merge(turn, ticket, base=facts.base, head=facts.head or "", candidate=None, waived=waived)
    never_isolated = facts.head is None and job.attempt and (job.attempt.backend == BY_HAND or job.trouble)
    if never_isolated:
        turn.set_job(ticket, phase=Phase.DONE, merge=None)
    elif facts.head and not facts.ahead and not facts.dirty_in_worktree:
        turn.set_job(ticket, phase=Phase.DONE)
        set_merge(turn, ticket, stage=Stage.LANDED)
    elif facts.head is None or not facts.ahead or not verdict.is_validated(report, facts.head):
        evidence = [
            Evidence(Label.ERROR, "" if facts.head else f"ct/{ticket} does not exist"),
            Evidence(Label.VALIDATED, report.validated_sha or "—"),
            quote(Label.UNCOMMITTED, "\n".join(facts.dirty_in_worktree)),
            quote(Label.DIFFSTAT, facts.diffstat),
        ]
        stop_at(turn, ticket, "sha-mismatch", evidence)
    else:
        mode = verdict.choose_mode(facts, scope_of(turn, job), turn.policy.verifies)
        if before.merge_ticket:
            mode = before.mode
        if verdict.is_by_worker(set_merge(turn, ticket, mode=mode)):
            _order(turn, ticket)
        else:
            turn.do(effects.BuildMerge(ticket, record.title if record else "", facts.base, facts.head))


def built(turn: Turn, ticket: str, candidate: Candidate | None) -> None:
    if candidate:
        set_merge(turn, ticket, stage=Stage.BUILT, candidate=candidate)
    elif verdict.is_by_worker(merge_of(turn, ticket)):
        stop_at(turn, ticket, "sha-mismatch", [Evidence(Label.ERROR, f"ct-merge/{ticket} does not exist")], NO_RESULT)
    else:
        set_merge(turn, ticket, mode="conflict")
        _order(turn, ticket)


def _order(turn: Turn, ticket: str) -> None:
    job, merge = turn.jobs[ticket], set_merge(turn, ticket, waived=())
    earlier = turn.record(merge.merge_ticket or "")
    turn.do(
        effects.OrderMerge(
            ticket,
            merge.target,
            merge.mode,
            merge.base,
            merge.head,
            scope_of(turn, job),
            origin=f"{turn.salt}-{turn.run.last_task + 1}",
            at=turn.now,
            merge_ticket=earlier.id if earlier else None,
            count=earlier.renew_count + 1 if earlier else 0,
            instructions=merge.instructions,
        )
    )


def ordered(turn: Turn, ticket: str, merge_ticket: str) -> None:
    merge = set_merge(turn, ticket, stage=Stage.DELEGATED, merge_ticket=merge_ticket, instructions="")
    turn.tell(What.MERGE_ORDERED, ticket=ticket, merge_ticket=merge_ticket, mode=merge.mode)
    turn.set_job(merge_ticket, merges=ticket, outcome=None)
    queue(turn, merge_ticket)
    turn.look_again()  # only the next step's view holds the new ticket


def landed(turn: Turn, ticket: str, landing: Landing) -> None:
    merge = merge_of(turn, ticket)
    if isinstance(landing, Landed):
        turn.set_job(ticket, phase=Phase.DONE)
        set_merge(turn, ticket, stage=Stage.LANDED, candidate=None)
        by = "operator" if merge.waived else "tower"
        turn.tell(What.MERGED, ticket=ticket, commit=landing.commit, target=merge.target, by=by)
    elif isinstance(landing, Refused):
        evidence = [quote(Label.UNCOMMITTED, "\n".join(landing.files)), quote(Label.ERROR, landing.message)]
        stop_at(turn, ticket, "ff-refused", evidence)
    else:
        # The same change on a newer base keeps the operator's yes, but has to pass the tests again.
        waived = tuple(reason for reason in merge.waived if reason != "not-green")
        set_merge(turn, ticket, stage=Stage.WAITING, candidate=None, waived=waived)


def tidy(turn: Turn, job: Job) -> None:
    """Removes a merged ticket's worktree, once its worker has left it."""
    if turn.doing(effects.RemoveWorktree, job.ticket):
        return
    if job.merge and _may_have_added_work(turn, job):
        turn.set_attempt(job.ticket, final_since=turn.now)
        turn.set_job(job.ticket, phase=Phase.MERGING, merge=Merge(job.merge.target))
    elif job.attempt is None or job.attempt.gone:
        turn.do(effects.RemoveWorktree(job.ticket))
    else:
        close_finished(turn, job)
        turn.busy = turn.busy or not turn.has_waited(job.attempt.ended or 0, LEAVE_WITHIN)


def _may_have_added_work(turn: Turn, job: Job) -> bool:
    """Whether a worker has now stopped that was still there when someone else closed its ticket."""
    attempt = job.attempt
    if attempt is None or attempt.final_since is not None or not attempt.closing:
        return False
    return bool(attempt.gone or attempt.word or turn.sighting(attempt).turn_over)


def tidied(turn: Turn, ticket: str, kept: str | None) -> None:
    merge = turn.jobs[ticket].merge
    if merge and merge.stage is Stage.LANDED:
        set_merge(turn, ticket, stage=Stage.TIDIED, kept=kept)
    if kept:
        turn.tell(What.WORKTREE_KEPT, ticket=ticket, path=kept)
