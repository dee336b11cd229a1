"""Bringing a worktree up to date with what the checkout has beside its commits."""

import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.repo.environment import cargo, copying, ignored_copies, lock_files
from tower_tui.repo.environment.find_venvs import find_venvs, imported_without_venv
from tower_tui.repo.environment.mirror import Mirror
from tower_tui.repo.environment.node_modules import MODULES, find_node_modules
from tower_tui.repo.environment.shared_hooks import hooks_kept_from
from tower_tui.repo.environment.stores import Store, digest, installed_from, manifests_digest
from tower_tui.repo.environment.venv_copy import VenvCopy
from tower_tui.repo.git import Git
from tower_tui.repo.git_guard import waiting_for_trust
from tower_tui.repo.verify_commands import Outcome
from tower_tui.repo.worktrees.ignored import Ignored, find_ignored
from tower_tui.repo.worktrees.own_changes import OwnChanges, stamp
from tower_tui.repo.worktrees.status import status
from tower_tui.system import env_files
from tower_tui.wording import Phrase
from tower_tui.wording.messages import worktrees as say

_LINES_SHOWN = 10
_SET_UP = "setup"  # its key among the stores' in the worktree's notes

_log = logging.getLogger(__name__)


class SetUpFailed(TowerError):
    """The worktree could not be made ready."""

    def __init__(self, message: str, outcome: Outcome | None = None) -> None:
        super().__init__(message)
        self.outcome = outcome


class Preparation:
    """Makes one worktree ready, from a single look at the checkout.

    `words` are those of all the run's commands, and `run` runs a command in the worktree.
    """

    def __init__(
        self, git: Git, root: Path, own: OwnChanges, words: Sequence[str], run: Callable[[Sequence[str]], Outcome]
    ) -> None:
        self._git, self._root, self._own, self._words, self._run = git, root, own, words, run
        self._checkout, self._tree = git.folder, own.tree
        self._has_run = False

    def carry_out(self, setup: Sequence[str] | None) -> bool:
        """Does whatever is due, and says whether a command ran."""
        self._has_run = False
        self._own.folder.mkdir(parents=True, exist_ok=True)  # nothing in it may be committed yet
        self._copy_ignored_files()
        cargo.warm(self._root, self._checkout, self._mirror)
        for store in self._stores:
            self._provide(store, installs=not setup)
        if setup:
            self._set_up(setup)
        return self._has_run

    def update_lock_files(self) -> list[str]:
        """Locks what the worktree's own changes to its manifests ask for, and gives the words of each failure."""
        base = self._tree.git.ask("merge-base", "HEAD", self._git("rev-parse", "HEAD")).out or "HEAD"
        failures = []
        for chain in lock_files.commands_due(self._tree.git, base):
            try:
                self._install(chain, say.NOT_LOCKED)
            except SetUpFailed as failure:
                failures.append(str(failure))
        return failures

    def copied_folders(self) -> list[Path]:
        """The checkout's folders of dependencies, which a worktree gets whether or not git ignores them."""
        return [store.source for store in self._stores]

    def fingerprint(self) -> str:
        """A digest of all that a fresh worktree would get from the checkout."""
        files = [(name, stamp(self._checkout / name)) for name in self._ignored_files]
        return digest([files, [(str(store.source), store.stamp()) for store in self._stores]])

    @cached_property
    def _ignored(self) -> Ignored:
        return find_ignored(self._git)

    @cached_property
    def _venvs(self) -> tuple[list[VenvCopy], Path | None]:
        return find_venvs(self._checkout, self._root, self._ignored, self._words)

    @cached_property
    def _stores(self) -> list[Store]:
        return [*self._venvs[0], *find_node_modules(self._checkout, self._root, self._ignored)]

    @cached_property
    def _ignored_files(self) -> list[str]:
        inside = (store.source for store in self._stores if store.source.is_relative_to(self._checkout))
        copied_whole = [source.relative_to(self._checkout).as_posix() for source in inside]
        copied_whole += [name for name in self._ignored.folders if name.endswith(MODULES)]
        return ignored_copies.to_copy(self._git, self._root, self._ignored, copied_whole)

    @cached_property
    def _mirror(self) -> Mirror:
        """Making it also notes how Python is to be found here, for commands that other processes run."""
        venvs, active = self._venvs
        moved = dict(self._moves(venvs))
        mirror = Mirror(self._checkout, self._tree.path, moved)
        imported = [] if active else imported_without_venv(self._checkout, self._root, self._words)
        if sys.platform == "win32":  # uv's launchers there cannot be rewritten, and start the checkout's Python
            imported += [folder for venv in venvs for folder in venv.import_folders()]
        self._own.note(
            moved={str(source): str(copy) for source, copy in moved.items()},
            venv=str(mirror.path(active)) if active else "",
            imported=[str(mirror.path(folder)) for folder in imported],
        )
        return mirror

    def _moves(self, venvs: Sequence[VenvCopy]) -> Iterator[tuple[Path, Path]]:
        """A venv from outside goes into the worktree's git folder, where no linter or test runner comes across it."""
        for source in (venv.source for venv in venvs):
            if source.is_relative_to(self._checkout):
                copy = self._tree.path / source.relative_to(self._checkout)
            else:
                copy = self._tree.git_dir / "venv" / digest([str(source)])[:6]
            for spelling in {source, source.resolve()}:
                if not spelling.is_relative_to(self._checkout):
                    yield spelling, copy

    def _copy_ignored_files(self) -> None:
        """A copy follows the checkout's file until somebody changes it."""
        notes, copied = self._own.notes, {}
        noted, earlier = notes.ignored, set(notes.copied)
        for name in self._ignored_files:
            source, copy = self._checkout / name, self._tree.path / name
            if ignored_copies.is_env_file(name):
                env_files.note_copied(self._checkout, name)
            is_outdated = stamp(copy) == noted.get(name) != stamp(source) and name in earlier
            leads_elsewhere = not copy.parent.resolve().is_relative_to(self._tree.path.resolve())
            is_missing = not (copy.is_symlink() or copy.exists())
            if (is_outdated or is_missing) and not leads_elsewhere:
                with suppress(FileNotFoundError, NotADirectoryError):
                    copying.copy_file(source, copy, self._mirror)
                    if copy.name == "go.work":
                        copying.rewrite(copy, self._mirror)
                    copied[name] = stamp(copy)
        if copied:
            for name in copied.keys() & status(self._tree.git):  # the rule that ignores it is not in this commit
                (self._tree.path / name).unlink()
            self._own.note(ignored=noted | copied, copied=sorted({*earlier, *copied}))

    def _provide(self, store: Store, installs: bool) -> None:
        key, done = str(store.source), self._own.notes.done
        before, now = installed_from(store, self._git), store.declared(self._tree.git)
        copy = self._mirror.path(store.source)
        is_somebodys = key not in done and copy.is_dir()  # it is committed, or a worker or the set-up made it
        if is_somebodys or digest([store.stamp(), now]) in done.get(key, ()):
            return
        self._mark_as_due(key, _SET_UP)
        store.copy(self._mirror)
        if now != before:
            left = self._own.notes.left
            try:
                store.update(self._mirror, before, now, self._install if installs else None)
            except SetUpFailed as failure:
                if now != store.declared(self._git):
                    raise
                _log.warning("%s", failure)  # the checkout does without it too, so let the tests tell
            finally:
                self._own.restore_since(left)  # a commit is tested with its own lock file, even a stale one
        # An install that a worker asked for may have rewritten the lock file, and the worker may put it back.
        states = (now, store.declared(self._tree.git))
        self._own.note(done={**self._own.notes.done, key: [digest([store.stamp(), each]) for each in states]})

    def _mark_as_due(self, *keys: str) -> None:
        self._own.note(done={**self._own.notes.done, **{key: [] for key in keys}})

    def _set_up(self, setup: Sequence[str]) -> None:
        def state() -> str:
            scripts = [file for word in setup if len(word) < 200 and (file := self._own.folder / word).is_file()]
            ours = [file for file in scripts if file.is_relative_to(self._tree.path)]
            return digest([list(setup), manifests_digest(self._tree.git, ours)])

        if (before := state()) not in self._own.notes.done.get(_SET_UP, ()):
            self._mark_as_due(_SET_UP)
            self._install(setup, say.SET_UP_FAILED)
            self._own.note(done={**self._own.notes.done, _SET_UP: [before, state()]})

    def _install(self, words: Sequence[str], failure: Phrase = say.INSTALL_FAILED) -> None:
        self._has_run = True
        # An installer may change the hooks, and git is needed for putting them back.
        with waiting_for_trust(False), hooks_kept_from(self._tree.git), self._own.installing():
            outcome = self._run(words)
        if not outcome.ok:
            last_lines = "\n".join(outcome.output.splitlines()[-_LINES_SHOWN:])
            raise SetUpFailed(failure(folder=self._own.folder, output=last_lines), outcome)
