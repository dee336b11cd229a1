"""The facts of `report`, as JSON values."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tower_tui.cli.status import counters_json, decision_json, open_decisions
from tower_tui.engine.storage import inbox_reader
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.row_status import SETTLED, RowState
from tower_tui.model.run_log import LogKind
from tower_tui.model.state import State
from tower_tui.model.world import World
from tower_tui.rules.dispatch.readiness import row_statuses
from tower_tui.rules.run_times import RunTimes, timeline
from tower_tui.tickets.markdown.escaping import timestamp
from tower_tui.tickets.plan_reader import PlanReader
from tower_tui.tickets.store import TicketStore

_BY_ITSELF = {
    LogKind.ANSWERED: "answered {question} ({asked}) with {answer}",
    LogKind.RENEWED: "renewed it (#{count})",
    LogKind.MERGED: "merged it into {target} as {commit:.10}",
    LogKind.MERGE_ORDERED: "had it merged by {merge_ticket} ({mode})",
    LogKind.PREFIX_MISSING: "took a report for {reported} to be its report",
}


def summarise(root: Path, now: float) -> dict[str, Any]:
    paths = TowerPaths(root)
    waiting = inbox_reader.waiting(paths).values()
    with Journal.for_reading(paths.journal) as journal:
        state, policy = journal.current(), journal.policy()
        if state is None:
            return {"plan": None}
        log = journal.log(state)
    view = PlanReader(TicketStore(root), state.plan).view(frozenset(state.jobs))
    times = timeline(state, view.rows, log, now)
    return {
        "plan": state.plan,
        "title": view.plan.title,
        "mode": state.run.mode,
        "hold": state.run.hold,
        "complete": state.run.complete,
        "began": timestamp(times.began),
        "rows": _rows(state, World(now, view, policy), log, times),
        "decisions": [decision_json(each) for each in open_decisions(state, waiting)],
        "decided_by_tower": [
            {"at": timestamp(each.at), "event": each.what, "ticket": each.data["ticket"], "what": what}
            for each in log
            if (what := _by_itself(each))
        ],
        "kept_worktrees": _kept_worktrees(root, state),
        "counters": counters_json(state.run.counters),
        "seconds": {
            "total": round(times.total, 1),
            "working": round(times.working, 1),
            "waiting": round(times.waiting, 1),
            "critical_path": round(times.critical, 1),
        },
        "critical_path": times.critical_path,
    }


def _rows(state: State, world: World, log: Sequence[LogEntry], times: RunTimes) -> list[dict[str, object]]:
    commits = {each.data["ticket"]: each.data["commit"] for each in log if each.what is LogKind.MERGED}
    notes = {each.data["ticket"]: each.data["notes"] for each in log if each.what is LogKind.TAKEN_IN}
    attempts = Counter(bar.ticket for bar in times.bars)
    seconds: dict[str | None, float] = {}
    for bar in times.bars:
        seconds[bar.ticket] = seconds.get(bar.ticket, 0) + bar.seconds
    rows = []
    for row, row_status in zip(world.view.rows, row_statuses(state, world), strict=True):
        record = world.view.records.get(row.ticket or "")
        place = (
            RowState.RUNNING if row_status.place is RowState.UNKNOWN else row_status.place
        )  # no worker is looked at here
        facts: dict[str, object] = {
            "number": row.number,
            "ticket": row.ticket,
            "title": row.title.removeprefix(row.ticket or "").strip(),
            "status": record and record.status,
            "standing": " ".join([place, *row_status.about]),
            "settled": place in SETTLED,
            "commit": commits.get(row.ticket),
            "attempts": attempts[row.ticket or ""],
            "seconds": round(seconds.get(row.ticket, 0), 1),
            "notes": notes.get(row.ticket, ""),
        }
        rows.append(facts)
    return rows


def _by_itself(log_entry: LogEntry) -> str | None:
    if log_entry.what is LogKind.TAKEN_IN and log_entry.data["cue"] == "grace":
        return f"took it in as {log_entry.data['status']}, though no report came"
    if log_entry.what in _BY_ITSELF and log_entry.data.get("by") != "operator":
        return _BY_ITSELF[log_entry.what].format(**log_entry.data)
    return None


def _kept_worktrees(root: Path, state: State) -> list[dict[str, str | None]]:
    if not any(job.merge or any(attempt.target for attempt in job.attempts) for job in state.jobs.values()):
        return []
    from tower_tui.repo.repository import Repository
    from tower_tui.repo.worktrees.per_ticket import Worktrees

    try:
        kept = Worktrees(Repository(root)).kept()
    except TowerError as error:
        return [{"path": str(root), "ticket": None, "why": f"if there is one (git cannot say: {error})"}]
    at_work = {job.ticket for job in state.jobs.values() if job.attempt and job.attempt.ended is None}
    return [{"path": str(it.path), "ticket": it.ticket, "why": it.why} for it in kept if it.ticket not in at_work]
