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
        "Implemented T005, as T003 left it",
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


@pytest.mark.parametrize("below", ["- 無障礙檢查", "#### 字型\n換成黑體"])
def test_a_heading_that_lists_new_tickets_raises(below):
    assert raised(f"### 建議後續工單\n\n{below}") == ("### 建議後續工單",)


@pytest.mark.parametrize("piece", ["不另開工單", "「", " ", "(", "<!--", "open a ", "CP-T1/", "另開" + "a-" * 40])
def test_a_proposal_is_found_at_the_end_of_a_very_long_line(piece):
    line = piece * (50_000 // len(piece)) + "。建議另開工單"
    assert raised(line) == (line,)


@pytest.mark.parametrize(
    "title",
    [
        "### deferred 項目",
        "### 4. 範圍外的發現",
        "### 其他發現（不在本單範圍）",
        "#### 遗留问题",
        "**延後處理**：",
        "### Out of scope",
        "### ⏭️ Future work",
        "### Follow-ups",
        "Deferred items:",
        "### Deferred — needs a decision",
        "### Out of scope for this ticket",
        "### 「範圍外」的發現（已記錄）",
        "### scope 外的問題",
        "### 延後處理的項目",
    ],
)
def test_the_items_of_deferred_work_raise_unless_they_have_a_ticket(title):
    report = f"{title}\n- 匯出沒有逾時\n- 重試交給 T0002\n- [ ] 加上快取\n### 驗收\n- 全部通過"
    assert raised(report) == ("- 匯出沒有逾時", "- [ ] 加上快取")


@pytest.mark.parametrize(
    ("report", "lines"),
    [
        ("- **Deferred**: retries\n- **Checks**: green", ["- **Deferred**: retries"]),
        ("- Out of scope:\n  - retries\n- The tests pass", ["  - retries"]),
        ("**Deferred**\n\n1. retries\n\nThe tests pass", ["1. retries"]),
        ("### Deferred\n| Item | Why |\n|---|---|\n| retries | slow |", ["| retries | slow |"]),
        ("**建議另開工單**", ["**建議另開工單**"]),
        ("### Deferred\n- **Retries**\n- **None**", ["- **Retries**"]),
        ("### Deferred\n- **Retries**:\n  too slow", ["  too slow"]),
        (
            "### Deferred\n- None of the exports retry\n- 沒有處理逾時",
            ["- None of the exports retry", "- 沒有處理逾時"],
        ),
        ("### 遭遇問題\n字型太小\n（缺字，\n建議另開工單）", ["（缺字， 建議另開工單）"]),
        ("- `_backlog.md`: synced\n- `deferred`: a new flag", []),
    ],
)
def test_a_label_or_a_table_gives_items_too(report, lines):
    assert raised(report) == tuple(lines)


@pytest.mark.parametrize("title", ["Deferred loading", "範圍外的修改", "Out-of-scope files", "已處理的遺留問題"])
def test_a_heading_that_only_shares_a_word_with_deferred_work_raises_nothing(title):
    assert raised(f"### {title}\n- `src/app.py`") == ()


@pytest.mark.parametrize(
    "title", ["### deferred 項目", "### 建議另開工單", "### Suggested follow-ups", "**需另開工單**："]
)
@pytest.mark.parametrize(
    "below",
    [
        "",
        "---",
        "（無）",
        "本單沒有延後項目。",
        "Nothing deferred.",
        "（若需另開工單，例如 T0099，請列在這裡）",
        "#### 細節",
        "None needed.",
        "_None_",
        "Not applicable",
        "Nothing outstanding.",
        "無已知問題",
        "（請列出（含原因））",
        "- （項目一）\n- （項目二）",
        "> （請列出）",
        "（請列出，\n需另開工單者註明）",
        "<!-- 請列出\n延後的項目 -->",
        "| 項目 | 原因 |\n|---|---|\n| （項目） | （原因） |",
    ],
)
def test_a_title_with_nothing_or_a_placeholder_under_it_raises_nothing(title, below):
    assert raised(f"{title}\n{below}\n### 回報時間\n今天") == ()


@pytest.mark.parametrize(
    ("line", "raises"),
    [
        ("如果還想更快，可以在後續工單加上快取。", True),
        ("**建議**：下一張處理匯入的工單順便補上欄位檢查。", True),
        ("這部分建議分成 **2 張工單**，先做讀取再做寫入。", True),
        ("Caching could be added in a later ticket.", True),
        ("The next ticket that touches imports should check the columns.", True),
        ("可以在後續的工單裡替換掉舊的解析器。", True),
        ("後續工單可以考慮支援 CSV。", True),
        ("建議下一個工單，順便更新文件。", True),
        ("建議切成 2~3 張工單。", True),
        ("這個介面可以在後續工單直接沿用。", False),
        ("可以在下一張工單開始前先合併。", False),
        ("原本建議分成 2 張工單，後來一起做完了。", False),
        ("建議直接派下一張工單", False),
        ("下一張工單處理匯出", False),
        ("The next ticket could reuse this helper.", False),
        ("- **後續建議**：（如需另開工單請填寫）", False),
        ("ruff 的 T201 已全部清除。", False),
    ],
)
def test_work_that_is_put_on_a_later_ticket_raises(line, raises):
    assert bool(raised(line)) is raises


def test_an_unpadded_id_counts_where_tickets_are_numbered_so():
    found = suggestions("見 T201\nruff 的 T203", own={"T199"}, exists=lambda _: False, in_plan=lambda _: False)
    assert found == ("見 T201",)


def test_only_a_research_ticket_may_propose_a_split():
    report, facts = "### 拆單建議\n建議分成兩張工單", {"own": set(), "exists": bool, "in_plan": bool}
    assert suggestions(report, **facts, is_research=False) == ("建議分成兩張工單",)
