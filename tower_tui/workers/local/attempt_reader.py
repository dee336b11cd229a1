"""Reads an agent's hook notes, stream and transcript as they grow."""

import json
from contextlib import suppress
from pathlib import Path

from tower_tui.model.workers import Usage
from tower_tui.workers import hook
from tower_tui.workers.agents.conversation import Conversation
from tower_tui.workers.agents.hook_events import Activity
from tower_tui.workers.agents.known import agent_class
from tower_tui.workers.agents.progress import Progress
from tower_tui.workers.local import launcher
from tower_tui.workers.local.attempt_folder import LaunchRecord, WorkerFolder


class GrowingFile:
    def __init__(self, path: Path, offset: int = 0) -> None:
        self.path, self._offset, self._size = path, offset, offset
        self.modified = 0.0

    def has_shrunk(self) -> bool:
        with suppress(FileNotFoundError):
            return self.path.stat().st_size < self._size
        return False

    def new_lines(self, is_whole: bool = False) -> list[str]:
        """A last line with no end is left for the next time, unless the file is whole."""
        try:
            stat = self.path.stat()
            if stat.st_size == (self._offset if is_whole else self._size):
                return []
            with self.path.open("rb") as file:
                file.seek(self._offset)
                data = file.read()
        except (FileNotFoundError, NotADirectoryError):
            return []
        taken = data if is_whole else data[: data.rfind(b"\n") + 1]
        self._size, self._offset, self.modified = self._offset + len(data), self._offset + len(taken), stat.st_mtime
        return [line.decode(errors="replace") for line in taken.splitlines()]


class AttemptReader:
    def __init__(self, folder: WorkerFolder) -> None:
        self.folder = folder
        self.activity = Activity()
        self.progress: Progress | None = None  # None for a --worker-cmd
        self._hooks = GrowingFile(folder.path / hook.EVENTS)
        self._log = GrowingFile(folder.path / launcher.LOG)
        self._transcript: GrowingFile | None = None

    @property
    def last_event(self) -> float:
        """Gives the time of the agent's last write to a file that is read here, in seconds since the epoch."""
        return max(file.modified for file in (self._hooks, self._log, self._transcript) if file)

    def update(self, record: LaunchRecord, is_alive: bool) -> None:
        notes = self._hooks.new_lines()
        for line in notes:
            with suppress(ValueError, RecursionError):
                self.activity.read(json.loads(line))
        if not (agent := agent_class(record.agent)):
            return
        is_cut = not record.pane and self._log.has_shrunk()  # by the launcher
        if self.progress is None or is_cut:
            self.progress = agent.progress(record.cwd)
            self._log, self._transcript = GrowingFile(self._log.path), None
            self._hooks = GrowingFile(self._hooks.path)
            notes = self._hooks.new_lines()
        for line in notes:
            self.progress.feed_note(line)
        streamed = [] if record.pane else self._log.new_lines(is_whole=not is_alive)
        for line in streamed:
            self.progress.feed(line)
        needs_transcript = record.pane or (streamed and not self.progress.stream_is_whole)
        if needs_transcript and not self._transcript:
            self._transcript = self._open_transcript(record, self.progress)
        for line in self._transcript.new_lines() if self._transcript else ():
            self.progress.feed(line)
        if record.pane:
            self.progress.read_terminal_files(self.folder.path)

    def usage(self, record: LaunchRecord) -> Usage:
        return self.progress.usage(record.used_before) if self.progress else Usage()

    def conversation(self, record: LaunchRecord) -> Conversation | None:
        """Gives the conversation that the agent has saved, or None if there is none that can go on."""
        if not (record.agent and self.progress and self.progress.session) or self.progress.has_overflowed:
            return None
        transcript = self.progress.find_transcript()
        if self.progress.has_transcript and not transcript:
            return None
        before, own = record.used_before, self.usage(record)
        used = Usage((before.tokens or 0) + (own.tokens or 0), (before.cost_usd or 0) + (own.cost_usd or 0))
        return Conversation(record.agent, self.progress.session, transcript, used)

    def _open_transcript(self, record: LaunchRecord, progress: Progress) -> GrowingFile | None:
        resumed, earlier_size = record.resumed or (None, 0)
        path = resumed or self.activity.transcript or progress.find_transcript()
        path = path or progress.search_for_transcript(self.folder.path, record.claimed_at)
        return GrowingFile(path, earlier_size) if path else None
