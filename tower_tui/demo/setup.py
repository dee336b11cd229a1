"""Sets the demo up in a scratch folder, and clears it away."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from tower_tui.demo.project import make_project
from tower_tui.demo.scenario import PLAN
from tower_tui.demo.worker import KEEP_RUNNING
from tower_tui.engine.sessions.run import RunSession
from tower_tui.engine.settings import Settings
from tower_tui.engine.snapshot import Session, Snapshot
from tower_tui.model.decision_kinds import Reason
from tower_tui.model.events import Answer
from tower_tui.model.run_log import DecisionRaised
from tower_tui.system.command_line import join_command

_HEADLESS_PACE = 0.1
_LONGEST_LIMIT = 120


@contextmanager
def demo_session(settings: Settings, language: str) -> Iterator[Session]:
    pace = _HEADLESS_PACE if settings.headless else 1
    worker = [sys.executable, "-X", "utf8", "-m", "tower_tui.demo.worker", "{id}", "{file}", language, str(pace)]
    settings = replace(
        settings,
        backend="process",
        worker_cmd=join_command(worker),
        # -B, or the repaired test could be taken for the cached one: both may have the same size and second.
        verify_cmd=join_command([sys.executable, "-B", "-m", "unittest", "-v"]),
        parallel=3,
        isolate=True,
        repairs=1,
        limit_wait=_LONGEST_LIMIT,
        countdown=settings.countdown * pace,
    )
    with tempfile.TemporaryDirectory(prefix="tower-tui-demo-", ignore_cleanup_errors=True) as scratch:
        root, keep_running = Path(scratch).resolve() / "shop", Path(scratch) / KEEP_RUNNING
        make_project(root, language)
        keep_running.touch()
        with closing(RunSession(root, settings, PLAN)) as session:
            try:
                yield session
            finally:
                keep_running.unlink()


def stand_in_operator(session: Session) -> Callable[[Snapshot], None]:
    """Approves the proposal, files the suggestion as a new PLAN, and lets the merge with an extra file through."""
    choices = {Reason.PLACEHOLDER: "A", Reason.SUGGESTION: "B", Reason.OUT_OF_SCOPE: "A"}

    def answer(snapshot: Snapshot) -> None:
        for fact in (each.fact for each in snapshot.news):
            if isinstance(fact, DecisionRaised) and (option := choices.get(fact.reason)):
                session.send(Answer(fact.id, option))

    return answer
