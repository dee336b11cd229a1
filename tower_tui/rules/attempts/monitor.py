"""Watching a running ticket: has it ended, does it wait for a person, has it stalled?"""

from tower_tui.model.decisions import Evidence, Label
from tower_tui.model.records import FINAL, FRESH, Record
from tower_tui.model.run_log import What
from tower_tui.model.state import BY_HAND, Attempt, Job, Mode, Phase
from tower_tui.model.world import Presence
from tower_tui.rules.attempts import questions
from tower_tui.rules.attempts.intake import current_word, take_in
from tower_tui.rules.attempts.reports import doubts_about, in_doubt, raise_mismatch
from tower_tui.rules.evidence import about_ticket
from tower_tui.rules.step_context import Turn

FILE_LAG = 5  # seconds that a report may be ahead of its file
START_WITHIN = 180


def watch(turn: Turn, job: Job) -> None:
    record = turn.record(job.ticket)
    if record and record.status in FINAL:
        _await_cue(turn, job, record)
        return
    attempt = job.attempts[-1]
    if attempt.final_since is not None:
        turn.set_attempt(job.ticket, final_since=None)
    file_may_follow = _check_early_report(turn, job)
    if not attempt.gone:
        _watch_worker(turn, job, record)
    elif not (file_may_follow or in_doubt(turn, job.ticket)):
        turn.set_attempt(job.ticket, ended=turn.now)
        turn.set_job(job.ticket, phase=Phase.LOST)


def _check_early_report(turn: Turn, job: Job) -> bool:
    """True while the file still has time to catch up with a report."""
    word = current_word(job, None)
    if word is None or doubts_about(turn, job.ticket):
        return False
    if not turn.has_waited(job.attempts[-1].word_at, FILE_LAG):
        turn.busy = True
        return True
    raise_mismatch(turn, job.ticket, word)
    if not turn.in_yolo:
        turn.set_attempt(job.ticket, word=None)
    return False


def _await_cue(turn: Turn, job: Job, record: Record) -> None:
    attempt = job.attempts[-1]
    if record.status == "BLOCKED":
        turn.keep(*turn.open("question", job.ticket))  # their answers are to go into a Renew
    if attempt.final_since is None:
        attempt = turn.set_attempt(job.ticket, final_since=turn.now).attempts[-1]
    word = current_word(job, record.status)
    if word:
        cue = "report"
    elif in_doubt(turn, job.ticket):
        return
    elif attempt.gone or turn.sighting(attempt).turn_over:
        cue = "exit"
    elif turn.open("intake", job.ticket) or turn.has_waited(attempt.final_since or 0, turn.policy.report_grace):
        cue = "grace"
    else:
        turn.busy = turn.busy or turn.in_yolo or not attempt.declined
        return
    if turn.in_yolo:
        take_in(turn, record, cue)
    elif not attempt.declined:
        message = Evidence(Label.MESSAGE, f"{job.ticket} {word}" if word else "")
        turn.ask("intake", "reported", job.ticket, [message, *about_ticket(turn, job.ticket)], topic=record.status)


def _watch_worker(turn: Turn, job: Job, record: Record | None) -> None:
    attempt = job.attempts[-1]
    seen = turn.sighting(attempt)
    is_asking = questions.settle(turn, job, record)
    if seen.wait and seen.wait.mark != attempt.announced_wait:
        turn.set_attempt(job.ticket, announced_wait=seen.wait.mark)
        turn.count_breakpoint("D")
        title = seen.title or job.ticket
        turn.tell(What.WAITING, ticket=job.ticket, reason=seen.wait.reason, title=title, words=seen.words)
    left_to_operator = attempt.backend == BY_HAND and turn.run.mode is Mode.OFF and turn.status(job.ticket) in FRESH
    if not (is_asking or seen.wait or left_to_operator or _check_stall(turn, job.ticket, attempt, record)):
        turn.busy = True


def _check_stall(turn: Turn, ticket: str, attempt: Attempt, record: Record | None) -> bool:
    seen = turn.sighting(attempt)
    is_fresh = record is not None and record.status in FRESH
    active = turn.latest(attempt.began, attempt.snoozed, seen.last_output, record.modified if record else None)
    for decision in turn.open("stalled", ticket):
        still_over = seen.turn_over or seen.presence is Presence.UNKNOWN
        lasts = {"not-started": is_fresh, "turn-over": still_over, "silent": active <= decision.raised}
        if lasts[decision.reason]:
            turn.keep(decision)
            return True
    if not turn.world.link_up:
        return False
    first_time = attempt.snoozed is None
    if first_time and seen.turn_over and turn.has_waited(active, FILE_LAG):
        reason = "turn-over"
    elif first_time and is_fresh and turn.has_waited(attempt.began, START_WITHIN):
        reason, active = "not-started", attempt.began
    elif turn.has_waited(active, turn.policy.stall_after):
        reason = "silent"
    else:
        return False
    quiet = Evidence(Label.QUIET, f"{max(turn.now - (active or turn.run.awake_since), 0) / 60:.0f}")
    turn.ask("stalled", reason, ticket, [quiet, *about_ticket(turn, ticket)])
    return True
