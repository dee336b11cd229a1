"""A run's beginning and end, its mode, and the operator's pause and stop."""

from dataclasses import replace

from tower_tui.model import effects
from tower_tui.model.decisions import Action, Evidence, Label, Option, holds_ticket
from tower_tui.model.events import Started
from tower_tui.model.records import FINAL, FINISHED
from tower_tui.model.run_log import What
from tower_tui.model.state import Counters, Hold, Mode, Phase
from tower_tui.rules import history_text, outbox
from tower_tui.rules.dispatch.readiness import Board
from tower_tui.rules.dispatch.requeue import ask_before_launch
from tower_tui.rules.dispatch.scheduling import table_decisions
from tower_tui.rules.step_context import Turn
from tower_tui.rules.table.checks import can_adopt

_OF_YOLO_ONLY = ("A", "B-1", "B-2", "foreign")


def start(turn: Turn, event: Started) -> None:
    turn.tell(What.STARTED, plan=turn.plan, mode=event.mode)
    wake_up(turn)
    turn.set_run(unmerged=event.unmerged)
    turn.tasks = tuple(replace(task, sent=False, failures=0) for task in turn.tasks)
    for job in turn.jobs.values():
        if job.attempt and job.attempt.evicted and not job.attempt.gone:
            turn.set_attempt(job.ticket, evicted=False)

    if turn.run.complete and _is_finished(turn) and not any(_was_revived(turn, each) for each in event.unmerged):
        turn.tell(What.PLAN_COMPLETE, plan=turn.plan, again=True)
    elif turn.run.ended is not None or turn.run.mode is not event.mode:
        _leave_mode(turn, event.mode)
        turn.set_run(target=event.target)
        _begin(turn, event.mode, event.mode_source)
    turn.set_run(target=turn.run.target or event.target)

    if event.adopt and turn.view.proposal and can_adopt(turn.view.proposal) and not turn.doing(effects.WriteTable):
        for decision in table_decisions(turn):
            turn.resolve(decision, Option("A", Action.APPROVE))
        turn.do(effects.WriteTable(turn.view.proposal))


def wake_up(turn: Turn) -> None:
    """After a start or a jump in the clock, no time that was noted before can be counted from."""
    turn.set_run(awake_since=turn.now, countdown=None)
    turn.tasks = tuple(replace(task, not_before=0) for task in turn.tasks)


def set_mode(turn: Turn, mode: Mode, source: str = "operator") -> None:
    if mode is turn.run.mode and not turn.run.complete:
        return
    _leave_mode(turn, mode)
    turn.set_run(mode=mode, mode_source=source)
    turn.tell(What.MODE_CHANGED, mode=mode)
    if mode is Mode.YOLO:
        _begin(turn, mode, source)


def interrupt(turn: Turn, hold: Hold) -> None:
    if turn.run.hold in (hold, Hold.STOPPED):
        return
    waiting = [job.ticket for job in turn.jobs.values() if job.phase is Phase.QUEUED]
    waiting += [job.ticket for job in turn.jobs.values() if job.phase is Phase.MERGING and hold is Hold.STOPPED]
    waiting += [task.effect.ticket for task in turn.tasks if isinstance(task.effect, effects.Launch) and not task.sent]
    put_aside = [turn.run.countdown.ticket, *waiting] if turn.run.countdown else waiting
    turn.set_run(hold=hold, countdown=None)
    turn.count(interrupts=turn.run.counters.interrupts + 1)
    turn.tell(What.INTERRUPTED, hold=hold, put_aside=list(dict.fromkeys(put_aside)))


def stay_paused(turn: Turn) -> None:
    turn.set_run(hold=turn.run.hold or Hold.PAUSED)


def resume(turn: Turn) -> None:
    if turn.run.hold:
        turn.set_run(hold=None)
        turn.tell(What.RESUMED)
    if turn.run.complete and not _is_finished(turn):
        _begin(turn, turn.run.mode, turn.run.mode_source)


def reopen_if_queued(turn: Turn) -> None:
    """Giving a ticket of a complete PLAN a new worker begins a new run."""
    if turn.run.complete and any(job.phase is Phase.QUEUED for job in turn.jobs.values()):
        _begin(turn, turn.run.mode, turn.run.mode_source)


def check_completion(turn: Turn) -> None:
    if not turn.run.complete:
        undecided = turn.at_breakpoint or any(holds_ticket(each) for each in turn.decisions)
        if turn.run.hold or undecided or turn.busy or outbox.any_under_way(turn) or not _is_finished(turn):
            return
        turn.tell(What.PLAN_COMPLETE, plan=turn.plan, again=False)
        _end_yolo(turn, "所有工單完成")
        turn.set_run(complete=True, ended=turn.now, asked_to_close=False)
    _offer_closing(turn)


def _offer_closing(turn: Turn) -> None:
    """The offer is made once, and again if a row was reopened in between."""
    if not _is_finished(turn):
        turn.withdraw(turn.open("close-plan"))
        turn.set_run(asked_to_close=False)
    elif turn.view.plan.status == "DONE":
        turn.withdraw(turn.open("close-plan"))
        turn.set_run(asked_to_close=True)
    elif not turn.run.asked_to_close:
        turn.set_run(asked_to_close=True)
        unlisted = ", ".join(f"{record.id} ({record.status})" for record in turn.view.unlisted)
        evidence = [Evidence(Label.FILE, turn.view.plan.path), Evidence(Label.UNLISTED, unlisted)]
        turn.ask("close-plan", "complete", None, evidence)


def _is_finished(turn: Turn) -> bool:
    return Board(turn.state, turn.world).is_finished


def _was_revived(turn: Turn, ticket: str) -> bool:
    """Whether it was given up, or closed over its worker's head, and now has work to merge after all."""
    job = turn.jobs.get(ticket)
    was_cut_short = job and (job.outcome == "ABANDONED" or (job.attempt and job.attempt.final_since is None))
    return bool(was_cut_short) and turn.status(ticket) in FINISHED


def _begin(turn: Turn, mode: Mode, source: str) -> None:
    turn.withdraw(turn.open("close-plan"))
    turn.set_run(
        mode=mode,
        mode_source=source,
        began=turn.now,
        ended=None,
        complete=False,
        last_intake=None,
        counters=Counters(),
    )
    for job in turn.jobs.values():
        if job.phase is Phase.DONE and turn.status(job.ticket) not in (*FINAL, None):
            turn.set_job(job.ticket, phase=Phase.IDLE, merge=None)
    if mode is Mode.YOLO:
        turn.known_history = turn.world.other_history
        turn.tell(What.YOLO_BEGAN, plan=turn.plan)


def _leave_mode(turn: Turn, next_mode: Mode) -> None:
    _end_yolo(turn, "退出 yolo")
    if next_mode is Mode.ASK and turn.run.mode is not Mode.ASK:
        for job in turn.jobs.values():
            if job.phase is Phase.QUEUED and not turn.open("dispatch", job.ticket, ["dependencies-unmet"]):
                ask_before_launch(turn, job.ticket)


def _end_yolo(turn: Turn, how: str) -> None:
    if not turn.in_yolo:
        return
    turn.do(effects.FoldHistory(turn.run.began, history_text.summary(turn.plan, turn.run, turn.now, how)))
    turn.set_run(ended=turn.now, countdown=None)
    turn.withdraw(each for each in turn.decisions if each.kind in _OF_YOLO_ONLY)
