"""What the tower's own commands have left in a worktree, as opposed to what is somebody's work.

The notes are kept in the worktree's own git folder, and so are deleted with the worktree.
"""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.repo.verify_commands import Outcome, new_tag, run_limited
from tower_tui.repo.worktrees.status import UNTRACKED, Tree, ignored_files, real_changes
from tower_tui.system.process_tree import end_tagged
from tower_tui.system.retry import tries


@dataclass
class _Notes:
    setup: list[str] | None = None  # the command that has succeeded here
    installed: list[str] = field(default_factory=list)  # uncommitted files that it made
    left: dict[str, str] = field(default_factory=dict)  # uncommitted files that any command made, with their stamps
    ignored: dict[str, str] = field(default_factory=dict)  # ignored files that setup made, with their stamps
    running: str | None = None  # the tag of a command that has not been seen to end
    merging: bool = False


class OwnChanges:
    def __init__(self, tree: Tree, project_folder: str) -> None:
        self.tree = tree
        self.folder = tree.path / project_folder
        self._file = tree.git_dir / "tower-tui.json"
        try:
            self._notes = _Notes(**json.loads(self._file.read_text(encoding="utf-8")))
        except (FileNotFoundError, ValueError, TypeError):
            self._notes = _Notes()  # so every uncommitted file counts as somebody's work

    @property
    def merging(self) -> bool:
        """Whether a merge that the tower began here is unfinished."""
        return self._notes.merging

    @merging.setter
    def merging(self, merging: bool) -> None:
        self._notes.merging = merging
        self._save()

    def work(self) -> list[str]:
        """The uncommitted files that are not just as a command of ours left them."""
        return self._other_than(self._notes.left, real_changes(self.tree.git))

    def ignored_work(self) -> list[str]:
        """The ignored files, outside ignored folders, that are not just as the setup command left them."""
        return self._other_than(self._notes.ignored, ignored_files(self.tree.git))

    def _other_than(self, stamps: Mapping[str, str], names: Iterable[str]) -> list[str]:
        return [name for name in names if stamps.get(name) != _stamp(self.tree.path / name)]

    def _stamps(self, names: Iterable[str]) -> dict[str, str]:
        return {name: _stamp(self.tree.path / name) for name in names}

    def end_stray_command(self) -> None:
        """Ends a command that has outlived the tower that started it."""
        if self._notes.running:
            end_tagged(self._notes.running)
            self._notes.running = None
            self._save()

    def run(self, argv: Sequence[str], timeout: float, variables: Mapping[str, str] | None = None) -> Outcome:
        self.end_stray_command()
        theirs = set(self.work())
        self._notes.running = new_tag()
        self._save()
        try:
            return run_limited(argv, self.folder, timeout, self._notes.running, variables)
        finally:
            self._notes.running = None
            self._notes.left = self._stamps(real_changes(self.tree.git).keys() - theirs)
            self._save()

    def set_up(self, setup: Sequence[str] | None, timeout: float) -> bool:
        """Runs the setup command, unless it has already succeeded here. Says whether it ran."""
        self.folder.mkdir(parents=True, exist_ok=True)  # nothing in it may be committed yet
        if not setup or self._notes.setup == list(setup):
            return False
        theirs = set(self.ignored_work())
        outcome = self.run(setup, timeout)
        if not outcome.ok:
            last_lines = "\n".join(outcome.output.splitlines()[-10:])
            raise TowerError(f"The setup command failed in {self.folder}. Correct it and try again.\n{last_lines}")
        self._notes.setup, self._notes.installed = list(setup), sorted(self._notes.left)
        self._notes.ignored = self._stamps(set(ignored_files(self.tree.git)) - theirs)
        self._save()
        return True

    def sweep(self, *coming: str) -> None:
        """Undoes what our commands left. What setup installed stays, unless one of the coming commits has that file."""
        spared = set(self._notes.installed)
        for commit in coming if spared else ():
            spared.difference_update(self.tree.git.names("ls-tree", "-r", "--name-only", "-z", commit))
        self._undo(spared)

    def erase(self) -> None:
        """Undoes all that our commands left, so that git agrees to remove the worktree."""
        self._notes.setup = None
        self._save()
        self._undo(spared=())

    def _undo(self, spared: Collection[str]) -> None:
        if not self._notes.left:
            return
        tracked = []
        for name, letters in real_changes(self.tree.git).items():
            file = self.tree.path / name
            if self._notes.left.get(name) != _stamp(file):
                continue
            if letters != UNTRACKED:
                tracked.append(f":(literal){name}")
            elif name not in spared:
                with suppress(OSError):  # if it is in the way, git will say so
                    file.unlink()
        for start in range(0, len(tracked), 100):  # Windows limits a command's length
            self.tree.git("restore", "--source=HEAD", "--staged", "--worktree", "--", *tracked[start : start + 100])

    def _save(self) -> None:
        draft = self._file.with_suffix(".draft")
        try:
            draft.write_text(json.dumps(asdict(self._notes)), encoding="utf-8")
            _replace(draft, self._file)
        except OSError as error:
            raise TowerError(f"{self._file} cannot be written: {error.strerror}") from error


def _replace(draft: Path, file: Path) -> None:
    for _ in tries():
        with suppress(PermissionError):  # on Windows, for as long as a reader or a virus scanner has either open
            draft.replace(file)
            return
    draft.replace(file)


def _stamp(file: Path) -> str:
    try:
        facts = file.lstat()
    except OSError:
        return "gone"
    return f"{facts.st_size} {facts.st_mtime_ns}"
