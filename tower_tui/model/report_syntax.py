"""The strict form of a worker's report, and the words that stop yolo."""

import re
from collections.abc import Set

from tower_tui.model.ids import TICKET, without_prefix
from tower_tui.model.records import FAILURES, FINISHED

MAX_BYTES = 64 * 1024
QUESTION = "提問"
WORDS: dict[str, Set[str]] = {
    "完成": FINISHED,
    "部分完成": {"PARTIAL"},
    "需要協助": FAILURES,
    "失敗": FAILURES,
    QUESTION: set(),
}

_REPORT = re.compile(rf"({TICKET})\s+({'|'.join(WORDS)})\s*")


def parse(message: str) -> dict[str, str] | None:
    """Gives each reported ID with its last word, or None unless the whole message is made of reports."""
    words: dict[str, str] = {}
    position = 0
    while report := _REPORT.match(message, position):
        words[report[1]] = report[2]
        position = report.end()
    return words if words and position == len(message) else None


def is_too_long(message: str) -> bool:
    return len(message.encode(errors="replace")) > MAX_BYTES


def agrees(word: str | None, status: str | None) -> bool:
    return word is not None and status in WORDS[word]


def candidates(reported: str, tickets: Set[str]) -> list[str]:
    """Lists the tickets that a reported ID may mean. Older workers drop the prefix."""
    if reported in tickets:
        return [reported]
    return sorted(ticket for ticket in tickets if without_prefix(ticket) == reported)


def is_stop(line: str) -> bool:
    return line.strip().casefold() in {"停", "stop", "abort"}


def is_noise(line: str) -> bool:
    """Whether the line is a stray Enter, or the 繼續 that BAT types when it suspects a usage limit."""
    return line.strip() in {"", "繼續"}
