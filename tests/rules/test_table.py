import pytest
from hypothesis import given
from hypothesis import strategies as st

from tower_tui.model.ids import kind_of
from tower_tui.model.plan_view import PlanView, Row, TableProblem
from tower_tui.model.records import Record
from tower_tui.rules.table.checks import can_adopt, cycle, first_problem, needs_text, read_needs, renumber


def rows(*needs, placeholders=()):
    return tuple(Row(n, "", None if n in placeholders else f"T000{n}", need) for n, need in enumerate(needs, 1))


def record(record_id, status):
    return Record(record_id, kind_of(record_id), "", status)


def problem(table, statuses=None):
    statuses = {row.ticket: "PENDING" for row in table if row.ticket} | (statuses or {})
    records = {name: record(name, status) for name, status in statuses.items()}
    found = first_problem(PlanView(record("PLAN-007", "PLANNED"), rows=table, records=records))
    return found and (found[0], found[1].number)


FIVE = rows((), (), (), (), ())


@pytest.mark.parametrize(
    ("cell", "needs"),
    [
        *((none, ()) for none in ("", "—", "-", "無", "獨立", "**無**（可與 1（或 2）並行）", "None")),
        ("#1+#2", (1, 2)),
        ("工單 2 + 3（含 Q2 決策）", (2, 3)),
        ("工單１、工單３，１", (1, 3)),
        ("1-3", (1, 2, 3)),
        ("3/1 2", (3, 1, 2)),
        ("t0002, CP-T0113 PLAN-003", (2, "CP-T0113", "PLAN-003")),
    ],
)
def test_a_cell_names_rows_and_ids(cell, needs):
    assert read_needs(cell, 5, FIVE) == needs


@pytest.mark.parametrize(
    "cell",
    ["5", "T0005", "6", "3-1", "1-999999", "1；塔台裁決", "在 1 之後", "1（待定", "無 1", "BUG-001", "1.5", "12345678"],
)
def test_anything_else_is_unreadable(cell):
    assert read_needs(cell, 5, FIVE) is None


@given(st.lists(st.sampled_from([1, 2, 3, 4, "CP-T0113", "PLAN-003"]), unique=True).map(tuple))
def test_a_written_cell_reads_back(needs):
    assert read_needs(needs_text(needs), 5, FIVE) == needs


def test_a_sound_table_has_no_problem():
    assert problem(rows((3,), (1, 3, "PLAN-003"), ()), {"PLAN-003": "DONE"}) is None


def test_a_missing_table_is_the_problem():
    view = PlanView(record("PLAN-007", "PLANNED"), missing=TableProblem.NO_SECTION)
    assert first_problem(view) == ("no-section", None)


def test_problems_come_in_the_order_in_which_a_run_meets_them():
    assert problem(rows((3,), (), (), placeholders=[1, 3])) == ("placeholder", 3)
    assert problem(rows((), None, (), placeholders=[3])) == ("unreadable-dependency", 2)
    assert problem(rows((3,), None, (), placeholders=[3])) == ("placeholder", 3)


def test_a_cycle_an_unmet_outside_dependency_and_an_invalid_ticket_are_stuck():
    assert problem(rows((), (3,), (2,))) == ("stuck", 2)
    assert problem(rows(("T0050",))) == ("stuck", 1)
    assert problem(rows((), (1,), placeholders=[2]), {"T0001": "INVALID"}) == ("stuck", 1)


def test_rows_that_are_over_raise_nothing():
    assert problem(rows(None, ("T0050",), (1, 2)), {"T0001": "DONE", "T0002": "ABANDONED"}) is None


def test_a_cycle_is_named_by_its_rows():
    assert sorted(cycle(rows((), (4, 1), (2,), (3,), (4,)))) == [2, 3, 4]
    assert cycle(rows((), (1, "T0050"), None)) == []


def test_only_a_table_of_tickets_with_readable_needs_can_be_adopted():
    assert can_adopt(FIVE)
    assert not any(map(can_adopt, [(), rows(None), rows((), placeholders=[1])]))


def test_dependencies_follow_their_rows_and_go_with_them():
    first, _, third, fourth = rows((), (1,), (1, 2, "T0004", "T0050"), None)
    moved = renumber([third, fourth, first])
    assert [(row.number, row.ticket, row.depends_on) for row in moved] == [
        (1, "T0003", (3, 2, "T0050")),
        (2, "T0004", None),
        (3, "T0001", ()),
    ]
    assert moved[0].needs_cell == "3, 2, T0050"
