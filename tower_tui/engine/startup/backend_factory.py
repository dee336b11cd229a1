"""Choosing the backend and the program that its workers run."""

import os
from contextlib import suppress
from pathlib import Path

from tower_tui.engine.settings import Settings
from tower_tui.errors import TowerError
from tower_tui.model.modes import Mode
from tower_tui.workers.agents.registry import Program, choose_program
from tower_tui.workers.backend import Backend, Finding, Wake


def backend_name(settings: Settings) -> str:
    if settings.backend != "auto":
        return settings.backend
    # BAT can start only the agents that it knows.
    if os.environ.get("BAT_SESSION") == "1" and not settings.worker_cmd:
        return "bat"
    return "tmux" if os.environ.get("TMUX") else "process"


def start_backend(root: Path, settings: Settings, mode: Mode, wake: Wake) -> Backend:
    if backend_name(settings) == "bat":
        from tower_tui.workers.bat.backend import BatBackend

        _refuse_what_bat_ignores(settings)
        return BatBackend.connect(root, wake, mode=mode, agent=settings.agent)
    program = _program(root, settings, mode)
    if backend_name(settings) == "tmux":
        from tower_tui.workers.local.tmux_backend import TmuxBackend

        return TmuxBackend(root, program, wake)
    from tower_tui.workers.local.process_backend import ProcessBackend

    return ProcessBackend(root, program, wake)


def describe(root: Path, settings: Settings, mode: Mode) -> str:
    """What a worker is, as a person would type it. Raises TowerError if there is none."""
    if backend_name(settings) == "bat":
        return f"BAT: {settings.agent or 'default agent'}, ct-exec <ID>"
    program = _program(root, settings, mode)
    return f"{backend_name(settings)}: {program.describe()}" if program else ""


def manual_command(root: Path, settings: Settings, ticket: str, file: Path | None) -> str:
    program = None
    with suppress(TowerError):
        program = _choose(root, settings, interactive=True)
    return program.describe(ticket, file) if program else f'claude "/ct-exec {ticket}"'


def findings(root: Path, settings: Settings, mode: Mode) -> list[Finding]:
    found = [Finding("backend", backend_name(settings))]
    try:
        if backend_name(settings) == "bat":
            from tower_tui.workers.bat import check

            _refuse_what_bat_ignores(settings)
            return found + check.findings()
        start_backend(root, settings, mode, lambda: None).shut_down()
        program = _program(root, settings, mode)
        return found + (program.findings() if program else [])
    except TowerError as error:
        return [*found, Finding("worker", str(error), "error")]


def _program(root: Path, settings: Settings, mode: Mode) -> Program | None:
    try:
        return _choose(root, settings, interactive=backend_name(settings) == "tmux")
    except TowerError:
        if mode is Mode.OFF:
            return None
        raise


def _choose(root: Path, settings: Settings, interactive: bool) -> Program:
    return choose_program(
        root,
        worker_cmd=settings.worker_cmd,
        agent=settings.agent,
        agent_args=settings.agent_args,
        interactive=interactive,
    )


def _refuse_what_bat_ignores(settings: Settings) -> None:
    if settings.worker_cmd or settings.agent_args:
        flag = "--worker-cmd" if settings.worker_cmd else "--agent-args"
        raise TowerError(f"BAT starts its own agents, and cannot take {flag}. Drop it, or pass --backend process.")
