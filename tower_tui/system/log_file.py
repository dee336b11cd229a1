"""`.tower/tower.log`: what the package logs while a tower runs, with every secret blanked out."""

import logging
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from urllib.parse import urlsplit

MAX_BYTES = 2 * 1024 * 1024
OLDER_FILES = 3

_SECRET_VARIABLE = re.compile("TOKEN|SECRET|PASSWORD|API_KEY", re.IGNORECASE)
_SHORTEST_SECRET = 6  # blanking out a value such as `1` would make the log unreadable


@contextmanager
def logging_to(path: Path, webhook: str | None) -> Iterator[None]:
    """Takes only this package's records: httpx logs each request's URL, and websockets each frame."""
    logger = logging.getLogger("tower_tui")
    with closing(_LogFile(path, maxBytes=MAX_BYTES, backupCount=OLDER_FILES, encoding="utf-8", delay=True)) as handler:
        handler.errors = "backslashreplace"
        handler.setFormatter(_WithoutSecrets(_secrets(webhook)))
        logger.setLevel(logging.DEBUG)
        logger.addHandler(handler)
        try:
            yield
        finally:
            logger.removeHandler(handler)
            logger.setLevel(logging.NOTSET)


def _secrets(webhook: str | None) -> list[str]:
    secrets = [value for name, value in os.environ.items() if _SECRET_VARIABLE.search(name)]
    if webhook:
        parts = urlsplit(webhook)
        secrets += [webhook, parts.path, parts.query, parts.password or ""]
    return [secret for secret in secrets if len(secret) >= _SHORTEST_SECRET]


class _WithoutSecrets(logging.Formatter):
    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s [%(threadName)s] %(name)s: %(message)s")
        self._secrets = sorted(secrets, key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret in self._secrets:
            text = text.replace(secret, "<secret>")
        return text


class _LogFile(RotatingFileHandler):
    def emit(self, record: logging.LogRecord) -> None:
        if self.stream and not Path(self.baseFilename).exists():  # as after `git clean -fdx`
            with suppress(OSError):
                self.setStream(self._open()).close()  # type: ignore[union-attr]
        super().emit(record)

    def close(self) -> None:
        with suppress(OSError):  # on a full disk, which the journal's own error explains
            super().close()

    def handleError(self, record: logging.LogRecord) -> None:
        """A log that cannot be written stops nothing, and the default report on stderr would tear the dashboard."""
