"""The main screen's keys, and which keys the operator may put in their place."""

import re
from collections.abc import Mapping

from textual.binding import Binding
from textual.keys import Keys

from tower_tui.errors import TowerError

DEFAULTS = {
    "pause": "p",
    "stop": "s",
    "resume": "c",
    "dispatch": "d",
    "renew": "n",
    "tell": "@",
    "kill": "x",
    "skip": ">",
    "undo": "u",
    "decisions": "i",
    "review": "h",
    "view": "v",
    "diff": "f",
    "edit": "e",
    "mode": "m",
    "plans": "l",
    "timeline": "g",
    "attach": "w",
    "previous_worker": "[",
    "next_worker": "]",
    "copy": "y",
    "zoom": "z",
    "command": ":",
    "filter": "/",
    "palette": "ctrl+p",
    "help": "?",
    "quit": "q",
}
# A [keys] table that was written before these existed may use their keys. They are then reached as commands.
_YIELDING = frozenset({"tell", "kill", "skip", "undo", "review", "diff"})
_READING = {"decisions", "review", "view", "diff", "plans", "timeline", "previous_worker", "next_worker"}
WRITING = frozenset(DEFAULTS) - _READING - {"zoom", "filter", "palette", "help", "quit"}

_PUNCTUATION = "!\"#$%&'()+./:;<=>?@[\\]^_`{|}~"
_CHORD = re.compile(r"(?:ctrl|alt)\+[a-z]|f[1-9][0-9]?")
# A terminal sends ctrl+h, i, j and m for Backspace, Tab and Enter.
_TAKEN = {"j", "k", "*", "ctrl+c", "ctrl+q", "ctrl+h", "ctrl+i", "ctrl+j", "ctrl+m"}
# Typed slowly, `stop` and `abort` press each of their letters on the way, so those must do no harm.
_STOP_LETTERS = {**dict.fromkeys("abort", ""), "s": "stop", "p": "pause"}


def resolve(changes: Mapping[str, str]) -> dict[str, str]:
    """The key of every binding id."""
    for name, key in changes.items():
        if name not in DEFAULTS:
            raise TowerError(f"[keys] has no action {name!r}. Choose from: {', '.join(DEFAULTS)}.")
        if objection := _objection(name, key):
            raise TowerError(f"[keys] {name} cannot be {key!r}: {objection}.")
    displaced = {name: f"*{name}" for name in _YIELDING if DEFAULTS[name] in changes.values()}
    keys = {**DEFAULTS, **displaced, **changes}
    owners: dict[str, str] = {}
    for name, key in keys.items():
        if owners.setdefault(key, name) != name:
            raise TowerError(f"[keys] gives {key!r} to both {owners[key]} and {name}. Give one of them another key.")
    return keys


def _objection(name: str, key: str) -> str | None:
    if key in _TAKEN:
        return "the dashboard or the terminal keeps that key for itself. Choose another"
    if _STOP_LETTERS.get(key, name) != name:
        return "typing `stop` or `abort` would press it. Choose another key"
    if len(key) == 1 and ("a" <= key <= "z" or key in _PUNCTUATION):
        return None
    if _CHORD.fullmatch(key) and (key.startswith("alt") or key in {each.value for each in Keys}):
        return None
    return (
        "use a lower-case letter, a punctuation mark, ctrl+LETTER, alt+LETTER or f1 to f24. "
        "Capitals, digits, `-`, space and Enter are part of the reports that workers type"
    )


def bindings() -> list[Binding]:
    return [Binding(key, name, id=name, priority=True, show=False) for name, key in DEFAULTS.items()]
