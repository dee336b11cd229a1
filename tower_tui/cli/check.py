"""`check`: what would stop a run, said before it starts. Without `--verify` it changes nothing."""

from argparse import Namespace
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from tower_tui.cli import check_git, check_tests, targets
from tower_tui.cli.records import describe_problem
from tower_tui.cli.text import say
from tower_tui.engine.plan_files.dry_run import dry_run
from tower_tui.engine.settings import TOO_QUICK, Settings
from tower_tui.engine.startup import advice, backend_factory, obstacles, saved_flags
from tower_tui.engine.startup.plan_and_mode import open_plan, starting_mode, state_to_resume
from tower_tui.engine.storage import lock
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.model.plan_view import PlanView
from tower_tui.model.records import FRESH, INVALID, Record
from tower_tui.rules.table.checks import can_adopt, first_problem
from tower_tui.tickets.config import read_config
from tower_tui.tickets.control_tower.templates import repo_name
from tower_tui.tickets.overview import Overview
from tower_tui.tickets.plan_reader import PlanReader
from tower_tui.tickets.store import TicketStore
from tower_tui.workers.backend import Finding

_NOT_WORKERS = ("setup", "verify")  # the backend describes the others


def check(arguments: Namespace) -> int:
    root = targets.project_for(arguments, [arguments.plan] if arguments.plan else [])
    flags = {"rehearse": True, **arguments.flags} if arguments.verify else arguments.flags
    settings, kept = saved_flags.for_start(root, arguments.plan, flags)
    notices = [Finding("setting", kept.notice, "warning")] if kept.notice else []
    view: PlanView | None
    if arguments.plan and targets.is_file(arguments.plan):
        reading, view = dry_run(root, targets.link_for(root, arguments.plan, arguments))
        notices.append(Finding("plan", "\n".join(reading)))
    else:
        targets.refuse_reading_flags(arguments)
        view = PlanReader(TicketStore(root), arguments.plan).view() if arguments.plan else None
    if view:
        try:
            settings, kept = saved_flags.for_plan(TowerPaths(root), view.plan.id, settings, kept)
        except TowerError as error:
            notices.append(Finding("journal", str(error), "error"))
        notices += [Finding("setting", each, "warning") for each in kept.carried_over]
    findings = []
    for finding in chain(notices, _findings(root, settings, view, arguments.verify)):
        if finding in findings:  # each reader of a damaged journal says the same
            continue
        findings.append(finding)
        say(f"{finding.level:<8}{finding.subject}: {finding.text}".replace("\n", "\n" + " " * 10))
    errors = sum(finding.level == "error" for finding in findings)
    if errors:
        say(f"\n{errors} of these would stop a run.")
    elif settings.verify_cmd and not any(finding.subject == check_tests.SUBJECT for finding in findings):
        say("\nNo fault so far, but the tests were not tried. Add --verify to try them as a run would.")
    else:
        say("\nNothing would stop a run.")
    return 1 if errors else 0


def _findings(root: Path, settings: Settings, view: PlanView | None, runs_tests: bool) -> Iterator[Finding]:
    paths, store, config = TowerPaths(root), TicketStore(root), read_config(root)
    yield from (Finding("config", warning, "warning") for warning in config.warnings)
    yield from (Finding("setting", conflict, "error") for conflict in obstacles.conflicting_settings(settings))
    yield from (Finding("setting", warning, "warning") for warning in advice.warnings(root, settings))
    if not settings.headless:
        yield from _of_dashboard(settings)
    if lock.is_held(paths):
        yield Finding("tower", lock.TAKEN, "error")
    if view is None and obstacles.is_tracked(paths):
        yield Finding("journal", obstacles.TRACKED, "error")
    state = None
    try:
        if view is None and (plan := open_plan(paths)):
            view = PlanReader(store, plan).view()
        if view:
            state = state_to_resume(paths, view.plan.id)
            with Journal.for_reading(paths.journal) as journal:
                obstacles.refuse_copied_workers(paths, journal)
    except TowerError as error:
        if view is None:
            raise
        yield Finding("journal", str(error), "error")
    mode, source = starting_mode(settings, config, state)
    yield Finding("mode", f"{mode} ({'the open run' if source == 'flag' and not settings.mode else source})")
    if view:
        yield from _of_table(view, settings)
        yield from _of_tickets(root, view)
    else:
        yield from (_unreadable(record) for record in Overview(root).all() if record.status == INVALID)
        yield Finding("table", "not checked: name a PLAN", "warning")
    yield from check_git.findings(root, settings, view, state)
    yield from backend_factory.findings(root, settings, mode)
    yield from (Finding(role, command) for role, command in advice.commands(root, settings) if role in _NOT_WORKERS)
    yield from check_tests.findings(paths, settings, view, state, runs_tests)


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
