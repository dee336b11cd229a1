import json
import logging
import subprocess
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.repo.waiting import until
from tests.workers.bat.bat_rig import (
    CREATE,
    LIST,
    QUICK,
    april_rig,  # noqa: F401
    current_rig,  # noqa: F401
)
from tests.workers.bat.bat_server import TOWER
from tower_tui.errors import TowerError
from tower_tui.model.workers import Presence
from tower_tui.workers.bat import connection
from tower_tui.workers.bat.check import findings
from tower_tui.workers.bat.client import BatClient
from tower_tui.workers.bat.own_tab import OwnTab, certificate_file, read_fingerprint

SET_ROLE = "terminal:set-role"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BAT_SESSION", None),
        ("BAT_TERMINAL_ID", None),
        ("BAT_REMOTE_PORT", ""),
        ("BAT_REMOTE_PORT", "nine"),
        ("BAT_REMOTE_PORT", "99999"),
        ("BAT_REMOTE_TOKEN", None),
        ("BAT_TOWER_TERMINAL_ID", "another"),
    ],
)
def test_a_variable_that_is_missing_or_wrong_is_named(rig, name, value):
    env = {key: text for key, text in {**rig.bat.env, name: value}.items() if text is not None}
    with pytest.raises(TowerError, match=name):
        rig.connect(env=env)
    assert [finding.subject for finding in findings(env) if finding.level == "error"] == [name]
    assert rig.bat.frames == []


def test_a_tab_that_bat_knows_as_a_worker_is_refused(rig):
    rig.bat.hooks["terminal:whoami"] = lambda *_: {"ok": True, "role": "worker"}
    with pytest.raises(TowerError, match="worker's tab"):
        rig.connect()


def test_the_token_does_not_go_to_a_server_with_another_certificate(rig):
    rig.bat.certificate_file.write_text(json.dumps({"fingerprint": ":".join(["AB"] * 32)}))
    with pytest.raises(TowerError, match="fingerprint"):
        rig.connect()
    assert rig.bat.frames == []


@pytest.mark.parametrize("text", [None, "", "[]", '{"key": "PRIVATE KEY"', '{"fingerprint": 7}'])
def test_an_unreadable_certificate_file_is_named_and_not_quoted(tmp_path, text):
    file = tmp_path / "server-cert.json"
    if text is not None:
        file.write_text(text)
    with pytest.raises(TowerError, match=r"Cannot read .*server-cert\.json") as error:
        read_fingerprint(file)
    assert "PRIVATE" not in str(error.value)


def test_a_certificate_file_may_have_a_bom_and_lower_case(tmp_path):
    (tmp_path / "c.json").write_text('{"fingerprint": "ab:CD"}\r\n', encoding="utf-8-sig")
    assert read_fingerprint(tmp_path / "c.json") == b"\xab\xcd"


def test_the_certificate_is_looked_for_where_bat_keeps_it(tmp_path):
    assert certificate_file({"BAT_USER_DATA": str(tmp_path)}) == tmp_path / "server-cert.json"
    default = certificate_file({"BAT_USER_DATA": "relative", "BAT_RUNTIME": "2"})
    assert default.parent.name == "BetterAgentTerminal-runtime-2"


def test_no_server_is_told_apart_from_a_refused_token(rig):
    with pytest.raises(TowerError, match=r"refused the token .*Invalid token"):
        rig.connect(env={**rig.bat.env, "BAT_REMOTE_TOKEN": "batcap.stale"})
    assert rig.bat.sign_ins() == 1
    rig.bat.stop()
    with pytest.raises(TowerError, match="No BAT server"):
        rig.connect()


def test_a_token_that_the_server_echoes_shows_nowhere(rig, caplog):
    caplog.set_level(logging.DEBUG)
    token = rig.bat.token
    worker = rig.launch()
    rig.bat.live_tab("T0001").text = f"BAT_REMOTE_TOKEN={token}\n"
    shown = [repr(OwnTab.of(rig.bat.env)), repr(findings(rig.bat.env)), *rig.backend.output(worker)]
    rig.bat.hooks[CREATE] = lambda *_: {"ok": False, "code": "NO", "error": f"not for {token}"}
    with pytest.raises(TowerError) as refused_launch:
        rig.launch("T0002")
    rig.bat.token, rig.bat.auth_error = "another", f"Invalid token {token}"
    with pytest.raises(TowerError) as refused_token:
        rig.connect()
    shown += traceback.format_exception(refused_launch.value) + traceback.format_exception(refused_token.value)
    shown += [record.getMessage() for record in caplog.records if not record.name.startswith("websockets")]
    shown += [file.read_text() for file in rig.root.rglob("*") if file.is_file()]
    assert token not in "".join(shown) and "BAT_REMOTE_TOKEN=[token]" in shown


def test_proxy_settings_are_ignored(rig, monkeypatch):
    for name in ("HTTPS_PROXY", "https_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, "no-such-scheme://127.0.0.1")
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    assert rig.connect().status().link_up


def test_replies_find_their_calls_in_any_order(rig):
    overtaken = threading.Event()

    def echo(arguments, _):
        assert arguments["n"] == 2 or overtaken.wait(20)
        return arguments

    rig.bat.hooks[LIST] = echo
    with closing(BatClient(OwnTab.of(rig.bat.env), QUICK)) as link, ThreadPoolExecutor() as pool:
        first = pool.submit(link.call, LIST, {"n": 1})
        until(lambda: rig.bat.calls(LIST))
        assert link.call(LIST, {"n": 2}) == {"n": 2}
        overtaken.set()
        assert first.result() == {"n": 1}


def test_malformed_and_large_frames_leave_the_link_alone(rig):
    worker = rig.launch()
    for junk in ("{", "null", "[1]", b"\xff", '{"id": {}}', "[" * 100_000, json.dumps({"type": "x" * 3_000_000})):
        rig.bat.push(junk)
    rig.bat.live_tab("T0001").text = "half a pair: \ud83d\n"
    assert rig.backend.output(worker) == ("half a pair: ?",)
    assert rig.bat.sign_ins() == 1


def test_an_oversized_frame_costs_only_a_new_connection(rig, monkeypatch):
    monkeypatch.setattr(connection, "LARGEST_FRAME", 50_000)
    worker = rig.launch()
    rig.bat.push("x" * 60_000)
    until(lambda: rig.bat.sign_ins() == 2)
    rig.sees(worker, Presence.ALIVE)


def test_pings_are_answered(rig):
    rig.connect()
    assert rig.bat.sockets[0].ping().wait(20)


def test_a_link_that_has_gone_dead_without_closing_is_replaced(rig):
    rig.connect(ping=0.3)
    rig.bat.sockets[0].protocol.receive_data = lambda data: None
    until(lambda: rig.bat.sign_ins() >= 2 and rig.backend.status().link_up)


def test_the_role_is_declared_at_the_start_on_a_new_mode_and_after_a_restart_of_bat(rig):
    backend = rig.connect()
    assert rig.bat.calls(SET_ROLE) == [{"terminalId": TOWER, "role": "tower", "mode": "yolo"}]
    backend.declare("ask")
    until(lambda: len(rig.bat.calls(SET_ROLE)) == 2)
    rig.bat.stop()
    until(lambda: not backend.status().link_up and rig.wakes)
    rig.bat.start()  # with another certificate
    until(lambda: len(rig.bat.calls(SET_ROLE)) == 3)
    assert [call["mode"] for call in rig.bat.calls(SET_ROLE)] == ["yolo", "ask", "ask"]


def test_a_token_refused_on_reconnecting_is_not_offered_again(rig):
    worker = rig.launch()
    rig.bat.token = "another"
    rig.bat.cut()
    until(lambda: "refused the token" in rig.backend.status().unavailable.get("output", ""))
    until(lambda: all(thread.name != "bat-link" for thread in threading.enumerate()))
    assert rig.bat.sign_ins() == 2 and rig.worker_status(worker).presence is Presence.UNKNOWN
    with pytest.raises(TowerError, match="new BAT tab"):
        rig.launch("T0002")


def test_an_open_link_does_not_keep_the_program_from_exiting(rig):
    program = (
        "from pathlib import Path; from tower_tui.workers.bat.backend import BatBackend; import json, sys;"
        "BatBackend.connect(Path(), print, mode='ask', agent=None, env=json.load(sys.stdin))"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], input=json.dumps(rig.bat.env), text=True, capture_output=True, timeout=60
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_check_reports_everything_and_changes_nothing(rig):
    found = {finding.subject: finding for finding in findings(rig.bat.env)}
    assert {finding.level for finding in found.values()} == {"ok"}
    assert {"BAT_WORKSPACE_ID", "BAT certificate", "BAT questions"} <= found.keys()
    assert "0.8.1" in found["BAT connection"].text
    assert {frame.get("channel") for frame in rig.bat.frames} == {None, "terminal:whoami", "question:list"}


def test_check_warns_of_what_the_oldest_bat_lacks(april):
    warned = [finding.subject for finding in findings(april.bat.env) if finding.level == "warning"]
    assert warned == ["BAT output", "BAT waiting", "BAT close", "BAT questions"]


def test_check_reports_a_refused_token(rig):
    last = findings({**rig.bat.env, "BAT_REMOTE_TOKEN": "batcap.stale"})[-1]
    assert last.level == "error" and "refused the token" in last.text
