"""Turns the key records of a Windows console into the text that a terminal would have sent."""

import codecs
from collections.abc import Iterable
from typing import NamedTuple

_ALT = 0x12  # the virtual key code


class KeyRecord(NamedTuple):
    unit: str  # one UTF-16 code unit; NUL for a key that types nothing, such as Shift
    key_code: int
    is_down: bool
    repeats: int = 1


class KeyDecoder:
    def __init__(self) -> None:
        # Incremental, because the two halves of a surrogate pair can come in two reads.
        self._utf16 = codecs.getincrementaldecoder("utf-16-le")("replace")

    def text_of(self, records: Iterable[KeyRecord]) -> str:
        units = "".join(record.unit * max(record.repeats, 1) for record in records if _types(record))
        return self._utf16.decode(units.encode("utf-16-le", "surrogatepass"))


def _types(record: KeyRecord) -> bool:
    """A character that the keyboard lacks may be sent as Alt and digits, and then comes with the release of Alt."""
    return record.unit != "\0" and record.is_down != (record.key_code == _ALT)
