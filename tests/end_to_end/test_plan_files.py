"""`run FILE`, `--tick`, several PLANs and loose tickets, through the command."""

import json
import sys
from contextlib import closing

import pytest

from tests.end_to_end.office import python
from tower_tui.engine.plan_files.session import Agenda, PlanFileSession
from tower_tui.engine.settings import Settings
from tower_tui.system.command_line import join_command

TASKS = "# Tea\r\n- [x] Buy\r\n- [ ] Boil\r\n  Files: a.txt\r\n- [ ] Pour\r\n  Files: a.txt\r\n"
# Adds a line to a.txt. The worker of Pour also ticks its own task.
WORK = """
import os, subprocess, sys
from pathlib import Path
ticket, plan = os.environ["TOWER_TICKET"], Path("tasks.md")
with open("a.txt", "a") as file:
    print(ticket, file=file)
if ticket == "T0003" and plan.exists():
    plan.write_bytes(plan.read_bytes().replace(b"[ ] Pour", b"[x] Pour"))
    subprocess.run(["git", "add", "tasks.md"], check=True)
subprocess.run(["git", "add", "a.txt"], check=True)
subprocess.run(["git", "commit", "-qm", ticket], check=True)
subprocess.run([sys.executable, "-m", "tower_tui", "finish", "done"], check=True)
"""


@pytest.fixture
def shop(office):
    (office.stage / "work.py").write_text(WORK)
    office.worker_cmd = join_command([sys.executable, str(office.stage / "work.py")])
    office.orders.rmdir()
    office.write("tasks.md", TASKS)
    office.put_under_git()
    return office


def test_a_file_runs_is_ticked_and_continues_with_what_was_added(shop):
    flags = ("--isolate", "--tick", "--lang", "en")
    assert shop.run(*flags, plan="tasks.md").decisions() == ["close-plan"]
    assert (shop.root / "tasks.md").read_bytes().decode() == TASKS.replace("[ ]", "[x]")
    assert shop.git("status", "--short") == "M tasks.md" and "## Report" in shop.file("T0002").read()

    shop.write("tasks.md", TASKS.replace("[ ]", "[x]") + "- [ ] Sip\r\n  Files: a.txt\r\n- [x] Wash\r\n")
    assert set(shop.run(*flags, plan="./tasks.md").decisions()) <= {"close-plan"}
    assert shop.read("a.txt").split() == ["T0002", "T0003", "T0004"] and "[x] Sip" in shop.read("tasks.md")
    assert "_ct-workorders" not in shop.git("log", "--stat") + shop.git("status", "--short")


def test_ticks_are_committed_only_with_auto_commit(shop):
    shop.orders.mkdir()
    shop.configure(auto_commit="on")
    shop.write("_ct-workorders/.gitignore", "*.bak\n")
    shop.git("add", "--all")
    shop.git("commit", "-m", "Configure")
    shop.run("--isolate", "--tick", plan="tasks.md")
    assert shop.git("status", "--short") == "" and "[ ]" not in shop.git("show", "main:tasks.md")
    assert shop.read("_ct-workorders/.gitignore") == "*.bak\n"


@pytest.mark.parametrize("auto_commit", ["on", "off"])
def test_an_undo_takes_the_ticks_out_until_the_work_is_done_again(shop, auto_commit):
    shop.orders.mkdir()
    shop.configure(auto_commit=auto_commit)
    shop.git("add", "--all")
    shop.git("commit", "-m", "Configure")
    flags = ("--isolate", "--tick")
    shop.run(*flags, plan="tasks.md")
    shop.do("undo", "T0002", "--yes")
    decision = shop.run_to_pause(*flags, plan="tasks.md").asks("undo", "undone")
    assert (shop.root / "tasks.md").read_bytes().decode() == TASKS
    shop.answer(decision, "A")
    shop.run(*flags, plan="tasks.md")
    assert shop.read("a.txt").split() == ["T0002", "T0003"] and "[ ]" not in shop.read("tasks.md")


def test_a_tick_that_outlives_an_undo_is_not_taken_for_done(shop):
    shop.run("--isolate", "--tick", plan="tasks.md")
    shop.git("commit", "-am", "Tick")
    shop.do("undo", "T0002", "--yes")
    shop.run_to_pause("--isolate", plan="tasks.md")
    assert "not finished: T0002" in shop.run_to_pause("--isolate", plan="tasks.md").errors
    assert shop.file("T0002").key("status") == "PENDING"


def test_check_takes_a_file_and_writes_nothing(shop):
    words = ("check", "tasks.md", "--isolate", "--worker-cmd", shop.worker_cmd)
    before = shop.contents()
    said = shop.do(*words)
    assert "3 tasks, 1 done, 2 to run" in said and "3 rows" in said and shop.contents() == before
    shop.run(plan="tasks.md")
    assert "It continues PLAN-001" in shop.do(*words)
    shop.write("tasks.md", "- [?] Sip\n")
    assert "line 1" in shop.refuses(*words)


def test_the_picker_offers_an_imported_file_only_if_it_has_changed(shop):
    with closing(PlanFileSession(shop.root, Agenda(), Settings())) as session:
        assert len(session.found_plans()) == 1
        session.import_plan("tasks.md")
    with closing(PlanFileSession(shop.root, Agenda(), Settings())) as session:
        assert not session.found_plans()
        shop.write("tasks.md", f"{TASKS}- [ ] Sip\r\n")
        assert len(session.found_plans()) == 1


def test_a_tracker_is_not_edited_and_its_commands_are_printed(shop):
    text = json.dumps({"id": "tea-1", "title": "Boil", "status": "open", "issue_type": "task"})
    shop.commit("issues.jsonl", text)
    assert "bd close tea-1" in shop.run("--tick", plan="issues.jsonl").errors
    assert shop.read("issues.jsonl") == text


def test_plans_run_in_turn_and_a_wrong_name_stops_the_start(office):
    office.plan("—")
    office.plan("—", plan="PLAN-002", first=2)
    words = office.run_words("--exit-on-pause")
    assert "PLAN-009" in office.refuses(*words[:2], "PLAN-009", *words[2:])
    tower = office.spawn([*words[:2], "PLAN-002", *words[2:]]).ends(0)
    assert [each["plan"] for each in tower.all("started")] == ["PLAN-001", "PLAN-002"]
    assert office.launched() == ["T0001", "T0002"]


def test_loose_tickets_get_a_proposal_which_runs_once_approved(office):
    office.ticket("T0012", project="", depends_on="[T0013]")
    office.ticket("T0013", project="")
    words = office.run_words("--exit-on-pause", plan="T0012")
    office.spawn([*words[:2], "t0013", *words[2:]]).ends(3)
    assert office.launched() == []
    office.spawn([*words[:2], "T0013", *words[2:], "--adopt"]).ends(0)
    assert office.launched() == ["T0013", "T0012"] and len(list(office.orders.glob("PLAN-*"))) == 1


def test_a_dry_run_shows_the_rows_and_writes_nothing(office):
    office.write("tasks.md", TASKS)
    before, words = office.contents(), ("new", "Tea", "--from", str(office.root / "tasks.md"), "--dry-run")
    assert "as todo: 3 tasks, 1 done, 2 to run" in office.do(*words)
    pour = {"key": "3", "title": "Pour", "done": False, "run": True, "depends_on": ["2"], "files": ["a.txt"]}
    assert json.loads(office.do(*words, "--json"))["tasks"][2].items() >= pour.items()
    assert office.contents() == before


def test_a_goal_becomes_tickets_in_the_language_asked_for(office):
    draft = python("print('### Task 1: Boil', 'Agent: codex', sep=chr(10))")
    office.do("new", "Tea", "--goal", "-make tea", "--worker-cmd", draft, "--lang", "en")
    assert office.file("T0001").key("agent") == "codex" and "## Report" in office.file("T0001").read()
    assert not office.journal.exists()
