"""All that is known of formats 1 and 2. The rest of the program sees only the latest.

The upgrade works on the stored JSON, never on the model's classes, so it goes on working as those change. A new field
with a default needs none. The release that wrote format 2 raised a format 1 journal's number and kept its shapes, so
they are looked for in both.
"""

import json
import re
import sqlite3
from typing import Any

Stored = dict[str, Any]

_TABLE_REASONS = ("no-research", "no-section", "bad-table", "placeholder", "unreadable-dependency", "stuck")
_HAS_LANDED = ("landed", "tidied", "undoing", "restoring")

# Format 1 stored these as finished text, and later formats store what happened.
_NOTE = re.compile(
    r"決策 #(?P<number>\d+)（(?P<kind>.+?)）："
    r"(?:(?P<accepted>使用者接受為)|(?P<split>Renew 次數)|(?P<abandoned>使用者放棄))[^。]*。 ?(?P<words>.*)",
    re.DOTALL,
)
_MERGE_ABANDONED = re.compile(r"合併工單 (\S+) 已放棄")
_ADDED_ROW = re.compile(r"新工單：(.*)（決策 #(\d+)）", re.DOTALL)


def upgrade(connection: sqlite3.Connection) -> None:
    """Rewrites a journal of an earlier format in the latest. The caller commits."""
    for (plan,) in connection.execute("SELECT DISTINCT plan FROM state").fetchall():
        rows = connection.execute("SELECT part, value FROM state WHERE plan = ? ORDER BY rowid", [plan])
        parts = {part: json.loads(value) for part, value in rows}
        jobs = {job["ticket"]: job for part, job in parts.items() if part.startswith("job ")}
        for decision in parts.get("decisions", ()):
            decision["about"] = _about(decision)
        for pending in parts.get("tasks", ()):
            _upgrade_effect(pending["effect"], parts["run"], jobs)
        for job in jobs.values():
            _upgrade_merge(job.get("merge") or {}, jobs)
        _list_merges(connection, plan, parts, jobs)
        connection.executemany(
            "INSERT INTO state VALUES (?, ?, ?) ON CONFLICT (plan, part) DO UPDATE SET value = excluded.value",
            [(plan, part, json.dumps(value)) for part, value in parts.items()],
        )


def _upgrade_effect(effect: Stored, run: Stored, jobs: dict[str, Stored]) -> None:
    replies = jobs.get(effect.get("ticket", ""), {}).get("replies", {})
    match effect:
        case {"is": "WriteAnswer", "line": line, "label": label}:
            del effect["line"]
            effect["reply"] = replies.get(label) or _operators_reply(line)
        case {"is": "Renew", "answers": answers}:
            del effect["answers"]
            effect["replies"] = [[label, replies.get(label) or _operators_reply(line)] for label, line in answers]
        case {"is": "SetStatus", "note": note}:
            del effect["note"]
            effect |= _reason_for(note)
        case {"is": "AddRow", "title": title} if "decision" not in effect:
            effect["title"], effect["decision"] = _matched(_ADDED_ROW, title).groups()
        case {"is": "FoldHistory", "summary": summary}:
            del effect["summary"]
            counters = run.get("counters", {}) if run.get("began") == effect["began"] else {}
            effect |= {"ended": run.get("ended") or effect["began"], "counters": counters}
            effect["complete"] = "完成：" in summary
        case {"is": "OrderMerge", "instructions": instructions}:
            del effect["instructions"]
            effect.setdefault("why", _renew_of(effect.get("merge_ticket") or "", instructions, jobs))


def _upgrade_merge(merge: Stored, jobs: dict[str, Stored]) -> None:
    """Format 1 kept a merge ticket's next instructions where later formats keep the comment on an undo."""
    if "instructions" in merge and merge.get("stage") not in _HAS_LANDED:
        merge.setdefault("why_again", _renew_of(merge.get("merge_ticket") or "", merge.pop("instructions"), jobs))


def _list_merges(connection: sqlite3.Connection, plan: str, parts: Stored, jobs: dict[str, Stored]) -> None:
    """Format 1 noted neither where a merge began nor which merges a target holds."""
    query = "SELECT rowid, data FROM log WHERE plan = ? AND what = 'merged' ORDER BY rowid"
    entries = {rowid: json.loads(data) for rowid, data in connection.execute(query, [plan])}
    latest = {entry["ticket"]: entry for entry in entries.values()}
    changes = parts.setdefault("targets", {}).setdefault("changes", [])
    listed = {change["ticket"] for change in changes}
    unlisted = []
    for rowid, entry in entries.items():
        if entry.get("base"):
            continue
        ticket, commit = entry["ticket"], entry["commit"]
        merge = jobs.get(ticket, {}).get("merge") or {}
        still_stands = entry is latest[ticket] and merge.get("stage") in _HAS_LANDED
        entry["base"] = merge["base"] if still_stands else f"{commit}~1"
        # Nor did it note whether tests ran. But the tower landed a clean merge only once the verify command had passed.
        if still_stands and merge.get("mode") == "clean" and entry.get("by") == "tower":
            entry.setdefault("verified", True)
        connection.execute("UPDATE log SET data = ? WHERE rowid = ?", [json.dumps(entry), rowid])
        if still_stands and ticket not in listed:
            unlisted.append({"ticket": ticket, "target": entry["target"], "before": entry["base"], "after": commit})
    changes[:0] = unlisted


def _reason_for(note: str) -> Stored:
    if abandoned := _MERGE_ABANDONED.match(note):
        return {"why": "merge-abandoned", "detail": abandoned[1]}
    found = _matched(_NOTE, note)
    why = next(name for name in ("accepted", "split", "abandoned") if found[name])
    return {"why": why, "decision": [found["number"], found["kind"]], "detail": found["words"]}


def _matched(pattern: re.Pattern[str], text: str) -> re.Match[str]:
    if found := pattern.fullmatch(text):
        return found
    raise ValueError(f"no release has stored the text {text!r}")


def _operators_reply(line: str) -> Stored:
    return {"is": "Reply", "asked": "", "by": "operator", "letter": None, "text": line.split("——")[0], "at": 0}


def _renew_of(ticket: str, instructions: str, jobs: dict[str, Stored]) -> Stored:
    renew = {"is": "Renew", "ticket": ticket, "count": 0, "facts": "", "instructions": instructions, "at": 0}
    return renew | {"detail": jobs.get(ticket, {}).get("outcome") or "FAILED"}


def _about(decision: Stored) -> Stored | None:
    """Formats 1 and 2 kept what an answer needs in the decision's topic and evidence."""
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
