import pytest

from tests.rules.rig import Rig, chain, ticket
from tower_tui.model import events as ev
from tower_tui.model import report_syntax
from tower_tui.model.modes import Mode
from tower_tui.model.workers import Presence

MALFORMED = [
    "T0001完成",
    "搞定了",
    "我覺得 T0001 完成",
    "T0001 完成 好了",
    "提問T0001 提問",
    " T0001 完成",
    "t0001 完成",
]


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("T0001 完成\r\n", {"T0001": "完成"}),
        ("CP-T0113\t部分完成", {"CP-T0113": "部分完成"}),
        ("T0715 提問T0715 提問", {"T0715": "提問"}),
        ("T0001 提問 T0002 失敗T0001 完成", {"T0001": "完成", "T0002": "失敗"}),
    ],
)
def test_each_ticket_of_a_message_counts_once_by_its_last_word(message, words):
    assert report_syntax.parse(message) == words


@pytest.mark.parametrize("message", [*MALFORMED, "T0001 完成" * 9000], ids=range(len(MALFORMED) + 1))
def test_anything_else_is_breakpoint_a(message):
    rig = Rig(*chain())
    rig.send(ev.Message(message))
    assert (rig.open, rig.counters.breakpoints["A"]) == (["A bad-report"], 1)


def test_outside_yolo_a_malformed_report_is_only_shown():
    rig = Rig(*chain(), mode=Mode.ASK)
    rig.send(ev.Message("搞定了"))
    assert (rig.open, rig.told("ignored", "text")) == ([], ["搞定了"])


@pytest.mark.parametrize(("line", "stops"), [("停", True), (" Abort ", True), ("STOP", True), ("stop it", False)])
def test_a_stop_word_is_a_whole_line(line, stops):
    assert report_syntax.is_stop(line) is stops


def test_a_repeated_report_and_bats_nudge_do_nothing():
    rig = Rig(*chain())
    rig.finish("T0001")
    rig.send(ev.Message("T0001 完成"), ev.Message("繼續"))
    assert (rig.told("taken_in"), rig.launched, rig.open) == (["T0001"], ["T0001", "T0002"], [])


def test_a_late_repeat_is_not_taken_for_the_next_attempts_report():
    rig = Rig(*chain(), auto_renew=True)
    rig.finish("T0001", "FAILED")
    rig.send(ev.Message("T0001 需要協助"))
    rig.wait(10)
    assert rig.open == []


def test_a_missing_prefix_is_supplied_and_logged():
    rig = Rig(ticket("LB-T0184"))
    rig.write("LB-T0184", status="DONE")
    rig.send(ev.Message("T0184 完成"))
    assert rig.told("taken_in") == rig.told("prefix_missing") == ["LB-T0184"]


@pytest.mark.parametrize(("reported", "reason"), [("T0184", "ambiguous-ticket"), ("T0999", "unknown-ticket")])
def test_an_id_that_fits_two_tickets_or_none_is_never_guessed(reported, reason):
    rig = Rig(ticket("LB-T0184"), ticket("CP-T0184"))
    rig.send(ev.Message(f"{reported} 完成"))
    assert rig.open == [f"A {reason}"]


@pytest.mark.parametrize(("status", "still_open"), [("DONE", []), ("IN_PROGRESS", ["A status-mismatch"])])
def test_a_file_has_five_seconds_to_catch_up_with_its_report(status, still_open):
    rig = Rig(*chain())
    rig.send(ev.Message("T0001 完成"))
    rig.wait(4)
    rig.write("T0001", status=status)
    assert rig.open == []
    rig.wait(1)
    assert rig.open == still_open


def test_with_no_report_a_finished_ticket_is_taken_in_at_exit_or_after_the_grace():
    rig = Rig(*chain())
    rig.write("T0001", status="DONE")
    rig.see("T0001", Presence.GONE)
    rig.write("T0002", status="DONE")
    rig.send()
    rig.wait(119)
    assert rig.told("taken_in", "cue") == ["exit"]
    rig.wait(1)
    assert rig.told("taken_in", "cue") == ["exit", "grace"]


@pytest.mark.parametrize(
    ("letter", "taken_in", "mode"), [("A", ["DONE"], "yolo"), ("B", ["FAILED"], "yolo"), ("C", [], "ask")]
)
def test_a_malformed_report_holds_back_intake_until_it_is_answered(letter, taken_in, mode):
    rig = Rig(*chain())
    rig.send(ev.Message("搞定了"))
    rig.write("T0001", status="PARTIAL")
    rig.see("T0001", Presence.GONE)
    assert rig.told("taken_in") == []
    rig.answer("A", letter)
    assert (rig.told("taken_in", "status"), rig.state.run.mode) == (taken_in, mode)


def test_accepting_a_ticket_whose_worker_is_at_work_asks_once_more():
    rig = Rig(*chain())
    rig.send(ev.Message("T0001 完成"))
    rig.wait(5)
    rig.answer("A", "A")
    assert (rig.open, rig.status("T0001"), rig.counters.breakpoints["A"]) == (["A worker-alive"], "PENDING", 1)
    rig.answer("A", "A")
    assert rig.status("T0001") == "DONE"


def test_with_several_tickets_running_the_operator_says_which_is_accepted():
    rig = Rig(ticket("T0001"), ticket("T0002"), parallel=2)
    rig.write("T0002", status="PARTIAL")
    rig.send(ev.Message("搞定了"))
    rig.answer("A", "A")
    assert rig.told("refused", "reason") == ["needs-ticket"]
    rig.answer("A", "A", ticket="T0002")
    assert rig.status("T0002") == "DONE"


def test_a_dismissed_mismatch_is_not_raised_again_by_a_repeat():
    rig = Rig(*chain())
    rig.write("T0001", status="FAILED")
    rig.send(ev.Message("T0001 完成"))
    assert rig.open == ["A status-mismatch", "failed failed"]
    rig.answer("A", "D")
    rig.send(ev.Message("T0001 完成"))
    assert rig.open == ["failed failed"]


def test_a_ticket_accepted_before_its_turn_is_not_launched():
    rig = Rig(ticket("T0001"), mode=Mode.ASK)
    rig.send(ev.Pause(), ev.SetMode(Mode.YOLO))
    rig.send(ev.Message("T0001 完成"), ev.Resume())
    rig.answer("A", "A")
    assert (rig.status("T0001"), rig.counters.dispatched) == ("DONE", 0)
