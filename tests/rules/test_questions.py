from dataclasses import replace

import pytest

from tests.rules.rig import QUESTION, Rig, chain, ticket
from tower_tui.model import effects
from tower_tui.model import events as ev
from tower_tui.model.records import Report
from tower_tui.model.state import Phase
from tower_tui.model.workers import ListedQuestion, Presence
from tower_tui.rules.attempts.question_policy import may_settle

HARD = replace(QUESTION, recommended=None)


def asking(question=QUESTION, listed=None, before=(), **policy):
    """`listed` is the question's status in BAT's list, "" if it is not there, and None if there is no list."""
    rig = Rig(*chain(), **policy)
    entry = ListedQuestion("q1", "T0001", "Q-1 Which parser?", listed, ("csv", "regex"))
    rig.world = replace(rig.world, listed_questions=None if listed is None else (entry,) if listed else ())
    rig.write("T0001", status="IN_PROGRESS", question_open=True, report=Report(questions=(question,)))
    rig.send(*before, ev.Message("T0001 提問"), ev.Message("T0001 提問"))
    return rig


def answers(rig):
    return [type(effect) for effect in rig.effects(effects.WriteAnswer | effects.SendAnswer)]


@pytest.mark.parametrize(
    ("listed", "by_file", "channels"),
    [
        (None, False, [effects.WriteAnswer]),
        ("pending", True, [effects.WriteAnswer]),
        ("pending", False, [effects.SendAnswer]),
        ("answered", False, []),
        ("cancelled", False, [effects.WriteAnswer]),
        ("expired", False, []),
        ("", False, []),
    ],
)
def test_a_question_is_answered_once_on_its_own_channel(listed, by_file, channels):
    rig = asking(replace(QUESTION, by_file=by_file), listed)
    rig.restart()
    assert (answers(rig), rig.open, rig.told("taken_in")) == (channels, [], [])


@pytest.mark.parametrize(
    ("changes", "settled"),
    [
        ({}, True),
        ({"block": "- 影響範圍：src/T0001.py"}, True),
        ({"recommended": None}, False),
        ({"recommended": "C"}, False),
        ({"paths": ()}, False),
        ({"paths": ("src/T0001.py", "README.md")}, False),
        ({"needs_person": True}, False),
    ],
)
def test_the_tower_settles_only_a_harmless_recommendation_within_scope(changes, settled):
    assert may_settle(replace(QUESTION, **changes), ["src/"]) is settled


@pytest.mark.parametrize(("letter", "text", "line"), [("B", "", "[B] regex"), ("C", "Neither", "Neither")])
def test_the_operator_picks_an_option_or_writes_an_answer(letter, text, line):
    rig = asking(settles_questions=False)
    rig.answer("question", letter, text)
    (written,) = rig.effects(effects.WriteAnswer)
    assert (written.reply.choice, written.reply.by) == (line, "operator")
    assert (rig.counters.questions, sum(rig.counters.breakpoints.values())) == (1, 0)


def test_a_question_answered_elsewhere_is_withdrawn():
    rig = asking(HARD)
    rig.write("T0001", report=Report(questions=(replace(HARD, answered=True),)))
    rig.send()
    assert (rig.open, answers(rig)) == ([], [])


def test_a_stop_holds_an_automatic_answer():
    rig = asking(before=[ev.Stop()])
    assert (answers(rig), rig.open) == ([], [])
    rig.send(ev.Resume())
    assert rig.told("answered", "by") == ["tower"]


def test_a_question_stays_the_same_decision_when_its_worker_falls_back_and_is_answered_in_a_renew():
    rig = asking(HARD)
    rig.write("T0001", status="BLOCKED")
    rig.send()
    rig.finish("T0001", "BLOCKED")
    assert rig.told("decision", "kind") == ["question"]
    rig.answer("question", "A")
    (renew,) = rig.effects(effects.Renew)
    assert ([label for label, _ in renew.replies], answers(rig), rig.launched) == (["Q-1"], [], ["T0001", "T0001"])


def test_with_no_time_to_wait_the_answer_goes_into_the_renew():
    rig = asking(question_minutes=0)
    rig.finish("T0001", "BLOCKED")
    assert (answers(rig), len(rig.effects(effects.Renew)), rig.counters.streak) == ([], 1, ("T0001",))


def test_the_tower_renews_no_ticket_past_the_limit_to_answer_it():
    rig = asking(question_minutes=0)
    rig.finish("T0001", "BLOCKED", renew_count=3)
    rig.answer("B-1", "B")
    assert (rig.effects(effects.Renew), rig.open) == ([], ["question asked"])


def test_an_answer_queued_while_the_tower_was_down_outlasts_the_wait_for_bat():
    rig = asking(HARD, "pending", backend="bat")
    connected, rig.world, rig.workers = rig.world, replace(rig.world, listed_questions=()), {}
    rig.restart()
    rig.restart(ev.Answer("1", "B"))
    rig.world = replace(connected, now=rig.world.now)
    rig.see("T0001", Presence.ALIVE)
    assert [(sent.choice, sent.text) for sent in rig.effects(effects.SendAnswer)] == [(2, "[B] regex")]
    assert rig.told("withdrawn") == []


def test_an_answer_that_renews_a_ticket_of_a_complete_plan_begins_a_new_run():
    rig = Rig(ticket("T0001"))
    rig.finish("T0001")
    assert rig.state.run.complete
    rig.send(ev.Stop())
    rig.write("T0001", status="BLOCKED", question_open=True, report=Report(questions=(HARD,)))
    rig.send()
    rig.slow = (effects.FileEffect,)  # so that no outcome prompts a further step
    rig.answer("question", "A")
    assert rig.state.jobs["T0001"].phase is Phase.QUEUED and not rig.state.run.complete
