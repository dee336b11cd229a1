"""Reading the requests that wait in the inbox."""

import json
from collections.abc import Iterable
from contextlib import suppress

from tower_tui.engine.storage import codec
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.model.events import FromWorker, Request, Trouble
from tower_tui.system.secrets import blank_within
from tower_tui.wording.messages.worktrees import NOT_THE_OPERATORS


def waiting(paths: TowerPaths) -> dict[str, Request | Trouble]:
    """The requests by file name, oldest first. One in the inbox counts only if a worker may make it."""
    requests: dict[str, Request | Trouble] = {}
    is_of_older_format = not paths.requests.is_dir()
    # Where a worker's file has the name of one of the operator's, the operator's comes last and counts.
    files = {path.name: path for folder in (paths.inbox, paths.requests) for path in folder.glob("*.json")}
    for _, path in sorted(files.items()):
        try:
            request = codec.decode(Request, json.loads(path.read_bytes()))
            if isinstance(request, FromWorker):
                requests[path.name] = blank_within(request)
            elif path.parent == paths.requests or is_of_older_format:
                requests[path.name] = request
            else:
                requests[path.name] = Trouble(NOT_THE_OPERATORS(file=path, kind=type(request).__name__))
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
        for folder in (paths.inbox, paths.requests):
            with suppress(OSError):  # the journal knows that it was read, and the next step tries again
                (folder / name).unlink()
