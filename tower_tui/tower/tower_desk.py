"""`run`: checks that a PLAN can start, takes the lock, and sets the engine going."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.merging.checkout import current_branch
from tower_tui.rules.events import Answer, Request, Started
from tower_tui.rules.records import Record
from tower_tui.rules.state import Mode, Phase, State
from tower_tui.tower import crew, lock, mail
from tower_tui.tower.engine import Engine
from tower_tui.tower.isolation import unmerged_tickets
from tower_tui.tower.journal import Journal
from tower_tui.tower.loop import Loop
from tower_tui.tower.reading_desk import ReadingDesk, starting_mode
from tower_tui.tower.settings import Settings
from tower_tui.tower.snapshot import Preview, Snapshot
from tower_tui.tower.sources import Sources
from tower_tui.tower.webhook import Webhook
from tower_tui.workorders import authoring


class TowerDesk(ReadingDesk):
    read_only = False

    def __init__(self, root: Path, settings: Settings, plan: str | None) -> None:
        super().__init__(root, settings)
        if lock.is_held(self._home):
            raise TowerError(lock.TAKEN)
        with Journal.for_reading(self._home.journal) as journal:
            last = None if plan else journal.current()
        is_open = last and (not last.run.complete or self._leaves_work(last))
        self.first_plan = plan or (last.plan if last and is_open else None)
        self._engine: Engine | None = None
        self._held = ExitStack()  # the lock and the journal, from the first PLAN on
        self._journal: Journal | None = None
        self._running = ExitStack()  # all that belongs to one PLAN

    def preview(self, plan: str) -> Preview:
        sources, target = self._sources_of(plan), current_branch(self.root)
        mode, worker, obstacle = Mode.ASK, "", None
        try:
            mode, _ = self._mode_for(sources)
            worker = crew.describe(self.root, self._settings, mode)
            unmerged_tickets(self.root, self._settings, sources.reader.view(), target)
        except TowerError as error:
            obstacle = str(error)
        return Preview(sources.reader.view(), mode, worker, target, obstacle)

    def open(self, plan: str, publish: Callable[[Snapshot], None], mode: Mode | None = None) -> None:
        """Nothing is written until all is known to be in order."""
        sources, loop = self._sources_of(plan), Loop()
        usual, source = self._mode_for(sources)
        mode, source = (mode, "operator") if mode and mode is not usual else (usual, source)
        target = current_branch(self.root)
        unmerged = unmerged_tickets(self.root, self._settings, sources.reader.view(), target)
        backend = crew.start_backend(self.root, self._settings, mode, loop.wake)
        self._running.close()
        self._running.callback(backend.shut_down)

        def show(snapshot: Snapshot) -> None:
            self._snapshot = snapshot
            webhook.tell(snapshot)
            publish(snapshot)

        engine = Engine(self._home, self._take_over(), sources, self._settings, backend, loop, show)
        webhook = Webhook(self._settings.webhook, self.root.name, engine.complain)
        self._running.callback(webhook.close)
        self._running.callback(engine.close)
        self._engine, self._backend = engine, backend
        engine.start(Started(mode, source, target, unmerged, self._settings.adopt))

    def send(self, request: Request) -> None:
        if self._engine:
            self._engine.send(request)

    def write_ticket(self, title: str, instructions: str) -> Record:
        assert self._engine and self._snapshot, "no PLAN is open"
        clerk, plan = self._engine.clerk, self._snapshot.state.plan
        ticket = clerk.author(lambda: authoring.write_ticket(self._library, plan, title, instructions, time.time()))
        return clerk.find(ticket)

    def close(self) -> None:
        with self._held:
            self._running.close()

    def _sources_of(self, plan: str) -> Sources:
        self._library.refresh()
        return Sources(self._library, plan, self._settings.scope_rule == "literal")

    def _mode_for(self, sources: Sources) -> tuple[Mode, str]:
        plan = sources.reader.plan_id
        with Journal.for_reading(self._home.journal) as journal:
            last = journal.current()
            state = last if last and last.plan == plan else journal.state(plan)
        if last and last.plan != plan and self._leaves_work(last):
            raise TowerError(
                f"{last.plan} still has workers, merges or answers that the tower has to see to.\n"
                f"Run `tower-tui run {last.plan}` until they are settled; `tower-tui pause` holds new ones."
            )
        return starting_mode(self._settings, sources.config, state)

    def _leaves_work(self, state: State) -> bool:
        is_asking = {decision.ticket for decision in state.decisions if decision.kind == "E"}
        busy = (job for job in state.jobs.values() if job.phase in (Phase.RUNNING, Phase.MERGING))
        answered = any(isinstance(letter, Answer) for letter in mail.waiting(self._home).values())
        return answered or bool(state.tasks) or any(job.ticket not in is_asking for job in busy)

    def _take_over(self) -> Journal:
        if self._journal is None:
            self._home.make()
            self._held.callback(lock.acquire(self._home).release)
            self._journal = self._held.enter_context(Journal.for_writing(self._home.journal))
        return self._journal
