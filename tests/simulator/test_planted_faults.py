"""The simulator can fail: each fault planted here breaks the promise that it should."""

from dataclasses import replace

import pytest

from tests.simulator import tower
from tests.simulator.simulation import Failure, Simulation
from tower_tui.engine.journalled_step import Keeper
from tower_tui.model import effects
from tower_tui.rules.attempts import questions
from tower_tui.rules.dispatch.readiness import Board
from tower_tui.rules.step import step
from tower_tui.rules.step_context import Turn


class LaunchesBeforeJournalling(Keeper):
    def advance(self, events, inbox, world, chronicler, begin):
        unread = [letter for name, letter in inbox.items() if name not in self.letters_read]
        due = step(self.state, [*events, *unread], world).due
        early = [task for task in due if isinstance(task.effect, effects.Launch)]
        for task in early:
            begin(task)
        return super().advance(events, inbox, world, chronicler, lambda task: task in early or begin(task))


class ForgetsWhatItHasRead(Keeper):
    def __init__(self, *args):
        super().__init__(*args)
        self.letters_read = frozenset()


class ReadsOnlyTheFirstLetter(Keeper):
    def advance(self, events, inbox, *rest):
        return super().advance(events, dict(list(inbox.items())[:1]), *rest)


def launch_under_a_new_key(turn, task):
    if isinstance(task.effect, effects.Launch) and turn.run.awake_since > turn.jobs[task.effect.ticket].attempt.began:
        turn.set_attempt(task.effect.ticket, key=f"{task.effect.attempt}-again")
        return replace(task, effect=replace(task.effect, attempt=f"{task.effect.attempt}-again"))
    return task


def answer_on_both_channels(turn, ticket, asked, reply, deliver=questions._deliver):
    deliver(turn, ticket, asked, reply)
    if not turn.doing(effects.WriteAnswer, ticket):
        turn.do(effects.WriteAnswer(ticket, asked.question.label, reply.text))


def resolve_without_closing(turn, decision, option, resolve=Turn.resolve):
    resolve(turn, decision, option)
    turn.decisions += (decision,)


FAULTS = [
    ("a launch is journalled before it happens", tower, "Keeper", LaunchesBeforeJournalling),
    ("no letter is read twice", tower, "Keeper", ForgetsWhatItHasRead),
    ("no letter is lost", tower, "Keeper", ReadsOnlyTheFirstLetter),
    ("no ticket has two workers", tasks, "_as_recovered", launch_under_a_new_key),
    ("no ticket is reset under its worker", tasks, "_waits_for_old_worker", lambda *_: False),
    ("no row starts before its dependencies are met", Board, "unmet", lambda *_: ()),
    ("nothing launches while paused", Turn, "may_launch", property(lambda turn: not turn.at_breakpoint)),
    ("nothing merges while held", Turn, "may_merge", property(lambda turn: turn.run.hold != "stopped")),
    ("the log tells of every decision", Turn, "resolve", resolve_without_closing),
    ("a question is answered once", questions, "_deliver", answer_on_both_channels),
    ("the target moves only by a permitted fast-forward", merge_verdict, "out_of_scope", lambda *_, **__: ()),
    ("only validated work is merged", merge_verdict, "is_validated", lambda *_: True),
    ("counters match the events", Turn, "count_breakpoint", lambda *_: None),
    ("a tower with nothing to wait for says so", Turn, "wake_by", lambda *_: None),
]


@pytest.mark.parametrize(("broken", "owner", "name", "fault"), FAULTS, ids=[fault[0] for fault in FAULTS])
def test_a_planted_fault_is_caught(monkeypatch, broken, owner, name, fault):
    monkeypatch.setattr(owner, name, fault)
    assert any(broken in _verdict(seed) for seed in range(2000))


def test_a_failure_gives_its_seed_and_a_trace(monkeypatch):
    monkeypatch.setattr(Turn, "wake_by", lambda *_: None)
    with pytest.raises(Failure, match=r"(?s)\(seed \d+\)\nPolicy.* step Started"):
        for seed in range(20):
            Simulation(seed).run()


def _verdict(seed):
    try:
        Simulation(seed).run()
    except Failure as failure:
        return str(failure).partition("\n")[0]
    return ""
