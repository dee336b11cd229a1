import json

import pytest

from tower_tui.cli import main
from tower_tui.cli.headless import run_headless
from tower_tui.demo.project import git, make_project
from tower_tui.demo.scenario import PARTS, PLAN, WORDS
from tower_tui.demo.setup import demo_session, stand_in_operator
from tower_tui.engine.settings import Settings


def test_the_demo_meets_what_it_is_to_show_and_leaves_nothing_behind(capsys):
    with demo_session(Settings(headless=True), "en") as session:
        assert run_headless(session, exit_on_pause=False, also=stand_in_operator(session)) == 0
        on_main = git(session.root, "rev-list", "main").split()
        plan = next(session.root.glob("_ct-workorders/PLAN-007-*.md"))
        hostile = plan.read_text(encoding="utf-8").replace("Export model", "<b>*x*</b> \\| [a](b)\x1b[31m")
        plan.write_text(hostile, encoding="utf-8")
        events = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
        main(["report", "--json", "--project", str(session.root)])
        summary = json.loads(capsys.readouterr().out)
        main(["report", "--project", str(session.root)])
        markdown = capsys.readouterr().out
        ticket = next(session.root.glob("_ct-workorders/T0043-*.md")).read_text(encoding="utf-8")

    assert sorted(it["kind"] for it in events if it["event"] == "decision") == ["A", "C", "E", "close-plan"]
    assert [(it["ticket"], it["cause"]) for it in events if it["event"] == "repaired"] == [("T0045", "not-green")]
    assert [it["ticket"] for it in events if it["event"] == "limited"] == ["T0046"]
    assert "--isolate" not in json.dumps(events)
    assert ticket.partition("\n# ")[2].replace("—", "").isascii() and "### Follow-ups" in ticket
    assert not session.root.parent.exists()
    assert [row["ticket"] for row in summary["rows"] if row["commit"] in on_main] == [part.ticket for part in PARTS]
    assert [row["attempts"] for row in summary["rows"]] == [1, 1, 1, 1, 2, 2]
    assert summary["cost_usd"] == pytest.approx(sum(row["cost_usd"] for row in summary["rows"])) and summary["cost_usd"]
    by_itself = {(each["event"], each["ticket"]) for each in summary["decided_by_tower"]}
    assert {("answered", "T0042"), ("merged", "T0041"), ("repaired", "T0045")} <= by_itself
    assert ("merged", "T0044") not in by_itself
    assert [each["kind"] for each in summary["decisions"]] == ["close-plan"]
    assert 0 < summary["seconds"]["critical_path"] <= summary["seconds"]["total"]
    assert "6 of 6 rows done; complete" in markdown
    assert "I suggest opening a separate ticket" in markdown
    assert r"\<b>\*x\*\</b> \| [a]\(b)" in markdown
    assert "\x1b" not in markdown


@pytest.mark.parametrize("language", WORDS)
def test_the_tickets_point_at_their_rows_in_either_language(language, tmp_path, capsys):
    make_project(tmp_path, language)
    main(["plan", PLAN, "--json", "--project", str(tmp_path)])
    assert [row["ticket"] for row in json.loads(capsys.readouterr().out)["proposal"]] == [it.ticket for it in PARTS]


def test_there_is_no_report_before_a_run(tmp_path, capsys):
    (tmp_path / "_ct-workorders").mkdir()
    assert main(["report", "--project", str(tmp_path)]) == 0
    assert "nothing to report" in capsys.readouterr().out
    assert not (tmp_path / ".tower").exists()
