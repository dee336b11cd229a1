"""Plans that have strayed from their tool's template."""

import json

import pytest

from tests.tickets.importing.reading import NOWHERE, read, states, ticked, waits
from tower_tui.errors import TowerError
from tower_tui.tickets.importing.ticking import ticked_texts


def files(plan):
    return [list(task.files) for task in plan.tasks]


@pytest.mark.parametrize(
    "legend",
    [
        "Marks: `[ ]` open · `[~]` in progress · `[!]` blocked · `[x]` done\n",
        "**Marks**\n- [ ] Not started\n- [~] In progress\n- [!] Blocked (ask first)\n- [x] Done\n",
    ],
)
def test_a_legend_says_what_the_marks_mean_and_holds_no_tasks(legend):
    plan = read(f"{legend}\n- [x] Buy\n- [~] Boil\n- [!] Pour\n")
    assert states(plan) == {"1": "done", "2": "run", "3": "on hold"}


def test_tasks_that_start_with_a_status_word_are_no_legend():
    assert len(read("- [x] Fixed: the lid\n- [ ] New: a spout\n- [ ] Paint it\n").tasks) == 3


def test_a_mark_that_the_legend_calls_half_done_is_still_refused():
    with pytest.raises(TowerError, match="line 3"):
        read("`[x]` done, `[~]` implemented, but untested\n\n- [~] Boil\n")


def test_a_remark_beside_the_box_can_call_a_task_off_or_explain_its_mark():
    titles = ["[ ] T001 Buy — DEFERRED: no shop", "[ ] T002 Show (CANCELLED) orders", "[~] T003 Boil (partial)"]
    plan = read("".join(f"- {title}\n" for title in [*titles, "[ ] T004 CANCELLED - Pour"]))
    assert states(plan) == {"T001": "on hold", "T002": "run", "T003": "run", "T004": "cancelled"}


def test_a_spec_kit_task_takes_in_the_section_with_its_number():
    boxes = "- [ ] T001 [P] Buy\n- [ ] T002 [P] Boil\n- [ ] T003 [P] Pour. Needs T002.\n"
    plan = read(f"{boxes}\n## Details\n### T002: Boil\n**File**: `kettle.py`\n**Depends on**: T001\nUse rain water.\n")
    assert waits(plan) == {"T001": [], "T002": ["T001"], "T003": ["T002"]} and files(plan)[1] == ["kettle.py"]
    assert "rain water" in plan.tasks[1].text and "rain water" not in plan.background


def test_spec_kit_tasks_with_no_box_are_done_under_a_heading_that_says_so():
    plan = read("## Tasks completed\n- **T001**: Add `.clang-format`\n## Left\n- **T002**: Boil\n")
    assert states(plan) == {"T001": "done", "T002": "run"} and files(plan)[0] == [".clang-format"]


def test_lines_that_start_with_a_t_number_are_tasks():
    tasks = "**T001** Buy in `a.py`\n- a lot\n\n**T002** [P] Boil\n\n**T003** [P] Pour\n"
    plan = read(f"## Format\n- [P]: parallel\n## Phase 1\n{tasks}## Dependencies\nT001 before T002\n")
    assert waits(plan) == {"T001": [], "T002": ["T001"], "T003": ["T001"]} and files(plan)[0] == ["a.py"]


@pytest.mark.parametrize(
    ("index", "after"),
    [
        ("- [x] Task 1: Buy\n- [ ] Task 2: Boil\n", "[x] Task 2"),
        ("| # | Task | Status |\n|-|-|-|\n| 1 | Buy | ✅ |\n| 2 | Boil | todo |\n", "Boil | done"),
    ],
)
def test_progress_may_be_kept_apart_from_the_sections(index, after):
    text = f"## Progress\n{index}\n## Task 1: Buy\nTea.\n## Task 2: Boil\nWater.\n"
    assert states(read(text)) == {"1": "done", "2": "run"} and after in ticked(text, "2")


def test_numbered_headings_in_phases_are_the_tasks():
    plan = read("## Phase 1 ✅\n### 1. Buy\n- tea\n### 2. Boil\n- water\n## Phase 2\n### 3. Pour\n- slowly\n")
    assert states(plan) == {"1": "done", "2": "done", "3": "run"}


@pytest.mark.parametrize("steps", ["1. Buy\n   - tea\n2. Boil\n", "### 1. Buy\n- tea\n- milk\n### 2. Boil\n- water\n"])
@pytest.mark.parametrize("checks", ["", "## Success criteria\n- [ ] It is hot\n"])
def test_the_steps_of_a_document_are_its_tasks(steps, checks):
    plan = read(f"# Tea\n## Why\n- thirst\n## Implementation steps (draft)\n{steps}{checks}", "plan.md")
    assert [task.title for task in plan.tasks] == ["Buy", "Boil"]


def test_a_plan_of_checks_alone_is_refused_with_a_remedy_that_works():
    text = "# Tea\n- thirst\n## Acceptance criteria\n- [ ] It is hot\n"
    with pytest.raises(TowerError, match="line 4: it is unclear"):
        read(text)
    assert [task.title for task in read(f"{text}## Tasks\n- [ ] Boil\n").tasks if task.runs] == ["Boil"]


def test_a_box_needs_no_bullet_and_no_space():
    assert states(read("[] Buy\n[x] Boil\n")) == {"1": "run", "2": "done"}


def test_one_heading_may_hold_a_range_of_tasks():
    plan = read("### Task 1: Buy\n### Tasks 2-4: Cups\n### Task 5: Pour\n## Order\n### Tasks 1-5: in turn\n")
    assert list(states(plan)) == ["1", "2-4", "5"]


def test_a_todo_file_may_describe_each_task_under_a_heading():
    idea = "It would help.\n\n**Why:**\n- it is quick\n"
    text = f"## Wishes\n### Lid\n{idea}### Spout\nLonger.\n### Notes\nA.\n## Done\n### Pot\n{idea}"
    tasks = read(text, "TODO.md", format_name="headings").tasks
    assert [(task.title, task.done) for task in tasks] == [("Lid", False), ("Spout", False), ("Pot", True)]


def test_a_bullet_whose_parts_are_all_struck_out_is_not_run():
    assert states(read("- Pot\n  - ~~lid~~\n- Cup\n  - ~~rim~~\n  - ear\n")) == {"1": "cancelled", "2": "run"}


def test_a_list_of_files_may_have_remarks_long_lines_and_unknown_kinds():
    listed = "**Files:** (all new)\n- Create: `a.py` (a long\n  remark)\n- Create: `Main.xaml`\n- Test: `App.js`\n"
    assert files(read(f"### Task 1: Buy\n{listed}")) == [["a.py", "Main.xaml", "App.js"]]


def test_kiro_and_openspec_tasks_keep_the_files_that_they_name_and_kiro_leaves_out_checks():
    kiro = "- [ ] 1. Buy\n  - Add src/a.ts, as in design.md\n  - _Requirements: 1_\n- [ ] 2. Boil\n- [ ] 3. Pour\n"
    assert files(read(f"{kiro}## Success criteria\n- [ ] It is hot\n")) == [["src/a.ts"], [], []]
    assert files(read("- [ ] 1.1 Change `src/a.ts`\n")) == [["src/a.ts"]]


def test_a_story_with_notes_on_other_stories_is_one_task():
    plan = read("# Story 2.3: Pour\nStatus: drafted\n## Notes\n### Story 2.1 lessons\n### Story 2.2 lessons\n")
    assert states(plan) == {"2.3": "run"}


def test_a_sprint_may_have_work_with_no_number():
    text = "development_status:\n  epic-1: done\n  1-1-buy: done\n  fix-the-lid: backlog\n  sprint: 3\n"
    assert states(read(text, "sprint-status.yaml")) == {"1.1": "done", "fix-the-lid": "run"}


@pytest.mark.parametrize("wrap", [lambda tasks: {"tasks": tasks}, lambda tasks: {"phases": [{"stories": tasks}]}])
def test_stories_may_be_in_phases_and_have_another_word_for_passes(wrap):
    text = json.dumps(wrap([{"id": "a", "title": "Buy", "done": True}, {"id": "b", "title": "Boil", "done": False}]))
    assert states(read(text, "prd.json")) == {"a": "done", "b": "run"}
    assert ticked(text, "b", name="prd.json") == text.replace("false", "true")


@pytest.mark.parametrize(
    ("name", "key", "text"),
    [
        ("TODO.md", "2", "- [x] Buy\n- [ ] Boil\n  - [ ] Fill\n"),
        ("tasks.md", "1.2", "- [ ] 1. Tea\n- [x] 1.1 Buy\n- [ ] 1.2 Boil\n"),
        ("plan.md", "1", "## Task 1: Buy\n**Status:** Ready\n- [ ] Pay\n## Task 2: Boil\n- [x] Fill\n"),
        ("plan.md", "1", "| Task | Status |\n|-|-|\n| Buy | todo |\n"),
        ("tasks.json", "1", '{"tasks": [{"id": 1, "title": "Buy", "status": "pending"}]}'),
        ("prd.json", "a", '{"userStories": [{"id": "a", "title": "Buy", "passes": false}]}'),
        ("sprint-status.yaml", "1.1", "development_status:\n  1-1-buy: ready-for-dev  # next\n"),
    ],
)
def test_a_tick_can_be_taken_back(name, key, text):
    done = ticked(text, key, name=name)
    assert ticked_texts(read(done, name), (), {NOWHERE / name: done}, {key}) == {NOWHERE / name: text}
