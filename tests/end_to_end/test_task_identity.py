"""A task is done only if its work is on the target, or the operator has said so."""

import sys

import pytest

from tests.end_to_end.office import python
from tower_tui.engine.plan_files.import_file import import_file
from tower_tui.engine.plan_files.ticks import plan_file_of
from tower_tui.model.records import TicketLanguage
from tower_tui.system.command_line import join_command
from tower_tui.tickets.importing.link import Link
from tower_tui.tickets.store import TicketStore

TASKS = "- [ ] Boil\n- [ ] Pour\n"
FLAGS = ("--isolate", "--tick", "--extra-files", "flag")
TICKS_ALL = """
import subprocess, sys
from pathlib import Path
Path("tasks.md").write_bytes(Path("tasks.md").read_bytes().replace(b"[ ]", b"[x]"))
subprocess.run(["git", "commit", "-qam", "Tick"], check=True)
subprocess.run([sys.executable, "-m", "tower_tui", "finish", "done", "--cost", "2"], check=True)
"""


@pytest.fixture
def shop(office):
    office.orders.rmdir()
    office.write("tasks.md", TASKS)
    office.put_under_git()
    return office


@pytest.mark.parametrize("isolation", ["--isolate", "--no-isolate"])
def test_a_tick_that_another_tasks_worker_made_does_not_finish_it(shop, isolation):
    (shop.stage / "work.py").write_text(TICKS_ALL)
    shop.worker_cmd = join_command([sys.executable, str(shop.stage / "work.py")])
    shop.run_to_pause(isolation, "--tick", "--budget", "1", plan="tasks.md")
    tower = shop.run_to_pause("--tick", "--budget", "1", plan="tasks.md")
    assert shop.file("T0002").key("status") == "PENDING"
    if isolation == "--isolate":
        assert shop.read("tasks.md") == "- [x] Boil\n- [ ] Pour\n"
    else:
        tower.asks("unsure", "ticked-unseen")


def test_a_tick_that_an_isolated_worker_made_in_the_checkout_is_asked_about(shop):
    finish = [sys.executable, "-m", "tower_tui", "finish", "done", "--cost", "2"]
    tick = f"open({str(shop.root / 'tasks.md')!r}, 'w').write({TASKS.replace('[ ]', '[x]')!r})"
    shop.worker_cmd = python(f"import subprocess; {tick}; subprocess.run({finish})")
    shop.run_to_pause("--isolate", "--budget", "1", plan="tasks.md")
    import_file(shop.root, Link("tasks.md"), TicketLanguage.ENGLISH)
    assert (shop.file("T0002").key("status"), shop.file("T0002").key("tower_doubt")) == ("PENDING", "ticked-unseen")


def test_a_task_that_a_merge_took_out_of_the_file_keeps_its_ticket(shop):
    link, base = Link("tasks.md"), shop.git("rev-parse", "HEAD")
    import_file(shop.root, link, TicketLanguage.ENGLISH)
    shop.write("tasks.md", "- [ ] Boil\n")
    shop.git("commit", "-am", "Tidy the list")
    with plan_file_of(TicketStore(shop.root), "PLAN-001").landing(base, "HEAD", ["tasks.md"], sets_aside=False):
        pass
    import_file(shop.root, link, TicketLanguage.ENGLISH)
    assert shop.file("T0002").key("status") == "PENDING"


def test_work_on_a_branch_that_was_thrown_away_is_asked_about_and_the_answers_hold(shop):
    shop.run(*FLAGS, "--branch", "try", plan="tasks.md")
    shop.git("switch", "main")
    shop.git("branch", "-D", "try")
    shop.run_to_pause(*FLAGS, plan="tasks.md").asks("unsure", "not-on-target")
    assert shop.read("tasks.md") == TASKS
    for decision, option in zip(shop.status()["decisions"], "BA", strict=True):
        shop.answer(decision, option)
    shop.run(*FLAGS, plan="tasks.md")
    assert shop.launched() == ["T0001", "T0002", "T0004"] and "[ ]" not in shop.read("tasks.md")


def test_a_closed_plan_is_known_again_after_a_move_and_a_clean(shop):
    shop.answer(shop.run(plan="tasks.md").asks("close-plan"), "A")
    shop.run(plan="tasks.md")
    shop.git("mv", "tasks.md", "plan.md")
    shop.git("clean", "-fdx")
    assert "continues PLAN-001" in shop.run(plan="plan.md").errors and shop.launched() == ["T0001", "T0002"]


def test_ticks_that_were_set_aside_for_a_merge_are_back_after_a_crash(shop):
    link = Link("tasks.md")
    import_file(shop.root, link, TicketLanguage.ENGLISH)
    shop.write("tasks.md", "- [ ] Boil\n- [x] Pour\n")
    plan_file_of(TicketStore(shop.root), "PLAN-001")._take_out_ticks()
    assert shop.read("tasks.md") == TASKS
    import_file(shop.root, link, TicketLanguage.ENGLISH)
    assert "[x] Pour" in shop.read("tasks.md") and shop.file("T0002").key("status") == "DONE"


def test_a_queue_is_resumed_and_has_one_budget(office):
    for number in (1, 2, 3):
        office.plan("—", plan=f"PLAN-00{number}", first=number)
    finish = [sys.executable, "-m", "tower_tui", "finish", "done", "--cost", "0.6"]
    office.worker_cmd = python(f"import subprocess; subprocess.run({finish})")
    words = office.run_words("--budget", "1")
    first = office.spawn([*words[:2], "PLAN-002", "PLAN-003", *words[2:]])
    first.tells("dispatched")
    first.kill()
    office.run_to_pause(plan=None, mode=None).asks("budget", "cost")
    assert [office.file(f"T000{number}").key("status") for number in (1, 2, 3)] == ["DONE", "DONE", "PENDING"]
