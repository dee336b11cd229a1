"""All that is known of earlier formats. The rest of the program sees only the latest.

An upgrade works on the stored JSON, never on the model's classes, so it goes on working as those change. A field with a
default needs none.
"""

import json
import sqlite3
from typing import Any

Stored = dict[str, Any]

_TABLE_REASONS = ("no-research", "no-section", "bad-table", "placeholder", "unreadable-dependency", "stuck")


def upgrade(connection: sqlite3.Connection, found: int) -> None:
    """Rewrites a journal of the format `found` in the latest. The caller commits."""
    for (plan,) in connection.execute("SELECT DISTINCT plan FROM state").fetchall():
        rows = connection.execute("SELECT part, value FROM state WHERE plan = ? ORDER BY rowid", [plan])
        parts = {part: json.loads(value) for part, value in rows}
        if found < 3:
            _state_from_2(parts)
        connection.executemany(
            "INSERT INTO state VALUES (?, ?, ?) ON CONFLICT (plan, part) DO UPDATE SET value = excluded.value",
            [(plan, part, json.dumps(value)) for part, value in parts.items()],
        )


def _state_from_2(parts: Stored) -> None:
    for decision in parts.get("decisions", ()):
        if about := _about(decision):
            decision["about"] = about


def _about(decision: Stored) -> Stored | None:
    """Up to format 2, what an answer needed was kept in the decision's topic and evidence."""
    topic = decision.get("topic", "")

    def shown(label: str) -> list[str]:
        return [fact["text"] for fact in decision["evidence"] if fact["label"] == label]

    match decision["kind"], decision["reason"]:
        case "question", _:
            return {"is": "AboutQuestion", "label": topic, "text": "".join(shown("question"))}
        case "permission", _:
            subject, like = "".join(shown("request")), "".join(shown("the like"))
            return {"is": "AboutPermission", "request": topic, "subject": subject, "like": like}
        case "C", _:
            return {"is": "AboutSuggestions", "lines": shown("suggestion")}
        case "A", reason if reason in _TABLE_REASONS:
            return {"is": "AboutProposal", "mark": topic.rpartition(":")[2]}
        case "waiting-user", _:
            return {"is": "AboutUserItem", "item": topic}
        case "target", "not-green":
            return {"is": "AboutBranch", "branch": topic}
        case "E", _ if topic == "no-result":
            return {"is": "AboutMissingMerge"}
    return None
