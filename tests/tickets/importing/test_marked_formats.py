"""The formats that are told by a mark of their own: GSD, Cursor, Conductor, agent-os, ExecPlans and PRPs."""

import json

import pytest

from tests.tickets.importing.reading import read, states, ticked, tickets, waits
from tower_tui.errors import TowerError
from tower_tui.tickets.importing.read_plan import read_plan


def gsd(wave, *kinds):
    task = '<task type="{}">\n<name>Task 1: Sip</name>\n<files>a.py, b.py</files>\n<action>\n1. x</action>\n</task>\n'
    return f"---\nphase: 01-tea\nwave: {wave}\n---\n<tasks>\n{''.join(map(task.format, kinds))}</tasks>\n"


def test_a_gsd_phase_has_a_ticket_for_each_plan_in_waves(tmp_path):
    plans = [gsd(1, "auto"), gsd(2, "auto", "auto"), gsd(2, "auto", "checkpoint:human-verify"), gsd(3, "auto")]
    for number, text in enumerate(plans, 1):
        (tmp_path / f"01-0{number}-PLAN.md").write_text(text)
    (tmp_path / "01-01-SUMMARY.md").write_text("Done.")
    plan = read_plan(tmp_path)
    assert (states(plan)["01-01.1"], states(plan)["01-03.2"]) == ("done", "for a person")
    assert tickets(plan) == ["01-02.1 01-02.2", "01-03.1", "01-04.1"]
    assert waits(plan, "auto") == {"01-02.1": [], "01-03.1": [], "01-04.1": ["01-02.1", "01-03.1"]}
    assert (plan.tasks[0].title, plan.tasks[0].files, plan.tasks[0].mentioned_files) == ("Sip", ("a.py", "b.py"), ())


def test_a_gsd_task_that_is_never_closed_is_refused():
    with pytest.raises(TowerError, match="line 6: this <task> is never closed"):
        read(gsd(1, "auto", "auto").replace("</task>", "", 1))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_cursor_has_its_tasks_in_the_frontmatter(line_end):
    todos = "".join(f"  - id: {key}\n    content: 買 {key}\n    status: {status}\n" for key, status in STATUSES.items())
    text = f"---\nname: Tea\ntodos:\n{todos}---\n## Steps\n- [ ] No task\n".replace("\n", line_end)
    assert states(read(text)) == {"a": "done", "b": "run", "c": "cancelled"}
    assert ticked(text, "b") == text.replace("in_progress", "completed")


STATUSES = {"a": "completed", "b": "in_progress", "c": "cancelled"}


def test_conductor_has_steps_beneath_its_tasks_and_a_check_by_hand():
    text = (
        "## Phase 1: Pot\n- [x] Task: Buy a1b2c3d\n- [~] Task: Boil\n    - [ ] Fill it\n"
        "- [ ] Task: Conductor - User Manual Verification 'Pot'\n"
    )
    plan = read(text, "plan.md")
    assert list(states(plan).values()) == ["done", "run", "part of its parent", "for a person"]
    assert plan.tasks[0].title == "Buy"


def test_an_agent_os_group_waits_for_the_groups_that_it_names():
    group = "#### Task Group {0}: Sip\n**Dependencies:** {1}\n\n- [ ] {0}.0 Complete it\n  - [ ] {0}.1 Do it\n"
    needs = ["None", "None (it is new)", "Task Group 1", "the others"]
    plan = read("".join(group.format(number, each) for number, each in enumerate(needs, 1)))
    assert waits(plan, "auto") == {"1.1": [], "2.1": [], "3.1": ["1.1"], "4.1": ["2.1", "3.1"]}


def test_an_exec_plan_has_its_work_under_progress():
    text = "## Progress\n- [x] Buy\n- [ ] Boil\n## Decision Log\n- Green\n## Tasting\n- [ ] It is hot\n"
    assert states(read(text, "plan.md")) == {"1": "done", "2": "run"}


def test_a_prp_has_its_tasks_in_a_code_block():
    tasks = "```yaml\nTask 1:\nCREATE pot.py:\n  - round\nTask 2: Boil\n  - slowly\n```\n"
    plan = read(f"## Implementation Blueprint\n### List of tasks\n{tasks}## Final checklist\n- [ ] Hot\n", "tea.md")
    assert [(task.title, task.files) for task in plan.tasks] == [("CREATE pot.py", ("pot.py",)), ("Boil", ())]


def test_task_master_reads_its_current_tag(tmp_path):
    tags = {name: {"tasks": [{"id": 1, "title": name, "status": "pending"}]} for name in ("master", "side")}
    (tmp_path / "tasks").mkdir()
    (path := tmp_path / "tasks" / "tasks.json").write_text(json.dumps(tags))
    (tmp_path / "state.json").write_text('{"currentTag": "side"}')
    assert (read_plan(path).only, read_plan(path, only="master").tasks[0].title) == ("side", "master")


def test_a_beads_export_is_said_to_be_possibly_stale():
    issue = {"id": "buy", "title": "Buy", "status": "open", "issue_type": "task"}
    assert "bd export" in read(json.dumps(issue), "issues.jsonl").notes[0]


def test_a_heading_may_have_no_break_spaces():
    group = "## Task\xa0Group\xa0{0}: Pot\n**Dependencies:** None\n- [ ] {0}.1 Buy\n"
    assert read(group.format(1) + group.format(2)).format == "agent-os"
