"""Whose fault a red merge is, and what is logged of each proof."""

from tests.rules.merge.test_queue import isolated_chain, land
from tests.rules.rig import BASE, HEAD, MERGED
from tests.rules.test_merges import pending
from tower_tui.model import effects
from tower_tui.model import merge_effects as fx
from tower_tui.model.git_facts import RedTarget, TargetProof
from tower_tui.model.proof import Proof


def red_night(**candidate):
    rig = isolated_chain(overnight=True, repairs=2)
    rig.finish("T0001")
    rig.build(verified=False, **candidate)
    return rig


def test_a_red_target_costs_no_repair_and_its_merges_go_on_once_it_passes():
    rig = red_night(red_target=RedTarget(BASE, "no database"))
    assert (rig.open, rig.launched, rig.told("proof")) == (["target not-green"], ["T0001"], [])
    rig.answer("target", "A")
    rig.succeed(fx.ProveTarget, TargetProof(verified=True))
    assert (pending(rig), rig.told("target_moved")) == ([fx.InspectBranch], [])


def test_going_on_with_a_red_target_excuses_just_the_tests_that_it_names():
    rig = red_night(red_target=RedTarget(BASE, "", tests=("test_db",)))
    rig.answer("target", "B")
    assert rig.state.rehearsal.known.tests == ("test_db",)


def test_going_on_with_a_red_target_that_names_no_tests_asks_about_each_merge_and_repairs_none():
    rig = red_night(red_target=RedTarget(BASE, ""))
    rig.answer("target", "B")
    rig.build(verified=False, red_target=RedTarget(BASE, ""))
    assert (rig.open, rig.launched) == (["E not-green"], ["T0001"])
    rig.answer("E", "E")
    assert pending(rig) == [fx.InspectBranch]


def test_a_repair_for_tests_that_were_switched_off_names_them_first_and_starts_from_the_target():
    rig = red_night(proof=Proof("T0001", MERGED, False, switched_off=("test_add",)))
    (repair,) = rig.effects(effects.Repair)
    assert (repair.cause, repair.evidence[0].text) == ("tests-switched-off", "test_add")
    assert [each.catches_up for each in rig.effects(fx.MakeWorktree)] == [False, True]
    assert rig.told("proof", "verified") == [False]


def test_new_tests_are_not_tried_at_the_cost_of_a_change_that_leaves_the_old_ones_alone():
    rig = isolated_chain()
    land(rig, proof=Proof("T0001", HEAD, True, added_tests=("test_new",)))
    assert rig.told("proof", "added_tests") == [("test_new",)] and not rig.effects(fx.TryNewTests)


def test_known_failures_outlast_a_start_that_does_not_rehearse():
    rig = red_night(red_target=RedTarget(BASE, "", tests=("test_db",)))
    rig.answer("target", "B")
    rig.restart()
    assert rig.state.rehearsal.known.tests == ("test_db",)
