"""`attach`: a session whose every call is carried out by the tower in the background."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, cast

from tower_tui.engine.plan_choices import Revision
from tower_tui.engine.sessions import pipe
from tower_tui.engine.sessions.server import TowerCallFailed
from tower_tui.engine.sessions.snapshot_patch import patched
from tower_tui.engine.snapshot import FoundPlan, PlanSummary, Preview, Snapshot
from tower_tui.engine.storage import lock
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.model.events import Request
from tower_tui.model.modes import Mode
from tower_tui.model.records import Record
from tower_tui.system.threads import start_thread
from tower_tui.workers.backend import Worker

if TYPE_CHECKING:
    from tower_tui.engine.review.summary import PlanReview

_ENDED = "The tower in the background has ended. Workers go on; `tower-tui run` picks them up."
_SECONDS_TO_END = 30
_SECONDS_TO_SEND = 2


class AttachedSession:
    read_only = False
    confirms_first = False
    attached = True
    can_detach = False

    def __init__(self, root: Path) -> None:
        self.root, self._paths = root, TowerPaths(root)
        self.first_plan: str | None = self._call("open_plan")
        self._is_following = self._is_leaving = False
        self._requests: SimpleQueue[Request | None] = SimpleQueue()  # None once the screen has closed
        self._sender = start_thread("requests", self._send_in_order)

    def open(self, plan: str, publish: Callable[[Snapshot], None], mode: Mode | None = None) -> None:
        """The first call only joins the PLAN that the tower has open."""
        if self._is_following:
            self._call("open", plan, mode)
            return
        stream = pipe.connect(self._paths)
        try:
            stream.send(("follow", ()))
            snapshot = stream.receive()
        except pipe.BROKEN:
            raise TowerError(_ENDED) from None
        publish(snapshot)
        self._is_following = True
        start_thread("snapshots", self._follow, stream, snapshot, publish)

    def send(self, request: Request) -> None:
        self._requests.put(request)

    def plans(self, counted: bool = True) -> Sequence[PlanSummary]:
        return tuple(self._call("plans", counted))

    def found_plans(self) -> Sequence[FoundPlan]:
        return tuple(self._call("found_plans"))

    def import_plan(self, path: str) -> str:
        return str(self._call("import_plan", path))

    def revise(self, plan: str, revision: Revision) -> Preview:
        return cast(Preview, self._call("revise", plan, revision))

    def queue(self, plan: str) -> None:
        self._call("queue", plan)

    def preview(self, plan: str) -> Preview:
        return cast(Preview, self._call("preview", plan))

    def output(self, worker: Worker) -> Sequence[str]:
        return tuple(self._call("output", worker))

    def attach_command(self, worker: Worker) -> Sequence[str] | None:
        """The command is worked out here, because it depends on whether this terminal is inside tmux."""
        from tower_tui.workers.local.process_backend import ProcessBackend

        backend = ProcessBackend(self.root, None, lambda: None)
        try:
            return backend.attach_command(worker)
        finally:
            backend.shut_down()

    def manual_command(self, ticket: str) -> str:
        return str(self._call("manual_command", ticket))

    def read(self, record: Record) -> str:
        return str(self._call("read", record))

    def diff(self, ticket: str) -> str:
        return str(self._call("diff", ticket))

    def review(self) -> "PlanReview":
        return cast("PlanReview", self._call("review"))

    def tickets(self) -> Sequence[Record]:
        return tuple(self._call("tickets"))

    def write_ticket(self, title: str, instructions: str, files: Sequence[str] = ()) -> Record:
        return cast(Record, self._call("write_ticket", title, instructions, tuple(files)))

    def detach(self) -> None:
        """The tower is in the background already."""

    def shut_down(self) -> None:
        """Returns once another tower may start."""
        self.close()
        with suppress(TowerError):  # it may be gone before it can reply
            self._call("shut_down")
        deadline = time.monotonic() + _SECONDS_TO_END
        while lock.is_held(self._paths):
            if time.monotonic() > deadline:
                raise TowerError("The tower was told to end, but still runs. See .tower/tower.log.")
            time.sleep(0.02)

    def close(self) -> None:
        """Leaves the tower, after delivering whatever the operator chose just before quitting."""
        self._is_leaving = True
        self._requests.put(None)
        self._sender.join(_SECONDS_TO_SEND)

    def _call(self, name: str, *arguments: object) -> Any:
        try:
            with closing(pipe.connect(self._paths)) as link:
                link.send((name, arguments))
                reply = link.receive()
        except pipe.BROKEN:
            raise TowerError(_ENDED) from None
        if isinstance(reply, TowerCallFailed):
            raise TowerError(reply.message)
        return reply

    def _send_in_order(self) -> None:
        while (request := self._requests.get()) is not None:
            with suppress(TowerError):  # `_follow` tells the screen that the tower is gone
                self._call("send", request)

    def _follow(self, stream: pipe.Pipe, snapshot: Snapshot, publish: Callable[[Snapshot], None]) -> None:
        with closing(stream), suppress(*pipe.BROKEN):
            while not self._is_leaving:
                snapshot = patched(snapshot, stream.receive())
                publish(snapshot)
        if not self._is_leaving:
            publish(replace(snapshot, failure=snapshot.failure or _ENDED))
