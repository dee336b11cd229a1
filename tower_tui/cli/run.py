"""`run`, `watch` and `demo`: a desk, joined to the dashboard or to standard output."""

import locale
import os
import sys
from argparse import Namespace
from contextlib import closing

from tower_tui.engine import settings as stored_settings
from tower_tui.engine.settings import TOO_QUICK, Settings
from tower_tui.engine.snapshot import Desk
from tower_tui.engine.storage.paths import find_project
from tower_tui.errors import TowerError


def run(arguments: Namespace) -> int:
    from tower_tui.engine.sessions.run import TowerDesk
    from tower_tui.engine.startup import saved_flags

    root = find_project(arguments.project)
    settings, flags = saved_flags.for_start(root, arguments.plan, arguments.flags)
    if arguments.flags.get("exit_on_pause") and not settings.headless:
        arguments.usage_error("--exit-on-pause goes with --headless")
    if settings.is_too_quick_to_stop:
        if "countdown" in arguments.flags:
            arguments.usage_error(f"--countdown {TOO_QUICK}")
        raise TowerError(f"{stored_settings.FILE}: `countdown` {TOO_QUICK}.")
    with closing(TowerDesk(root, settings, arguments.plan, flags)) as desk:
        if settings.headless:
            from tower_tui.cli.headless import run_headless

            return run_headless(desk, settings.exit_on_pause)
        return _show(desk, settings)


def watch(arguments: Namespace) -> int:
    from tower_tui.engine.sessions.watch import WatchDesk

    root = find_project(arguments.project)
    settings = stored_settings.load(root, arguments.flags)
    with closing(WatchDesk(root, settings, arguments.plan)) as desk:
        return _show(desk, settings)


def demo(arguments: Namespace) -> int:
    from tower_tui.demo.setup import demo_desk, stand_in_operator

    settings = Settings(**arguments.flags)
    with demo_desk(settings, _language(settings)) as desk:
        if settings.headless:
            from tower_tui.cli.headless import run_headless

            return run_headless(desk, exit_on_pause=False, also=stand_in_operator(desk))
        return _show(desk, settings)


def _show(desk: Desk, settings: Settings) -> int:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        if desk.first_plan and (obstacle := desk.preview(desk.first_plan).obstacle):
            raise TowerError(obstacle)
        raise TowerError("The dashboard needs a terminal. In a script, use `run --headless` or `status`.")
    from tower_tui.ui.app import run_dashboard
    from tower_tui.ui.wording import Language

    run_dashboard(desk, Language(_language(settings)), keys=settings.keys or {}, theme=settings.theme)
    return 0


def _language(settings: Settings) -> str:
    if settings.lang:
        return settings.lang
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE)
    return "zh-TW" if name.lower().startswith(("zh", "chinese")) else "en"
