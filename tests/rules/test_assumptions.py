"""Answers that the tower assumes, overruling them, and undoing a ticket alone."""

from dataclasses import replace

import pytest

from tests.rules.merge.test_queue import isolated_chain, land, look, places
from tests.rules.rig import HEAD, MERGED, QUESTION
from tests.rules.test_merges import SOUND
from tests.rules.test_questions import asking
from tower_tui.model import effects
from tower_tui.model import events as ev
from tower_tui.model import merge_effects as fx
from tower_tui.model.git_facts import Conflicted, Landed, Replayed, TargetMove, TargetProof
from tower_tui.model.records import Report
from tower_tui.rules.dispatch.readiness import Readiness

NIGHT = {"assumes": True, "unattended": True, "flags_extra_files": True}
TASTE = replace(QUESTION, paths=(), needs_person=True)
MORE_FILES = replace(QUESTION, options=(("A", "No"), ("B", "Yes")), paths=("index.py",), asks_for_files=True)


def merged_on_an_assumption(dependant_too=True):
    rig = isolated_chain(**NIGHT)
    rig.write("T0001", status="IN_PROGRESS", question_open=True, report=Report(questions=(TASTE,)))
    rig.send()
    rig.write("T0001", question_open=False)
    land(rig)
    if dependant_too:
        land(rig, "T0002")
    return rig


def revert(rig, count):
    rig.succeed(fx.BuildReplay, Replayed(replace(SOUND, verified=True), (HEAD,) * count))
    rig.succeed(fx.LandReplay, Landed(MERGED))


def test_an_assumption_holds_nothing_and_is_confirmed_with_its_own_letter():
    rig = merged_on_an_assumption()
    assert rig.told("answered", "assumed") == [True] and rig.state.run.complete
    assert [each.action for each in rig.decision("assumption").options] == ["confirm", "overrule", "free-text"]
    rig.answer("assumption", "A")
    assert (rig.told("confirmed", "answer"), places(rig)) == (["[A] csv"], ["merged", "merged"])


@pytest.mark.parametrize(
    "changes",
    [
        {"cannot_be_assumed": True},
        {"recommended": None},
        {"paths": (".github/workflows/ci.yml",)},
        {"paths": ("../other/app.py",)},
        {"paths": ("/etc/hosts",)},
        {"paths": (".git/hooks/pre-commit",)},
    ],
    ids=str,
)
def test_what_waits_for_the_operator(changes):
    for question in (TASTE, replace(MORE_FILES, options=TASTE.options)):
        rig = asking(replace(question, **changes), **NIGHT)
        assert (rig.open, rig.told("answered")) == (["question asked"], [])


@pytest.mark.parametrize(("is_grave", "buttons"), [(True, []), (False, ["A", "B"])])
def test_a_phone_cannot_answer_what_could_not_be_taken_back(is_grave, buttons):
    rig = asking(replace(TASTE, recommended=None, cannot_be_assumed=is_grave), **NIGHT)
    assert [each.letter for each in rig.decision("question").phone_options] == buttons


@pytest.mark.parametrize(
    ("changes", "answer"),
    [({}, "[A] No"), ({"recommended": None}, "[B] Yes"), ({"recommended": None, "options": ()}, "Yes. The")],
)
def test_a_question_that_only_asks_for_more_files_is_answered_and_is_no_assumption(changes, answer):
    question = replace(MORE_FILES, **changes)
    for assumes in (True, False):
        rig = asking(question, **NIGHT | {"assumes": assumes})
        assert rig.told("answered", "answer")[0].startswith(answer) and rig.open == []
    assert asking(question, assumes=True).open == ["question asked"]
    assert asking(question, flags_extra_files=True, settles_questions=False).open == ["question asked"]


def test_overruling_undoes_the_ticket_with_its_dependants_and_does_them_again():
    rig = merged_on_an_assumption()
    rig.answer("assumption", "B")
    assert (places(rig), rig.told("overruled")) == (["undoing", "undoing"], [])
    revert(rig, 2)
    [(label, reply)] = rig.effects(effects.Renew)[0].replies
    assert (label, reply.choice, reply.replaces) == ("Q-1", "[B] regex", "[A] csv")
    assert (rig.told("overruled"), rig.launched[2:], rig.open) == (["T0001"], ["T0001"], [])


def test_an_assumption_is_asked_again_if_its_undo_is_given_up():
    rig = merged_on_an_assumption()
    rig.answer("assumption", "C", "tabs")
    rig.succeed(fx.BuildReplay, Conflicted("T0001", ("a.txt",)))
    rig.answer("undo", "B")
    assert "assumption assumed" in rig.open and not rig.told("overruled")


def test_an_overrule_lets_a_running_dependant_finish_and_then_undoes_both():
    rig = merged_on_an_assumption(dependant_too=False)
    rig.answer("assumption", "B")
    assert (places(rig)[0], rig.open, rig.told("refused"), len(rig.told("notice"))) == ("merged", [], [], 1)
    assert Readiness(rig.state, rig.world).unmet(rig.world.view.rows[1]) == ("1",)
    land(rig, "T0002")
    assert places(rig) == ["undoing", "undoing"] and not rig.state.run.complete
    revert(rig, 2)
    assert (rig.told("overruled"), rig.launched[2:], rig.open) == (["T0001"], ["T0001"], [])


def test_killing_the_dependant_lets_the_overrule_begin():
    rig = merged_on_an_assumption(dependant_too=False)
    rig.answer("assumption", "B")
    rig.send(ev.Kill("T0002"))
    assert places(rig)[0] == "undoing"


def test_overruling_a_running_ticket_ends_its_worker_and_renews_it():
    rig = asking(TASTE, **NIGHT)
    rig.answer("assumption", "B")
    assert rig.effects(effects.CloseWorker) and rig.launched == ["T0001", "T0001"]
    assert rig.effects(effects.Renew)[0].replies[0][1].letter == "B"


def test_a_ticket_is_undone_alone_even_while_its_dependant_runs():
    rig = isolated_chain()
    land(rig)
    rig.send(ev.Undo("T0001", alone=True))
    revert(rig, 1)
    assert (rig.told("undone"), rig.open, rig.state.jobs["T0002"].phase) == (["T0001"], ["undo undone"], "running")


def test_if_the_tests_fail_without_it_the_dependants_can_go_too():
    rig = isolated_chain()
    land(rig)
    land(rig, "T0002")
    rig.send(ev.Undo("T0001", "with tabs", alone=True))
    rig.succeed(fx.BuildReplay, Replayed(replace(SOUND, verified=False), (HEAD,)))
    assert (rig.open, places(rig)[1], rig.told("undone")) == (["undo not-green"], "merged", [])
    rig.answer("undo", "C")
    revert(rig, 2)
    assert rig.told("undone") == ["T0001", "T0002"] and rig.effects(effects.Renew)[0].instructions == "with tabs"


def test_our_own_revert_is_not_taken_for_anothers_after_a_crash():
    rig = isolated_chain()
    land(rig)
    rig.send(ev.Undo("T0001", alone=True))
    rig.succeed(fx.BuildReplay, Replayed(replace(SOUND, verified=True), (HEAD,)))
    rig.world = replace(rig.world, policy=replace(rig.world.policy, verifies=False))
    look(rig, HEAD)
    rig.restart()
    rig.succeed(fx.SurveyTarget, TargetMove(changes_product=True))
    rig.succeed(fx.ProveTarget, TargetProof(gone=("T0001",)))
    rig.succeed(fx.LandReplay, Landed(HEAD))
    assert (rig.open, rig.told("undone")) == (["undo undone"], ["T0001"])
