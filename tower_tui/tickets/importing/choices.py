"""What the operator has settled about a plan file. It is kept in the file's PLAN, as one line of JSON."""

import json
from collections.abc import Sequence

from tower_tui.errors import TowerError
from tower_tui.model.frozen import frozen
from tower_tui.tickets.importing.source_plan import SourceTask


@frozen
class Choices:
    switches: tuple[tuple[str, bool], ...] = ()  # the tasks that were turned on or off, by `_names`

    @classmethod
    def parse(cls, text: str | None) -> "Choices":
        try:
            given = json.loads(text or "{}")
            return cls(tuple((str(name), bool(is_on)) for name, is_on in given.get("switches", ())))
        except (ValueError, TypeError, AttributeError):
            raise TowerError("The PLAN's `tower_choices` cannot be read. Remove that line, and choose again.") from None

    def applied_to(self, tasks: Sequence[SourceTask]) -> list[SourceTask]:
        return list(tasks)
