"""Turns what is in a worker's folder into what the rules are told of it."""

import re
import time
from dataclasses import replace

from tower_tui.model.workers import AgentFault, FaultKind, Presence, Wait, WorkerStatus
from tower_tui.wording import joined
from tower_tui.wording.messages import about_workers
from tower_tui.workers import hook
from tower_tui.workers.agents.claude_stream import fault_of
from tower_tui.workers.agents.progress import one_line
from tower_tui.workers.local.attempt_folder import LaunchRecord
from tower_tui.workers.local.attempt_reader import AttemptReader

SECONDS_TO_START_SESSION = 15.0
LONGEST_SILENT_STEP = 3600.0
QUOTED_LINES = 5
LINES_OF_A_FAULT = 20
BEFORE_THE_SESSION = about_workers.BEFORE_THE_SESSION()
_BYTES_OF_A_STEP = 1024
_BYTES_OF_LAST_WORDS = 8 * 1024
_ESCAPE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")


def at_work(record: LaunchRecord, reader: AttemptReader) -> WorkerStatus:
    seen = _with_progress(Presence.ALIVE, record, reader)
    if record.pane:
        seen = _in_terminal(seen, record, reader)
    if (progress := reader.progress) and progress.offline_since:  # its attempts to connect are no sign of work
        since, fault = progress.offline_since, AgentFault(FaultKind.PASSING, progress.step)
        seen = replace(seen, offline_since=since, last_output=since, fault=fault, waits_for_limit=False)
    # A request whose answer is on its way to the hook waits for nobody.
    requests = tuple(each for each in reader.activity.requests if not reader.folder.is_answered(each.id))
    if requests:
        return replace(seen, permissions=requests, wait=Wait("permission", requests[0].id))
    return replace(seen, wait=None) if reader.activity.requests else seen


def gone(record: LaunchRecord, reader: AttemptReader) -> WorkerStatus:
    seen, progress = _with_progress(Presence.GONE, record, reader), reader.progress
    if progress and progress.has_events:
        lines, fault = list(progress.lines), _agents_fault(reader)
    else:
        lines = _last_output(reader, _BYTES_OF_LAST_WORDS)
        fault = _read_fault("\n".join(lines[-LINES_OF_A_FAULT:]), seen.last_output or time.time())
    words = record.failure or (progress and progress.error) or reader.activity.words
    if not words and (record.exit_code or record.agent):
        words = "\n".join([line for line in lines if line.strip()][-QUOTED_LINES:])
    return replace(
        seen,
        words=joined([_bad_ending(record.exit_code), words[-hook.MAX_WORDS :].strip()], "\n"),
        fault=fault or _agents_fault(reader),
        waits_for_limit=False,
        never_started=bool(record.failure),
        ended_processes=record.ended_processes,
    )


def _with_progress(presence: Presence, record: LaunchRecord, reader: AttemptReader) -> WorkerStatus:
    last_output, progress = reader.folder.last_output(), reader.progress
    if progress is None:
        step = one_line("".join(_last_output(reader, _BYTES_OF_A_STEP)[-1:])) if last_output else ""
        return WorkerStatus(presence, last_output, step=step)
    if progress.is_busy and presence is Presence.ALIVE:
        last_output = min(time.time() // 1, reader.last_event + LONGEST_SILENT_STEP)
    return WorkerStatus(
        presence,
        last_output,
        step=progress.step,
        usage=reader.usage(record),
        states_usage=progress.has_events,
        waits_for_limit=progress.is_retrying,
        refused=tuple(progress.refused),
        quota=tuple(progress.quota.values()),
    )


def _in_terminal(seen: WorkerStatus, record: LaunchRecord, reader: AttemptReader) -> WorkerStatus:
    activity, progress = reader.activity, reader.progress
    error = progress.error if progress and progress.turn_over else ""  # no hook of Codex tells of an error
    if activity.turn_over or error:
        from tower_tui.workers.agents.faults import waits_by_itself

        words = error or activity.words
        if activity.error_code and waits_by_itself(words):
            return replace(seen, words=words, waits_for_limit=True)
        seen = replace(seen, turn_over=True, words=words, fault=_agents_fault(reader))
        return replace(seen, wait=activity.wait, states_usage=False, waits_for_limit=False)
    # No hook runs, and no transcript is written, while a dialog holds up the session.
    would_be_heard = record.expects_hooks or (progress and progress.is_heard_without_hooks)
    has_begun = activity.has_hooks or (progress and progress.has_events)
    if would_be_heard and not has_begun and time.time() > record.claimed_at + SECONDS_TO_START_SESSION:
        return replace(seen, wait=Wait("input", "before the session"), words=BEFORE_THE_SESSION)
    return replace(seen, wait=activity.wait)


def _agents_fault(reader: AttemptReader) -> AgentFault | None:
    """Finds a fault in the agent's errors alone. An agent that merely writes about a limit has not hit one."""
    fault = reader.progress.fault(reader.last_event) if reader.progress else None
    code = reader.activity.error_code
    return fault or (fault_of(code, reader.activity.words, reader.last_event) if code else None)


def _read_fault(last_words: str, spoken_at: float) -> AgentFault | None:
    if not last_words:
        return None
    from tower_tui.workers.agents.faults import read_fault

    return read_fault(last_words, spoken_at)


def _last_output(reader: AttemptReader, size: int) -> list[str]:
    lines = (_ESCAPE.sub("", line) for line in reader.folder.output(size))
    return [line for line in lines if line.strip()]


def _bad_ending(code: int | None) -> str:
    if not code:
        return ""
    return about_workers.EXIT_CODE(code=code) if code > 0 else about_workers.SIGNAL(signal=-code)
