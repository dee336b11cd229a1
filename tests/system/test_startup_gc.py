"""The cycle collector is off for the start alone, or a night's run would grow without end."""

import gc

import pytest

from tests.ui.dashboard_driver import SMALL, dashboard
from tests.ui.fake_session import FakeSession
from tower_tui.cli import main
from tower_tui.cli.headless import run_headless
from tower_tui.system import startup_gc


@pytest.fixture(autouse=True)
def thawed():
    yield
    gc.unfreeze()


async def test_it_is_on_once_the_dashboard_is_painted():
    with startup_gc.held_back():
        assert not gc.isenabled()
        async with dashboard(FakeSession(), SMALL) as screen:
            await screen.until(gc.isenabled)


def test_it_is_on_while_a_headless_run_goes_on():
    def look(_):
        raise InterruptedError(gc.isenabled())

    with startup_gc.held_back(), pytest.raises(InterruptedError, match="True"):
        run_headless(FakeSession(), exit_on_pause=True, also=look)


def test_it_is_on_after_a_command_that_fails(tmp_path):
    assert main(["check", "PLAN-001", "--project", str(tmp_path / "nowhere")]) == 1
    assert gc.isenabled()
