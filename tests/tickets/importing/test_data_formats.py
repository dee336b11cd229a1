import json

import pytest

from tests.tickets.importing.reading import read, states, ticked, waits
from tower_tui.cli.arguments import PLAN_FORMATS
from tower_tui.errors import TowerError
from tower_tui.tickets.importing.read_plan import read_plan


def task(key, status="pending", needs=(), **more):
    return {"id": key, "title": f"Job {key}", "status": status, "dependencies": needs, **more}


def issue(key, status="open", kind="task", **links):
    needs = [{"depends_on_id": other, "type": link.replace("_", "-")} for link, other in links.items()]
    return json.dumps(task(key, status, needs, issue_type=kind)) + "\n"


TAGS = json.dumps(
    {
        "side": {"tasks": [task(1)]},
        "master": {
            "tasks": [
                task(1, "done", subtasks=[task(1)]),
                task("2", needs=["3.1", 99]),
                task(3, "in-progress", [1], priority="high", subtasks=[task(1, details="Use a queue.")]),
                task(4, "deferred"),
                task(5, needs=[4]),
            ]
        },
    },
    indent="\t",
)


@pytest.mark.parametrize("name", PLAN_FORMATS)
def test_every_format_of_the_flag_has_a_reader(name):
    with pytest.raises(TowerError, match="line 1"):
        read("\x1b", format_name=name)


def test_task_master_reads_one_tag_and_holds_what_needs_a_deferred_task():
    plan = read(TAGS, "tasks.json")
    assert states(plan) == {"3": "run", "1": "done", "2": "run", "4": "on hold", "5": "needs a task on hold"}
    assert waits(plan) == {"3": ["1"], "1": [], "2": ["3"]}
    assert "Use a queue." in plan.tasks[0].text and any("99 (of 2)" in note for note in plan.notes)
    assert states(read(TAGS, "tasks.json", only="side")) == {"1": "run"}
    after = json.loads(ticked(TAGS, "3", name="tasks.json"))["master"]["tasks"]
    third = next(task for task in after if str(task["id"]) == "3")
    assert {third["status"], *(each["status"] for each in third["subtasks"])} == {"done"}


def test_ralph_goes_by_priority_and_ticks_one_story():
    stories = [{"id": key, "title": key, "priority": place, "passes": False} for key, place in [("B", 2), ("A", 1)]]
    text = json.dumps({"userStories": stories})
    assert waits(read(text, "prd.json")) == {"A": [], "B": ["A"]}
    assert ticked(text, "B", name="prd.json") == text.replace("false", "true", 1)


def test_beads_passes_blockers_through_epics():
    text = "".join(
        [
            issue("e1", kind="epic", blocks="a"),
            issue("a"),
            issue("b", parent_child="e1", relates_to="c"),
            issue("c", blocks="e1"),
            issue("d", "closed"),
            issue("gone", "tombstone"),
        ]
    )
    plan = read(text, "issues.jsonl")
    assert list(states(plan)) == ["a", "b", "c", "d"]
    assert waits(plan) == {"a": [], "b": ["a"], "c": ["b"]}
    assert states(read(text, "issues.jsonl", only="e1")) == {"b": "run"}


def test_backlog_joins_ids_by_their_numbers(tmp_path):
    files = {
        "task-10 - c.md": "id: BACK-10\ntitle: c\nstatus: To Do\nassignee: @me\ndependencies: [task-2]",
        "task-2 - a.md": "id: BACK-2\ntitle: a\nstatus: In Progress",
        "task-2.01 - b.md": "id: BACK-2.01\ntitle: b\nstatus: To Do\nparent_task_id: task-2",
    }
    for name, keys in files.items():
        (tmp_path / name).write_text(f"---\n{keys}\n---\n- [ ] #1 A check\n")
    (tmp_path / "scrap.md").write_text("- not a task\n")
    plan = read_plan(tmp_path)
    assert waits(plan) == {"BACK-2.01": [], "BACK-10": ["BACK-2.01"]} and "scrap.md" in plan.notes[0]
    assert states(read_plan(tmp_path / "task-10 - c.md")) == {"BACK-10": "run"}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.json", '{"tasks": [\n{"id": 1,]}', "line 2: this is not JSON"),
        ("a.json", "[" * 100_000, "line 1: this is not JSON"),
        ("a.json", '{"name": "a package"}', "no task found"),
        ("a.json", '{"tasks": [\n3]}', "line 2: this should be a list of tasks"),
        ("a.json", json.dumps({"tasks": [task(1, "maybe")]}), "the status `maybe` is unclear"),
        ("a.json", json.dumps({"tasks": [task(1, needs=[2]), task(2, needs=[1])]}), "waits for itself"),
        ("a.json", json.dumps({tag: {"tasks": [task(1)]} for tag in "xy"}), "one of x, y with --only"),
        ("a.json", '{"userStories": [{"title": "a",\n"passes": "no"}]}', 'line 2: "passes" must be true or false'),
        ("a.jsonl", issue("a") + "<<<<<<< HEAD\n", "line 2: this is not JSON"),
        ("a.yaml", "name: x\n", "no `development_status:`"),
    ],
    ids=range(10),
)
def test_what_cannot_be_read_is_named(name, text, message):
    with pytest.raises(TowerError, match=message):
        read(text, name)
