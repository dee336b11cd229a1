"""What a run of typed characters looks like, judged by its text and its pace."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

from tower_tui.model import report_syntax
from tower_tui.model.ids import TICKET, ids_in

E = TypeVar("E")

BURST = 0.03  # keys closer together than this many seconds may be one write
ROLLOVER = 0.01  # the least time between two fingers
SEAM = 0.002  # the least time between two writes
HICCUP = 0.1  # how long a busy machine may take between the first two keys of one write
REST_OF_MESSAGE = 1.0  # how long to wait for the rest of a message
MAX_REPEAT = 100  # more of one character in one burst is no held key

_REPORT = rf"{TICKET}\s+(?:{'|'.join(report_syntax.WORDS)})"
_REPORTS = re.compile(rf"{_REPORT}(?:\s*{_REPORT})*")
_WORD_STARTS = "|".join(word[:length] for word in report_syntax.WORDS for length in range(len(word)))
_REPORT_START = re.compile(rf"(?:{_REPORT}\s*)*(?:[A-Z]{{0,4}}|[A-Z]{{2,4}}-T?|{TICKET}(?:\s+(?:{_WORD_STARTS}))?)")


class Stroke(NamedTuple, Generic[E]):
    event: E  # handed back untouched if the key turns out to be the operator's
    at: float
    character: str = ""  # "\n" for Enter; empty for a click, or a key that types nothing


Run = Sequence[Stroke[E]]


def text_of(run: Run[E]) -> str:
    return "".join(stroke.character for stroke in run)


def may_become_report(text: str) -> bool:
    return _REPORT_START.fullmatch(text) is not None


def is_report(run: Run[E]) -> bool:
    """Whether a machine wrote this run, and it is wholly legal."""
    return _is_burst(run) and report_syntax.parse(text_of(run)) is not None


def is_repeat(run: Run[E]) -> bool:
    return len(run) <= MAX_REPEAT and len({stroke.character for stroke in run}) == 1


def is_shortcuts(run: Run[E]) -> bool:
    """Whether an operator outside a text field may have pressed these keys."""
    text = text_of(run)
    if ids_in(text) or any(map(_needs_input_method, text)):
        return False
    return all(
        is_repeat(burst) or (len(burst) == 2 and burst[1].at - burst[0].at >= ROLLOVER) for burst in _bursts(run)
    )


def seconds_to_wait(run: Run[E], *, in_field: bool) -> float:
    """Gives the time after its last key for which the run of keys may still go on."""
    if is_report(run):
        return BURST
    unfinished = may_become_report(text_of(run))
    if not in_field:
        # No report starts with a key that is bound to anything, so the wait costs nothing.
        return REST_OF_MESSAGE if unfinished or not is_shortcuts(run) else BURST
    if unfinished and len(run) == 1:
        return HICCUP
    return REST_OF_MESSAGE if unfinished and _is_burst(run) else BURST


def cut_at_reports(run: Run[E], *, in_field: bool) -> list[Run[E]]:
    """The run in pieces, with each report apart from the keys that only happened to land beside it."""

    def is_seam(index: int, neighbour: int) -> bool:
        if not 0 <= neighbour < len(run):
            return True
        key = run[neighbour].character
        typed_by_hand = in_field or (key.isascii() and key.isalnum())
        return abs(run[index].at - run[neighbour].at) >= (SEAM if typed_by_hand else BURST)

    cuts = [0]
    for found in _REPORTS.finditer(text_of(run)):
        start, end = found.span()
        if is_seam(start, start - 1) and is_seam(end - 1, end) and _is_burst(run[start:end]):
            cuts += [start, end]
    return [run[start:end] for start, end in pairwise([*cuts, len(run)]) if start < end]


def _is_burst(run: Run[E]) -> bool:
    """Most gaps are short. Not all need be: a write can arrive in pieces."""
    return 2 * sum(later.at - earlier.at < BURST for earlier, later in pairwise(run)) >= len(run) > 1


def _bursts(run: Run[E]) -> Iterator[Run[E]]:
    starts = [index for index in range(1, len(run)) if run[index].at - run[index - 1].at >= BURST]
    return (run[start:end] for start, end in pairwise([0, *starts, len(run)]))


def _needs_input_method(character: str) -> bool:
    """Chinese and emoji do. A `：` or `é` is one key, pressed with the wrong layout on."""
    return unicodedata.east_asian_width(character) == "W" and unicodedata.category(character)[0] in "LS"
