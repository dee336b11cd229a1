"""Noticing what other hands do to a target. Nothing is built on it until that has been looked at.

Each move gets a quick survey. One that changes only tickets is then done with. After any other the tests must pass, and
the work of each merged ticket must still be there.
"""

from collections.abc import Iterable
from dataclasses import replace

from tower_tui.model import merge_log
from tower_tui.model.beside_log import CommittedToTarget
from tower_tui.model.decision_kinds import (
    AboutBranch,
    By,
    DecisionKind,
    Reason,
)
from tower_tui.model.decisions import Action, Decision, Ends, Evidence, Label
from tower_tui.model.git_facts import Candidate, Change, RedTarget, TargetMove, TargetProof
from tower_tui.model.merge import Stage, Target
from tower_tui.model.merge_effects import FastForward, LandReplay, ProveTarget, SurveyTarget
from tower_tui.model.state import Phase
from tower_tui.rules import rehearsal
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.evidence import quote
from tower_tui.rules.merge import merge_evidence, stages
from tower_tui.rules.step_context import StepContext
from tower_tui.wording.messages import about_merges


def watch(ctx: StepContext) -> None:
    for branch, tip in ctx.world.repo.tips.items():
        target = ctx.targets.get(branch)
        if target is None:
            _store(ctx, Target(branch, tip))
        elif tip != _latest(target) and not _must_wait(ctx):
            asking = (job.ticket for job in ctx.jobs.values() if stages.is_at(job, Stage.ASKING))
            waiting = tuple(ticket for ticket in asking if stages.merge_of(ctx, ticket).target == branch)
            ctx.enqueue(SurveyTarget(branch, _latest(target), tip, waiting))
    for decision in ctx.open_decisions(DecisionKind.TARGET, None, [Reason.MERGE_GONE]):
        job = ctx.job(decision.ticket or "")
        if job.phase is not Phase.DONE or job.merge is None:  # it was renewed or abandoned by other means
            ctx.withdraw([decision])
            forget(ctx, [job.ticket])


def _must_wait(ctx: StepContext) -> bool:
    """While a fast-forward is under way, the move may be our own."""
    is_landing = any(pending.sent and isinstance(pending.effect, FastForward | LandReplay) for pending in ctx.outbox)
    return is_landing or ctx.has_pending((SurveyTarget, ProveTarget))


def surveyed(ctx: StepContext, survey: SurveyTarget, move: TargetMove) -> None:
    target = ctx.targets.get(survey.target)
    if target is None or _latest(target) != survey.since:
        return
    for ticket in move.merged_by_hand:
        if stages.is_at(ctx.job(ticket), Stage.ASKING):
            ctx.end(Ends.ON_NEW_WORK, ticket)
            stages.move(ctx, ticket, Stage.WAITING, candidate=None)
    if move.changes_product:
        ctx.withdraw(_alarms(ctx, target.branch))
        if move.commits and not move.merged_by_hand and not ctx.run.complete:
            ctx.log(CommittedToTarget(target.branch, move.commits, tuple(_workers_about(ctx))))
        running = dict.fromkeys([*target.running, *_workers_about(ctx)])
        _store(ctx, replace(target, moved_to=survey.tip, running=tuple(running), was_found_red=False))
        _inspect_again(ctx, target.branch)
    else:
        _store(ctx, replace(target, moved_to=survey.tip) if target.moved_to else replace(target, tip=survey.tip))


def _workers_about(ctx: StepContext) -> list[str]:
    """The tickets whose worker is running, or has only just finished."""
    return [job.ticket for job in ctx.jobs.values() if job.phase is Phase.RUNNING or stages.is_at(job, Stage.WAITING)]


def begin_proof(ctx: StepContext) -> bool:
    """Whether there was a target to prove."""
    if ctx.has_pending(ProveTarget):
        return False
    for target in ctx.targets.known:
        is_due = target.moved_to and target.moved_to == ctx.world.repo.tips.get(target.branch)
        if is_due and not _alarms(ctx, target.branch):
            changes = tuple(change for change in ctx.targets.changes if change.target == target.branch)
            runs_tests = not ctx.run.complete  # once it is, the target is the operator's again
            ctx.enqueue(ProveTarget(target.branch, target.tip, target.moved_to, changes, _missing(ctx), runs_tests))
            return True
    return False


def proved(ctx: StepContext, effect: ProveTarget, proof: TargetProof) -> None:
    target = ctx.targets.get(effect.target)
    if target is None or target.moved_to != effect.tip:
        return
    if effect.runs_tests and not target.was_found_red:
        ctx.log(merge_log.TargetMoved(target.branch, effect.tip, proof.verified))
    facts = [Evidence(Label.TARGET, f"{target.branch} {effect.tip}"), quote(Label.COMMITS, proof.commits)]
    _settle_merges(ctx, effect.changes, proof.gone, facts)
    if proof.verified is False:
        _store(ctx, replace(target, failing_tests=proof.failing_tests))
        facts.append(Evidence(Label.RUNNING, ", ".join(target.running)))
        _raise_alarm(ctx, target.branch, [*merge_evidence.test_output(proof.test_output, proof.output_file), *facts])
    else:
        rehearsal.narrow(ctx, proof.still_known)
        _store(ctx, Target(target.branch, _latest(target)))


def take_the_blame(ctx: StepContext, branch: str, ticket: str, red: RedTarget) -> bool:
    """Has the ticket's merge wait until the target passes again. False if the operator has chosen not to wait."""
    target = ctx.targets.get(branch)
    if target is None or target.is_accepted_red:
        return False
    if not target.moved_to:  # else it is about to be proved anyway
        _store(ctx, replace(target, moved_to=target.tip, was_found_red=True, failing_tests=red.tests))
        facts = [
            Evidence(Label.ERROR, about_merges.TARGET_FAILS_ALONE(target=branch, ticket=ticket)),
            *merge_evidence.test_output(red.test_output, red.output_file),
            Evidence(Label.TARGET, f"{branch} {target.tip}"),
        ]
        _raise_alarm(ctx, branch, facts)
    return True


def proof_failed(ctx: StepContext, effect: ProveTarget, error: list[Evidence]) -> None:
    """Git could not look, so the merged work may or may not be there. That is asked about even if no test was due."""
    target = ctx.targets.get(effect.target)
    if target and target.moved_to == effect.tip:
        facts = [Evidence(Label.TARGET, f"{target.branch} {effect.tip}"), *error]
        _raise_alarm(ctx, target.branch, facts)


def _raise_alarm(ctx: StepContext, branch: str, facts: list[Evidence]) -> None:
    ctx.raise_decision(DecisionKind.TARGET, Reason.NOT_GREEN, None, facts, topic=branch, about=AboutBranch(branch))


@answers(DecisionKind.TARGET, Action.GO_ON, Action.BACK_TO_ASK, reasons=[Reason.NOT_GREEN])
def _accept_as_it_is(ctx: StepContext, choice: Choice) -> None:
    """Going back to ask accepts the target too, since every merge then has to be approved."""
    target = ctx.targets.get(choice.about(AboutBranch).branch)
    if target is None:
        return
    excused = target.failing_tests if ctx.policy.finds_fault else ()
    known = ctx.rehearsal.known
    ctx.rehearsal = replace(ctx.rehearsal, known=replace(known, tests=(*known.tests, *excused)))
    _store(ctx, Target(target.branch, _latest(target), is_accepted_red=not excused))


def _settle_merges(ctx: StepContext, changes: Iterable[Change], gone: tuple[str, ...], facts: list[Evidence]) -> None:
    for change in {change.ticket: change for change in changes}.values():
        ticket, job = change.ticket, ctx.job(change.ticket)
        asked = ctx.open_decisions(DecisionKind.TARGET, ticket, [Reason.MERGE_GONE])
        if ticket in gone and not asked and job.phase is Phase.DONE and job.merge:
            ctx.log(merge_log.MergeGone(ticket, change.target))
            evidence = [Evidence(Label.COMMIT, change.after), *facts]
            ctx.raise_decision(DecisionKind.TARGET, Reason.MERGE_GONE, ticket, evidence)
        elif ticket not in gone and asked:
            ctx.withdraw(asked)
            ctx.log(merge_log.Merged(ticket, change.after, change.target, By.OPERATOR, base=change.before))


def _missing(ctx: StepContext) -> tuple[str, ...]:
    """The tickets that were merged, and whose work is known to have left the target."""
    asked = (each.ticket for each in ctx.open_decisions(DecisionKind.TARGET, None, [Reason.MERGE_GONE]) if each.ticket)
    return (*asked, *(job.ticket for job in ctx.jobs.values() if stages.is_at(job, Stage.RESTORING)))


def moved_by_us(ctx: StepContext, branch: str, commit: str, candidate: Candidate) -> None:
    target = ctx.targets.get(branch)
    if target and not target.moved_to:
        _store(ctx, Target(branch, commit, is_accepted_red=target.is_accepted_red and not candidate.verified))
    _inspect_again(ctx, branch)


def forget(ctx: StepContext, tickets: Iterable[str]) -> None:
    """Their work is no longer expected on the target."""
    names = set(tickets)
    ctx.targets = replace(ctx.targets, changes=tuple(each for each in ctx.targets.changes if each.ticket not in names))


def _inspect_again(ctx: StepContext, branch: str) -> None:
    for job in ctx.jobs.values():
        if job.merge and job.merge.target == branch and stages.is_at(job, Stage.READY):
            stages.move(ctx, job.ticket, Stage.WAITING)


def _alarms(ctx: StepContext, branch: str) -> list[Decision]:
    return [each for each in ctx.open_decisions(DecisionKind.TARGET, None, [Reason.NOT_GREEN]) if each.topic == branch]


def _latest(target: Target) -> str:
    return target.moved_to or target.tip


def _store(ctx: StepContext, target: Target) -> None:
    others = (each for each in ctx.targets.known if each.branch != target.branch)
    ctx.targets = replace(ctx.targets, known=(*others, target))
