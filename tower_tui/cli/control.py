"""The operator's actions from any terminal. Each is left in the inbox, for this tower or the next."""

import sys
from argparse import Namespace

from tower_tui.cli import notify as notifying
from tower_tui.cli.operator_only import operators_paths
from tower_tui.cli.requests import Posted, refused
from tower_tui.cli.status import open_decisions
from tower_tui.cli.text import say, typed_id
from tower_tui.engine.storage import inbox_reader, lock
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.model.events import Answer, Dispatch, Kill, Pause, RenewTicket, Resume, Skip, Stop, Tell, Undo
from tower_tui.model.run_log import Refusal, Told
from tower_tui.model.state import Phase, State
from tower_tui.rules.decision_actions import refusal
from tower_tui.tickets.store import TicketStore


def notify(arguments: Namespace) -> int:
    return notifying.notify(arguments.project, " ".join(arguments.text))


def answer(arguments: Namespace) -> int:
    paths = operators_paths(arguments)
    number, option = typed_id(arguments.decision).removeprefix("#"), typed_id(arguments.option)
    request = Answer(number, option, arguments.text, arguments.ticket and typed_id(arguments.ticket))
    _refuse_unless_open(paths, request)  # before the lock too, so that a refusal writes nothing
    with lock.as_the_one_answering(paths):
        _refuse_unless_open(paths, request)
        posted = Posted(paths, request)
    return posted.wait(about=number)


def interrupt(arguments: Namespace) -> int:
    requests: dict[str, Pause | Stop | Resume] = {"pause": Pause(), "stop": Stop(), "resume": Resume()}
    return Posted(operators_paths(arguments), requests[arguments.command]).wait()


def dispatch(arguments: Namespace) -> int:
    paths, ticket = _named_ticket(arguments)
    return Posted(paths, Dispatch(ticket)).wait(about=ticket)


def kill(arguments: Namespace) -> int:
    paths, ticket = _named_ticket(arguments)
    if not _is_at_work(paths, ticket):
        raise refused(Refusal.NOT_RUNNING, ticket)
    return Posted(paths, Kill(ticket)).wait(about=ticket)


def skip(arguments: Namespace) -> int:
    paths, ticket = _named_ticket(arguments)
    return Posted(paths, Skip(ticket)).wait(about=ticket)


def renew(arguments: Namespace) -> int:
    paths, ticket = _named_ticket(arguments)
    ends_worker = arguments.yes
    if not ends_worker and _is_at_work(paths, ticket):
        _confirm(f"The worker of {ticket} is still running.", "End it, and renew the ticket?")
        ends_worker = True
    return Posted(paths, RenewTicket(ticket, arguments.text, ends_worker)).wait(about=ticket)


def tell(arguments: Namespace) -> int:
    paths, ticket = _named_ticket(arguments)
    if not (text := " ".join(arguments.text).strip()):
        raise TowerError('There is nothing to tell. Write it like `tower-tui tell T0001 "Use tabs"`.')
    if not _is_at_work(paths, ticket):
        raise refused(Refusal.NOT_RUNNING, ticket)
    posted = Posted(paths, Tell(ticket, text))
    posted.wait(about=ticket)
    told = posted.outcome(Told, ticket)
    if told and not told.accepted:
        raise TowerError(
            f"The worker of {ticket} cannot take a message while it runs, and was told nothing.\n"
            f"`tower-tui renew {ticket} --text TEXT` ends it and starts it again with your words."
        )
    say(f"The worker of {ticket} gets it at its next step." if told else "It has not been passed on yet.")
    return 0


def undo(arguments: Namespace) -> int:
    from tower_tui.engine.startup import saved_flags
    from tower_tui.rules.merge import undo_scope
    from tower_tui.tickets.plan_reader import PlanReader

    paths, ticket = _named_ticket(arguments)
    state, is_current = _state_that_merged(paths, ticket)
    if not is_current and lock.is_held(paths):
        raise TowerError(f"{ticket} belongs to {state.plan}, and the tower is running another PLAN. End that first.")
    view = PlanReader(TicketStore(paths.root), state.plan).view(frozenset(state.jobs))
    if reason := undo_scope.refusal(state, view, ticket, arguments.alone):
        if reason is Refusal.UNDER_WAY:
            raise TowerError(f"{ticket}, or a ticket that builds on it, is under way. Wait for that, or `kill` it.")
        raise refused(reason, ticket)
    others = ", ".join(undo_scope.undone_with(state, view, ticket))
    what = f"This reverts {ticket}, and with it what builds on it: {others}." if others else f"This reverts {ticket}."
    if others and arguments.alone:
        with Journal.for_reading(paths.journal) as journal:
            has_tests = saved_flags.as_kept(journal, state.plan).verify_cmd is not None
        check = "if the tests pass without it" if has_tests else "and with no test command nothing checks the rest"
        what = f"This reverts {ticket} alone, {check}. These stay: {others}."
    elif others:
        what += " With --alone they would stay."
    then = "It is then done again with your comment." if arguments.text.strip() else "It then waits for you."
    if arguments.yes:
        say(f"{what} {then}")
    else:
        _confirm(f"{what} {then}", "Go on?")
    next_run = "tower-tui run" if is_current else f"tower-tui run {state.plan}"
    return Posted(paths, Undo(ticket, arguments.text.strip(), arguments.alone)).wait(about=ticket, next_run=next_run)


def _named_ticket(arguments: Namespace) -> tuple[TowerPaths, str]:
    from tower_tui.engine.plan_files.finding import restore_plan_of

    paths, ticket = operators_paths(arguments), typed_id(arguments.ticket)
    restore_plan_of(store := TicketStore(paths.root), ticket)
    if not store.exists(ticket):
        raise TowerError(f"There is no ticket {ticket}. `tower-tui list` shows them all.")
    return paths, ticket


def _confirm(situation: str, question: str) -> None:
    """Raises TowerError unless the operator says yes. With no terminal, the answer may be piped in."""
    print(f"{situation}\n{question} [y/N] ", end="", file=sys.stderr, flush=True)
    reply = sys.stdin.readline() if sys.stdin else ""
    if typed_id(reply) not in ("Y", "YES"):
        if not reply:
            print(file=sys.stderr)
        raise TowerError("Nothing was changed. To go on without this question, pass --yes.")


def _is_at_work(paths: TowerPaths, ticket: str) -> bool:
    """Whether its worker, its merge worker or its reviewer may be running."""
    with Journal.for_reading(paths.journal) as journal:
        state = journal.current()
    jobs = [job for job in state.jobs.values() if ticket in (job.ticket, job.merge_ticket_for)] if state else []
    return any(job.phase is Phase.RUNNING or job.has_reviewer for job in jobs)


def _state_that_merged(paths: TowerPaths, ticket: str) -> tuple[State, bool]:
    """Gives the state that holds the ticket's merge, and whether its PLAN is the one that ran last."""
    with Journal.for_reading(paths.journal) as journal:
        current = journal.current()
        for state in filter(None, (current, *map(journal.state, journal.plans()))):
            if (job := state.jobs.get(ticket)) and job.merge:
                return state, state is current
    raise refused(Refusal.NOT_MERGED, ticket)


def _refuse_unless_open(paths: TowerPaths, request: Answer) -> None:
    waiting = inbox_reader.waiting(paths)  # first: a request leaves the inbox only after the journal has it
    with Journal.for_reading(paths.journal) as journal:
        decisions = open_decisions(journal.current(), waiting.values())
        decision = next((each for each in decisions if each.id == request.decision), None)
        for state in () if decision else map(journal.state, journal.plans()):
            if state and any(each.id == request.decision for each in open_decisions(state, waiting.values())):
                raise TowerError(
                    f"Decision {request.decision} belongs to {state.plan}, and another PLAN has run since.\n"
                    f"Turn to it with `tower-tui run {state.plan}` and your usual flags, and then answer."
                )
    if reason := refusal(decision, request):
        raise refused(reason, request.decision)
