"""One place where the project's commands run: a worktree, or the checkout itself."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.model.frozen import frozen
from tower_tui.repo.git import Git
from tower_tui.repo.verify_commands import Outcome, command_environment, run_limited
from tower_tui.repo.worktrees.own_changes import OwnChanges
from tower_tui.repo.worktrees.status import Tree
from tower_tui.system.real_path import real_path
from tower_tui.system.spare_copies import checkout_of


@frozen
class Commands:
    """The operator's --verify-cmd and --setup-cmd, and the time that each may take."""

    verify: Sequence[str] | None
    setup: Sequence[str] | None
    timeout: float


class SetUpFailed(TowerError):
    """The worktree could not be made ready."""


class Workspace:
    """`root` is the project's folder in the checkout. `top` is the top of a worktree, or None for the checkout."""

    def __init__(self, root: Path, commands: Commands, top: Path | None = None) -> None:
        self.root, self.commands = real_path(root), commands
        self.checkout = _top_of(self.root)
        self.top = top or self.checkout
        self.folder = self.top / self.root.relative_to(self.checkout)
        self._is_the_towers = self.top != self.checkout

    @classmethod
    def of_worker(cls, root: Path, commands: Commands, cwd: Path) -> "Workspace":
        """The place that a worker is in. Its files are the worker's, so nothing is prepared, noted or swept."""
        workspace = cls(root, commands, _top_of(real_path(cwd)))
        workspace._is_the_towers = False
        return workspace

    @cached_property
    def own_changes(self) -> OwnChanges:
        return OwnChanges(Tree(Git(self.top, self.root)), self.root.relative_to(self.checkout).as_posix())

    def prepare(self) -> bool:
        """Does whatever is due, and says whether a command ran."""
        return self._is_the_towers and self.own_changes.set_up(self.commands.setup, self.commands.timeout)

    def variables(self) -> dict[str, str]:
        """What a worker or a command needs here, to be laid over the tower's own variables."""
        return {}

    def environment(self) -> dict[str, str]:
        return command_environment(self.variables())

    def translated(self, words: Sequence[str]) -> list[str]:
        """The command as it has to be typed here."""
        return list(words)

    def run(
        self,
        words: Sequence[str],
        variables: Mapping[str, str] | None = None,
        extra_words: Sequence[str] = (),
        timeout: float | None = None,
    ) -> Outcome:
        """Runs a chain of commands, once the place is ready. `extra_words` go to the last of them."""
        self.prepare()
        argv, limit = [*self.translated(words), *extra_words], timeout or self.commands.timeout
        given = {**self.variables(), **(variables or {})}
        if self._is_the_towers:
            return self.own_changes.run(argv, limit, given)
        return run_limited(argv, self.folder, limit, variables=given)


def _top_of(folder: Path) -> Path:
    found = checkout_of(folder / ".git")
    return found[0] if found else folder
