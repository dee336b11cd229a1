"""`clean`: lists and removes the tower's merged branches, spare worktrees and old logs."""

import shutil
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from tower_tui.cli.operator_only import operators_paths
from tower_tui.cli.text import say, typed_id
from tower_tui.engine.storage import lock
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.model.decision_kinds import DecisionKind
from tower_tui.model.effects import ticket_of
from tower_tui.model.records import FINISHED
from tower_tui.model.state import Phase, State
from tower_tui.repo.current_branch import current_branch
from tower_tui.repo.proof import proof_files
from tower_tui.repo.repository import Repository
from tower_tui.repo.worktrees.leftovers import GitLeftovers, Leftover
from tower_tui.system.spare_copies import spare_of
from tower_tui.tickets.store import TicketStore
from tower_tui.workers.local.attempt_folder import WorkerFolder


def clean(arguments: Namespace) -> int:
    paths = operators_paths(arguments)
    if lock.is_held(paths):
        raise TowerError("A tower is running in this project, and may need these. Quit it first.")
    leftovers = _find(paths)
    for each in leftovers:
        verb, why = ("keep", f": {each.why_kept}") if each.why_kept else ("remove", "")
        say(f"{verb:<8}{each.kind} {each.name}{why}")
    spare = {(each.kind, each.name) for each in leftovers if not each.why_kept}
    if not spare:
        say("There is nothing to remove.")
        return 0
    if not (arguments.yes or _is_confirmed(len(spare))):
        say(f"Nothing was removed. `tower-tui clean --yes` removes these {len(spare)}.")
        return 0
    paths.make()
    with lock.as_the_tower(paths):  # a tower may have come and gone while the question was open
        return _remove([each for each in _find(paths) if not each.why_kept and (each.kind, each.name) in spare])


def _is_confirmed(count: int) -> bool:
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    print(f"Remove these {count}? [y/N] ", end="", flush=True)
    return typed_id(sys.stdin.readline()) in ("Y", "YES")


def _remove(leftovers: Sequence[Leftover]) -> int:
    failures = 0
    for each in leftovers:
        try:
            each.remove()
        except (TowerError, OSError) as error:
            failures += 1
            say(f"The {each.kind} {each.name} stays: {error}")
    say(f"Removed {len(leftovers) - failures} of {len(leftovers)}.")
    return 1 if failures else 0


def _find(paths: TowerPaths) -> list[Leftover]:
    with Journal.for_reading(paths.journal) as journal:
        states = [state for plan in journal.plans() if (state := journal.state(plan))]
    store, busy = TicketStore(paths.root), {ticket for state in states for ticket in _busy_tickets(paths, state)}

    def is_settled(ticket: str) -> bool:
        record = store.find(ticket)
        return ticket not in busy and record is not None and record.status in (*FINISHED, "ABANDONED")

    logs = (*_logs(paths, states, is_settled), *_proofs(paths, states, is_settled))
    return [*_in_git(paths.root, states, is_settled), *logs]


def _busy_tickets(paths: TowerPaths, state: State) -> Iterator[str]:
    """Lists the tickets that the tower is not done with, whatever their files say."""
    yield from filter(None, (ticket_of(task.effect) for task in state.outbox))
    yield from (decision.ticket for decision in state.decisions if decision.ticket and not decision.parked)
    for job in state.jobs.values():
        is_alive = job.has_worker and WorkerFolder(paths.root, job.attempts[-1].key).look()[1]
        if is_alive or job.phase in (Phase.QUEUED, Phase.RUNNING, Phase.TESTING, Phase.MERGING):
            yield job.ticket


def _in_git(root: Path, states: Sequence[State], is_settled: Callable[[str], bool]) -> Iterator[Leftover]:
    try:
        repository = Repository(root)
    except TowerError:  # without git, or without a commit, no run has made a branch
        return
    jobs = [job for state in states for job in state.jobs.values()]
    targets = {current_branch(root), *(state.run.target for state in states)}
    targets.update(job.merge.target for job in jobs if job.merge)
    is_merging = any(job.phase is Phase.MERGING for job in jobs)
    yield from GitLeftovers(repository, set(filter(None, targets)), is_settled, is_merging).find()


def _logs(paths: TowerPaths, states: Sequence[State], is_settled: Callable[[str], bool]) -> Iterator[Leftover]:
    """An unfinished ticket keeps its folders: its next attempt reads them, and they prevent a second launch."""
    unsettled = {job.ticket for state in states for job in state.jobs.values() if not is_settled(job.ticket)}
    prefixes = tuple(f"{ticket}-" for ticket in unsettled)
    finished = [
        folder
        for folder in sorted(paths.workers.glob("*"))
        if not folder.name.startswith(prefixes) and not WorkerFolder(paths.root, folder.name).look()[1]
    ]
    if finished:
        name = f"{paths.workers}, {len(finished)} of finished attempts"
        yield Leftover("logs", name, None, partial(_delete, *finished))
    for file in [*sorted(paths.folder.glob(f"{paths.log.name}.*")), *paths.folder.glob(paths.crash_log.name)]:
        yield Leftover("log", str(file), None, partial(_delete, file))
    spares = spare_of(paths.kept)
    for spare in sorted(spares.glob("*")) if spares and paths.is_made else ():
        if not (paths.kept / spare.name).exists():
            yield Leftover(
                "spare copy", f"of the deleted {paths.kept / spare.name}", None, partial(shutil.rmtree, spare)
            )


def _proofs(paths: TowerPaths, states: Sequence[State], is_settled: Callable[[str], bool]) -> Iterator[Leftover]:
    """An unfinished ticket keeps its tests' output, and so does the target while a decision may point to them."""
    kept = {job.ticket for state in states for job in state.jobs.values() if not is_settled(job.ticket)}
    if any(each.kind is DecisionKind.TARGET for state in states for each in state.decisions):
        kept.add(proof_files.TARGET)
    if files := proof_files.ProofFiles(paths.root).outputs(lambda ticket: ticket not in kept):
        name = f"{paths.root / proof_files.FOLDER}, {len(files)} of test runs"
        yield Leftover("logs", name, None, partial(_delete, *files))


def _delete(*paths: Path) -> None:
    """Deletes the paths and their spare copies, which would otherwise bring them back."""
    for path in filter(None, [*map(spare_of, paths), *paths]):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
