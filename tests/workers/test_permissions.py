"""What the agents are allowed, and how a request for more reaches the operator. See also tests/real_agents/."""

import json
import os
import subprocess
from itertools import pairwise

import pytest

from tests.repo.waiting import until
from tests.workers.local_project import WAITS, posix_only, python, seen
from tower_tui.errors import TowerError
from tower_tui.workers import hook
from tower_tui.workers.agents import claude_permissions
from tower_tui.workers.backend import WorkToReview
from tower_tui.workers.local.attempt_folder import WorkerFolder

pytestmark = posix_only
REVIEW = WorkToReview("abc", "", None, "")


def launch_of(project, agent, order=None, **options):
    """The flags, each with the word after it, and Claude Code's settings."""
    project.agents.install(agent)
    argv = project.program(agent=agent, **options).prepare(project.order(**order or {}), project.agents.folder).argv
    settings = project.agents.folder / "claude-settings.json"
    return list(pairwise(argv[:-1])), json.loads(settings.read_bytes()) if agent == "claude" else None


@pytest.mark.parametrize("has_sandbox", [False, True])
def test_claude_may_commit_and_check_but_not_answer_for_the_operator(project, monkeypatch, has_sandbox):
    monkeypatch.setattr(claude_permissions, "has_sandbox", lambda: has_sandbox)
    flags, settings = launch_of(project, "claude", verify_cmd="./check.sh", allow=("npm install",))
    rules = settings["permissions"]
    assert ("--permission-mode", "acceptEdits") in flags
    assert {"Bash(git commit *)", "Bash(./check.sh *)", "Bash(npm install *)"} <= set(rules["allow"])
    verbs = {rule.split()[-2] for rule in rules["allow"] if "tower-tui " in rule}
    assert verbs == {"finish", "ask", "notify"} and not any("push" in rule for rule in rules["allow"])
    assert rules["deny"] == [f"Edit(/{project.root}/.tower/**)"]
    assert settings.get("sandbox", {}).get("enabled", False) == has_sandbox


def test_with_ask_claude_may_only_read_and_report(project):
    flags, settings = launch_of(project, "claude", permissions="ask", verify_cmd="./check.sh")
    assert ("--permission-mode", "default") in flags
    assert all(rule.startswith("Read(") or "tower-tui" in rule for rule in settings["permissions"]["allow"])


@pytest.mark.parametrize(
    ("agent", "args"),
    [("claude", "--allowedTools Edit Bash"), ("codex", "--sandbox=danger-full-access"), ("codex", "-c sandbox_mode=x")],
)
def test_the_operators_own_flags_are_left_alone_except_in_a_review(project, agent, args):
    flags, settings = launch_of(project, agent, args=args)
    assert not {"--permission-mode", "--sandbox", "--add-dir"} & dict(flags).keys()
    assert "permissions" not in (settings or {}) and hook.ASKS_OPERATOR not in str(settings)
    flags, _ = launch_of(project, agent, {"review": REVIEW}, args=args)
    assert args.split()[-1] not in {word for _, word in flags}
    assert {("--permission-mode", "dontAsk"), ("-c", "default_permissions=tower-review")} & set(flags)


@pytest.mark.parametrize("args", ["", "-s workspace-write --add-dir .git"])
def test_isolated_codex_may_write_to_gits_folders_by_their_full_paths(project, tmp_path, args):
    for command in (["init"], ["commit", "--allow-empty", "-m", "Start"], ["worktree", "add", tmp_path / "tree"]):
        subprocess.run(["git", *command], cwd=project.root, capture_output=True, check=True)
    flags, _ = launch_of(project, "codex", {"cwd": tmp_path / "tree", "isolated": True}, args=args)
    writable = [".git", ".git/worktrees/tree", *([""] if args else ["_ct-workorders", ".tower/inbox"])]
    assert [value for flag, value in flags if flag == "--add-dir"] == [str(project.root / each) for each in writable]


def test_a_run_is_refused_where_codex_could_ask_nobody(project):
    project.agents.install("codex")
    with pytest.raises(TowerError, match="only in a terminal"):
        project.programs(agent="codex", permissions="ask").refuse_what_cannot_work()


@pytest.mark.parametrize(
    ("tool", "given", "like"),
    [
        ("Bash", {"command": "npm install left-pad"}, "Bash: npm install *"),
        ("Bash", {"command": "npm install > /etc/x"}, "Bash: npm install > /etc/x"),
        ("Bash", {"command": "npm i", "dangerouslyDisableSandbox": True}, "Bash outside the sandbox: npm install *"),
        ("Write", {"file_path": "/srv/a/../b/c.txt"}, "Edit: /srv/b/*"),
        ("Read", {"file_path": "/srv/b/c.txt"}, "Read: /srv/b/*"),
        ("mcp__db__drop", {"table": "users"}, 'mcp__db__drop: {"table": "users"}'),
    ],
)
def test_the_like_of_a_request_is_no_wider_than_its_rule(tool, given, like):
    suggestions = [{"rules": [{"toolName": "Bash", "ruleContent": "npm install *"}]}, {"type": "setMode"}]
    request = hook.describe_request({"tool_name": tool, "tool_input": given, "permission_suggestions": suggestions})
    assert request["like"] == like and next(iter(given.values())) in request["subject"]


def start_hook(project, worker, **payload):
    env = {**os.environ, hook.FOLDER_VARIABLE: str(WorkerFolder(project.root, worker.attempt).path)}
    process = subprocess.Popen([*hook.COMMAND, hook.ASKS_OPERATOR], env=env, stdin=-1, stdout=-1)
    with process.stdin:
        process.stdin.write(json.dumps(payload).encode())
    return process


def reply_of(process):
    with process:
        return json.loads(process.stdout.read() or "{}").get("hookSpecificOutput")


def test_each_request_waits_for_its_own_answer_across_a_restart(project):
    backend = project.backend(command=python(WAITS))
    worker = project.launch(backend)
    hooks = {
        f"Bash: {command}": start_hook(
            project, worker, hook_event_name="PermissionRequest", tool_name="Bash", tool_input={"command": command}
        )
        for command in ("yes", "no", "answered in the terminal")
    }
    until(lambda: len(seen(backend, worker).permissions) == 3)
    restarted = project.backend(command=python(WAITS))
    restarted.follow(worker)
    assert seen(restarted, worker).permissions == seen(backend, worker).permissions
    ids = {request.subject: request.id for request in seen(restarted, worker).permissions}
    restarted.answer_permission(worker, ids["Bash: yes"], True, "")
    restarted.answer_permission(worker, ids["Bash: no"], False, "Not today")
    restarted.answer_permission(worker, ids["Bash: no"], True, "")
    assert reply_of(hooks["Bash: yes"])["decision"] == {"behavior": "allow"}
    assert reply_of(hooks["Bash: no"])["decision"] == {"behavior": "deny", "message": "Not today"}
    assert seen(restarted, worker).wait.mark == ids["Bash: answered in the terminal"]
    hooks["Bash: answered in the terminal"].terminate()
    assert reply_of(hooks["Bash: answered in the terminal"]) is None
    until(lambda: not seen(restarted, worker).wait)


def test_a_message_is_given_once_and_only_to_an_agent_with_hooks(project):
    backend = project.backend(command=python(WAITS))
    worker = project.launch(backend)

    def after_a_tool(command="ls"):
        reply = reply_of(start_hook(project, worker, hook_event_name="PostToolUse", tool_input={"command": command}))
        return reply and reply["additionalContext"]

    assert not backend.tell(worker, "Too early", "1") and not after_a_tool()
    assert backend.tell(worker, "用分號", "2") and not after_a_tool("/bin/tower-tui finish done")
    assert after_a_tool() == "A message from the operator: 用分號"
    assert backend.tell(worker, "用分號", "2") and not after_a_tool()
