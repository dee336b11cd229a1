"""Carries out the effects on git. GitPython is imported only when a ticket is isolated."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, assert_never

from tower_tui.engine.executors.ticket_effects import TicketEffects
from tower_tui.engine.project_files import ProjectFiles
from tower_tui.engine.settings import Settings
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.model import merge_effects as fx
from tower_tui.model.decision_kinds import DecisionKind
from tower_tui.model.events import Event, Happened, Result
from tower_tui.model.git_facts import Landed, Landing, RepoFacts, TargetProof, WorkFacts
from tower_tui.model.log_entry import Fact
from tower_tui.model.run_log import ProcessesEnded
from tower_tui.model.state import Phase, State
from tower_tui.model.suite import KnownFailures
from tower_tui.repo.ref_files import RefFiles
from tower_tui.system.command_chain import split_chain
from tower_tui.tickets.control_tower import new_records
from tower_tui.wording.messages import about_git

if TYPE_CHECKING:
    from tower_tui.engine.plan_files.ticks import PlanFile
    from tower_tui.repo.environment.workspace import Workspace
    from tower_tui.repo.integration import Commands, Integration
    from tower_tui.repo.proof.bench import Standard
    from tower_tui.repo.repository import Repository
    from tower_tui.repo.worktrees.per_ticket import Worktree, Worktrees

NO_TARGET = about_git.NO_TARGET()

_SECONDS_BETWEEN_LOOKS = 2

_OnBranches = fx.QueueEffect | fx.SurveyTarget | fx.ProveTarget | fx.MakeWorktree | fx.RemoveWorktree


class GitEffects:
    def __init__(
        self, project: ProjectFiles, settings: Settings, ticket_effects: TicketEffects, send: Callable[[Event], None]
    ) -> None:
        self._store, self._plan, self._ticket_effects = project.store, project.reader.plan_id, ticket_effects
        self._root, self._settings, self._send = project.store.root, settings, send
        self._verify, self._setup = _words(settings.verify_cmd), _words(settings.setup_cmd)
        self._refs = RefFiles(self._root)
        self._made: dict[str, Worktree] = {}
        self._may_run_commands = False
        self._known = KnownFailures()

    @cached_property
    def _repository(self) -> "Repository":
        from tower_tui.repo.repository import Repository

        return Repository(self._root)

    @cached_property
    def _worktrees(self) -> "Worktrees":
        from tower_tui.repo.worktrees.per_ticket import Worktrees

        return Worktrees(self._repository)

    @cached_property
    def _commands(self) -> "Commands":
        from tower_tui.repo.environment.workspace import Commands

        return Commands(self._verify, self._setup, self._settings.verify_timeout)

    @cached_property
    def _checkout(self) -> "Workspace":
        from tower_tui.repo.environment.workspace import Workspace

        return Workspace(self._root, self._commands)

    @property
    def _standard(self) -> "Standard":
        from tower_tui.repo.proof.bench import Standard

        return Standard(self._known, self._settings.overnight, self._announce, self._first_task)

    @property
    def _integration(self) -> "Integration":
        from tower_tui.repo.integration import Integration

        return Integration(self._repository, self._commands, self._settings.merge_message, self._standard)

    def observe(self, state: State) -> RepoFacts:
        """Reads the refs, at every step. A target is watched from the first effect that names it."""
        effects = (task.effect for task in state.outbox)
        new = {each.target for each in effects if isinstance(each, fx.MakeWorktree | fx.InspectBranch) and each.target}
        return self._refs.read(new.union(target.branch for target in state.targets.known))

    def seconds_until_next_look(self, state: State) -> float | None:
        """Nothing tells the tower of a change in git, so it looks often while one could settle a decision."""
        is_asking = any(each.kind in (DecisionKind.E, DecisionKind.TARGET) for each in state.decisions)
        return _SECONDS_BETWEEN_LOOKS if is_asking else None

    def perform(self, effect: fx.GitEffect, known: KnownFailures) -> Result:
        self._known = known
        with self._reporting_leftovers(effect.ticket):
            if isinstance(effect, fx.CheckWork):
                return self._check_worktree(effect) if effect.isolated else self._test_in_place(effect)
            if isinstance(effect, fx.CheckResolution):
                return self._integration.check_resolution(effect)
            if isinstance(effect, fx.TryNewTests):
                self._try_new_tests(effect)
                return None
            return self._perform(effect)

    def worktree(self, ticket: str, target: str) -> "Worktree":
        worktrees = self._worktrees
        if not target:
            raise TowerError(NO_TARGET)
        return self._made.pop(ticket, None) or worktrees.ensure(ticket, target, self._commands)

    def variables(self, top: Path) -> dict[str, str]:
        """Gives what a worker needs in a worktree that is ready."""
        from tower_tui.repo.environment.workspace import Workspace

        return Workspace(self._root, self._commands, top).variables()

    def variables_in_checkout(self, ticket: str, state: State) -> dict[str, str]:
        """A finished ticket's ports go to the next, or a long plan would use up all that there are."""

        def is_done(other: str) -> bool:
            return other in state.jobs and state.jobs[other].phase is Phase.DONE

        return self._checkout.variables(ticket, has_left=is_done)

    def cancel(self) -> None:
        """Ends a verify or setup command that is still running. The next start runs it again."""
        if self._may_run_commands or "_repository" in vars(self):
            from tower_tui.repo.verify_commands import cancel_all

            cancel_all()

    def _perform(self, effect: _OnBranches) -> Result:
        from tower_tui.repo import branch_facts, target_changes

        match effect:
            case fx.MakeWorktree():
                self._make_worktree(effect)
                return None
            case fx.InspectBranch():
                return branch_facts.inspect(self._repository, effect, self._ticked_files())
            case fx.BuildMerge():
                return self._integration.build(effect)
            case fx.BuildBatch(merges):
                return self._integration.build_batch(merges)
            case fx.OrderMerge():
                return self._order(effect)
            case fx.ExamineMerge(ticket, base):
                return self._integration.examine(ticket, base)
            case fx.FastForward():
                return self._land(effect)
            case fx.BuildReplay():
                return self._integration.replay(effect)
            case fx.LandReplay():
                return self._land_replay(effect)
            case fx.SurveyTarget():
                return target_changes.survey(self._repository, effect)
            case fx.ProveTarget():
                return self._prove(effect, target_changes.gone(self._repository, effect))
            case fx.RemoveWorktree(ticket):
                keep_in = TowerPaths(self._root).kept
                kept = self._worktrees.remove(ticket, keep_in, self._announce)
                return str(kept) if kept else None
            case _:
                assert_never(effect)

    def _announce(self, fact: Fact) -> None:
        self._send(Happened(fact))

    def _first_task(self, ticket: str) -> str:
        from tower_tui.engine.executors.first_tasks import FirstTasks

        return FirstTasks(self._root, self._ticket_effects.find).of(ticket)

    def _make_worktree(self, effect: fx.MakeWorktree) -> None:
        if self._verify:
            self._first_task(effect.ticket)
        if effect.catches_up and effect.target:
            from tower_tui.repo.catch_up import catch_up

            catch_up(self._repository, effect.ticket, effect.target, self._settings.merge_message)
        self._made[effect.ticket] = self.worktree(effect.ticket, effect.target)

    def _try_new_tests(self, effect: fx.TryNewTests) -> None:
        from tower_tui.repo.proof.new_tests import try_new_tests

        if fact := try_new_tests(self._repository, effect, self._commands):
            self._announce(fact)

    @contextmanager
    def _reporting_leftovers(self, ticket: str | None) -> Iterator[None]:
        from tower_tui.repo.verify_commands import leftovers

        self._may_run_commands = True
        with leftovers() as ended:
            try:
                yield
            finally:
                if ended:
                    self._send(Happened(ProcessesEnded(ticket, tuple(ended))))

    def _check_worktree(self, effect: fx.CheckWork) -> WorkFacts:
        from tower_tui.repo.work_facts import check_worktree

        return check_worktree(self._repository, effect, self._commands, self._standard)

    def _test_in_place(self, effect: fx.CheckWork) -> WorkFacts:
        """The checkout need not be a repository, so git is asked only if it has changed branch."""
        from tower_tui.repo.environment.workspace import Workspace
        from tower_tui.repo.work_facts import tested

        if effect.attempts_began:
            from tower_tui.repo.stray_work import find_in_checkout

            if places := find_in_checkout(self._repository, effect.attempts_began):
                return WorkFacts("", elsewhere=places)
        if not effect.runs_tests:
            return WorkFacts("")
        return tested(Workspace(self._root, self._commands), effect.ticket, self._standard)

    def _prove(self, effect: fx.ProveTarget, gone: tuple[str, ...]) -> TargetProof:
        proof = self._integration.test_target(effect.tip) if self._verify and effect.runs_tests else TargetProof()
        return replace(proof, gone=gone, commits=self._repository.history.list_commits(effect.since, effect.tip))

    def _land(self, effect: fx.FastForward) -> Landing:
        from tower_tui.repo.fast_forward import land

        with self._around_landing(effect):
            return land(self._repository, effect, self._settings.merge_message)

    def _land_replay(self, effect: fx.LandReplay) -> Landing:
        replay = effect.replay
        landing = self._land(fx.FastForward(replay.ticket, replay.target, effect.built.candidate))
        if isinstance(landing, Landed) and replay.reverts:
            for ticket in {change.ticket for change in replay.changes}:
                self._integration.start_afresh(ticket, landing.commit)
        return landing

    def _ticked_files(self) -> frozenset[str]:
        return frozenset(self._plan_file.files() if self._settings.tick and self._plan_file else ())

    def _around_landing(self, effect: fx.FastForward) -> AbstractContextManager[None]:
        if self._plan_file is None:
            return nullcontext()
        merges = [*(each.candidate for each in effect.earlier), effect.candidate]
        changed = {path for merge in merges for path in merge.changed}
        return self._plan_file.landing(merges[0].base, effect.candidate.commit, changed, self._settings.tick)

    @cached_property
    def _plan_file(self) -> "PlanFile | None":
        from tower_tui.engine.plan_files.ticks import plan_file_of

        return plan_file_of(self._store, self._plan)

    def _order(self, order: fx.OrderMerge) -> str:
        worktree = self._integration.hand_over(order.ticket, order.base)
        name = self._repository.branches.claim(order.ticket)
        if order.merge_ticket:
            self._ticket_effects.change(
                order.merge_ticket,
                lambda text: new_records.renew_merge_ticket(
                    text, order.count, order.mode, order.base, order.head, order.at, order.why, name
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
                branch_name=name,
            )
        )


def _words(command: str | None) -> Sequence[str] | None:
    return split_chain(command) if command else None
