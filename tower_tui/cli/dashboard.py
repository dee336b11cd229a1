"""Joining a session to the dashboard, in the operator's language."""

import locale
import os
import sys

from tower_tui.engine.settings import Settings
from tower_tui.engine.snapshot import Session
from tower_tui.errors import TowerError
from tower_tui.wording import Language


def show_dashboard(session: Session, settings: Settings) -> int:
    if not has_terminal():
        if session.first_plan and (obstacle := session.preview(session.first_plan).obstacle):
            raise TowerError(obstacle)
        raise TowerError("The dashboard needs a terminal. In a script, use `run --headless` or `status`.")
    from tower_tui.ui.app import run_dashboard

    run_dashboard(session, language_of(settings), keys=settings.keys or {}, theme=settings.theme)
    return 0


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def language_of(settings: Settings) -> Language:
    if settings.lang:
        return Language(settings.lang)
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE)
    return Language.ZH if name.lower().startswith(("zh", "chinese")) else Language.EN
