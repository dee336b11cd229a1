"""A BatBackend on a stand-in server, with every interval cut short."""

import time
from dataclasses import replace

import pytest

from tests.repo.waiting import until
from tests.workers.bat.bat_server import BatServer, NoReply
from tower_tui.workers.backend import LaunchRequest, TryLater, Worker
from tower_tui.workers.bat.backend import BatBackend
from tower_tui.workers.bat.intervals import Pace

CREATE, CLOSE, LIST = "terminal:create-agent-command", "terminal:close-worker", "terminal:list"
QUICK = Pace(
    poll=0.02,
    worktree=5,
    first_retry=0.01,
    last_retry=0.05,
    recovery=0.05,
    launch_gap=0.02,
    in_flight=0.1,
    after_denial=0.05,
    close_again=0.1,
)


def insist(call, *arguments):
    """Repeats a call for as long as it says to try later, as the tower does."""
    deadline = time.monotonic() + 20
    while True:
        try:
            return call(*arguments)
        except TryLater as later:
            assert time.monotonic() < deadline, later
            time.sleep(later.seconds)


class Rig:
    def __init__(self, root, bat):
        self.root, self.bat, self.backend, self.wakes = root, bat, None, 0

    def connect(self, agent=None, env=None, **intervals):
        """Starts a tower, in place of the one before."""
        self.shut_down()
        self.backend = BatBackend.connect(
            self.root, self._wake, mode="yolo", agent=agent, env=env or self.bat.env, pace=replace(QUICK, **intervals)
        )
        return self.backend

    def shut_down(self):
        if self.backend:
            self.backend.shut_down()

    def order(self, ticket="T0001", attempt=1, **more):
        file = self.root / "ticket.md"
        if not file.exists():
            file.touch()
        return LaunchRequest(Worker(ticket, f"{ticket}-{attempt}"), file, **{"cwd": self.root, "mode": "yolo", **more})

    def launch(self, ticket="T0001", attempt=1, **more):
        order = self.order(ticket, attempt, **more)
        insist((self.backend or self.connect()).launch, order)
        return order.worker

    def worker_status(self, worker):
        return self.backend.status().workers[worker.attempt]

    def sees(self, worker, presence):
        until(lambda: self.worker_status(worker).presence is presence)

    def polls(self, count=3):
        """Waits until so many more polls have begun."""
        goal = len(self.bat.calls(LIST)) + count
        until(lambda: len(self.bat.calls(LIST)) >= goal)

    def lose_reply(self, channel, *, acted, cut=True):
        """The next call on this channel gets no reply."""

        def hook(arguments, handler):
            del self.bat.hooks[channel]
            if acted:
                handler(arguments)
            if cut:
                self.bat.cut()
            raise NoReply

        self.bat.hooks[channel] = hook

    def _wake(self):
        self.wakes += 1


def _rig(tmp_path, april):
    root = tmp_path / "project"
    root.mkdir()
    with BatServer(tmp_path, april=april, launch_gap=QUICK.launch_gap) as bat:
        rig = Rig(root, bat)
        yield rig
        rig.shut_down()


@pytest.fixture(name="rig")
def current_rig(tmp_path):
    yield from _rig(tmp_path, april=False)


@pytest.fixture(name="april")
def april_rig(tmp_path):
    yield from _rig(tmp_path, april=True)
