"""Codex's permission profiles. Unlike `--sandbox`, a profile can keep part of a writable folder read-only."""

import json
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path

from tower_tui.tickets.files.read import FOLDER
from tower_tui.workers.agents.program import Assignment
from tower_tui.workers.agents.sandbox import Sandbox, git_folders
from tower_tui.workers.agents.settings_files import codex_settings, table


def reviewers_profile(sandbox: Sandbox) -> list[str]:
    """`--sandbox read-only` would leave a reviewer no way to give its verdict."""
    return _profile("tower-review", {":root": "read", str(sandbox.errands): "write"})


def workers_profile(root: Path, assignment: Assignment, sandbox: Sandbox, overrides: list[str]) -> list[str]:
    """Builds the worker's profile, with the user's grants to `workspace-write`. `overrides` are the values of `-c`."""
    users, _projects, *flags_given = codex_settings(root, overrides)  # a worker can edit the project's own settings
    own = {key: value for layer in (users, *flags_given) for key, value in _workspace_write(layer).items()}
    more = own.get("writable_roots")
    writable = [*git_folders(assignment.order.cwd), sandbox.errands, sandbox.caches]
    writable += [root / FOLDER] if assignment.uses_skill else []
    writable += [Path(each).expanduser() for each in more if isinstance(each, str)] if isinstance(more, list) else []
    access = dict.fromkeys(map(str, writable), "write") | dict.fromkeys(map(str, sandbox.read_only()), "read")
    if assignment.order.cwd != root:
        access[str(root)] = "read"  # even if it lies in /tmp
    # A login shell would replace PATH, and with it the worktree's own environment.
    settings = ["permissions.tower.extends=:workspace", "allow_login_shell=false"]
    settings += [f"shell_environment_policy.set.{name}={toml_text(to)}" for name, to in sandbox.variables.items()]
    flags: list[str] = []
    if own.get("network_access") is True:
        settings.append("permissions.tower.network.enabled=true")
    elif sys.platform == "linux":
        # Behind a proxy that allows no host, a command has a loopback of its own, and a test can open a port on it.
        # A Codex that lacks the proxy refuses `--enable`, so the network is never left open.
        settings.append("permissions.tower.network={enabled=true,allow_local_binding=false}")
        settings.append(f"shell_environment_policy.set.BASH_ENV={toml_text(str(_shell_start(assignment)))}")
        flags = ["--enable", "network_proxy"]
    return [*_profile("tower", access), *(word for each in settings for word in ("-c", each)), *flags]


def _shell_start(assignment: Assignment) -> Path:
    """Lets a command reach a server that it has started. Codex empties NO_PROXY, and its proxy refuses the loopback."""
    lines = [f". {shlex.quote(own)}"] if (own := assignment.env.get("BASH_ENV")) else []
    lines += [f"export {name}=localhost,127.0.0.1,::1" for name in ("NO_PROXY", "no_proxy")]
    script = assignment.folder / "shell-start.sh"
    script.write_text("\n".join([*lines, ""]), encoding="utf-8")
    return script


def _workspace_write(settings: Mapping[str, object]) -> Mapping[str, object]:
    return table(settings, "sandbox_workspace_write")


def _profile(name: str, access: Mapping[str, str]) -> list[str]:
    entries = ",".join(f"{toml_text(path)}='{right}'" for path, right in access.items())
    return ["-c", f"default_permissions={name}", "-c", f"permissions.{name}.filesystem={{{entries}}}"]


def toml_text(text: str) -> str:
    """Quotes a TOML string, in single quotes where possible, since a batch file cannot be given double ones."""
    return json.dumps(text, ensure_ascii=False) if "'" in text else f"'{text}'"
