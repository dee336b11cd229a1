"""Taking merged tickets off the target, and putting back one that other hands took off.

Both are a replay: new commits that are built in the integration worktree, proved, and landed by a fast-forward.
"""

from collections.abc import Sequence
from dataclasses import replace

from tower_tui.model import effects, merge_log
from tower_tui.model.decision_kinds import (
    By,
    DecisionKind,
    Reason,
)
from tower_tui.model.decisions import Action, Evidence, Label
from tower_tui.model.events import Undo
from tower_tui.model.git_facts import Change, Conflicted, Landed, Landing, Refused, Replayed
from tower_tui.model.merge import Stage
from tower_tui.model.merge_effects import BuildReplay, LandReplay
from tower_tui.model.retry_effects import RenewCause
from tower_tui.model.run_log import Refusal
from tower_tui.model.state import Job, Phase
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.dispatch import launching, requeue
from tower_tui.rules.evidence import quote
from tower_tui.rules.merge import landing, stages, target_watch, undo_scope
from tower_tui.rules.merge.stages import merge_of
from tower_tui.rules.step_context import StepContext
from tower_tui.rules.ticket_states import Move


def request(ctx: StepContext, event: Undo) -> None:
    if reason := undo_scope.refusal(ctx.state, ctx.view, event.ticket, event.alone):
        ctx.refuse(reason, event.ticket)
        return
    _mark(ctx, event.ticket, event.ticket, event.text)
    if not event.alone:
        _add_dependants(ctx, event.ticket)


def _mark(ctx: StepContext, ticket: str, named: str, comment: str = "") -> None:
    ctx.move(ticket, Move.MERGE_AGAIN)
    stages.move(ctx, ticket, Stage.UNDOING, undone_with=named, undo_comment=comment)


def _add_dependants(ctx: StepContext, named: str) -> None:
    for ticket in _merged_dependants(ctx, named):
        _mark(ctx, ticket, named, merge_of(ctx, named).undo_comment)


def _merged_dependants(ctx: StepContext, named: str) -> list[str]:
    target = merge_of(ctx, named).target
    dependants = undo_scope.undone_with(ctx.state, ctx.view, named)
    return [ticket for ticket in dependants if merge_of(ctx, ticket).target == target]


def _why_not_all(ctx: StepContext, choice: Choice) -> Refusal | None:
    is_busy = undo_scope.is_any_dependant_under_way(ctx.state, ctx.view, choice.ticket)
    return Refusal.DEPENDANT_UNDER_WAY if is_busy else None


@answers(DecisionKind.UNDO, Action.UNDO_ALL, unless=_why_not_all)
def _undo_all(ctx: StepContext, choice: Choice) -> None:
    _add_dependants(ctx, choice.ticket)


@answers(DecisionKind.TARGET, Action.MERGE_AGAIN)
def _restore(ctx: StepContext, choice: Choice) -> None:
    """Git takes a reverted branch for merged, and merging one that was reset would bring others' commits back too."""
    ctx.move(choice.ticket, Move.MERGE_AGAIN)
    stages.move(ctx, choice.ticket, Stage.RESTORING)


@answers(DecisionKind.TARGET, Action.GO_ON, Action.RENEW, Action.ABANDON, reasons=[Reason.MERGE_GONE])
@answers(DecisionKind.UNDO, Action.RENEW, Action.ABANDON)
def _go_on_without_its_work(ctx: StepContext, choice: Choice) -> None:
    target_watch.forget(ctx, [choice.ticket])
    ctx.set_job(choice.ticket, merge=None)
    if choice.action is Action.RENEW:
        do_again(ctx, choice.ticket, choice.text)
    elif choice.action is Action.ABANDON:
        choice.set_status(ctx, "ABANDONED", effects.Note.ABANDONED)


@answers(DecisionKind.UNDO, Action.CANCEL)
def _keep(ctx: StepContext, choice: Choice) -> None:
    cancel(ctx, choice.ticket)


def cancel(ctx: StepContext, ticket: str) -> None:
    for each in _group(ctx, ticket):
        landing.mark_landed(ctx, each)


def cancel_failed(ctx: StepContext, gone: Sequence[str]) -> None:
    """Drops an undo that has not landed, once its work has left the target anyway, as by a revert by hand.

    Its tickets are then asked about like any whose merge is gone. Otherwise a later "cancel" would show them as merged.
    """
    undoing = (ticket for ticket in gone if stages.is_at(ctx.job(ticket), Stage.UNDOING))
    for named in dict.fromkeys(merge_of(ctx, ticket).undone_with for ticket in undoing):
        may_be_our_revert = ctx.has_pending(LandReplay, named)  # it has landed, and a crash lost the outcome
        if not may_be_our_revert:
            ctx.withdraw(ctx.open_decisions(DecisionKind.UNDO, named))
            cancel(ctx, named)


def withdraw_lapsed(ctx: StepContext, merging: Sequence[Job]) -> None:
    """The operator may have renewed, skipped or edited a ticket while its undo waited."""
    for decision in ctx.open_decisions(DecisionKind.UNDO):
        job = ctx.job(decision.ticket or "")
        if not (job.phase is Phase.IDLE if decision.reason == Reason.UNDONE else stages.is_at(job, Stage.UNDOING)):
            ctx.withdraw([decision])
    for named in {job.merge.undone_with for job in merging if job.merge and job.stage is Stage.UNDOING}:
        if not (stages.is_at(ctx.job(named), Stage.UNDOING) or ctx.has_pending(LandReplay, named)):
            cancel(ctx, named)
            ctx.look_again()


def is_due(ctx: StepContext, job: Job) -> bool:
    """Whether a replay is to be built for this ticket. Its dependants go with it."""
    is_named = stages.is_at(job, Stage.UNDOING) and merge_of(ctx, job.ticket).undone_with == job.ticket
    is_asking = ctx.open_decisions(DecisionKind.UNDO, job.ticket)
    return stages.is_at(job, Stage.RESTORING) or (is_named and not is_asking)


def begin(ctx: StepContext, ticket: str) -> None:
    merge = merge_of(ctx, ticket)
    reverts, target = merge.stage is Stage.UNDOING, ctx.targets.get(merge.target)
    changes = _changes(ctx, _group(ctx, ticket) if reverts else [ticket])
    base = target.tip if target else ""
    ctx.enqueue(BuildReplay(ticket, merge.target, base, changes[::-1] if reverts else changes, reverts))


def built(ctx: StepContext, replay: BuildReplay, result: Replayed | Conflicted) -> None:
    if isinstance(result, Conflicted):
        files = "\n".join(f"{result.ticket}: {name}" for name in result.files)
        stop(ctx, replay, Reason.CONFLICT, [quote(Label.CONFLICTS, files)])
    elif result.candidate.verified is False:
        stop(ctx, replay, Reason.NOT_GREEN, [Evidence(Label.TESTS, result.candidate.test_output)])
    elif _is_wanted(ctx, replay):
        ctx.enqueue(LandReplay(replay, result))


def landed(ctx: StepContext, effect: LandReplay, outcome: Landing) -> None:
    """Acts on a replay's landing. After `Outdated` nothing changes, and so the queue builds the replay again."""
    replay = effect.replay
    if isinstance(outcome, Refused):
        stop(ctx, replay, Reason.FF_REFUSED, landing.refusal_evidence(outcome))
    elif isinstance(outcome, Landed):
        target_watch.moved_by_us(ctx, replay.target, outcome.commit, effect.built.candidate)
        target_watch.forget(ctx, (change.ticket for change in replay.changes))
        if known := effect.built.candidate.still_known:  # an undo brings back the failures that its ticket mended
            ctx.rehearsal = replace(ctx.rehearsal, known=known)
        if replay.reverts:
            _note_undone(ctx, replay, effect.built)
        elif _is_wanted(ctx, replay):
            _note_restored(ctx, replay, effect.built)


def stop(ctx: StepContext, replay: BuildReplay, reason: Reason, evidence: Sequence[Evidence]) -> None:
    """Asks the operator about a replay that could not land. Nothing has moved."""
    if not _is_wanted(ctx, replay):
        return
    facts = [Evidence(Label.TARGET, f"{replay.target} {replay.base}".strip()), *evidence]
    if replay.reverts:
        others = ", ".join(ticket for ticket in _group(ctx, replay.ticket) if ticket != replay.ticket)
        left_in_place = "" if others else ", ".join(_merged_dependants(ctx, replay.ticket))
        facts = [Evidence(Label.DEPENDANTS, others), Evidence(Label.STAYING, left_in_place), *facts]
        offering = [Action.UNDO_ALL] if left_in_place else []
        ctx.raise_decision(DecisionKind.UNDO, reason, replay.ticket, facts, offering=offering)
    else:
        landing.mark_landed(ctx, replay.ticket)
        ctx.raise_decision(DecisionKind.TARGET, Reason.MERGE_GONE, replay.ticket, facts)


def do_again(ctx: StepContext, ticket: str, text: str, because: str = "") -> None:
    """Renews an undone ticket in a new conversation, since the last one believes that its work is in place."""
    requeue.renew(ctx, ticket, text, cause=RenewCause.UNDONE, detail=because)
    ctx.set_job(ticket, starts_afresh=True)


def _note_undone(ctx: StepContext, replay: BuildReplay, built: Replayed) -> None:
    named, group = replay.ticket, _group(ctx, replay.ticket)
    commits = {change.ticket: commit for change, commit in zip(replay.changes, built.commits, strict=True)}
    others = [ticket for ticket in group if ticket != named]
    for ticket in group:
        text, commit = merge_of(ctx, ticket).undo_comment, commits.get(ticket, built.candidate.commit)
        ctx.log(merge_log.Undone(ticket, commit, replay.target, None if ticket == named else named, text))
        if ticket != named:
            do_again(ctx, ticket, "", because=named)
        elif text or ctx.job(ticket).overrules:
            do_again(ctx, ticket, text)
        else:
            ctx.enqueue(effects.SetStatus(ticket, "PENDING", at=ctx.now, why=effects.Note.UNDONE, detail=commit))
            launching.evict(ctx, ctx.move(ticket, Move.RESET, merge=None, starts_afresh=True))
            evidence = [Evidence(Label.COMMIT, commit), Evidence(Label.DEPENDANTS, ", ".join(others))]
            ctx.raise_decision(DecisionKind.UNDO, Reason.UNDONE, ticket, evidence)


def _note_restored(ctx: StepContext, replay: BuildReplay, built: Replayed) -> None:
    ticket, made = replay.ticket, built.candidate
    landing.mark_landed(ctx, ticket, Change(ticket, replay.target, made.base, made.commit))
    ctx.log(
        merge_log.Merged(ticket, made.commit, replay.target, By.OPERATOR, made.diffstat, made.verified, base=made.base)
    )


def _is_wanted(ctx: StepContext, replay: BuildReplay) -> bool:
    return stages.is_at(ctx.job(replay.ticket), Stage.UNDOING if replay.reverts else Stage.RESTORING)


def _group(ctx: StepContext, named: str) -> list[str]:
    undoing = (job.ticket for job in ctx.jobs.values() if stages.is_at(job, Stage.UNDOING))
    return [ticket for ticket in undoing if merge_of(ctx, ticket).undone_with == named]


def _changes(ctx: StepContext, tickets: Sequence[str]) -> tuple[Change, ...]:
    """Gives what these tickets have brought to the target, oldest first."""
    return tuple(change for change in ctx.targets.changes if change.ticket in tickets)
