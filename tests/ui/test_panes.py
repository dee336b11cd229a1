"""What the main screen shows."""

from dataclasses import replace

import pytest
from rich.cells import cell_len

from tests.ui.dashboard_driver import SMALL, WIDE, dashboard, logged, with_run, with_state
from tests.ui.fake_session import HOSTILE, FakeSession, job, log_entry, record, row, snapshot, with_rows
from tower_tui.model import run_log
from tower_tui.model.modes import Mode
from tower_tui.model.plan_view import TableProblem
from tower_tui.model.row_status import RowState, RowStatus
from tower_tui.model.run_log import Cue, Refusal
from tower_tui.model.state import BY_HAND, Phase
from tower_tui.model.workers import Presence, WorkerStatus
from tower_tui.tickets.wording.history import SIGNATURE
from tower_tui.ui.text.ansi import coloured
from tower_tui.wording import Language
from tower_tui.workers.backend import BackendStatus

BASE = snapshot()


def long_table(count, first=1):
    return with_rows(BASE, [row(n, f"T{n:04}", "匯出") for n in range(first, count + 1)])


def others(count):
    return replace(BASE, log=(), other_history=tuple(f"[派工] entry {n}." for n in range(count)))


async def test_the_smallest_screen_holds_every_pane():
    async with dashboard(FakeSession(), SMALL, Language.ZH) as screen:
        await screen.shows(
            "YOLO MODE ACTIVE", "PLAN-007", "3/7", "● 執行中", "26 passed", "YOLO 歷程", "連續失敗", "q 離開"
        )
        assert {cell_len(strip.text) for strip in screen.strips()} == {80}


async def test_empty_panes_say_why():
    bare = with_rows(BASE, (), missing=TableProblem.NO_RESEARCH, proposal=BASE.view.rows)
    async with dashboard(FakeSession(with_state(replace(bare, log=()), jobs={})), (110, 40)) as screen:
        await screen.shows("no split table", "A proposed table waits", "No worker has been", "Nothing has happened")


async def test_a_merge_ticket_stands_under_the_row_that_it_merges():
    jobs = {**BASE.state.jobs, "T0090": job("T0090", (1400, None), merge_ticket_for="T0042")}
    async with dashboard(FakeSession(with_state(BASE, jobs=jobs))) as screen:
        lines = screen.text(screen.main.table).splitlines()
        assert "T0042" in lines[3] and "T0090   Merge T0042" in lines[4] and "running" in lines[4]


async def test_cursor_and_scroll_stay_put_when_the_table_is_reloaded():
    async with dashboard(FakeSession(long_table(200))) as screen:
        table = screen.main.table
        await screen.press("pagedown", "pagedown", "up")
        ticket, top = table.selected.ticket, table.scroll_y
        await screen.publish(long_table(300, first=2))
        assert top > 0 and (table.selected.ticket, table.scroll_y) == (ticket, top)
        await screen.publish(long_table(3))
        await screen.shows("T0001", "▌3  T0003", within=table)


async def test_an_untouched_long_table_opens_where_the_work_is():
    row_statuses = (RowStatus(RowState.DONE),) * 150 + (RowStatus(RowState.READY),) * 50
    async with dashboard(FakeSession(replace(long_table(200), row_statuses=row_statuses))) as screen:
        await screen.shows("▌151  T0151", within=screen.main.table)


async def test_the_history_follows_its_end_unless_scrolled_and_can_be_filtered():
    async with dashboard(FakeSession(others(100))) as screen:
        history = screen.main.history
        await screen.publish(others(101))
        await screen.shows("[派工] entry 100.")
        await screen.press("shift+tab", "home")
        await screen.publish(others(102))
        await screen.shows("entry 0.", "End to follow", within=history)
        await screen.press("end")
        await screen.publish(others(103))
        await screen.shows("entry 102.")
        await screen.press("slash", "4", "2", "enter")
        await screen.shows("entry 42.", "1 of 103", within=history)
        await screen.press("escape")
        await screen.shows("entry 102.")


async def test_an_intake_shows_the_tickets_notes_and_a_refusal_is_put_in_front():
    intake = log_entry(
        run_log.TakenIn, 9, ticket="T0044", status="DONE", cue=Cue.REPORT, notes="### 遭遇問題\n快取會過期"
    )
    async with dashboard(FakeSession()) as screen:
        await screen.publish(
            logged(BASE, intake, log_entry(run_log.RequestRefused, 9, reason=Refusal.UNDER_WAY, about="T0045"))
        )
        await screen.shows("遭遇問題", "快取會過期", within=screen.main.history)
        await screen.until(lambda: screen.text().count("T0045 is already under way") == 2)


async def test_only_the_tab_on_show_is_read_and_it_moves_on_when_its_worker_ends():
    session, asked = (
        FakeSession(replace(BASE, backend_status=BackendStatus(unavailable={"waiting": "BAT is too old"}))),
        [],
    )
    session.output = lambda worker: asked.append(worker.ticket) or [f"{worker.ticket} line {len(asked)}"]
    async with dashboard(session) as screen:
        await screen.shows("T0044 line")
        assert "unavailable" not in screen.text()
        await screen.until(lambda: len(asked) > 1 and "line 1 " not in screen.text())
        assert set(asked) == {"T0044"}
        await screen.publish(
            with_state(session.snapshot, jobs={**BASE.state.jobs, "T0044": job("T0044", (1289, 1400))})
        )
        await screen.shows("T0045 line")
        await screen.pilot.click(screen.main.worker_tabs, offset=(25, 0))
        await screen.shows("T0044 line")
        await screen.until(
            lambda: not screen.app.workers or all(each.node is screen.app for each in screen.app.workers)
        )
        await screen.press("z")
        await screen.shows("Breakpoint D unavailable: BAT is too old")


async def test_the_history_begins_with_the_start_of_an_entry_and_leaves_out_its_own_summary():
    written = (log_entry(run_log.TableWritten, 9, plan=plan) for plan in ("PLAN-001", "PLAN-002"))
    ended = with_run(logged(BASE, *written), complete=True)
    async with dashboard(FakeSession(), SMALL) as screen:
        await screen.publish(replace(ended, other_history=(f"summary{SIGNATURE.chinese}",)))
        top, _, bottom = screen.text(screen.main.history).splitlines()[1:4]
        assert "the split table is written…" in top and "PLAN-002" in bottom


async def test_in_mode_off_the_command_is_shown_and_can_be_copied():
    manual = job("T0046", (1400, None))
    manual = replace(manual, attempts=(replace(manual.attempt, backend=BY_HAND),))
    async with dashboard(FakeSession(with_state(snapshot(mode=Mode.OFF), jobs={"T0046": manual}))) as screen:
        await screen.shows('Start T0046 yourself:  claude "/ct-exec T0046"')
        await screen.press("y")
        assert screen.app.clipboard == 'claude "/ct-exec T0046"' and "YOLO MODE" not in screen.text()


@pytest.mark.parametrize("size", [SMALL, WIDE])
async def test_markup_escapes_and_long_lines_stay_text_in_every_pane(size):
    shown = with_rows(BASE, [row(1, "T0044", HOSTILE)], plan=record("PLAN-007", HOSTILE), source="[bold red]甲[b].md")
    shown = replace(shown, row_statuses=(RowStatus(RowState.INVALID, (HOSTILE,)),), log=(), other_history=(HOSTILE,))
    session = FakeSession(shown)
    session.outputs["T0044"] = [
        HOSTILE,
        "[bold red]甲[/] \x1b[2J\x1b]52;c;eA==\x07\x1b]8;;https://example.invalid\x1b\\x",
    ]
    async with dashboard(session, size) as screen:
        main = screen.main
        await screen.shows("PLAN-007 [bold", within=main.query_one("#header"))
        for widget in (main.table, main.worker_tabs, main.history):
            await screen.shows("[bold red]甲", within=widget)
        await screen.publish(logged(shown, log_entry(run_log.Error, 9, ticket=None, text=HOSTILE)))
        await screen.until(lambda: screen.app.query("Toast") or main.query("Toast"))
        await screen.shows("[/nope]", within=main.query_one("Toast"))
        for strip in screen.strips():
            assert strip.text.isprintable() and cell_len(strip.text) == size[0]
            assert not any(
                each.style and (each.style.link or "quit" in str(each.style.meta).replace("screen.quit", ""))
                for each in strip
            )


def test_a_workers_line_keeps_its_colours_and_nothing_else():
    line = coloured("10%\r\x1b[2K\x1b[5;38;2;255;0;0mred\x1b(B\x1b[m\x1b[2Cplain\x1b]0;title\x07\r")
    assert line.plain == "red  plain"
    ((start, end, style),) = line.spans
    assert (start, end, style.foreground.rgb, style.blink) == (0, 3, (255, 0, 0), None)


@pytest.mark.parametrize("phase", [Phase.DONE, Phase.LOST])
async def test_only_a_lost_workers_last_words_are_quoted_under_its_output(phase):
    gone = BackendStatus({"T0041-0": WorkerStatus(Presence.GONE, words="last words")})
    ended = with_state(replace(BASE, backend_status=gone), jobs={"T0041": job("T0041", (0, 9), phase=phase)})
    async with dashboard(FakeSession(ended)) as screen:
        await screen.shows("26 passed")
        assert ("last words" in screen.text()) == (phase is Phase.LOST)
