"""Which tasks share a ticket under `--group auto`, and what the tickets wait for."""

import json
from graphlib import TopologicalSorter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tickets.importing.reading import read, states, ticked, tickets, waits
from tower_tui.tickets.importing.drafts import drafts
from tower_tui.tickets.pace import Work, jobs, time_taken, useful_workers


def boxes(first, last, words="Build part {n}"):
    return "".join(f"- [ ] T{n:03} {words.format(n=n)}\n" for n in range(first, last + 1))


def keys(first, last):
    return " ".join(f"T{n:03}" for n in range(first, last + 1))


def stories(dependencies):
    phases = ["Foundational", "User Story 1 - Buy", "User Story 2 - Boil", "User Story 3 - Pour", "Polish"]
    body = "".join(f"## Phase {n}: {name}\n{boxes(n, n)}" for n, name in enumerate(phases, 1))
    return waits(read(f"{body}## Dependencies\n{dependencies}"), "auto")


def test_a_phase_fills_tickets_of_up_to_eight_and_shares_none_with_the_next():
    plan = read(f"## Phase 1\n{boxes(1, 10)}## Phase 2\n{boxes(11, 12)}")
    assert tickets(plan) == [keys(1, 8), keys(9, 10), keys(11, 12)]
    assert len(tickets(plan, "task")) == 12


def test_a_long_task_counts_for_several():
    long = "  " + "words " * 800 + "\n"
    assert tickets(read(f"## Phase 1\n{boxes(1, 1)}{long}{boxes(2, 2)}{long}{boxes(3, 3)}")) == ["T001", keys(2, 3)]


def test_many_parallel_tasks_are_spread_over_tickets_that_run_side_by_side():
    plan = read(f"## Phase 1\n{boxes(1, 1)}{boxes(2, 7, '[P] Build part {n}')}")
    assert waits(plan, "auto") == {"T001": [], "T002": ["T001"], "T004": ["T001"], "T006": ["T001"]}


def test_parallel_tasks_that_share_a_file_share_a_ticket():
    assert tickets(read(f"## Phase 1\n{boxes(1, 6, '[P] Add part {n} to pot.py')}")) == [keys(1, 6)]


def test_a_story_is_cut_before_the_file_that_it_shares_with_another():
    story = "## Phase {0}: User Story {0}\n{1}{2}"
    text = "".join(
        story.format(n, boxes(first, first + 3, "Build part{n}.py"), boxes(first + 4, first + 5, "Wire {n} in app.py"))
        for n, first in ((1, 1), (2, 7))
    )
    found = waits(read(f"{text}## Dependencies\n- User stories can proceed in parallel\n"), "auto")
    assert found in ({"T001": [], "T007": [], "T011": ["T007"]}, {"T001": [], "T005": ["T001"], "T007": []})


def test_cuts_stay_where_they_are_as_tickets_are_started_and_ticked():
    text = f"## Phase 1\n{boxes(1, 3)}{boxes(4, 13, '[P] Build part {n}')}{boxes(14, 20)}"
    found = tickets(read(text))
    taken = " ".join(found[:2]).split()
    later = drafts(read(ticked(text, *taken)), "auto", taken)
    assert [" ".join(task.key for task in draft.tasks) for draft in later] == found[2:]


def test_a_ticket_is_named_after_all_the_groups_that_it_holds():
    text = "- [ ] 1. Pot\n  - [ ] 1.1 Buy\n- [ ] 2. Cups\n  - [ ] 2.1 Wash\n- [ ] 3. Checkpoint - all tests pass\n"
    assert [draft.title for draft in drafts(read(text), "auto")] == ["1. Pot; 2. Cups (1.1–3)"]


def test_plain_lists_and_sections_stay_one_ticket_each():
    assert tickets(read("- [ ] Buy\n- [ ] Boil\n- [ ] Run the tests\n")) == ["1", "2", "3"]
    assert tickets(read("## Task 1: Buy\nTea.\n## Task 2: Boil\nWater.\n")) == ["1", "2"]


def test_a_failing_test_in_a_plain_list_goes_with_the_next_task():
    assert tickets(read("- [ ] Write a failing test for the lid\n- [ ] Add the lid\n- [ ] Paint it\n")) == ["1 2", "3"]


def test_a_phase_of_tests_that_must_fail_lands_with_the_last_of_its_code():
    tests = f"## Phase 2: Tests First (TDD)\n{boxes(2, 5, 'Contract test {n} in tests/test_{n}.py')}"
    text = f"## Phase 1: Setup\n{boxes(1, 1)}{tests}## Phase 3: Core\n{boxes(6, 15)}## Phase 4: Polish\n{boxes(16, 16)}"
    plan = read(text)
    assert tickets(plan) == ["T001", keys(6, 13), f"{keys(2, 5)} {keys(14, 15)}", "T016"]
    assert waits(plan, "auto") == {"T001": [], "T006": ["T001"], "T002": ["T006", "T001"], "T016": ["T002"]}


def test_a_checkpoint_gets_no_ticket_of_its_own():
    plan = read("## 1. Pot\n- [ ] 1.1 Buy\n## 2. Checks\n- [ ] 2.1 Run all tests\n## 3. Cups\n- [ ] 3.1 Wash\n")
    assert tickets(plan) == ["1.1 2.1", "3.1"] and waits(plan, "auto") == {"1.1": [], "3.1": ["1.1"]}


def test_only_a_stated_list_declares_a_file():
    [draft] = drafts(read("- [ ] T001 Leave `ci.yml` alone\n- [ ] T002 Build\n  Files: `a.py`\n"), "auto")
    assert (draft.files, draft.mentioned_files) == (("ci.yml", "a.py"), ("ci.yml",))


FREE = "- **User Story {} (P1)**: Can start after Foundational (Phase 1) - {}\n"


@pytest.mark.parametrize(
    ("statement", "third"),
    [
        (FREE.format(3, "May integrate with US1/US2 but should be independently testable"), ["T001"]),
        (FREE.format(3, "no dependency on US1 or US2"), ["T001"]),
        ("- US3: Phase 1 + T002\n", ["T002"]),
        ("- **US3**: Depends on US2, can run in parallel with US1\n", ["T003"]),
        ("- US1 blocks US3.\n- US3 can start after Foundational\n", ["T002"]),
        ("- **US3**: Depends on Foundational and all previous stories\n", ["T002", "T003"]),
        ("- **US3**: needs the kettle\n", ["T002", "T003"]),
        ("", ["T002", "T003"]),
        ("| US3 — Pour | Phase 1 | Standalone |\n", ["T001"]),
        ("| US3 — Pour | US2 | |\n", ["T003"]),
        ("- US3: Depends on US1; US2 and US3 can proceed in parallel\n", ["T002"]),
        ("- **User Stories (Phase 2+)**: All depend on Phase 1, and can then proceed in parallel\n", ["T001"]),
        ("- **User Stories (Phase 2+)**: All depend on Phase 1, and can not run in parallel\n", ["T002", "T003"]),
        ("- **使用者故事 3 (P3)**: 基礎完成後即可開始 - 可與 US1 整合但應可獨立測試\n", ["T001"]),
        ("- US3 依赖US2的上下文\n", ["T003"]),
    ],
)
def test_a_story_waits_for_what_the_plan_says_and_else_keeps_the_order(statement, third):
    found = stories(FREE.format(1, "No dependencies on other stories") + FREE.format(2, "independent") + statement)
    assert (found["T002"], found["T003"], found["T004"]) == (["T001"], ["T001"], third)
    assert "T004" in found["T005"]


def test_stories_keep_their_order_where_nothing_is_stated():
    assert stories("- Setup comes first\n")["T003"] == ["T002"]


def test_kiro_runs_wave_by_wave_and_an_unnamed_task_follows_those_above_it():
    graph = json.dumps({"waves": [{"id": 0, "tasks": ["1", "3"]}, {"id": 1, "tasks": ["2"]}]})
    tasks = "- [ ] 1. Buy\r- [ ] 2. Boil\n- [ ] 3. Sit\n- [ ] 4. Pour\n"
    assert waits(read(f"{tasks}## Graph\n```json\n{graph}\n```\n")) == {"1": [], "3": [], "2": ["1", "3"], "4": ["2"]}
    broken = read(f"{tasks}## Graph\n```json\n{graph[:-1]}\n```\n")
    assert waits(broken)["3"] == ["2"] and "waves cannot be read" in broken.notes[0]


def test_a_task_for_a_person_holds_only_what_is_stated_to_need_it():
    plan = read(f"{boxes(1, 1)}- [ ] T002 Deploy to staging\n- [ ] T003 Tune it (depends on T002)\n{boxes(4, 4)}")
    assert states(plan) == {"T001": "run", "T002": "for a person", "T003": "waits for a person", "T004": "run"}
    assert waits(plan) == {"T001": [], "T004": ["T001"]}


TITLES = ["Build it", "[P] Build it", "Write tests, which must fail", "[P] Unit test it", "Run the tests", "Deploy it"]
PHASES = st.lists(st.lists(st.tuples(st.sampled_from(" x  "), st.sampled_from(TITLES)), max_size=12), max_size=4)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(PHASES, st.booleans())
def test_every_open_task_gets_one_ticket_and_tickets_never_wait_for_each_other(phases, are_free):
    text, number = "## Phase 0: Setup\n- [ ] T001 Begin\n", 1
    for place, tasks in enumerate(phases, 1):
        text += f"## Phase {place}: User Story {place}\n"
        for number, (mark, title) in enumerate(tasks, number + 1):  # noqa: B020
            text += f"- [{mark}] T{number:03} {title} {number}\n"
    plan = read(text + "## Dependencies\n- User stories can proceed in parallel\n" * are_free)
    assert sorted(" ".join(tickets(plan)).split()) == sorted(task.key for task in plan.tasks if task.runs)
    TopologicalSorter(waits(plan, "auto")).prepare()


def test_workers_are_of_use_only_for_tickets_that_share_no_file():
    work = [Work(1, 1, (), ()), *(Work(n, 3, (1,), (path,)) for n, path in enumerate(["a", "b", "b/c"], 2))]
    assert (time_taken(jobs(work), 1), time_taken(jobs(work), 4), useful_workers(work)) == (14, 10, 2)


def test_a_test_whose_code_is_turned_off_waits_unless_it_is_turned_on():
    text = "## Phase 1\n- [ ] T001 Write tests for it\n- [ ] T002 Build it\n## Phase 2\n- [ ] T003 Paint\n"
    off = read(text, choices=json.dumps({"switches": {"build it": False}}))
    assert states(off) == {"T001": "needs a task on hold", "T002": "turned off", "T003": "run"}
    on = read(text, choices=json.dumps({"switches": {"build it": False, "write tests for it": True}}))
    assert states(on)["T001"] == "run"


def test_stories_that_all_depend_on_one_wait_for_that_one_only():
    found = stories("- **User Stories 2-3**: All depend on User Story 1\n")
    assert (found["T003"], found["T004"]) == (["T002"], ["T002"])


def test_a_long_plan_is_cut_in_batches_that_keep_every_task_in_its_order():
    text = "## Phase 1\n" + "".join(f"- [ ] T{n:03} [P] Build x{n % 3}.py and y{n}.py\n" for n in range(1, 301))
    found = [ticket.split() for ticket in tickets(read(text))]
    assert [key for keys in found for key in keys] == [f"T{n:03}" for n in range(1, 301)]
    assert 1 < max(map(len, found)) <= 8
