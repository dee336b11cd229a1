"""Reading the inbox."""

import json
from collections.abc import Iterable, Set
from contextlib import suppress

from tower_tui.rules.events import Request, Trouble
from tower_tui.tower import codec
from tower_tui.tower.home import Home


def waiting(home: Home, already_read: Set[str] = frozenset()) -> dict[str, Request | Trouble]:
    """By file name, oldest first."""
    letters: dict[str, Request | Trouble] = {}
    for path in sorted(home.inbox.glob("*.json")):
        if path.name in already_read:
            continue
        try:
            letters[path.name] = codec.decode(Request, json.loads(path.read_bytes()))
        except OSError:
            continue  # the tower has just taken it, or a virus scanner holds it for a moment
        except codec.DAMAGE:
            letters[path.name] = Trouble(f"{path} is no request that this version can read, and was dropped.")
    return letters


def discard(home: Home, names: Iterable[str]) -> frozenset[str]:
    """Returns the names that could not be removed."""
    left = set(names)
    for name in list(left):
        with suppress(OSError):
            (home.inbox / name).unlink(missing_ok=True)
            left.remove(name)
    return frozenset(left)
