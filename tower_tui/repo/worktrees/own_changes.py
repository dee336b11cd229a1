"""What the tower's own commands have left in a worktree, as opposed to what is somebody's work.

The notes are kept in the worktree's own git folder, and so are deleted with the worktree.
"""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from tower_tui.errors import TowerError
from tower_tui.repo.git_guard import waiting_for_trust
from tower_tui.repo.verify_commands import Outcome, new_tag, run_limited
from tower_tui.repo.worktrees.ignored import find_ignored
from tower_tui.repo.worktrees.status import UNTRACKED, Tree, real_changes
from tower_tui.system.process_tree import end_tagged
from tower_tui.system.whole_files import put_in_place


@dataclass(frozen=True)
class Notes:
    installed: list[str] = field(default_factory=list)  # uncommitted files that a set-up made
    left: dict[str, str] = field(default_factory=dict)  # uncommitted files that any command made, with their stamps
    ignored: dict[str, str] = field(default_factory=dict)  # ignored files that were copied or set up, with stamps
    copied: list[str] = field(default_factory=list)  # those of them that came from the checkout
    done: dict[str, list[str]] = field(default_factory=dict)  # for each part of the set-up, the states that it suits
    moved: dict[str, str] = field(default_factory=dict)  # each venv from outside the checkout, and its copy
    venv: str = ""  # the one that is active here
    imported: list[str] = field(default_factory=list)  # the folders for PYTHONPATH
    running: str | None = None  # the tag of a command that has not been seen to end
    merging: bool = False  # a merge that the tower began here is unfinished


class OwnChanges:
    def __init__(self, tree: Tree, project_folder: str) -> None:
        self.tree = tree
        self.folder = tree.path / project_folder
        self._file = tree.git_dir / "tower-tui.json"

    @property
    def notes(self) -> Notes:
        try:
            stored = json.loads(self._file.read_bytes())
            return Notes(**{each.name: stored[each.name] for each in fields(Notes) if each.name in stored})
        except (FileNotFoundError, ValueError, TypeError):
            return Notes()  # so every uncommitted file counts as somebody's work

    def note(self, **changes: Any) -> None:
        before = self.notes
        if (notes := replace(before, **changes)) == before:
            return
        draft = self._file.with_suffix(".draft")
        try:
            draft.write_text(json.dumps(vars(notes)), encoding="utf-8")
            put_in_place(draft, self._file)
        except OSError as error:
            raise TowerError(f"{self._file} cannot be written: {error.strerror}") from error

    def work(self) -> list[str]:
        """The uncommitted files that are not just as a command of ours left them."""
        return self._other_than(self.notes.left, real_changes(self.tree.git))

    def ignored_work(self) -> list[str]:
        """The loose ignored files that are not just as they were copied or set up."""
        return self._other_than(self.notes.ignored, sorted(find_ignored(self.tree.git).files))

    def _other_than(self, stamps: Mapping[str, str], names: Iterable[str]) -> list[str]:
        return [name for name in names if stamps.get(name) != stamp(self.tree.path / name)]

    def _stamps(self, names: Iterable[str]) -> dict[str, str]:
        return {name: stamp(self.tree.path / name) for name in names}

    def end_stray_command(self) -> None:
        """Ends a command that has outlived the tower that started it."""
        if running := self.notes.running:
            end_tagged(running)
            self.note(running=None)

    def run(self, argv: Sequence[str], timeout: float, variables: Mapping[str, str] | None = None) -> Outcome:
        self.end_stray_command()
        theirs, tag = set(self.work()), new_tag()
        self.note(running=tag)
        try:
            return run_limited(argv, self.folder, timeout, tag, variables)
        finally:
            with waiting_for_trust(False):  # or what the command left would be taken for somebody's work
                self.note(running=None, left=self._stamps(real_changes(self.tree.git).keys() - theirs))

    @contextmanager
    def installing(self) -> Iterator[None]:
        """Notes what the commands that are run meanwhile make, so that it is neither swept away nor kept as work."""
        theirs = set(self.ignored_work())
        yield
        notes = self.notes
        made = self._stamps(set(self.ignored_work()) - theirs)
        self.note(installed=sorted(notes.left), ignored=notes.ignored | made, copied=sorted({*notes.copied} - {*made}))

    def sweep(self, *coming: str) -> None:
        """Undoes what our commands left. What setup installed stays, unless one of the coming commits has that file."""
        spared = set(self.notes.installed)
        for commit in coming if spared else ():
            spared.difference_update(self.tree.git.names("ls-tree", "-r", "--name-only", "-z", commit))
        self._undo(self.notes.left, spared)

    def restore_since(self, earlier: Mapping[str, str]) -> None:
        """Puts back the tracked files that our commands have changed since they had left `earlier`."""
        self._undo({name: it for name, it in self.notes.left.items() if earlier.get(name) != it}, self.notes.left)

    def erase(self) -> None:
        """Undoes all that our commands left, so that git agrees to remove the worktree."""
        self.note(done={part: [] for part in self.notes.done})
        self._undo(self.notes.left, spared=())

    def _undo(self, left: Mapping[str, str], spared: Collection[str]) -> None:
        """`spared` are untracked files that stay."""
        if not left:
            return
        tracked = []
        for name, letters in real_changes(self.tree.git).items():
            file = self.tree.path / name
            if left.get(name) != stamp(file):
                continue
            if letters != UNTRACKED:
                tracked.append(f":(literal){name}")
            elif name not in spared:
                with suppress(OSError):  # if it is in the way, git will say so
                    file.unlink()
        for start in range(0, len(tracked), 100):  # Windows limits a command's length
            self.tree.git("restore", "--source=HEAD", "--staged", "--worktree", "--", *tracked[start : start + 100])


def stamp(file: Path) -> str:
    """A text that changes when the file is written."""
    try:
        facts = file.lstat()
    except OSError:
        return "gone"
    return f"{facts.st_size} {facts.st_mtime_ns}"
