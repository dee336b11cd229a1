"""`run`, `watch` and `demo`: a session, joined to the dashboard or to standard output."""

import locale
import os
import sys
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tower_tui.engine import settings as stored_settings
from tower_tui.engine.settings import TOO_QUICK, Settings
from tower_tui.engine.snapshot import Session
from tower_tui.engine.storage.paths import find_project
from tower_tui.errors import TowerError
from tower_tui.model.records import TicketLanguage

if TYPE_CHECKING:
    from tower_tui.engine.plan_files.session import Agenda


def run(arguments: Namespace) -> int:
    from tower_tui.cli import targets
    from tower_tui.engine.plan_files.session import Agenda, PlanFileSession
    from tower_tui.engine.startup import same_programs, saved_flags

    root = targets.project_for(arguments, arguments.targets)
    settings, kept = saved_flags.for_start(root, next(iter(arguments.targets), None), arguments.flags)
    _check_usage(arguments, settings)
    agenda = replace(targets.agenda_for(root, arguments, TicketLanguage(_language(settings))), kept=kept)
    same_programs.take_up(root, is_resume=not arguments.targets)
    if settings.detach:
        return _detach(root, agenda, settings)
    with closing(PlanFileSession(root, agenda, settings)) as session:
        if settings.headless:
            from tower_tui.cli.headless import run_headless

            code = run_headless(session, settings.exit_on_pause)
        else:
            code = show_dashboard(session, settings)
    if session.tracker_commands:
        print("To mark the finished tasks as done, run:", *session.tracker_commands, sep="\n  ", file=sys.stderr)
    if session.plans_to_continue:
        return _detach(root, Agenda(session.plans_to_continue, kept=kept), replace(settings, mode=None, adopt=False))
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
    with demo_session(settings, _language(settings)) as session:
        if settings.headless:
            from tower_tui.cli.headless import run_headless

            return run_headless(session, exit_on_pause=False, also=stand_in_operator(session))
        return show_dashboard(session, settings)


def _check_usage(arguments: Namespace, settings: Settings) -> None:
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


def show_dashboard(session: Session, settings: Settings) -> int:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        if session.first_plan and (obstacle := session.preview(session.first_plan).obstacle):
            raise TowerError(obstacle)
        raise TowerError("The dashboard needs a terminal. In a script, use `run --headless` or `status`.")
    from tower_tui import wording
    from tower_tui.ui.app import run_dashboard

    run_dashboard(session, wording.Language(_language(settings)), keys=settings.keys or {}, theme=settings.theme)
    return 0


def _language(settings: Settings) -> str:
    if settings.lang:
        return settings.lang
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE)
    return "zh-TW" if name.lower().startswith(("zh", "chinese")) else "en"
