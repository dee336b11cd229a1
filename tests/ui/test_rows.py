"""What a row says, how much room the table gets, and the keys that act on a row."""

from dataclasses import replace

import pytest

from tests.ui.dashboard_driver import SMALL, WIDE, dashboard, logged, with_run, with_state
from tests.ui.fake_session import NOW, FakeSession, decision, job, log_entry, row, snapshot, with_rows
from tower_tui.model import run_log
from tower_tui.model.decision_kinds import By, Problem
from tower_tui.model.events import Kill, RenewTicket, Skip, Tell
from tower_tui.model.merge import Merge, Stage
from tower_tui.model.modes import Hold
from tower_tui.model.row_status import RowState, RowStatus
from tower_tui.model.state import Limit
from tower_tui.model.workers import Presence, Usage, WorkerStatus
from tower_tui.ui.panes import row_status
from tower_tui.wording import Language, figures
from tower_tui.workers.backend import BackendStatus

BASE = snapshot()


def twelve_rows(running=None, *decisions):
    base = with_rows(snapshot(*decisions), [row(n, f"T{n:04}", "Export") for n in range(1, 13)])
    if not running:
        return with_state(base, jobs={})
    states = [RowState.MERGED] * (running - 1) + [RowState.RUNNING] + [RowState.NO_SLOT] * (12 - running)
    ticket = f"T{running:04}"
    return with_state(replace(base, row_statuses=tuple(map(RowStatus, states))), jobs={ticket: job(ticket, (0, None))})


@pytest.mark.parametrize(
    ("asked", "label"),
    [
        (decision("E", "not-green"), "⚠ tests failed"),
        (decision("E", "out-of-scope"), "⚠ extra files"),
        (decision("E", "sha-mismatch", problem=Problem.UNCOMMITTED), "⚠ not committed"),
    ],
)
def test_a_held_row_says_what_is_wrong(asked, label):
    item = row_status.TableItem("T0044", RowStatus(RowState.HELD, ("E",), asked))
    assert row_status.state(Language.EN, BASE, item).plain == label


def test_nothing_is_merging_during_a_pause():
    item = row_status.TableItem("T0044", RowStatus(RowState.MERGING))
    shown = (BASE, snapshot(decision()), with_run(BASE, hold=Hold.STOPPED))
    assert [row_status.state(Language.EN, each, item).plain for each in shown] == ["● merging", *["○ merge paused"] * 2]


def test_a_merge_whose_merge_ticket_waits_for_a_decision_is_not_merging():
    item = row_status.TableItem("T0044", RowStatus(RowState.MERGING, ("T0090",)))
    assert (
        row_status.state(Language.EN, snapshot(decision("failed", "failed", "T0090")), item).plain == "⚠ merge is stuck"
    )


def test_a_renew_of_a_ticket_that_was_once_repaired_is_no_repair():
    renewed = job("T0044", (0, 5), (9, None), repairs=1)
    repaired = replace(renewed, attempts=tuple(replace(each, renew_count=1) for each in renewed.attempts))
    item = row_status.TableItem("T0044", RowStatus(RowState.RUNNING))
    shown = (with_state(BASE, jobs={"T0044": each}) for each in (renewed, repaired))
    assert [row_status.state(Language.EN, each, item).plain for each in shown] == ["● running", "● repair 1/1"]


@pytest.mark.parametrize(
    ("count", "text"), [(None, ""), (0, "0"), (999, "999"), (1240, "1.2k"), (999_600, "1.0M"), (45_000_000, "45M")]
)
def test_tokens_are_short(count, text):
    assert figures.tokens(Usage(count)) == text


async def test_a_row_and_the_header_show_the_step_the_repairs_the_cost_and_the_limit(monkeypatch):
    monkeypatch.setattr("time.time", lambda: NOW)
    jobs = dict(BASE.state.jobs)
    paid = replace(jobs["T0041"].attempt, usage=Usage(20_000, 1.0))
    jobs["T0041"] = replace(jobs["T0041"], attempts=(paid,), repairs=2)
    jobs["T0044"] = replace(jobs["T0044"], repairs=1)
    working = WorkerStatus(Presence.ALIVE, step="Edit stream.py", usage=Usage(1500, 0.25))
    shown = with_run(with_state(BASE, jobs=jobs), limits=(Limit("claude", NOW, NOW + 95),))
    shown = replace(shown, backend_status=BackendStatus({"T0044-0": working}), policy=replace(BASE.policy, repairs=2))
    async with dashboard(FakeSession(shown)) as screen:
        await screen.shows("claude limit ends in 1m35", "22k tokens $1.25", "merged · repaired 2×")
        line = next(line for line in screen.text().splitlines() if "▌4" in line)
        assert all(part in line for part in ("repair 1/2 · Edit stream.py", "1.5k", "$0.25"))


@pytest.mark.parametrize(("size", "times_shown"), [(SMALL, 1), (WIDE, 2)])
async def test_a_new_step_is_drawn_without_going_through_the_table_again(size, times_shown):
    def at(step, **more):
        workers = {"T0011-0": WorkerStatus(Presence.ALIVE, NOW, step=step, **more)}
        return replace(base, backend_status=BackendStatus(workers))

    base = twelve_rows(11)
    async with dashboard(FakeSession(at("Edit a.py")), size) as screen:
        await screen.shows("Edit a.py")
        items = screen.main.table.items
        await screen.publish(at("Edit b.py"))
        assert screen.text().count("Edit b.py") == times_shown and screen.main.table.items is items
        await screen.publish(at("Edit c.py", usage=Usage(1500, 0.25)))
        await screen.shows("Edit c.py", "$0.25")


async def test_eight_of_twelve_rows_show_on_the_smallest_screen_and_the_cursor_follows_the_work():
    async with dashboard(FakeSession(twelve_rows()), SMALL) as screen:
        table = screen.main.table
        assert screen.text(table).count("Export") == 12
        for shown in (twelve_rows(2), twelve_rows(11, decision("E", "port", parked=True))):
            await screen.publish(shown)
            await screen.shows(f"{next(iter(shown.state.jobs))} · its worker is at work", within=table)
            assert screen.text(table).count("Export") >= 8 and "▌" in screen.text(table)
        await screen.press("up")
        await screen.publish(twelve_rows(12))
        assert table.selected.ticket == "T0010"


async def test_the_footer_offers_what_fits_the_selected_row():
    async with dashboard(FakeSession(), SMALL) as screen:
        footer = screen.main.footer
        await screen.shows("x kill", "@ tell", within=footer)
        await screen.press("home")
        await screen.shows("u undo", within=footer)
        await screen.press("end", "up")
        await screen.shows("d dispatch", "> skip", within=footer)
        assert "kill" not in screen.text(footer) and "undo" not in screen.text(footer)


async def test_while_a_dependant_runs_a_ticket_can_only_be_undone_alone():
    merged = replace(BASE.state.jobs["T0041"], merge=Merge("main", Stage.TIDIED))
    async with dashboard(FakeSession(with_state(BASE, jobs={**BASE.state.jobs, "T0041": merged}))) as screen:
        await screen.press("home", "u")
        await screen.shows("Take just this one back")
        assert "them all" not in screen.text()


async def test_kill_and_skip_ask_first_and_tell_takes_text():
    async with dashboard(FakeSession(), SMALL) as screen:
        await screen.press("x", "enter", "a", "enter", "greater_than_sign")
        await screen.shows("go on without it: T0046")
        await screen.press("a", "enter", "at", "h", "enter", "home", "x")
        await screen.shows("No worker is running for T0041")
        assert screen.session.sent == [Kill("T0044"), Skip("T0044"), Tell("T0044", "h")]


async def test_a_renew_of_a_running_row_offers_to_end_the_worker_and_keeps_what_was_typed():
    async with dashboard(FakeSession(), SMALL) as screen:
        screen.main.run_line("*renew T0044 Use tabs")
        await screen.shows("Renew T0044", "Use tabs")
        await screen.press("end", "enter", "escape", "enter", "a", "enter")
        await screen.until(lambda: screen.session.sent == [RenewTicket("T0044", "Use tabs", ends_worker=True)])
        await screen.press("n")
        await screen.shows("Use tabs")
        await screen.press("escape")
        await screen.publish(logged(BASE, log_entry(run_log.Renewed, 9, ticket="T0044", count=1, by=By.OPERATOR)))
        await screen.press("n")
        assert "Renew T0044" in screen.text() and "Use tabs" not in screen.text()


async def test_an_undo_says_if_no_tests_will_check_it():
    merged = replace(BASE.state.jobs["T0041"], merge=Merge("main", Stage.TIDIED))
    snapshot = with_state(BASE, jobs={**BASE.state.jobs, "T0041": merged})
    async with dashboard(FakeSession(replace(snapshot, policy=replace(snapshot.policy, verifies=False)))) as screen:
        await screen.press("home", "u")
        await screen.shows("no test command")
