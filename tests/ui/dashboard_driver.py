"""Runs the whole App on a fake session, and reads its screen as text."""

import asyncio
import time
from contextlib import asynccontextmanager
from dataclasses import replace

from tower_tui.ui.app import TowerApp
from tower_tui.wording import Language

WIDE, SMALL = (160, 44), (80, 24)


def with_state(base, **fields):
    return replace(base, state=replace(base.state, **fields))


def with_run(base, **fields):
    return with_state(base, run=replace(base.state.run, **fields))


def logged(base, *log_entries):
    return replace(base, log=(*base.log, *log_entries))


class Dashboard:
    def __init__(self, pilot, session):
        self.pilot, self.app, self.session = pilot, pilot.app, session
        self.main = self.app.main

    def strips(self):
        return self.app.screen._compositor.render_strips()

    def text(self, widget=None):
        if widget is None:
            return "\n".join(strip.text for strip in self.strips())
        left, top, right, bottom = widget.region.corners
        return "\n".join(strip.crop(left, right).text for strip in self.strips()[top:bottom])

    @property
    def dialogs(self):
        return [type(screen).__name__ for screen in self.app.screen_stack[1:]]

    async def until(self, check):
        deadline = time.monotonic() + 20
        while not check():
            assert time.monotonic() < deadline, self.text()
            await asyncio.sleep(0.01)

    async def shows(self, *words, within=None):
        await self.until(lambda: all(word in self.text(within) for word in words))

    async def publish(self, snapshot):
        self.session.publish(snapshot)
        await self.until(lambda: self.main.snapshot is snapshot)
        await self.pilot.pause()

    async def press(self, *keys):
        """One by one, each let through by the gate before the next, as a person's keys are."""
        for key in keys:
            await self.pilot.press(key)
            await self.until(lambda: self.app._gate.deadline is None)
        await self.pilot.pause()


@asynccontextmanager
async def dashboard(session, size=WIDE, language=Language.EN, **options):
    async with TowerApp(session, language, **options).run_test(size=size, notifications=True) as pilot:
        await pilot.pause()
        yield Dashboard(pilot, session)
