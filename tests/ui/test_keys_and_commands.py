"""What may be a key, and what a command line means."""

import pytest

from tests.ui.fake_session import FakeSession
from tower_tui.errors import TowerError
from tower_tui.model.events import Dispatch, Kill, Message, Pause, RenewTicket, Resume, SetMode, Skip, Stop, Tell, Undo
from tower_tui.model.modes import Mode
from tower_tui.ui.app import run_dashboard
from tower_tui.ui.input import commands, keymap
from tower_tui.wording import Language


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("*pause", Pause()),
        (" ＊Resume ", Resume()),
        ("**continue", Resume()),
        ("*config  auto-session ON", SetMode(Mode.ON)),
        ("停", Stop()),
        ("*ABORT", Stop()),
        ("dispatch cp-t0113", Dispatch("CP-T0113")),
        ("*renew T0001 Use the  Cache", RenewTicket("T0001", "Use the  Cache")),
        ("T0001 完成", Message("T0001 完成")),
        ("*T0001 完成", Message("T0001 完成")),
        (" T0001 完成", Message("T0001 完成")),
        ("*kill t0001", Kill("T0001")),
        ("skip T0001", Skip("T0001")),
        ("*tell T0001 Use tabs", Tell("T0001", "Use tabs")),
        ("*undo T0001", Undo("T0001")),
        (":Review", commands.ScreenAction("review")),
        ("搞定了", None),
        ("pasue", None),
        ("dispach T0001", None),
        ("kill T0001 T0002", None),
        ("*pasue", None),
        ("*config auto-session fast", None),
        ("*dispatch ../x", None),
    ],
)
def test_a_line_means(line, meaning):
    assert commands.parse(line) == meaning


@pytest.mark.parametrize("key", [*"abortsPT7- 停*j,", "", "enter", "space", "escape", "ctrl+c", "ctrl+m", "f99", "x,u"])
def test_a_key_that_a_report_or_a_stop_word_could_press_is_refused(key):
    with pytest.raises(TowerError, match="quit cannot be"):
        keymap.resolve({"quit": key, "stop": "f9"})


def test_an_older_keys_table_keeps_a_key_that_a_newer_action_has_by_default():
    keys = keymap.resolve({"dispatch": "x"})
    assert (keys["dispatch"], keys["kill"]) == ("x", "*kill")


def test_keys_may_be_swapped_but_not_shared():
    assert keymap.resolve({"view": "g", "timeline": "v", "quit": "f10"})["view"] == "g"
    with pytest.raises(TowerError, match="both view and timeline"):
        keymap.resolve({"view": "g"})


@pytest.mark.parametrize(("options", "cause"), [({"keys": {"fly": "f"}}, "'fly'"), ({"theme": "pink"}, "'pink'")])
def test_a_bad_setting_is_named_before_the_plan_is_opened(options, cause):
    session = FakeSession()
    with pytest.raises(TowerError, match=cause):
        run_dashboard(session, Language.EN, **options)
    assert session.opened == []


def test_a_plan_that_cannot_be_opened_is_an_error_and_no_screen():
    session = FakeSession()
    session.errors["open"] = "No such PLAN."
    with pytest.raises(TowerError, match="No such PLAN"):
        run_dashboard(session, Language.EN)
