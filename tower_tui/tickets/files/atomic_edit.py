"""Changing a file that a worker may be changing too. A file is always whole: the old one or the new."""

import codecs
import os
import stat
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.tickets.files.read import MAX_BYTES, decode, read_bytes
from tower_tui.wording.messages import about_tickets

# Seconds to wait before each try. In all, longer than _ABANDONED_AFTER, or than a virus scanner keeps a file open.
_PAUSES = (0, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8)
_ABANDONED_AFTER = 1.0
_DRAFT = ".draft-{}.tmp"


class _Busy(TowerError):
    """A failure that may pass in a moment."""


def edit(path: Path, change: Callable[[str], str], *, create: str | None = None) -> bool:
    """Applies `change` to the file, or to `create` if there is none. Returns whether the file changed.

    `change` gets the text without its BOM and with its own line ends. It must be idempotent: whenever somebody else
    writes the file meanwhile, it is applied again to what they wrote.
    """
    target = Path(os.path.realpath(path))
    changed = False

    def attempt() -> None:
        nonlocal changed
        if create is not None and not target.exists():
            if not _create(target, _encode(target, change(create))):
                raise _Busy(about_tickets.KEEPS_CHANGING(file=path.name))
            changed = True
            return
        before, after = _revise(target, change)
        if after == before:
            return
        changed |= _replace(target, before, after)
        if _read(target) != after:
            raise _Busy(about_tickets.KEEPS_CHANGING(file=path.name))

    _persist(target, attempt)
    return changed


def create_file(path: Path, text: str) -> None:
    """Writes a new file, whole or not at all."""
    content = _encode(path, text)

    def attempt() -> None:
        if not _create(path, content):
            raise TowerError(about_tickets.ALREADY_EXISTS(file=path.name))

    _persist(path, attempt)


def discard_drafts(folder: Path) -> None:
    """Removes what a crash left. A writer that loses its draft this way tries again."""
    with suppress(OSError):
        for draft in folder.glob(_DRAFT.format("*")):
            draft.unlink()


def _persist(path: Path, attempt: Callable[[], None]) -> None:
    for tries, pause in enumerate(_PAUSES, 1):
        if pause:  # even a sleep of 0 hands the interpreter to another thread
            time.sleep(pause)
        try:
            attempt()
            return
        except (_Busy, OSError) as error:
            # Windows reports a file that another program has open as a PermissionError.
            passing = isinstance(error, _Busy | PermissionError | FileExistsError | FileNotFoundError)
            if passing and tries < len(_PAUSES):
                continue
            if isinstance(error, OSError):
                fix = about_tickets.CHECK_THE_FOLDER()
                raise TowerError(about_tickets.UNWRITABLE(file=path.name, why=error.strerror, fix=fix)) from error
            raise


def _read(path: Path) -> bytes:
    try:
        return read_bytes(path)
    except TowerError as error:
        if isinstance(error.__cause__, FileNotFoundError):
            raise _Busy(about_tickets.MOVED(file=path.name, folder=path.parent)) from error
        if isinstance(error.__cause__, PermissionError):
            raise _Busy(about_tickets.CHECK_PERMISSIONS(why=error)) from error
        raise


def _revise(path: Path, change: Callable[[str], str]) -> tuple[bytes, bytes]:
    before = _read(path)
    try:
        text = change(decode(path, before))
    except TowerError as error:
        # A file that is being written in place can be caught empty, or cut off inside a character.
        time.sleep(0.05)
        kind = TowerError if _read(path) == before else _Busy
        raise kind(f"{path.name}: {str(error).removeprefix(f'{path.name}: ')}") from error
    mark = "\ufeff" if before.startswith(codecs.BOM_UTF8) else ""
    return before, _encode(path, mark + text)


def _encode(path: Path, text: str) -> bytes:
    content = text.encode("utf-8", "replace")
    if len(content) > MAX_BYTES:
        raise TowerError(about_tickets.WOULD_BE_TOO_LARGE(file=path.name))
    return content


def _replace(path: Path, before: bytes, after: bytes) -> bool:
    mode = stat.S_IMODE(path.stat().st_mode)
    if not mode & 0o222 or not os.access(path, os.W_OK):
        raise TowerError(about_tickets.READ_ONLY(file=path.name))
    with _draft(path, after, mode) as draft:
        if _read(path) != before:
            draft.unlink()
            return False
        draft.replace(path)
    return True


def _create(path: Path, content: bytes) -> bool:
    with _draft(path, content) as draft:
        try:
            os.link(draft, path)  # unlike a rename, it fails if the name is taken
        except OSError:
            if os.path.lexists(path):
                draft.unlink()
                return False
            draft.rename(path)  # this file system has no hard links
        else:
            draft.unlink()
    return True


@contextmanager
def _draft(path: Path, content: bytes, mode: int | None = None) -> Iterator[Path]:
    """A file beside `path` that holds `content` durably. The caller moves or removes it, unless it fails.

    Each file has one draft name, so our own writers take turns, and a draft that a crash left goes with the next edit.
    """
    draft = path.with_name(_DRAFT.format(f"{zlib.crc32(os.fsencode(path.name)):08x}"))
    if draft.exists() and abs(time.time() - draft.stat().st_mtime) > _ABANDONED_AFTER:
        draft.unlink()
    file = draft.open("xb")
    try:
        with file:
            if mode is not None:
                draft.chmod(mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
