"""Reads the notes of `workers/acp/`, the client that talks to an agent over the Agent Client Protocol."""

from pathlib import Path
from typing import Any

from tower_tui.workers.agents.progress import Progress


class AcpProgress(Progress):
    has_transcript = False

    def __init__(self, cwd: str) -> None:
        super().__init__(cwd)
        self._tokens_by_call, self._tokens_by_turn = 0, 0

    def find_transcript(self) -> Path | None:
        return None

    def feed(self, line: str) -> None:
        """The client's output only repeats its notes."""

    def feed_note(self, line: str) -> None:
        super().feed(line)

    def _read(self, event: dict[str, Any]) -> None:
        match event:
            case {"acp": "session", "id": str(session)}:
                self.session = session
            case {"acp": "said", "text": str(text)}:
                self._say(text)
            case {"acp": "began", "text": str(text)}:
                self.is_busy = True
                self._do(text)
            case {"acp": "ended"}:
                self.is_busy = False
            case {"acp": "refused", "text": str(text)}:
                self._refuse(text)
            case {"acp": "warning", "text": str(text)}:
                self._warn(text)
            case {"acp": "error", "words": str(words)}:
                self.error = words
                self._warn(words)
            case {"acp": "totals", "cost": float() | None as cost, "tokens": int() | None as tokens}:
                self.total_cost = self.total_cost if cost is None else cost
                self.total_tokens = tokens or self.total_tokens
            case {"acp": "tokens", "count": int(count)}:
                self._tokens_by_call += count
            case {"acp": "turn", "tokens": count}:
                self.is_busy = False
                self._tokens_by_turn += count or 0
        self.own_tokens = max(self._tokens_by_call, self._tokens_by_turn) or None  # an agent may state both
