"""Whether a worker may still speak for its ticket, read from the journal without the cost of decoding its state."""

import json
from contextlib import closing
from pathlib import Path

from tower_tui.engine.storage import database


def is_superseded(journal: Path, ticket: str, attempt: str) -> bool:
    """Whether the tower has moved on from this attempt.

    It reads the stored names of `Job` and `Attempt`, which never change. A field that has its default is absent.
    """
    source = database.source_of(journal)
    with database.explained(source), closing(database.copy_for_reading(source)) as db:
        note = db.execute("SELECT value FROM notes WHERE name = 'plan'").fetchone()
        place = [json.loads(note[0]) if note else None, f"job {ticket}"]
        row = db.execute("SELECT value FROM state WHERE plan = ? AND part = ?", place).fetchone()
        job = json.loads(row[0]) if row else {}
        attempts = job.get("attempts", [])
        if not any(each["key"] == attempt for each in attempts):
            return False
        was_ended = attempts[-1]["key"] != attempt or attempts[-1].get("evicted")
        return bool(was_ended or job.get("phase") == "queued" or job.get("outcome") == "ABANDONED")
