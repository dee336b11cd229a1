"""Which PLAN a start takes up, in which mode, and whether it may."""

from tower_tui.engine.review.unseen import awaits_its_morning
from tower_tui.engine.settings import Settings
from tower_tui.engine.startup.obstacles import TRACKED, is_tracked
from tower_tui.engine.storage import inbox_reader
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.model.decision_kinds import DecisionKind
from tower_tui.model.events import AboutTicket
from tower_tui.model.modes import Mode
from tower_tui.model.state import Phase, State
from tower_tui.repo.current_branch import current_branch
from tower_tui.tickets.config import Config
from tower_tui.wording.messages import about_runs


def own_journal(paths: TowerPaths) -> Journal:
    """Opens the journal for reading. One that git tracks may be somebody else's, and reads as empty."""
    return Journal.for_reading(paths.folder / "none" if is_tracked(paths) else paths.journal)


def open_plan(paths: TowerPaths, on_screen: bool = False) -> str | None:
    """Gives the PLAN that ran last, unless nothing is left to do or to review, or it may be somebody else's."""
    with own_journal(paths) as journal:
        last = journal.current()
        if last and (not last.run.complete or _leaves_work(last) or journal.queue().after(last.plan)):
            return last.plan
        if last and (asked := _plans_asked_about(paths, journal, last)):
            return asked[0]
        if not (last and on_screen) or last.run.target not in (None, current_branch(paths.root)):
            return None  # an operator who has left the night's branch has moved on
        return last.plan if awaits_its_morning(last, journal.log(last)) else None


def state_to_resume(paths: TowerPaths, plan: str) -> State | None:
    """Raises TowerError if another PLAN must not be left yet, or if what is stored cannot be trusted."""
    if is_tracked(paths):
        raise TowerError(TRACKED)
    with Journal.for_reading(paths.journal) as journal:
        last = journal.current()
        if last is None:
            return None
        asked = _plans_asked_about(paths, journal, last)
        unsettled = [last.plan] if last.plan != plan and _leaves_work(last) else [] if plan in asked else asked
        if unsettled:
            raise TowerError(about_runs.UNSETTLED(plan=unsettled[0]))
        return last if last.plan == plan else journal.state(plan)


def starting_mode(settings: Settings, config: Config, state: State | None) -> tuple[Mode, str]:
    """Gives the mode, and where it comes from."""
    if settings.mode:
        return Mode(settings.mode), "flag"
    run = state.run if state else None
    if run and run.ended is None and (run.mode is Mode.YOLO or run.mode_source in ("flag", "operator")):
        return run.mode, run.mode_source
    return (Mode(config.mode), "config") if config.mode else (Mode.ASK, "default")


def _leaves_work(state: State) -> bool:
    is_asking = {decision.ticket for decision in state.decisions if decision.kind == DecisionKind.E}
    busy = (job for job in state.jobs.values() if job.phase in (Phase.RUNNING, Phase.MERGING))
    return bool(state.outbox) or any(job.ticket not in is_asking for job in busy)


def _plans_asked_about(paths: TowerPaths, journal: Journal, last: State) -> list[str]:
    """Gives the PLANs that the waiting requests are about. An undo may be for one that ran before the last."""
    tickets = [each.ticket for each in inbox_reader.waiting(paths).values() if isinstance(each, AboutTicket)]
    if all(ticket is None or ticket in last.jobs for ticket in tickets):
        return [last.plan] if tickets else []
    states = [last, *filter(None, map(journal.state, journal.plans()))]
    return [next((state.plan for state in states if ticket in state.jobs), last.plan) for ticket in tickets]
