"""`check`: what would stop a run, said before it starts. It changes nothing."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from tower_tui.cli.records import describe_problem
from tower_tui.cli.text import say
from tower_tui.engine.settings import TOO_QUICK, Settings
from tower_tui.engine.startup import backend_factory, saved_flags
from tower_tui.engine.startup.plan_and_mode import open_plan, starting_mode, state_to_resume
from tower_tui.engine.startup.worktree_checks import missing_programs, unmerged_tickets
from tower_tui.engine.storage import lock
from tower_tui.engine.storage.paths import TowerPaths, find_project
from tower_tui.errors import TowerError
from tower_tui.model.plan_view import PlanView
from tower_tui.model.records import FRESH, INVALID, Record
from tower_tui.repo.current_branch import current_branch
from tower_tui.rules.dispatch import file_scope
from tower_tui.rules.table.checks import can_adopt, first_problem
from tower_tui.tickets.config import read_config
from tower_tui.tickets.control_tower.templates import repo_name
from tower_tui.tickets.plan_reader import PlanReader
from tower_tui.tickets.store import TicketStore
from tower_tui.workers.backend import Finding


def check(arguments: Namespace) -> int:
    root = find_project(arguments.project)
    settings, _ = saved_flags.for_start(root, arguments.plan, arguments.flags)
    findings = list(_findings(root, settings, arguments.plan))
    for finding in findings:
        say(f"{finding.level:<8}{finding.subject}: {finding.text}")
    errors = sum(finding.level == "error" for finding in findings)
    say(f"\n{errors} of these would stop a run." if errors else "\nNothing would stop a run.")
    return 1 if errors else 0


def _findings(root: Path, settings: Settings, plan: str | None) -> Iterator[Finding]:
    paths, store, config = TowerPaths(root), TicketStore(root), read_config(root)
    yield from (Finding("config", warning, "warning") for warning in config.warnings)
    if not settings.headless:
        yield from _of_dashboard(settings)
    if lock.is_held(paths):
        yield Finding("tower", lock.TAKEN, "error")
    view = state = None
    try:
        if plan := plan or open_plan(paths):
            view = PlanReader(store, plan).view()
            state = state_to_resume(paths, view.plan.id)
    except TowerError as error:
        if view is None:
            raise
        yield Finding("journal", " ".join(str(error).splitlines()), "error")
    mode, source = starting_mode(settings, config, state)
    yield Finding("mode", f"{mode} ({'the open run' if source == 'flag' and not settings.mode else source})")
    if view:
        yield from _of_table(view, settings)
        yield from _of_tickets(root, view)
    else:
        yield from (_unreadable(record) for record in store.all() if record.status == INVALID)
        yield Finding("table", "not checked: name a PLAN", "warning")
    yield from _of_git(root, settings, view)
    yield from backend_factory.findings(root, settings, mode)


def _of_dashboard(settings: Settings) -> Iterator[Finding]:
    from tower_tui.ui import themes
    from tower_tui.ui.input import keymap

    if settings.is_too_quick_to_stop:
        yield Finding("setting", f"countdown {TOO_QUICK}", "error")
    try:
        keymap.resolve(settings.keys or {})
        themes.theme_named(settings.theme)
    except TowerError as error:
        yield Finding("setting", str(error), "error")


def _of_table(view: PlanView, settings: Settings) -> Iterator[Finding]:
    problem = first_problem(view)
    if problem is None:
        yield Finding("table", f"{len(view.rows)} rows in {view.source}")
    elif view.proposal and can_adopt(view.proposal) and settings.adopt:
        yield Finding("table", f"--adopt will approve a proposal of {len(view.proposal)} rows")
    else:
        advice = f"See {'the proposal' if view.proposal else 'the table'} with `tower-tui plan {view.plan.id}`."
        yield Finding("table", f"{describe_problem(view, *problem)}. {advice}", "error")


def _of_tickets(root: Path, view: PlanView) -> Iterator[Finding]:
    repo = repo_name(root)
    for record in (view.plan, *view.records.values()):
        if record.status == INVALID:
            yield _unreadable(record)
        elif record.status in FRESH and record.repo and repo and record.repo != repo:
            text = f"{record.path}: `repo` is {record.repo}, but this folder is {repo}, so ct-exec would refuse it"
            yield Finding("file", text, "warning")
        elif record.status in ("FAILED", "BLOCKED", "PARTIAL", "IN_PROGRESS") and record is not view.plan:
            yield Finding("file", f"{record.path}: is {record.status}, which may need your decision", "warning")


def _unreadable(record: Record) -> Finding:
    return Finding("file", f"{record.path}: {record.problem}", "error")


def _of_git(root: Path, settings: Settings, view: PlanView | None) -> Iterator[Finding]:
    target = current_branch(root)
    try:
        unmerged_tickets(root, settings, view, target)
        yield Finding("git", f"on {target}" if target else "no branch is checked out, which only isolation needs")
    except TowerError as error:
        yield Finding("git", str(error), "error")
    tickets = (view.records[row.ticket] for row in view.proposal or view.rows if row.ticket) if view else ()
    for record in (each for each in tickets if each.status in FRESH and (each.isolated or settings.isolate)):
        if not file_scope.is_known(record.affects_files):
            yield Finding("git", f"{record.path}: has no `affects_files`, so its merge will wait for you", "warning")
        if record.merge_target not in (None, target):
            text = f"{record.path}: it merges into {record.merge_target}, which has to be checked out by then"
            yield Finding("git", text, "error")
    yield from (Finding("command", problem, "error") for problem in missing_programs(root, settings))
