import pytest
from hypothesis import given
from hypothesis import strategies as st

from tower_tui.model.report_syntax import MAX_BYTES
from tower_tui.ui.input.gate import Disarm, Gate, Replay, TypedLine, TypedStop
from tower_tui.ui.input.typing_bursts import Stroke

REPORT = "CP-T0113 完成"
ARROW = "↓"
MACHINE, HAND = 0.0001, 0.15


class Keyboard:
    """Drives a gate on a made-up clock, with a timer that is always on time."""

    def __init__(self, in_field=False):
        self.gate, self.in_field, self.now, self.verdicts = Gate(), in_field, 0.0, []

    def wait(self, seconds=5.0):
        self.now += seconds
        while self.gate.deadline is not None and self.gate.deadline <= self.now:
            self.verdicts += self.gate.expire(self.gate.deadline, in_field=self.in_field)
        return self

    def type(self, keys, pace=MACHINE, after=None):
        for index, key in enumerate(keys):
            self.wait(pace if index or after is None else after)
            stroke = Stroke(key, self.now, "" if key == ARROW else key)
            self.verdicts += self.gate.press(stroke, in_field=self.in_field)
        return self

    def enter(self, after=0.25):
        return self.type("\n", after=after)

    def paste(self, text):
        self.verdicts += self.gate.paste(text, self.now, text, in_field=self.in_field)
        return self

    @property
    def keys(self):
        return "".join(verdict.event for verdict in self.verdicts if isinstance(verdict, Replay))

    def outcome(self):
        """The keys that reached the screen, and the lines taken out."""
        self.wait()
        return self.keys, [verdict.text for verdict in self.verdicts if isinstance(verdict, TypedLine)]


@pytest.fixture(params=[False, True], ids=["on a screen", "in a field"])
def anywhere(request):
    return Keyboard(in_field=request.param)


@pytest.mark.parametrize("delay", [0, 0.25, 1.5, 60])
@pytest.mark.parametrize("enters", ["", "\n", "\n\n"])
def test_a_report_is_taken_out_with_its_enters(anywhere, delay, enters):
    assert anywhere.type(REPORT).type(enters, after=delay).outcome() == ("", [REPORT])


def test_a_report_disarms_before_it_is_passed_on(anywhere):
    assert anywhere.type(REPORT).wait(0.04).verdicts == [Disarm(), TypedLine(REPORT)]


def test_glued_reports_are_one_line(anywhere):
    assert anywhere.type("T0001 提問T0002 完成").enter().outcome() == ("", ["T0001 提問T0002 完成"])


def test_each_of_two_reports_has_its_enter_swallowed_though_the_operator_types_on(anywhere):
    anywhere.type(REPORT).type("T0002 失敗", after=0.1).type("x\ny\nz\n", pace=0.06)
    assert anywhere.outcome() == ("xyz\n", [REPORT, "T0002 失敗"])


@pytest.mark.parametrize("cut", range(1, len(REPORT)))
def test_a_report_may_arrive_in_two_pieces(anywhere, cut):
    anywhere.type(REPORT[:cut]).type(REPORT[cut:], after=0.6 if cut > 1 else 0.08).enter()
    assert anywhere.outcome() == ("", [REPORT])


@pytest.mark.parametrize("text", [REPORT, "T0001 部分完成", "T0001 完成 好了", "T0001 done", "我覺得 T0001 完成"])
@pytest.mark.parametrize("pace", [0.02, 0.06, 0.5])
def test_slow_delivery_keeps_a_message_whole(text, pace):
    assert Keyboard().type(text + "\n", pace).outcome() == ("", [text])


@pytest.mark.parametrize("text", ["搞定了", "好", "all done", "ok", "T0001", "T0001完成", " T0001 完成", "please stop"])
def test_any_other_burst_is_passed_on_as_it_came(text):
    assert Keyboard().type(text).enter().outcome() == ("", [text])


def test_a_malformed_message_does_not_spoil_the_report_after_it():
    assert Keyboard().type("搞定了").type(REPORT, after=0.1).outcome() == ("", ["搞定了", REPORT])


@pytest.mark.parametrize("gap", [0.005, 0.1])
@pytest.mark.parametrize("key", ["c", "A", "1"])
def test_keys_that_land_beside_a_report_stay_the_operators(anywhere, key, gap):
    anywhere.type(key).type("T0001 完成", after=gap).type("j", after=gap).enter()
    assert anywhere.outcome() == (key + "j", ["T0001 完成"])


def test_the_operators_enter_passes_once_the_machines_has_come(anywhere):
    assert anywhere.type(REPORT).enter().enter(after=2).outcome() == ("\n", [REPORT])


def test_an_enter_that_never_came_is_forgotten_when_the_operator_acts(anywhere):
    assert anywhere.type(REPORT).wait().type(ARROW).enter().outcome() == (ARROW + "\n", [REPORT])


def test_only_one_late_enter_is_swallowed(anywhere):
    assert anywhere.type(REPORT).enter(after=9).enter(after=2).outcome() == ("\n", [REPORT])


@pytest.mark.parametrize(
    ("keys", "pace"),
    [("c\n", MACHINE), ("jjjj", MACHINE), ("j" * 200, 0.025), ("jk", 0.02), ("：", HAND), ("AB-", HAND)],
)
def test_fast_or_stray_keys_are_the_operators(keys, pace):
    assert Keyboard().type(keys, pace).outcome() == (keys, [])


def test_a_letter_waits_a_moment_and_an_arrow_not_at_all(anywhere):
    assert anywhere.type(ARROW).keys == ARROW
    assert anywhere.type("p").wait(0.031).keys == ARROW + "p"


def test_a_held_key_acts_while_it_is_held(anywhere):
    assert anywhere.type("j" * 10, pace=0.02).keys == "j" * 9


@pytest.mark.parametrize("text", ["T0113", "請確認 T0113 完成", "T0113 完成了嗎", "搞定了", "停", "stop"])
def test_a_field_gets_every_burst_and_paste_but_a_whole_report(text):
    assert Keyboard(in_field=True).type(text).enter().outcome() == (text + "\n", [])
    assert Keyboard(in_field=True).paste(text).enter().outcome() == (text + "\n", [])


def test_a_field_gets_a_report_typed_by_hand():
    keyboard = Keyboard(in_field=True).type("T0113 ", HAND).type("完成", after=HAND).enter()
    assert keyboard.outcome() == ("T0113 完成\n", [])


def test_a_pasted_report_is_taken_out(anywhere):
    assert anywhere.paste(REPORT + "\r\n").enter().outcome() == ("", [REPORT])


@pytest.mark.parametrize("word", ["stop", "STOP", "Abort", "停", "stop ", "stpo\b\bop", "cstop"])
@pytest.mark.parametrize("pace", [0.05, HAND, 30])
def test_a_stop_word_typed_by_hand_stops_once_and_its_enter_is_swallowed(word, pace):
    keyboard = Keyboard().type(word + "\n", pace)
    assert keyboard.verdicts[-2:] == [Disarm(), TypedStop()]
    assert not any(isinstance(verdict, TypedLine) or verdict == Replay("\n") for verdict in keyboard.verdicts)


@pytest.mark.parametrize("word", ["stop", "ABORT", "停"])
def test_a_stop_word_in_a_burst_or_a_paste_presses_nothing(word):
    for keyboard in Keyboard().type(word + "\n\n"), Keyboard().paste(word).enter(), Keyboard().paste(word + "\n"):
        assert keyboard.wait().verdicts == [Disarm(), TypedStop()]


@given(st.lists(st.sampled_from([MACHINE, 0.015, 0.029, 0.031, 0.3]), min_size=6, max_size=6))
def test_a_stop_word_stops_at_any_uneven_pace(gaps):
    keyboard = Keyboard()
    for key, gap in zip("abort\n", gaps, strict=True):
        keyboard.type(key, gap)
    assert keyboard.outcome()[1] == [] and keyboard.verdicts[-1] == TypedStop()


def test_a_report_in_the_middle_of_a_stop_word_loses_neither():
    keyboard = Keyboard().type("st", HAND).type(REPORT, after=HAND).enter().type("op\n", HAND)
    assert keyboard.outcome() == ("stop", [REPORT]) and keyboard.verdicts[-1] == TypedStop()


def test_the_nudge_to_continue_and_its_enter_go_nowhere():
    assert Keyboard().type("繼續").enter().outcome() == ("", [])


def test_a_timer_that_fires_late_waits_for_keys_still_unread():
    keyboard = Keyboard().type("a")
    assert keyboard.gate.expire(3.0, in_field=False) == []
    assert keyboard.type("ll done").outcome() == ("", ["all done"])


def test_a_timer_that_is_always_late_still_lets_a_key_through():
    gate = Keyboard().type("a").gate
    assert [gate.expire(now, in_field=False) for now in (1.0, 2.0)] == [[], [Replay("a")]]


@pytest.mark.parametrize("character", ["x", "完"])
def test_an_overlong_line_is_cut_just_past_the_limit(character):
    text = character * (MAX_BYTES + 100)
    for keyboard in Keyboard().type(text), Keyboard().paste(text):
        keys, [line] = keyboard.outcome()
        assert keys == "" and MAX_BYTES < len(line.encode()) <= MAX_BYTES + 4


@given(st.text("abT01- 是", max_size=12), st.text("abT01- 是", max_size=12), st.sampled_from([0.04, 0.15, 2]))
def test_a_report_in_the_middle_of_typing_leaves_both_intact(before, rest, pace):
    keyboard = Keyboard(in_field=True).type(before, 0.15).type("T0001 完成", after=pace).enter().type(rest, pace)
    assert keyboard.outcome() == (before + rest, ["T0001 完成"])
