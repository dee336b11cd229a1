"""Rehearsing before the first launch, and the decision that follows when the rehearsal fails.

Each start asks for a rehearsal. The executor runs one only if the commit, the commands or the environment differ from
the last time, so on a resume the answer usually comes at once.
"""

from dataclasses import replace

from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.decisions import Action, Evidence, Label
from tower_tui.model.rehearsal import Caveat, Rehearsal, RehearsalCaveat, Rehearse, Trial, caveats_of
from tower_tui.model.suite import KnownFailures
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.dispatch.readiness import Readiness
from tower_tui.rules.step_context import StepContext

_MOST_NAMED = 20


def start(ctx: StepContext) -> None:
    if ctx.policy.rehearses:
        ctx.rehearsal = replace(ctx.rehearsal, is_due=True)
        return
    # The operator's word on single tests stands. That on a whole command may have been about another command.
    ctx.rehearsal = Rehearsal(known=KnownFailures(ctx.rehearsal.known.tests))
    ctx.outbox = tuple(pending for pending in ctx.outbox if not isinstance(pending.effect, Rehearse))
    ctx.withdraw(ctx.open_decisions(DecisionKind.REHEARSAL))


def begin_if_due(ctx: StepContext) -> None:
    if not ctx.rehearsal.is_due or ctx.has_pending(Rehearse) or Readiness(ctx.state, ctx.world).is_finished:
        return
    attempts = (attempt for job in ctx.jobs.values() for attempt in job.attempts)
    is_under_way = any(attempt.began >= ctx.run.began for attempt in attempts)
    ctx.enqueue(Rehearse(ctx.run.target, replace(ctx.rehearsal, is_due=False), is_under_way))


def conclude(ctx: StepContext, result: Rehearsal) -> None:
    before, trial = ctx.rehearsal, result.trial
    assert trial
    if trial == before.trial and (before.is_settled or ctx.open_decisions(DecisionKind.REHEARSAL)):
        ctx.rehearsal = replace(before, is_due=False)
        return
    ctx.withdraw(ctx.open_decisions(DecisionKind.REHEARSAL))
    ctx.rehearsal = result
    for caveat in caveats_of(trial):
        ctx.log(caveat)
    if result.is_settled:
        _go_on_with(ctx, result.known)
    elif _was_accepted(before, trial):
        _go_on_with(ctx, trial.failures)
    else:
        assert trial.fault
        offering = [Action.COPY_FILES] if trial.missing_files else []
        ctx.raise_decision(DecisionKind.REHEARSAL, trial.fault, None, evidence_of(trial), offering=offering)


def failed(ctx: StepContext, error: str) -> None:
    """Concludes a rehearsal that could not even make a worktree. Every ticket would fail in the same way."""
    conclude(ctx, Rehearsal(trial=Trial(fault=Reason.ENVIRONMENT, output=error)))


def narrow(ctx: StepContext, still_known: KnownFailures | None) -> None:
    """Takes note of what a commit that has landed still fails. A failure that has passed is never excused again."""
    if still_known is None:
        return
    known, left = ctx.rehearsal.known, set(still_known.tests)
    tests = tuple(name for name in known.tests if name in left)
    command = known.command and still_known.command
    ctx.rehearsal = replace(ctx.rehearsal, known=KnownFailures(tests, command, known.tests_ran and command))


@answers(DecisionKind.REHEARSAL, Action.TRY_AGAIN, Action.COPY_FILES)
def _rehearse_again(ctx: StepContext, choice: Choice) -> None:
    trial = ctx.rehearsal.trial
    files = trial.missing_files if trial and choice.action is Action.COPY_FILES else ()
    ctx.rehearsal = replace(ctx.rehearsal, is_due=True)
    ctx.outbox = tuple(each for each in ctx.outbox if each.sent or not isinstance(each.effect, Rehearse))
    ctx.enqueue(Rehearse(ctx.run.target, copy_first=files))


@answers(DecisionKind.REHEARSAL, Action.GO_ON)
def _go_on(ctx: StepContext, _: Choice) -> None:
    assert ctx.rehearsal.trial
    _go_on_with(ctx, ctx.rehearsal.trial.failures)


def _go_on_with(ctx: StepContext, known: KnownFailures) -> None:
    ctx.rehearsal = replace(ctx.rehearsal, is_settled=True, known=known)
    if not ctx.policy.verifies:
        ctx.log(RehearsalCaveat(Caveat.UNTESTED))
    elif known.command:
        ctx.log(RehearsalCaveat(Caveat.NOT_TESTED_YET))
    elif known.tests:
        ctx.log(RehearsalCaveat(Caveat.KNOWN_FAILURES, known.tests))


def _was_accepted(before: Rehearsal, trial: Trial) -> bool:
    """Says whether the operator has already chosen to go on with all that this trial found."""
    if not (before.is_settled and before.trial and before.trial.fault == trial.fault):
        return False
    has_new_kind_of_failure = trial.failures.command and not before.known.command
    return set(trial.failures.tests) <= set(before.known.tests) and not has_new_kind_of_failure


def evidence_of(trial: Trial) -> list[Evidence]:
    is_red = trial.fault == Reason.RED
    return [
        Evidence(Label.TEST_COMMAND, trial.command),
        Evidence(Label.MISSING_PROGRAM, trial.missing_program),
        Evidence(Label.MISSING_FILES, ", ".join(trial.missing_files)),
        Evidence(Label.ALREADY_FAILING, _listed(trial.failures.tests) if is_red else ""),
        Evidence(Label.FAIL_IN_WORKTREE, _listed(trial.fail_only_there) if is_red else ""),
        Evidence(Label.UNCOMMITTED, _listed(trial.uncommitted)),
        Evidence(Label.TESTS, trial.output),
    ]


def _listed(names: tuple[str, ...]) -> str:
    more = [f"+{len(names) - _MOST_NAMED}"] if len(names) > _MOST_NAMED else []
    return "\n".join([*names[:_MOST_NAMED], *more])
