import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tickets.awkward_text import documents, words
from tests.tickets.orders import Orders, table

TABLE = table(("T0001 甲", "—"), ("T0002 乙", "1"))
DECOY = table(("T0002 誘餌", "—"))
SECTION = f"### 拆單建議摘要\n{TABLE}"


@pytest.fixture
def orders(tmp_path):
    made = Orders(tmp_path)
    made.tickets("T0001", "T0002")
    made.plan(research="T0090")
    return made


def shape(rows):
    return [(row.ticket, row.depends_on) for row in rows]


CHAIN = [("T0001", ()), ("T0002", (1,))]


def test_the_plans_own_table_outranks_the_research(orders):
    orders.research(f"### 拆單建議摘要\n{DECOY}")
    path = orders.plan(f"## 拆單總表\n{TABLE}", research="T0090")
    view = orders.view()
    assert shape(view.rows) == CHAIN and view.source == "_ct-workorders/PLAN-007-shop.md"
    assert "T0002 乙" in path.read_text(encoding="utf-8").splitlines()[view.rows[1].line - 1]


@pytest.mark.parametrize(
    "heading", ["### 拆單建議摘要（定稿）", "### 📋 拆單總表", "### D. 拆單建議", "## D 區段", "###拆单建议摘要"]
)
def test_instructions_examples_and_other_headings_never_count(orders, heading):
    report = f"### Decisions\n{DECOY}\n{heading}\n```\n{DECOY}```\n| 項目 | 值 |\n|---|---|\n\n{TABLE}"
    orders.research(report, brief=f"### 拆單建議摘要\n{DECOY}", name="_archive/workorders/T0090-study.md")
    assert shape(orders.view().rows) == CHAIN


def test_the_summary_outranks_section_d(orders):
    orders.research(f"### D. 拆單建議\n{DECOY}\n{SECTION}")
    assert shape(orders.view().rows) == CHAIN


def test_the_research_may_be_named_by_a_ticket_or_only_link_to_the_plan(orders):
    orders.plan()
    orders.research(SECTION, "T0091")
    assert orders.view().source.endswith("T0091-work.md")
    orders.research(SECTION, "T0092", project="shop")
    orders.write("T0001-work.md", "- **狀態**：PENDING\n- **關聯 PLAN**：PLAN-007\n- **關聯研究**：T0092\n")
    assert orders.view().source.endswith("T0092-work.md")


def test_of_two_research_tables_the_later_is_only_proposed(orders):
    orders.plan()
    orders.research(f"### 拆單建議摘要\n{DECOY}", "T0091")
    orders.research(SECTION, "T0092")
    view = orders.view()
    assert view.missing == "no-research" and "T0091 and T0092" in view.detail and shape(view.proposal) == CHAIN


@pytest.mark.parametrize(
    "text",
    [
        TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\n\n"),
        TABLE.replace("|", "｜").replace("#", "＃").replace("1", "１"),
        TABLE.replace("T000", "t000"),
        TABLE.replace("| 2", "|  |  |  |\n| 2"),
        TABLE.replace("| 2", "| ~~3~~ | ~~T0009 取消~~ | — |\n| **工單 2**"),
        TABLE.replace("T0001 甲", "✅ **T0001** 甲 `a|b`").replace("T0002 乙", "[T0002](T0002-work.md) 乙｜丙"),
        f"| 匯出功能 | | |\n|---|---|---|\n{TABLE}",
        f"**定稿**\n{TABLE}共兩張\n",
        "# | 標題 | 依賴\n--- | --- | ---\n1 | T0001 甲 | 無\n2 | T0002 乙 | #1\n",
        "# | 標題 | 依賴\n--- | --- | ---\n1 | T0001 甲 | 無\n\n2 | T0002 乙 | #1\n",
        table(("T0001 甲", "无"), ("T0002 乙", "工单 1"), header="| # | 标题 | 依赖 |"),
        "| 依賴 | 工時 | **標題** | # |\n|:-:|--|--|--|\n| | 1h | T0001 | 1 |\n| T0001 | 2h | 接著做 T0002 | 2 |\n",
    ],
)
def test_a_table_as_people_type_it_reads_as_a_clean_one(orders, text):
    orders.research(f"### 拆單建議摘要\n{text}")
    assert shape(orders.view().rows) == CHAIN


@pytest.mark.parametrize(
    ("report", "problem", "cause"),
    [
        (None, "no-research", "T0090 has no file"),
        ("### 結論\n", "no-section", "T0090-work.md"),
        ("### 拆單建議摘要\n", "bad-table", "T0090-work.md:11"),
        (SECTION.replace("| # |", "| 工單 |"), "bad-table", "no column #"),
        (SECTION.replace("| 2 |", "| 1 |"), "bad-table", "T0090-work.md:15"),
        (SECTION.replace("乙", "a|b"), "bad-table", "more cells"),
    ],
)
def test_a_missing_table_is_explained(orders, report, problem, cause):
    if report:
        orders.research(report)
    view = orders.view()
    assert (view.rows, view.missing) == ((), problem) and cause in view.detail


def test_a_table_over_the_limit_is_refused(orders):
    orders.approved(*[("甲", "—")] * 2000)
    assert len(orders.view().rows) == 2000
    orders.approved(*[("甲", "—")] * 2001)
    view = orders.view()
    assert (view.missing, view.proposal) == ("bad-table", None)
    assert "PLAN-007-shop.md" in view.detail and "2,000" in view.detail


def test_a_prefixed_id_is_a_file_a_row_and_a_dependency(orders):
    orders.tickets("CP-T0113", "CT-T001")
    orders.approved(("CP-T0113 甲", "—"), ("CT-T001 乙", "CP-T0113"))
    assert shape(orders.view().rows) == [("CP-T0113", ()), ("CT-T001", (1,))]


def test_a_research_ticket_may_link_to_its_plan_in_full_width(orders):
    orders.plan()
    orders.research(SECTION, project="PLAN-００７")
    assert shape(orders.view().rows) == CHAIN


CELLS = st.sampled_from(["1", "2", "1-2", "T0001", "T0002 乙", "Tα1", "工單 2：", "~~1~~", "（", ""]) | words
HEADERS = st.sampled_from(["| # | 標題 | 依賴 |", "| 工單 | 標題 |", "| 依賴 | Phase |"])


@given(HEADERS, st.lists(st.lists(CELLS, max_size=4).map(" | ".join), max_size=4), documents)
def test_any_plan_gives_rows_or_says_why_not(orders, header, rows, rest):
    orders.plan("## 拆單總表\n" + table(*(f"| {row} |" for row in rows), header=header) + rest)
    view = orders.view()
    assert bool(view.rows) != bool(view.missing and view.detail)
    tickets = [row.ticket for row in view.proposal or view.rows if row.ticket]
    assert len(tickets) == len(set(tickets))
