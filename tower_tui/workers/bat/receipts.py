"""How far each launch got, kept on disk: BAT forgets a tab soon after it ends, and the oldest BAT cannot be asked."""

from pathlib import Path


class Receipt:
    """Two empty files, so that neither can be half written."""

    def __init__(self, root: Path, attempt: str) -> None:
        folder = root / ".tower" / "workers" / attempt
        self._sent, self._opened = folder / "bat-sent", folder / "bat-opened"

    @property
    def sent_at(self) -> float | None:
        return self._sent.stat().st_mtime if self._sent.exists() else None

    @property
    def opened(self) -> bool:
        return self._opened.exists()

    def note_sending(self) -> None:
        self._sent.parent.mkdir(parents=True, exist_ok=True)
        self._sent.touch()

    def note_opened(self) -> None:
        self._opened.touch()

    def note_refused(self) -> None:
        self._sent.unlink(missing_ok=True)
