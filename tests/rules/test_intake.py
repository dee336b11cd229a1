import pytest

from tests.rules.rig import Rig, chain, ticket
from tower_tui.model import effects
from tower_tui.model import events as ev
from tower_tui.model.modes import Mode
from tower_tui.tickets.control_tower import history_text


def three():
    return ticket("T0001"), ticket("T0002"), ticket("T0003")


def test_every_decision_that_applies_is_raised_in_order():
    rig = Rig(ticket("T0001", renew_count=1), max_retries=1)
    rig.suggest("T0001", "建議另開工單")
    rig.write("T0001", status="FAILED")
    rig.send(ev.Message("T0001 完成"))
    assert rig.open == ["A status-mismatch", "B-1 renewed", "B-2 streak", "C suggestion", "failed failed"]


@pytest.mark.parametrize(
    ("status", "streak"), [("BLOCKED", ("T0001", "T0002")), ("PARTIAL", ()), ("DONE", ()), ("FIXED", ())]
)
def test_the_streak_spans_tickets(status, streak):
    rig = Rig(*three())
    rig.finish("T0001", "FAILED")
    rig.finish("T0002", status)
    assert rig.counters.streak == streak


def test_a_ticket_that_had_failed_before_the_run_raises_its_decision_and_leaves_the_streak():
    rig = Rig(ticket("T0001", status="BLOCKED"), ticket("T0002", (1,)))
    assert (rig.open, rig.counters.streak, rig.launched) == (["failed blocked"], (), [])


@pytest.mark.parametrize("status", ["FAILED", "PARTIAL"])
@pytest.mark.parametrize(
    ("letter", "written", "next_up"), [("A", "PENDING", "T0001"), ("B", "DONE", "T0002"), ("D", "ABANDONED", "T0002")]
)
def test_an_unfinished_ticket_can_be_renewed_accepted_or_abandoned(status, letter, written, next_up):
    rig = Rig(*chain())
    rig.finish("T0001", status)
    rig.answer(status.lower(), letter)
    assert (rig.status("T0001"), rig.launched, rig.open) == (written, ["T0001", next_up], [])


def test_a_decision_is_answered_once():
    rig = Rig(*chain())
    rig.finish("T0001", "FAILED")
    answer = ev.Answer(rig.decision("failed").id, "A", "Use the new API.")
    rig.send(answer, answer)
    assert [renew.instructions for renew in rig.effects(effects.Renew)] == ["Use the new API."]
    assert rig.told("refused", "reason") == ["not-open"]


@pytest.mark.parametrize(("letter", "launches", "hold"), [("A", 3, None), ("B", 2, "paused"), ("C", 2, None)])
def test_failures_in_a_row_pause_even_an_unattended_run(letter, launches, hold):
    rig = Rig(*three(), max_retries=2, unattended=True)
    rig.finish("T0001", "FAILED")
    rig.finish("T0002", "BLOCKED")
    assert len(rig.launched) == 2
    rig.answer("B-2", letter)
    assert (len(rig.launched), rig.state.run.hold) == (launches, hold)


@pytest.mark.parametrize(
    ("letter", "status", "hold"), [("A", "DONE", None), ("B", "PARTIAL", "paused"), ("C", "PARTIAL", None)]
)
def test_a_ticket_renewed_too_often_can_be_accepted_or_split(letter, status, hold):
    rig = Rig(ticket("T0001", renew_count=3), ticket("T0002", (1,)))
    rig.finish("T0001", "PARTIAL")
    rig.answer("B-1", letter)
    assert (rig.status("T0001"), rig.state.run.hold) == (status, hold)
    assert rig.told("decision", "kind") == ["B-1", "partial"]


@pytest.mark.parametrize(
    ("status", "limit", "renews", "still_open"),
    [
        ("FAILED", 3, 1, []),
        ("BLOCKED", 3, 0, ["failed blocked"]),
        ("FAILED", 1, 0, ["B-2 streak", "failed failed"]),
        ("FAILED", 0, 0, ["failed failed"]),
    ],
)
def test_auto_renew_is_for_a_failed_ticket_within_the_limit(status, limit, renews, still_open):
    rig = Rig(*chain(), auto_renew=True, max_retries=limit)
    rig.finish("T0001", status)
    assert (len(rig.effects(effects.Renew)), rig.open) == (renews, still_open)


@pytest.mark.parametrize(("letter", "rows", "plans"), [("A", 1, 0), ("B", 0, 1), ("C", 0, 0)])
def test_each_answer_to_a_suggestion_goes_on(letter, rows, plans):
    rig = Rig(*chain())
    rig.suggest("T0001", "- 建議另開工單")
    rig.finish("T0001")
    assert rig.launched == ["T0001"]
    rig.answer("C", letter)
    assert (len(rig.effects(effects.AddRow)), len(rig.effects(effects.OpenPlan))) == (rows, plans)
    assert rig.launched == ["T0001", "T0002"]


def test_after_a_renew_only_a_new_suggestion_is_raised():
    rig = Rig(*chain(), auto_renew=True)
    rig.suggest("T0001", "old")
    rig.finish("T0001", "FAILED")
    rig.answer("C", "C")
    rig.suggest("T0001", "old", "new")
    rig.finish("T0001")
    assert rig.decision("C").text == "suggestion: new"


@pytest.mark.parametrize("isolated", [False, True])
def test_unattended_a_suggestion_holds_only_its_ticket_and_its_dependants(isolated):
    rig = Rig(ticket("T0001", isolated=isolated), ticket("T0002", (1,)), ticket("T0003"), unattended=True)
    rig.suggest("T0001", "建議另開工單")
    rig.finish("T0001")
    assert (rig.launched, rig.pending) == (["T0001", "T0003"], [])


@pytest.mark.parametrize(("letter", "taken_in"), [("A", ["T0001"]), ("B", [])])
def test_outside_yolo_intake_is_a_decision(letter, taken_in):
    rig = Rig(*chain(), mode=Mode.ON)
    rig.send(ev.Dispatch("T0001"))
    rig.finish("T0001")
    rig.answer("intake", letter)
    assert (rig.told("taken_in"), rig.open, rig.launched) == (taken_in, [], ["T0001"])


def test_going_back_to_ask_ends_the_run_and_keeps_the_failure_in_view():
    rig = Rig(*chain())
    rig.finish("T0001", "FAILED")
    rig.answer("failed", "C")
    (fold,) = rig.effects(effects.FoldHistory)
    assert (fold.complete, fold.counters.dispatched) == (False, 1)
    assert (rig.state.run.mode, rig.open) == ("ask", ["failed failed"])


def test_the_history_has_a_line_for_each_thing_that_happened():
    rig = Rig(*chain())
    rig.send(ev.Message("搞定了\n## 假標題"), ev.Stop(), ev.Resume())
    rig.answer("A", "D")
    rig.finish("T0001", "FAILED")
    lines = list(filter(None, map(history_text.entry, rig.log)))
    tags = " ".join(line[: line.index("]") + 1] for line in lines)
    assert tags == "[啟動] [派發] [斷點 A] [使用者中斷] [恢復] [補充] [完成] [補充]"
    assert not any("\n" in line for line in lines)
    assert history_text.counter_lines(rig.counters, 3)[:4] == [
        "連續 FAILED／BLOCKED: 1 / 3",
        "最近 FAILED／BLOCKED 工單: T0001",
        "本 session yolo 派發工單數: 1",
        "本 session 斷點觸發: A×1, B×0, C×0, D×0, E×0, 使用者中斷×1",
    ]
