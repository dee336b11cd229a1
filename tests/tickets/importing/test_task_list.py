import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tickets.awkward_text import documents, words
from tests.tickets.importing.reading import read, waits
from tower_tui.errors import TowerError


def tasks(text):
    return read(text).tasks


def outline(text):
    places = {task.key: place for place, task in enumerate(tasks(text), 1)}
    return [(task.title, tuple(places[need] for need in task.needs)) for task in tasks(text)]


@pytest.mark.parametrize(
    "text",
    [
        "- 甲\n- 乙\n- 丙",
        "# Title\r\n\r\nSome words.\r\n\r\n* 甲\r\n\r\n* 乙\r\n* \r\n+ 丙\r\n",
        "1. 甲\n1) 乙\n10. 丙\n",
        "１．甲\n2、乙\n（3）丙\n",
        "  - [ ] 甲\n  - [] 乙\n  -［　］丙\n",
        "---\ntags:\n- x\n---\n## One\n•　甲\n<!--\n- dropped\n-->\n\n* * *\n## Two\n- 乙\n- 丙\n",
        "| Task |\n|---|\n| 甲 |\n| 乙 |\n| 丙 |\n",
        "# | Title | Depends on\n--|--|--\n1 | 甲 | none\n2 | 乙 | #1\n3 | 丙 | after task 2\n",
        "# | Title | Depends on\n--|--|--\n1 | 甲 | none\n\n2 | 乙 | 1\n\n3 | 丙 | 2\n",
        "Shop | export\n| Task |\n|---|\n| 甲 |\n| 乙 |\n| 丙 |\n",
        "Some words.\n\n  | Task |\n  |---|\n  | 甲 |\n  | 乙 |\n  | 丙 |\n",
        "標題\n\n｜編號｜**任務**｜依賴｜\n｜－－｜－－｜－－｜\n｜１｜甲｜無｜\n"
        "｜｜｜｜\n\n｜２｜乙｜工單 1（先做）｜\n｜３｜丙｜乙｜\n",
        "| My tasks | | |\n|-|-|-|\n| ID | DESCRIPTION | Deps |\n| A | 甲 |\n| B | 乙 | a |\n| C | 丙 | B |\n",
        "| 工單 | 標題 | 依賴 |\n|-|-|-|\n| 工單 5 | 甲 | — |\n\n"
        "## 二\n| # | 標題 | 依賴 |\n|-|-|-|\n|6|乙|5|\n|7|丙|06|",
    ],
)
def test_lists_and_tables_are_read_as_people_write_them(text):
    assert outline(text) == [("甲", ()), ("乙", (1,)), ("丙", (2,))]


def test_the_text_under_a_task_is_its_instructions_and_the_rest_is_background():
    text = (
        "Intro\n1. Parse\n   Use csv.\n   - quoted fields\n\n   ```\n   - not a task\n   ```\n"
        "   | a | b |\n   |---|---|\n2. Write\nright below\n\n## Notes\nKeep it small.\n"
    )
    found = read(text)
    assert [task.text for task in found.tasks] == [
        "Use csv.\n- quoted fields\n\n```\n- not a task\n```\n| a | b |\n|---|---|",
        "right below",
    ]
    assert found.background == "Intro\n## Notes\nKeep it small."


def test_a_ticked_task_is_done_and_does_not_break_the_order():
    plan = read("- [ ] a\n- [X] b\n- [x](https://example.invalid) c\n")
    assert [task.done for task in plan.tasks] == [False, True, False]
    assert waits(plan) == {"1": [], "2": ["1"], "3": ["1", "2"]}


def test_a_table_gives_dependencies_files_and_instructions():
    *_, done, last = tasks(
        "| Task | Needs | Files | Details | Hours | Status |\n|-|-|-|-|-|-|\n| a |\n| b |\n| c | | | | | ✅ |\n"
        "| d \\| e | 1-2 and 3, T0009 | `src\\a.py`, my notes.txt<br>b.py docs/ | x<br>y | 2 | todo |\n"
    )
    assert done.done and not last.done
    assert (last.title, last.text) == ("d | e", "x\ny\nHours: 2")
    assert (last.needs, last.outside_needs) == (("1", "2", "3"), ("T0009",))
    assert last.files == ("src/a.py", "my notes.txt", "b.py", "docs/")


HEAD = "| # | Task | Depends on | Files | Status |\n|-|-|-|-|-|\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: no task found"),
        ("# Title\n\nJust prose.\n", "line 3: no task found"),
        ("- a\n-\n  text\n", "line 2: this task has no title"),
        ("- [-] a\n- [/] b\n", r"line 1: \[-\] is neither.*\n.*line 2: \[/\] is neither"),
        ("- ~~a~~\n", "line 1: every task is struck out"),
        ("| Task | Agent |\n|-|-|\n| a | Ann |\n", "line 3: the agent `ann` is unknown"),
        ("- a\n- b\n  Depends on: 7\n", "line 2: the dependency `7` is no task here"),
        ("- a\n```\n- b\n", "line 2: this code fence is never closed"),
        ("- a\n<!--\n- b\n", "line 2: this comment is never closed"),
        (f"{HEAD}| 1 | a |\n\n- b\n", "line 3: it is unclear"),
        ("| x | y |\n|-|-|\n| 1 | 2 |\n", "line 1: this table has no column of tasks"),
        (f"{HEAD}| 1 | a | 7 |\n| 2 | b | when ready |\n", "line 3: the dependency `7`.*\n.*line 4: .*`when ready`"),
        (f"{HEAD}| 1 | a | 2 |\n| 2 | b | 1 |\n", "line 3: this task waits for itself, through the task on line 4"),
        (f"{HEAD}| 1 | a | 1 |\n", "line 3: this task waits for itself;"),
        (f"{HEAD}| 1 | a |\n| 1 | b |\n", "line 4: line 3 is also number 1"),
        (f"{HEAD}| 1 | a | | ../b.py |\n", "line 3: `../b.py` is not inside the project"),
        (f"{HEAD}| 1 | a | | | maybe |\n", "line 3: the status `maybe` is unclear"),
        (f"{HEAD}| 1 | a | | | | stray |\n", "line 3: more cells"),
    ],
)
def test_what_cannot_be_read_is_named_by_line(text, message):
    with pytest.raises(TowerError, match=f"^tasks.md, {message}"):
        tasks(text)


@pytest.mark.parametrize(("head", "task"), [("\n\n", "- a\n"), ("| Task |\n|---|\n", "| a |\n")])
def test_two_thousand_tasks_are_the_limit(head, task):
    assert len(tasks(head + task * 2000)) == 2000
    with pytest.raises(TowerError, match="line 2003: over the limit of 2,000 tasks"):
        tasks(head + task * 2001)


@given(documents | words | st.lists(words.map(lambda text: f"| {text} |\n")).map(lambda rows: HEAD + "".join(rows)))
def test_any_text_gives_tasks_or_names_a_line(text):
    try:
        assert all(task.title for task in tasks(text))
    except TowerError as error:
        assert str(error).startswith("tasks.md, line ")
