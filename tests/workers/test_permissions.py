"""What the agents are allowed, and how a request for more reaches the operator. See also tests/real_agents/."""

import json
import os
import re
import subprocess
import tomllib
from itertools import pairwise
from pathlib import Path

import pytest

from tests.repo.waiting import until
from tests.workers.local_project import WAITS, posix_only, python, seen
from tower_tui.errors import TowerError
from tower_tui.workers import hook
from tower_tui.workers.agents import claude_permissions
from tower_tui.workers.backend import WorkToReview
from tower_tui.workers.grants import Grants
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
    assert verbs == {"finish", "ask", "test", "notify"} and not any("push" in rule for rule in rules["allow"])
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


@pytest.fixture
def tree(project, tmp_path):
    for command in (["init"], ["commit", "--allow-empty", "-m", "Start"], ["worktree", "add", tmp_path / "tree"]):
        subprocess.run(["git", *command], cwd=project.root, capture_output=True, check=True)
    for folder in (".tower", ".git/tower-tui"):
        (project.root / folder).mkdir()
    return tmp_path / "tree"


def test_the_operators_add_dir_for_git_is_given_by_its_full_paths(project, tree):
    flags, _ = launch_of(project, "codex", {"cwd": tree, "isolated": True}, args="-s workspace-write --add-dir .git")
    writable = [str(project.root / each) for each in (".git", ".git/worktrees/tree", "")]
    assert [value for flag, value in flags if flag == "--add-dir"] == writable


def profile_of(project, tree, **options):
    flags, _ = launch_of(project, "codex", {"cwd": tree, "isolated": True}, **options)
    given = [
        value for flag, value in flags if flag == "-c" and re.match(r"permissions.tower.(filesystem|network)", value)
    ]
    return tomllib.loads("\n".join(given))["permissions"]["tower"], ("--enable", "network_proxy") in flags


def test_codex_may_commit_but_not_change_gits_settings_or_the_towers_files(project, tree):
    profile, has_proxy = profile_of(project, tree)
    rights = {os.path.relpath(path, project.root): right for path, right in profile["filesystem"].items()}
    assert {rights[each] for each in (".git", ".git/worktrees/tree")} == {"write"}
    assert {rights[each] for each in (".", ".tower", ".git/config", ".git/hooks", ".git/tower-tui")} == {"read"}
    assert has_proxy == ("network" in profile)  # never the network without the proxy that closes it


@pytest.mark.parametrize(("args", "is_told"), [("", True), ("--sandbox danger-full-access", False)])
def test_only_a_worker_in_the_sandbox_is_told_what_that_refuses(project, args, is_told):
    project.agents.install("codex")
    brief = project.program(agent="codex", args=args).prepare(project.order(), project.agents.folder).argv[-1]
    assert ("Expect no network" in brief, "`rm -r`" in brief) == (is_told, is_told)


def test_what_the_user_has_granted_to_codexs_sandbox_still_holds(project, tree):
    (home := Path(os.environ["CODEX_HOME"])).mkdir(parents=True)
    (home / "config.toml").write_text("[sandbox_workspace_write]\nwritable_roots = ['/data']\n")
    profile, has_proxy = profile_of(project, tree, args="-c sandbox_workspace_write.network_access=true")
    assert profile["filesystem"]["/data"] == "write" and profile["network"] == {"enabled": True} and not has_proxy


def test_what_the_user_lets_out_of_claudes_sandbox_is_not_allowed_with_the_rest(project, monkeypatch):
    monkeypatch.setattr(claude_permissions, "has_sandbox", lambda: True)
    own = {"sandbox": {"excludedCommands": ["docker:*", "gh *"]}, "permissions": {"allow": ["Bash(gh:*)"]}}
    (project.root / ".claude").mkdir()
    (project.root / ".claude/settings.json").write_text(json.dumps(own))
    rules = launch_of(project, "claude")[1]["permissions"]["ask"]
    assert [rule for rule in rules if rule.startswith("Bash")] == ["Bash(docker *)"]


@pytest.mark.parametrize("is_let_out", [False, True])
def test_the_hook_allows_any_command_that_stays_in_the_sandbox(tmp_path, monkeypatch, is_let_out):
    monkeypatch.setenv(*Grants([], [], [], is_sandboxed=True).as_environment().popitem())
    given = {"command": "for f in *; do make $f; done", "dangerouslyDisableSandbox": is_let_out}
    payload = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": given, "cwd": str(tmp_path)}
    assert hook.handle(tmp_path, payload, False) == ({} if is_let_out else {"permissionDecision": "allow"})


@pytest.mark.parametrize(
    ("state", "is_given", "sentence"),
    [
        ({}, True, "billed by use, through ANTHROPIC_API_KEY."),
        ({"oauthAccount": {}}, False, "runs on your subscription. It is not given ANTHROPIC_API_KEY"),
        ({"oauthAccount": {}, "customApiKeyResponses": {"approved": ["1" * 20]}}, True, "not to your subscription"),
    ],
)
def test_an_unapproved_key_does_not_displace_a_subscription(project, monkeypatch, state, is_given, sentence):
    for name in ("CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-dummy-" + "1" * 20)
    (home := Path(os.environ["CLAUDE_CONFIG_DIR"])).mkdir(parents=True)
    (home / ".claude.json").write_text(json.dumps(state))
    project.agents.install("claude")
    program = project.program(agent="claude")
    environments = program.prepare(project.order(), project.agents.folder).env, program.consultation_environment()
    assert ["ANTHROPIC_API_KEY" in each for each in environments] == [is_given, is_given]
    assert sentence in program.who_pays() and "1111" not in program.who_pays()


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
