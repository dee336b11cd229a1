"""What the merge queue says in its evidence."""

from tower_tui.wording import Phrase

TARGET_FAILS_ALONE = Phrase(
    "The tests fail on {target} by itself, so {ticket} is not to blame. Its merge waits.",
    "{target} 本身就無法通過測試，所以不是 {ticket} 的問題。它的合併先等著。",
)
TARGET_FAILS_TOO = Phrase(
    "The tests fail on {target} by itself too, so no repair was spent.",
    "{target} 本身也無法通過測試，所以沒有動用修復。",
)
LEFT_OUT_BY_MERGE = Phrase(
    "one side of the merge, which left out the change to {path}", "合併的其中一方；合併結果漏掉了對 {path} 的修改"
)
