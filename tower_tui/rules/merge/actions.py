"""What the options of a decision about a merge, the target or an undo do."""

from tower_tui.model import effects
from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.decisions import Action, Decision
from tower_tui.model.merge import Stage
from tower_tui.rules.merge import approval, stages, switched_branch, target_watch, undo
from tower_tui.rules.step_context import StepContext


def act(ctx: StepContext, decision: Decision, action: Action, text: str) -> None:
    """The decision is already resolved. After BACK_TO_ASK the caller changes the mode."""
    if decision.kind == DecisionKind.E:
        _at_breakpoint_e(ctx, decision, action, text)
    elif action is Action.TRY_AGAIN:
        return  # with no decision in its way, the rule that raised it runs again
    elif decision.ticket:
        _about_undone_work(ctx, decision, decision.ticket, action, text)
    elif decision.reason == Reason.NOT_GREEN:
        target_watch.accept(ctx, decision.topic)  # in mode ask as well, where every merge has to be approved
    elif action is Action.GO_ON:
        switched_branch.follow(ctx)


def _at_breakpoint_e(ctx: StepContext, decision: Decision, action: Action, text: str) -> None:
    ticket = decision.ticket or ""
    if action is Action.FAST_FORWARD:
        approval.let_through(ctx, ticket, decision.reason)
    elif action is Action.TRY_AGAIN:
        stages.move(ctx, ticket, Stage.WAITING, candidate=None)
    elif action in (Action.NOT_NOW, Action.BACK_TO_ASK):
        ctx.park(decision)
    else:
        approval.send_back(ctx, ticket, decision, text)


def _about_undone_work(ctx: StepContext, decision: Decision, ticket: str, action: Action, text: str) -> None:
    if action is Action.CANCEL:
        undo.cancel(ctx, ticket)
        return
    if action is Action.MERGE_AGAIN:
        undo.restore(ctx, ticket)
        return
    target_watch.forget(ctx, [ticket])
    ctx.set_job(ticket, merge=None)
    if action is Action.RENEW:
        undo.do_again(ctx, ticket, text)
    elif action is Action.ABANDON:
        behind = (decision.id, decision.kind.value)
        ctx.enqueue(effects.SetStatus(ticket, "ABANDONED", "", ctx.now, effects.Note.ABANDONED, behind, text))
