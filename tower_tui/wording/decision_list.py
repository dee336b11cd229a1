"""The words of the list of decisions."""

from tower_tui.wording import Phrase

DECISIONS = Phrase("Decisions", "決定")
WAITING = Phrase("Waiting for you", "等你決定")
NONE_WAITING = Phrase("Nothing needs you.", "目前沒有需要你決定的事。")
PAUSES = Phrase("⏸ pauses the run", "⏸ 暫停中")
PARKED = Phrase("◇ parked", "◇ 已擱置")
OPEN = Phrase("◆ open", "◆ 待決定")
DECIDED = Phrase("Decided in this run", "這次執行已決定")
TO_REVIEW = Phrase("★ {count} by the tower, for you to review", "★ {count} 項由塔台代決，請覆核")
NONE_DECIDED = Phrase("Nothing has been decided yet.", "還沒有任何決定。")
BY_TOWER = Phrase("★ tower", "★ 塔台")
BY_YOU = Phrase("  you", "  你")
RENEWED = Phrase("Renew #{count}", "第 {count} 次 Renew")
REPAIRED = Phrase("Repair {count}: {cause}", "第 {count} 次修復：{cause}")
MERGED = Phrase("Merged into {target} as {commit}", "已合併進 {target}（{commit}）")
