"""When the review opens, what it shows, and what its keys do."""

from dataclasses import replace

from textual import events

from tests.ui.dashboard_driver import SMALL, dashboard, logged, with_run, with_state
from tests.ui.fake_session import FakeSession, decision, log_entry, snapshot
from tower_tui.model import merge_log, run_log
from tower_tui.model.decision_kinds import AboutAssumption, By, DecisionKind, Problem, Reason
from tower_tui.model.decisions import Action, Decision, Label, Option
from tower_tui.model.events import Answer, MarkSeen, RenewTicket, Undo
from tower_tui.model.merge import Merge, Stage
from tower_tui.model.proof import Flaky, NewTestsTried, Proof
from tower_tui.model.state import Phase

FAILED = decision("failed", "failed", "T0045", id="3")
DIFFSTAT = " shop/model.py | 9 +++++++--\n 1 file changed, 7 insertions(+), 2 deletions(-)"


def morning(*decisions):
    """T0041 and its dependant T0042 are merged, T0043 was done in place, and none has been seen."""
    base = snapshot(*decisions, log=())
    jobs = {**base.state.jobs}
    del jobs["T0044"], jobs["T0045"]
    for ticket in ("T0041", "T0042"):
        jobs[ticket] = replace(jobs[ticket], merge=Merge("main", Stage.TIDIED))
    merged = {"commit": "3b7e90c1d2", "target": "main", "by": By.TOWER, "verified": True}
    records = {**base.view.records, "T0041": replace(base.view.records["T0041"], affects_files=("shop/",))}
    return logged(
        with_state(replace(base, view=replace(base.view, records=records)), jobs=jobs),
        log_entry(run_log.Tested, 0, ticket="T0043", passed=True),
        log_entry(run_log.Repaired, 1, ticket="T0041", cause=Problem.UNCOMMITTED, count=1),
        log_entry(
            run_log.TakenIn, 2, ticket="T0041", status="DONE", cue=run_log.Cue.REPORT, notes="", summary="Added it."
        ),
        log_entry(run_log.Reviewed, 3, ticket="T0041", approved=True, findings="Reads well."),
        log_entry(merge_log.Merged, 4, ticket="T0041", diffstat=DIFFSTAT, extra_files=("CHANGELOG.md",), **merged),
        log_entry(merge_log.Merged, 5, ticket="T0042", **merged),
    )


async def test_on_returning_a_pause_comes_first_then_the_review_which_lists_the_other_decisions():
    async with dashboard(FakeSession(morning(decision(), FAILED)), SMALL) as screen:
        await screen.shows("YOLO PAUSED")
        await screen.publish(morning(FAILED))
        await screen.shows("Review of PLAN-007", "Waiting for you", "Ticket failed", "The export hangs")
        await screen.press("enter", "d", "enter")
        assert screen.session.sent == [Answer("3", "D")] and screen.dialogs == ["ReviewScreen"]
        await screen.press("escape")
        assert screen.dialogs == []


async def test_it_opens_when_the_night_ends_in_place_of_a_decision_that_was_left_on_show():
    night = replace(morning(FAILED), policy=replace(snapshot().policy, unattended=True))
    async with dashboard(FakeSession(snapshot()), SMALL) as screen:
        await screen.publish(night)
        await screen.until(lambda: screen.dialogs == ["DecisionDialog"])
        await screen.publish(replace(night, needs_person=True))
        await screen.until(lambda: screen.dialogs == ["ReviewScreen"])


async def test_closing_the_plan_is_asked_after_the_review():
    async with dashboard(FakeSession(snapshot()), SMALL) as screen:
        await screen.publish(with_run(morning(decision("close-plan", "complete", None)), complete=True))
        await screen.shows("Review of PLAN-007", "all tickets are done")
        await screen.press("escape")
        await screen.until(lambda: screen.dialogs == ["DecisionDialog"])


async def test_a_ticket_shows_its_facts_and_its_diff_and_is_marked_as_seen():
    async with dashboard(FakeSession(morning())) as screen:
        await screen.shows("+7 -2 ↻1", "extra files", "Added it.", "passed", "approved · Reads well.", "not committed")
        await screen.shows("CHANGELOG.md", "shop/model.py | 9", "0 of 3 seen")
        await screen.press("f")
        await screen.shows("+new line")
        assert "next file" not in screen.text()
        await screen.press("escape", "m", "m")
        assert screen.session.sent == [MarkSeen("T0041"), MarkSeen("T0042")]
        await screen.publish(logged(morning(), log_entry(run_log.Seen, 9, ticket="T0041", seen=True)))
        await screen.shows("1 of 3 seen")


async def test_a_ticket_whose_task_only_mentions_files_has_no_extra_ones():
    night = morning()
    mentions = replace(night.view.records["T0041"], mentioned_files=("shop/",))
    night = replace(night, view=replace(night.view, records={**night.view.records, "T0041": mentions}))
    async with dashboard(FakeSession(night)) as screen:
        await screen.shows("Added it.")
        assert "xtra files" not in screen.text()


async def test_going_back_to_the_top_brings_its_heading_back():
    many = [replace(FAILED, id=str(number)) for number in range(12)]
    async with dashboard(FakeSession(morning(*many)), SMALL) as screen:
        await screen.shows("Waiting for you")
        await screen.press("end")
        await screen.until(lambda: "Waiting for you" not in screen.text())
        await screen.press("home")
        await screen.shows("Waiting for you")


async def test_rejecting_names_the_dependants_asks_and_takes_a_comment():
    async with dashboard(FakeSession(morning()), SMALL) as screen:
        await screen.shows("Added it.")
        await screen.press("u", "enter")
        await screen.shows("built on it", "T0042  CSV writer")
        assert screen.session.sent == []
        await screen.press("a", "enter")
        screen.app.post_message(events.Paste("Use tabs"))
        await screen.shows("Use tabs")
        await screen.press("enter")
        await screen.until(lambda: screen.dialogs == ["ReviewScreen"])
        await screen.press("down", "down", "u", "enter")
        await screen.until(lambda: screen.session.sent == [Undo("T0041", "Use tabs", alone=True), RenewTicket("T0043")])


async def test_what_is_wrong_shows_on_the_smallest_screen_without_scrolling():
    facts = {Label.FILE: "T0043.md", Label.STATUS: "BLOCKED", Label.NOTES: "### Problems\nI need the key."}
    async with dashboard(FakeSession(morning(decision("failed", "blocked", "T0043", facts))), SMALL) as screen:
        await screen.shows("Waiting for you", "I need the key.")


async def test_a_merge_that_waits_shows_its_objection_once_and_leaves_the_hashes_to_the_dialog():
    waiting = morning(decision("E", "out-of-scope", "T0043"))
    jobs = {**waiting.state.jobs, "T0043": replace(waiting.state.jobs["T0043"], phase=Phase.MERGING)}
    waiting = replace(with_state(waiting, jobs=jobs), policy=replace(waiting.policy, unattended=True))
    async with dashboard(FakeSession(waiting)) as screen:
        await screen.shows("Waiting for you", "Extra files  shop/settings.py")
        assert screen.text().count("Extra files  shop/") == screen.text().count("3 files changed") == 1
        assert "Parents" not in screen.text()
        await screen.press("enter")
        await screen.shows("Parents")


async def test_a_follow_up_is_not_repeated_as_a_note():
    notes = "### Follow-ups\n- **Follow-up**: Cache it"
    shown = logged(
        morning(), log_entry(run_log.TakenIn, 9, ticket="T0041", status="DONE", cue=run_log.Cue.REPORT, notes=notes)
    )
    shown = replace(shown, view=replace(shown.view, suggestions={"T0041": ("Cache it",)}))
    async with dashboard(FakeSession(shown)) as screen:
        await screen.shows("Review of PLAN-007", "Suggests", "Cache it")
        assert "Follow-up" not in screen.text()


async def test_watch_opens_it_only_when_asked_and_changes_nothing():
    async with dashboard(FakeSession(morning(), read_only=True), SMALL) as screen:
        assert screen.dialogs == []
        await screen.press("h")
        await screen.shows("Added it.")
        await screen.press("m", "u")
        assert screen.dialogs == ["ReviewScreen"] and screen.session.sent == []


async def test_a_run_that_ends_under_the_review_does_not_open_it_a_second_time():
    async with dashboard(FakeSession(morning()), SMALL) as screen:
        await screen.shows("Added it.")
        await screen.publish(with_run(morning(), complete=True))
        await screen.press("escape")
        await screen.shows("h to review")
        assert screen.dialogs == []


def risky():
    """T0042 changed what a test expects, and T0043 was not tested."""
    proof = {"commit": "3b7e90c1d2", "verified": True, "passed": 26, "passed_before": 24, "output_file": "out.txt"}
    return logged(
        morning(),
        log_entry(Proof, 6, ticket="T0042", changed_expectations=("test_total",), changes_file="tests.diff", **proof),
        log_entry(merge_log.Merged, 7, ticket="T0042", commit="3b7e90c1d2", target="main", by=By.TOWER, verified=True),
        log_entry(Flaky, 7, ticket="T0042", tests=("test_clock",), own_tests=("test_clock",)),
        log_entry(NewTestsTried, 8, ticket="T0042", fail_without_code=False),
        log_entry(run_log.Dispatched, 9, ticket="T0043", row=3, by=By.TOWER),
    )


async def test_risks_come_first_with_whole_marks_and_one_key_marks_only_the_rest_as_seen(tmp_path):
    (tmp_path / "tests.diff").write_text("-assert total == 3\n+assert total == 4\n")
    session = FakeSession(risky())
    session.root = tmp_path
    async with dashboard(session) as screen:
        await screen.shows("changes what a test expects, new tests prove nothing, makes tests flaky", "24 → 26 passed")
        order = ["Changed what the tests expect", "T0042  CSV", "Not proved by the tests", "T0043", "The rest", "T0041"]
        listed = screen.text(screen.app.screen.body)
        assert sorted(order, key=listed.index) == order
        await screen.press("t")
        await screen.shows("-assert total == 3", "+assert total == 4")
        await screen.press("escape", "o")
        await screen.shows("out.txt cannot be read")
        await screen.press("escape", "e")
        assert session.sent == [MarkSeen("T0041")]


async def test_an_assumption_is_confirmed_by_one_key_and_another_opens_its_options():
    about = AboutAssumption("Q-1", "Dates in ISO form?", (("A", "Local"), ("B", "ISO")), "B")
    options = (Option("A", Action.OVERRULE, "Local" + ", day first" * 7), Option("B", Action.CONFIRM, "ISO"))
    assumed = Decision("7", DecisionKind.ASSUMPTION, Reason.ASSUMED, "T0042", options, (), 0, parked=True, about=about)
    async with dashboard(FakeSession(morning(assumed)), SMALL) as screen:
        await screen.shows("1 assumed", "T0042  Dates in ISO form?", "→ [B] ISO", "[A] Local")
        await screen.press("n")
        await screen.shows("day first, day first", "Undoes T0042")
        await screen.press("escape", "y")
        assert screen.session.sent == [Answer("7", "B")]
