"""The simulator can fail: each fault planted here breaks the promise that it should."""

from dataclasses import replace

import pytest

from tests.simulator import simulation, tower
from tests.simulator.simulation import Failure, Simulation
from tower_tui.engine.journalled_step import JournalledStep
from tower_tui.model import effects
from tower_tui.model.decision_kinds import By
from tower_tui.model.policy import Policy
from tower_tui.model.state import Run
from tower_tui.rules import outbox, rehearsal
from tower_tui.rules.attempts import assumptions, permissions, questions, repairs, review
from tower_tui.rules.dispatch import budget, requeue
from tower_tui.rules.dispatch.readiness import Readiness
from tower_tui.rules.merge import verdict
from tower_tui.rules.step import step
from tower_tui.rules.step_context import StepContext


class LaunchesBeforeJournalling(JournalledStep):
    def advance(self, events, inbox, world, history_lines, begin):
        unread = [letter for name, letter in inbox.items() if name not in self.requests_read]
        due = step(self.state, [*events, *unread], world).due
        early = [task for task in due if isinstance(task.effect, effects.Launch)]
        for task in early:
            begin(task)
        return super().advance(events, inbox, world, history_lines, lambda task: task in early or begin(task))


class ForgetsWhatItHasRead(JournalledStep):
    def __init__(self, *args):
        super().__init__(*args)
        self.requests_read = frozenset()


class ReadsOnlyTheFirstLetter(JournalledStep):
    def advance(self, events, inbox, *rest):
        return super().advance(events, dict(list(inbox.items())[:1]), *rest)


def launch_under_a_new_key(ctx, task):
    if isinstance(task.effect, effects.Launch) and ctx.run.awake_since > ctx.jobs[task.effect.ticket].attempt.began:
        ctx.set_attempt(task.effect.ticket, key=f"{task.effect.attempt}-again")
        return replace(task, effect=replace(task.effect, attempt=f"{task.effect.attempt}-again"))
    return task


def answer_on_both_channels(ctx, ticket, asked, reply, deliver=questions._deliver):
    deliver(ctx, ticket, asked, reply)
    if not ctx.has_pending(effects.WriteAnswer, ticket):
        ctx.enqueue(effects.WriteAnswer(ticket, asked.question.label, reply=reply))


def resolve_without_closing(ctx, decision, option, resolve=StepContext.resolve):
    resolve(ctx, decision, option)
    ctx.decisions += (decision,)


def launch_again_unsaid(ctx, ticket, *_):
    requeue.dispatch_again(ctx, ticket)
    return True


def grant_unasked(ctx, ticket, request):
    permissions._answer(ctx, ticket, request.id, request.subject, True, By.TOWER)


def abandon_under_its_worker(ctx, ticket, /, set_job=StepContext.set_job, **changes):
    if changes.get("skipped"):
        ctx.enqueue(effects.SetStatus(ticket, "ABANDONED", at=ctx.now))
        return ctx.job(ticket)
    return set_job(ctx, ticket, **changes)


def assume_anything(question, *rest, towers_reply=questions.towers_reply):
    return towers_reply(replace(question, cannot_be_assumed=False), *rest)


FAULTS = [
    ("nothing is paid for before the rehearsal", rehearsal, "start", lambda _: None),
    ("what cannot be taken back is never assumed", questions, "towers_reply", assume_anything),
    ("every assumption waits for the operator", assumptions, "note", lambda *_: None),
    ("a launch is journalled before it happens", tower, "JournalledStep", LaunchesBeforeJournalling),
    ("no letter is read twice", tower, "JournalledStep", ForgetsWhatItHasRead),
    ("no letter is lost", tower, "JournalledStep", ReadsOnlyTheFirstLetter),
    ("no ticket has two workers", outbox, "_follow_if_obsolete", launch_under_a_new_key),
    ("no ticket is reset under its worker", outbox, "_waits_for_old_worker", lambda *_: False),
    ("no row starts before its dependencies are met", Readiness, "unmet", lambda *_: ()),
    ("nothing launches while paused", StepContext, "may_launch", property(lambda ctx: not ctx.at_breakpoint)),
    ("nothing merges while held", StepContext, "may_merge", property(lambda ctx: ctx.run.hold != "stopped")),
    ("the log tells of every decision", StepContext, "resolve", resolve_without_closing),
    ("a question is answered once", questions, "_deliver", answer_on_both_channels),
    ("the target moves only by a permitted fast-forward", verdict, "files_to_ask_about", lambda *_, **__: ()),
    ("only validated work is merged", verdict, "is_validated", lambda *_: True),
    ("repairs are bounded", repairs, "can_repair", lambda ctx, _: ctx.in_yolo and ctx.policy.repairs),
    ("launches are bounded", repairs, "try_repair", launch_again_unsaid),
    ("no agent is launched at its limit", Run, "limit_on", lambda *_: None),
    ("nothing is merged that no reviewer approved", review, "is_cleared", lambda *_: True),
    ("only the operator grants a permission", permissions, "_ask", grant_unasked),
    ("nothing is launched past the budget", budget, "holds_launch", lambda _: False),
    ("counters match the events", StepContext, "count_breakpoint", lambda *_: None),
    ("a tower with nothing to wait for says so", StepContext, "wake_by", lambda *_: None),
]


@pytest.mark.parametrize(("broken", "owner", "name", "fault"), FAULTS, ids=[fault[0] for fault in FAULTS])
def test_a_planted_fault_is_caught(monkeypatch, broken, owner, name, fault):
    monkeypatch.setattr(owner, name, fault)
    assert any(broken in _verdict(seed) for seed in range(2000))


def test_a_stalled_row_that_is_abandoned_under_its_worker_is_caught(monkeypatch):
    monkeypatch.setattr(simulation, "random_policy", lambda _: Policy(countdown=0, stall_after=10))
    monkeypatch.setattr(StepContext, "set_job", abandon_under_its_worker)
    assert any("at most one live worker is in the checkout" in _verdict(seed) for seed in range(100))


def test_a_failure_gives_its_seed_and_a_trace(monkeypatch):
    monkeypatch.setattr(StepContext, "wake_by", lambda *_: None)
    with pytest.raises(Failure, match=r"(?s)\(seed \d+\)\nPolicy.* step Started"):
        for seed in range(20):
            Simulation(seed).run()


def _verdict(seed):
    try:
        Simulation(seed).run()
    except Failure as failure:
        return str(failure).partition("\n")[0]
    return ""
