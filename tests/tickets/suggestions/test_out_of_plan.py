import pytest

from tower_tui.tickets.suggestions.out_of_plan import suggestions

IN_PLAN = {"PLAN-001", "CP-T0001", "T0002"}
ELSEWHERE = {"T0050", "BUG-007", "PLAN-009", "CP-T0051", "CP-T0052", "T7"}


def raised(report, *, in_plan=IN_PLAN.__contains__, literal=False):
    exists = (IN_PLAN | ELSEWHERE).__contains__
    return suggestions(report, own={"CP-T0001", "PLAN-001"}, exists=exists, in_plan=in_plan, literal=literal)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_come_back_as_written_and_in_order(end):
    lines = ["### 遭遇問題", "  - **建議**：另開ＢＵＧ單 ", "一切正常", "其餘見BUG-099的說明"]
    assert raised(end.join(lines)) == (lines[1], lines[3])


@pytest.mark.parametrize("record", ["T0099", "LB-T0002", "PLAN-002", "BUG-001", "EXP-VITE6-001"])
def test_an_id_with_no_file_raises_under_any_heading(record):
    assert raised(f"### 產出摘要\n交給 {record}") == (f"交給 {record}",)


@pytest.mark.parametrize(
    "line",
    [
        "2026-10-23T02:58 跑完",
        "T1 到 T12 通過，AC-T3 略過",
        "範例是 T0000、T####、T01xx 與 PLAN-XXX",
        "錯誤 TS2339",
        "本單 T0001 完成",
        "同 CP-T0051/T0052",
    ],
)
def test_what_only_looks_like_an_unknown_id_raises_nothing(line):
    assert raised(line) == ()


@pytest.mark.parametrize("heading", ["Worker 筆記", "💡 下一步建議", "建議下一步（選填）", "后续建议", "Worker notes"])
def test_an_outside_record_raises_only_under_a_heading_for_suggestions(heading):
    report = f"見 T0050\n### {heading}\nT0002 接手\n#### 細節\n也看 BUG-007\n### 驗收\n見 PLAN-009"
    assert raised(report) == ("也看 BUG-007",)


def test_a_comment_in_a_code_fence_is_no_heading():
    assert raised("### Worker 筆記\n```sh\n# build\n```\n見 T0050") == ("見 T0050",)


def test_the_literal_rule_counts_every_outside_record():
    assert raised("見 T0050\n見 T7\nT0002 接手\nT1 通過", literal=True) == ("見 T0050", "見 T7")


def test_a_mere_citation_does_not_look_up_its_plan():
    assert raised("見 T0050", in_plan=pytest.fail) == ()


def test_a_research_tickets_own_split_raises_nothing():
    report = "### 拆單建議摘要\n建議拆成兩張\n| 1 | T0098 匯出 | — |\n### 遭遇問題\n字型需另開工單"
    assert raised(report) == ("字型需另開工單",)


@pytest.mark.parametrize("below", ["", "\n無。", "否", "- None", "### 回報時間\n今天"])
def test_a_heading_that_offers_new_tickets_and_lists_none_raises_nothing(below):
    assert raised(f"### 建議後續工單\n{below}") == ()


@pytest.mark.parametrize("below", ["- 無障礙檢查", "#### 字型"])
def test_a_heading_that_lists_new_tickets_raises(below):
    assert raised(f"### 建議後續工單\n\n{below}") == ("### 建議後續工單",)


@pytest.mark.parametrize("piece", ["不另開工單", "「", " ", "open a ", "CP-T1/", "另開" + "a-" * 40])
def test_a_proposal_is_found_at_the_end_of_a_very_long_line(piece):
    line = piece * (50_000 // len(piece)) + "。建議另開工單"
    assert raised(line) == (line,)
