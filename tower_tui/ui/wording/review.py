"""The words for looking back over a run: its decisions and its timeline."""

from tower_tui.ui.wording import Phrase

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

TIMELINE = Phrase("Timeline of {plan}", "{plan} 的時間軸")
NOTHING_RAN = Phrase(
    "No worker has run yet. Each attempt will get a bar here.", "還沒有 Worker 執行過。每一次執行都會在這裡畫成一條。"
)
TOTAL = Phrase("Total", "總時間")
WORKING = Phrase("Workers at work", "Worker 工作")
WAITED = Phrase("Waiting for you", "等你決定")
CRITICAL_PATH = Phrase("Critical path", "關鍵路徑")
YOU = Phrase("You", "你")
LEGEND_CRITICAL = Phrase("critical path", "關鍵路徑")
LEGEND_ATTEMPT = Phrase("other", "其他")
LEGEND_FAILED = Phrase("unfinished", "未完成")
LEGEND_RUNNING = Phrase("running", "執行中")
LEGEND_MERGED = Phrase("merged", "合併")
LEGEND_WAITING = Phrase("waiting", "等你")
