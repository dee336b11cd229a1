"""The tower's checks of the planner's proposal, and how long it keeps one."""

import json
import re
from pathlib import Path

import pytest

from tests.tickets.importing.reading import states, tickets, waits
from tower_tui.errors import TowerError
from tower_tui.tickets.importing.choices import Choices
from tower_tui.tickets.importing.drafts import drafts
from tower_tui.tickets.importing.planner.asking import ask_planner
from tower_tui.tickets.importing.planner.differences import differences
from tower_tui.tickets.importing.read_plan import read_plan
from tower_tui.tickets.importing.ticking import ticked_texts

TASKS = "- [ ] T001 Buy\n- [ ] T002 Boil\n- [ ] T003 Sit\n- [ ] T004 Pour (depends on T002)\n- [ ] T005 Taste\n"
PROSE = "# Thé\n## Acheter\nDu thé.\n- [ ] vert\n## Bouillir\nDe l'eau.\nBeaucoup.\nVite.\n## Critères\n- [ ] Chaud\n"


def ticket(name, *tasks, **more):
    return {"name": name, "tasks": list(tasks), **more}


GOOD = {
    "tickets": [ticket("pour", "T004"), ticket("pot", "T001..T002", files=["pot.py"]), ticket("sit", "T003")],
    "for_person": ["T005"],
    "questions": ["Green or black?"],
}


@pytest.fixture
def path(tmp_path):
    (tmp_path / "plan.md").write_text(TASKS, encoding="utf-8")
    return tmp_path / "plan.md"


def asked(path, *proposals):
    prompts = []

    def ask(prompt):
        prompts.append(prompt)
        return f"I think {{so}}:\n```json\n{json.dumps(proposals[len(prompts) - 1])}\n```\n"

    return ask_planner(path, None, None, Choices(), ask).text(), prompts


def test_a_proposal_regroups_the_plan_and_keeps_what_the_plan_says_a_task_needs(path):
    plan = read_plan(path, choices=asked(path, GOOD)[0])
    assert tickets(plan) == ["T001 T002", "T004", "T003"]
    assert waits(plan, "auto") == {"T001": [], "T004": ["T001"], "T003": []}
    assert plan.tasks[0].mentioned_files == ("pot.py",) and plan.questions == (("Green or black?", ""),)
    said = "\n".join(differences(read_plan(path), plan))
    assert "T005: for a person (plainly: to run)" in said and "tickets: 3 (plainly: 1)" in said


def test_a_proposal_may_be_handed_in_as_a_file(path):
    def ask(prompt):
        Path(re.search(r"writing it to (.*), which", prompt)[1]).write_text(json.dumps(GOOD))
        return "Done."

    assert ask_planner(path, None, None, Choices(), ask).proposal.for_person == ["T005"]


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"for_person": []}, "in no list.*T005"),
        ({"done": ["T003"]}, "T003 is listed twice"),
        ({"set_aside": ["Bake a cake"]}, "`Bake a cake` is no task"),
        ({"set_aside": ["L40-41"]}, "does not start on a line of the plan"),
        ({"tickets": [ticket("a", "T001..T003", after=["b"]), ticket("b", "T004")]}, "wait for each other"),
        ({"tickets": [ticket("a", "T001..T004", after=["c"])]}, "`c`, which is no ticket"),
        ({"tickets": [ticket("a", "L1-3"), ticket("b", "T003", "T004")]}, "L1 overlaps T003"),
        ({"tickets": [ticket("a", "T001..T004", files=["../x"])]}, "not a path within"),
        ({"tickets": ["T001"]}, "list of objects"),
    ],
)
def test_a_bad_proposal_is_sent_back_once(path, change, problem):
    assert re.search(problem, asked(path, GOOD | change, GOOD)[1][1])
    with pytest.raises(TowerError, match=problem):
        asked(path, GOOD | change, GOOD | change)


def test_a_proposal_outlasts_ticks_but_not_an_edit(path):
    choices, _ = asked(path, GOOD)
    path.write_bytes(TASKS.replace("[ ] T001", "[X] T001").replace("\n", "\r\n").encode())
    assert tickets(read_plan(path, choices=choices)) == ["T002", "T004", "T003"]
    path.write_text(TASKS.replace("Sit", "Sit down"))
    plan = read_plan(path, choices=choices)
    assert not plan.is_planned and "has changed" in plan.notes[0] and states(plan)["T005"] == "for a person"


def test_the_planner_finds_tasks_by_their_lines_where_no_plain_reading_does(path):
    path.write_text(PROSE, encoding="utf-8", newline="")
    proposal = {"tickets": [ticket("a", "L2"), ticket("b", "L5-7", after=["a"])]}
    choices, prompts = asked(path, proposal, proposal | {"not_tasks": ["L9-10"]})
    texts = {}
    plan = read_plan(path, texts=texts, choices=choices)
    assert "in no list; put each in one, if only in not_tasks: L10" in prompts[1]
    assert [(task.title, task.text) for task in plan.tasks] == [
        ("Acheter", "Du thé.\n- [ ] vert"),
        ("Bouillir", "De l'eau.\nBeaucoup."),
    ]
    assert ticked_texts(plan, ["L2"], texts)[path] == PROSE.replace("[ ] vert", "[x] vert")
    path.write_text(f"\n{PROSE}", encoding="utf-8", newline="")
    with pytest.raises(TowerError, match="has changed since the planner"):
        read_plan(path, choices=choices)


def test_the_operator_is_told_of_the_boxes_that_the_planner_passes_over(path):
    path.write_text(PROSE, encoding="utf-8")
    choices, _ = asked(path, {"tickets": [ticket("tea", "L2", "L5")], "not_tasks": ["L10"]})
    assert read_plan(path, choices=choices).notes == ("Open boxes that the planner takes for no task: L10.",)


def test_a_ticket_with_no_title_is_named_after_its_tasks(path):
    proposal = {"tickets": [{"tasks": ["T001..T002"]}, ticket("rest", "T003..T005", title="Enjoy it")]}
    plan = read_plan(path, choices=asked(path, proposal)[0])
    assert [draft.title for draft in drafts(plan, "auto")] == ["Buy; Boil (T001–T002)", "Enjoy it"]
