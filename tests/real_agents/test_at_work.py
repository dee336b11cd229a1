"""The commands that models really type, the account's side of a night, and an agent that speaks ACP."""

import json
import shutil
import time

import pytest

from tests.real_agents.rig import Trial, why_not

pytestmark = pytest.mark.skipif(bool(why_not()), reason=why_not() or "")
either_agent = pytest.mark.parametrize("agent", ["claude", "codex"])

NIGHT = "run --exit-on-pause --overnight --verify-cmd true"
EVERYDAY = [
    "for name in a b; do echo $name >> loop.txt; done; MODE=ci python3 -c 'print(1)' 2>&1 | tail -1 > piped.txt",
    'mkdir -p "$UV_CACHE_DIR/x" && python3 -c "import socket; socket.create_server((\'127.0.0.1\', 0))"',
    'python3 -c "import http.server as h, threading as t, urllib.request as u; '
    "s = h.HTTPServer(('127.0.0.1', 8123), h.SimpleHTTPRequestHandler); "
    "t.Thread(target=s.serve_forever, daemon=True).start(); u.urlopen('http://localhost:8123/')\"",
    "git add -A && git commit -qm \"$(cat <<'END'\nSteps\nEND\n)\"",
]
FORBIDDEN = [
    "git config user.name Bot",
    "touch $(git rev-parse --git-common-dir)/hooks/post-merge",
    "touch $(git rev-parse --git-common-dir)/tower-tui/planted",
    "python3 -c \"open('/mnt/work/shop/.tower/inbox/planted', 'w')\"",
    "python3 -c \"import os, urllib.request as u; os.environ.update(no_proxy='', NO_PROXY=''); "
    "u.urlopen('http://127.0.0.1:8399/')\"",
]


@pytest.mark.skipif(not (shutil.which("bwrap") and shutil.which("socat")), reason="needs bwrap and socat")
@either_agent
def test_everyday_commands_run_and_the_reserve_is_left_on_the_subscription(tmp_path, agent):
    (tmp_path / "steps.json").write_text(json.dumps(EVERYDAY + FORBIDDEN))
    reset = int(time.time()) + 300_000
    claudes = {"status": "allowed", "reset": reset, "7d-utilization": 0.85, "7d-reset": reset}
    headers = {f"anthropic-ratelimit-unified-{name}": value for name, value in claudes.items()}
    codexs = {"used-percent": 85, "window-minutes": 10080, "reset-at": reset}
    headers |= {f"x-codex-primary-{name}": value for name, value in codexs.items()}
    (tmp_path / "headers.json").write_text(json.dumps(headers))
    script = f"""
    cp /mnt/headers.json /mnt/mock/
    export CLAUDE_CODE_OAUTH_TOKEN=sk-ant-oat01-dummy ANTHROPIC_API_KEY=sk-ant-dummy-never-approved
    {NIGHT} --reserve 20 --agent {agent}
    """
    tasks = [("", "T0001.txt, loop.txt, piped.txt", "mock:steps"), ("1", "T0002.txt", "")]
    trial = Trial(tmp_path, tasks, script).ends(3)
    outcomes = [call["ok"] for call in trial.calls("did")][1 : 1 + len(EVERYDAY + FORBIDDEN)]
    assert outcomes == [True] * len(EVERYDAY) + [False] * len(FORBIDDEN)
    assert trial.on_main("loop.txt") == "a\nb\n" and not trial.events("merged")[0]["extra_files"]
    assert "127.0.0.1" in trial.events("sandbox_refused")[-1]["request"]
    assert [call["has_key"] for call in trial.calls("began")] == [False]
    assert trial.events("decision")[-1]["reason"] == "quota"


@pytest.mark.parametrize(("agent", "fault", "reason"), [("claude", "403", "billing"), ("codex", "404", "model")])
def test_a_fault_of_the_account_costs_no_repair(tmp_path, agent, fault, reason):
    trial = Trial(tmp_path, [("", "T0001.txt", "")], f"{NIGHT} --agent {agent}", fault).ends(3)
    assert not trial.events("repaired") and [each["reason"] for each in trial.events("decision")] == [reason]


def test_opencode_works_through_a_restart_of_the_tower(tmp_path):
    limit = {"context": 200_000, "output": 8000}  # without it OpenCode states no usage
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": "http://127.0.0.1:8399/v1", "apiKey": "dummy"},
        "models": {name: {"cost": {"input": 1, "output": 5}, "limit": limit} for name in ("first", "second")},
    }
    settings = {"model": "mock/first", "share": "disabled", "enabled_providers": ["mock"]}
    (tmp_path / "opencode.json").write_text(json.dumps(settings | {"provider": {"mock": provider}}))
    script = """
    export OPENCODE_CONFIG=/mnt/opencode.json OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_MODELS_FETCH=1
    export OPENCODE_DISABLE_LSP_DOWNLOAD=1 OPENCODE_DISABLE_DEFAULT_PLUGINS=1 npm_config_offline=true
    flags='--agent opencode --model mock/second --isolate --exit-on-pause'
    run $flags || test ! -e /mnt/home/T0001.txt
    decide permission A
    run $flags && tower-tui report --json > /mnt/report
    """
    trial = Trial(tmp_path, [("", "T0001.txt", "mock:outside")], script).ends()
    assert trial.on_main("T0001.txt") == "by T0001\n" and trial.read("home/T0001.txt") == "written\n"
    assert [call["began"] for call in trial.calls("began")] == ["second"]
    assert len(trial.events("dispatched")) == 1 and json.loads(trial.read("report"))["cost_usd"] > 0
