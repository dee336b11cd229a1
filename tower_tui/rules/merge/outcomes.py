"""When an effect on git may be carried out, and what follows from its outcome."""

from tower_tui.model import effects
from tower_tui.model import merge_effects as fx
from tower_tui.model.decision_kinds import Reason
from tower_tui.model.decisions import Label
from tower_tui.model.git_facts import (
    Batch,
    BranchFacts,
    Candidate,
    Conflicted,
    Landed,
    Outdated,
    Refused,
    Replayed,
    TargetMove,
    TargetProof,
)
from tower_tui.model.merge import Stage
from tower_tui.rules.evidence import quote
from tower_tui.rules.merge import approval, building, inspection, landing, stages, target_watch, undo
from tower_tui.rules.step_context import StepContext


def may_go(ctx: StepContext, effect: fx.GitEffect) -> bool:
    """A survey goes even in a pause: it changes nothing, and may find that the cause of the pause has gone."""
    if isinstance(effect, fx.RemoveWorktree | fx.TryNewTests):
        return not _is_a_worker_starting(ctx)
    return isinstance(effect, fx.SurveyTarget) or ctx.may_merge


def _is_a_worker_starting(ctx: StepContext) -> bool:
    """Tidying would slow its start. A start that waits behind an earlier effect of its ticket does not count."""
    first = {effects.ticket_of(pending.effect): pending for pending in reversed(ctx.outbox)}
    starts = (each for each in first.values() if isinstance(each.effect, fx.MakeWorktree | effects.Launch))
    return ctx.may_launch and any(not pending.not_before for pending in starts)


def succeeded(ctx: StepContext, effect: fx.GitEffect, result: object) -> None:
    tickets = _still_working(ctx, effect)
    match effect, result:
        case fx.InspectBranch(ticket), BranchFacts() as facts if tickets:
            inspection.conclude(ctx, ticket, facts)
        case fx.BuildMerge(ticket), (Candidate() | None) as candidate if tickets:
            building.built(ctx, ticket, candidate)
        case fx.BuildBatch(), Batch() as batch:
            building.batch_built(ctx, tickets, batch)
        case fx.OrderMerge(ticket), str(merge_ticket) if tickets:
            building.ordered(ctx, ticket, merge_ticket)
        case fx.ExamineMerge(ticket), (Candidate() | None) as candidate if tickets:
            building.examined(ctx, ticket, candidate)
        case fx.FastForward() as fast_forward, (Landed() | Outdated() | Refused()) as outcome:
            landing.conclude(ctx, fast_forward, tickets, outcome)
        case fx.RemoveWorktree(ticket), (str() | None) as kept:
            landing.tidied(ctx, ticket, kept)
        case fx.BuildReplay() as replay, (Replayed() | Conflicted()) as built:
            undo.built(ctx, replay, built)
        case fx.LandReplay() as land, (Landed() | Outdated() | Refused()) as outcome:
            undo.landed(ctx, land, outcome)
        case fx.SurveyTarget() as survey, TargetMove() as move:
            target_watch.surveyed(ctx, survey, move)
        case fx.ProveTarget() as prove, TargetProof() as proof:
            undo.cancel_failed(ctx, proof.gone)
            target_watch.proved(ctx, prove, proof)


def failed(ctx: StepContext, effect: fx.GitEffect, error: str) -> None:
    evidence = [quote(Label.ERROR, error)]
    match effect:
        case fx.RemoveWorktree(ticket):
            landing.tidied(ctx, ticket, None)
        case fx.SurveyTarget():
            target_watch.surveyed(ctx, effect, TargetMove(changes_product=True))
        case fx.ProveTarget():
            target_watch.proof_failed(ctx, effect, evidence)
        case fx.TryNewTests():
            pass  # it is only evidence
        case fx.BuildReplay():
            undo.stop(ctx, effect, Reason.FF_REFUSED, evidence)
        case fx.LandReplay(replay):
            undo.stop(ctx, replay, Reason.FF_REFUSED, evidence)
        case _ if len(_tickets(effect)) > 1:
            landing.break_up(ctx, _still_working(ctx, effect), alone=True)
        case _ if _still_working(ctx, effect):
            approval.stop_at(ctx, effect.ticket, Reason.FF_REFUSED, evidence)


def _still_working(ctx: StepContext, effect: fx.GitEffect) -> list[str]:
    """The effect's tickets, less any that the operator has taken out of the queue meanwhile."""
    return [ticket for ticket in _tickets(effect) if stages.is_at(ctx.job(ticket), Stage.WORKING)]


def _tickets(effect: fx.GitEffect) -> list[str]:
    if isinstance(effect, fx.BuildBatch):
        return [merge.ticket for merge in effect.merges]
    if isinstance(effect, fx.FastForward):
        return list(landing.candidates(effect))
    return [effect.ticket] if effect.ticket else []
