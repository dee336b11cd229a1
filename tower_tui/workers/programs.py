"""What a worker runs. The operator's own command is here, and the agents build on it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.workers.backend import Finding, Order
from tower_tui.workers.commands import fill, find_program, join_command
from tower_tui.workers.environment import search_path, worker_environment


class Program:
    agent: str | None = None

    def __init__(self, root: Path, words: Sequence[str], interactive: bool) -> None:
        self.root, self.words, self.interactive = root.absolute(), words, interactive

    def describe(self, ticket: str | None = None) -> str:
        """A short line, as a person would type it."""
        return join_command(fill(self.words, {"id": ticket} if ticket else {}))

    def findings(self) -> list[Finding]:
        return [Finding("worker", self.describe())]

    def unavailable(self) -> Mapping[str, str]:
        return {"waiting": "A --worker-cmd does not say when it waits for a person. Use --agent with --backend tmux."}

    def locate(self, name: str, cwd: Path) -> str:
        """A script that git does not track is missing from a worktree, so the project is searched as well."""
        path = search_path()
        if found := find_program(name, cwd, path) or find_program(name, self.root, path):
            return found
        raise TowerError(f"The worker command `{name}` is not on PATH, or cannot be run. Install it or give its path.")

    def prepare(self, order: Order, folder: Path) -> tuple[list[str], dict[str, str]]:
        """The arguments and environment of one launch. Files that they name are written into `folder`."""
        name, *arguments = fill(self.words, {"id": order.worker.ticket, "file": str(order.file)})
        return [self.locate(name, order.cwd), *arguments], worker_environment(self.root, order, self.interactive)
