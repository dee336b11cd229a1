"""`list`, `plan`, `new` and `check`."""

import json

import pytest

from tower_tui.cli import main


def test_list_gives_every_record_and_names_the_one_that_cannot_be_read(office):
    office.plan("—")
    office.ticket(
        "T0002", "DONE", "- 建議另開工單處理快取\n", depends_on="[T0001]", renew_count=2, title='"a \\e[2J b"'
    )
    office.ticket("T0003", "SOON")
    (office.orders / "_archive").mkdir()
    office.file("T0002").path.rename(office.orders / "_archive/T0002-brew.md")
    records = {each["id"]: each for each in json.loads(office.do("list", "--json"))}
    assert (
        records["T0002"].items()
        >= {
            "path": "_ct-workorders/_archive/T0002-brew.md",
            "kind": "ticket",
            "status": "DONE",
            "plan": "PLAN-001",
            "renew_count": 2,
            "depends_on": ["T0001"],
            "archived": True,
            "suggestions": ["- 建議另開工單處理快取"],
        }.items()
    )
    assert records["PLAN-001"]["kind"] == "plan" and records["T0003"]["status"] == "INVALID"
    text = office.do("list")
    assert len(text.splitlines()) == 5 and records["T0003"]["problem"][:20] in text and "\x1b" not in text


def test_plan_shows_the_table_and_its_problem_and_changes_nothing(office):
    office.plan("—", "1, T0090", "when ready")
    before, shown = office.contents(), json.loads(office.do("plan", "PLAN-001", "--json"))
    assert [(row["number"], row["ticket"], row["depends_on"]) for row in shown["rows"]] == [
        (1, "T0001", []),
        (2, "T0002", [1, "T0090"]),
        (3, "T0003", None),
    ]
    assert shown["source"] == "_ct-workorders/PLAN-001-tea.md" and shown["problem"]
    assert "? when ready" in office.do("plan", "PLAN-001") and office.contents() == before


def test_plan_shows_a_proposal_where_there_is_no_table(office):
    office.bare_plan()
    office.ticket("T0001")
    shown = json.loads(office.do("plan", "PLAN-001", "--json"))
    assert (shown["source"], shown["rows"], shown["problem"]) == (None, [], "no-research")
    assert [row["ticket"] for row in shown["proposal"]] == ["T0001"] and "--adopt" in office.do("plan", "PLAN-001")


def test_the_project_is_found_from_below_or_from_a_workers_environment(office, monkeypatch, capsys):
    office.plan("—")
    monkeypatch.chdir(office.orders)
    assert main(["list"]) == 0
    monkeypatch.chdir(office.stage)
    monkeypatch.setenv("TOWER_PROJECT", str(office.root))
    assert main(["list"]) == 0 and capsys.readouterr().out.count("T0001") == 2


def test_new_makes_a_plan_that_check_passes(office):
    office.orders.rmdir()
    office.write("tasks.md", "\ufeff# Tea\r\n\r\n- Boil\r\n- Pour\r\n")
    assert office.do("new", "Tea", "--from", str(office.root / "tasks.md")).count("Wrote _ct-workorders/") == 3
    assert "Nothing would stop a run" in office.do("check", "PLAN-001", "--worker-cmd", office.worker_cmd)
    assert "no tickets yet" in office.do("new", "Coffee") and office.file("PLAN-002")


def test_new_from_a_file_that_is_missing_makes_nothing(office):
    office.orders.rmdir()
    assert "tasks.md" in office.refuses("new", "Tea", "--from", str(office.root / "tasks.md"))


@pytest.mark.parametrize(
    ("needs", "flags", "cause"),
    [
        ("when ready", [], "PLAN-001-tea.md:12"),
        ("2", [], "PLAN-001-tea.md:12"),
        ("T0090", [], "can never start"),
        ("1", ["--isolate"], "not a git repository"),
        ("1", ["--theme", "plaid"], "no theme 'plaid'"),
        ("1", ["--countdown", "0.5"], "at least 1"),
        ("1", ["--verify-cmd", "no-such-test"], "`no-such-test` is not on PATH"),
        ("1", ["--worker-cmd", "no-such-worker"], "`no-such-worker` is not on PATH"),
        ("1", ["--backend", "bat"], "cannot take --worker-cmd"),
    ],
)
def test_check_names_what_would_stop_a_run_and_changes_nothing(office, needs, flags, cause):
    office.plan("—", needs)
    before, checked = office.contents(), office.command("check", "PLAN-001", "--worker-cmd", office.worker_cmd, *flags)
    [error] = [line for line in checked.out.splitlines() if line.startswith("error")]
    assert checked.code == 1 and cause in error and office.contents() == before


def test_check_warns_of_what_a_run_would_survive(office):
    office.plan("—")
    office.ticket("T0001", "FAILED")
    office.configure(yolo_max_retries="many")
    text = office.do("check", "PLAN-001", "--worker-cmd", office.worker_cmd)
    assert "_tower-config.yaml:1" in text and "T0001-brew.md: is FAILED" in text


def test_check_warns_that_an_isolated_ticket_without_files_cannot_merge_by_itself(office):
    office.plan("—", "—")
    office.ticket("T0002", affects_files="[]")
    office.put_under_git()
    text = office.do("check", "PLAN-001", "--worker-cmd", office.worker_cmd, "--isolate")
    assert "T0002-brew.md: has no `affects_files`" in text and "T0001-brew.md" not in text


def test_check_passes_a_proposal_only_with_adopt(office):
    office.bare_plan()
    office.ticket("T0001")
    words = ["check", "PLAN-001", "--worker-cmd", office.worker_cmd]
    assert (office.command(*words).code, office.command(*words, "--adopt").code) == (1, 0)


def test_list_filters_by_plan_status_and_kind(office):
    office.plan("—", "1")
    office.ticket("T0002", "IN_PROGRESS")
    office.ticket("T0003", "DONE", project="null")

    def ids(*flags):
        return [each["id"] for each in json.loads(office.do("list", "--json", *flags))]

    assert ids("--plan", "1") == ["T0001", "T0002"]
    assert ids("--status", "in-progress,DONE") == ["PLAN-001", "T0002", "T0003"]
    assert ids("--status", "IN_PROGRESS", "--kind", "Ticket") == ["T0002"]
    assert "pending" in office.refuses("list", "--status", "soon").lower()
    assert "PLAN-001" in office.refuses("list", "--plan", "9")
