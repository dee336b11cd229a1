"""Plans that follow no template, whose tasks stand among tables, logs, checks and prose."""

import pytest

from tests.tickets.importing.reading import read, states, ticked, waits
from tower_tui.errors import TowerError

TRACKER = "## Work\n| # | Task | Status |\n|-|-|-|\n| 1 | Buy | done |\n| 2 | Boil | todo |\n| 3 | Pour | todo |\n\n"


def titles(plan):
    return [task.title for task in plan.tasks]


@pytest.mark.parametrize(
    "beside",
    [
        "## Progress log\n- Monday: went to the shop\n- Tuesday: found the kettle\n",
        "## Progress log\n- [x] Went to the shop\n",
        "## Progress log\n### Task 1: bought\nIt rained.\n",
        "## Work log\n### Monday\n- Who: Ann\n- Status: done\n### Tuesday\n- Who: Bo\n- Status: done\n",
        "## Progress log\n| Day | Task | Status |\n|-|-|-|\n| Monday | Buy | done |\n",
        "## Release gate\n- [ ] It is hot\n",
        "## Why tea\n- thirst\n",
        "## Cups\n| Name | Size |\n|-|-|\n| Mug | big |\n",
    ],
)
def test_a_table_that_tracks_the_work_is_read_among_logs_and_notes(beside):
    for text in (TRACKER + beside, f"{beside}\n{TRACKER}"):
        assert states(read(text)) == {"1": "done", "2": "run", "3": "run"}


def test_such_a_table_beside_a_shorter_list_of_work_is_refused():
    with pytest.raises(TowerError, match="--format table: 3"):
        read(f"{TRACKER}## Also\n- [ ] Wash up\n")


def test_tables_within_phases_hold_the_tasks():
    phase = "## Phase {0}\nSoon.\nOr later.\n\n| # | Task | Status |\n|-|-|-|\n| {0}.1 | Sip | todo |\n"
    assert list(states(read(phase.format(1) + phase.format(2)))) == ["1.1", "2.1"]


def test_sections_that_the_table_lists_are_the_tasks():
    text = f"{TRACKER}## 1. Buy\n- tea\n## 2. Boil\n- rain water\n## 3. Pour\n- slowly\n"
    plan = read(text)
    assert states(plan) == {"1": "done", "2": "run", "3": "run"} and "rain water" in plan.tasks[1].text
    assert "Boil | done" in ticked(text, "2")


def test_a_table_may_have_other_words_for_ids_titles_statuses_and_dependencies():
    rows = ["S1 | Buy | the shop | ✅ Hecho", "S2 | Boil | S1 paid for | 🔲 Soon", "S3 | Pour | all | ⏸️"]
    plan = read("| Ref | Milestone | Depends on | Status |\n|-|-|-|-|\n" + "".join(f"| {row} |\n" for row in rows))
    assert states(plan) == {"S1": "done", "S2": "run", "S3": "on hold"}
    assert [task.needs for task in plan.tasks] == [(), ("S1",), ("S1", "S2")]


def test_coded_sections_with_a_status_are_tasks_and_their_boxes_are_checks():
    section = "## K{0}: Sip\nStatus: {1}\n### Acceptance criteria\n- [ ] Hot\n### Proof\nNone.\n"
    assert states(read(section.format(1, "done") + section.format(2, "open"))) == {"K1": "done", "K2": "run"}


def test_a_label_can_make_boxes_checks():
    stage = "## Stage {0}: Sip\n**Success criteria:**\n- [ ] Hot\n- [ ] Sweet\n"
    assert titles(read(stage.format(1) + stage.format(2))) == ["Sip", "Sip"]


@pytest.mark.parametrize(
    "body", ["- steel\n- round\n\n**Why:** heat\n", "It is lost. Look in:\n- the shed\n- the car\n"]
)
def test_bullets_among_prose_may_only_explain_their_heading(body):
    text = f"## Lid\n{body}## Spout\n{body}"
    with pytest.raises(TowerError, match=r"--format todo: 4.*\n.*--format headings: 2, the first `Lid`\n.*--planner"):
        read(text, "TODO.md")
    assert titles(read(text, format_name="headings")) == ["Lid", "Spout"]


def test_numbered_sections_with_done_marks_are_tasks():
    assert states(read("## 1. Lid ✅ DONE\n- steel\n- round\n## 2. Spout\n- long\n")) == {"1": "done", "2": "run"}


@pytest.mark.parametrize(
    "text",
    [
        "# Cosy\n## Problem\n- cold tea\n## Requirements\n- a cosy\n- wool\n",
        "# 차\n## 이유\n- 갈증\n## 할 일\n- 사기\n- 끓이기\n",
        "## Kupić\nHerbatę.\nDużo.\n## Zagotować\nWodę.\nSzybko.\n## Kryteria\n- [ ] Gorąca\n",
        "## Etapa 1: Comprar\nTé.\n## Etapa 2: Hervir\nAgua.\n## Criterios\n- [ ] Caliente\n",
        "## 1. Überblick\nTee.\n## 2. Risiken\nHeiß.\n",
    ],
)
def test_a_document_is_put_to_the_operator_in_any_language(text):
    with pytest.raises(TowerError, match="it is unclear"):
        read(text, "plan.md")


@pytest.mark.parametrize(
    "steps",
    [
        "## Plan\n1. Buy\n2. Boil\n## Testing\n- [ ] It is hot\n",
        "## How\n**Step 1: Buy**\n- tea\n\n**Step 2: Boil**\n- water\n",
        "## Progress\n- [ ] Buy\n- [ ] Boil\n",
    ],
)
def test_the_steps_of_a_design_are_found_by_what_they_are_called(steps):
    assert titles(read(f"# Tea\n## Problem\n- a\n- b\n- c\n## Requirements\n- d\n- e\n{steps}")) == ["Buy", "Boil"]


@pytest.mark.parametrize("note", ["T001 blocks T002", "**Water**: T002 (boil) depends on T001", "T001 before T002"])
def test_a_section_of_dependencies_keeps_parallel_tasks_apart(note):
    tasks = "- [ ] T001 [P] Buy\n- [ ] T002 [P] Boil\n- [ ] T003 [P] Sit\n"
    plan = read(f"{tasks}## Dependencies\n- {note}\n- No need for T001 before T003\n")
    assert waits(plan) == {"T001": [], "T002": ["T001"], "T003": []}


@pytest.mark.parametrize(
    ("more", "expected"),
    [("", ["Buy", "Boil"]), ("- Goal: tea\n", ["Shop", "Stove"]), ("## Cups we own\n- a mug\n", ["Buy", "Boil"])],
)
def test_phases_are_the_tasks_unless_they_only_group_a_list(more, expected):
    assert titles(read(f"## Phase 1: Shop\n- Buy\n## Phase 2: Stove\n- Boil\n{more}")) == expected


@pytest.mark.parametrize("heading", ["Execution sequence", "Proposed changes\n### Kitchen"])
def test_a_numbered_order_of_work_is_told_from_the_other_lists(heading):
    text = f"## Agreed decisions\n- green\n## {heading}\n1. Buy\n2. Boil\n## Verification plan\n- Sip it\n"
    assert titles(read(text)) == ["Buy", "Boil"]
    with pytest.raises(TowerError, match="it is unclear"):
        read(text.replace(heading, "Kitchen"))


@pytest.mark.parametrize(("word", "first"), [("Task", "done"), ("Phase", "run")])
def test_a_list_of_progress_may_have_ticks_and_must_speak_of_the_tasks(word, first):
    text = f"## Task 1: Buy\nTea.\n## Task 2: Boil\nWater.\n## So far\n- ✅ {word} 1: Buy\n- {word} 2: Boil\n"
    assert states(read(text)) == {"1": first, "2": "run"}


def test_the_status_of_a_plan_speaks_for_tasks_with_no_marks():
    plan = read("# Tea\nStatus: shipped\n\n## Steps\n1. Buy\n2. Boil\n")
    assert states(plan) == {"1": "done", "2": "done"} and "whole plan is done" in plan.notes[-1]
    assert states(read("# Tea\nStatus: complete\n\n## Steps\n- [ ] Buy\n")) == {"1": "run"}
    with pytest.raises(TowerError, match=r"line 2: .*done or open"):
        read("# Tea\nStatus: agreed, then merged\n\n## Steps\n1. Buy\n")


def test_a_few_sections_with_fields_do_not_hide_a_list_of_boxes():
    releases = "".join(f"## Release {name}\n- Date: soon\n- Theme: tea\n" for name in ("one", "two"))
    assert titles(read(f"## Work\n- [ ] Buy\n- [ ] Boil\n- [ ] Pour\n{releases}")) == ["Buy", "Boil", "Pour"]


def test_numbered_steps_beside_other_bullets_are_refused_if_no_heading_says_which_is_work():
    with pytest.raises(TowerError, match="it is unclear"):
        read("## Kitchen\n1. Buy\n2. Boil\n## Mind\n- It is hot\n")


def test_each_proposed_change_is_a_task():
    changes = "### Pot\n#### [NEW] pot/lid.py\n- round\n#### [MODIFY] pot/spout.py\n- long\n### Cups\n- two\n"
    plan = read(f"## Proposed changes\n{changes}## Verification\n- Sip\n")
    assert titles(plan) == ["Pot", "Cups"] and "pot/spout.py" in plan.tasks[0].text


def test_boxes_beside_the_phases_of_a_file_of_boxes_are_of_the_same_list():
    phases = "## Phase 1: Shop\n- [ ] Buy\n## Phase 2: Stove\n- [ ] Boil\n"
    assert titles(read(f"## First of all\n- [ ] Wake\n{phases}", "plan.md")) == ["Wake", "Buy", "Boil"]
    assert titles(read(f"{phases}## Testing strategy\n- [ ] It is hot\n", "plan.md")) == ["Buy", "Boil"]
    with pytest.raises(TowerError, match="it is unclear"):
        read(f"Tea is good.\nIt is warm.\nIt is wet.\nWe want it.\n{phases}## Metas\n- [ ] Caliente\n", "plan.md")


def test_a_phase_that_is_optional_or_holds_only_ideas_is_not_run():
    listed = "## Phase 1: Shop\n- Buy\n## Phase 2: Cake (Optional)\n- Bake\n"
    assert states(read(listed)) == {"1": "run", "2": "optional"}
    phases = "## Phase 1: Shop\nBuy.\n### Later\nMilk.\n## Phase 2: Cake\n### Future enhancements\nBake.\n"
    assert states(read(phases)) == {"1": "run", "2": "set aside"}


def test_rows_with_no_status_are_done_if_their_heading_says_so():
    table = "| Task | Where |\n|-|-|\n| {} | home |\n"
    text = f"## Pot (Complete)\n{table.format('Buy')}\n## Cups\n{table.format('Wash')}"
    assert states(read(text)) == {"1": "done", "2": "run"}


def test_phases_that_are_gone_through_twice_are_put_to_the_operator():
    text = "## Phase 1\n- Buy\n## Phase 2\n- Boil\n## Phase 1 hopes\n- cheap\n## Phase 2 hopes\n- hot\n"
    with pytest.raises(TowerError, match="it is unclear"):
        read(text, "plan.md")


def test_the_background_has_no_heading_that_held_only_tasks():
    plan = read("## Phase 1\nBe quick.\n### Tests\n- [ ] T001 Buy\n## Phase 2\n- [ ] T002 Boil\n")
    assert plan.background == "## Phase 1\nBe quick."


@pytest.mark.parametrize(
    "part",
    ["## Phase 1\n- cheaper\n## Phase 2\n- hotter\n", "## Cups\n| Task | Where |\n|-|-|\n| Wash | home |\n"],
)
def test_unmarked_bullets_or_rows_in_a_small_part_of_a_file_are_put_to_the_operator(part):
    assert read(part, "plan.md").tasks
    with pytest.raises(TowerError, match="it is unclear"):
        read("# Tea\n" + "It is good.\n" * 12 + part, "plan.md")


def test_a_title_that_is_the_name_of_the_file_is_no_task():
    assert titles(read("# TASKS.md\n## Step 1: Buy\nTea.\n## Step 2: Boil\nWater.\n")) == ["Buy", "Boil"]
