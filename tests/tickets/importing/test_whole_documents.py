"""What stands around the tasks of a whole plan neither hides a task, adds one, nor changes their order."""

import json

import pytest

from tests.tickets.importing.reading import read, states, ticked, waits
from tower_tui.errors import TowerError

BUY = "- [x] 1. Buy\n  - _Requirements: 1.1_"
BOIL = "- [ ] 2. Boil water"
POUR = "\n  - slowly\n- [ ] 3. Pour\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "cut"), [*(("", cut) for cut in range(1, 15)), *(("\n", cut) for cut in range(1, 10))]
)
def test_a_kiro_task_that_a_line_break_tore_is_read_and_ticked(before, cut, line_end):
    text = f"{BUY}{before}{BOIL[:cut]}\n{BOIL[cut:]}{POUR}".replace("\n", line_end)
    plan = read(text)
    assert states(plan) == {"1": "done", "2": "run", "3": "run"} and plan.tasks[1].title == "Boil water"
    after = ticked(text, "2", "3")
    assert set(states(read(after)).values()) == {"done"}
    assert [pair for pair in zip(text, after, strict=True) if pair[0] != pair[1]] == [(" ", "x")] * 2


def test_a_task_in_the_middle_of_a_line_is_refused():
    with pytest.raises(TowerError, match="line 2: a task starts in the middle"):
        read(BUY + BOIL + POUR)


@pytest.mark.parametrize("mark", ["v", "V", "✓", "✔️"])
def test_every_tick_counts_in_a_box_with_no_bullet(mark):
    assert states(read(f"[{mark}] Buy\n[ ] Boil\n\n[v](tea.md) says why\n")) == {"1": "done", "2": "run"}


@pytest.mark.parametrize(
    ("section", "count"),
    [
        ("## 2. Template\n- [ ] 2.1 Draw it\n", 2),
        ("## Format\n- [ ] Pad the dates\n- [ ] Round the sums\n", 3),
        ("## Task format\n- [ ] What to do\n", 1),
    ],
)
def test_a_group_of_tasks_may_have_the_name_of_a_legend(section, count):
    assert len(read(f"## 1. Tea\n- [ ] 1.1 Buy\n{section}").tasks) == count


def test_a_paragraph_after_a_list_does_not_free_its_last_task():
    assert waits(read("- [ ] 1.1 Buy\n- [ ] 1.2 Boil\n\n**Dependencies**: none\n"))["1.2"] == ["1.1"]


def test_a_dependency_on_a_group_is_one_on_its_tasks():
    plan = read("- [ ] 1.1 Buy\n- [ ] 1.2 Boil\n- [ ] 2.1 Sit\n- [ ] 3.1 Pour\n  - Depends on: 1\n")
    assert plan.tasks[-1].needs == ("1.1", "1.2")


def test_task_headings_only_group_the_numbered_boxes_of_openspec():
    text = "## Task 1: Tea\n- [x] 1.1 Buy\n- [ ] 1.2 Boil\n## Task 2: Cups\n- [ ] 2.1 Wash\n"
    assert list(states(read(text, "openspec/changes/tea/tasks.md"))) == ["1.1", "1.2", "2.1"]


def test_a_lone_task_heading_is_the_subject_of_its_list():
    assert states(read("# Today\n## Task: Make tea\n- [x] Buy\n- [ ] Boil\n")) == {"1": "done", "2": "run"}


def test_a_heading_that_names_the_list_is_no_task():
    shelved = "# Shelved\nCoffee was too dear.\n"
    with pytest.raises(TowerError, match="no task found"):
        read(f"# Open tasks\nNothing.\n{shelved}", "TODO.md")
    assert [task.title for task in read(f"# Open tasks\n- Buy\n\nSoon.\n{shelved}", "TODO.md").tasks] == ["Buy"]


def test_a_small_table_of_other_things_in_a_todo_file_is_background():
    assert len(read("- Buy\n- Boil\n\n| Name | Size |\n|-|-|\n| Mug | big |\n", "TODO.md").tasks) == 2


def test_spec_kit_checks_that_name_tasks_are_no_tasks():
    tasks = "## Phase 1\n- [ ] T001 Buy\n- [ ] T002 Boil\n- [ ] T003 Pour\n"
    plan = read(f"{tasks}## Final checklist\n- [x] T001-T003 are short\n- [ ] T002 is hot\n")
    assert list(states(plan)) == ["T001", "T002", "T003"]


@pytest.mark.parametrize(
    ("first", "note"),
    [
        ("Buy", "T002 blocks T001"),
        ("Buy (depends on T002)", "T001 blocks T002"),
        ("Buy (depends on T003)", "T001 blocks T002"),
        ("Buy (DEFERRED)", "T001 blocks T002"),
    ],
)
def test_prose_on_dependencies_never_reorders_holds_or_refuses(first, note):
    tasks = f"- [ ] T001 [P] {first}\n- [ ] T002 [P] Boil\n- [ ] T003 [P] Sit\n"
    plain, noted = read(tasks), read(f"{tasks}## Dependencies\n- {note}\n")
    assert list(states(noted).items()) == list(states(plain).items()) and waits(noted) == waits(plain)


def test_a_beads_parent_on_hold_holds_its_children():
    epic = {"id": "tea", "title": "Tea", "status": "deferred", "issue_type": "epic"}
    link = {"depends_on_id": "tea", "type": "parent-child"}
    child = {"id": "buy", "title": "Buy", "status": "open", "issue_type": "task", "dependencies": [link]}
    assert states(read(f"{json.dumps(epic)}\n{json.dumps(child)}\n", "issues.jsonl")) == {"buy": "on hold"}
