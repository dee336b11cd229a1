"""Turns what is in a worker's folder into what the rules are told of it."""

import re
import time

from tower_tui.model.workers import Presence, Wait, WorkerStatus
from tower_tui.workers import hook
from tower_tui.workers.agents.hook_events import Activity
from tower_tui.workers.local.attempt_folder import LaunchRecord, WorkerFolder

SECONDS_TO_START_SESSION = 20.0
LAST_LINES = 5
_ESCAPE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")


def at_work(record: LaunchRecord, activity: Activity) -> WorkerStatus:
    wait = activity.wait
    # No hook runs while a dialog, such as the one that asks whether to trust the folder, holds up the session.
    if record.expects_hooks and not activity.has_hooks and time.time() > record.claimed_at + SECONDS_TO_START_SESSION:
        wait = Wait("input", "before the session")
    return WorkerStatus(Presence.ALIVE, wait=wait, turn_over=activity.turn_over, words=activity.words)


def gone(record: LaunchRecord, activity: Activity, folder: WorkerFolder) -> WorkerStatus:
    words = record.failure or activity.words
    if not words and (record.exit_code or record.agent):
        lines = [line for line in folder.output(record) if line.strip()][-LAST_LINES:]
        words = _ESCAPE.sub("", "\n".join(lines))[-hook.MAX_WORDS :]
    return WorkerStatus(Presence.GONE, words=f"{_bad_ending(record.exit_code)}\n{words}".strip())


def _bad_ending(code: int | None) -> str:
    if not code:
        return ""
    return f"exit code {code}" if code > 0 else f"ended by signal {-code}"
