"""Makes a ticket that its worker has damaged fit to be given a status again. None of the worker's text is lost."""

import re

from tower_tui.tickets.control_tower.edit_field import RecordText, find_label
from tower_tui.tickets.control_tower.read_fields import STATUS_LABELS
from tower_tui.tickets.markdown.escaping import plain_quotation
from tower_tui.tickets.markdown.frontmatter import BadFrontmatter
from tower_tui.tickets.wording import headings

_STATUS_LINE = re.compile(r"(?im)^status[ \t]*+[:：][^\r\n]*")


def mended(text: str, last_good: str | None = None) -> str:
    """The text as it is, if it has a place for a status or if nothing can be done."""
    if _takes_a_status(text):
        return text
    # The usual slip is a remark that YAML cannot hold, as in `status: DONE: all tests pass`.
    if _takes_a_status(simpler := _STATUS_LINE.sub("status: PENDING", text, count=1)):
        return simpler
    if last_good is None or not _takes_a_status(last_good):
        return text
    record = RecordText(last_good)
    left = [f"## {headings.AS_LEFT(record.language)}", "", *plain_quotation(text)]
    return record.with_changes(record.paragraph(len(record.lines), left))


def _takes_a_status(text: str) -> bool:
    try:
        record = RecordText(text)
    except BadFrontmatter:
        return False
    return bool(record.body_start or find_label(record, STATUS_LABELS))
