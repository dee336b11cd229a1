"""Choosing a program, and the command line, prompt and findings that it gives."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from tests.workers.yard import once_gone, posix_only, python
from tower_tui.errors import TowerError
from tower_tui.workers.agents.ct_exec_skill import HELPER_ENVIRONMENT

SKILL = "skills/ct-exec/SKILL.md"
PLUGIN = f"plugins/cache/market/ct/6.1.0/{SKILL}"


@pytest.fixture
def only_stand_ins(yard, monkeypatch):
    monkeypatch.setenv("PATH", str(yard.agents.bin))


def write(yard, files):
    for name, text in files.items():
        file = Path(name).expanduser() if name.startswith("~") else yard.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")


def prepared(yard, agent, args="", interactive=False, **order):
    yard.agents.install(agent)
    program = yard.program(agent=agent, args=args, interactive=interactive)
    return program.prepare(yard.order(**order), yard.agents.folder)


@pytest.mark.usefixtures("only_stand_ins")
def test_the_agent_is_the_chosen_one_or_else_the_only_one(yard, monkeypatch):
    with pytest.raises(TowerError, match="Neither claude nor codex"):
        yard.program()
    yard.agents.install("codex")
    assert yard.program().agent == "codex"
    with pytest.raises(TowerError, match="`claude`, which is not on PATH"):
        yard.program(agent="claude")
    yard.agents.install("claude")
    with pytest.raises(TowerError, match=r"Both .* --agent"):
        yard.program()
    monkeypatch.setenv("CT_AGENT_CMD", "Claude")
    assert (yard.program().agent, yard.program(agent="codex").agent) == ("claude", "codex")
    monkeypatch.setenv("CT_AGENT_CMD", "gemini")
    with pytest.raises(TowerError, match="CT_AGENT_CMD is `gemini`"):
        yard.program()


def test_a_missing_worker_command_is_named(yard):
    with pytest.raises(TowerError, match="`no-such-worker` is not on PATH"):
        yard.program("no-such-worker {id}")
    assert not any(yard.root.iterdir())


@posix_only
def test_a_relative_command_is_found_in_the_project_from_a_worktree_too(yard, tmp_path):
    write(yard, {"work.sh": "#!/bin/sh\n"})
    (yard.root / "work.sh").chmod(0o755)
    assert yard.program("./work.sh").prepare(yard.order(cwd=tmp_path), tmp_path).argv == [str(yard.root / "work.sh")]


@pytest.mark.usefixtures("only_stand_ins")
def test_workers_find_tower_tui_after_everything_else_on_path(yard):
    path = prepared(yard, "claude").env["PATH"]
    assert path.split(os.pathsep) == [str(yard.agents.bin), sysconfig.get_path("scripts")]


@posix_only
@pytest.mark.parametrize("interactive", [False, True])
@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_the_prompt_is_the_last_argument_and_no_check_is_skipped(yard, agent, interactive):
    *flags, prompt = prepared(yard, agent, "--add-dir {id} b", interactive).argv[1:]
    assert (
        "YOLO MODE ACTIVE" in prompt and 'tower-tui notify "T0001 完成"' in prompt and str(yard.order().file) in prompt
    )
    assert "--add-dir {id} b -" in " ".join(flags)
    assert not any(word in " ".join(flags) for word in ("dangerously", "bypass", "--permission", "--sandbox", "trust"))
    assert ({"claude": "-p", "codex": "exec"}[agent] in flags) != interactive
    assert not Path.home().exists() and not any(yard.root.iterdir())


@posix_only
def test_the_brief_holds_only_the_parts_that_apply(yard):
    parts = ("YOLO MODE ACTIVE", "### 隔離分支證據\n- branch：`ct/T0001`", "### 合併結果")
    orders = [
        {"mode": "yolo"},
        {"mode": "on", "isolated": True, "worktree_env": {"CT_WORKTREE_BRANCH": "ct/T0001"}},
        {"mode": "ask", "is_merge": True},
    ]
    for part, order in zip(parts, orders, strict=True):
        prompt = yard.program(python("", "{prompt}")).prepare(yard.order(**order), yard.root).argv[-1]
        assert [each for each in parts if each in prompt] == [part]


def test_an_isolated_agent_may_reach_its_ticket(yard):
    argv = prepared(yard, "claude", isolated=True).argv
    assert argv[argv.index("--add-dir") + 1] == str(yard.root)


def test_a_merge_worker_may_reach_the_integration_worktree(yard):
    for command in (["init"], ["commit", "--allow-empty", "-m", "Start"]):
        subprocess.run(["git", *command], cwd=yard.root, capture_output=True, check=True)
    argv = prepared(yard, "codex", is_merge=True).argv
    assert Path(argv[argv.index("--add-dir") + 1]) == yard.root.parent / ".ct-integration" / yard.root.name


@pytest.mark.parametrize(
    ("agent", "files", "call"),
    [
        ("claude", {f"~/.claude/{SKILL}": ""}, "/ct-exec"),
        ("claude", {f".claude/{SKILL}": ""}, "/ct-exec"),
        (
            "claude",
            {f"~/.claude/{PLUGIN}": "", ".claude/settings.json": '\ufeff{"enabledPlugins": {"ct@market": true}}'},
            "/ct:ct-exec",
        ),
        ("claude", {f"~/.claude/{PLUGIN}": "", "~/.claude/settings.json": '{"enabledPlugins": 3}'}, None),
        ("claude", {f"~/.codex/{SKILL}": "", "~/.claude/settings.json": "{broken"}, None),
        ("codex", {f"~/.agents/{SKILL}": ""}, "$ct-exec"),
        ("codex", {f".agents/{SKILL}": ""}, "$ct-exec"),
        ("codex", {f"~/.codex/{PLUGIN}": "", "~/.codex/config.toml": '[plugins."ct@market"]'}, "$ct:ct-exec"),
        ("codex", {f"~/.codex/{PLUGIN}": "", "~/.codex/config.toml": '[plugins."ct@market"]\nenabled = false'}, None),
    ],
)
def test_the_skill_is_called_where_it_is_installed(yard, agent, files, call):
    write(yard, files)
    launch = prepared(yard, agent)
    assert (launch.argv[-1] == f"{call} T0001") == ("BAT_HELPER_DIR" in launch.env) == bool(call)


@posix_only
def test_a_program_is_described_as_a_person_would_type_it(yard):
    yard.agents.install("codex")
    write(yard, {f".agents/{SKILL}": ""})
    assert yard.program(agent="codex", args="-m big").describe("T0007") == "codex '$ct-exec T0007' -m big"
    assert yard.program("codex {id} {file}").describe() == "codex {id} {file}"
    assert yard.program("codex {id} {file}").describe("T1", Path("a b.md")) == "codex T1 'a b.md'"


def test_a_batch_file_gets_a_one_line_prompt_and_nothing_that_cmd_would_run(yard, tmp_path):
    write(yard, {"agent.cmd": ""})
    (yard.root / "agent.cmd").chmod(0o755)
    prompt = yard.program("./agent.cmd {prompt}").prepare(yard.order(), tmp_path).argv[1]
    assert "\n" not in prompt and prompt.endswith(str(tmp_path / "prompt.md"))
    assert "YOLO MODE ACTIVE" in (tmp_path / "prompt.md").read_text(encoding="utf-8")
    with pytest.raises(TowerError, match="would misread `R&D`"):
        yard.program("./agent.cmd R&D").prepare(yard.order(), tmp_path)


@pytest.mark.parametrize(
    ("agent", "args", "files", "lack"),
    [
        ("claude", "", {}, "could not edit files. Pass --agent-args"),
        ("claude", "--permission-mode=acceptEdits", {}, "could not run git"),
        ("claude", "--permission-mode acceptEdits --allowedTools Bash", {}, None),
        ("claude", "", {"~/.claude/settings.json": '{"permissions": {"defaultMode": "auto"}}'}, None),
        ("claude", "", {".claude/settings.json": '{"permissions": {"allow": ["Edit", "Bash(git *)"]}}'}, None),
        ("codex", "", {}, "could not edit files. Pass --agent-args"),
        ("codex", "", {"~/.codex/config.toml": 'sandbox_mode = "workspace-write"'}, "could not commit"),
        ("codex", "-s workspace-write --add-dir .git", {}, None),
        ("codex", "-a never", {}, "no --ask-for-approval"),
    ],
)
def test_check_says_what_an_agent_with_no_terminal_could_not_do(yard, agent, args, files, lack):
    yard.agents.install(agent)
    write(yard, files)
    problems = [found.text for found in yard.program(agent=agent, args=args).findings() if found.level != "ok"]
    assert [lack in text for text in problems] == ([True] if lack else [])


@pytest.mark.parametrize(
    ("args", "files", "cause"),
    [
        ("--bare", {}, "--bare"),
        ("--settings mine.json", {}, "--settings"),
        ("", {"~/.claude/settings.json": '{"disableAllHooks": true}'}, "disableAllHooks"),
    ],
)
def test_what_turns_claudes_hooks_off_is_named(yard, args, files, cause):
    write(yard, files)
    launch = prepared(yard, "claude", args, interactive=True)
    assert not launch.expects_hooks and launch.argv.count("--settings") == 1
    assert cause in yard.program(agent="claude", args=args, interactive=True).findings()[-1].text


def test_codex_has_breakpoint_d_once_the_user_trusts_its_hooks(yard):
    yard.agents.install("codex")
    program = yard.program(agent="codex", interactive=True)
    assert "/hooks" in program.why_waits_are_unknown()
    events = ("session_start", "user_prompt_submit", "post_tool_use", "permission_request", "interrupt", "stop")
    trust = '[hooks.state."/<session-flags>/config.toml:{}:0:0"]\ntrusted_hash = "sha256:1"\n'
    write(yard, {"~/.codex/config.toml": "".join(map(trust.format, events))})
    assert program.why_waits_are_unknown() is None


@pytest.mark.parametrize("code", [0, 1])
def test_an_agent_with_no_terminal_is_shown_as_text_and_quoted_when_it_exits(yard, code):
    content = [
        {"type": "tool_use", "name": "Bash", "input": {"command": "pytest\nmore"}},
        {"type": "text", "text": "Usage limit reached"},
    ]
    stream = [
        {"type": "system", "subtype": "init"},
        {"type": "assistant", "message": {"content": content}},
        {"type": "result", "result": "Usage limit reached"},
    ]
    lines = ["a warning", *map(json.dumps, stream), '{"type": "assis']
    yard.agents.script("T0001", *(["print", line] for line in lines), ["exit", code])
    backend = yard.backend(agent="claude")
    worker_status = once_gone(backend, worker := yard.launch(backend))
    assert backend.output(worker) == ["a warning", "> Bash pytest", "Usage limit reached"]
    assert worker_status.words.endswith("Usage limit reached") and worker_status.words.startswith(
        "exit code 1"
    ) == bool(code)
    assert "--backend tmux" in backend.status().unavailable["waiting"]


@posix_only
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_stand_in_helper_passes_messages_on_and_refuses_questions(yard):
    tower = yard.agents.bin / "tower-tui"
    tower.write_text(f'#!/bin/sh\n{python("import sys; print(sys.argv[1:], file=sys.stderr)")} "$@"\n')
    tower.chmod(0o755)

    def helper(*words):
        command = ["node", Path(HELPER_ENVIRONMENT["BAT_HELPER_DIR"], "bat-notify.mjs"), *words]
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")

    sent = helper("--source", "T0001", "--target", "tower-tui", "--submit", "T0001 完成 $(x)")
    assert (sent.returncode, sent.stderr.strip()) == (0, "['notify', 'T0001 完成 $(x)']")
    asked = helper("--ask", "--submit", "T0001 提問")
    assert asked.returncode == 1 and "notify" not in asked.stderr
    tower.write_text("#!/bin/sh\nexit 2\n")
    assert helper("T0001 完成").returncode == 1


@posix_only
@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_an_agent_does_its_ticket_in_the_project_and_reaches_notify(yard, agent):
    tower = yard.agents.bin / "tower-tui"
    tower.write_text('#!/bin/sh\necho "$@"\n')
    tower.chmod(0o755)
    write(yard, {"_ct-workorders/T0001-work.md": "---\nstatus: PENDING\n---\n\n## 回報區\n"})
    backend = yard.backend(agent=agent)
    once_gone(backend, worker := yard.launch(backend))
    assert backend.output(worker) == ["notify T0001 完成"]
    assert "status: DONE" in yard.order().file.read_text(encoding="utf-8")
    assert [(call["agent"], call["cwd"]) for call in yard.agents.calls()] == [(agent, str(yard.root))]
