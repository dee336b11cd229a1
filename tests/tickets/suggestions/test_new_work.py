"""The example lines are model-written and model-labelled."""

import pytest

from tower_tui.tickets.suggestions.new_work import proposes_work


@pytest.mark.parametrize(
    "line",
    [
        "建議另開工單處理匯率",
        "建議派研究",
        "編碼有誤,建議另開 BUG 單",
        "遷移需新工單",
        "逾時設定另案討論",
        "索引留給後續工單",
        "以下是範圍外的後續建議",
        "請塔台開一張研究單",
        "內容太多,建議拆成三張",
        "重構值得獨立成工單",
        "分頁應該用另一張工單處理",
        "之後再開單追蹤",
        "可以考慮建立新的 PLAN",
        "建議列入 backlog",
        "是否開 BUG 由你決定",
        "建議**另開**「匯出」工單",
        "- [x] 派 schema 工單",
        "- [ ] 匯出尚未通過。建議另開工單補上",
        "建议另开工单处理汇率",
        "建议新建一个 issue 跟踪",
        "这个问题最好单独立项",
        "请再派一张工单",
        "I recommend opening a separate ticket for the importer.",
        "Rounding needs a follow-up ticket.",
        "We should file a bug about the date format",
        "Paging should be handled in a separate ticket.",
        "TODO: create a ticket for the flaky upload test",
        "Retries are left for a follow-up.",
        "A new work order is needed for Windows",
        "Recommend dispatching research on locking",
        "Consider splitting this into two tickets",
        "A bug should be filed for this",
        "Follow-up ticket: drop the old column",
    ],
)
def test_a_request_for_a_new_ticket_is_a_proposal(line):
    assert proposes_work(line)


@pytest.mark.parametrize(
    "line",
    [
        "測試不穩需另開工單",
        "已知問題建議另開一張單",
        "未來可另開 PLAN",
        "要不要另開工單?",
        "不得不另開工單",
        "不需另開研究,但建議另開 BUG 單",
        "This is not in scope and deserves its own ticket",
        "I didn't touch it because it needs a separate ticket",
        "Cases not covered here should go in a separate ticket",
    ],
)
def test_a_negation_of_something_else_hides_no_proposal(line):
    assert proposes_work(line)


@pytest.mark.parametrize(
    "line",
    [
        "順手修好,不需另開工單",
        "無需新工單",
        "沒有必要另開工單",
        "建議先不要開單處理",
        "不必為這個小問題另開工單",
        "毋須另案處理",
        "是否另開工單:否",
        "另開工單並無必要",
        "无需另开工单",
        "No follow-up ticket is needed.",
        "I don't think this needs a separate ticket",
        "A follow-up ticket is not needed",
        "We should not open another ticket",
        "Suggested follow-ups: none",
    ],
)
def test_a_negated_request_is_no_proposal(line):
    assert not proposes_work(line)


@pytest.mark.parametrize(
    "line",
    [
        "已另開工單處理",
        "塔台已依建議另開 BUG 單",
        "上週另開了一張工單",
        "已经另开工单",
        "Already opened a follow-up ticket",
        "A separate ticket has been filed",
        "Paging stays in a separate ticket (T0031)",
    ],
)
def test_a_ticket_that_was_already_opened_is_no_proposal(line):
    assert not proposes_work(line)


@pytest.mark.parametrize(
    "line",
    [
        "測試字串是「建議另開工單」",
        "比對 `另開工單` 這個詞",
        "~~建議另開工單~~",
        "<!-- 若需另開工單請寫在這裡 -->",
        "- [ ] 開實作工單",
        "1. ☐ 建議派研究",
        'The fixture says "open a new ticket"',
        "- [ ] Open a follow-up ticket",
    ],
)
def test_quoted_and_unticked_text_is_no_proposal(line):
    assert not proposes_work(line)


@pytest.mark.parametrize(
    "line",
    [
        "新開一個終端機執行工單",
        "建議新增單元測試",
        "可開啟工單檔案",
        "右鍵會另開選單",
        "需要開 devtools 才能重現 bug",
        "後續工單可以沿用這個介面",
        "Added a new ticket list view",
        "Users can open a ticket from the menu",
        "The parser should reject a ticket without an ID",
        "Moved polling into a separate task",
    ],
)
def test_the_same_words_in_another_sense_are_no_proposal(line):
    assert not proposes_work(line)


@pytest.mark.parametrize(
    "line",
    [
        "斷詞效果不佳,建議塔台安排一次研究",
        "實作建議分三張工單進行",
        "效能問題建議起一個 EXP 驗證",
        "未來值得花一張工單重寫",
        "我認為該有自己的工單",
        "應立即建 BUG 單",
        "麻煩塔台幫忙立單",
        "多幣別建議放到下一階段的工單",
        "建议新建一个任务单跟进",
        "Potential future ticket: drop the v1 routes",
        "Recommend tracking it as a new BUG",
        "Suggest we pick it up in a later task",
    ],
)
def test_advice_to_have_a_ticket_is_a_proposal_whatever_the_verb(line):
    assert proposes_work(line)


@pytest.mark.parametrize(
    "line",
    [
        "舊資料需要回填,請塔台另行派工",
        "這部分得再開一張",
        "閃退不在本次範圍,建議後續處理",
        "三個測試失敗與本單無關,建議派人另查",
        "rollback 還沒有對應的工單,建議補上",
        "候補機制建議排入下一個 sprint",
        "This should be added to the backlog",
    ],
)
def test_a_proposal_need_not_name_the_ticket(line):
    assert proposes_work(line)


@pytest.mark.parametrize(
    "line",
    [
        "原本考慮另開工單,但改動只有三行",
        "原訂拆成兩張工單",
        "Q: 圖例要另開工單嗎? → A: 不用",
        "問:要不要獨立一張工單?答:併在這張做",
        "看不出有另開 BUG 單的理由",
        "使用者不想為此再開一張工單",
        "避免日後又要開新工單",
        "I considered a follow-up ticket but fixed it inline",
    ],
)
def test_an_idea_that_was_dropped_is_no_proposal(line):
    assert not proposes_work(line)


@pytest.mark.parametrize(
    "line",
    [
        "本工單是從舊案拆出的獨立工單",
        "上一張建議另開的 BUG 單就是本單",
        "照塔台加派的研究工單做",
        "另案 BUG-042 追蹤",
        "這是上次另案處理後的回歸",
        "建議先開 BUG 單裡附的範例",
        "另外提醒:工單的路徑拼錯了",
        "建議兩張工單一起驗收",
        "不得自行開新工單",
        "工單規定跨模組改動需另開工單",
    ],
)
def test_talk_of_an_existing_ticket_or_rule_is_no_proposal(line):
    assert not proposes_work(line)


@pytest.mark.parametrize(
    "line",
    [
        "逾時後系統會另開一張工單",
        "退貨時另開一張退貨單",
        "另開一條執行緒處理工單",
        "長表格會拆成兩張 A4",
        "作廢後需重新開票",
        "超出範圍的數值需另外處理",
        "Users can now create a new ticket from the sidebar",
        "The scheduler needs a separate task for heartbeats",
    ],
)
def test_what_a_product_does_is_no_proposal(line):
    assert not proposes_work(line)


@pytest.mark.parametrize(
    ("line", "proposes"),
    [
        ("| 地圖元件 | 已停止維護,待開單 |", True),
        ("快取失效要另外修(目前還沒有對應的工單)", True),
        ("時區也錯了,得再排一張修", True),
        ("要先有一張前置工單調整權限", True),
        ("The importer has the same flaw, and there is no ticket for it yet.", True),
        ("Rotation of the keys is not covered by any ticket", True),
        ("篩選器多了一種狀態,待開單的訂單會排在最前面", False),
        ("沒有資料時顯示尚無工單", False),
        ("不需要一張前置工單", False),
        ("A user with no ticket yet sees the empty state", False),
    ],
)
def test_work_that_is_said_to_lack_a_ticket_is_a_proposal(line, proposes):
    assert proposes_work(line) is proposes


@pytest.mark.parametrize(
    ("line", "proposes"),
    [
        ("先派 research 工單釐清原因", True),
        ("這兩處合併開成一張工單", True),
        ("得再發一張單給前端", True),
        ("批次匯入列為新工單候選", True),
        ("請塔台建立多幣別結算的工單", True),
        ("這個缺陷查無對應的 BUG,請補上", True),
        ("I'd split the parser and all of its old tests out into a new ticket", True),
        ("We should file a follow-up covering the retries", True),
        ("Please open a follow-up task", True),
        ("不需塔台建立多幣別結算的工單", False),
        ("Nurses schedule a follow-up call from this page", False),
    ],
)
def test_the_verb_and_its_ticket_may_stand_apart(line, proposes):
    assert proposes_work(line) is proposes
