"""Calls to tmux. Each has a time limit, since a server can hang."""

import subprocess
from pathlib import Path

from tower_tui.workers import launcher
from tower_tui.workers.folder import Pane, last_lines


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


def capture(pane: Pane) -> list[str]:
    return last_lines(run(launcher.capture_command(*pane)).stdout)


def kill(pane: Pane, pid: int) -> None:
    if (pane.id, pid) in list_panes(pane.server):
        run(["tmux", "-S", pane.server, "kill-pane", "-t", pane.id])


def attach_command(pane: Pane, own_server: str | None) -> list[str]:
    if pane.server == own_server:
        return ["tmux", "-S", pane.server, "switch-client", "-t", pane.id]
    return ["env", "-u", "TMUX", "tmux", "-S", pane.server, "attach-session", "-t", pane.id]
