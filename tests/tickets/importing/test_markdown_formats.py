import pytest

from tests.tickets.importing.reading import read, states, ticked, waits
from tower_tui.errors import TowerError
from tower_tui.tickets.importing.file_names import files_in_prose, listed_files
from tower_tui.tickets.importing.read_plan import read_plan
from tower_tui.tickets.importing.ticking import ticked_texts

SPEC_KIT = """\
# Tasks: Bike hire
- **[P]**: may run beside others

## Phase 1: Ground work
- [X] T001 Add the package in hire/__init__.py
- [ ] **T002** [P] Add docks in `hire/dock.py`, per plan.md
- [ ] T003 [P] [US1] Add bikes in
  hire/bike.py
- [ ] T004 [P] Link them, which depends on T002

**Checkpoint**: the models load
- [ ] Somebody has looked at it

## Phase 2: Fares
- [ ] T005 [P] Work out fares
- [ ] ~~T006 Take cash~~
- [~] T007 DEFERRED: season tickets
- [ ] T008 Write the guide

## Parallel example
- [ ] T002 and T003 together
"""
KIRO = """\
- [ ] 1. Docks
  - [x] 1.1 Store them
  - [-] 1.2 List them
    - Nearest first
  - [ ]* 1.3 Test the list
- [ ] 2. Fares
  - Charge by the minute
  - _Requirements: 2.1_
- [ ] 2.1 Test the rounding
- [ ]* 3. Badges
  - [ ] 3.1 Draw them
"""
HEADINGS = """\
# Bike hire
Keep it small.

### Task 1: Docks ✅
### Task 2: Bikes
**Files:**
- Modify: `hire/bike.py:10-24` (the frame), `hire/dock.py`
- Read: `README.md`

```markdown
## Use
```sh
hire list
```
```
- [ ] **Step 1: Test**
- [x] **Step 2: Code**

### Task 3: Fares
- **Depends on:** Task 1 (the docks)
- **Status:** pending (since May)
- Agent: codex
- Model: gpt-small

### Task 4: Guide
### Task 5: Cash (cancelled)

## Progress notes
### Task 2: going well
"""
EPICS = "## Epic 1: Docks\n### Story 1.1: Store\nText.\n### Story 1.2: List\n## Epic 2\n### Story 2.1: Charge\n- a\n"
SPRINT = "note: bad: yaml\r\ndevelopment_status:\r\n  epic-1: done\r\n  1-1-store: done\r\n  1-2-list: review\r\n"


def test_spec_kit_has_phases_parallel_runs_and_files():
    plan = read(SPEC_KIT)
    assert waits(plan) == {
        "T001": [],
        "T002": ["T001"],
        "T003": ["T001"],
        "T004": ["T001", "T002"],
        "T005": ["T003", "T004"],
        "T008": ["T005"],
    }
    assert [task.files for task in plan.tasks[1:4]] == [("hire/dock.py",), ("hire/bike.py",), ()]
    assert [states(plan)[key] for key in ("T006", "T007")] == ["cancelled", "on hold"]
    assert "the models load" in plan.background and "the first on line 12" in plan.notes[0]


def test_grouping_makes_a_ticket_of_each_phase():
    assert waits(read(SPEC_KIT), group="heading") == {"T002": [], "T005": ["T002"]}


def test_kiro_runs_the_required_leaves_and_a_parent_with_work_of_its_own():
    plan = read(KIRO)
    assert plan.format == "kiro"
    assert [key for key, state in states(plan).items() if state == "run"] == ["1.2", "2", "2.1"]
    assert [states(plan)[key] for key in ("1", "1.3", "3.1")] == ["container", "optional", "optional"]
    assert waits(plan)["2"] == ["1.2"]


def test_a_container_is_ticked_with_its_last_required_task():
    assert ticked(KIRO, "1.2") == KIRO.replace("[ ] 1. ", "[x] 1. ").replace("[-]", "[x]")


def test_a_task_section_is_one_task_whatever_it_quotes():
    plan = read(HEADINGS)
    assert states(plan) == {"1": "done", "2": "run", "3": "run", "4": "run", "5": "cancelled"}
    assert waits(plan) == {"1": [], "2": ["1"], "3": ["1"], "4": ["2", "3"]}
    _, bikes, fares, *_ = plan.tasks
    assert bikes.files == ("hire/bike.py", "hire/dock.py") and "hire list" in bikes.text
    assert (fares.agent, fares.model) == ("codex", "gpt-small")


def test_a_section_is_ticked_in_its_boxes_and_its_status():
    assert ticked(HEADINGS, "2", "3", "4") == HEADINGS.replace("[ ]", "[x]").replace("pending", "done")


@pytest.mark.parametrize(
    ("text", "format_name", "expected"),
    [
        ("## 1. A\n- [x] 1.1 a\n- [ ] 1.2 b\n  - [ ] 1.2.1 c\n", "openspec", ["done", "run", "part of its parent"]),
        ("- [x] a\n  - [ ] b\n## Notes\n- c\n## Done\n- d\n", "todo", ["done", "run", "done"]),
        ("- Server\n  - [ ] a\n  - [x] b\n- Client\n  - [ ] c\n", "todo", ["run", "done", "run"]),
        ("- [x] 1. a\n- [ ] 2. b\n\n3. c\n\n## Notes\n1. d\n", "todo", ["done", "run", "run"]),
        ("## Design\n- x\n## Work\n- [ ] a\n- How to go about it\n", "todo", ["run"]),
        ("## Legend\n- [~] Under way\n## 1. A\n- [✅] 1.1 a\n- [ ] 1.2 b\n", "openspec", ["done", "run"]),
        ("- [ ] a\n## Success criteria\n- [ ] b\n", "todo", ["run", "a check, not work"]),
        ("## Tasks\n### 1. a\nText\n- [ ] x\n### 2. b\nText\n- [x] y\n", "headings", ["run", "done"]),
        ("## a\n- Size: S\n- Status: done\n## b\n- Size: M\n- Status: open\n", "headings", ["done", "run"]),
        ("## Step 1: a\nText.\n- x\n## Step 2: b\nText.\n", "headings", ["run", "run"]),
        ("# Story 3.1: a\n\n## Status\n\nDone\n\n## Tasks / Subtasks\n- [ ] x\n", "bmad-story", ["done"]),
        ("**Story 1.1: a**\n- x\n\n**Story 1.2: b**\n- y\n", "bmad", ["run", "run"]),
        ("| Task | Status |\n|-|-|\n| a | cancelled |\n| b | |\n## Notes\n- c\n", "table", ["cancelled", "run"]),
    ],
)
def test_the_format_is_told_from_the_text(text, format_name, expected):
    plan = read(text)
    assert (plan.format, list(states(plan).values())) == (format_name, expected)


@pytest.mark.parametrize(
    ("text", "message", "remedy", "count"),
    [
        ("- a\n\n| Task |\n|-|\n| b |\n| c |\n", "--format table: 2", "table", 2),
        ("## A\none\ntwo\n- x\n## B\nthree\nfour\n- y\n", "--format headings: 2", "headings", 2),
    ],
)
def test_an_ambiguous_file_is_refused_with_a_remedy_that_works(text, message, remedy, count):
    with pytest.raises(TowerError, match=message):
        read(text)
    assert len(read(text, format_name=remedy).tasks) == count


def test_a_task_that_an_open_fence_hides_is_not_dropped():
    with pytest.raises(TowerError, match="line 4: task 2 is inside a code block"):
        read("### Task 1: a\n```sh\nls\n### Task 2: b\n```sh\nls\n```\n### Task 3: c\n")


def test_a_task_may_name_a_later_one():
    assert waits(read("- a\n  Depends on: 2\n- b\n- c\n")) == {"1": ["2"], "2": [], "3": ["1"]}


def test_bmad_joins_the_sprint_status_and_ticks_only_its_value(tmp_path):
    (tmp_path / "epics.md").write_text(EPICS)
    (tmp_path / "sprint-status.yaml").write_bytes(f"{SPRINT}  2-1-charge: 'backlog'  # next\r\n".encode())
    (tmp_path / "2-1-charge.md").write_bytes(b"# Story 2.1: Charge\nStatus: ready-for-dev\n\nBy the minute.\n")
    for name in ("epics.md", "sprint-status.yaml"):
        plan = read_plan(tmp_path / name, texts=(texts := {}))
        assert states(plan) == {"1.1": "done", "1.2": "in review", "2.1": "run"}
        assert "By the minute." in plan.tasks[2].text
        assert {path.name: text for path, text in ticked_texts(plan, ["2.1"], texts).items()} == {
            "sprint-status.yaml": f"{SPRINT}  2-1-charge: 'done'  # next\r\n",
            "2-1-charge.md": "# Story 2.1: Charge\nStatus: done\n\nBy the minute.\n",
        }
    assert list(states(read_plan(tmp_path / "epics.md", only="2"))) == ["2.1"]


def test_a_table_is_ticked_in_its_status_and_names_agents():
    text = "| Task | Status | Agent | Model |\n|-|-|-|-|\n| a \\| b | todo | Codex | m1 |\n| c |  | - | |\n"
    assert [(task.agent, task.model) for task in read(text).tasks] == [("codex", "m1"), (None, None)]
    assert ticked(text, "1", "2") == text.replace("todo", "done").replace("|  |", "| done |")


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("Route GET /api/docks in app/(shop)/[id]/page.tsx.", ["app/(shop)/[id]/page.tsx"]),
        ("Use Node.js and/or v1.2, see https://example.invalid/a.html and spec.md", []),
        ("Edit **src\\a.py:12**, `.gitignore`，以及tests/ and ../b.py", ["src/a.py", ".gitignore", "tests/"]),
    ],
)
def test_only_paths_are_taken_from_prose(text, files):
    assert files_in_prose(text) == files


def test_a_listed_file_may_hold_spaces():
    assert listed_files("Create: `docs/user guide.md` - like `docs/old.md`") == ["docs/user guide.md"]


@pytest.mark.parametrize("text", [SPEC_KIT, KIRO, HEADINGS])
def test_line_ends_change_neither_the_tasks_nor_the_place_of_a_tick(text):
    keys = [task.key for task in read(text).tasks if task.runs]
    assert ticked(text.replace("\n", "\r\n"), *keys) == ticked(text, *keys).replace("\n", "\r\n") != text
