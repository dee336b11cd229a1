"""What an agent's own events say: its steps, what it has used, and why it stopped."""

import json
import re
from abc import ABC, abstractmethod
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from tower_tui.model.quota import QuotaReading, Window
from tower_tui.model.workers import AgentFault, Usage

MAX_LINES = 1000
MAX_STEP_LENGTH = 200
MAX_REFUSALS = 50

_OVERFLOW = re.compile(
    r"prompt is too long|context.length.exceeded|maximum context length|ran out of room in the model",
    re.IGNORECASE,
)
_LATEST_RESET = 2.0**33  # beyond this, a number is no time in seconds

_Amount = TypeVar("_Amount", int, float)


class Progress(ABC):
    """It is fed the lines of the agent's stream or transcript. The agents change these often, so it skips what it
    does not know.
    """

    has_transcript = True  # without that file, its conversation cannot be continued
    stream_is_whole = True  # with no terminal, its transcript adds nothing to its stream
    is_heard_without_hooks = False  # in a terminal, its transcript can be found even if no hook runs

    def __init__(self, cwd: str) -> None:
        self._cwd = cwd
        self.lines: deque[str] = deque(maxlen=MAX_LINES)
        self.step = ""
        self.session: str | None = None
        self.has_events = False
        self.is_busy = False  # it is waiting for its model or a command, which can be long and silent
        self.is_retrying = False
        self.offline_since: float | None = None
        self.quota: dict[Window, QuotaReading] = {}
        self.turn_over = False
        self.error = ""  # what its last turn failed with
        self.refused: list[str] = []
        self.own_tokens: int | None = None  # counted in this attempt's messages
        self.total_tokens: int | None = None  # stated for the whole conversation
        self.total_cost: float | None = None

    @abstractmethod
    def _read(self, event: dict[str, Any]) -> None: ...

    @abstractmethod
    def find_transcript(self) -> Path | None:
        """The file in which the agent has saved the session."""

    def search_for_transcript(self, folder: Path, since: float) -> Path | None:
        """The transcript of a session that began after `since` and has not said its name. `folder` is the attempt's."""
        return None

    def read_terminal_files(self, folder: Path) -> None:  # noqa: B027
        """Reads whatever else an agent in a terminal leaves in the attempt's folder."""

    def feed(self, line: str) -> None:
        if line.startswith("{"):
            with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
                self._read(json.loads(line))
                self.has_events = True
        elif line.strip() and not line.endswith("}"):  # a cut in the log leaves the end of an event
            self._read_text(line)

    def feed_note(self, line: str) -> None:  # noqa: B027
        """Takes a line of the hooks' file."""

    def fault(self, now: float) -> AgentFault | None:
        from tower_tui.workers.agents.faults import fault_in_error

        return fault_in_error(self.error, now) if self.error and not self.has_overflowed else None

    @property
    def has_overflowed(self) -> bool:
        """Whether the conversation no longer fits the model, so that going on with it would fail again."""
        return bool(_OVERFLOW.search(self.error))

    def usage(self, before: Usage) -> Usage:
        """This attempt's share. `before` is what the conversation had used when it began."""
        counts = [count for count in (self.own_tokens, _since(self.total_tokens, before.tokens)) if count is not None]
        cost = _since(self.total_cost, before.cost_usd)
        return Usage(max(counts, default=None), cost and round(cost, 6))

    def _read_text(self, line: str) -> None:
        self.lines.append(line)

    def _state_quota(self, window: Window, used: float, resets_at: float) -> None:
        if not (0 <= used <= 1000 and 0 < resets_at < _LATEST_RESET):
            return
        earlier, used = self.quota.get(window), round(used, 1)
        first_used = used if earlier is None else earlier.first_used if used >= earlier.used else 0
        self.quota[window] = QuotaReading(window, used, resets_at, first_used)

    def _say(self, text: str) -> None:
        if lines := text.strip().splitlines():
            self.lines += lines
            self.step = lines[-1][:MAX_STEP_LENGTH]

    def _do(self, action: str, subject: str = "") -> None:
        self.step = one_line(f"{action} {subject}")
        self.lines.append(f"> {self.step}")

    def _warn(self, text: str) -> None:
        self.step = one_line(text)
        self.lines.append(f"! {self.step}")

    def _refuse(self, what: str) -> None:
        self._warn(f"Refused: {what}")
        if len(self.refused) < MAX_REFUSALS:
            self.refused.append(one_line(what))

    def _refuse_command(self, command: str, why: str) -> None:
        """A long command is cut, so that there is room for the reason."""
        room = MAX_STEP_LENGTH // 2
        self._refuse(f"{command if len(command) <= room else command[: room - 1] + '…'} ({why.strip()})")

    def _relative(self, file: str) -> str:
        path = Path(file)
        return path.relative_to(self._cwd).as_posix() if path.is_relative_to(self._cwd) else file


def one_line(text: str) -> str:
    line = " ".join(text[: 2 * MAX_STEP_LENGTH].split())
    return line if len(line) <= MAX_STEP_LENGTH else line[: MAX_STEP_LENGTH - 1] + "…"


def _since(total: _Amount | None, before: _Amount | None) -> _Amount | None:
    """An agent that was killed may not have saved its count, and then starts again from nothing."""
    return total - before if total is not None and before is not None and total >= before else total
