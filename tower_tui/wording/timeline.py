"""The words of the timeline."""

from tower_tui.wording import Phrase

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
