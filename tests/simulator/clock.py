"""Simulated time. Whatever happens in a run is a call on this agenda."""

import heapq
from itertools import count


class Clock:
    def __init__(self):
        self.steady = 0.0
        self.offset = 1_800_000_000.0  # a jump in the clock changes this, and nothing on the agenda
        self.has_jumped = False
        self._agenda = []
        self._order = count()

    @property
    def now(self):
        return self.steady + self.offset

    def after(self, seconds, call, *args):
        heapq.heappush(self._agenda, (self.steady + max(seconds, 0), next(self._order), call, args))

    def play(self, script):
        """Runs a generator that yields how long it sleeps."""
        if (seconds := next(script, None)) is not None:
            self.after(seconds, self.play, script)

    def run_until_quiet(self):
        while self._agenda:
            self.steady, _, call, args = heapq.heappop(self._agenda)
            call(*args)
