"""One place where the project's commands run: a worktree, or the checkout itself."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from tower_tui.model.frozen import frozen
from tower_tui.repo.environment import cargo, node_modules
from tower_tui.repo.environment.find_venvs import lying_venv, venv_for_checkout
from tower_tui.repo.environment.mirror import Mirror
from tower_tui.repo.environment.preparation import Preparation
from tower_tui.repo.environment.preparation import SetUpFailed as SetUpFailed
from tower_tui.repo.environment.stores import digest
from tower_tui.repo.git import Git
from tower_tui.repo.verify_commands import Outcome, command_environment, run_limited
from tower_tui.repo.worktrees.own_changes import OwnChanges
from tower_tui.repo.worktrees.status import Tree
from tower_tui.system import ports, terminal
from tower_tui.system.checkouts import top_of
from tower_tui.system.command_chain import AND, CHANGE_FOLDER, steps_of
from tower_tui.system.find_program import activation, find_program
from tower_tui.system.os_errors import explain
from tower_tui.system.real_path import real_path
from tower_tui.wording.messages import worktrees as say


@frozen
class Commands:
    """The operator's --verify-cmd and --setup-cmd, and the time that each may take."""

    verify: Sequence[str] | None
    setup: Sequence[str] | None
    timeout: float


class Workspace:
    """`root` is the project's folder in the checkout. `top` is the top of a worktree, or None for the checkout."""

    def __init__(self, root: Path, commands: Commands, top: Path | None = None) -> None:
        self.root, self.commands = real_path(root), commands
        self.checkout = top_of(self.root)
        self.top = top or self.checkout
        self.folder = self.top / self.root.relative_to(self.checkout)
        self._words = [*(commands.verify or ()), AND, *(commands.setup or ())]
        self._is_the_towers = self.top != self.checkout
        self._port: str | None = None
        self._failure: SetUpFailed | None = None  # what `environment` met, for the next `run` to report

    @classmethod
    def of_worker(cls, root: Path, commands: Commands, cwd: Path) -> "Workspace":
        """The place that a worker is in. What commands change there counts as the worker's, and is never swept."""
        workspace = cls(root, commands, top_of(real_path(cwd)))
        workspace._is_the_towers, workspace._port = False, os.environ.get(ports.VARIABLE)
        return workspace

    @cached_property
    def own_changes(self) -> OwnChanges:
        return OwnChanges(Tree(Git(self.top, self.root)), self.root.relative_to(self.checkout).as_posix())

    @cached_property
    def _preparation(self) -> Preparation:
        return Preparation(Git(self.checkout, self.root), self.root, self.own_changes, self._words, self._run)

    def prepare(self) -> bool:
        """Does whatever is due, and says whether a command ran. Raises SetUpFailed."""
        try:
            return self.top != self.checkout and self._preparation.carry_out(self.commands.setup)
        except OSError as error:
            raise SetUpFailed(say.NOT_COPIED(folder=self.top, why=explain(error))) from error

    def update_lock_files(self) -> list[str]:
        """Updates the lock files for a worker, whose sandbox may not let it. Gives the words of each failure."""
        return self._preparation.update_lock_files() if self.top != self.checkout else []

    def copied_folders(self) -> list[Path]:
        return self._preparation.copied_folders()

    def fingerprint(self) -> str:
        """A digest of what a fresh worktree gets beside its commit: ignored files, dependencies and search paths."""
        return digest([self._preparation.fingerprint(), terminal.search_variables()])

    def variables(self, user: str = "", has_left: Callable[[str], bool] = lambda _: False) -> dict[str, str]:
        """Gives the variables that a worker or a command needs here, to be laid over the tower's own.

        Workers that share the checkout each give their ticket as `user`, and so get ports of their own.
        """
        variables = self._search_variables()
        return variables | {ports.VARIABLE: self._port or str(ports.first_port(self.top, user, has_left))}

    def environment(self) -> dict[str, str]:
        """All the variables of the next `run`. They depend on the preparation, so that is done first."""
        self._failure = self._failure_to_prepare()
        return command_environment(self.variables())

    def translated(self, words: Sequence[str]) -> list[str]:
        """The command as it has to be typed here."""
        if self.top == self.checkout:
            return list(words)
        mirror, translated, folder = self._mirror(), [], self.root
        for previous, word in zip(["", *words], words, strict=False):
            path = Path(os.path.normpath(folder / os.path.expanduser(word)))  # noqa: PTH111 (a Path raises for `~x`)
            leaves_the_tree = word.startswith("..") and not path.is_relative_to(self.checkout)
            is_a_path = (leaves_the_tree or word.startswith("~")) and os.path.lexists(path)
            translated.append(mirror.value(str(path) if is_a_path else word))
            folder = path if previous == CHANGE_FOLDER else folder
        return translated

    def missing_program(self, words: Sequence[str]) -> str | None:
        """The first program that is named without a path and is not found. One with a path may yet be made."""
        path = self._search_variables().get("PATH") or os.environ.get("PATH", os.defpath)
        for step in steps_of(words):
            if "PATH" in step.variables or step.activates:
                return None
            program = step.program or ""
            is_bare_name = program and Path(program).name == program
            if is_bare_name and not find_program(program, self.folder, path):
                return program
        return None

    def run(
        self, words: Sequence[str], variables: Mapping[str, str] | None = None, timeout: float | None = None
    ) -> Outcome:
        """Runs a chain of commands, once the place is ready. If it cannot be made ready, the outcome is a failure."""
        failure, self._failure = self._failure or self._failure_to_prepare(), None
        if failure:
            outcome = failure.outcome or Outcome(False, "")
            return replace(outcome, output=str(failure), whole=f"{outcome.whole}\n{failure}", set_up_failed=True)
        return self._run(words, variables, timeout)

    def _failure_to_prepare(self) -> SetUpFailed | None:
        try:
            self.prepare()
        except SetUpFailed as failure:
            return failure
        return None

    def _run(
        self, words: Sequence[str], variables: Mapping[str, str] | None = None, timeout: float | None = None
    ) -> Outcome:
        argv, limit = self.translated(words), timeout or self.commands.timeout
        given = {**self.variables(), **(variables or {})}
        if self._is_the_towers:
            return self.own_changes.run(argv, limit, given)
        return run_limited(argv, self.folder, limit, variables=given)

    def _mirror(self) -> Mirror:
        moved = self.own_changes.notes.moved
        return Mirror(self.checkout, self.top, {Path(source): Path(copy) for source, copy in moved.items()})

    def _search_variables(self) -> dict[str, str]:
        if self.top == self.checkout:
            venv = venv_for_checkout(self.checkout, self.root, self._words)
            return activation(venv, os.environ) if venv else {}
        notes, mirror = self.own_changes.notes, self._mirror()
        variables = mirror.variables(os.environ)
        if venv := (Path(notes.venv) if notes.venv else lying_venv(self.folder, self.top)):
            variables |= activation(venv, {**os.environ, **variables})
            if sys.platform != "darwin":  # elsewhere uv links each file hard to its cache, and so to the checkout
                variables["UV_LINK_MODE"] = "copy"
        if notes.imported:
            given = variables.get("PYTHONPATH") or os.environ.get("PYTHONPATH", "")
            variables["PYTHONPATH"] = os.pathsep.join(
                dict.fromkeys(filter(None, [*given.split(os.pathsep), *notes.imported]))
            )
        return (
            variables
            | cargo.variables(self.root, self.checkout, mirror)
            | node_modules.variables(self.folder, self.top)
        )
