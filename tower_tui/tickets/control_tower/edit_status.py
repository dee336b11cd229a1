"""Setting a record's status, in its frontmatter and wherever its body repeats it."""

import re

from tower_tui.errors import TowerError
from tower_tui.model.ids import Kind
from tower_tui.model.text_normalise import narrow
from tower_tui.tickets.control_tower.edit_field import RecordText, find_label, set_field, set_label
from tower_tui.tickets.control_tower.read_fields import STATUS_LABELS
from tower_tui.tickets.control_tower.statuses import status_in
from tower_tui.tickets.markdown.escaping import timestamp
from tower_tui.tickets.markdown.lines import Line, caption
from tower_tui.tickets.wording import headings
from tower_tui.wording.messages import about_tickets

_STATUS_WORD = re.compile(r"((?:~~[^~]*+~~\W*+)?)(\W*+)(IN[ _-]PROGRESS|[A-Z_]+)", re.IGNORECASE)


def set_status(text: str, status: str, at: float) -> str:
    record = RecordText(text)
    place = find_label(record, STATUS_LABELS)
    if not record.body_start and not place:
        raise TowerError(about_tickets.NO_STATUS_TO_CHANGE())
    if place and (not record.key("status") or _is_mirror(record, place.line, place.value)):
        text = set_label(text, STATUS_LABELS, lambda value: _with_status(value, status))
    if "updated_at" in record.frontmatter:
        text = set_field(text, "updated_at", timestamp(at))
    return set_field(text, "status", status)


def _is_mirror(record: RecordText, line: Line, value: str) -> bool:
    """Whether a 狀態 in the body repeats the frontmatter's status, and is not part of the instructions."""
    instructions = record.heading(lambda heading: headings.TASK.leads(caption(heading)))
    among_them = instructions and instructions.number < line.number < record.end_of(instructions)
    return not among_them and status_in(value, Kind.PLAN) is not None


def _with_status(value: str, status: str) -> str:
    """Keeps bold marks and remarks, but not the old status's emoji."""
    if status_in(value, Kind.PLAN) == status:
        return value
    old = _STATUS_WORD.match(narrow(value))
    if old is None or status_in(value, Kind.PLAN) is None:
        return status
    return value[: old.end(1)] + re.sub(r"[^*`\[]", "", old[2]) + status + value[old.end() :]
