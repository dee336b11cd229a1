"""`status`: the open run, or else the last one."""

import time
from argparse import Namespace
from collections.abc import Collection
from textwrap import indent
from typing import Any

from tower_tui.cli.short_evidence import with_short_output
from tower_tui.cli.text import print_json, say
from tower_tui.engine.snapshot import is_complete
from tower_tui.engine.storage import inbox_reader, lock
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.storage.paths import TowerPaths, find_project
from tower_tui.model.counters import Counters
from tower_tui.model.decisions import Decision, pauses, subject
from tower_tui.model.events import Answer, Pause, Resume, Stop
from tower_tui.model.modes import Hold
from tower_tui.model.state import Phase, Run, State
from tower_tui.tickets.markdown.escaping import timestamp
from tower_tui.wording import Language
from tower_tui.wording.decisions import decision_cause, name_phrase
from tower_tui.wording.option_effects import option_name


def status(arguments: Namespace) -> int:
    paths = TowerPaths(find_project(arguments.project))
    waiting = list(inbox_reader.waiting(paths).values())
    with Journal.for_reading(paths.journal) as journal:
        state, policy = journal.current(), journal.policy()
    decisions, is_running = open_decisions(state, waiting), lock.is_held(paths)
    hold = _hold_after(state, waiting) or ("paused" if any(pauses(each, policy) for each in decisions) else None)
    is_done = state is not None and is_complete(state)
    is_at_work = is_running and state is not None and not is_done
    facts: dict[str, Any] = {
        "plan": state and state.plan,
        "mode": state and state.run.mode,
        "state": hold or ("running" if is_at_work else "idle"),
        "complete": is_done,
        "tower_running": is_running,
        "running": [job.ticket for job in state.jobs.values() if job.phase is Phase.RUNNING] if state else [],
        "decisions": [decision_json(each) for each in decisions],
        "counters": counters_json(state.run.counters if state else Counters()),
        "limits": limits_json(state.run) if state else [],
        "inbox": len(waiting),
    }
    if arguments.json:
        print_json(facts)
    elif state is None:
        say("No PLAN has been run here. Start one with `tower-tui run`.")
    else:
        _print(facts, decisions)
    return 0


def open_decisions(state: State | None, waiting: Collection[object]) -> list[Decision]:
    """Lists the open decisions, apart from those whose answer is in the inbox."""
    answered = {request.decision for request in waiting if isinstance(request, Answer)}
    return [each for each in state.decisions if each.id not in answered] if state else []


def decision_json(decision: Decision) -> dict[str, object]:
    return {
        "id": decision.id,
        "kind": decision.kind,
        "reason": decision.reason,
        "ticket": decision.ticket,
        "options": [option.letter for option in decision.options],
        "actions": {option.letter: option.text or option.action for option in decision.options},
        "names": {option.letter: option_name(Language.EN, decision, option) for option in decision.options},
        "text": decision.text,
        "problem": decision.problem,
        "parked": decision.parked,
    }


def counters_json(counters: Counters) -> dict[str, object]:
    return {
        "failure_streak": len(counters.streak),
        "dispatched": counters.dispatched,
        "questions": counters.questions,
        "interrupts": counters.interrupts,
        "breakpoints": counters.breakpoints,
    }


def limits_json(run: Run) -> list[dict[str, str]]:
    """The usage limits that still hold."""
    return [{"agent": each.agent, "until": timestamp(each.until)} for each in run.limits if each.until > time.time()]


def _hold_after(state: State | None, waiting: Collection[object]) -> Hold | None:
    hold = state.run.hold if state else None
    for request in waiting:
        if isinstance(request, Pause):
            hold = hold or Hold.PAUSED
        elif isinstance(request, Stop | Resume):
            hold = Hold.STOPPED if isinstance(request, Stop) else None
    return hold


def _print(facts: dict[str, Any], decisions: list[Decision]) -> None:
    counters = facts["counters"]
    tower = "" if facts["tower_running"] else "; no tower is running"
    say(f"{facts['plan']}: {'complete' if facts['complete'] else facts['state']}, mode {facts['mode']}{tower}")
    if facts["running"]:
        say(f"Running: {', '.join(facts['running'])}")
    breakpoints = " ".join(f"{letter}×{count}" for letter, count in counters["breakpoints"].items())
    say(
        f"Dispatched {counters['dispatched']}, failures in a row {counters['failure_streak']}, "
        f"questions {counters['questions']}, interrupts {counters['interrupts']}, {breakpoints}"
    )
    for limit in facts["limits"]:
        say(f"{limit['agent'] or 'The agent'} is at its usage limit until {limit['until']}")
    if facts["inbox"]:
        say(f"Waiting in the inbox: {facts['inbox']}")
    for decision in decisions:
        say(f"\nDecision {decision.id}: {_title(decision)}")
        say(indent(f"{decision_cause(Language.EN, decision)}\n{with_short_output(decision).text}".rstrip(), "  "))
        for option in decision.options:
            say(f"  tower-tui answer {decision.id} {option.letter}    {option_name(Language.EN, decision, option)}")


def _title(decision: Decision) -> str:
    what = ": ".join(filter(None, [decision.ticket, Language.EN.mid_sentence(name_phrase(decision))]))
    return f"{what} ({subject(decision.kind, decision.reason, None)}{', kept for later' * decision.parked})"
