"""`report`: the morning's summary of the open run, or else the last one."""

import re
import time
from argparse import Namespace
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from tower_tui.cli.report_data import summarise
from tower_tui.cli.text import print_json, say
from tower_tui.engine.storage.paths import find_project
from tower_tui.model.decisions import subject

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~#]")
_LONGEST_LINE = 500


def report(arguments: Namespace) -> int:
    summary = summarise(find_project(arguments.project), time.time())
    if arguments.json:
        print_json(summary)
    elif summary["plan"] is None:
        say("No PLAN has been run here, so there is nothing to report.")
    else:
        say("\n".join(_markdown(summary)))
    return 0


def _markdown(summary: dict[str, Any]) -> Iterator[str]:
    rows = summary["rows"]
    done = sum(row["settled"] for row in rows)
    state = "complete" if summary["complete"] else summary["hold"] or f"mode {summary['mode']}"
    yield f"# {summary['plan']} {_text(summary['title'])}\n"
    yield f"{done} of {len(rows)} rows done; {state}. Began {datetime.fromisoformat(summary['began']):%Y-%m-%d %H:%M}."
    yield from _section("Waiting for you", list(_waiting(summary)), "Nothing.")
    yield from _section("Done", _table([row for row in rows if row["settled"]]), "Nothing yet.")
    if done < len(rows):
        yield from _section("Not done", _table([row for row in rows if not row["settled"]]), "")
    decided = [f"- {each['ticket']}: {_text(each['what'])}" for each in summary["decided_by_tower"]]
    yield from _section("Decided by the tower", decided, "Nothing but the order of the tickets.")
    if noted := [line for row in rows if row["notes"] for line in (f"- {row['ticket']}", *_quoted(row["notes"]))]:
        yield from _section("Workers' notes", noted, "")
    yield from _section("Where the time went", list(_times(summary["seconds"], summary["critical_path"])), "")


def _section(title: str, lines: Sequence[str], otherwise: str) -> list[str]:
    return [f"\n## {title}\n", *(lines or [otherwise])]


def _waiting(summary: dict[str, Any]) -> Iterator[str]:
    if summary["hold"]:
        yield f"- The run is {summary['hold']}: `tower-tui resume`"
    for each in summary["decisions"]:
        about = subject(each["kind"], each["reason"], each["ticket"])
        yield f"- **{about}**: `tower-tui answer {each['id']} LETTER`"
        yield from _quoted(each["text"])
        yield from (f"  - {letter}: {_text(action)}" for letter, action in each["actions"].items())
    for each in summary["kept_worktrees"]:
        yield f"- Worktree kept, {each['why']}: {_text(each['path'])}"


def _table(rows: Sequence[dict[str, Any]]) -> list[str]:
    lines = [
        f"| {row['number']} | {row['ticket'] or '—'} | {_text(row['title'])} | {_text(row['standing'])} "
        f"| {(row['commit'] or '—')[:10]} | {row['attempts']} | {_duration(row['seconds'])} |"
        for row in rows
    ]
    return lines and ["| # | Ticket | Title | State | Merged as | Attempts | Time |", "|---" * 7 + "|", *lines]


def _times(seconds: dict[str, float], critical_path: Sequence[str]) -> Iterator[str]:
    yield f"- In all: {_duration(seconds['total'])}"
    yield f"- At least one worker running: {_duration(seconds['working'])}"
    yield f"- Waiting for you: {_duration(seconds['waiting'])}"
    if critical_path:
        yield f"- Critical path: {_duration(seconds['critical_path'])}, {' → '.join(critical_path)}"


def _duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}h{minutes % 60:02}m" if minutes >= 60 else f"{minutes}m{seconds:02}s"


def _quoted(text: str) -> list[str]:
    return [f"  > {_text(line.lstrip('#'))}  " for line in text.splitlines() if line.strip()]


def _text(text: str) -> str:
    """One line in which no Markdown or HTML takes effect."""
    line = " ".join(text.split())
    return _MARKUP.sub(r"\\\g<0>", line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + "…")
