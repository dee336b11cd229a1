import pytest

from tests.rules.rig import BASE, HEAD, Rig, ticket
from tower_tui.model import effects
from tower_tui.model import events as ev
from tower_tui.model.git_facts import BranchFacts, WorkFacts
from tower_tui.model.merge_effects import BuildMerge, CheckWork, InspectBranch
from tower_tui.model.workers import AgentFault, FaultKind, Presence, WorkerStatus

BRANCH = BranchFacts(HEAD, BASE, 1, ("src/T0001.py",))
WORK = WorkFacts(HEAD, "clean", True, "3 passed")


def under_review(**policy):
    rig = Rig(ticket("T0001", isolated=True), reviews=True, verifies=True, **policy)
    rig.finish("T0001")
    rig.succeed(InspectBranch, BRANCH)
    rig.succeed(CheckWork, WORK)
    return rig


def reviewer_is(rig, *events, presence=Presence.GONE, **seen):
    rig.workers[rig.state.jobs["T0001"].reviewer.key] = WorkerStatus(presence, **seen)
    rig.send(*events)


def review(rig, approved, afterwards=WORK):
    verdict = ev.Verdict("T0001", rig.state.jobs["T0001"].reviewer.key, approved, "Handle the empty list")
    reviewer_is(rig, verdict)
    rig.succeed(CheckWork, afterwards)


def test_the_reviewer_gets_the_test_result_and_its_approval_lets_the_merge_go_on():
    rig = under_review()
    (start,) = rig.effects(effects.StartReview)
    assert (start.head, start.test_output, rig.effects(BuildMerge)) == (HEAD, "3 passed", [])
    review(rig, True)
    rig.succeed(InspectBranch, BRANCH)
    assert len(rig.effects(BuildMerge)) == 1


def test_findings_are_a_repair():
    rig = under_review(repairs=1)
    review(rig, False)
    (repair,) = rig.effects(effects.Repair)
    assert (repair.cause, repair.evidence[0].text) == ("review", "Handle the empty list")


@pytest.mark.parametrize("afterwards", [WorkFacts(HEAD, "edited"), WorkFacts(BASE, "clean")])
def test_a_reviewer_that_changed_anything_approves_nothing(afterwards):
    rig = under_review(repairs=1)
    review(rig, True, afterwards)
    assert (rig.open, rig.effects(BuildMerge)) == (["E not-approved"], [])


@pytest.mark.parametrize("ending", [{}, {"presence": Presence.ALIVE, "turn_over": True}])
def test_no_verdict_is_tried_again_and_then_asked_about(ending):
    rig = under_review(repairs=1)
    for _ in range(2):
        reviewer_is(rig, **ending)
        rig.succeed(CheckWork, WORK)
    assert (len(rig.effects(effects.StartReview)), rig.decision("E").problem) == (2, "no-verdict")


def test_a_reviewer_that_was_killed_is_not_replaced():
    rig = under_review(repairs=2)
    rig.send(ev.Kill("T0001"))
    rig.succeed(CheckWork, WORK)
    assert rig.open == ["E not-approved"]


def test_a_reviewer_that_cannot_log_in_stops_the_run():
    rig = under_review(repairs=2)
    reviewer_is(rig, fault=AgentFault(FaultKind.LOGIN, "Please log in"))
    rig.succeed(CheckWork, WORK)
    assert (rig.open, len(rig.effects(effects.StartReview))) == (["agent login"], 1)


def test_a_reviewers_wait_for_a_limit_does_not_count_against_it():
    rig = under_review(ticket_timeout=100)
    reviewer_is(rig, presence=Presence.ALIVE, waits_for_limit=True)
    rig.wait(9000)
    reviewer_is(rig, presence=Presence.ALIVE)
    assert rig.effects(effects.CloseWorker) == []
