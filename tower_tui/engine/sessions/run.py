"""`run`: checks that a PLAN can start, takes the lock, and sets the engine going."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import chain
from pathlib import Path

from tower_tui.engine import keep_awake
from tower_tui.engine.engine import Engine
from tower_tui.engine.loop import Loop
from tower_tui.engine.project_files import ProjectFiles
from tower_tui.engine.sessions.base import BaseSession
from tower_tui.engine.settings import Settings
from tower_tui.engine.snapshot import Preview, Snapshot
from tower_tui.engine.startup import advice, backend_factory, obstacles, same_programs, saved_flags
from tower_tui.engine.startup.plan_and_mode import open_plan, starting_mode, state_to_resume
from tower_tui.engine.startup.saved_flags import KeptSettings
from tower_tui.engine.startup.worktree_checks import enter_branch, missing_programs, starting_target, unmerged_tickets
from tower_tui.engine.storage import lock
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.ticket_copies import restore_deleted_plan
from tower_tui.errors import TowerError
from tower_tui.model.events import Carried, Happened, Request, Started
from tower_tui.model.modes import Mode
from tower_tui.model.records import Record
from tower_tui.model.run_log import Notice
from tower_tui.model.state import State
from tower_tui.repo.current_branch import current_branch
from tower_tui.repo.ticket_branches import branches_of
from tower_tui.repo.worktrees import relocation
from tower_tui.system import spare_copies
from tower_tui.system.env_files import learn_secrets
from tower_tui.system.log_file import logging_to
from tower_tui.tickets.control_tower import new_records
from tower_tui.wording import Language
from tower_tui.wording.messages import about_runs, away

_RESTORED = about_runs.RESTORED()


class RunSession(BaseSession):
    read_only = False
    has_successor = False  # a tower in the background waits to take over

    def __init__(self, root: Path, settings: Settings, plan: str | None, kept: KeptSettings | None = None) -> None:
        """`kept` is for a later start to take up."""
        super().__init__(root, settings)
        if lock.is_held(self._paths):
            raise TowerError(lock.TAKEN)
        if problem := next(chain(obstacles.conflicting_settings(settings), missing_programs(root, settings)), None):
            raise TowerError(problem)
        restore_deleted_plan(root)
        self.first_plan = plan or open_plan(self._paths, on_screen=not (settings.headless or settings.detach))
        if self.first_plan is None and settings.headless and obstacles.is_tracked(self._paths):
            raise TowerError(obstacles.TRACKED)
        self.confirms_first = bool(self.first_plan and not plan) and obstacles.came_from_elsewhere(self._paths)
        self._given, self._kept = settings, kept or KeptSettings()
        self._also_allowed: tuple[str, ...] = ()  # files that are in the scope of every ticket of the next PLAN
        self._imported: frozenset[str] = frozenset()  # see `Started.imported`
        self._notices = [self._kept.notice] if self._kept.notice else []  # for the next PLAN's log
        self._alerts_language = Language.EN
        self._engine: Engine | None = None
        self._held = ExitStack()  # the lock and the journal, from the first PLAN on
        self._journal: Journal | None = None
        self._running = ExitStack()  # all that belongs to one PLAN

    def preview(self, plan: str) -> Preview:
        project, root = self._files_of(plan), self.root
        settings, kept = saved_flags.for_plan(self._paths, project.reader.plan_id, self._given, self._kept)
        state, worker, target, obstacle = None, "", current_branch(root), None
        try:
            state = self._state_for(project)
        except TowerError as error:  # the rest is still shown, as the PLAN may be queued
            obstacle = str(error)
        mode, _ = starting_mode(settings, project.config, state)
        try:
            worker = backend_factory.describe(root, settings, mode)
            target = starting_target(root, settings, state)
            unmerged_tickets(root, settings, project.reader.view(), target)
        except TowerError as error:
            obstacle = obstacle or str(error)
        return Preview(
            project.reader.view(),
            mode,
            worker,
            target,
            obstacle,
            advice.commands(root, settings),
            backend_factory.permission_level(root, settings),
            (backend_factory.permissions(root, settings),),
            (*self._notices, *kept.carried_over, *self._warnings(settings)),
            unattended=settings.unattended,
            who_pays=tuple(backend_factory.who_pays(root, settings)),
        )

    def open(self, plan: str, publish: Callable[[Snapshot], None], mode: Mode | None = None) -> None:
        """Nothing is written until all is known to be in order."""
        project, loop = self._files_of(plan), Loop()
        state = self._state_for(project)
        settings, kept = saved_flags.for_plan(self._paths, project.reader.plan_id, self._given, self._kept)
        settings = replace(settings, always_allowed=(*settings.always_allowed, *self._also_allowed))
        usual, source = starting_mode(settings, project.config, state)
        mode, source = (mode, "operator") if mode and mode is not usual else (usual, source)
        self._follow_a_move()
        target = starting_target(self.root, settings, state)
        unmerged = unmerged_tickets(self.root, settings, project.reader.view(), target)
        backend = backend_factory.start_backend(self.root, settings, mode, loop.wake)
        self._running.close()
        self._running.callback(backend.shut_down)

        def show(snapshot: Snapshot) -> None:
            self._snapshot = snapshot
            if webhook:
                webhook.tell(snapshot)
            if awake:
                is_busy = not (snapshot.needs_person or snapshot.failure)
                awake.want(is_busy or bool(webhook and webhook.awaits_press))
            publish(snapshot)

        journal = self._take_over()
        enter_branch(self.root, settings, state)
        engine = Engine(self._paths, journal, project, settings, backend, loop, show)
        awake = self._running.enter_context(closing(keep_awake.KeepAwake())) if settings.keep_awake else None
        webhook = None
        if settings.webhook:
            from tower_tui.engine.alerts.webhook import Webhook

            webhook = Webhook(settings, self.root.name, self._alerts_language, engine.send)
            self._running.callback(lambda: webhook.close(self.has_successor or bool(self.plans_to_continue)))
        self._running.callback(engine.close)
        self._engine, self._backend, self._settings = engine, backend, settings
        same_programs.remember(self._paths)
        complaint = saved_flags.keep(journal, project.reader.plan_id, kept, settings)
        carried = self._carried_to(project.reader.plan_id, journal)
        who_pays = tuple(backend_factory.who_pays(self.root, settings))
        engine.start(Started(mode, source, target, unmerged, settings.adopt, self._imported, carried, who_pays))
        for text in (*self._notices, *who_pays, *kept.carried_over, *self._warnings(settings)):
            engine.send(Happened(Notice(text)))
        self._notices = []
        if complaint:
            engine.complain(complaint)

    def send(self, request: Request) -> None:
        if self._engine:
            self._engine.send(request)

    def write_ticket(self, title: str, instructions: str, files: Sequence[str] = ()) -> Record:
        assert self._engine and self._snapshot, "no PLAN is open"
        ticket_effects, plan = self._engine.ticket_effects, self._snapshot.state.plan
        ticket = ticket_effects.author(
            lambda: new_records.write_ticket(self._store, plan, title, instructions, time.time(), files=files)
        )
        branches_of(self.root).begin([ticket])
        return ticket_effects.find(ticket)

    def close(self) -> None:
        with self._held:
            self._running.close()

    def _files_of(self, plan: str) -> ProjectFiles:
        self._store.refresh()
        return ProjectFiles(self._store, plan, self._settings.scope_rule == "literal")

    def _state_for(self, project: ProjectFiles) -> State | None:
        """Raises TowerError if the PLAN must not be opened now."""
        state = state_to_resume(self._paths, project.reader.plan_id)
        running = self._snapshot and self._snapshot.state
        if running and running.run.countdown and running.plan != project.reader.plan_id:
            raise TowerError(about_runs.ABOUT_TO_LAUNCH(plan=running.plan))
        return state

    def _warnings(self, settings: Settings) -> Iterator[str]:
        yield from advice.warnings(self.root, settings)
        yield from backend_factory.trust_warnings(self.root, settings)
        if settings.keep_awake and (warning := keep_awake.warning()):
            yield warning
        if settings.webhook and settings.webhook_answers:
            from tower_tui.engine.alerts.receiver import Receiver

            if Receiver(settings.webhook).is_guessable:
                yield away.GUESSABLE_TOPIC()

    def _carried_to(self, plan: str, journal: Journal) -> Carried:
        """Gives what earlier PLANs leave of the budget and the time. It is called just before the PLAN starts."""
        return Carried()

    def _follow_a_move(self) -> None:
        """The project may have been moved or copied since the last start."""
        if self._journal is None:
            with Journal.for_reading(self._paths.journal) as journal:
                obstacles.refuse_copied_workers(self._paths, journal)
            self._notices += relocation.repair(self.root)

    def _take_over(self) -> Journal:
        if self._journal is None:
            self._paths.make()
            self._held.enter_context(lock.as_the_tower(self._paths))
            self._held.enter_context(logging_to(self._paths.log, self._settings.webhook))
            self._journal = self._held.enter_context(Journal.for_writing(self._paths.journal))
            self._journal.keep_root(self.root)
            self._paths.make_private()
            learn_secrets(self.root)
            if self._journal.was_restored:
                self._paths.restore()
                self._notices.append(_RESTORED)
            for _, folder in obstacles.worker_folders(self._paths, self._journal):
                spare_copies.keep(folder.path)  # the first release kept no spares
        return self._journal
