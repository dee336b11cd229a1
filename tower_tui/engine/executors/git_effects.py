"""Carries out the effects on git. GitPython is imported only when a ticket is isolated."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, assert_never

from tower_tui.engine.executors.ticket_effects import TicketEffects
from tower_tui.engine.project_files import ProjectFiles
from tower_tui.engine.settings import Settings
from tower_tui.errors import TowerError
from tower_tui.model import merge_effects
from tower_tui.model.events import Result
from tower_tui.model.git_facts import RepoFacts
from tower_tui.model.state import State
from tower_tui.system.command_line import split_command
from tower_tui.tickets.control_tower import new_records

if TYPE_CHECKING:
    from tower_tui.repo.integration import Integration
    from tower_tui.repo.repository import Repository
    from tower_tui.repo.worktrees.per_ticket import Worktree, Worktrees

NO_TARGET = "No branch is checked out for isolated tickets to merge into. Check one out, or set their merge_target."


class GitEffects:
    def __init__(self, project: ProjectFiles, settings: Settings, ticket_effects: TicketEffects) -> None:
        self._store, self._plan, self._ticket_effects = project.store, project.reader.plan_id, ticket_effects
        self._verify, self._setup = _words(settings.verify_cmd), _words(settings.setup_cmd)
        self._timeout = settings.verify_timeout
        self._made: dict[str, Worktree] = {}

    @cached_property
    def _repository(self) -> "Repository":
        from tower_tui.repo.repository import Repository

        return Repository(self._store.root)

    @cached_property
    def _worktrees(self) -> "Worktrees":
        from tower_tui.repo.worktrees.per_ticket import Worktrees

        return Worktrees(self._repository)

    @cached_property
    def _integration(self) -> "Integration":
        from tower_tui.repo.integration import Integration

        return Integration(self._repository)

    def perform(self, effect: merge_effects.GitEffect) -> Result:
        match effect:
            case merge_effects.MakeWorktree(ticket, target):
                self._made[ticket] = self.worktree(ticket, target)
                return None
            case merge_effects.InspectBranch(ticket, target):
                return self._repository.inspect(ticket, target)
            case merge_effects.BuildMerge(ticket, title, base, head):
                return self._integration.build(ticket, title, base, head, self._verify, self._setup, self._timeout)
            case merge_effects.OrderMerge():
                return self._order(effect)
            case merge_effects.ExamineMerge(ticket, base):
                return self._integration.examine(ticket, base, self._verify, self._setup, self._timeout)
            case merge_effects.FastForward(ticket, target, candidate):
                return self._integration.land(ticket, target, candidate)
            case merge_effects.RemoveWorktree(ticket):
                kept = self._worktrees.remove(ticket)
                return str(kept) if kept else None
            case _:
                assert_never(effect)

    def observe(self, state: State) -> RepoFacts:
        """Called at every step, so it starts no process unless something has moved."""
        return RepoFacts()

    def worktree(self, ticket: str, target: str) -> "Worktree":
        worktrees = self._worktrees
        if not target:
            raise TowerError(NO_TARGET)
        return self._made.pop(ticket, None) or worktrees.ensure(ticket, target, self._setup, self._timeout)

    def cancel(self) -> None:
        """Ends a verify or setup command that is still running. The next start runs it again."""
        if "_repository" in vars(self):
            from tower_tui.repo.verify_commands import cancel_all

            cancel_all()

    def _order(self, order: merge_effects.OrderMerge) -> str:
        worktree = self._integration.hand_over(order.ticket, order.base, self._setup, self._timeout)
        if order.merge_ticket:
            self._ticket_effects.change(
                order.merge_ticket,
                lambda text: new_records.renew_merge_ticket(
                    text, order.count, order.mode, order.base, order.head, order.instructions, order.at
                ),
                f"renew #{order.count}",
            )
            return order.merge_ticket
        return self._ticket_effects.author(
            lambda: new_records.write_merge_ticket(
                self._store,
                self._plan,
                self._ticket_effects.find(order.ticket),
                mode=order.mode,
                target=order.target,
                base=order.base,
                head=order.head,
                scope=order.scope,
                worktree=worktree,
                origin=order.origin,
                at=order.at,
            )
        )


def _words(command: str | None) -> Sequence[str] | None:
    return split_command(command) if command else None
