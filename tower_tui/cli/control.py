"""The operator's actions from any terminal. Each is left in the inbox, for this tower or the next."""

import os
import sys
import time
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from tower_tui.cli import notify as notifying
from tower_tui.cli.status import open_decisions
from tower_tui.engine.storage import inbox_reader, inbox_writer, lock
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.storage.paths import TowerPaths, find_project
from tower_tui.errors import TowerError
from tower_tui.model.events import Answer
from tower_tui.model.run_log import LogKind, Refusal
from tower_tui.model.text_normalise import narrow
from tower_tui.rules.decision_actions import refusal
from tower_tui.tickets.store import TicketStore

_SECONDS_TO_TAKE = 10
_REFUSALS = {
    Refusal.NOT_OPEN: "Decision {about} is not open. `tower-tui status` lists those that are.",
    Refusal.NO_SUCH_OPTION: "Decision {about} has no such option. `tower-tui status` lists its options.",
    Refusal.NEEDS_TICKET: "Decision {about} must be told which of its running tickets you mean. Pass --ticket ID.",
    Refusal.NEEDS_TEXT: "That option of decision {about} is a free answer. Pass --text TEXT.",
    Refusal.NOT_A_ROW: "{about} is in no row of the running PLAN. `tower-tui plan PLAN` shows the rows.",
    Refusal.UNDER_WAY: "{about} is already under way.",
    Refusal.ALREADY_FINAL: "{about} is already finished. To redo it, renew it on the dashboard.",
    Refusal.INVALID: "{about} cannot be read. `tower-tui check` says why.",
    Refusal.NEVER_RAN: "{about} has not run yet. Dispatch it instead.",
}


def notify(arguments: Namespace) -> int:
    return notifying.notify(arguments.project, " ".join(arguments.text))


def answer(arguments: Namespace) -> int:
    paths = _operators_paths(arguments)
    number, option = _plain(arguments.decision).removeprefix("#"), _plain(arguments.option)
    ticket = arguments.ticket and _plain(arguments.ticket)
    request = Answer(number, option, arguments.text, ticket)
    _refuse_unless_open(paths, request)  # before the lock too, so that a refusal writes nothing
    with lock.as_the_one_answering(paths):
        _refuse_unless_open(paths, request)
        posted, letter = time.time(), inbox_writer.post(paths, "Answer", **asdict(request))
    return _see_taken(paths, letter, posted, number)


def dispatch(arguments: Namespace) -> int:
    paths, ticket = _operators_paths(arguments), _plain(arguments.ticket)
    if not TicketStore(paths.root).exists(ticket):
        raise TowerError(f"There is no ticket {ticket}. `tower-tui list` shows them all.")
    posted = time.time()
    return _see_taken(paths, inbox_writer.post(paths, "Dispatch", ticket=ticket), posted, ticket)


def interrupt(arguments: Namespace) -> int:
    paths = _operators_paths(arguments)
    return _see_taken(paths, inbox_writer.post(paths, arguments.command.capitalize()))


def _plain(word: str) -> str:
    return narrow(word).strip().upper()


def _operators_paths(arguments: Namespace) -> TowerPaths:
    if os.environ.get("TOWER_TICKET"):
        raise TowerError(
            f"`{arguments.command}` is for the operator. A worker (TOWER_TICKET is set) may only `notify`."
        )
    return TowerPaths(find_project(arguments.project))


def _refuse_unless_open(paths: TowerPaths, request: Answer) -> None:
    waiting = inbox_reader.waiting(paths)  # first: a letter leaves the inbox only after the journal has it
    with Journal.for_reading(paths.journal) as journal:
        decisions = open_decisions(journal.current(), waiting.values())
    decision = next((each for each in decisions if each.id == request.decision), None)
    if reason := refusal(decision, request):
        raise TowerError(_REFUSALS[reason].format(about=request.decision))


def _see_taken(paths: TowerPaths, letter: Path, posted: float = 0, about: str | None = None) -> int:
    """Waits for a running tower to take the request, so that the next command sees its result."""
    deadline = time.monotonic() + _SECONDS_TO_TAKE
    while letter.exists() and lock.is_held(paths) and time.monotonic() < deadline:
        time.sleep(0.01)
    if letter.exists():
        if not lock.is_held(paths):
            print("No tower is running. This is kept for the next `tower-tui run`.", file=sys.stderr)
    elif about and (reason := _refusal_since(paths, posted, about)):
        raise TowerError(_REFUSALS[reason].format(about=about))
    return 0


def _refusal_since(paths: TowerPaths, posted: float, about: str) -> Refusal | None:
    with Journal.for_reading(paths.journal) as journal:
        state = journal.current()
        log = journal.log(state) if state else ()
    # A step's time is taken after it has read the inbox.
    refusals = (each.data for each in log if each.what is LogKind.REFUSED and each.at >= posted)
    return next((Refusal(each["reason"]) for each in refusals if each["about"] == about), None)
