"""The permission settings that Claude Code gets for one launch."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from tower_tui.workers.agents.environment import tower_command
from tower_tui.workers.agents.options import Permissions, WorkerOptions
from tower_tui.workers.agents.program import Assignment

MODES = {Permissions.WORKSPACE: "acceptEdits", Permissions.ASK: "default", Permissions.READ_ONLY: "dontAsk"}
EDITING_TOOLS = ("Edit", "Write", "NotebookEdit")

# Claude Code itself allows the git commands that only read.
_COMMITTING = ("git add", "git commit", "git mv", "git rm", "git restore")
_MERGING = ("git switch -c", "git merge", "git checkout --ours", "git checkout --theirs")
_USUAL_CHECKS = (
    *("pytest", "ruff check", "ruff format", "mypy", "uv run pytest", "poetry run pytest"),
    *(f"{python} -m {module}" for python in ("python", "python3", "py") for module in ("pytest", "unittest")),
    *(f"{tool} test" for tool in ("npm", "pnpm", "yarn", "bun", "cargo", "go", "make", "dotnet", "mvn", "./gradlew")),
    *(f"{tool} run {script}" for tool in ("npm", "pnpm", "yarn") for script in ("test", "lint", "build", "typecheck")),
    *("cargo check", "cargo build", "cargo clippy", "go build", "go vet", "make check", "dotnet build"),
)
_SKILL_HELPER = 'node "$BAT_HELPER_DIR/bat-notify.mjs"'
_SHELLS = ("Bash", "PowerShell") if sys.platform == "win32" else ("Bash",)


@cache
def has_sandbox() -> bool:
    """On Linux it needs two programs, and a kernel that lets the first make namespaces."""
    if sys.platform != "linux":
        return sys.platform == "darwin"
    if not (shutil.which("bwrap") and shutil.which("socat")):
        return False
    trial = ["bwrap", "--ro-bind", "/", "/", "--unshare-all", "--proc", "/proc", "true"]
    return subprocess.run(trial, stdin=subprocess.DEVNULL, capture_output=True).returncode == 0


def permission_settings(
    root: Path, options: WorkerOptions, permissions: Permissions, assignment: Assignment
) -> dict[str, object]:
    reporting = [f"{tower} {verb}" for tower in (tower_command(), "tower-tui") for verb in ("finish", "ask", "notify")]
    if assignment.uses_skill:
        reporting.append(_SKILL_HELPER)
    commands = list(reporting)
    if permissions is not Permissions.READ_ONLY:
        commands += options.allow
    if permissions is Permissions.WORKSPACE:
        commands += [*_COMMITTING, *_USUAL_CHECKS, *filter(None, [options.verify_cmd, options.setup_cmd])]
        commands += _MERGING if assignment.order.is_merge else ()
    # The operator's answers pass through .tower/, and tower-tui.toml holds the next start's `allow`.
    rules = {
        "allow": [f"Read({_pattern(root)}/**)", *_command_rules(commands)],
        "ask": [f"Edit({_pattern(root)}/tower-tui.toml)"],
        "deny": [f"Edit({_pattern(root)}/.tower/**)"],
    }
    if permissions is not Permissions.WORKSPACE:  # the user's own settings may let a sandboxed command run unasked
        return {"permissions": rules, "sandbox": {"autoAllowBashIfSandboxed": False, **_unconfined(reporting)}}
    if not has_sandbox():
        return {"permissions": rules}
    sandbox = {"enabled": True, "autoAllowBashIfSandboxed": True, **_unconfined([*reporting, *options.allow])}
    return {"permissions": rules, "sandbox": sandbox}


def _unconfined(commands: Iterable[str]) -> dict[str, list[str]]:
    return {"excludedCommands": [_with_arguments(command) for command in commands]}


def _command_rules(commands: Iterable[str]) -> list[str]:
    return [f"{shell}({_with_arguments(command)})" for command in commands for shell in _SHELLS]


def _with_arguments(command: str) -> str:
    """A closing ` *` matches any arguments, or none."""
    return command if command.endswith("*") else f"{command} *"


def _pattern(folder: Path) -> str:
    """An absolute path as a rule spells it: `//home/me`, or `//c/Users/me`, escaped as in a .gitignore."""
    path = re.sub(r"^([A-Za-z]):", lambda drive: f"/{drive[1].lower()}", folder.as_posix())
    return "/" + re.sub(r"[*?\[\]]", r"\\\g<0>", path)
