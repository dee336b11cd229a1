"""Choosing the backend and the programs that its workers run."""

import os
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path

from tower_tui.engine.settings import Settings
from tower_tui.errors import TowerError
from tower_tui.model.backends import BackendKind, backend_kind
from tower_tui.model.modes import Mode
from tower_tui.wording.messages import about_agents as says
from tower_tui.workers.agents.base import CodingAgent
from tower_tui.workers.agents.known import agent_class
from tower_tui.workers.agents.options import Permissions, WorkerOptions
from tower_tui.workers.agents.registry import Programs
from tower_tui.workers.backend import Backend, Finding, Wake

_MOST_EXPECTED = 8  # workers that the backend makes ready for before any is launched


def backend_name(settings: Settings) -> str:
    if settings.backend != "auto":
        return settings.backend
    # BAT can start only the agents that it knows.
    if os.environ.get("BAT_SESSION") == "1" and _bat_knows_the_worker(settings):
        return "bat"
    return "tmux" if os.environ.get("TMUX") else "process"


def _bat_knows_the_worker(settings: Settings) -> bool:
    agent = agent_class(settings.agent)
    return not (settings.worker_cmd or settings.acp_cmd) and (agent is None or agent.typed_in_bat is not None)


def backend_of(settings: Settings) -> BackendKind:
    return backend_kind(backend_name(settings))


def start_backend(root: Path, settings: Settings, mode: Mode, wake: Wake) -> Backend:
    """Raises TowerError if it is certain that a worker could not do its work."""
    if backend_of(settings).is_host:
        return _start_bat(root, settings, mode, wake)
    programs = _programs_if_needed(root, settings, mode)
    if programs and mode is not Mode.OFF:
        programs.refuse_what_cannot_work()
    expected = min(settings.parallel, _MOST_EXPECTED) if mode is Mode.YOLO else 0
    return _start_local(root, settings, programs, wake, expected)


def describe(root: Path, settings: Settings, mode: Mode) -> str:
    """Gives the worker's command as a person would type it. Raises TowerError if there is none that could work."""
    if backend_of(settings).is_host:
        return f"BAT: {settings.agent or 'default agent'}, ct-exec <ID>"
    programs = _programs_if_needed(root, settings, mode)
    if programs and mode is not Mode.OFF:
        programs.refuse_what_cannot_work()
    return f"{backend_name(settings)}: {programs.default.describe()}" if programs else ""


def describe_reviewer(root: Path, settings: Settings) -> str:
    with suppress(TowerError):
        return _programs(root, settings).reviewer.describe() if _options(settings).reviews else ""
    return ""


def permissions(root: Path, settings: Settings) -> str:
    """Says in a sentence or two what a worker may do. Empty if there is no worker."""
    if backend_of(settings).is_host:
        return says.AS_BAT_ALLOWS()
    with suppress(TowerError):
        return _programs(root, settings).default.describe_permissions()
    return ""


def who_pays(root: Path, settings: Settings) -> list[str]:
    """A sentence for each agent of the run. BAT starts its agents with an environment that the tower cannot see."""
    with suppress(TowerError):
        return [] if backend_of(settings).is_host else _programs(root, settings).who_pays()
    return []


def permission_level(root: Path, settings: Settings) -> str:
    """workspace, ask or agent. Empty where the tower has no say."""
    if backend_of(settings).is_host:
        return Permissions.AGENT.value
    with suppress(TowerError):
        program = _programs(root, settings).default
        return program.permissions.value if isinstance(program, CodingAgent) else ""
    return ""


def who_states_no_cost(root: Path, settings: Settings) -> str | None:
    """A clause that names the worker or reviewer whose cost --budget cannot count, if there is one."""
    if backend_of(settings).is_host:
        return "a worker in BAT states no cost"
    if settings.worker_cmd:
        return "a --worker-cmd states no cost unless it passes --cost to `tower-tui finish`"
    names = [settings.fallback, settings.review_agent]
    with suppress(TowerError):
        names.insert(0, _programs(root, settings).default.agent)
    agents = filter(None, map(agent_class, names))
    return next((f"{agent.title} states no cost" for agent in agents if not agent.ever_states_cost), None)


def manual_command(root: Path, settings: Settings, ticket: str, file: Path | None) -> str:
    with suppress(TowerError):
        return _programs(root, settings).default.describe(ticket, file)
    from tower_tui.workers.bat.open_request import shell_command

    return shell_command(None, ticket)


def consult(root: Path, settings: Settings, prompt: str) -> str:
    """The agent's answer to one prompt, in a fresh conversation that may only read."""
    from tower_tui.workers.agents import consult as one_question

    return one_question.consult(Programs(root, replace(_options(settings), interactive=False)).default, prompt)


def findings(root: Path, settings: Settings, mode: Mode) -> list[Finding]:
    found = [Finding("backend", backend_name(settings))]
    try:
        if backend_of(settings).is_host:
            from tower_tui.workers.bat import check

            _refuse_what_bat_ignores(settings)
            return found + check.findings() + _programs(root, settings).reviewer_findings()
        programs = _programs_if_needed(root, settings, mode)
        _start_local(root, settings, programs, lambda: None).shut_down()
        return found + (programs.findings() if programs else [])
    except TowerError as error:
        return [*found, Finding("worker", str(error), "error")]


def trust_warnings(root: Path, settings: Settings) -> list[str]:
    """An agent in a terminal does nothing until someone has told it to trust the folder."""
    with suppress(TowerError):
        if backend_of(settings).has_windows:
            return [each.text for each in _programs(root, settings).findings() if each.subject == "trust"]
    return []


def _start_local(root: Path, settings: Settings, programs: Programs | None, wake: Wake, expected: int = 0) -> Backend:
    if backend_of(settings).has_windows:
        from tower_tui.workers.local.tmux_backend import TmuxBackend

        return TmuxBackend(root, programs, wake)
    from tower_tui.workers.local.process_backend import ProcessBackend

    return ProcessBackend(root, programs, wake, expected)


def _start_bat(root: Path, settings: Settings, mode: Mode, wake: Wake) -> Backend:
    from tower_tui.workers.bat.backend import BatBackend

    _refuse_what_bat_ignores(settings)
    options = _options(settings)
    if not options.reviews:
        return BatBackend.connect(root, wake, mode=mode, agent=settings.agent)
    from tower_tui.workers.with_reviewers import WithLocalReviewers

    only_reviewers = replace(options, worker_cmd=options.review_cmd, agent=options.review_agent or options.agent)
    reviewers = _start_local(root, settings, Programs(root, only_reviewers), wake)
    return WithLocalReviewers(root, BatBackend.connect(root, wake, mode=mode, agent=settings.agent), reviewers)


def _options(settings: Settings) -> WorkerOptions:
    shared = {each.name: getattr(settings, each.name) for each in fields(WorkerOptions) if each.name != "interactive"}
    return WorkerOptions(interactive=backend_of(settings).has_windows, **shared)


def _programs(root: Path, settings: Settings) -> Programs:
    return Programs(root, _options(settings))


def _programs_if_needed(root: Path, settings: Settings, mode: Mode) -> Programs | None:
    """Gives the workers' programs. In mode `off` the tower starts nothing by itself, so it may have none."""
    programs = _programs(root, settings)
    try:
        return programs if programs.default else None
    except TowerError:
        if mode is Mode.OFF:
            return None
        raise


def _refuse_what_bat_ignores(settings: Settings) -> None:
    flags = {"--worker-cmd": settings.worker_cmd, "--acp-cmd": settings.acp_cmd, "--agent-args": settings.agent_args}
    if flag := next(filter(flags.get, flags), None):
        raise TowerError(f"BAT starts its own agents, and cannot take {flag}. Drop it, or pass --backend process.")
    if (agent := agent_class(settings.agent)) and not agent.typed_in_bat:
        raise TowerError(says.NOT_IN_BAT(agent=agent.title))
