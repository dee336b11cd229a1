"""The start dialog's choices, against a real session on a plan's file."""

import json
import sys
from contextlib import closing

import pytest

from tests.ui.dialog_host import EN, showing
from tower_tui.engine.plan_choices import Revision, TaskLine
from tower_tui.engine.plan_files.choosing import as_before
from tower_tui.engine.plan_files.import_file import import_file
from tower_tui.engine.plan_files.session import Agenda, PlanFileSession
from tower_tui.engine.settings import Settings
from tower_tui.model.records import TicketLanguage
from tower_tui.tickets.importing.link import Link
from tower_tui.ui.dialogs.start import StartDialog
from tower_tui.ui.dialogs.task_switches import TaskSwitches

PLAN = "- [ ] Buy\n- [ ] Boil\n- [ ] Deploy it\n"
PROPOSAL = {
    "tickets": [{"tasks": ["1"], "files": ["a.py"]}, {"tasks": ["2"], "files": ["b.py"]}],
    "questions": ["Green or black?"],
}


@pytest.fixture
def session(tmp_path):
    (tmp_path / "TODO.md").write_text(PLAN)
    (tmp_path / "planner.py").write_text(f"print({json.dumps(PROPOSAL)!r})")
    plan = import_file(tmp_path, Link("TODO.md"), TicketLanguage.ENGLISH).plan
    settings = Settings(worker_cmd=f'"{sys.executable}" planner.py', backend="process")
    with closing(PlanFileSession(tmp_path, Agenda((plan,)), settings)) as opened:
        yield opened


def titles(session):
    return [row.title.partition(" ")[2] for row in session.preview("PLAN-001").view.rows]


async def test_a_task_is_turned_off_and_a_persons_on_for_good(session):
    async with showing(lambda: StartDialog(EN, session.preview("PLAN-001"), session)) as host:
        assert "Deploy it" in host.line_with("For you")
        await host.press("t", "enter", "space", "down", "down", "space", "enter")
        assert "For you" not in host.text
    assert titles(session) == ["Boil", "Deploy it"]
    (session.root / "TODO.md").write_text(f"- [ ] Sit\n{PLAN}")
    import_file(session.root, Link("TODO.md"), TicketLanguage.ENGLISH)
    assert titles(session) == ["Sit", "Boil", "Deploy it"]
    preview = session.revise("PLAN-001", Revision(switches={"buy": True}))
    assert [preview.view.records[row.ticket].status for row in preview.view.rows] == ["PENDING"] * 4


async def test_the_selected_task_can_be_read_whole():
    tasks = [TaskLine(word, word, f"{'Stir ' * 30}{word}!", "to run", None, True) for word in ("tea", "milk")]
    async with showing(lambda: TaskSwitches(EN, tasks)) as host:
        assert "tea!" in host.text and "milk!" not in host.text
        await host.press("down")
        assert "milk!" in host.text


async def test_the_planner_frees_workers_and_its_question_is_answered_for_them(session):
    async with showing(lambda: StartDialog(EN, session.preview("PLAN-001"), session)) as host:
        await host.press("p", "enter")
        assert "Green or black?" in host.text and "can use 2" in host.text
        await host.press("a", "enter", *"Green", "enter")
        await host.press("w", "enter")
        assert "0 of 1 unanswered" in host.text and "2 at once" in host.text
    assert all("Answer: Green" in session.read(record) for record in session.preview("PLAN-001").view.records.values())


def test_a_file_that_has_become_unclear_keeps_the_reading_that_its_tickets_came_from(tmp_path):
    (path := tmp_path / "plan.md").write_text("## Step 1: Buy\nTea.\n## Step 2: Boil\nWater.\n")
    import_file(tmp_path, Link("plan.md"), TicketLanguage.ENGLISH)
    path.write_text(f"{path.read_text()}## Also\n- [ ] Wash up\n")
    assert as_before(tmp_path, Link("plan.md")).format == "headings"
