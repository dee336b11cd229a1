from dataclasses import replace

from tests.rules.rig import Rig, chain, ticket
from tests.rules.test_merges import delegate
from tower_tui.model import events as ev
from tower_tui.model.decision_kinds import Reason
from tower_tui.model.rehearsal import Rehearsal, Rehearse, Trial
from tower_tui.model.suite import KnownFailures

GREEN = Rehearsal(trial=Trial("c1"), is_settled=True)
RED = Rehearsal(trial=Trial("c1", fault=Reason.RED, failures=KnownFailures(("old", "older"))))
LACKING = Rehearsal(trial=Trial("c1", fault=Reason.ENVIRONMENT, missing_files=("data/",)))


class Night(Rig):
    def __init__(self, *tickets, verifies=True):
        super().__init__(*tickets or chain(), rehearses=True, verifies=verifies)

    def _begin(self, task):
        self.slow = (Rehearse,)
        return super()._begin(task)

    def letters(self):
        return "".join(option.letter for option in self.decision("rehearsal").options)


def test_nothing_is_launched_until_the_rehearsal_has_passed():
    night = Night()
    assert not night.launched and not night.last.needs_person
    night.succeed(Rehearse, GREEN)
    assert night.launched == ["T0001"] and not night.open


def test_going_on_from_red_makes_those_failures_known_and_says_so():
    night = Night()
    night.succeed(Rehearse, RED)
    assert not night.launched and night.last.needs_person and "older" in night.decision("rehearsal").text
    night.answer("rehearsal", "B")
    assert night.launched == ["T0001"] and night.state.rehearsal.known.tests == ("old", "older")
    assert night.told("rehearsal_caveat", "about") == ["known-failures"]


def test_a_broken_worktree_offers_a_copy_and_no_way_past():
    night = Night()
    night.succeed(Rehearse, LACKING)
    assert night.letters() == "AC"
    night.answer("rehearsal", "C")
    assert night.effects(Rehearse)[-1] == Rehearse("main", earlier=None, copy_first=("data/",))
    night.succeed(Rehearse, LACKING)
    assert night.open == ["rehearsal environment"] and not night.launched


def test_an_answer_that_waited_for_a_restart_is_not_asked_for_again():
    night = Night()
    night.succeed(Rehearse, RED)
    night.restart(ev.Answer(night.decision("rehearsal").id, "B"))
    night.succeed(Rehearse, night.effects(Rehearse)[-1].earlier)
    assert not night.open and night.launched == ["T0001"]


def test_a_restart_after_the_tests_were_mended_withdraws_the_question():
    night = Night()
    night.succeed(Rehearse, RED)
    night.restart()
    night.succeed(Rehearse, GREEN)
    assert not night.open and night.launched == ["T0001"]


def test_a_later_rehearsal_asks_only_about_failures_that_were_not_accepted():
    night = Night()
    night.succeed(Rehearse, RED)
    night.answer("rehearsal", "B")
    for failing, asked in [(("old",), []), (("old", "older"), ["rehearsal red"])]:
        night.restart()
        night.succeed(Rehearse, Rehearsal(trial=replace(RED.trial, commit="c2", failures=KnownFailures(failing))))
        assert night.open == asked


def test_going_on_with_no_tests_is_on_record():
    night = Night(verifies=False)
    night.succeed(Rehearse, Rehearsal(trial=Trial(fault=Reason.NO_TESTS)))
    night.answer("rehearsal", "B")
    assert night.launched == ["T0001"] and night.told("rehearsal_caveat", "about") == ["untested"]


def test_a_restart_keeps_the_decision_about_a_table_that_is_stuck():
    rig = Night(ticket("T0001", (2,)), ticket("T0002", (1,)))
    rig.succeed(Rehearse, GREEN)
    asked = rig.decision("A")
    rig.restart()
    rig.succeed(Rehearse, GREEN)
    assert rig.decision("A") == asked


def test_a_merge_worker_waits_for_the_rehearsal_too():
    night = Night(ticket("T0001", isolated=True))
    night.succeed(Rehearse, GREEN)
    night.finish("T0001")
    night.restart()
    delegate(night)
    assert night.launched == ["T0001"]
    night.succeed(Rehearse, GREEN)
    assert night.launched == ["T0001", "T0009"]
