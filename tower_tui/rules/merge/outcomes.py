"""When an effect on git may be carried out, and what follows from its outcome."""

from tower_tui.model import merge_effects
from tower_tui.model.decision_kinds import Reason
from tower_tui.model.decisions import Label
from tower_tui.model.git_facts import BranchFacts, Candidate, Landed, Outdated, Refused
from tower_tui.rules.evidence import quote
from tower_tui.rules.merge import queue
from tower_tui.rules.merge.approval import stop_at
from tower_tui.rules.step_context import StepContext


def may_go(ctx: StepContext, effect: merge_effects.GitEffect) -> bool:
    return isinstance(effect, merge_effects.RemoveWorktree) or ctx.may_merge


def succeeded(ctx: StepContext, effect: merge_effects.GitEffect, result: object) -> None:
    match effect, result:
        case merge_effects.InspectBranch(ticket), BranchFacts() as facts:
            queue.inspected(ctx, ticket, facts)
        case merge_effects.BuildMerge(ticket) | merge_effects.ExamineMerge(ticket), (Candidate() | None) as candidate:
            queue.built(ctx, ticket, candidate)
        case merge_effects.OrderMerge(ticket), str(merge_ticket):
            queue.ordered(ctx, ticket, merge_ticket)
        case merge_effects.FastForward(ticket), (Landed() | Outdated() | Refused()) as landing:
            queue.landed(ctx, ticket, landing)
        case merge_effects.RemoveWorktree(ticket), (str() | None) as kept:
            queue.tidied(ctx, ticket, kept)


def failed(ctx: StepContext, effect: merge_effects.GitEffect, error: str) -> None:
    if isinstance(effect, merge_effects.RemoveWorktree):
        queue.tidied(ctx, effect.ticket, None)
    else:
        stop_at(ctx, effect.ticket, Reason.FF_REFUSED, [quote(Label.ERROR, error)])
