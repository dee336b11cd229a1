"""Reading the requests that wait in the inbox."""

import json
from collections.abc import Iterable
from contextlib import suppress

from tower_tui.engine.storage import codec
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.model.events import Request, Trouble


def waiting(paths: TowerPaths) -> dict[str, Request | Trouble]:
    """By file name, oldest first."""
    requests: dict[str, Request | Trouble] = {}
    for path in sorted(paths.inbox.glob("*.json")):
        try:
            requests[path.name] = codec.decode(Request, json.loads(path.read_bytes()))
        except OSError:
            continue  # the tower has just taken it, or a virus scanner holds it for a moment
        except codec.Unknown as unknown:
            requests[path.name] = Trouble(
                f"{path} has {unknown}, which this version does not know, and was dropped. "
                "Upgrade tower-tui, start the tower again and repeat the request."
            )
        except codec.DAMAGE:
            requests[path.name] = Trouble(f"{path} is no request that this version can read, and was dropped.")
    return requests


def discard(paths: TowerPaths, names: Iterable[str]) -> None:
    for name in names:
        with suppress(OSError):  # the journal knows that it was read, and the next step tries again
            (paths.inbox / name).unlink()
