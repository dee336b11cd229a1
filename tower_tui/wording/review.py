"""The words of the morning, which the review screen, `report` and `show` share."""

from tower_tui.wording import Phrase

TITLE = Phrase("Review of {plan}", "{plan} 成果檢閱")
DONE_COUNT = Phrase("{done} of {total} done", "已完成 {done}／{total}")
NEED_YOU_COUNT = Phrase("{count} waiting for you", "{count} 項等你決定")
REPAIR_COUNT = Phrase("repairs: {count}", "修復 {count} 次")
SEEN_COUNT = Phrase("{seen} of {total} seen", "已看過 {seen}／{total}")

# The sections, in their order.
NEEDS_YOU = Phrase("Waiting for you", "等你決定")
ASSUMPTIONS = Phrase("Assumed", "塔台先行假設")
CHANGED_EXPECTATIONS = Phrase("Changed what the tests expect", "改了測試的預期")
UNPROVED = Phrase("Not proved by the tests", "未經測試證明")
FOR_YOU = Phrase("For you to do", "要你親自做的")
AFTER_YOU = Phrase("Waiting for those", "要等上述任務完成")
ON_THE_WAY = Phrase("Beside the tickets", "工單以外")
THE_REST = Phrase("The rest", "其餘工單")
TICKETS = Phrase("Tickets", "工單")
DROPPED = Phrase("No longer in the table", "已不在拆單表中")
CAN_WAIT = Phrase("Can wait", "可以稍後決定")

# A ticket's state, where that of its row does not say enough.
SKIPPED = Phrase("skipped", "已略過")
NO_CHANGE = Phrase("changed nothing", "沒有變更")
ROW = Phrase("row {number}", "第 {number} 列")
UNDONE_AND = Phrase("undone; {state}", "已撤回；{state}")
MERGED_AS = Phrase("merged into {target} as {commit:.8}", "已合併進 {target}（{commit:.8}）")

# The marks on a ticket's line.
EXTRA = Phrase("extra files", "範圍外檔案")
PROTECTED = Phrase("protected files", "受保護檔案")
TESTS_EDITED = Phrase("edits tests", "改了測試")
TESTS_FAIL = Phrase("tests failed", "測試未通過")
IS_FLAKY = Phrase("flaky tests", "測試不穩定")
MADE_FLAKY = Phrase("makes tests flaky", "造成測試不穩定")
WEAK_TESTS = Phrase("new tests prove nothing", "新測試證明不了它")
SUGGESTS = Phrase("suggests", "有建議")
WAS_REFUSED = Phrase("was refused", "有被拒的要求")
WAS_CHANGED = Phrase("was changed", "被改動過")
SEE_NOTE = Phrase("has a note", "有附註")

# The labels of a ticket's facts.
NOW = Phrase("Now", "現況")
SUMMARY = Phrase("Summary", "摘要")
CHANGES = Phrase("Changes", "變更")
TESTS = Phrase("Tests", "測試")
FAILING = Phrase("Failing", "失敗的測試")
OLD_TESTS = Phrase("Old tests", "原有的測試")
NEW_TESTS = Phrase("New tests", "新測試")
REMOVED_TESTS = Phrase("Tests removed", "移除的測試")
SKIPPED_TESTS = Phrase("Now skipped", "新略過的測試")
FLAKY = Phrase("Flaky tests", "不穩定的測試")
EDITED_TESTS = Phrase("Tests edited", "改動的測試")
REVIEWER = Phrase("Reviewer", "審查")
REPAIRS = Phrase("Repairs", "修復")
EXTRA_FILES = Phrase("Extra files", "範圍外檔案")
PROTECTED_FILES = Phrase("Protected files", "受保護檔案")
UNDONE = Phrase("Undone", "已撤回")
RESULT = Phrase("Result", "結果")
SUGGESTIONS = Phrase("Suggests", "建議")
NOTES = Phrase("Notes", "回報說明")
TASKS = Phrase("Tasks", "任務")
NOTED = Phrase("Note", "附註")
DECIDED = Phrase("Tower decided", "塔台代決")
LIMITS = Phrase("Usage limit", "用量上限")
REFUSED = Phrase("Refused", "被拒的要求")
KEPT = Phrase("Ignored files", "保留的檔案")
ENDED = Phrase("Left running", "留下的程序")
ROW_CHANGED = Phrase("Row", "這一列")
USED = Phrase("Took", "用量")

ATTEMPTS = Phrase("{count} attempts", "執行 {count} 次")
UNDONE_BY = Phrase("by {commit:.10}{because}", "由 {commit:.10} 撤回{because}")
REVERTED = Phrase("someone reset or reverted its merge", "有人 reset 或 revert 了它的合併")
WORKER_CHANGED_NOTHING = Phrase("its worker finished and changed nothing", "Worker 完成了，但沒有任何變更")
WHILE_A_WORKER_RAN = Phrase("{what} while a worker ran", "Worker 執行期間{what}")
KEPT_IN = Phrase("kept in `{folder}`", "保留在 `{folder}`")
TOO_LARGE = Phrase("too large to keep", "太大而未保留")
NOW_ENDED = Phrase("now ended", "已被結束")
HANDED_BACK = Phrase("left for you by {ticket}", "由 {ticket} 交還給你")
LEFT_FOR_YOU = Phrase("left for you", "留給你做")
WAITS_FOR_PERSON = Phrase(
    "It depends on a task of yours. Tick that in the plan, and run the plan again.",
    "它依賴一項要你做的任務。請在計畫檔裡勾選那一項，再重新執行。",
)
FROM_THE_PLAN = Phrase(
    "Only a person can do this, so no worker was given it. Tick it in the plan when it is done.",
    "這項任務只有人能做，因此沒有派給 Worker。做完後請在計畫檔裡勾選。",
)
AND_MORE = Phrase("and {count} more", "另有 {count} 項")

DECIDE = Phrase("decide", "決定")
MARK = Phrase("seen", "已看過")
MARK_THE_REST = Phrase("rest seen", "其餘都看過")
REJECT = Phrase("reject", "退回")
MORE = Phrase("details", "捲動細節")
