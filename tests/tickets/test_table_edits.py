import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tickets.awkward_text import documents, lost_lines, words
from tower_tui.model.plan_view import Clue, ClueKind, Row
from tower_tui.tickets.table.write import title_cell, write_table

PLAN = "---\nid: PLAN-001\nstatus: PLANNED\n---\n# PLAN-001\n"


def test_a_new_table_goes_at_the_end():
    rows = [Row(1, "甲 | 乙", "T0001", ()), Row(2, "丙", None, (1, "PLAN-002")), Row(3, "丁", "T0003", None, "裁決後")]
    assert write_table(PLAN, rows) == (
        f"{PLAN}\n## 拆單總表\n\n| # | 標題 | 依賴 |\n|---|---|---|\n"
        "| 1 | T0001 甲 \\| 乙 | — |\n| 2 | 丙 | 1, PLAN-002 |\n| 3 | T0003 丁 | 裁決後 |\n"
    )


def test_prose_and_the_other_columns_of_rows_that_stay_are_kept():
    head = "## 📋 拆單總表（核准）\r\n前言\r\n\r\n| # | 工時 | 標題 | 依賴 |\r\n|:-:|--|--|--|\r\n|1|1h|T0001 甲|—|\r\n"
    tail = "\r\n後記\r\n## 備註\r\n"
    old = "| 2 | 2h | T0002 丟掉 | 1 |\r\n| 3 | 3h | 丙 | 1 |\r\n| 4 | 4h | T0004 舊名 | 3 |\r\n"
    rows = [
        Row(1, "T0001 甲", "T0001", ()),
        Row(2, "新名", "T0004", (1,)),
        Row(3, "丙", "T0003", (2,)),
        Row(4, "戊", None, ()),
    ]
    new = "| 2 | 4h | T0004 新名 | 1 |\r\n| 3 | 3h | T0003 丙 | 2 |\r\n| 4 |  | 戊 | — |\r\n"
    assert write_table(head + old + tail, rows) == head + new + tail


def test_a_near_miss_is_put_into_the_standard_form():
    old = "## 拆單總表\n| 工單 | 標題 | 工時 |\n|---|---|---|\n| 工單 1 | 甲 | 2h |\n"
    assert write_table(old, [Row(1, "甲", "T0001", ())]) == (
        "## 拆單總表\n| # | 標題 | 依賴 | 工時 |\n|---|---|---|---|\n| 1 | T0001 甲 | — | 2h |\n"
    )


def test_examples_and_unrelated_tables_are_left_alone():
    rest = "| 風險 | 對策 |\n|---|---|\n\n```\n| # | 標題 | 依賴 |\n```\n"
    assert write_table(f"## 拆單總表\n\n{rest}", []) == f"## 拆單總表\n\n{rest}\n| # | 標題 | 依賴 |\n|---|---|---|\n"


@pytest.mark.parametrize(
    ("title", "ticket", "cell"),
    [
        ("T0001 甲", "T0001", "T0001 甲"),
        ("**T0001**：甲", "T0001", "**T0001**：甲"),
        ("ｔ0002 甲", None, "ｔ-0002 甲"),
        ("T0009 甲", "CP-T0001", "CP-T0001 甲"),
        ("T0017-α 甲", "T0017-α", "T0017-α 甲"),
        ("接續 T0009", "T0001", "T0001 接續 T0009"),
        ("T0002 之後另開工單，見CP-T0003與BUG-004", None, "T-0002 之後另開工單，見CP-T-0003與BUG-004"),
    ],
)
def test_a_title_starts_with_its_own_ticket_and_a_placeholder_names_none(title, ticket, cell):
    assert title_cell(Row(1, title, ticket, ())) == cell


def test_a_row_whose_ticket_has_no_file_yet_keeps_its_id():
    assert title_cell(Row(1, "T0009 甲", None, (), clues=(Clue(ClueKind.NO_FILE, "T0009"),))) == "T0009 甲"


rows = st.lists(st.tuples(words, st.booleans(), st.none() | st.just(()), words), max_size=4).map(
    lambda drawn: [
        Row(n, title, f"T000{n}" if bound else None, needs, cell)
        for n, (title, bound, needs, cell) in enumerate(drawn, 1)
    ]
)


@given(documents, rows)
def test_writing_a_table_is_idempotent_and_changes_only_a_table(text, rows):
    after = write_table(text, rows)
    assert write_table(after, rows) == after
    assert all("|" in line for line in lost_lines(text, after))
