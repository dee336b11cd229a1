"""Choosing a program, and the command line, prompt and findings that it gives."""

import json
import os
import shutil
import subprocess
import sysconfig
from itertools import pairwise
from pathlib import Path

import pytest

from tests.workers.local_project import once_gone, posix_only, python
from tower_tui.errors import TowerError
from tower_tui.workers.agents.consult import consult
from tower_tui.workers.agents.ct_exec_skill import HELPER_ENVIRONMENT
from tower_tui.workers.backend import Dependency, WorkToReview

SKILL = "skills/ct-exec/SKILL.md"
PLUGIN = f"plugins/cache/market/ct/6.1.0/{SKILL}"


@pytest.fixture
def only_stand_ins(project, monkeypatch):
    monkeypatch.setenv("PATH", str(project.agents.bin))


def write(project, files):
    for name, text in files.items():
        file = Path(name).expanduser() if name.startswith("~") else project.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")


def prepared(project, agent, args="", interactive=False, **order):
    project.agents.install(agent)
    program = project.program(agent=agent, args=args, interactive=interactive)
    return program.prepare(project.order(**order), project.agents.folder)


@pytest.mark.usefixtures("only_stand_ins")
def test_the_agent_is_the_chosen_one_or_else_the_only_one(project, monkeypatch):
    with pytest.raises(TowerError, match="No agent is on PATH"):
        project.program()
    project.agents.install("codex")
    assert project.program().agent == "codex"
    with pytest.raises(TowerError, match="`claude`, which is not on PATH"):
        project.program(agent="claude")
    project.agents.install("claude")
    with pytest.raises(TowerError, match="--agent claude or --agent codex"):
        project.program()
    monkeypatch.setenv("CT_AGENT_CMD", "Claude")
    assert (project.program().agent, project.program(agent="codex").agent) == ("claude", "codex")
    monkeypatch.setenv("CT_AGENT_CMD", "aider")
    with pytest.raises(TowerError, match="CT_AGENT_CMD is `aider`"):
        project.program()


def test_a_missing_worker_command_is_named(project):
    with pytest.raises(TowerError, match="`no-such-worker` is not on PATH"):
        project.program("no-such-worker {id}")
    assert not any(project.root.iterdir())


@posix_only
def test_a_relative_command_is_found_in_the_project_from_a_worktree_too(project, tmp_path):
    write(project, {"work.sh": "#!/bin/sh\n"})
    (project.root / "work.sh").chmod(0o755)
    assert project.program("./work.sh").prepare(project.order(cwd=tmp_path), tmp_path).argv == [
        str(project.root / "work.sh")
    ]


@pytest.mark.usefixtures("only_stand_ins")
def test_workers_find_tower_tui_after_everything_else_on_path(project):
    path = prepared(project, "claude").env["PATH"]
    assert path.split(os.pathsep) == [str(project.agents.bin), sysconfig.get_path("scripts")]


@posix_only
@pytest.mark.parametrize("interactive", [False, True])
@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_the_prompt_is_the_last_argument_and_no_check_is_skipped(project, agent, interactive):
    *flags, prompt = prepared(project, agent, "--add-dir {id} b", interactive).argv[1:]
    assert f"You are the worker for ticket T0001: {project.order().file}\n" in prompt
    assert f"{sysconfig.get_path('scripts')}/tower-tui finish done" in prompt
    assert "--add-dir {id} b -" in " ".join(flags)
    assert not any(word in " ".join(flags) for word in ("dangerously", "bypass", "danger-", "--trust"))
    assert ({"claude": "-p", "codex": "exec"}[agent] in flags) != interactive
    assert not Path.home().exists() and not any(project.root.iterdir())


@posix_only
def test_the_brief_holds_only_the_parts_that_apply(project):
    parts = ("YOLO MODE ACTIVE", "Stay on its branch, ct/T0001", "This is a merge ticket", "T0002, Model: Added it.")
    orders = [
        {"mode": "yolo"},
        {"mode": "on", "isolated": True, "worktree_env": {"CT_WORKTREE_BRANCH": "ct/T0001"}},
        {"mode": "ask", "is_merge": True},
        {"mode": "on", "dependencies": (Dependency("T0002", "Model", "Added\nit."),)},
    ]
    program = project.program(python("", "{prompt}"), verify_cmd="make {test}")
    for part, order in zip(parts, orders, strict=True):
        prompt = program.prepare(project.order(**order), project.root).argv[-1]
        assert [each for each in parts if each in prompt] == [part] and "It runs `make {test}`" in prompt


@posix_only
def test_the_runs_arguments_and_model_are_for_its_own_agent_and_a_ticket_outranks_them(project, tmp_path):
    project.agents.install("claude", "codex")
    programs = project.programs(agent="claude", args="--effort low --model old", model="big")

    def flags(**order):
        argv = programs.choose(request := project.order(**order)).prepare(request, tmp_path).argv
        return Path(argv[0]).name, "--effort" in argv, [b for a, b in pairwise(argv) if a == "--model"]

    assert flags() == ("claude", True, ["big"])
    assert flags(agent="claude", model="small") == ("claude", True, ["small"])
    assert flags(agent="codex") == ("codex", False, [])
    with pytest.raises(TowerError, match="The `agent` of T0001 is `aider`"):
        flags(agent="aider")
    with pytest.raises(TowerError, match="not the name of a model"):
        flags(model="--dangerously-skip-permissions")


def test_only_the_fallback_takes_the_place_of_a_worker_command(project):
    project.agents.install("claude", "codex")
    programs = project.programs(python(""), fallback="codex")
    assert [programs.choose(project.order(agent=name)).agent for name in ("claude", "codex")] == [None, "codex"]


def test_a_worker_command_with_no_prompt_cannot_review(project):
    with pytest.raises(TowerError, match="--review-cmd"):
        project.programs(python(""), review=True).refuse_what_cannot_work()


def test_a_review_command_is_given_the_diff_and_the_test_result(project):
    code = "import os, sys; print(os.environ['TOWER_ROLE'], *(open(file).read() for file in sys.argv[1:]))"
    backend = project.backend(command=python(""), review_cmd=python(code, "{diff}", "{tests}"))
    worker = project.launch(backend, review=WorkToReview("abc", "+a line", True, "2 passed"))
    once_gone(backend, worker)
    assert backend.output(worker) == ["review +a line The tests passed on this commit.", "2 passed"]


def test_a_command_that_is_consulted_gives_what_it_prints_or_why_it_failed(project):
    assert consult(project.program(python("import sys; print(sys.stdin.read(), end='')")), "目標") == "目標"
    with pytest.raises(TowerError, match=r"exit code 1\.\nNo key"):
        consult(project.program(python("raise SystemExit('No key')")), "")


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
def test_the_skill_is_called_where_it_is_installed(project, agent, files, call):
    write(project, files)
    launch = prepared(project, agent)
    assert (launch.argv[-1] == f"{call} T0001") == ("BAT_HELPER_DIR" in launch.env) == bool(call)


@posix_only
def test_any_other_command_gets_the_brief_though_an_agent_has_the_skill(project, tmp_path):
    write(project, {f"~/.claude/{SKILL}": ""})
    project.agents.install("claude")
    prompts = [
        project.program(command).prepare(project.order(), tmp_path).argv[-1]
        for command in (python("", "{prompt}"), "claude -p {prompt}")
    ]
    assert "You are the worker for ticket T0001" in prompts[0] and prompts[1] == "/ct-exec T0001"


@posix_only
def test_a_program_is_described_as_a_person_would_type_it(project):
    project.agents.install("codex")
    write(project, {f".agents/{SKILL}": ""})
    assert project.program(agent="codex", args="-m big").describe("T0007") == "codex '$ct-exec T0007' -m big"
    assert project.program("codex {id} {file}").describe() == "codex {id} {file}"
    assert project.program("codex {id} {file}").describe("T1", Path("a b.md")) == "codex T1 'a b.md'"


def test_a_batch_file_gets_a_one_line_prompt_and_nothing_that_cmd_would_run(project, tmp_path):
    write(project, {"agent.cmd": ""})
    (project.root / "agent.cmd").chmod(0o755)
    prompt = project.program("./agent.cmd {prompt}").prepare(project.order(), tmp_path).argv[1]
    assert "\n" not in prompt and prompt.endswith(str(tmp_path / "prompt.md"))
    assert "YOLO MODE ACTIVE" in (tmp_path / "prompt.md").read_text(encoding="utf-8")
    with pytest.raises(TowerError, match="would misread `R&D`"):
        project.program("./agent.cmd R&D").prepare(project.order(), tmp_path)
    assert [found.level for found in project.program("./agent.cmd 100%").obstacles()] == ["error"]


@pytest.mark.parametrize(
    ("agent", "args", "files", "lack"),
    [
        ("claude", "", {}, "could not edit files. Take"),
        ("claude", "--permission-mode=acceptEdits", {}, "could not run git"),
        ("claude", "--permission-mode acceptEdits --allowedTools Bash", {}, None),
        ("claude", "", {"~/.claude/settings.json": '{"permissions": {"defaultMode": "auto"}}'}, None),
        ("claude", "", {".claude/settings.json": '{"permissions": {"allow": ["Edit", "Bash(git *)"]}}'}, None),
        ("codex", "", {}, "could not edit files. Take"),
        ("codex", "", {"~/.codex/config.toml": 'sandbox_mode = "workspace-write"'}, "could not commit"),
        ("codex", "-s workspace-write --add-dir .git", {}, None),
        ("codex", "-a never", {}, "no --ask-for-approval"),
    ],
)
def test_check_says_what_an_agent_with_no_terminal_could_not_do(project, agent, args, files, lack):
    project.agents.install(agent)
    write(project, files)
    problems = [found.text for found in project.program(agent=agent, args=args, permissions="agent").obstacles()]
    assert [lack in text for text in problems] == ([True] if lack else [])


@pytest.mark.parametrize(
    ("args", "files", "cause"),
    [
        ("--bare", {}, "--bare"),
        ("--settings mine.json", {}, "--settings"),
        ("", {"~/.claude/settings.json": '{"disableAllHooks": true}'}, "disableAllHooks"),
    ],
)
def test_what_turns_claudes_hooks_off_is_named(project, args, files, cause):
    write(project, files)
    launch = prepared(project, "claude", args, interactive=True)
    assert not launch.expects_hooks and launch.argv.count("--settings") == 1
    assert cause in project.program(agent="claude", args=args, interactive=True).findings()[-1].text


def test_codex_has_breakpoint_d_once_the_user_trusts_its_hooks(project):
    project.agents.install("codex")
    program = project.program(agent="codex", interactive=True)
    assert "does not trust" in program.why_waits_are_unknown()
    events = ("session_start", "user_prompt_submit", "post_tool_use", "permission_request", "interrupt", "stop")
    trust = '[hooks.state."/<session-flags>/config.toml:{}:0:0"]\ntrusted_hash = "sha256:1"\n'
    write(project, {"~/.codex/config.toml": "".join(map(trust.format, events))})
    assert program.why_waits_are_unknown() is None


@pytest.mark.parametrize("code", [0, 1])
def test_an_agent_with_no_terminal_is_shown_as_text_and_quoted_when_it_exits(project, code):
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
    project.agents.script("T0001", *(["print", line] for line in lines), ["exit", code])
    backend = project.backend(agent="claude")
    worker_status = once_gone(backend, worker := project.launch(backend))
    assert backend.output(worker) == ["a warning", "> Bash pytest more", "Usage limit reached"]
    assert worker_status.words.endswith("Usage limit reached") and worker_status.words.startswith(
        "exit code 1"
    ) == bool(code)
    assert not worker_status.fault  # no event says that it is an error


@posix_only
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_stand_in_helper_passes_messages_on_and_refuses_questions(project):
    tower = project.agents.bin / "tower-tui"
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
def test_an_agent_does_its_ticket_in_the_project_and_reaches_notify(project, agent):
    tower = project.agents.bin / "tower-tui"
    tower.write_text('#!/bin/sh\necho "$@"\n')
    tower.chmod(0o755)
    write(project, {"_ct-workorders/T0001-work.md": "---\nstatus: PENDING\n---\n\n## 回報區\n"})
    backend = project.backend(agent=agent)
    once_gone(backend, worker := project.launch(backend))
    assert backend.output(worker) == ["notify T0001 完成"]
    assert "status: DONE" in project.order().file.read_text(encoding="utf-8")
    assert [(call["agent"], call["cwd"]) for call in project.agents.calls()] == [(agent, str(project.root))]
