"""`run`, `watch` and `demo`: a session, joined to the dashboard or to standard output."""

import locale
import os
import sys
from argparse import Namespace
from contextlib import closing

from tower_tui.engine import settings as stored_settings
from tower_tui.engine.settings import TOO_QUICK, Settings
from tower_tui.engine.snapshot import Session
from tower_tui.engine.storage.paths import find_project
from tower_tui.errors import TowerError


def run(arguments: Namespace) -> int:
    from tower_tui.engine.sessions.run import RunSession
    from tower_tui.engine.startup import saved_flags

    root = find_project(arguments.project)
    plan = next(iter(arguments.targets), None)
    settings, flags = saved_flags.for_start(root, plan, arguments.flags)
    if arguments.flags.get("exit_on_pause") and not settings.headless:
        arguments.usage_error("--exit-on-pause goes with --headless")
    if settings.is_too_quick_to_stop:
        if "countdown" in arguments.flags:
            arguments.usage_error(f"--countdown {TOO_QUICK}")
        raise TowerError(f"{stored_settings.FILE}: `countdown` {TOO_QUICK}.")
    with closing(RunSession(root, settings, plan, flags)) as session:
        if settings.headless:
            from tower_tui.cli.headless import run_headless

            return run_headless(session, settings.exit_on_pause)
        return _show(session, settings)


def watch(arguments: Namespace) -> int:
    from tower_tui.engine.sessions.watch import WatchSession

    root = find_project(arguments.project)
    settings = stored_settings.load(root, arguments.flags)
    with closing(WatchSession(root, settings, arguments.plan)) as session:
        return _show(session, settings)


def demo(arguments: Namespace) -> int:
    from tower_tui.demo.setup import demo_session, stand_in_operator

    settings = Settings(**arguments.flags)
    with demo_session(settings, _language(settings)) as session:
        if settings.headless:
            from tower_tui.cli.headless import run_headless

            return run_headless(session, exit_on_pause=False, also=stand_in_operator(session))
        return _show(session, settings)


def _show(session: Session, settings: Settings) -> int:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        if session.first_plan and (obstacle := session.preview(session.first_plan).obstacle):
            raise TowerError(obstacle)
        raise TowerError("The dashboard needs a terminal. In a script, use `run --headless` or `status`.")
    from tower_tui.ui.app import run_dashboard
    from tower_tui.ui.wording import Language

    run_dashboard(session, Language(_language(settings)), keys=settings.keys or {}, theme=settings.theme)
    return 0


def _language(settings: Settings) -> str:
    if settings.lang:
        return settings.lang
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE)
    return "zh-TW" if name.lower().startswith(("zh", "chinese")) else "en"
