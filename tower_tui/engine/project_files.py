"""The project's files as a running tower, or a watching screen, reads them."""

import logging
import threading
from collections.abc import Callable, Sequence, Set
from pathlib import Path
from queue import SimpleQueue

from tower_tui.engine.ticket_copies import TicketCopies
from tower_tui.model.plan_view import PlanView
from tower_tui.system.threads import start_thread
from tower_tui.tickets.config import read_config
from tower_tui.tickets.control_tower import history_text, state_summary, yolo_history
from tower_tui.tickets.files.read import CONFIG_FILE, FOLDER, STATE_FILE, Unreadable, read_text
from tower_tui.tickets.files.watch import watch
from tower_tui.tickets.plan_reader import PlanReader
from tower_tui.tickets.store import TicketStore

_log = logging.getLogger(__name__)

_FIRST_PAINT = 0.25  # seconds left to the screen: setting up the watch holds the interpreter while it walks the folder


class ProjectFiles:
    def __init__(self, store: TicketStore, plan: str, literal_scope: bool) -> None:
        self.store = store
        self.reader = PlanReader(store, plan, literal_scope)
        self.copies = TicketCopies(store, self.reader.plan_id)
        self._guarded: PlanView | None = None
        self.language = self.reader.language
        self.state_file = store.root / FOLDER / STATE_FILE
        self.config = read_config(store.root)
        self.other_history: tuple[str, ...] = ()
        self.other_history_set: frozenset[str] = frozenset()
        self._history_is_stale = True
        self._changes: SimpleQueue[set[Path]] = SimpleQueue()
        self._stop = threading.Event()
        self._watcher: threading.Thread | None = None

    def start_watching(
        self, also: Sequence[Path], wake: Callable[[], None], on_screen: bool, tell: Callable[[str], None] = _log.info
    ) -> None:
        """Nothing is missed by a late start: once the watch is in place, everything is looked at again."""

        def on_change(paths: set[Path]) -> None:
            self._changes.put(paths)
            wake()

        def run() -> None:
            self._stop.wait(_FIRST_PAINT if on_screen else 0)
            watch([self.store.root / FOLDER, *also], on_change, self._stop, tell)

        self._watcher = start_thread("watch", run)

    def stop_watching(self) -> None:
        """Waits for the watcher, whose native code must not outlive the interpreter."""
        self._stop.set()
        if self._watcher:
            self._watcher.join()

    def catch_up(self, everything: bool = False) -> set[Path] | None:
        """Takes in what the watcher has seen. Returns the changed paths, or None if anything may have changed."""
        changed: set[Path] = set()
        while not self._changes.empty():
            paths = self._changes.get()
            changed |= paths
            everything = everything or not paths
        self.store.refresh(None if everything else changed)
        names = {path.name for path in changed}
        if everything or CONFIG_FILE in names:
            self.config = read_config(self.store.root)
        self.copies.keep_others({CONFIG_FILE, STATE_FILE} if everything else names)
        self._history_is_stale |= everything or STATE_FILE in names
        return None if everything else changed

    def guarded_view(self, follow: Set[str], on_restored: Callable[[str], None], tracked_too: bool = False) -> PlanView:
        """The view for a running tower, which keeps copies of the files and puts back those that a clean deletes."""
        view = self.reader.view(follow)
        if view is self._guarded:
            return view
        while self.copies.restore(view, follow, tracked_too):
            self.config = read_config(self.store.root)
            view = self.reader.view(follow)
        self.copies.keep(view)
        for record_id in self.copies.take_restored():
            on_restored(record_id)
        self._guarded = view
        return view

    def read_history(self, ours: Set[str]) -> None:
        """Takes in what others have written into the state file. If it is unreadable, all stays as it was."""
        if not self._history_is_stale:
            return
        self._history_is_stale = False
        try:
            text = read_text(self.state_file)
        except Unreadable:
            return
        self.reader.set_user_items(state_summary.user_items(text))
        others = tuple(entry.text for entry in yolo_history.entries(text) if entry.text not in ours)
        if others != self.other_history:
            self.other_history = others
            self.other_history_set = frozenset(entry for entry in others if not history_text.is_summary(entry))
