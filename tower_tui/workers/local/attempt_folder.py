"""An attempt's folder, `.tower/workers/<attempt>/`, from which any tower can tell what became of its worker."""

import json
import os
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from tower_tui.model.frozen import frozen
from tower_tui.model.workers import Usage
from tower_tui.system import spare_copies
from tower_tui.system.secrets import blank
from tower_tui.system.whole_files import write_whole
from tower_tui.workers import hook
from tower_tui.workers.local import launcher
from tower_tui.workers.local.process_identity import Identity, identities_with

HANDED = "handed.jsonl"
TAIL_BYTES = 256 * 1024


class TmuxPane(NamedTuple):
    server: str  # the path of its socket
    id: str


@frozen
class LaunchRecord:
    """What the launcher that claimed the attempt has noted so far."""

    launcher: Identity | None = None
    worker: Identity | None = None
    pane: TmuxPane | None = None
    agent: str | None = None
    expects_hooks: bool = False
    claimed_at: float = 0.0
    exit_code: int | None = None
    failure: str = ""  # why the command did not start
    cwd: str = ""
    resumed: tuple[Path, int] | None = None  # the transcript of the conversation that it continues, and its size then
    used_before: Usage = Usage()
    ended_processes: tuple[str, ...] = ()  # noted by the tower

    @property
    def has_ended(self) -> bool:
        return self.exit_code is not None or bool(self.failure)


class WorkerFolder:
    def __init__(self, root: Path, attempt: str) -> None:
        self.path = root.absolute() / ".tower" / "workers" / attempt
        self._unnamed: list[Identity] = []

    def hand_to(self, identity: Identity) -> None:
        """Names a launcher before it gets the order, so that an order on its way is not taken for a lost worker."""
        launcher.note(self.path / HANDED, launcher=identity)

    def record(self) -> LaunchRecord:
        if not (self.path / launcher.RECORD).exists():  # `git clean` may have deleted it
            spare_copies.restore(self.path)
        facts = {name: value for line in self.notes(launcher.RECORD) for name, value in line.items()}
        return LaunchRecord(
            launcher=facts.get("launcher") and Identity(*facts["launcher"]),
            worker=facts.get("worker") and Identity(*facts["worker"]),
            pane=facts.get("pane") and TmuxPane(*facts["pane"]),
            agent=facts.get("agent"),
            expects_hooks=facts.get("expects_hooks", False),
            claimed_at=facts.get("claimed_at", 0.0),
            exit_code=facts.get("exit_code"),
            failure=facts.get("failure", ""),
            cwd=facts.get("cwd", ""),
            resumed=facts.get("resumed") and (Path(facts["resumed"][0]), facts["resumed"][1]),
            used_before=Usage(*facts.get("used_before", ())),
            ended_processes=tuple(facts.get("ended_processes", ())),
        )

    def look(self) -> tuple[LaunchRecord, bool]:
        """The record, and whether the worker runs or may be about to."""
        record = self.record()
        while not record.has_ended:
            if self._shows_life(record):
                return record, True
            # A launcher may have added to the record just before it died.
            earlier, record = record, self.record()
            if record == earlier:
                break
        return record, False

    def workers(self, record: LaunchRecord) -> list[Identity]:
        """The worker. If its launcher died before it could name it, whatever was started for this folder."""
        if record.worker:
            return [record.worker]
        if record.launcher and not _any_runs(self._unnamed):
            self._unnamed = identities_with(hook.FOLDER_VARIABLE, str(self.path))
        return self._unnamed

    def _shows_life(self, record: LaunchRecord) -> bool:
        if record.launcher:
            return _any_runs([record.launcher]) or _any_runs(self.workers(record))
        return _any_runs([Identity(*line["launcher"]) for line in self.notes(HANDED)])

    def last_output(self) -> float | None:
        with suppress(FileNotFoundError):
            log = (self.path / launcher.LOG).stat()
            return log.st_mtime if log.st_size else None
        return None

    def output(self, size: int = TAIL_BYTES) -> list[str]:
        return last_lines(self._tail(launcher.LOG, size))

    def answer(self, request: str, allow: bool, message: str) -> None:
        """Leaves the answer for the hook that waits with this request, in the form that Claude Code takes."""
        decision = {"behavior": "allow"} if allow else {"behavior": "deny", "message": message}
        _write_once(self.path / hook.ANSWERS / request, json.dumps(decision))

    def is_answered(self, request: str) -> bool:
        return (self.path / hook.ANSWERS / request).exists()

    def leave_message(self, origin: str, text: str) -> None:
        _write_once(self.path / hook.MESSAGES / f"{zlib.crc32(origin.encode()):08x}.txt", text)

    def notes(self, name: str) -> list[dict[str, Any]]:
        """The last lines of a JSON Lines file, less any that is half written."""
        found = []
        for line in self._tail(name).splitlines():
            with suppress(ValueError):
                found.append(json.loads(line))
        return [line for line in found if isinstance(line, dict)]

    def _tail(self, name: str, size: int = TAIL_BYTES) -> bytes:
        try:
            with (self.path / name).open("rb") as file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - size))
                return file.read(size)
        except (FileNotFoundError, NotADirectoryError):
            return b""


def _write_once(file: Path, text: str) -> None:
    """A hook never sees it half written."""
    if not file.exists():
        write_whole(file, text.encode(errors="replace"))


def _any_runs(processes: list[Identity]) -> bool:
    return any(process.find() for process in processes)


def last_lines(output: bytes) -> list[str]:
    text = blank(output.decode(errors="replace")).rstrip()
    return [line.rstrip("\r") for line in text.split("\n")[-launcher.MAX_LINES :]] if text else []
