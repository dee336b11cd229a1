"""The part of `check` that is about git: the target, and whether the tower could commit."""

import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from tower_tui.engine.settings import Settings
from tower_tui.engine.startup import backend_factory
from tower_tui.engine.startup.worktree_checks import missing_programs, starting_target, unmerged_tickets
from tower_tui.errors import TowerError
from tower_tui.model.plan_view import PlanView
from tower_tui.model.records import FRESH, Record
from tower_tui.model.state import State
from tower_tui.repo.merge_message import explain_refusal, merge_message
from tower_tui.repo.repository import Repository
from tower_tui.rules.dispatch import file_scope
from tower_tui.system.command_chain import split_chain, steps_of
from tower_tui.system.command_line import refuse_what_cmd_would_run
from tower_tui.system.find_program import find_program
from tower_tui.tickets.control_tower.templates import repo_name
from tower_tui.workers.backend import Finding


def findings(root: Path, settings: Settings, view: PlanView | None, state: State | None) -> Iterator[Finding]:
    isolated = isolated_tickets(settings, view)
    try:
        target = starting_target(root, settings, state)
        unmerged_tickets(root, settings, view, target)
        yield Finding("git", f"on {target}" if target else "no branch is checked out, which only isolation needs")
        if isolated or (settings.isolate and not view):
            yield from _of_commits(Repository(root), settings, next(iter(isolated), None))
        for record in isolated:
            yield from _of_isolated_ticket(root, settings, record, target)
    except TowerError as error:
        yield Finding("git", str(error), "error")
    yield from (Finding("command", problem, "error") for problem in missing_programs(root, settings))
    steps = (step for text in (settings.setup_cmd, settings.verify_cmd) if text for step in steps_of(split_chain(text)))
    for argv in (step.words for step in steps if step.program):
        try:
            program = find_program(argv[0], root, os.environ.get("PATH", os.defpath))
            refuse_what_cmd_would_run(program or argv[0], argv[1:], root)
        except TowerError as error:
            yield Finding("command", str(error), "error")


def isolated_tickets(settings: Settings, view: PlanView | None) -> list[Record]:
    tickets = (view.records[row.ticket] for row in view.proposal or view.rows if row.ticket) if view else ()
    return [each for each in tickets if each.status in FRESH and (each.isolated or settings.isolate)]


def _of_isolated_ticket(root: Path, settings: Settings, record: Record, target: str | None) -> Iterator[Finding]:
    merges_any_green_change = settings.extra_files == "flag" and settings.verify_cmd
    if not (file_scope.is_known(record.affects_files) or merges_any_green_change):
        yield Finding("git", f"{record.path}: has no `affects_files`, so its merge may wait for you", "warning")
    if record.merge_target not in (None, target):
        text = f"{record.path}: it merges into {record.merge_target}, which has to be checked out by then"
        yield Finding("git", text, "error")
    if not repo_name(root) or (root / ".git").exists():
        return
    if backend_factory.backend_of(settings).is_host:  # from here on, the project is a subfolder of its repository
        text = (
            f"{record.path}: BAT gives an isolated worker the top of the repository as CT_HOME, where ct-exec will "
            "not find the tickets. Do not isolate it, or use --backend process."
        )
        yield Finding("git", text, "error")
    elif record.repo and record.repo != root.name:
        text = (
            f"{record.path}: `repo` is {record.repo}, but an isolated worker's CT_HOME is {root.name}, "
            "so ct-exec would refuse it. Remove the `repo` line."
        )
        yield Finding("file", text, "warning")


def _of_commits(repository: Repository, settings: Settings, record: Record | None) -> Iterator[Finding]:
    """Tries what a merge commit needs. Only the trial of a signature leaves anything: an object that nothing names."""
    git = repository.git
    message = merge_message(settings.merge_message, *((record.id, record.title) if record else ("T0001", "Title")))
    for role in ("AUTHOR", "COMMITTER"):
        if (reply := git.attempt("var", f"GIT_{role}_IDENT")).code:
            raise TowerError(explain_refusal(reply, message))
    if git.ask("config", "--bool", "commit.gpgsign").out == "true":
        repository.history.commit_tree("HEAD^{tree}", message)
    with TemporaryDirectory() as folder:
        file = Path(folder, "MERGE_MSG")
        file.write_text(f"{message}\n", encoding="utf-8", newline="\n")
        reply = git.attempt("hook", "run", "--ignore-missing", "commit-msg", "--", str(file))
    if reply.code:
        text = f"the commit-msg hook refuses `{message}`. Set another with --merge-message.\n{reply.last_words}"
        yield Finding("git", text, "error")
    else:
        yield Finding("git", f"a merge would be committed as `{message}`")
