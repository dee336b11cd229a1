import time
from queue import SimpleQueue

import pytest

from tower_tui.engine import loop as looping
from tower_tui.engine.loop import Loop, WakeCause


@pytest.fixture
def loop():
    made = Loop()
    yield made
    made.stop()


def causes_of(loop, turn):
    """A function that waits for the cause of the next turn, or for the error that ended the loop."""
    causes = SimpleQueue()
    loop.start(lambda cause: causes.put(cause) or turn(), causes.put)
    assert causes.get(timeout=20) is WakeCause.USUAL
    return lambda: causes.get(timeout=20)


def test_a_wake_during_a_turn_is_not_lost(loop):
    wakes = [loop.wake]
    assert causes_of(loop, lambda: wakes.pop()() if wakes else None)() is WakeCause.USUAL


def test_it_turns_at_the_time_that_it_was_asked_to(loop):
    wishes = iter([0.01])
    assert causes_of(loop, lambda: next(wishes, None))() is WakeCause.USUAL


def test_after_a_long_quiet_everything_is_looked_at(loop, monkeypatch):
    monkeypatch.setattr(looping, "LONGEST_SLEEP", 0.01)
    assert causes_of(loop, lambda: 3600)() is WakeCause.LONG_QUIET


@pytest.mark.parametrize("seconds", [3600, -3600])
def test_a_jump_of_the_clock_is_noticed(loop, monkeypatch, seconds):
    next_cause, real = causes_of(loop, lambda: None), time.time
    monkeypatch.setattr(time, "time", lambda: real() + seconds)
    loop.wake()
    assert next_cause() is WakeCause.CLOCK_JUMPED


def test_an_error_ends_the_loop_and_is_handed_on(loop):
    assert isinstance(causes_of(loop, lambda: 1 / 0)(), ZeroDivisionError)
