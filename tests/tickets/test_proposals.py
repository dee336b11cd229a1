import pytest

from tests.tickets.orders import Orders, table
from tower_tui.model.plan_view import ClueKind


@pytest.fixture
def orders(tmp_path):
    return Orders(tmp_path)


def shape(rows):
    return [(row.title, row.ticket, row.depends_on) for row in rows]


def clues(row):
    return [(clue.kind, clue.ticket) for clue in row.clues]


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("工單 2：乙", ClueKind.NO_ID),
        ("T#### 乙", ClueKind.NO_ID),
        ("T0999 乙", ClueKind.NO_FILE),
        ("T0001 又一次", ClueKind.REPEATED),
        ("T0002 乙", ClueKind.OTHER_PLAN),
        ("T0003 乙", ClueKind.SEVERAL_FILES),
        ("沿用 T0004", ClueKind.ONLY_CITED),
        ("依 T0090 的結論", ClueKind.ONLY_CITED),
        ("合併 T0005 與 T0001", ClueKind.ONLY_CITED),
        ("T0005.5 補遺", ClueKind.ONLY_CITED),
    ],
)
def test_a_placeholder_says_why_it_is_one(orders, title, kind):
    orders.tickets("T0001", "T0003", "T0005")
    orders.ticket("T0002", project="PLAN-008")
    orders.ticket("T0003", name="_archive/workorders/T0003-old.md")
    orders.ticket("T0004", project="shop")
    orders.research("### 拆單建議摘要\n" + table(("T0001 甲", "—"), (title, "1")))
    orders.plan(research="T0090")
    view = orders.view()
    assert view.rows[1].ticket is None and view.rows[1].clues[0].kind is kind
    assert view.proposal is None


def test_a_row_keeps_an_unlinked_or_invalid_ticket_that_leads_it(orders):
    orders.ticket("CT-T001", project="shop")
    orders.write("T0002-work.md", b"\xff")
    orders.approved(("CT-T001 甲", "—"), ("T0002 乙", "1"))
    assert [row.ticket for row in orders.view().rows] == ["CT-T001", "T0002"]


def test_placeholders_are_bound_to_the_tickets_that_point_back(orders):
    orders.approved(("T#### 甲", "—"), ("**T0050** 乙", "工單 1"), ("丙", "T0001（介面）"), ("丁", "塔台裁決"))
    orders.ticket("T0050", project="PLAN-008")
    orders.ticket("T0002", title="PLAN-007 工單 1：甲")
    orders.write("T0001-b.md", "- **狀態**：PENDING\n- **關聯 PLAN**：PLAN-007（工單 2／4）\n")
    orders.ticket("T0003", related="PLAN-007 工單 3/4")
    orders.ticket("T0004")
    view = orders.view()
    assert shape(view.proposal) == [
        ("T0002 甲", "T0002", ()),
        ("T0001 乙", "T0001", (1,)),
        ("T0003 丙", "T0003", (2,)),
        ("丁", None, None),
    ]
    assert [row.needs_cell for row in view.proposal] == ["—", "1", "2", "塔台裁決"]
    assert view.proposal[1].clues[0].quote == "PLAN-007（工單 2／4）"
    assert [ticket.id for ticket in view.unlisted] == ["T0004"]


@pytest.mark.parametrize(
    ("keys", "kinds"),
    [
        ({"title": "工單 1 的前置清理"}, [ClueKind.HINT]),
        ({"related": "T0090 拆單第 1 列"}, [ClueKind.HINT]),
        ({"related": "接在 T0008（工單 1/2）之後"}, [ClueKind.HINT]),
        ({"title": "實作：匯出模型"}, [ClueKind.HINT]),
        ({"title": "PLAN-007 工單 1：甲", "project": "shop"}, [ClueKind.HINT]),
        ({"title": "PLAN-008 工單 1：甲"}, []),
        ({"title": "工單 11：甲"}, []),
        ({"title": "合併 工單 1：甲", "merges": "[T0008]"}, []),
    ],
)
def test_a_looser_mention_binds_nothing(orders, keys, kinds):
    orders.approved(("匯出模型", "—"))
    orders.ticket("T0001", **keys)
    view = orders.view()
    assert view.proposal is None and [clue.kind for clue in view.rows[0].clues[1:]] == kinds


def test_rivals_for_a_row_and_a_ticket_that_fits_two_rows_bind_nothing(orders):
    orders.approved(("甲", "—"), ("乙", "—"), ("丙", "—"))
    orders.ticket("T0001", title="工單 1：前半")
    orders.ticket("T0002", title="工單 1：後半")
    orders.ticket("T0003", title="工單 2：乙，工單 3：丙")
    view = orders.view()
    assert view.proposal is None
    assert [[ticket for kind, ticket in clues(row) if kind is ClueKind.RIVAL] for row in view.rows] == [
        ["T0001", "T0002"],
        ["T0003"],
        ["T0003"],
    ]


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("| 工單 | 標題 | 依賴 |", ["| 1 | 甲 | 獨立 |", "| 2 | 乙 | 拆單 1 |"]),
        ("| 工單 | 名稱 | 依賴 |", ["| Tα1 | 甲 | - |", "| Tα2 | 乙 | T α1 |"]),
        ("| Phase | 內容 | 前置 |", ["| Phase 1 | 甲 | 無 |", "| Phase 2 | 乙 | Phase 1 |"]),
        ("| 工單 | 範圍 |", ["| **T0001** | 甲 |", "| **T0002** | 乙 |"]),
        ("| ID | Title | Depends on |", ["| T0001 | 甲 | none |", "| T0002 | 乙 | T0001 |"]),
        ("| # | 標題 | 依賴 |", ["| 0 | T0001 甲 | — |", "| 5 | T0002 乙 | 0 |"]),
    ],
)
def test_a_near_miss_is_put_into_the_standard_form(orders, header, rows):
    orders.ticket("T0001", title="工單 1：甲")
    orders.ticket("T0002", title="工單 2：乙")
    orders.plan(f"## 預估拆單\n{table(*rows, header=header)}")
    view = orders.view()
    assert view.rows == () and shape(view.proposal) == [("T0001 甲", "T0001", ()), ("T0002 乙", "T0002", (1,))]
    assert [row.number for row in view.proposal] == [1, 2]
    assert all((ClueKind.NEAR_MISS, None) in clues(row) for row in view.proposal)


def test_a_number_that_two_rows_have_names_neither(orders):
    orders.plan("## 拆單總表\n" + table("| 1 | 甲 | — |", "| 1 | 乙 | — |", "| 2 | 丙 | 1 |", "| 3 | 丁 | 2 |"))
    assert [row.depends_on for row in orders.view().proposal] == [(), (), None, (3,)]


def test_another_word_for_a_row_is_mended_in_the_proposal_only(orders):
    orders.tickets("T0001", "T0002")
    orders.approved(("T0001 甲", "—"), ("T0002 乙", "拆單 1"))
    view = orders.view()
    assert (view.rows[1].depends_on, view.proposal[1].depends_on) == (None, (1,))
    assert view.proposal[1].clues[-1].quote == "拆單 1"


def test_with_no_table_the_rows_are_the_plans_tickets(orders):
    orders.plan()
    orders.plan(plan="PLAN-003", status="DONE")
    orders.ticket("T0002", title="乙", depends_on="[PLAN-007, T0001, BUG-001, PLAN-003, T0050]")
    orders.ticket("T0001", title="甲")
    orders.ticket("T0003", merges="[T0001]")
    view = orders.view()
    assert shape(view.proposal) == [("T0001 甲", "T0001", ()), ("T0002 乙", "T0002", (1, "PLAN-003", "T0050"))]
    assert clues(view.proposal[1])[1:] == [(ClueKind.DROPPED_NEED, "PLAN-007"), (ClueKind.DROPPED_NEED, "BUG-001")]
    assert set(view.records) == {"T0001", "T0002", "PLAN-003"} and view.unlisted == ()


def test_a_plan_with_nothing_to_go_by_gets_no_proposal(orders):
    orders.plan("## 風險\n| # | 說明 |\n|---|---|\n| 1 | 太慢 |\n")
    assert (orders.view().missing, orders.view().proposal) == ("no-research", None)


def test_a_ticket_that_has_a_rows_own_label_in_its_title_is_a_hint(orders):
    orders.ticket("T0001", title="Phase 3 Tα2 — graph")
    orders.plan(table("| Tα1 | 甲 | — |", "| Tα2 | 乙 | Tα1 |", header="| 工單 | 名稱 | 依賴 |"))
    rows = orders.view().proposal
    assert [[clue.ticket for clue in row.clues if clue.kind == "hint"] for row in rows] == [[], ["T0001"]]
    assert [row.ticket for row in rows] == [None, None]
