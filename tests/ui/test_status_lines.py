"""What the status lines and the alerts tell the operator."""

import re
from dataclasses import replace

import pytest

from tests.ui.dashboard_driver import logged, with_run, with_state
from tests.ui.fake_session import HOSTILE, NOW, decision, log_entry, row, snapshot, with_rows
from tower_tui.model import run_log
from tower_tui.model.effects import ClosePlan
from tower_tui.model.modes import Hold, Mode
from tower_tui.model.quota import Quota, Window
from tower_tui.model.row_status import RowState, RowStatus
from tower_tui.model.state import Countdown, PendingEffect
from tower_tui.model.workers import Wait, WorkerStatus
from tower_tui.ui.input import keymap
from tower_tui.ui.panes import status
from tower_tui.ui.terminal.alerts import Alerts
from tower_tui.ui.text.translator import Translator
from tower_tui.wording import Language, quota
from tower_tui.workers.backend import BackendStatus

RUNNING = snapshot()
IDLE = replace(RUNNING.state, jobs={})
COUNTING = with_run(RUNNING, countdown=Countdown("T0046", NOW), last_intake=("T0043", "DONE"))
STOPPED = logged(
    with_run(RUNNING, hold=Hold.STOPPED), log_entry(run_log.Interrupted, 9, hold=Hold.STOPPED, put_aside=["T0046"])
)
WAITING = replace(
    RUNNING, backend_status=BackendStatus({"T0045-0": WorkerStatus(wait=Wait("permission", "1"), title="設定頁")})
)


def said(shown, language=Language.EN):
    lines = status.lines(Translator(language, keymap.DEFAULTS), shown, {}, NOW, 80)
    assert all(line.cell_length <= 80 for line in lines)
    return "\n".join(line.plain.strip() for line in lines)


@pytest.mark.parametrize(
    ("shown", "start"),
    [
        (COUNTING, "🤖 YOLO: T0043 DONE → 自動派發下一張 T0046"),
        (snapshot(decision("B-2", "streak")), "⏸ YOLO PAUSED — 斷點 B-2 觸發"),
        (snapshot(decision("E", "not-yolo"), mode=Mode.ON), "⏸ 合併前確認"),
        (WAITING, "⚠ YOLO 斷點 D（不暫停）— 設定頁 在等你回答"),
        (STOPPED, "🛑 YOLO PAUSED — 使用者中斷"),
        (with_run(RUNNING, complete=True, ended=NOW), "✅ PLAN-007 所有工單完成 → yolo 流程結束"),
    ],
)
def test_chinese_messages_begin_as_control_towers_do(shown, start):
    assert said(shown, Language.ZH).startswith(start)


def test_the_next_row_names_the_pause_or_the_proposal_that_it_waits_for():
    assert "next T0050: ready, once the pause is over" in said(with_rows(snapshot(decision()), [row(1, "T0050")]))
    proposed = with_rows(RUNNING, [row(1, None)], proposal=(row(1, "T0050"),))
    assert "next row 1: no ticket yet" in said(
        replace(proposed, row_statuses=(RowStatus(RowState.NO_TICKET),), state=IDLE)
    )


def test_a_quiet_run_says_what_runs_and_what_comes_next():
    assert said(RUNNING) == "✓ Nothing needs you · running T0044 T0045 · next T0046: waits for #4 #5"


def test_outside_yolo_a_ready_row_is_the_operators_turn():
    idle = with_state(with_rows(snapshot(mode=Mode.ASK), RUNNING.view.rows), jobs={})
    assert said(idle).startswith("▶ Your turn · d dispatches")


def test_a_stop_says_what_was_not_sent():
    assert "put aside and not sent: T0046" in said(STOPPED)


def test_a_decision_that_holds_only_its_ticket_claims_no_pause():
    overnight = snapshot(decision(), policy=replace(RUNNING.policy, unattended=True))
    assert "Breakpoint C" in said(overnight) and "PAUSED" not in said(overnight)


def test_a_failing_task_says_why_and_a_postponed_one_is_no_alarm():
    assert "disk full" in said(
        with_state(RUNNING, outbox=(PendingEffect(1, ClosePlan(0), why="disk full", failures=2),))
    )
    assert "Nothing needs you" in said(with_state(RUNNING, outbox=(PendingEffect(1, ClosePlan(0), why="quota"),)))


def alerts_for(*snapshots, project="shop"):
    written = []
    alerts = Alerts(Translator(Language.EN, keymap.DEFAULTS), project, written.append)
    for before, after in zip((None, *snapshots), snapshots, strict=False):
        alerts.show(before, after)
    return written


def test_the_quota_is_named_where_there_is_room_and_else_only_its_fullest_window_shows():
    quotas = [Quota("claude", Window.WEEK, 73, 9), Quota("claude", Window.SHORT, 39, 9)]
    assert quota.in_short(quotas, 0, has_room=True) == "quota 5h 39%, week 73%"
    assert quota.in_short(quotas, 0, has_room=False) == "week 73%"
    assert quota.in_short(quotas, 10, has_room=True) == ""


def test_only_what_is_new_rings():
    old, new = decision(), decision("A", "bad-report", id="2")
    written = alerts_for(snapshot(old), snapshot(old), snapshot(old, new), snapshot(old, new), snapshot())
    assert [each for each in written if "\a" in each] == ["\a\x1b]9;tower-tui shop: ⏸ YOLO PAUSED — Breakpoint A\x1b\\"]
    assert "YOLO PAUSED" in written[0] and written[-1] == "\x1b]2;PLAN-007 3/7 · shop · tower-tui\x1b\\"


def test_a_hostile_tab_title_cannot_end_the_escape_sequence():
    title = "\x9c\x1b\\\n" + HOSTILE
    waits = replace(
        RUNNING, backend_status=BackendStatus({"T0045-0": WorkerStatus(wait=Wait("input", "1"), title=title)})
    )
    news = log_entry(run_log.Waiting, 9, ticket="T0045", reason="input", title=title, words="")
    _, window_title, notification = alerts_for(RUNNING, logged(waits, news), project="a\x07b")
    text = "[^\x00-\x1f\x7f-\x9f]{1,120}"
    assert re.fullmatch(rf"\x1b\]2;{text}\x1b\\", window_title) and "[bold red]甲[/]" in window_title
    assert re.fullmatch(rf"\x07\x1b\]9;{text}\x1b\\", notification)
