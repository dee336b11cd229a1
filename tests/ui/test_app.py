"""What keys do on the main screen, and when dialogs open."""

from dataclasses import replace

import pytest
from textual import events

from tests.ui.dashboard_driver import SMALL, dashboard
from tests.ui.fake_session import PLAN, FakeSession, decision, snapshot
from tower_tui.model.events import Answer, Dispatch, Message, Pause, Resume, SetMode, Stop
from tower_tui.model.modes import Mode

SCOPE, REPORT = decision(), decision("A", "bad-report", id="2")


async def test_keys_and_clicks_send_their_requests_and_the_letters_of_abort_do_nothing():
    async with dashboard(FakeSession(), SMALL) as screen:
        await screen.press(*"tbaro", "enter", "p", "s", "c", "up", "d", "ctrl+c")
        await screen.pilot.click("#footer", offset=(screen.text(screen.main.footer).index("pause"), 0))
        await screen.until(lambda: len(screen.session.sent) >= 6)
        assert screen.session.sent == [Pause(), Stop(), Resume(), Dispatch("T0043"), Stop(), Pause()]
        assert screen.dialogs == []


async def test_a_remapped_key_replaces_the_old_one_and_is_named_on_screen():
    async with dashboard(FakeSession(), SMALL, keys={"pause": "=", "dispatch": "f5"}, theme="light") as screen:
        await screen.press("p", "d", "equals_sign", "f5")
        assert screen.session.sent == [Pause(), Dispatch("T0044")]
        await screen.shows("= pause")


async def test_a_key_that_is_taken_from_a_newer_action_leaves_it_as_a_command():
    async with dashboard(FakeSession(), keys={"dispatch": "x"}) as screen:
        await screen.press("x")
        assert screen.session.sent == [Dispatch("T0044")] and screen.dialogs == []
        screen.main.run_line("*kill")
        await screen.shows("End the worker of T0044?")


async def test_the_command_line_takes_commands_and_reports_and_names_a_mistake():
    async with dashboard(FakeSession(), SMALL) as screen:
        for line in ("config auto-session on", "pasue"):
            await screen.press("asterisk")
            screen.app.post_message(events.Paste(line))
            await screen.shows(f"*{line}")
            await screen.press("enter")
        await screen.shows("Not a command: *pasue")
        await screen.press("colon")
        screen.app.post_message(events.Paste("dispach T0046"))
        await screen.shows("dispach T0046")
        await screen.press("enter")
        await screen.shows("Not a command: dispach")
        for line in ("T0044 完成", "*resume"):
            screen.app.post_message(events.Paste(line))
        await screen.until(lambda: len(screen.session.sent) >= 3)
        assert screen.session.sent == [SetMode(Mode.ON), Message("T0044 完成"), Resume()]


async def test_watch_says_so_and_sends_nothing():
    async with dashboard(FakeSession(snapshot(SCOPE), read_only=True), SMALL) as screen:
        await screen.press(*"pscdnem", "colon", "asterisk", "ctrl+c")
        screen.app.typed_message("T0044 完成")
        await screen.shows("read-only", "changes nothing")
        assert screen.session.sent == [] and screen.dialogs == [] and "pause" not in screen.text(screen.main.footer)


async def test_pausing_decisions_open_one_at_a_time_and_come_back_when_asked():
    async with dashboard(FakeSession(), SMALL) as screen:
        await screen.publish(snapshot(SCOPE, REPORT))
        assert screen.dialogs == ["DecisionDialog"] and screen.app.screen.decision is SCOPE
        await screen.press("escape")
        await screen.until(lambda: getattr(screen.app.screen, "decision", None) is REPORT)
        await screen.press("escape")
        await screen.publish(snapshot(SCOPE, REPORT))
        assert screen.dialogs == []
        await screen.press("i")
        assert screen.dialogs == ["DecisionList"]
        await screen.press("escape")
        await screen.publish(snapshot(SCOPE))
        await screen.press("i", "c", "enter")
        await screen.until(lambda: screen.session.sent == [Answer("1", "C")])


async def test_a_decision_waits_for_the_command_line_and_for_the_editor():
    async with dashboard(FakeSession(), SMALL) as screen:
        for key, raised, open_before in (("colon", SCOPE, []), ("e", REPORT, ["TableEditor"])):
            await screen.press(key)
            await screen.publish(snapshot(raised))
            await screen.shows(f"Breakpoint {raised.kind}", "It opens when you have finished")
            assert screen.dialogs == open_before
            await screen.press("escape")
            await screen.until(lambda: screen.dialogs == ["DecisionDialog"])
            await screen.publish(snapshot())
            await screen.until(lambda: screen.dialogs == [])


async def test_a_failure_opens_when_nothing_else_is_on_show_and_makes_way_for_a_pause():
    failed, parked = decision("failed", "failed", id="3"), decision("E", "not-yolo", id="4", parked=True)

    def is_on_show(wanted):
        return lambda: screen.dialogs == ["DecisionDialog"] and screen.app.screen.decision is wanted

    async with dashboard(FakeSession(snapshot(parked)), SMALL) as screen:
        await screen.press("question_mark")
        await screen.publish(snapshot(parked, failed))
        assert screen.dialogs == ["Help"]
        await screen.press("q")
        await screen.until(is_on_show(failed))
        await screen.publish(snapshot(parked, failed, SCOPE))
        await screen.until(is_on_show(SCOPE))
        await screen.publish(snapshot(parked, failed))
        await screen.until(is_on_show(failed))
        await screen.press("b")
        await screen.publish(snapshot(parked, failed, REPORT))
        await screen.press("enter")
        await screen.until(is_on_show(REPORT))
        assert screen.session.sent == [Answer("3", "B")]


async def test_one_escape_puts_aside_all_that_can_wait_and_the_pause_comes_straight_back():
    failures = (decision("failed", "failed", id=f"1{count}") for count in range(3))
    async with dashboard(FakeSession(snapshot(*failures, SCOPE)), SMALL) as screen:
        await screen.shows("3 more waiting")
        await screen.press("escape", "i")
        assert screen.dialogs == ["DecisionDialog"] and screen.app.screen.decision is SCOPE


async def test_the_towers_own_decisions_can_be_reviewed_with_none_open_or_one():
    async with dashboard(FakeSession(), SMALL) as screen:
        await screen.press("i")
        await screen.shows("Nothing needs you.", "★ tower")
        await screen.press("escape")
        await screen.publish(snapshot(SCOPE))
        await screen.press("l")
        await screen.shows("pauses the run", "★ tower")
        await screen.press("enter", "c", "enter")
        await screen.until(lambda: screen.session.sent == [Answer("1", "C")])


async def test_each_key_opens_its_dialog():
    opened = {"v": "TicketView", "n": "RenewDialog", "m": "ModePicker", "g": "Timeline", "ctrl+p": "Palette"}
    async with dashboard(FakeSession(), SMALL) as screen:
        for key, dialog in opened.items():
            await screen.press(key)
            assert screen.dialogs == [dialog]
            await screen.press("escape")
            await screen.until(lambda: screen.dialogs == [])
        assert screen.session.sent == []


async def test_with_no_plan_the_picker_opens_and_its_choice_is_started():
    session = FakeSession(first_plan=None)
    async with dashboard(session, SMALL) as screen:
        await screen.until(lambda: screen.dialogs == ["PlanPicker"])
        await screen.press("escape", "p", "g")
        await screen.shows("No PLAN is open. Press l")
        await screen.press("l")
        screen.app.screen.dismiss((PLAN, Mode.YOLO))
        await screen.shows("T0041")
        assert session.opened == [(PLAN, Mode.YOLO)] and session.sent == []


async def test_a_tower_that_has_failed_ends_the_screen_with_its_reason():
    async with dashboard(FakeSession(), SMALL) as screen:
        screen.session.publish(replace(snapshot(), failure="The journal is damaged."))
        await screen.until(lambda: screen.app.return_code is not None)
    assert screen.app.failure == "The journal is damaged."


async def test_an_imported_plan_opens_only_once_its_rows_are_approved():
    session = FakeSession()
    session.confirms_first = True
    async with dashboard(session, SMALL) as screen:
        await screen.shows("Start PLAN-007", "T0046")
        assert session.opened == []
        await screen.press("y", "enter")
        await screen.until(lambda: session.opened == [(PLAN, None)])


@pytest.mark.parametrize(("keys", "detached"), [(("q", "a", "enter"), True), (("q", "escape", "q", "q"), False)])
async def test_quitting_offers_to_leave_the_tower_running(keys, detached):
    session = FakeSession()
    session.can_detach = True
    async with dashboard(session, SMALL) as screen:
        await screen.press(*keys)
        await screen.until(lambda: screen.app.return_code is not None)
    assert session.detached is detached


@pytest.mark.parametrize(("backend", "sent"), [("process", []), ("bat", [Message("see the notes")])])
async def test_pasted_text_is_taken_for_a_bad_report_only_where_workers_type_theirs(backend, sent):
    base = snapshot()
    async with dashboard(FakeSession(replace(base, policy=replace(base.policy, backend=backend))), SMALL) as screen:
        screen.app.typed_message("see the notes")
        screen.app.typed_message("T0044 完成")
        assert screen.session.sent == [*sent, Message("T0044 完成")]
