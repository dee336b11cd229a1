"""What Claude Code and Codex have in common as programs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

from tower_tui.workers.agents.program import Program
from tower_tui.workers.backend import Finding, LaunchRequest


class CodingAgent(Program, ABC):
    agent: str
    NO_TERMINAL = "An agent with no terminal never waits for a person. Use --backend tmux to give it one."

    def __init__(self, root: Path, own_arguments: Sequence[str], interactive: bool) -> None:
        super().__init__(root, [self.agent, "{prompt}", *own_arguments], interactive)
        self.own_arguments = own_arguments

    def findings(self) -> list[Finding]:
        found = super().findings()
        if not self.interactive:
            return found + self._findings_without_terminal()
        why = self.why_waits_are_unknown()
        return [*found, Finding("breakpoint D", why, "warning") if why else Finding("breakpoint D", "from its hooks")]

    @abstractmethod
    def _findings_without_terminal(self) -> list[Finding]:
        """What the agent could not do with nobody to ask."""

    def _given(self, *flags: str) -> str | None:
        """The word that follows the last of these flags in the operator's arguments, or None if there is no flag."""
        value = None
        for word, following in zip(self.own_arguments, [*self.own_arguments[1:], ""], strict=False):
            flag, has_value, attached = word.partition("=")
            if flag in flags:
                value = attached if has_value else following
        return value

    def _has(self, *flags: str) -> bool:
        return self._given(*flags) is not None

    def _other_folders(self, order: LaunchRequest) -> list[str]:
        """An isolated worker's ticket, and a merge worker's worktree, lie outside the folder that it starts in."""
        if order.is_merge:
            from tower_tui.repo.integration import INTEGRATION_HOME
            from tower_tui.repo.repository import Repository

            return ["--add-dir", str(Repository(self.root).beside(INTEGRATION_HOME))]
        return ["--add-dir", str(self.root)] if order.isolated else []
