"""How far each attempt got, kept on disk: BAT forgets a tab soon after it ends, and the oldest BAT cannot be asked."""

from contextlib import suppress
from pathlib import Path

from tower_tui.workers.local.attempt_folder import WorkerFolder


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
        self._sent.touch()

    def note_opened(self) -> None:
        with suppress(OSError):  # without this note BAT is asked instead
            self._opened.touch()

    def note_dismissed(self) -> None:
        with suppress(OSError):  # without this note the close lasts only until the tower restarts
            self._dismissed.touch()

    def note_refused(self) -> None:
        self._sent.unlink(missing_ok=True)
