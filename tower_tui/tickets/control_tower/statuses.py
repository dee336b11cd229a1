"""The status that a piece of text gives."""

import re

from tower_tui.model.ids import Kind
from tower_tui.model.records import FINAL, FRESH, INVALID
from tower_tui.model.text_normalise import narrow

_OF_TICKETS = FRESH | FINAL | {"IN_PROGRESS", "PAUSED", "INTERRUPTED"}
_OWN = {
    Kind.PLAN: {"IDEA", "PLANNED", "DROPPED"},
    Kind.BUG: {"OPEN", "FIXING", "VERIFY", "CLOSED", "WONTFIX"},
    Kind.EXP: {"EXPLORING", "CONCLUDED"},
}
ALL_STATUSES = _OF_TICKETS.union([INVALID], *_OWN.values())
_STRUCK_OUT = re.compile(r"~~[^~]*~~")
_FIRST_WORD = re.compile(r"[^A-Z(]*(IN[ -]PROGRESS|[A-Z]+(?:_[A-Z]+)*)( ?/ ?[A-Z]+)?")


def status_in(text: str, kind: Kind = Kind.TICKET) -> str | None:
    """Reads a status from the first word alone, since remarks hold other statuses and `NOT DONE` is none."""
    first = _FIRST_WORD.match(_STRUCK_OUT.sub("", narrow(text)).upper())
    if not first or (first[2] and first[2].lstrip(" /") in _OF_TICKETS):  # a template's `DONE / FAILED`
        return None
    word = "PENDING" if first[1] == "TODO" else re.sub("[ -]", "_", first[1])
    return word if word in _OF_TICKETS or word in _OWN.get(kind, ()) else None
