"""The part of `check` that is about the tests. With `--verify` it holds the rehearsal that a run would."""

import sys
from collections.abc import Iterator
from dataclasses import replace

from tower_tui.cli.check_git import isolated_tickets
from tower_tui.engine.executors.rehearser import Rehearser
from tower_tui.engine.settings import Settings
from tower_tui.engine.storage import lock
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.model.decision_kinds import DecisionKind
from tower_tui.model.log_entry import Fact
from tower_tui.model.plan_view import PlanView
from tower_tui.model.rehearsal import Rehearse, Rehearsed, Rehearsing, Trial, caveats_of
from tower_tui.model.state import Phase, State
from tower_tui.repo import verify_commands
from tower_tui.repo.worktrees import relocation
from tower_tui.rules.rehearsal import evidence_of
from tower_tui.wording import Language
from tower_tui.wording.decisions import decision_name
from tower_tui.wording.features import rehearsal as words
from tower_tui.workers.backend import Finding

SUBJECT = "rehearsal"


def findings(
    paths: TowerPaths, settings: Settings, view: PlanView | None, state: State | None, runs_tests: bool
) -> Iterator[Finding]:
    is_busy = state and any(job.phase in (Phase.RUNNING, Phase.MERGING) for job in state.jobs.values())
    if runs_tests and is_busy:
        yield Finding("verify", "not run: the open run's workers or merges may be using the folder", "warning")
    elif runs_tests:
        is_isolated = settings.isolate or bool(isolated_tickets(settings, view))
        yield from _of_rehearsal(paths, replace(settings, isolate=is_isolated), view)
    elif settings.rehearse:
        yield from _without_running(settings, state)


def _without_running(settings: Settings, state: State | None) -> Iterator[Finding]:
    asked = [each for each in (state.decisions if state else ()) if each.kind == DecisionKind.REHEARSAL]
    if asked:
        name = decision_name(Language.EN, asked[0].kind, asked[0].reason)
        yield Finding(SUBJECT, f"the open run waits at decision {asked[0].id}: {name}", "error")
    elif not settings.verify_cmd and not (state and state.rehearsal.is_settled):
        yield Finding(SUBJECT, "with no test command, the run asks before it starts", "error")


def _of_rehearsal(paths: TowerPaths, settings: Settings, view: PlanView | None) -> Iterator[Finding]:
    results: list[Rehearsed] = []

    def announce(fact: Fact) -> None:
        if isinstance(fact, Rehearsed):
            results.append(fact)
        elif isinstance(fact, Rehearsing) and sys.stderr.isatty():
            print(f"...     {words.scene(fact)}", file=sys.stderr)

    try:
        paths.make()
        with lock.as_the_tower(paths), verify_commands.leftovers() as ended:
            list(relocation.repair(paths.root))
            trial = (
                Rehearser(paths.root, view.plan.id if view else None, settings, announce).perform(Rehearse(None)).trial
            )
    except TowerError as error:
        yield Finding(SUBJECT, str(error), "error")
        return
    finally:
        verify_commands.cancel_all()  # after Ctrl+C, which does not reach a command in a session of its own
    assert trial
    where = f"on {trial.commit[:12]}, in a worktree" if settings.isolate else "in the checkout"
    yield _of_trial(trial, f"{words.result(results[0])} {where}")
    yield from (Finding(SUBJECT, words.caveat(caveat), "warning") for caveat in caveats_of(trial))
    if ended:
        yield Finding(SUBJECT, f"left running, and ended: {'; '.join(ended)}", "warning")


def _of_trial(trial: Trial, result: str) -> Finding:
    if trial.fault is None:
        return Finding(SUBJECT, result)
    shown = (fact for fact in evidence_of(replace(trial, uncommitted=())) if fact.text)
    facts = (f"{fact.label}:\n{fact.text}" if "\n" in fact.text else f"{fact.label}: {fact.text}" for fact in shown)
    _, cause = words.WORDING.decisions[DecisionKind.REHEARSAL, trial.fault]
    return Finding(SUBJECT, "\n".join([cause(), *facts]), "error")
