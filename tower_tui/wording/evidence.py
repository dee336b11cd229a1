"""The labels of a decision's evidence."""

from tower_tui.model.decision_kinds import Reason
from tower_tui.model.decisions import Label
from tower_tui.wording import Phrase
from tower_tui.wording.features import from_features

QUOTED_LABELS = from_features(lambda feature: feature.quoted_labels)
LABELS = {
    Label.MESSAGE: Phrase("Message", "收到的訊息"),
    Label.STATUS: Phrase("Ticket status", "工單狀態"),
    Label.CLAIMED: Phrase("Report says", "回報區寫的"),
    Label.CANDIDATES: Phrase("May mean", "可能是"),
    Label.WORKER: Phrase("Worker says", "Worker 的原話"),
    Label.ERROR: Phrase("Error", "錯誤"),
    Label.NOTES: Phrase("Worker's notes", "Worker 的說明"),
    Label.RENEWS: Phrase("Renews", "Renew 次數"),
    Label.FAILURES: Phrase("Failed", "連續失敗"),
    Label.SUGGESTION: Phrase("Suggestion", "建議"),
    Label.FILE: Phrase("File", "檔案"),
    Label.ROW: Phrase("Row", "列"),
    Label.NEEDS: Phrase("Needs", "依賴"),
    Label.BLOCKED: Phrase("Held up", "卡住的"),
    Label.UNLISTED: Phrase("In no row", "不在表中"),
    Label.HISTORY: Phrase("Their entry", "別人的紀錄"),
    Label.QUIET: Phrase("Quiet minutes", "無動靜分鐘數"),
    Label.QUESTION: Phrase("Question", "問題"),
    Label.RECOMMENDED: Phrase("Recommended", "Worker 建議"),
    Label.TARGET: Phrase("Target", "目標分支"),
    Label.COMMIT: Phrase("Merge commit", "合併 commit"),
    Label.PARENTS: Phrase("Parents", "父 commit"),
    Label.HEAD: Phrase("Branch head", "分支 HEAD"),
    Label.VALIDATED: Phrase("Validated", "驗證過的"),
    Label.DIFFSTAT: Phrase("Changes", "變更"),
    Label.OUT_OF_SCOPE: Phrase("Extra files", "範圍外檔案"),
    Label.UNCOMMITTED: Phrase("Not committed", "未提交"),
    Label.TESTS: Phrase("Test output", "測試輸出"),
    Label.REQUEST: Phrase("It asks for", "它要求"),
    Label.THE_LIKE: Phrase("The rule for requests like it", "同類的要求"),
    Label.SANDBOX: Phrase("Refused by the sandbox", "被沙箱拒絕"),
    Label.REPAIRS: Phrase("Repairs used", "已修復次數"),
    Label.TIME_LIMIT: Phrase("Time limit", "時間上限"),
    Label.RESETS: Phrase("Limit resets", "額度重置"),
    Label.SPENT: Phrase("Spent", "已花費"),
    Label.DEADLINE: Phrase("Deadline", "截止時間"),
    Label.REVIEW: Phrase("Reviewer says", "審查意見"),
    Label.WORK_AT: Phrase("The work is at", "成果在"),
    Label.PROTECTED: Phrase("Protected files", "受保護的檔案"),
    Label.COMMITS: Phrase("Commits", "Commit"),
    Label.RUNNING: Phrase("Running then", "當時執行中"),
    Label.CONFLICTS: Phrase("Conflicts", "衝突的檔案"),
    Label.DEPENDANTS: Phrase("Dependants", "依賴它的工單"),
    **from_features(lambda feature: feature.labels),
    **QUOTED_LABELS,
}

PARTICULAR_LABELS = {
    Reason.OTHER_BRANCH: {Label.WORK_AT: Phrase("Checked out", "目前的分支")},
    Reason.UNDONE: {Label.COMMIT: Phrase("Reverted by", "撤回的 commit")},
}

INVISIBLE = Phrase(
    "It holds characters that cannot be shown. They are written as escapes, such as \\x1b.",
    "內容含有無法顯示的字元，已改用 \\x1b 這類跳脫寫法表示。",
)


def label_of(reason: Reason, label: Label) -> Phrase:
    return PARTICULAR_LABELS.get(reason, {}).get(label) or LABELS[label]
