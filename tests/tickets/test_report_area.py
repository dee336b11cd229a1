import pytest

from tower_tui.tickets.control_tower.read_record import read_record


def report(text):
    return read_record("_ct-workorders/T0001-a.md", f"- **狀態**：IN_PROGRESS\n{text}".encode()).report


@pytest.mark.parametrize(
    "heading",
    [
        "## 回報區",
        "## 回報區（Worker 填寫）",
        "## 工單回報區",
        "## 📝 回報區 (Sub-session)",
        "## 執行回報",
        "### 回報區",
    ],
)
def test_the_report_starts_after_its_heading_and_not_at_a_decoy(heading):
    decoys = "### 工單回報區\n要寫什麼\n## 回報區填寫規則\n```\n## 回報區\n```\n"
    assert report(f"{decoys}{heading}\n寫好了\n").text == "寫好了\n"


def test_a_heading_that_nested_fences_swallow_is_found_but_an_example_is_not():
    assert report("```md\n```sh\nls\n```\n```\n## 回報區\n寫好了\n").text == "寫好了\n"
    assert report("```md\n## 回報區\n範例\n```\n").text == ""


def test_what_the_tower_appended_is_not_the_workers_report():
    text = "## 回報區\n一\n## 塔台補充（Renew #1）\n### 新指示\n另開工單\n## 第二輪\n二\n## 塔台收尾補記\n三\n"
    assert report(text).text == "一\n## 第二輪\n二\n"


@pytest.mark.parametrize(
    ("text", "claimed"),
    [
        ("### 完成狀態\n\n✅ **DONE**（Renew #1）：先前 BLOCKED", "DONE"),
        ("### 完成狀態：PARTIAL", "PARTIAL"),
        ("**完成狀態**:FIXED", "FIXED"),
        ("### 完成狀態\n（DONE / FAILED / BLOCKED / PARTIAL）\n### 產出摘要\nDONE", None),
        ("### 完成狀態\nFAILED\n## Renew #1 收尾\n### 完成狀態\nDONE", "DONE"),
    ],
)
def test_the_claimed_status_is_the_latest_that_was_filled_in(text, claimed):
    assert report(f"## 回報區\n{text}\n").claimed_status == claimed


def test_notes_hold_problems_and_suggestions_unless_they_say_none():
    assert report("## 回報區\n### 遭遇問題\n- 無。\n\n---\n### 後續建議\n（如有）\n").notes == ""
    notes = report("## 回報區\n**遭遇問題**：編碼錯誤\n### 後續建議（給塔台）\n- 加快取\n### 回報時間\n12:00\n").notes
    assert notes == "### 後續建議（給塔台）\n- 加快取\n\n遭遇問題：編碼錯誤"


def test_isolation_and_merge_evidence_is_read_by_its_exact_label():
    found = report(
        "## 回報區\n- validated_sha：`ABCDEF1`（測試時）\n- head_sha: 1234567\n"
        "- validated_sha ≠ head_sha 的說明：7654321\n"
        "- 驗收結果（跑在哪個 SHA）：全部通過\n  - 跑在 `abcdef1`\n- 範圍外檔案：無\n"
    )
    assert (found.validated_sha, found.head_sha) == ("abcdef1", "1234567")
    assert found.acceptance == "全部通過\n跑在 `abcdef1`"


def question(fields="", before="", after=""):
    (found,) = report(
        f"{before}## 回報區\n### 待塔台決策（僅 yolo）\n#### Q-1：用哪種格式？\n{fields}\n{after}"
    ).questions
    return found


def test_a_question_gives_its_options_advice_and_files():
    found = question(
        "- 選項：[A] csv / tsv / [B] 同 [A]，加標題 / [C] 其他：________\n- Worker 建議：[B]，因為簡單\n"
        "- 影響範圍：`src/out.py:12`、docs\\a.md 與 Makefile（讀/寫 v1.2）\n- **通道**：工單"
    )
    assert (found.label, found.text, found.recommended) == ("Q-1", "用哪種格式？", "B")
    assert found.options == (("A", "csv / tsv"), ("B", "同 [A]，加標題"))
    assert found.paths == ("src/out.py", "docs/a.md", "Makefile")
    assert found.by_file and not found.answered and found.block.startswith("#### Q-1")


@pytest.mark.parametrize("options", ["\n  - [A] 甲\n  - [B] 乙", "[A] 甲 [B] 乙", "［A］甲／［B］乙"])
def test_options_may_be_nested_or_loosely_typed(options):
    assert question(f"- 選項：{options}").options == (("A", "甲"), ("B", "乙"))


@pytest.mark.parametrize("advice", ["不建議 [A]", "[A] 或 [B] 皆可", "[C]", "A lot depends on you"])
def test_advice_that_picks_no_single_option_is_no_recommendation(advice):
    assert question(f"- 選項：[A] 甲 / [B] 乙 / [C] 其他：____\n- Worker 建議：{advice}").recommended is None


@pytest.mark.parametrize(
    ("where", "answered"),
    [
        ({"after": "- **塔台答覆 Q-1**：A"}, True),
        ({"before": "## 塔台補充（Renew #1）\n- **塔台答覆 Q-1**：A\n"}, True),
        ({"after": "### 互動紀錄\n[10:02] Q-1: 格式 → A（塔台）: csv"}, True),
        ({"after": "### 互動紀錄\n[10:02] Q-1: 格式 → 逾時"}, False),
        ({"after": "- **塔台答覆 Q-10**：A"}, False),
        ({"after": "  - **塔台答覆 Q-1**：A"}, False),
        ({"after": "```\n- **塔台答覆 Q-1**：A\n```"}, False),
        ({"before": "## 塔台補充（執行中 #1）\n- **塔台答覆 Q-1**：A\n"}, False),
    ],
)
def test_a_question_is_answered_only_where_the_worker_would_see_it(where, answered):
    assert question(**where).answered is answered


def test_the_templates_sample_is_no_question():
    assert report("## 回報區\n### 待塔台決策\n#### Q-1：<一句話問題>\n").questions == ()
