"""What the report makes of entries that a scripted worker cannot easily cause."""

from dataclasses import replace

import pytest

from tower_tui.cli import main, show
from tower_tui.cli.report_json import review_json
from tower_tui.cli.report_markdown import morning_report, pull_request
from tower_tui.engine.review.build import build_review
from tower_tui.model import merge_log, run_log
from tower_tui.model.decision_kinds import By, DecisionKind, Reason
from tower_tui.model.ids import Kind
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.plan_view import PlanView, Row
from tower_tui.model.records import Record
from tower_tui.model.state import Attempt, Job, Phase, State
from tower_tui.model.workers import Usage
from tower_tui.model.world import World

NOW = 1_800_000_000
MERGED = merge_log.Merged("T1", "a" * 40, "main", By.TOWER, changed_tests=("test_old.py",), protected_files=(".env",))


def review_of(*facts, jobs=()):
    plan, ticket = Record("PLAN-001", Kind.PLAN, "p.md", "IN_PROGRESS"), Record("T1", Kind.TICKET, "t.md", "DONE")
    view = PlanView(plan, rows=(Row(1, "T1 Add parse_size", "T1", ()),), records={"T1": ticket})
    state = State("PLAN-001", "", jobs={job.ticket: job for job in jobs})
    return build_review(state, World(NOW, view), [LogEntry(fact, NOW) for fact in facts])


def test_all_that_is_worth_a_look_is_in_the_report():
    review = review_of(
        run_log.PermissionAnswered("T1", "Bash: curl x", False, By.TOWER),
        run_log.PermissionAnswered("T1", "Bash: make", True, By.OPERATOR),
        run_log.SandboxRefused("T1", "touch /etc/x"),
        run_log.ProcessesEnded("T1", ("npm run dev",)),
        run_log.Reviewed("T1", True, "Tidy."),
        MERGED,
        merge_log.FilesKept("T1", ".tower/kept/T1", ("results.db",), ("dump.bin",)),
        run_log.Changed("T2", run_log.RowChange.REMOVED),
    )
    text = "\n".join(morning_report(review, []))
    for line in (
        "**T1** Add parse_size",
        "Permissions refused: `Bash: curl x`, `touch /etc/x`\n",
        "Left running, and ended: `npm run dev`",
        "Reviewer: approved. Tidy.",
        "Protected files: `.env`",
        "Changed or deleted tests: `test_old.py`",
        "kept in `.tower/kept/T1`: `results.db`",
        "too large to keep: `dump.bin`",
        "Changed while a worker ran: removed from the table",
    ):
        assert line in text
    assert [row.ticket for row in review.dropped] == ["T2"]


def test_a_ticket_that_changed_nothing_is_not_shown_as_proved_work():
    review = review_of(merge_log.NothingToMerge("T1"))
    assert "| changed nothing |" in "\n".join(morning_report(review, []))
    assert "## Tests" not in pull_request(review)


def test_a_merge_that_others_took_away_counts_again_once_it_is_back():
    gone, back = merge_log.MergeGone("T1", "main"), run_log.Withdrawn("1", DecisionKind.TARGET, Reason.MERGE_GONE, "T1")
    assert review_of(MERGED, gone).rows[0].commit is None
    assert review_of(MERGED, gone, back).rows[0].commit == MERGED.commit


def test_a_merge_workers_usage_counts_towards_its_ticket():
    def job(ticket, usage, merges=None):
        return Job(
            ticket, Phase.DONE, (Attempt("key", "process", NOW, usage=usage, ended=NOW),), merge_ticket_for=merges
        )

    found = review_json(review_of(jobs=[job("T1", Usage(100)), job("T9", Usage(20, 0.5), merges="T1")]), [])
    assert [(each["tokens"], each["cost_usd"]) for each in (found, *found["rows"])] == [(120, 0.5)] * 2
    assert found["dropped"] == []


def test_notes_lose_their_suggestions_and_the_heading_above_those():
    notes = "### Problems\nSlow.\n### Follow-ups\n- **Follow-up**: Cache it"
    assert replace(review_of().rows[0], notes=notes, suggestions=("Cache it",)).other_notes == "### Problems\nSlow."


@pytest.mark.parametrize(
    ("facts", "says_not_run"), [((), True), ((MERGED, merge_log.Undone("T1", "b" * 40, "main")), False)]
)
def test_show_claims_only_what_is_known(facts, says_not_run, tmp_path, monkeypatch, capsys):
    """An undo forgets the tests' result, and a worktree may hold files that no diff has."""
    ran = Job("T1", Phase.IDLE, (Attempt("key", "process", NOW, ended=NOW),))
    monkeypatch.setattr(show, "find_summary", lambda *_: ("PLAN-001", review_of(*facts, jobs=[ran]).rows[0]))
    monkeypatch.setattr(show, "ticket_diff", lambda *_: "")
    (tmp_path / "_ct-workorders").mkdir()
    assert main(["show", "T1", "--project", str(tmp_path)]) == 0
    text = capsys.readouterr().out
    assert ("Tests: not run" in text) is says_not_run and "no committed change" in text


def test_new_work_on_a_ticket_is_no_longer_seen():
    seen = run_log.Seen("T1", True)
    assert review_of(MERGED, seen).rows[0].seen
    assert not review_of(MERGED, seen, run_log.Dispatched("T1", 1, By.OPERATOR)).rows[0].seen
