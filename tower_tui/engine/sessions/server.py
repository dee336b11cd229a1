"""Serves a session to attached screens. Each call has a connection and a thread of its own."""

import logging
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

from tower_tui.engine.sessions.pipe import BROKEN, Pipe, PipeListener
from tower_tui.engine.sessions.snapshot_patch import difference
from tower_tui.engine.snapshot import Session, Snapshot
from tower_tui.errors import TowerError
from tower_tui.model.frozen import frozen
from tower_tui.model.modes import Mode
from tower_tui.system.os_errors import explain
from tower_tui.system.threads import start_thread

_log = logging.getLogger(__name__)


@frozen
class TowerCallFailed:
    message: str


class SessionServer:
    def __init__(self, session: Session, end: Callable[[], None]) -> None:
        """`end` is called when a screen asks for the tower to end, or the tower has failed."""
        self.latest: Snapshot | None = None
        self._session, self._end = session, end
        self._published = threading.Condition()
        self._opening = threading.Lock()
        self._calls: dict[str, Callable[..., object]] = {
            "open": self.open,
            "open_plan": lambda: self.latest and self.latest.state.plan,
            "shut_down": end,
            "send": session.send,
            "plans": session.plans,
            "found_plans": session.found_plans,
            "import_plan": session.import_plan,
            "revise": session.revise,
            "queue": session.queue,
            "preview": session.preview,
            "output": session.output,
            "manual_command": session.manual_command,
            "read": session.read,
            "diff": session.diff,
            "review": session.review,
            "tickets": session.tickets,
            "write_ticket": session.write_ticket,
        }

    def open(self, plan: str, mode: Mode | None = None) -> None:
        with self._opening:
            self._session.open(plan, self._publish, mode)

    def accept_screens(self, ours: PipeListener) -> None:
        """Returns once the listener is closed."""
        with suppress(OSError):
            while True:
                start_thread("screen", self._serve, ours, ours.listener.accept())

    def _publish(self, snapshot: Snapshot) -> None:
        with self._published:
            self.latest = replace(snapshot, news=())  # a screen may skip snapshots, so it goes by the log
            self._published.notify_all()
        if snapshot.failure:
            self._end()

    def _serve(self, ours: PipeListener, channel: Any) -> None:
        with closing(channel), suppress(*BROKEN):
            pipe = ours.admit(channel)
            name, arguments = pipe.receive()
            if name == "follow":
                self._stream(pipe)
            else:
                pipe.send(self._call(name, arguments))

    def _call(self, name: str, arguments: tuple[object, ...]) -> object:
        """Whatever goes wrong with a screen's call, the run goes on."""
        try:
            return self._calls[name](*arguments)
        except TowerError as error:
            return TowerCallFailed(str(error))
        except OSError as error:
            return TowerCallFailed(explain(error))
        except Exception as error:
            _log.exception("the call %r of an attached screen failed", name)
            return TowerCallFailed(f"The tower could not do that: {error!r}. See .tower/tower.log.")

    def _stream(self, pipe: Pipe) -> None:
        """A slow screen skips to the newest snapshot, and holds up nobody else."""
        sent = None
        while True:
            with self._published:
                while self.latest is sent:
                    self._published.wait()
                snapshot = self.latest
            pipe.send(difference(sent, snapshot))
            sent = snapshot
