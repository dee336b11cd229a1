"""Sets the demo up in a scratch folder, and clears it away."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from tower_tui.demo.project import make_project
from tower_tui.demo.scenario import PLAN
from tower_tui.demo.worker import SHOWTIME
from tower_tui.engine.sessions.run import RunSession
from tower_tui.engine.settings import Settings
from tower_tui.engine.snapshot import Session, Snapshot
from tower_tui.model.events import Answer
from tower_tui.model.run_log import LogKind
from tower_tui.system.command_line import join_command

_HEADLESS_PACE = 0.1


@contextmanager
def demo_session(settings: Settings, language: str) -> Iterator[Session]:
    pace = _HEADLESS_PACE if settings.headless else 1
    worker = [sys.executable, "-X", "utf8", "-m", "tower_tui.demo.worker", "{id}", "{file}", language, str(pace)]
    settings = replace(
        settings,
        backend="process",
        worker_cmd=join_command(worker),
        verify_cmd=join_command([sys.executable, "-m", "unittest", "-v"]),
        parallel=3,
        countdown=settings.countdown * pace,
    )
    with tempfile.TemporaryDirectory(prefix="tower-tui-demo-", ignore_cleanup_errors=True) as scratch:
        root, showtime = Path(scratch).resolve() / "shop", Path(scratch) / SHOWTIME
        make_project(root, language)
        showtime.touch()
        with closing(RunSession(root, settings, PLAN)) as session:
            try:
                yield session
            finally:
                showtime.unlink()


def stand_in_operator(session: Session) -> Callable[[Snapshot], None]:
    """Approves the proposal, files the suggestion as a new PLAN, renews the failure and lets the merge through."""
    choices = {
        ("A", "placeholder"): "A",
        ("C", "suggestion"): "B",
        ("failed", "failed"): "A",
        ("E", "out-of-scope"): "A",
    }

    def answer(snapshot: Snapshot) -> None:
        for each in snapshot.news:
            if each.what is LogKind.DECISION and (option := choices.get((each.data["kind"], each.data["reason"]))):
                session.send(Answer(each.data["id"], option))

    return answer
