"""The permission settings that Claude Code gets for one launch, and the variables that its sandbox needs."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from tower_tui.errors import TowerError
from tower_tui.repo.placeholders import IGNORE_PATTERNS
from tower_tui.workers.agents.options import Permissions, WorkerOptions
from tower_tui.workers.agents.program import Assignment
from tower_tui.workers.agents.sandbox import Sandbox
from tower_tui.workers.agents.settings_files import claude_settings, table
from tower_tui.workers.agents.usual_grants import reporting_commands, usual_grants

MODES = {Permissions.WORKSPACE: "acceptEdits", Permissions.ASK: "default", Permissions.READ_ONLY: "dontAsk"}
EDITING_TOOLS = ("Edit", "Write", "NotebookEdit")

_SHELLS = ("Bash", "PowerShell") if sys.platform == "win32" else ("Bash",)


@cache
def has_sandbox() -> bool:
    """Whether the sandbox works here. On Linux it needs two programs, and the right to make namespaces."""
    if sys.platform != "linux":
        return sys.platform == "darwin"
    if not (shutil.which("bwrap") and shutil.which("socat")):
        return False
    trial = ["bwrap", "--ro-bind", "/", "/", "--unshare-all", "--proc", "/proc", "true"]
    return subprocess.run(trial, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0


def permission_settings(
    root: Path, options: WorkerOptions, permissions: Permissions, assignment: Assignment, sandbox: Sandbox
) -> dict[str, object]:
    commands = usual_grants(root, options, permissions, assignment).commands
    # The operator's answers pass through .tower/, and tower-tui.toml holds the next start's `allow`.
    rules = {
        "allow": [f"Read({_pattern(root)}/**)", *_command_rules(commands)],
        "ask": [f"Edit({_pattern(root)}/tower-tui.toml)"],
        "deny": [f"Edit({_pattern(root)}/.tower/**)"],
    }
    if permissions is not Permissions.WORKSPACE:  # the user's own settings may let a sandboxed command run unasked
        excluded = list(map(_with_arguments, reporting_commands(assignment)))
        own_sandbox = {"autoAllowBashIfSandboxed": False, "excludedCommands": excluded}
        return {"permissions": rules, "sandbox": own_sandbox | {"filesystem": {"allowWrite": [str(sandbox.errands)]}}}
    if not has_sandbox():
        return {"permissions": rules}
    rules["ask"] += _excluded_but_not_allowed(root, rules["allow"])
    return {"permissions": rules, "sandbox": _sandbox_settings(options, sandbox)}


def _sandbox_settings(options: WorkerOptions, sandbox: Sandbox) -> dict[str, object]:
    # Claude Code guards other worktrees' git folders itself. Named here, they would take in the worker's own.
    read_only = [str(path) for path in sandbox.read_only() if path.name != "worktrees"]
    writable = [sandbox.errands, sandbox.caches, *sandbox.temporary_folders]
    return {
        "enabled": True,
        "failIfUnavailable": True,  # any command is allowed, so none may run without it
        "autoAllowBashIfSandboxed": True,
        "excludedCommands": list(map(_with_arguments, options.allow)),
        "filesystem": {"allowWrite": list(map(str, writable)), "denyWrite": read_only},
        "network": {"allowLocalBinding": True},  # for macOS; on Linux the sandbox has a loopback of its own
    }


def _excluded_but_not_allowed(root: Path, granted: list[str]) -> list[str]:
    """The user's own `excludedCommands` run outside the sandbox, so being in it is no reason to allow them."""
    layers = claude_settings(root)
    excluded = [each for layer in layers for each in _texts(table(layer, "sandbox").get("excludedCommands"))]
    allowed = [*granted, *(each for layer in layers for each in _texts(table(layer, "permissions").get("allow")))]
    if "Bash" in allowed:
        return []
    spelled_alike = {rule.replace(":*)", " *)") for rule in allowed}
    return [rule for rule in _command_rules(each.replace(":*", " *") for each in excluded) if rule not in spelled_alike]


def _texts(value: Any) -> list[str]:
    return [each for each in value if isinstance(each, str)] if isinstance(value, list) else []


def sandbox_environment(assignment: Assignment, sandbox: Sandbox) -> dict[str, str]:
    """Has git ignore the sandbox's placeholder files, and gives commands, but not Claude Code itself, their caches."""
    ignored, script = assignment.folder / "git-excludes", assignment.folder / "shell-start.sh"
    ignored.write_bytes("\n".join([*IGNORE_PATTERNS, ""]).encode() + _users_ignore_patterns(assignment.order.cwd))
    lines = [f"export {name}={shlex.quote(value)}" for name, value in sandbox.variables.items()]
    if own := os.environ.get("CLAUDE_ENV_FILE"):
        lines.insert(0, f". {shlex.quote(own)}")
    script.write_text("\n".join([*lines, ""]), encoding="utf-8")
    count = int(assignment.env.get("GIT_CONFIG_COUNT") or 0)
    return {
        "CLAUDE_ENV_FILE": str(script),
        "GIT_CONFIG_COUNT": str(count + 1),
        f"GIT_CONFIG_KEY_{count}": "core.excludesFile",
        f"GIT_CONFIG_VALUE_{count}": str(ignored),
    }


def _users_ignore_patterns(cwd: Path) -> bytes:
    """Git reads only one such file, so ours has to hold the user's too."""
    from tower_tui.repo.git import Git

    with suppress(OSError, TowerError):
        named = Git(cwd, cwd).ask("config", "--path", "core.excludesFile").out.strip()
        usual = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git", "ignore")
        return (cwd / named if named else usual).read_bytes().removeprefix(b"\xef\xbb\xbf")
    return b""


def _command_rules(commands: Iterable[str]) -> list[str]:
    return [f"{shell}({_with_arguments(command)})" for command in commands for shell in _SHELLS]


def _with_arguments(command: str) -> str:
    """A closing ` *` matches any arguments, or none."""
    return command if command.endswith("*") else f"{command} *"


def _pattern(folder: Path) -> str:
    """An absolute path as a rule spells it: `//home/me`, or `//c/Users/me`, escaped as in a .gitignore."""
    path = re.sub(r"^([A-Za-z]):", lambda drive: f"/{drive[1].lower()}", folder.as_posix())
    return "/" + re.sub(r"[*?\[\]]", r"\\\g<0>", path)
