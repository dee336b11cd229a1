"""Gathers the facts for one step of the rules."""

import time
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import replace
from itertools import islice

from tower_tui.engine.executors.git_watch import with_git_changes
from tower_tui.engine.project_files import ProjectFiles
from tower_tui.engine.settings import Settings
from tower_tui.model import report_syntax
from tower_tui.model.events import Event, Message, SetMode, Trouble
from tower_tui.model.git_facts import RepoFacts
from tower_tui.model.log_entry import Fact
from tower_tui.model.modes import Mode
from tower_tui.model.plan_view import PlanView
from tower_tui.model.records import FRESH
from tower_tui.model.run_log import TicketRestored
from tower_tui.model.state import Run, State
from tower_tui.model.world import World
from tower_tui.rules.step import followed
from tower_tui.system.secrets import blank_within
from tower_tui.wording.messages import about_runs
from tower_tui.workers.backend import BackendStatus

_YOLO_IN_CONFIG = about_runs.YOLO_IN_CONFIG()


class WorldReader:
    def __init__(
        self,
        project: ProjectFiles,
        settings: Settings,
        backend: str,
        our_history: Set[str],
        observe_repo: Callable[[State], RepoFacts],
        log: Callable[[Fact], None],
    ) -> None:
        self._project, self._settings, self._backend = project, settings, backend
        self._our_history, self._observe_repo, self._log = our_history, observe_repo, log
        self._config = replace(project.config, warnings=())  # as the rules have been told of it
        self._view: PlanView | None = None

    def read(self, state: State, workers: BackendStatus, events: Iterable[Event], everything: bool) -> World:
        """The file watcher can be behind, so the files that this step may turn on are checked now."""
        project, follow, countdown = self._project, followed(state), state.run.countdown
        project.catch_up(everything)
        if countdown and self._view and time.time() >= countdown.since + self._settings.countdown:
            project.store.recheck([state.plan, *self._view.records])
        messages = (event.text for event in events if isinstance(event, Message))
        reported = {ticket for text in messages for ticket in report_syntax.parse(text) or ()}
        likely_next = islice(self._untouched_rows(state), self._settings.parallel)
        project.store.recheck({*follow, *reported, *likely_next})
        project.read_history(self._our_history)
        policy = self._settings.policy(project.config, self._backend)
        self._view = project.guarded_view(
            follow, lambda ticket: self._log(TicketRestored(ticket)), policy.guards_tickets
        )
        return World(
            time.time(),
            self._view,
            replace(policy, agent=workers.agent) if workers.agent else policy,
            workers.workers,
            blank_within(workers.questions),
            workers.link_up,
            project.other_history_set,
            with_git_changes(self._observe_repo(state), project.store.root, state),
        )

    def config_news(self, run: Run) -> list[Event]:
        """A mode that came from the config follows it, except into yolo: a worker or a checkout can edit that file."""
        before, config = self._config, self._project.config
        self._config = config
        news: list[Event] = [Trouble(warning) for warning in config.warnings if warning not in before.warnings]
        if config.mode not in (None, before.mode, run.mode) and run.mode_source in ("config", "default"):
            is_yolo = config.mode == Mode.YOLO
            news.append(Trouble(_YOLO_IN_CONFIG) if is_yolo else SetMode(Mode(config.mode), "config"))
        return news

    def _untouched_rows(self, state: State) -> Iterator[str]:
        view = self._view
        for row in view.rows if view else ():
            if view and row.ticket and row.ticket not in state.jobs and view.records[row.ticket].status in FRESH:
                yield row.ticket
