"""An entry of a run's log. Headless output, the history, reports and notifications are all drawn from these.

Each kind of entry is a subclass of `Fact`, in any module of `model/`. Its `event` and its fields are the public
JSON, so neither is ever renamed or removed, and a new field needs a default.
"""

from typing import Any, ClassVar

from tower_tui.model.frozen import frozen


@frozen
class Fact:
    event: ClassVar[str]
    by_event: ClassVar[dict[str, type["Fact"]]] = {}

    def __init_subclass__(cls, event: str = "") -> None:
        if event:
            cls.event = event
            Fact.by_event[event] = cls


@frozen
class LogEntry:
    fact: Fact
    at: float

    @property
    def data(self) -> dict[str, Any]:
        """Gives the fact's fields, for JSON."""
        return vars(self.fact)
