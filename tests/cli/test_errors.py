"""Each error is a line or two, and changes no file."""

import pytest

from tower_tui.cli import main


@pytest.mark.parametrize("words", ["run", "watch", "list", "plan PLAN-001", "check", "status", "notify x", "pause"])
def test_the_wrong_folder_is_named_with_the_ways_out(office, words):
    office.orders.rmdir()
    assert "no _ct-workorders/" in office.refuses(*words.split())


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--worker-cmd", "no-such-worker {id}"], "`no-such-worker` is not on PATH"),
        (["--isolate"], "not a git repository"),
        (["--backend", "bat"], "cannot take --worker-cmd"),
        (["--no-headless", "--countdown", "1"], "needs a terminal"),
    ],
)
def test_a_run_that_cannot_start_says_why(office, flags, cause):
    office.plan("—")
    assert cause in office.refuses(*office.run_words(*flags))


def test_a_run_needs_a_plan_an_agent_and_sound_settings(office, monkeypatch):
    office.plan("—")
    assert "PLAN-009" in office.refuses(*office.run_words(plan="PLAN-009"))
    assert "PLAN-009" in office.refuses("plan", "PLAN-009")
    assert "Name a PLAN" in office.refuses(*office.run_words(plan=None))
    assert "BAT_SESSION is not set" in office.refuses(*office.run_words("--backend", "bat", scripted=False))
    monkeypatch.setenv("PATH", str(office.stage))
    assert "No agent is on PATH" in office.refuses(*office.run_words(scripted=False))
    office.write("tower-tui.toml", "parallel = 0")
    assert "tower-tui.toml: `parallel`" in office.refuses(*office.run_words())


def test_a_second_tower_is_pointed_to_watch(office):
    office.plan("—")
    office.start(mode="ask").tells("started")
    assert "tower-tui watch" in office.refuses(*office.run_words())
    assert "already running" in office.command("check").out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("run --frobnicate", "unrecognized arguments"),
        ("run --mode reckless", "one of off, ask, on, yolo"),
        ("run --parallel 0", "1 or more"),
        ("run --countdown 0", "at least 1"),
        ("run --exit-on-pause", "goes with --headless"),
        ("run --webhook s3cret", "must be a URL"),
        ("answer 1", "OPTION"),
    ],
)
def test_wrong_usage_exits_2(office, words, cause):
    message = office.refuses(*words.split(), code=2)
    assert cause in message and "--help" in message and "s3cret" not in message


@pytest.mark.parametrize("words", ["answer 1 A", "dispatch T0001", "pause", "stop", "resume"])
def test_a_worker_may_not_act_as_the_operator(office, monkeypatch, words):
    monkeypatch.setenv("TOWER_TICKET", "T0001")
    assert "is for the operator" in office.refuses(*words.split())


def test_a_report_past_the_limit_and_an_unknown_ticket_or_decision_are_refused(office):
    assert "64 KiB" in office.refuses("notify", "完" * 22_000)
    assert "no ticket T0009" in office.refuses("dispatch", "t0009")
    assert "not open" in office.refuses("answer", "1", "A")


def test_a_tower_folder_that_cannot_be_made_is_named(office):
    office.plan("—")
    office.write(".tower", "a file in the way")
    for words in (["notify", "T0001 完成"], office.run_words()):
        assert ".tower" in office.refuses(*words)


def test_help_is_never_taken_for_a_report(office, monkeypatch, capsys):
    monkeypatch.chdir(office.root)
    with pytest.raises(SystemExit, match="0"):
        main(["notify", "--help"])
    assert "usage:" in capsys.readouterr().out and not (office.root / ".tower").exists()


@pytest.mark.parametrize("flag", ["--verify-cmd", "--setup-cmd"])
def test_a_command_that_only_a_shell_would_run_whole_is_refused(office, flag):
    assert "without a shell" in office.refuses("run", flag, "npm ci || npm test", code=2)
