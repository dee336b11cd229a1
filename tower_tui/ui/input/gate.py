"""Sorts keyboard input into the operator's keys and text that a machine typed.

BAT types each report into our stdin and presses Enter a moment later, whatever has focus. The gate holds
characters back until their text and pace show whose they are. It reads no clock: every call brings its time.
"""

import math
from typing import Generic

from tower_tui.model import report_syntax
from tower_tui.model.frozen import frozen
from tower_tui.ui.input import typing_bursts
from tower_tui.ui.input.typing_bursts import BURST, E, Run, Stroke

ENTER = "\n"
BACKSPACE = "\b"
ENTER_WINDOW = 1.0  # seconds in which a machine's Enter is expected, even if the operator types on
_REMEMBERED = 16  # characters: enough for a stop word


@frozen
class Replay(Generic[E]):
    """The operator's own input, to be handled as usual."""

    event: E


@frozen
class TypedLine:
    """Machine-typed or pasted text, legal or not."""

    text: str


@frozen
class TypedStop:
    """A stop word and its Enter."""


@frozen
class Disarm:
    """An Enter that is not meant for the screen may follow, so nothing should stay selected."""


Verdict = Replay[E] | TypedLine | TypedStop | Disarm


class Gate(Generic[E]):
    def __init__(self) -> None:
        self.deadline: float | None = None
        """When to call `expire`, unless a key comes first."""
        self._held: list[Stroke[E]] = []
        self._overslept = False
        self._typed = ""  # the operator's last characters outside a text field
        self._enters_owed = 0
        self._enter_expected_until = -math.inf
        self._operator_acted = True  # since a machine last typed

    def press(self, stroke: Stroke[E], *, in_field: bool) -> list[Verdict[E]]:
        if stroke.character == ENTER:
            return self._release(in_field) + self._enter(stroke, in_field)
        if stroke.character in ("", BACKSPACE):
            return self._release(in_field) + self._replay([stroke], in_field)
        verdicts = [] if self._continues(stroke, in_field) else self._release(in_field)
        if len(self._held) > report_syntax.MAX_BYTES and not in_field:
            self._held.pop()
        self._held.append(stroke)
        self.deadline, self._overslept = stroke.at + BURST, False
        return verdicts

    def paste(self, event: E, at: float, text: str, *, in_field: bool) -> list[Verdict[E]]:
        verdicts = self._release(in_field)
        line = text.rstrip("\r\n")
        if in_field and report_syntax.parse(line) is None:
            return verdicts + self._replay([Stroke(event, at)], in_field)
        if report_syntax.is_stop(line):
            self._typed = line.strip()
            return verdicts + (self._enter(Stroke(event, at), in_field) if line != text else [])
        return verdicts + self._take(line, at)

    def expire(self, now: float, *, in_field: bool) -> list[Verdict[E]]:
        if self.deadline is None or now < self.deadline:
            return []
        if now > self.deadline + BURST and not self._overslept:
            # The program stalled, so the rest of a burst may be waiting unread.
            self.deadline, self._overslept = now + BURST, True
            return []
        self.deadline = self._held[-1].at + typing_bursts.seconds_to_wait(self._held, in_field=in_field)
        return self._release(in_field) if now >= self.deadline else []

    def _continues(self, stroke: Stroke[E], in_field: bool) -> bool:
        if not self._held:
            return True
        last = self._held[-1]
        gap = stroke.at - last.at
        if gap < BURST:
            # A held key never falls silent, so each repeat lets the one before it go.
            repeats = (
                gap >= typing_bursts.ROLLOVER
                and stroke.character == last.character
                and typing_bursts.is_repeat(self._held)
            )
            return not repeats or typing_bursts.may_become_report(last.character)
        if gap >= typing_bursts.seconds_to_wait(self._held, in_field=in_field):
            return False
        if typing_bursts.may_become_report(typing_bursts.text_of(self._held) + stroke.character):
            return True
        return not (in_field or typing_bursts.is_shortcuts(self._held))

    def _release(self, in_field: bool) -> list[Verdict[E]]:
        run, self._held, self.deadline = self._held, [], None
        pieces = [run] if typing_bursts.is_report(run) else typing_bursts.cut_at_reports(run, in_field=in_field)
        return [verdict for piece in pieces for verdict in self._judge(piece, in_field)]

    def _judge(self, run: Run[E], in_field: bool) -> list[Verdict[E]]:
        if not typing_bursts.is_report(run) if in_field else typing_bursts.is_shortcuts(run):
            return self._replay(run, in_field)
        text = typing_bursts.text_of(run)
        if self._completes_stop_word(text):
            self._typed = (self._typed + text.rstrip())[-_REMEMBERED:]
            return []
        return self._take(text, run[-1].at)

    def _replay(self, run: Run[E], in_field: bool) -> list[Verdict[E]]:
        self._operator_acted = True
        for stroke in run:
            if in_field or stroke.character in ("", ENTER):
                self._typed = ""
            elif stroke.character == BACKSPACE:
                self._typed = self._typed[:-1]
            else:
                self._typed = (self._typed + stroke.character)[-_REMEMBERED:]
        return [Replay(stroke.event) for stroke in run]

    def _take(self, text: str, at: float) -> list[Verdict[E]]:
        if at > self._enter_expected_until:
            self._enters_owed = 0
        self._enters_owed += 1
        self._expect_enter(at)
        return [Disarm()] if report_syntax.is_noise(text) else [Disarm(), TypedLine(_cut_past_limit(text))]

    def _enter(self, stroke: Stroke[E], in_field: bool) -> list[Verdict[E]]:
        if not in_field and self._completes_stop_word(""):
            self._typed = ""
            self._expect_enter(stroke.at)
            return [Disarm(), TypedStop()]
        in_time = stroke.at <= self._enter_expected_until
        if self._enters_owed and in_time:
            self._enters_owed -= 1
            self._enter_expected_until = stroke.at + ENTER_WINDOW
            return []
        if self._operator_acted or not (self._enters_owed or in_time):
            self._enters_owed = 0
            return self._replay([stroke], in_field)
        if self._enters_owed:  # late, and it may still come twice
            self._enters_owed = 0
            self._expect_enter(stroke.at)
        return []

    def _expect_enter(self, at: float) -> None:
        self._enter_expected_until = at + ENTER_WINDOW
        self._operator_acted = False

    def _completes_stop_word(self, text: str) -> bool:
        """Shortcuts end with no Enter, so the word may begin anywhere in what was typed."""
        return any(report_syntax.is_stop(self._typed[start:] + text) for start in range(len(self._typed) + 1))


def _cut_past_limit(text: str) -> str:
    """Keeps an overlong line overlong, so that the rules refuse it. A character takes four bytes at most."""
    return text.encode()[: report_syntax.MAX_BYTES + 4].decode(errors="ignore")
