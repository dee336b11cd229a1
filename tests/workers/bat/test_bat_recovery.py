"""A BAT that has restarted, and workers that do not start, fall silent or will not stop."""

import logging
import os
import subprocess
import sys
import time
import uuid

import pytest

from tests.repo.waiting import until
from tests.workers.bat.bat_rig import CREATE, april_rig, current_rig, insist  # noqa: F401
from tests.workers.bat.bat_server import failure
from tower_tui.errors import TowerError
from tower_tui.model.workers import FaultKind, Presence
from tower_tui.workers.backend import TryLater
from tower_tui.workers.bat.own_tab import certificate_file
from tower_tui.workers.bat.tab_poller import tab_id

SET_ROLE = "terminal:set-role"


@pytest.mark.parametrize("is_polled_first", [True, False])
def test_a_tab_that_outlived_bat_is_closed_and_seen_to_go(rig, is_polled_first):
    worker = rig.launch()
    rig.bat.restart()
    if is_polled_first:
        rig.polls()
    rig.backend.close(worker, delay=0, force=True)
    rig.sees(worker, Presence.GONE)


def test_a_new_tower_makes_room_among_tabs_that_outlived_bat(rig):
    for number in range(1, 9):
        rig.launch(f"CP-T000{number}")
    rig.bat.restart()
    rig.connect()
    rig.launch("CP-T0009")
    assert rig.bat.live_tab("CP-T0001") is None and "too-many-children" not in rig.bat.denials


def test_a_recovery_prompt_is_a_wait_and_the_role_is_declared_after_it(rig):
    rig.bat.hooks[CREATE] = lambda *_: failure("RECOVERY_PENDING")
    rig.connect(launch_gap=0)
    with pytest.raises(TryLater, match="Recovery prompt"):
        rig.backend.launch(rig.order())
    until(lambda: len(rig.bat.calls(SET_ROLE)) == 2)
    rig.bat.hooks.clear()
    rig.launch()
    until(lambda: len(rig.bat.calls(SET_ROLE)) == 3)
    assert rig.bat.typed == ["T0001"]


@pytest.mark.parametrize("code", ["NOT_FOUND", "RECOVERY_PENDING"])
def test_a_role_that_bat_cannot_take_yet_is_declared_until_it_can(rig, code):
    rig.bat.hooks[SET_ROLE] = lambda *_: failure(code)
    rig.connect()
    until(lambda: len(rig.bat.calls(SET_ROLE)) >= 3)
    rig.bat.hooks.clear()
    rig.launch()
    rig.polls()
    declared = len(rig.bat.calls(SET_ROLE))
    rig.polls()
    assert len(rig.bat.calls(SET_ROLE)) == declared


def test_an_agent_that_has_not_started_in_time_is_told_with_what_its_tab_shows(rig):
    rig.connect(agent_start=0.1)
    worker = rig.launch()
    tab = rig.bat.live_tab("T0001")
    tab.agent_started, tab.text = False, "claude: command not found\n$"
    tab.rest()
    until(lambda: "command not found" in rig.worker_status(worker).words)
    assert rig.worker_status(worker).never_started
    tab.agent_started = True
    until(lambda: not rig.worker_status(worker).never_started)


def test_a_start_that_bat_has_forgotten_or_cannot_see_is_no_failure(rig):
    rig.connect(agent_start=0)
    worker = rig.launch()
    rig.polls()
    assert not rig.worker_status(worker).never_started
    rig.bat.restart()
    rig.connect(agent_start=0).follow(worker)
    rig.sees(worker, Presence.ALIVE)
    assert not rig.worker_status(worker).never_started


def test_silence_is_idle_and_only_a_fault_ends_the_turn(rig):
    worker = rig.launch()
    tab = rig.bat.live_tab("T0001")
    tab.rest()
    until(lambda: rig.worker_status(worker).idle)
    assert not rig.worker_status(worker).turn_over

    reset = int(time.time()) + 600
    tab.state, tab.text = "working", f"Claude AI usage limit reached|{reset}\n"
    until(lambda: not rig.worker_status(worker).idle)
    assert rig.worker_status(worker).fault is None
    tab.rest()
    fault = until(lambda: rig.worker_status(worker).fault)
    assert (fault.kind, fault.until, rig.worker_status(worker).turn_over) == (FaultKind.LIMIT, reset, True)


def test_an_agent_that_waits_out_its_limit_has_no_fault(rig):
    worker = rig.launch()
    tab = rig.bat.live_tab("T0001")
    tab.text = "Usage limit reached · continuing automatically at 7pm · esc or type to cancel\n"
    tab.rest()
    until(lambda: rig.worker_status(worker).waits_for_limit)
    assert rig.worker_status(worker).fault is None


@pytest.mark.parametrize("generation", ["rig", "april"])
def test_a_forced_close_ends_a_worker_that_bat_will_not_close_and_no_other(request, generation):
    rig = request.getfixturevalue(generation)
    busy, other = rig.launch("T0001", uuid.uuid4().hex), rig.launch("T0002", uuid.uuid4().hex)
    rig.bat.live_tab("T0001").stays_open = True
    command = [sys.executable, "-c", "print(flush=True); input()"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen(command, env=os.environ | {"BAT_TERMINAL_ID": tab_id(busy.attempt)}, **pipes) as ended,
        subprocess.Popen(command, env=os.environ | {"BAT_TERMINAL_ID": tab_id(other.attempt)}, **pipes) as spared,
    ):
        assert ended.stdout.readline() and spared.stdout.readline()
        rig.backend.close(busy, delay=0, force=True)
        ended.wait(20)
        assert spared.poll() is None
        spared.communicate(b"\n")


def test_a_ticket_s_own_agent_and_research_interaction_are_passed_on(rig):
    (rig.root / "_ct-workorders").mkdir()
    (rig.root / "_ct-workorders/_tower-config.yaml").write_text("research_interaction: false\n")
    rig.launch(mode="ask", agent="codex")
    request = rig.bat.live_tab("T0001").request
    assert (request["agent"], request["customEnv"]["CT_INTERACTIVE"]) == ("codex-cli", "0")


def test_calls_are_logged_and_a_failed_connection_keeps_its_cause(rig, caplog):
    caplog.set_level(logging.INFO, "tower_tui")
    insist(rig.connect().launch, rig.order())
    assert CREATE in caplog.text and "T0001" in caplog.text
    rig.bat.stop()
    with pytest.raises(TowerError, match=r"No BAT server .*: Connect\w*Error"):
        rig.connect()


@pytest.mark.skipif(os.name == "nt", reason="looks in APPDATA")
def test_the_certificate_is_found_on_macos(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert certificate_file({}).parts[-4:-1] == ("Library", "Application Support", "BetterAgentTerminal")
