"""What the report makes of entries that a scripted worker cannot easily cause."""

from dataclasses import replace

import pytest

from tests.rules.rig import Rig, apart
from tower_tui.cli import main, show
from tower_tui.cli.pull_request import pull_request
from tower_tui.cli.report_json import review_json
from tower_tui.cli.report_markdown import morning_report
from tower_tui.cli.short_evidence import with_short_output
from tower_tui.engine.review.build import build_review
from tower_tui.engine.review.unseen import awaits_its_morning
from tower_tui.model import merge_log, run_log
from tower_tui.model.assumption_log import Confirmed
from tower_tui.model.decision_kinds import By, DecisionKind, Problem, Reason
from tower_tui.model.decisions import Action, Decision, Evidence, Label
from tower_tui.model.events import Started
from tower_tui.model.git_facts import Candidate
from tower_tui.model.ids import Kind
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.merge import Merge, Stage
from tower_tui.model.modes import Mode
from tower_tui.model.plan_view import PlanView, Row
from tower_tui.model.proof import Flaky, NewTestsTried, Proof
from tower_tui.model.records import Record
from tower_tui.model.rehearsal import Caveat, Rehearsal, RehearsalCaveat, Rehearsed, Trial
from tower_tui.model.state import Attempt, Job, Phase, State
from tower_tui.model.workers import Usage
from tower_tui.model.world import World

NOW = 1_800_000_000
MERGED = merge_log.Merged("T1", "a" * 40, "main", By.TOWER, changed_tests=("test_old.py",), protected_files=(".env",))


def review_of(*facts, jobs=(), **more):
    plan, ticket = Record("PLAN-001", Kind.PLAN, "p.md", "IN_PROGRESS"), Record("T1", Kind.TICKET, "t.md", "DONE")
    view = PlanView(plan, rows=(Row(1, "T1 Add parse_size", "T1", ()),), records={"T1": ticket})
    state = State("PLAN-001", "", jobs={job.ticket: job for job in jobs}, **more)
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
        "Refused: `Bash: curl x`, `touch /etc/x`\n",
        "Left running: now ended: `npm run dev`",
        "Reviewer: approved · Tidy.",
        "Protected files: `.env`",
        "Tests edited: `test_old.py`",
        "kept in `.tower/kept/T1`: `results.db`",
        "too large to keep: `dump.bin`",
        "Row: left the table while a worker ran",
    ):
        assert line in text
    assert [row.ticket for row in review.dropped] == ["T2"]


def test_the_report_names_every_payer_of_the_run():
    rig = Rig(*apart(1))
    for payer in ("A subscription.", "A key.", "A key."):
        rig.send(Started(Mode.YOLO, target="main", who_pays=(payer,)))
    text = "\n".join(morning_report(replace(review_of(), run=rig.state.run), []))
    assert "## Who pays\n\n- A subscription.\n- A key.\n\n" in text


@pytest.mark.parametrize("file", ["whole.log", ""])
def test_test_output_is_cut_only_where_a_file_has_the_rest(file):
    evidence = (Evidence(Label.TESTS, "first\n" + "line\n" * 50 + "last"), Evidence(Label.WHOLE_OUTPUT, file))
    text = with_short_output(Decision("1", DecisionKind.E, Reason.NOT_GREEN, "T1", (), evidence, NOW)).text
    assert "first" in text and ("last" in text) == (not file)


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


@pytest.mark.parametrize(("facts", "says_not_run"), [((), True), ((merge_log.NothingToMerge("T1"),), False)])
def test_show_claims_only_what_is_known(facts, says_not_run, tmp_path, monkeypatch, capsys):
    """No change needs no test, and a worktree may hold files that no diff has."""
    ran = Job("T1", Phase.DONE, (Attempt("key", "process", NOW, ended=NOW),))
    monkeypatch.setattr(show, "find_summary", lambda *_: ("PLAN-001", review_of(*facts, jobs=[ran]).rows[0]))
    monkeypatch.setattr(show, "ticket_diff", lambda *_: "")
    (tmp_path / "_ct-workorders").mkdir()
    assert main(["show", "T1", "--project", str(tmp_path)]) == 0
    text = capsys.readouterr().out
    assert ("Tests: not tested" in text) is says_not_run and "no committed change" in text


def test_new_work_on_a_ticket_is_no_longer_seen():
    seen = run_log.Seen("T1", True)
    assert review_of(MERGED, seen).rows[0].seen
    assert not review_of(MERGED, seen, run_log.Dispatched("T1", 1, By.OPERATOR)).rows[0].seen


GREEN = replace(MERGED, verified=True, changed_tests=(), protected_files=())
PROOF = Proof("T1", GREEN.commit, True, passed=26, passed_before=24, skipped=0, added=2, removed=0, output_file="out")
RED = Proof("T1", "c" * 40, False, failing_tests=("test_total",), output_file="red")
REHEARSED, BLIND = Rehearsed(True, None, "f" * 40, "pytest", 24, 0, 0, 1), RehearsalCaveat(Caveat.PROVES_NOTHING)
ASSUMED = run_log.Answered("T1", "Q-1", "ISO?", "[A] Yes", By.TOWER, assumed=True)
AGAIN = run_log.Dispatched("T1", 1, By.TOWER)


def text_of(report, *facts):
    return "\n".join(report(review_of(*facts)))


@pytest.mark.parametrize(
    ("facts", "claim"),
    [
        (
            (PROOF, GREEN),
            "The tests passed for every change.\n- **T1** Add parse_size\n  - Tests: passed · 24 → 26 passed",
        ),
        ((RED, AGAIN, PROOF, GREEN, AGAIN, RED), "The tests passed for every change."),
        ((replace(GREEN, verified=None),), "Not tested: T1."),
        ((replace(PROOF, verified=None), GREEN), "Not tested: T1."),
        ((Proof("T1", "d" * 40, True, tested_with="T3"), GREEN), "only together with the changes up to T3: T1."),
        ((REHEARSED, BLIND, PROOF, GREEN), "Not tested: T1.\n- The tests prove nothing"),
        ((REHEARSED, BLIND, replace(REHEARSED, command="tox"), PROOF, GREEN), "for every change.\n- **T1**"),
        ((ASSUMED, GREEN), "## Assumptions\n\n- **T1** Add parse_size\n  - Assumed: ISO? → [A] Yes"),
        ((ASSUMED, GREEN, Confirmed("T1", "Q-1", "ISO?", "[A] Yes")), "parse_size\n  - Confirmed: ISO? → [A] Yes\n\n"),
        ((RED, replace(GREEN, verified=False)), "The tests FAILED for T1."),
        ((replace(PROOF, changed_expectations=("test_total",)), GREEN), "passed only as changed by T1."),
        ((replace(PROOF, failed=1), GREEN), "apart from those that failed before, for T1."),
        ((Flaky("T1", ("test_clock",)), PROOF, GREEN), "only at a second try for T1."),
        ((PROOF, GREEN, NewTestsTried("T1", False)), "New tests: also pass without its code"),
    ],
)
def test_a_pull_request_claims_no_more_than_was_run(facts, claim):
    assert claim in text_of(pull_request, *facts)


@pytest.mark.parametrize(("before", "verified"), [((REHEARSED, BLIND), True), ((), None)])
def test_the_middle_of_a_batch_that_proved_nothing_is_unproved_too(before, verified):
    facts = (*before, Proof("T1", "d" * 40, verified, "T3", "out"), GREEN)
    assert "Not tested: T1." in text_of(pull_request, *facts)
    assert "by the tests\n\n- **T1** Add parse_size: not tested: " in "\n".join(morning_report(review_of(*facts), []))


def test_a_pull_request_says_what_was_merged_on_another_branch():
    review = review_of(GREEN)
    for branch, commits in (("main", "(aaaaaaaaaa)"), ("night-2", "(aaaaaaaaaa, merged on main)")):
        assert commits in "\n".join(pull_request(replace(review, run=replace(review.run, target=branch))))


@pytest.mark.parametrize("failure", [RED, run_log.Repaired(ticket="T1", cause=Problem.NOT_GREEN, count=1)])
def test_a_failure_stands_while_the_ticket_is_tried_again(failure):
    assert review_of(failure, AGAIN).rows[0].tests_passed is False


def test_a_refused_undo_leaves_the_merged_ticket_as_passed():
    undoing = Job("T1", Phase.MERGING, merge=Merge("main", Stage.UNDOING, undone_with="T1"))
    refused = run_log.DecisionRaised("1", DecisionKind.UNDO, Reason.NOT_GREEN, "T1", ("A", "B"), "", False)
    assert review_of(PROOF, GREEN, refused, jobs=[undoing]).rows[0].tests_passed is True


@pytest.mark.parametrize(("is_blind", "passed"), [(False, True), (True, None)])
def test_a_held_merge_has_passed_only_tests_that_prove_something(is_blind, passed):
    green = Candidate("c" * 40, (), "b" * 40, None, verified=True)
    held = Job("T1", Phase.MERGING, merge=Merge("main", Stage.ASKING, candidate=green))
    assert review_of(jobs=[held], rehearsal=Rehearsal(trial=Trial(is_blind=is_blind))).rows[0].tests_passed is passed


def test_the_report_leads_with_risk():
    changed = (replace(PROOF, changed_expectations=("test_total",)), GREEN)
    untested = (run_log.Changed("T2", run_log.RowChange.REMOVED), replace(GREEN, ticket="T2", verified=None))
    review = review_of(*changed, *untested, merge_log.TargetMoved("main", "e" * 40))
    text = "\n".join(morning_report(review, []))
    said = [
        "## Waiting",
        "changes what a test expects: `test_total`",
        "**T2**: not tested",
        "main was moved",
        "## Done",
    ]
    assert sorted(said, key=text.index) == said
    assert review_json(review, [])["by_risk"].items() >= {"changed_expectations": ["T1"], "unproved": ["T2"]}.items()


def test_a_ticket_that_declared_no_files_has_no_extra_ones():
    merged = replace(MERGED, extra_files=("shop.py", ".env"))
    declared = Job("T1", Phase.DONE, (Attempt("key", "process", NOW, ended=NOW, scope=("docs/",)),))
    assert review_of(merged).rows[0].extra_files == (".env",)
    assert review_of(merged, jobs=[declared]).rows[0].extra_files == ("shop.py", ".env")


def test_a_night_awaits_its_morning_until_it_is_seen_or_closed():
    def awaits(*facts):
        night = State("PLAN-001", "")
        night = replace(night, run=replace(night.run, mode=Mode.YOLO, complete=True))
        taken_in = run_log.TakenIn(ticket="T1", status="DONE", cue=run_log.Cue.REPORT, notes="")
        return awaits_its_morning(night, [LogEntry(fact, NOW) for fact in (taken_in, *facts)])

    closing = {"kind": DecisionKind.CLOSE_PLAN, "reason": Reason.COMPLETE, "option": "B", "action": Action.NO}
    assert awaits() and not awaits(run_log.Seen("T1", True))
    assert not awaits(run_log.Resolved(id="1", ticket=None, by=By.OPERATOR, **closing))
