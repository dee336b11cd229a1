"""How far each attempt got, kept on disk: BAT forgets a tab soon after it ends, and the oldest BAT cannot be asked."""

import re
from contextlib import suppress
from pathlib import Path

from tower_tui.model.ids import TICKET
from tower_tui.system import spare_copies
from tower_tui.workers.backend import Worker
from tower_tui.workers.local.attempt_folder import WorkerFolder


def workers_ever_sent(root: Path) -> list[Worker]:
    """Lists every worker that this or an earlier tower sent to BAT. An attempt's key starts with its ticket's ID."""
    attempts = (file.parent.name for file in WorkerFolder(root, "").path.glob("*/bat-sent"))
    return [Worker(ticket[0], attempt) for attempt in attempts if (ticket := re.match(TICKET, attempt))]


class Receipt:
    """Empty files, so that none can be half written."""

    def __init__(self, root: Path, attempt: str) -> None:
        folder = WorkerFolder(root, attempt).path
        self._sent, self._opened, self._dismissed = folder / "bat-sent", folder / "bat-opened", folder / "bat-dismissed"

    @property
    def sent_at(self) -> float | None:
        return self._sent.stat().st_mtime if self._sent.exists() else None

    @property
    def opened(self) -> bool:
        return self._opened.exists()

    @property
    def dismissed(self) -> bool:
        """Whether the tab has to close, as before a Renew."""
        return self._dismissed.exists()

    def note_sending(self) -> None:
        self._sent.parent.mkdir(parents=True, exist_ok=True)
        _note(self._sent)

    def note_opened(self) -> None:
        with suppress(OSError):  # without this note BAT is asked instead
            _note(self._opened)

    def note_dismissed(self) -> None:
        with suppress(OSError):  # without this note the close lasts only until the tower restarts
            _note(self._dismissed)

    def note_refused(self) -> None:
        self._sent.unlink(missing_ok=True)
        if spare := spare_copies.spare_of(self._sent):
            spare.unlink(missing_ok=True)


def _note(file: Path) -> None:
    file.touch()
    spare_copies.keep(file.parent)
