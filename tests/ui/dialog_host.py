"""Opens one dialog over an empty screen, and reads what is drawn."""

import asyncio
from contextlib import asynccontextmanager

from rich.cells import cell_len
from textual import events
from textual.app import App
from textual.keys import _character_to_key

from tower_tui.wording import Language

EN, ZH = Language.EN, Language.ZH


class Host(App):
    def __init__(self):
        super().__init__()
        self.results = []
        self.pilot = None

    async def open(self, dialog):
        await self.push_screen(dialog, self.results.append)
        await self.settle()
        return dialog

    async def settle(self):
        """Waits until no message is queued, no worker runs and nothing is left to lay out."""
        async with asyncio.timeout(30):
            quiet = 0
            while quiet < 3 and not self._exception:
                await asyncio.sleep(0.002)
                nodes = [self, *(node for screen in self.screen_stack for node in screen.walk_children(with_self=True))]
                busy = any(node.message_queue_size or not node.is_running for node in nodes) or any(self.workers)
                quiet = 0 if busy or self.screen._layout_required or self.screen._callbacks else quiet + 1

    async def press(self, *keys):
        for key in keys:
            self.post_message(events.Key(_character_to_key(key), key) if len(key) == 1 else events.Key(key, None))
            await self.settle()

    async def write(self, text):
        self.post_message(events.Paste(text))
        await self.settle()

    async def click(self, text, **options):
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(cell_len(line[: line.index(text)]), y), **options)
        await self.settle()

    async def publish(self, snapshot):
        for screen in self.screen_stack:
            if hasattr(screen, "show"):
                screen.show(snapshot)
        await self.settle()

    @property
    def lines(self):
        return [strip.text for strip in self.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    def line_with(self, text):
        return next(line for line in self.lines if text in line)


@asynccontextmanager
async def showing(dialog=None, size=(80, 24)):
    """`dialog` is a function, because a widget is made inside its app."""
    host = Host()
    async with host.run_test(size=size) as host.pilot:
        if dialog:
            await host.open(dialog())
        yield host
