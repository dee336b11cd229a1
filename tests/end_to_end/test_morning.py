"""`report`, `show` and the commands that steer one ticket."""

import io
import json

from tests.end_to_end.office import PLAN, python
from tests.end_to_end.towers import until

TESTS = "import pathlib, sys; sys.exit(any('broken' in each.read_text() for each in pathlib.Path().glob('*.txt')))"
NIGHT = ("--overnight", "--verify-cmd", python(TESTS))


def rows(office, *words):
    return {row["ticket"]: row for row in json.loads(office.do("report", "--json", *words))["rows"]}


def test_the_report_says_in_plain_words_what_a_night_left(office):
    office.plan("—", "—", "2", "—")
    office.cast("T0001", {"status": None}, {"writes": {"T0001.txt": "tea\n", "change_log.md": "tea\n"}})
    office.cast("T0002", writes={"T0002.txt": "broken\n"})
    office.cast("T0004", notes="I suggest opening a separate ticket for @milk.")
    office.put_under_git()
    office.run_to_pause(*NIGHT, "--repairs", "1", "--parallel", "2", "--merge-batch", "1")
    before, found, text = office.contents(), rows(office), office.do("report")

    assert [row["state"] for row in found.values()] == ["merged", "tests failed", "waits for row 2", "merged"]
    assert found["T0001"].items() >= {"repairs": ["worker-lost"], "extra_files": ["change_log.md"]}.items()
    assert [row["tests_passed"] for row in found.values()] == [True, False, None, True]
    assert found["T0001"]["tokens"] is found["T0001"]["cost_usd"] is None
    assert "**T0002: tests failed.** `tower-tui answer" in text and "A Merge anyway" in text and "held" not in text
    assert "Extra files: `change_log.md`" in text and "Repairs: worker lost" in text
    assert text.count("separate ticket") == 1

    pull_request = office.do("report", "--pr")
    assert "The tests passed for every change." in pull_request and "@milk" not in pull_request
    assert "T0002** task: tests failed" in pull_request.partition("## Not in this pull request")[2]

    merged, waiting = office.do("show", "t0001"), json.loads(office.do("show", "T0002", "--json"))
    assert "+tea" in merged and "T0004.txt" not in merged and "Tests: passed" in merged
    assert "+broken" in waiting["diff"] and [each["reason"] for each in waiting["decisions"]] == ["not-green"]
    assert {path: held for path, held in office.contents().items() if ".git" not in path.parts} == {
        path: held for path, held in before.items() if ".git" not in path.parts
    }


def test_a_report_outlasts_a_renew_a_dropped_row_and_a_second_plan(office):
    office.plan("—", "—", "—")
    office.put_under_git()
    office.run(*NIGHT)
    first = rows(office)
    office.do("renew", "T0002", "--text", "Once more")
    office.run(*NIGHT)
    office.write(f"_ct-workorders/{PLAN}-tea.md", office.file(PLAN).read().replace("| 3 | T0003 task | — |\n", ""))
    office.plan("—", plan="PLAN-002", first=4)
    office.run(plan="PLAN-002")

    later = rows(office, PLAN)
    assert list(rows(office)) == ["T0004"] and later["T0001"] == first["T0001"]
    assert later["T0002"]["commits"] == [first["T0002"]["commit"], later["T0002"]["commit"]]
    assert f"| T0003 | Brew t0003 | not in the table (merged) | {first['T0003']['commit'][:10]}" in office.do(
        "report", PLAN
    )
    assert "+attempt 1" in office.do("show", "T0002") and "+attempt 2" in office.do("show", "T0002")
    assert "These have: PLAN-001, PLAN-002" in office.refuses("report", "PLAN-003")
    assert "no ticket T0009" in office.refuses("show", "T0009")


def test_undo_names_the_dependants_and_asks(office, monkeypatch):
    office.plan("—", "1", "—")
    office.put_under_git()
    assert "no merge to take back" in office.refuses("undo", "T0001")
    office.run(*NIGHT)
    for reply in ("", "no\n"):
        monkeypatch.setattr("sys.stdin", io.StringIO(reply))
        declined = office.command("undo", "T0001")
        assert declined.code == 1 and "builds on it: T0002." in declined.err and office.status()["inbox"] == 0
    monkeypatch.setattr("sys.stdin", io.StringIO("ｙ\n"))
    office.do("undo", "T0001")
    office.run_to_pause(*NIGHT)
    found = rows(office)
    assert [bool(row["commit"]) for row in found.values()] == [False, False, True]
    assert found["T0002"]["undone"]["because"] == "T0001" and "+attempt 1" in office.do("show", "T0001")


def test_a_running_worker_is_ended_only_when_the_operator_says_so(office, monkeypatch):
    office.plan("—", "1")
    office.cast("T0001", before_end="never")
    tower = office.start()
    office.reaches("never")
    assert "No worker is running for T0002" in office.command("kill", "T0002").err
    assert "cannot take a message" in office.command("tell", "T0001", "Use", "tabs").err
    monkeypatch.setattr("sys.stdin", io.StringIO())
    assert "pass --yes" in office.command("renew", "T0001", "--text", "Use tabs").err
    assert len(office.live_workers()) == 1 and office.launched() == ["T0001"]

    office.do("renew", "T0001", "--text", "Use tabs", "--yes")
    until(lambda: office.launched() == ["T0001", "T0001"])
    assert "Use tabs" in office.file("T0001").read()
    office.do("kill", "T0001")
    tower.asks("killed")
    assert "T0001: ended by you" in office.do("status")
    office.do("skip", "T0001")
    tower.ends(0)
    assert "1 of 2 rows done, 1 skipped" in office.do("report") and rows(office)["T0001"]["state"] == "skipped"


def test_a_worker_cannot_steer_its_tower(office, monkeypatch):
    office.plan("—")
    monkeypatch.setenv("TOWER_WORKER_DIR", str(office.root / ".tower" / "workers" / "T0001-1"))
    for words in (["skip", "T0001"], ["undo", "T0001", "--yes"], ["answer", "1", "A"], ["resume"], ["shutdown"]):
        assert "is for the operator" in office.refuses(*words)


def test_a_stop_word_is_read_in_the_encoding_of_standard_input(office):
    office.env["PYTHONIOENCODING"] = "cp950"
    tower = office.start_with_a_worker_at_work("—")
    tower.type("停\r\n".encode("cp950"))
    assert tower.tells("interrupted")["hold"] == "stopped" and not tower.decisions()


def test_a_plan_is_no_longer_complete_once_its_merge_is_reverted(office):
    office.plan("—")
    office.put_under_git()
    office.run(*NIGHT)
    office.git("revert", "--no-edit", "--mainline", "1", rows(office)["T0001"]["commit"])
    office.run_to_pause(*NIGHT).asks("target", "merge-gone")
    text = office.do("report")
    assert not office.status()["complete"] and "; complete" not in text and "T0001: merge is gone" in text


def test_an_undo_waits_for_its_own_plan(office):
    office.plan("—", isolation="worktree")
    office.plan("—", plan="PLAN-002", first=2)
    office.put_under_git()
    office.run()
    office.run(plan="PLAN-002")
    office.do("undo", "T0001", "--yes")
    assert "PLAN-001 still has" in office.start(plan="PLAN-002").ends(1).errors
    assert office.start("--exit-on-pause").ends(3).tells("undone")["ticket"] == "T0001"


def test_a_report_says_that_the_target_has_changed_since(office):
    office.plan("—", isolation="worktree")
    office.put_under_git()
    office.run()
    assert "has changed since" not in office.do("report")
    office.git("revert", "-m1", "--no-edit", office.git("rev-list", "-1", "--merges", "main"))
    assert "main has changed since" in office.do("report", "--pr")
