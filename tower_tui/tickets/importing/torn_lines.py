"""Kiro misplaces line breaks as it edits a plan: the one before a task lands a few characters into it.

The break is put back for reading only. The text keeps its length, and a tick still finds its place in the file.
"""

import re

_START = r"- \[[ xX~-]\]\*? +[0-9]{1,3}\.[0-9.]*"
_TASK = re.compile(rf"{_START} +[^\s#-]")
# After a line break, or after the underscore that ends the last task's requirements.
_CUT = re.compile(r"(?:(?<=\n)|(?<=[0-9]_))(-(?: \[[^\r\n]{0,80}| ?))([\r\n]++)(?=([^\r\n]{0,80}))")
_IN_MID_LINE = re.compile(rf"[0-9]_{_START}")


class MendedText:
    def __init__(self, written: str) -> None:
        self._written = written
        self._moves: list[tuple[range, int]] = []  # the places of each moved start, and how far it went
        self.text = _CUT.sub(self._mended, written)

    def written_span(self, start: int, stop: int) -> tuple[int, int]:
        shift = next((distance for places, distance in self._moves if start in places), 0)
        return start - shift, stop - shift

    def _mended(self, cut: re.Match[str]) -> str:
        head, breaks, tail = cut.groups()
        is_glued = self._written[cut.start() - 1] == "_"
        is_whole = _TASK.match(head) and not (is_glued and re.match(r" ?\w", tail))
        if is_whole or not _TASK.match(head + tail):
            return cut[0]
        self._moves.append((range(cut.start() + len(breaks), cut.end()), len(breaks)))
        return breaks + head


def hides_a_task(line: str) -> bool:
    """Whether a task still starts in the middle of this line, with no break to put back."""
    return _IN_MID_LINE.search(line) is not None
