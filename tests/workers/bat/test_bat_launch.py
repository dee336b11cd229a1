import os
import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.repo.waiting import until
from tests.workers.bat.bat_rig import (
    CLOSE,
    CREATE,
    april_rig,  # noqa: F401
    current_rig,  # noqa: F401
)
from tests.workers.bat.bat_server import TOWER, Denied, Tab, failure
from tower_tui.errors import TowerError
from tower_tui.model.workers import Presence
from tower_tui.workers.backend import TryLater

RAW = "terminal:create-with-command"


def send_once(rig, channel=CREATE):
    """Tries a launch up to its first request, which the test has arranged to fail."""
    order = rig.order()

    def sent():
        with pytest.raises(TryLater):
            rig.backend.launch(order)
        return rig.bat.calls(channel)

    until(sent)
    return order


def respond(reply):
    def hook(*_):
        if isinstance(reply, Exception):
            raise reply
        return reply

    return hook


def test_a_launch_names_the_skill_the_workspace_the_folder_and_the_mode(rig):
    worker = rig.launch()
    request = dict(rig.bat.calls(CREATE)[0])
    assert re.fullmatch("[0-9a-f]{32}", request.pop("id"))
    env = {"MSYS_NO_PATHCONV": "1", "BAT_TOWER_TERMINAL_ID": TOWER, "CT_MODE": "yolo", "CT_INTERACTIVE": "0"}
    where = {"cwd": str(rig.root), "workspaceId": "shop", "customEnv": env, "reportLanding": True}
    assert request == {"agent": "default", "skill": "ct-exec", "workorder": "T0001", **where}
    assert rig.worker_status(worker).presence is Presence.ALIVE


def test_other_modes_agents_and_an_empty_workspace_are_passed_on(rig):
    rig.connect(agent="codex", env={**rig.bat.env, "BAT_WORKSPACE_ID": ""})
    rig.launch(mode="ask")
    (request,) = rig.bat.calls(CREATE)
    assert request["agent"] == "codex-cli" and "workspaceId" not in request
    assert request["customEnv"]["CT_MODE"] == "ask" and "CT_INTERACTIVE" not in request["customEnv"]


def test_an_attempt_is_not_launched_again_even_when_bat_has_forgotten_its_tab(rig):
    rig.launch()
    rig.launch()
    rig.bat.tabs.clear()
    rig.connect()
    rig.sees(rig.launch(), Presence.GONE)
    assert rig.bat.typed == ["T0001"]


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("acted", [False, True])
def test_a_link_cut_in_the_middle_of_a_launch_gives_one_worker(rig, acted, restart):
    rig.connect()
    rig.lose_reply(CREATE, acted=acted)
    send_once(rig)
    if restart:
        rig.connect()
    rig.sees(rig.launch(), Presence.ALIVE)
    assert rig.bat.typed == ["T0001"] and rig.bat.denials == []


def test_a_launch_that_times_out_gives_one_worker(rig):
    rig.connect(worktree=0.3)
    rig.lose_reply(CREATE, acted=True, cut=False)
    rig.sees(rig.launch(isolated=True), Presence.ALIVE)
    assert rig.bat.typed == ["T0001"]


def test_a_launch_that_times_out_holds_back_its_own_repeat_and_no_other_launch(rig):
    rig.connect(worktree=0.05, in_flight=600)
    rig.lose_reply(CREATE, acted=False, cut=False)
    order = rig.order(isolated=True)

    def timed_out():
        with pytest.raises(TryLater) as later:
            rig.backend.launch(order)
        return "did not answer" in str(later.value)

    until(timed_out)
    rig.launch("T0002")
    with pytest.raises(TryLater, match="may still be opening"):
        rig.backend.launch(order)
    assert rig.bat.typed == ["T0002"]


def test_a_launch_that_bat_may_still_be_acting_on_is_not_repeated(rig):
    rig.connect()
    rig.lose_reply(CREATE, acted=False)
    order = send_once(rig)
    rig.connect(in_flight=60, worktree=60).follow(order.worker)
    rig.polls()
    with pytest.raises(TryLater, match="may still be opening"):
        rig.backend.launch(order)
    assert rig.worker_status(order.worker).presence is Presence.UNKNOWN


@pytest.mark.parametrize("trace", ["its tab has ended", "its ticket has changed", "it was long ago"])
def test_an_unanswered_launch_whose_worker_may_have_come_and_gone_is_not_repeated(rig, trace):
    rig.connect(worktree=0.05)
    rig.lose_reply(CREATE, acted=True)
    order = send_once(rig)
    rig.bat.live_tab("T0001").end()
    if trace != "its tab has ended":
        rig.bat.tabs.clear()
    if trace == "its ticket has changed":
        os.utime(order.file, (time.time() + 1,) * 2)
    if trace == "it was long ago":
        for file in rig.root.rglob("*"):
            os.utime(file, (time.time() - (7200 if file == order.file else 3600),) * 2)
    rig.sees(rig.launch(), Presence.GONE)
    assert rig.bat.typed == ["T0001"]


def test_launches_from_many_threads_and_across_a_restart_earn_no_denial(rig):
    rig.bat.launch_gap = 0.1
    rig.connect(launch_gap=0.1)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(rig.launch, ["T0001", "T0002", "T0001", "T0002"]))
    rig.connect(launch_gap=0.1)
    rig.launch("T0003")
    assert sorted(rig.bat.typed) == ["T0001", "T0002", "T0003"] and rig.bat.denials == []


def test_fifty_tickets_pass_through_eight_tabs_oldest_out_first(rig):
    tickets = [f"T{n:04}" for n in range(1, 51)]
    rig.connect(close_again=60)
    for ticket in tickets:
        rig.launch(ticket, at_work=frozenset({"T0001-1"}))
    assert rig.bat.typed == tickets and rig.bat.denials == []
    assert [call["workorder"] for call in rig.bat.calls(CLOSE)] == tickets[1:43]
    assert {call["worktree"] for call in rig.bat.calls(CLOSE)} == {"keep"}


def test_making_room_spares_foreign_tabs_and_passes_over_one_that_stays_open(rig):
    rig.bat.tabs |= {f"llm{n}": Tab(f"llm{n}", f"T090{n}") for n in range(6)}
    first, second = rig.launch("T0001"), rig.launch("T0002")
    rig.bat.live_tab("T0001").stays_open = True

    def refused_for_want_of_room():
        with pytest.raises(TryLater) as later:
            rig.backend.launch(rig.order("T0003", at_work=frozenset({first.attempt, second.attempt})))
        return "none is free" in str(later.value)

    until(refused_for_want_of_room)
    assert rig.bat.calls(CLOSE) == []
    rig.launch("T0003")
    assert [call["workorder"] for call in rig.bat.calls(CLOSE)][:2] == ["T0001", "T0002"] and rig.bat.denials == []


def test_a_second_attempt_opens_only_when_the_tab_of_the_first_has_gone(rig):
    rig.launch()
    rig.launch(attempt=2)
    assert [tab.alive for tab in rig.bat.tabs.values()] == [False, True]


def test_a_ticket_that_has_a_foreign_tab_gets_no_second_worker(rig):
    rig.bat.tabs["llm"] = Tab("llm", "T0001")
    with pytest.raises(TowerError, match="did not open"):
        rig.launch()
    assert rig.bat.typed == rig.bat.calls(CLOSE) == []


@pytest.mark.parametrize(
    "reply", [Denied("too-many-children"), Denied("create-rate-limited"), failure("AGENT_CHECK_PENDING"), None]
)
def test_a_passing_refusal_or_an_empty_reply_is_a_wait(rig, reply):
    rig.connect()
    rig.bat.hooks[CREATE] = respond(reply)
    send_once(rig)
    rig.bat.hooks.clear()
    rig.launch()
    assert rig.bat.typed == ["T0001"]


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Denied("agent-not-allowed"), "agent-not-allowed"),
        (failure("WORKTREE_FAILED", error="no commit yet"), "WORKTREE_FAILED: no commit yet"),
        (False, "no reason given"),
    ],
)
def test_a_sure_refusal_is_an_error_in_bats_words(rig, reply, words):
    rig.bat.hooks[CREATE] = respond(reply)
    with pytest.raises(TowerError, match=words):
        rig.launch()


def test_a_launch_waits_while_bat_is_away(rig):
    backend = rig.connect(launch_gap=0)
    rig.bat.stop()
    until(lambda: not backend.status().link_up)
    with pytest.raises(TryLater):
        backend.launch(rig.order())
    rig.bat.start()
    rig.launch()
    assert rig.bat.typed == ["T0001"]


def test_nothing_is_launched_that_cannot_be_noted_first(rig):
    (rig.root / ".tower").write_text("")
    with pytest.raises(TowerError, match="Cannot write"):
        rig.launch()
    assert rig.bat.typed == []


def test_a_slow_launch_holds_up_no_other_call_and_ends_with_the_backend(rig):
    rig.connect(launch_gap=0, call=60)
    first = rig.launch()
    rig.bat.live_tab("T0001").text = "hello\n"
    rig.lose_reply(CREATE, acted=False, cut=False)
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(rig.backend.launch, rig.order("T0002"))
        until(lambda: len(rig.bat.calls(CREATE)) == 2)
        with pytest.raises(TryLater, match="Another tab"):
            rig.backend.launch(rig.order("T0003"))
        assert rig.backend.output(first) == ("hello",)
        rig.shut_down()
        assert isinstance(slow.exception(20), TryLater)


def test_an_isolated_ticket_asks_for_a_worktree(rig):
    rig.launch(isolated=True)
    assert rig.backend.makes_worktrees and rig.bat.calls(CREATE)[0]["isolation"] == "worktree"


@pytest.mark.parametrize("reply_lost", [False, True])
def test_a_tab_that_came_without_its_worktree_is_an_error_and_is_closed(rig, reply_lost):
    rig.bat.make_worktree = lambda request: None
    if reply_lost:
        rig.lose_reply(CREATE, acted=True)
    with pytest.raises(TowerError, match="without a worktree"):
        rig.launch(isolated=True)
    until(lambda: not rig.bat.live_tab("T0001"))


@pytest.mark.parametrize(
    ("agent", "command"), [(None, 'claude "/ct-exec CP-T0001"'), ("codex", "codex '$ct-exec CP-T0001'")]
)
def test_the_oldest_bat_gets_a_shell_command_and_is_asked_nothing_else(april, agent, command):
    backend = april.connect(agent=agent)
    worker = april.launch("CP-T0001")
    backend_status = backend.status()
    assert april.bat.typed == [command]
    assert backend_status.workers[worker.attempt].presence is Presence.UNKNOWN and backend_status.questions is None
    assert backend_status.unavailable.keys() == {"output", "waiting", "close", "questions"}
    assert backend.output(worker) == () and len(april.bat.denials) == 1


@pytest.mark.parametrize("ticket", ['T0001"; echo "', "T0001\n", "$(id)", "T０００１"])
def test_only_a_ticket_id_reaches_a_shell(april, ticket):
    with pytest.raises(TowerError, match="not a ticket ID"):
        april.launch(ticket)
    assert april.bat.typed == []


def test_the_oldest_bat_never_has_a_command_typed_twice(april):
    april.connect()
    april.lose_reply(RAW, acted=True)
    send_once(april, RAW)
    april.connect()
    assert april.worker_status(april.launch()).presence is Presence.UNKNOWN
    assert len(april.bat.typed) == 1


def test_the_oldest_bat_runs_a_worker_in_the_towers_worktree(april, tmp_path):
    april.launch(cwd=tmp_path, isolated=True, worktree_env={"CT_HOME": "main"})
    (request,) = april.bat.calls(RAW)
    assert not april.backend.makes_worktrees and "isolation" not in request
    assert (request["cwd"], request["customEnv"]["CT_HOME"]) == (str(tmp_path), "main")


def test_a_bat_that_can_neither_make_a_worktree_nor_take_ours_says_so(rig):
    rig.bat.lacks.add("terminal:whoami")
    with pytest.raises(TowerError, match="cannot run a worker in a worktree"):
        rig.launch(isolated=True, worktree_env={"CT_HOME": "main"})


def test_a_missing_skill_channel_is_tried_once(rig):
    rig.bat.lacks.add(CREATE)
    rig.launch("T0001")
    rig.launch("T0002")
    assert len(rig.bat.calls(CREATE)) == 1 and len(rig.bat.calls(RAW)) == 2
