import pytest

from tests.rules.rig import BASE, HEAD, Rig, apart, chain, ticket
from tower_tui.model import effects, merge_effects
from tower_tui.model import events as ev
from tower_tui.model.git_facts import BranchFacts, WorkFacts
from tower_tui.model.modes import Mode
from tower_tui.model.records import INVALID, Question, Report
from tower_tui.model.workers import AgentFault, FaultKind

RED, GREEN = WorkFacts("", verified=False, test_output="1 failed"), WorkFacts("", verified=True)


def unreadable(rig):
    rig.write("T0001", status=INVALID, problem="unknown status")
    rig.crash("T0001")


def contradicted(rig):
    rig.write("T0001", status="DONE")
    rig.send(ev.Message("T0001 部分完成"))


SLIPS = {
    "worker-lost": lambda rig: rig.crash("T0001"),
    "unreadable-status": unreadable,
    "partial": lambda rig: rig.finish("T0001", "PARTIAL"),
    "status-mismatch": contradicted,
    "stalled": lambda rig: rig.wait(1201),
}


@pytest.mark.parametrize("cause", SLIPS)
def test_a_slip_is_repaired_ahead_of_other_rows_until_the_repairs_are_used_up(cause):
    rig = Rig(*apart(2), repairs=2)
    for _ in range(2):
        SLIPS[cause](rig)
        rig.restart()
    assert (rig.launched, rig.open, rig.counters.streak) == (["T0001"] * 3, [], ())
    assert (rig.told("repaired", "cause"), rig.told("repaired", "count")) == ([cause] * 2, [1, 2])
    SLIPS[cause](rig)
    assert (len(rig.open), rig.launched[3:], rig.counters.streak) == (1, ["T0002"], ("T0001",))


def test_a_failed_launch_is_repaired():
    rig = Rig(*chain(), repairs=1, countdown=1)
    rig.slow = (effects.Launch,)
    rig.wait(1)
    rig.send(ev.Failed(rig.pending.pop().id, "no such program"))
    (repair,) = rig.effects(effects.Repair)
    assert repair.cause == "launch-failed" and repair.evidence[0].text == "no such program"


def test_the_first_repair_continues_the_conversation_and_the_next_starts_afresh():
    rig = Rig(*chain(), repairs=2)
    rig.crash("T0001", words="out of memory")
    rig.crash("T0001")
    first, second, third = rig.effects(effects.Launch)
    assert (first.continues, second.continues, third.continues) == (None, first.attempt, None)
    assert "out of memory" in [fact.text for fact in rig.effects(effects.Repair)[0].evidence]


def test_a_repair_goes_ahead_of_a_row_above_it():
    rig = Rig(ticket("T0001", (2,)), ticket("T0002"), ticket("T0003"), repairs=1, parallel=2)
    rig.slow = (effects.Repair,)
    rig.crash("T0003")
    rig.finish("T0002")
    rig.succeed(effects.Repair)
    assert rig.launched == ["T0002", "T0003", "T0001", "T0003"]


def test_nothing_is_repaired_outside_yolo():
    rig = Rig(*chain(), mode=Mode.ON, repairs=2)
    rig.send(ev.Dispatch("T0001"))
    rig.crash("T0001")
    assert rig.launched == ["T0001"]


def test_three_tickets_given_up_in_a_row_stop_the_run():
    rig = Rig(*apart(5), repairs=1)
    for name in ("T0001", "T0002", "T0003"):
        rig.crash(name)
        rig.crash(name)
    assert (len(rig.launched), rig.told("decision", "kind").count("B-2")) == (6, 1)


def test_one_ticket_that_keeps_failing_counts_once_and_a_success_resets_the_count():
    rig = Rig(*apart(), repairs=1, auto_renew=True)
    for _ in range(4):
        rig.finish("T0001", "FAILED")
    assert (rig.counters.streak, rig.launched[4:]) == (("T0001",), ["T0002"])
    rig.finish("T0002")
    assert rig.counters.streak == ()


@pytest.mark.parametrize("kind", [FaultKind.LOGIN, FaultKind.BILLING])
def test_an_agent_that_cannot_work_stops_the_run_at_once_and_costs_no_repair(kind):
    rig = Rig(*apart(), repairs=2)
    rig.crash("T0001", fault=AgentFault(kind, "Please run /login"))
    assert (rig.open, rig.launched, rig.told("repaired")) == ([f"agent {kind}"], ["T0001"], [])
    rig.answer("agent", "A")
    assert rig.launched == ["T0001", "T0001"]


@pytest.mark.parametrize(
    "message", [ev.Message("all done!", "T0001"), ev.Message("T0002 完成", "T0001"), ev.Message("T0001 ok")]
)
def test_an_odd_report_from_a_known_worker_is_only_logged(message):
    rig = Rig(*chain(), repairs=1)
    rig.send(message)
    assert (rig.open, rig.told("ignored", "text")) == ([], [message.text])


def test_an_odd_message_from_nobody_still_stops_the_run():
    rig = Rig(*chain(), repairs=1)
    rig.send(ev.Message("all done!"))
    assert rig.open == ["A bad-report"]


def test_a_report_of_success_never_outweighs_the_file():
    rig = Rig(*chain(), repairs=1)
    rig.write("T0001", status="BLOCKED")
    rig.send(ev.Message("T0001 完成"))
    assert (rig.open, rig.launched) == (["failed blocked"], ["T0001"])


def test_a_question_that_waits_for_a_person_frees_its_slot():
    rig = Rig(*apart(), repairs=1)
    rig.write("T0001", question_open=True, report=Report(questions=(Question("Q-1", "Which?"),)))
    rig.send()
    assert (rig.open, rig.launched) == (["question asked"], ["T0001", "T0002"])


def test_a_noted_suggestion_holds_nothing():
    rig = Rig(*chain(), notes_suggestions=True)
    rig.suggest("T0001", "Open another ticket")
    rig.finish("T0001")
    rig.finish("T0002")
    assert (rig.state.run.complete, rig.counters.breakpoints["C"], rig.open[0]) == (True, 1, "C suggestion")


def test_a_worker_that_shows_a_step_has_started_though_its_ticket_is_pending():
    rig = Rig(*chain())
    rig.see("T0001", step="Edit a.py")
    rig.wait(200)
    assert rig.open == []


def test_work_done_in_place_is_tested_before_anything_builds_on_it():
    rig = Rig(*chain(), verifies=True, repairs=1)
    rig.finish("T0001")
    rig.succeed(merge_effects.CheckWork, RED)
    assert rig.effects(effects.Repair)[0].evidence[0].text == "1 failed"
    rig.finish("T0001")
    assert rig.launched == ["T0001", "T0001"]
    rig.succeed(merge_effects.CheckWork, GREEN)
    assert rig.launched[-1] == "T0002"


@pytest.mark.parametrize(("letter", "launched"), [("A", "T0002"), ("D", "T0001")])
def test_red_tests_in_place_are_a_decision(letter, launched):
    rig = Rig(*chain(), verifies=True)
    rig.finish("T0001")
    rig.succeed(merge_effects.CheckWork, RED)
    assert (rig.open, rig.launched) == (["E not-green"], ["T0001"])
    rig.answer("E", letter)
    assert rig.launched == ["T0001", launched]


def test_the_tests_wait_until_no_other_worker_shares_the_checkout():
    rig = Rig(*apart(), verifies=True, parallel=2)
    rig.finish("T0001")
    assert (rig.pending, rig.launched) == ([], ["T0001", "T0002"])
    rig.finish("T0002")
    rig.succeed(merge_effects.CheckWork, GREEN)
    rig.succeed(merge_effects.CheckWork, GREEN)
    assert rig.launched[-1] == "T0003"


def test_a_ticket_in_the_merge_queue_gets_back_the_status_that_a_reset_took():
    rig = Rig(ticket("T0001", isolated=True), repairs=1)
    rig.finish("T0001")
    rig.write("T0001", status="PENDING")
    rig.succeed(merge_effects.InspectBranch, BranchFacts(HEAD, BASE, 1, ("src/T0001.py",)))
    assert (rig.status("T0001"), rig.launched) == ("DONE", ["T0001"])
