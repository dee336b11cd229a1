"""Calls to tmux. Each has a time limit, since a server can hang."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

from tower_tui.workers.local import launcher
from tower_tui.workers.local.attempt_folder import TmuxPane, WorkerFolder


class NoAnswer(Exception):
    """tmux did not answer in time, which says nothing about its panes."""


def run(
    command: list[str], cwd: Path | None = None, env: dict[str, str] | None = None
) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=launcher.TMUX_TIMEOUT
        )
    except (subprocess.TimeoutExpired, OSError) as error:
        raise NoAnswer(str(error)) from None


def list_panes(server: str) -> dict[tuple[str, int], float]:
    """The time of each pane's last output, by its ID and the pid of its process: a new server reuses the IDs."""
    listed = run(["tmux", "-S", server, "list-panes", "-a", "-F", "#{pane_id} #{pane_pid} #{window_activity}"])
    rows = (line.split() for line in listed.stdout.decode().splitlines())
    return {(pane, int(pid)): float(activity) for pane, pid, activity in rows}


def is_on_screen(pane: TmuxPane) -> bool:
    """Whether an attached client shows this pane's window."""
    with suppress(NoAnswer):
        shown = run(["tmux", "-S", pane.server, "display-message", "-p", "-t", pane.id, "#{window_active_clients}"])
        return shown.stdout.strip() not in (b"", b"0")
    return False


def close(folder: WorkerFolder) -> None:
    """Closes this attempt's pane, and no other that has taken its name or its ID."""
    record = folder.record()
    with suppress(NoAnswer):
        if (pane := record.pane) and record.launcher and (pane.id, record.launcher.pid) in list_panes(pane.server):
            launcher.save_pane(pane.server, pane.id, folder.path)
            run(["tmux", "-S", pane.server, "kill-pane", "-t", pane.id])


def attach_command(pane: TmuxPane) -> list[str]:
    if pane.server == os.environ.get("TMUX", "").rsplit(",", 2)[0]:
        return ["tmux", "-S", pane.server, "switch-client", "-t", pane.id]
    return ["env", "-u", "TMUX", "tmux", "-S", pane.server, "attach-session", "-t", pane.id]
