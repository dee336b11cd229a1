"""`run`, `watch` and `demo`: a session, joined to the dashboard or to standard output."""

import sys
import threading
from argparse import Namespace
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tower_tui.cli.dashboard import has_terminal, language_of, show_dashboard
from tower_tui.cli.quitting import on_hang_up
from tower_tui.engine import settings as stored_settings
from tower_tui.engine.settings import TOO_QUICK, Settings
from tower_tui.engine.storage import lock
from tower_tui.engine.storage.paths import TowerPaths, find_project
from tower_tui.errors import TowerError
from tower_tui.model.records import TicketLanguage
from tower_tui.wording.messages import away

if TYPE_CHECKING:
    from tower_tui.engine.plan_files.session import Agenda, PlanFileSession


def run(arguments: Namespace) -> int:
    from tower_tui.cli import targets
    from tower_tui.engine.plan_files.session import PlanFileSession
    from tower_tui.engine.startup import same_programs, saved_flags

    root = targets.project_for(arguments, arguments.targets)
    if _means_to_attach(root, arguments):
        from tower_tui.cli.detach import attach

        return attach(arguments)
    settings, kept = saved_flags.for_start(root, next(iter(arguments.targets), None), arguments.flags)
    _check_usage(arguments, settings)
    agenda = replace(targets.agenda_for(root, arguments, TicketLanguage(language_of(settings))), kept=kept)
    same_programs.take_up(root, is_resume=not arguments.targets)
    if settings.detach:
        return _detach(root, agenda, settings)
    session = PlanFileSession(root, agenda, settings)
    with _outliving_the_terminal(session, agenda, settings), closing(session):
        if settings.headless:
            from tower_tui.cli.headless import run_headless

            code = run_headless(session, settings.exit_on_pause)
        else:
            code = show_dashboard(session, settings)
    if session.tracker_commands:
        print("To mark the finished tasks as done, run:", *session.tracker_commands, sep="\n  ", file=sys.stderr)
    if session.plans_to_continue:
        return _detach(root, *_going_on(session.plans_to_continue, agenda, settings))
    return code


def watch(arguments: Namespace) -> int:
    from tower_tui.engine.sessions.watch import WatchSession

    root = find_project(arguments.project)
    settings = stored_settings.load(root, arguments.flags)
    with closing(WatchSession(root, settings, arguments.plan)) as session:
        return show_dashboard(session, settings)


def demo(arguments: Namespace) -> int:
    from tower_tui.demo.setup import demo_session, stand_in_operator

    settings = Settings(**arguments.flags)
    with demo_session(settings, language_of(settings)) as session:
        if settings.headless:
            from tower_tui.cli.headless import run_headless

            return run_headless(session, exit_on_pause=False, also=stand_in_operator(session))
        return show_dashboard(session, settings)


def _means_to_attach(root: Path, arguments: Namespace) -> bool:
    """Plain `tower-tui` in the morning opens the tower that went into the background."""
    asks_for_nothing = not arguments.targets and arguments.flags.keys() <= {"lang", "theme"}
    paths = TowerPaths(root)
    return asks_for_nothing and has_terminal() and paths.link.exists() and lock.is_held(paths)


def _outliving_the_terminal(
    session: "PlanFileSession", agenda: "Agenda", settings: Settings
) -> AbstractContextManager[None]:
    """The successor is started at once, since a process whose terminal has closed may not have long to live."""
    if not (settings.overnight and session.can_detach):
        return nullcontext()
    only_once = threading.Lock()

    def hand_over() -> None:
        from tower_tui.cli import detach

        if (plans := session.unfinished_plans) and only_once.acquire(blocking=False):
            session.has_successor = True
            rest, same = _going_on(plans, agenda, settings)
            detach.start_successor(session.root, same, partial(type(session), session.root, rest))

    return on_hang_up(hand_over)


def _going_on(plans: tuple[str, ...], agenda: "Agenda", settings: Settings) -> tuple["Agenda", Settings]:
    """Gives what a tower in the background needs to carry on from this one."""
    rest = replace(agenda, plans=plans, imported=frozenset(), readings={})
    return rest, replace(settings, mode=None, adopt=False)


def _check_usage(arguments: Namespace, settings: Settings) -> None:
    if settings.webhook_answers and (settings.webhook or arguments.flags.get("webhook_answers")):
        from tower_tui.engine.alerts.receiver import Receiver

        if not Receiver(settings.webhook or "", settings.webhook_format).takes_answers:
            arguments.usage_error(away.ANSWERS_NEED_NTFY())
    if arguments.flags.get("exit_on_pause") and settings.detach:
        arguments.usage_error("--exit-on-pause does not go with --detach")
    if arguments.flags.get("exit_on_pause") and not settings.headless:
        arguments.usage_error("--exit-on-pause goes with --headless")
    if settings.is_too_quick_to_stop:
        if "countdown" in arguments.flags:
            arguments.usage_error(f"--countdown {TOO_QUICK}")
        raise TowerError(f"{stored_settings.FILE}: `countdown` {TOO_QUICK}.")


def _detach(root: Path, agenda: "Agenda", settings: Settings) -> int:
    from tower_tui.cli import detach
    from tower_tui.engine.plan_files.session import PlanFileSession

    return detach.start(root, settings, partial(PlanFileSession, root, agenda))
