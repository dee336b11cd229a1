"""`.tower/tower.log`: what the package logs while a tower runs, with every secret blanked out."""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from urllib.parse import urlsplit

from tower_tui.system import secrets

MAX_BYTES = 2 * 1024 * 1024
OLDER_FILES = 3


@contextmanager
def logging_to(path: Path, webhook: str | None) -> Iterator[None]:
    """Takes only this package's records: httpx logs each request's URL, and websockets each frame."""
    logger = logging.getLogger("tower_tui")
    with closing(_LogFile(path, maxBytes=MAX_BYTES, backupCount=OLDER_FILES, encoding="utf-8", delay=True)) as handler:
        handler.errors = "backslashreplace"
        secrets.learn_variables(os.environ)
        handler.setFormatter(_WithoutSecrets(_secrets_of(webhook) if webhook else ()))
        logger.setLevel(logging.DEBUG)
        logger.addHandler(handler)
        try:
            yield
        finally:
            logger.removeHandler(handler)
            logger.setLevel(logging.NOTSET)


def _secrets_of(webhook: str) -> list[str]:
    parts = urlsplit(webhook)
    return [webhook, parts.path, parts.query, parts.password or ""]


class _WithoutSecrets(logging.Formatter):
    def __init__(self, more: Iterable[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s [%(threadName)s] %(name)s: %(message)s")
        self._more = sorted((each for each in more if len(each) >= secrets.SHORTEST), key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        text = secrets.blank(super().format(record))
        for secret in self._more:
            text = text.replace(secret, secrets.BLANK)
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
