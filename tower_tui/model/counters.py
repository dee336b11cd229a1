"""What Control Tower counts during a run."""

from collections.abc import Mapping
from dataclasses import field

from tower_tui.model.frozen import frozen


@frozen
class Counters:
    streak: tuple[str, ...] = ()  # the tickets that have failed in a row
    dispatched: int = 0
    questions: int = 0
    interrupts: int = 0
    breakpoints: Mapping[str, int] = field(default_factory=lambda: dict.fromkeys("ABCDE", 0))
