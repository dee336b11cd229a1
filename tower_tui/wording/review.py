"""The words of the review screen."""

from tower_tui.wording import Phrase

TITLE = Phrase("Review of {plan}", "{plan} 成果檢閱")
DONE_COUNT = Phrase("{done} of {total} done", "已完成 {done}／{total}")
NEED_YOU_COUNT = Phrase("{count} waiting for you", "{count} 項等你決定")
REPAIR_COUNT = Phrase("repairs: {count}", "修復 {count} 次")
SEEN_COUNT = Phrase("{seen} of {total} seen", "已看過 {seen}／{total}")
NEEDS_YOU = Phrase("Needs you", "等你決定")
TICKETS = Phrase("Tickets", "工單")
DROPPED = Phrase("No longer in the table", "已不在拆單表中")

# A ticket's line in the list: what deserves a look.
EXTRA = Phrase("extra files", "範圍外檔案")
TESTS_CHANGED = Phrase("tests changed", "改了測試")
SUGGESTS = Phrase("suggests", "有建議")
WAS_REFUSED = Phrase("was refused", "有被拒的要求")
WAS_CHANGED = Phrase("was changed", "被改動過")
NO_CHANGE = Phrase("no change", "沒有變更")

NOW = Phrase("Now", "現況")
SUMMARY = Phrase("Summary", "摘要")
CHANGES = Phrase("Changes", "變更")
MERGED_AS = Phrase("merged into {target} as {commit:.8}", "已合併進 {target}（{commit:.8}）")
UNDONE_BY = Phrase("taken back by {commit:.8}", "已由 {commit:.8} 撤回")
COMMENT = Phrase("Your comment", "你的意見")
TESTS = Phrase("Tests", "測試")
TESTS_PASSED = {
    True: Phrase("✓ passed", "✓ 通過"),
    False: Phrase("✗ failed", "✗ 未通過"),
    None: Phrase("not run by the tower", "塔台沒有執行"),
}
REVIEWER = Phrase("Reviewer", "審查")
REPAIRS = Phrase("Repairs", "修復")
EXTRA_FILES = Phrase("Extra files", "範圍外檔案")
PROTECTED_FILES = Phrase("Protected", "受保護檔案")
CHANGED_TESTS = Phrase("Tests changed", "改動的測試")
SUGGESTIONS = Phrase("Suggests", "建議")
NOTES = Phrase("Notes", "回報說明")
DECIDED = Phrase("Tower decided", "塔台代決")
LIMITS = Phrase("Usage limits", "用量上限")
REFUSED = Phrase("Refused", "被拒的要求")
KEPT = Phrase("Files kept", "保留的檔案")
ENDED = Phrase("Left running", "留下的程序")
ROW_CHANGED = Phrase("Row", "這一列")
USED = Phrase("Took", "用量")
ATTEMPTS = Phrase("{count} attempts", "執行 {count} 次")

DECIDE = Phrase("decide", "決定")
MARK = Phrase("seen", "已看過")
REJECT = Phrase("reject", "退回")
MORE = Phrase("details", "捲動細節")
