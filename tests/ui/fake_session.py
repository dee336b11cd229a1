"""A session with no tower behind it, and snapshots like those of a real run."""

import time
from dataclasses import replace
from pathlib import Path

from tower_tui.engine.review.build import build_review
from tower_tui.engine.snapshot import PlanSummary, Preview, Snapshot
from tower_tui.errors import TowerError
from tower_tui.model import run_log
from tower_tui.model.counters import Counters
from tower_tui.model.decision_kinds import By, DecisionKind, Reason
from tower_tui.model.decisions import TABLE_REASONS, Action, Decision, Evidence, Label, Option, menu
from tower_tui.model.ids import kind_of
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.merge_log import Merged
from tower_tui.model.modes import Mode
from tower_tui.model.plan_view import PlanView, Row
from tower_tui.model.policy import Policy
from tower_tui.model.records import Record
from tower_tui.model.row_status import RowState, RowStatus
from tower_tui.model.run_log import Cue
from tower_tui.model.state import Attempt, Job, Phase, Run, State
from tower_tui.model.workers import Presence, WorkerStatus
from tower_tui.model.world import World
from tower_tui.workers.backend import BackendStatus

PLAN = "PLAN-007"
BEGAN = 1_792_000_000.0
NOW = BEGAN + 1500
HOSTILE = "[bold red]甲[/] [/nope] [@click=app.quit]x[/] \x1b[31mred\x1b]0;title\x07 {0} \\[ " + "long" * 3000

# title, needs, status, place, began, ended
_ROWS = (
    ("Export model", (), "DONE", RowState.MERGED, 0, 362),
    ("CSV writer", (1,), "DONE", RowState.MERGED, 380, 967),
    ("下載路由與權限檢查", (1,), "DONE", RowState.DONE, 381, 631),
    ("Streaming", (2,), "IN_PROGRESS", RowState.RUNNING, 1289, None),
    ("Settings page", (3,), "IN_PROGRESS", RowState.WAITING, 1290, None),
    ("Docs", (4, 5), "PENDING", RowState.NEEDS, None, None),
)

_NOTES = "### 遭遇問題\nThe export hangs on orders with no lines.\n### 後續建議\nGuard against an empty page."
_MERGE = {
    Label.TARGET: "main 3b7e90c1d2a4f5e6b7c8d9e0f1a2b3c4d5e6f708",
    Label.COMMIT: "9f2c41d7a0b35e8c6d14f7a92b0c3e5d8a716f40",
    Label.PARENTS: "3b7e90c1d2a4f5e6b7c8d9e0f1a2b3c4d5e6f708\nc41a88e2f0d19b7a6c5e4d3f2a1b0c9d8e7f6a5b",
    Label.HEAD: "c41a88e2f0d19b7a6c5e4d3f2a1b0c9d8e7f6a5b",
    Label.DIFFSTAT: " shop/export.py       | 48 ++++++++++++++--\n shop/settings.py     |  3 +\n"
    " tests/test_export.py | 31 ++++++++++\n 3 files changed, 77 insertions(+), 5 deletions(-)",
}
# By reason, or else by kind.
_EVIDENCE = {
    "A": {Label.MESSAGE: "T0044 搞定了"},
    "status-mismatch": {Label.MESSAGE: "T0044 完成", Label.STATUS: "IN_PROGRESS"},
    "worker-lost": {Label.STATUS: "IN_PROGRESS", Label.WORKER: "exit code 1: usage limit reached"},
    "launch-failed": {Label.ERROR: "claude: command not found"},
    "table": {Label.ROW: "7 Load test", Label.FILE: "_ct-workorders/T0040-research.md:58"},
    "B-1": {Label.RENEWS: "3/3", Label.STATUS: "FAILED", Label.NOTES: _NOTES},
    "B-2": {Label.FAILURES: "T0042 T0043 T0044"},
    "C": {Label.SUGGESTION: "- 建議另開工單處理快取"},
    "E": _MERGE,
    "out-of-scope": {**_MERGE, Label.OUT_OF_SCOPE: "shop/settings.py"},
    "not-green": {**_MERGE, Label.TESTS: "FAILED tests/test_export.py::test_empty_order\n1 failed, 25 passed in 1.9s"},
    "sha-mismatch": {**_MERGE, Label.VALIDATED: "77d0e3a9b1c2d3e4f5a6b7c8d9e0f1a2b3c4d5e6"},
    "ff-refused": {**_MERGE, Label.UNCOMMITTED: "shop/export.py"},
    "permission": {Label.REQUEST: "Bash: npm install left-pad", Label.THE_LIKE: "Bash(npm install:*)"},
    "foreign": {Label.STATUS: "IN_PROGRESS"},
    "stalled": {Label.QUIET: "20"},
    "question": {Label.QUESTION: "Which delimiter should the export use?", Label.RECOMMENDED: "A"},
    "failed": {Label.STATUS: "FAILED", Label.NOTES: _NOTES},
    "partial": {Label.STATUS: "PARTIAL", Label.NOTES: _NOTES},
    "intake": {Label.STATUS: "DONE", Label.NOTES: _NOTES},
}
_QUESTION_OPTIONS = (
    Option("A", Action.CHOOSE, "Comma, as RFC 4180 says"),
    Option("B", Action.CHOOSE, "Semicolon, for European spreadsheets"),
    Option("C", Action.FREE_TEXT),
)


def record(record_id, title="", status="PENDING", **fields):
    fields = {"plan": None if record_id.startswith("PLAN") else PLAN, **fields}
    return Record(record_id, kind_of(record_id), f"_ct-workorders/{record_id}.md", status, title, **fields)


def row(number, ticket, title="", needs=(), **fields):
    cell = ", ".join(map(str, needs or ())) or "—"
    return Row(number, f"{ticket or ''} {title}".strip(), ticket, needs, **{"needs_cell": cell, **fields})


def decision(kind="C", reason="suggestion", ticket="T0044", evidence=None, **fields):
    """An open decision with its real menu. `evidence` maps labels to text."""
    if evidence is None:
        evidence = _EVIDENCE.get("table" if reason in TABLE_REASONS else reason) or _EVIDENCE.get(kind, {})
    kind, reason = DecisionKind(kind), Reason(reason)
    defaults = {"id": "1", "options": menu(kind, reason) or _QUESTION_OPTIONS, "raised": NOW - 90}
    facts = tuple(Evidence(label, text) for label, text in evidence.items())
    return Decision(kind=kind, reason=reason, ticket=ticket, evidence=facts, **{**defaults, **fields})


def log_entry(fact, seconds, **fields):
    return LogEntry(fact(**fields), BEGAN + seconds)


def job(ticket, *spans, **fields):
    """A job with one attempt for each (began, ended) in seconds since BEGAN. An attempt that runs ends at None."""
    attempts = tuple(
        Attempt(f"{ticket}-{count}", "process", BEGAN + began, count)
        if ended is None
        else Attempt(f"{ticket}-{count}", "process", BEGAN + began, count, ended=BEGAN + ended, outcome="DONE")
        for count, (began, ended) in enumerate(spans)
    )
    phase = Phase.RUNNING if attempts[-1].ended is None else Phase.DONE
    return Job(ticket, **{"phase": phase, "attempts": attempts, "outcome": attempts[-1].outcome, **fields})


def snapshot(*decisions, mode=Mode.YOLO, **fields):
    """A run of seven rows, 25 minutes in: three are finished, two run, one waits and one has no ticket."""
    rows, records, row_statuses, jobs = [], {}, [], {}
    for number, (title, needs, status, place, began, ended) in enumerate(_ROWS, 1):
        ticket = f"T{40 + number:04}"
        rows.append(row(number, ticket, title, needs))
        records[ticket] = record(ticket, title, status)
        row_statuses.append(
            RowStatus(place, {RowState.NEEDS: ("4", "5"), RowState.WAITING: ("permission",)}.get(place, ()))
        )
        if began is not None:
            jobs[ticket] = job(ticket, (began, ended))
    rows.append(row(7, None, "Load test", (6,)))
    row_statuses.append(RowStatus(RowState.NO_TICKET))
    counters = Counters(dispatched=5, questions=1, breakpoints={"A": 0, "B": 0, "C": 1, "D": 1, "E": 2})
    run = Run(mode, began=BEGAN, ended=None, target="main", counters=counters)
    workers = {f"{ticket}-0": WorkerStatus(Presence.ALIVE, NOW, title=ticket) for ticket in ("T0044", "T0045")}
    plan = record(PLAN, "CSV export", "IN_PROGRESS")
    built = Snapshot(
        State(PLAN, "salt", run, jobs, decisions),
        PlanView(plan, "_ct-workorders/T0040-research.md", tuple(rows), records=records),
        Policy(parallel=2),
        tuple(row_statuses),
        "flag",
        _log(),
        backend_status=BackendStatus(workers),
    )
    return replace(built, **fields)


def with_rows(base, rows, **view_fields):
    """`base` with another table, in which every row is ready."""
    named = (*rows, *(view_fields.get("proposal") or ()))
    records = {each.ticket: record(each.ticket, each.title.partition(" ")[2]) for each in named if each.ticket}
    view = replace(base.view, **{"rows": tuple(rows), "records": records, **view_fields})
    return replace(base, view=view, row_statuses=tuple(RowStatus(RowState.READY) for _ in rows))


def _log():
    about = {"id": "0", "kind": DecisionKind.C, "reason": Reason.SUGGESTION, "ticket": "T0042"}
    asked = {"question": "Q-1", "asked": "Quote every field?", "answer": "A Only where needed"}
    return (
        log_entry(run_log.RunStarted, 0, plan=PLAN, mode=Mode.YOLO),
        log_entry(run_log.YoloBegan, 0, plan=PLAN),
        log_entry(run_log.Dispatched, 0, ticket="T0041", row=1, by=By.TOWER),
        log_entry(run_log.TakenIn, 362, ticket="T0041", status="DONE", cue=Cue.REPORT, notes=""),
        log_entry(Merged, 378, ticket="T0041", commit="3b7e90c1d2a4f5e6", target="main", by=By.TOWER),
        log_entry(run_log.Dispatched, 380, ticket="T0042", row=2, by=By.TOWER),
        log_entry(run_log.Dispatched, 381, ticket="T0043", row=3, by=By.TOWER),
        log_entry(run_log.Answered, 500, ticket="T0042", by=By.TOWER, **asked),
        log_entry(run_log.TakenIn, 631, ticket="T0043", status="DONE", cue=Cue.REPORT, notes=""),
        log_entry(run_log.TakenIn, 967, ticket="T0042", status="DONE", cue=Cue.REPORT, notes=""),
        log_entry(
            run_log.DecisionRaised, 967, options=("A", "B", "C"), again=False, text="suggestion: 建議另開工單", **about
        ),
        log_entry(run_log.Resolved, 1270, option="C", action=Action.IGNORE, by=By.OPERATOR, **about),
        log_entry(Merged, 1287, ticket="T0042", commit="9f2c41d7a0b35e8c", target="main", by=By.TOWER),
        log_entry(run_log.Dispatched, 1289, ticket="T0044", row=4, by=By.TOWER),
        log_entry(run_log.Dispatched, 1290, ticket="T0045", row=5, by=By.TOWER),
        log_entry(run_log.Waiting, 1435, ticket="T0045", reason="permission", title="T0045", words=""),
        *(log_entry(run_log.Seen, 1440, ticket=ticket, seen=True) for ticket in ("T0041", "T0042", "T0043")),
    )


class FakeSession:
    """Records what is asked of it. A method that is named in `errors` raises that message."""

    def __init__(self, first=None, *, first_plan=PLAN, read_only=False, root=Path("shop")):
        self.root = root
        self.read_only = read_only
        self.first_plan = first_plan
        self.snapshot = first or snapshot()
        self.confirms_first = self.attached = self.can_detach = False
        self.detached = self.was_shut_down = False
        self.found, self.queued = [], []
        self.previewed = {}  # further fields of the preview
        self.sent = []
        self.opened = []
        self.written = []
        self.closed = False
        self.errors = {}
        self.summaries = [
            PlanSummary(record("PLAN-003", "Checkout", "DONE"), 4, 4),
            PlanSummary(self.snapshot.view.plan, 3, 7),
            PlanSummary(record("PLAN-008", "會員點數", "PLANNED"), 0, 0),
        ]
        self.obstacle = None
        self.spare_tickets = [record("T0050", "Load test of the export"), record("T0051", "Tidy up", plan=None)]
        self.outputs = {}  # lines, by ticket
        self.texts = {}  # file contents, by ID
        self.attach = None
        self.diff_text = "diff --git a/x.py b/x.py\n--- a/x.py\n+++ b/x.py\n@@ -1 +1 @@\n-old line\n+new line\n"
        self._publish = None

    def publish(self, new):
        self.snapshot = new
        self._publish(new)

    def _check(self, method):
        if method in self.errors:
            raise TowerError(self.errors[method])

    def plans(self, counted=True):
        self._check("plans")
        return self.summaries if counted else [replace(each, done=0, total=0) for each in self.summaries]

    def found_plans(self):
        return self.found

    def import_plan(self, path):
        self._check("import_plan")
        return PLAN

    def queue(self, plan):
        self.queued.append(plan)

    def review(self):
        self._check("review")
        shown = self.snapshot
        return build_review(shown.state, World(time.time(), shown.view, shown.policy), shown.log)

    def detach(self):
        self.detached = True

    def shut_down(self):
        self.was_shut_down = True

    def preview(self, plan):
        self._check("preview")
        return Preview(self.snapshot.view, Mode.ASK, "claude -p {prompt}", "main", self.obstacle, **self.previewed)

    def open(self, plan, publish, mode=None):
        self._check("open")
        self.opened.append((plan, mode))
        self._publish = publish
        publish(self.snapshot)

    def send(self, request):
        self.sent.append(request)

    def output(self, worker):
        self._check("output")
        return self.outputs.get(worker.ticket, ["$ pytest -q", "." * 26, "26 passed in 1.9s"])

    def attach_command(self, worker):
        self._check("attach_command")
        return self.attach

    def manual_command(self, ticket):
        self._check("manual_command")
        return f'claude "/ct-exec {ticket}"'

    def read(self, wanted):
        self._check("read")
        usual = f"# {wanted.id} {wanted.title}\n\n## 任務指令\n\nStream the rows.\n\n## 回報區\n\n{_NOTES}\n"
        return self.texts.get(wanted.id, usual)

    def diff(self, ticket):
        self._check("diff")
        return self.diff_text

    def tickets(self):
        self._check("tickets")
        return [*self.snapshot.view.records.values(), *self.spare_tickets]

    def write_ticket(self, title, instructions, files=()):
        self._check("write_ticket")
        self.written.append((title, instructions, *files))
        self.spare_tickets.append(record(f"T{59 + len(self.written):04}", title))
        return self.spare_tickets[-1]

    def close(self):
        self.closed = True
