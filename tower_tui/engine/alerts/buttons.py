"""The buttons that are out for a run's open decisions, and what a press of one means."""

import hashlib
import threading
from collections.abc import Iterator

from tower_tui.engine.alerts import texts
from tower_tui.engine.alerts.receiver import MOST_BUTTONS
from tower_tui.engine.alerts.texts import Alert, Button
from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.decisions import Decision, Option
from tower_tui.model.state import State
from tower_tui.wording import Language
from tower_tui.wording.messages import away as words


class Buttons:
    """Each option has a token of its own, which is the same after a restart. So no press can be turned into another."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._lock = threading.Lock()
        self._offered: dict[str, tuple[Decision, Option]] = {}  # by token
        self._alerts: dict[str, list[str]] = {}  # the names of each decision's alerts

    @property
    def are_out(self) -> bool:
        return bool(self._offered)

    def offer(self, decision: Decision, snapshot: Snapshot, whole: Alert) -> Iterator[Alert]:
        """Gives the alert with its buttons, and before it a further one for each three that it has no room for."""
        options = {
            _digest(snapshot.state, decision.id, decision.raised, each.letter): each for each in decision.phone_options
        }
        buttons = [Button(texts.option_label(self._language, decision, each), token) for token, each in options.items()]
        groups = [tuple(buttons[at : at + MOST_BUTTONS]) for at in range(0, len(buttons) or 1, MOST_BUTTONS)]
        names = [_digest(snapshot.state, decision.id, part) for part in range(len(groups))]
        with self._lock:
            self._offered |= {token: (decision, option) for token, option in options.items()}
            self._alerts[decision.id] = names
        more = self._language.say(words.MORE_OPTIONS, headline=texts.headline(self._language, decision, snapshot))
        for part in reversed(range(len(groups))):  # a phone shows the latest on top
            yield Alert(whole.event, whole.plan, more if part else whole.text, whole.ticket, groups[part], names[part])

    def withdraw(self, decision: str, state: State) -> list[str]:
        """Gives the names of its alerts, which an earlier tower may have sent."""
        with self._lock:
            self._drop(decision)
            return self._alerts.pop(decision, None) or [_digest(state, decision, 0)]

    def press(self, token: str) -> tuple[Decision, Option] | None:
        """Gives the decision and option of a pressed button. Only the first press for a decision counts."""
        with self._lock:
            if chosen := self._offered.get(token):
                self._drop(chosen[0].id)
            return chosen

    def _drop(self, decision: str) -> None:
        self._offered = {token: each for token, each in self._offered.items() if each[0].id != decision}


def _digest(state: State, *parts: object) -> str:
    return hashlib.sha256(repr((state.salt, state.plan, *parts)).encode()).hexdigest()[:32]
