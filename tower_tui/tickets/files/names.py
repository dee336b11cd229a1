"""Which record a file holds, going by its name and by the ID that it gives itself."""

import re

from tower_tui.model.ids import RECORD, TICKET
from tower_tui.model.text_normalise import bare

# An ID ends at its digits. `T0032.5-…` is a ticket of its own, while `T0001_copy.md` is a second T0001.
_FILE_NAME = re.compile(rf"({TICKET}\.[0-9]+(?=[-.])|{RECORD})(?![A-Za-z0-9]).*(?<=\.[mM][dD])", re.DOTALL)
_DECLARED = re.compile(rf"({RECORD})(\.[0-9]+)?(?![A-Za-z0-9])(-[A-Za-z0-9α-ω-]+)?", re.IGNORECASE)
_FILED_UNDER = re.compile(rf"{TICKET}(?=-)")


def id_in_name(file_name: str) -> str | None:
    """Gives the ID in a file's name, or None if the file is no record."""
    named = _FILE_NAME.fullmatch(file_name)
    return named[1] if named else None


def declared_id(text: str, file_name: str) -> str | None:
    """The ID that starts `text`. What follows its number is a sub-ID, as in `T0016-pre`, unless it is the slug."""
    declared = _DECLARED.match(bare(text).removeprefix("工單").lstrip())
    if not declared:
        return None
    number, suffix = declared[1].upper() + (declared[2] or ""), declared[3] or ""
    is_sub_id = suffix and (not suffix.isascii() or file_name.startswith(f"{number}{suffix}-"))
    return number + suffix if is_sub_id and _FILED_UNDER.match(number + suffix) else number


def filed_under(record_id: str) -> str:
    """The ID that starts the name of this record's file: `T0016` for `T0016-pre`."""
    ticket = _FILED_UNDER.match(record_id)
    return ticket[0] if ticket else record_id


def id_order(record_id: str) -> tuple[int, str]:
    """Sorts by number, as that is the order of creation whatever the prefix."""
    number = re.search("[0-9]{1,18}", record_id)
    return int(number[0]) if number else 0, record_id
