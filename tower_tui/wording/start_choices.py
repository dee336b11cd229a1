"""The start dialog's choices about a plan: its tasks, its workers and the planner."""

from tower_tui.wording import Phrase

PLAN_FILE = Phrase("Plan file", "計畫檔")
WORKERS = Phrase("In parallel", "平行數")
WORKERS_IN_USE = Phrase(
    "{parallel} at once; the plan can use {useful}", "同時 {parallel} 個；這份計畫最多用得上 {useful} 個"
)
USE_WORKERS = Phrase("Use {count} workers", "用 {count} 個 worker")
USE_WORKERS_EFFECT = Phrase(
    "The plan can use {count}: sets --parallel {count}", "這份計畫用得上 {count} 個：設定 --parallel {count}"
)
FOR_YOU = Phrase("For you", "由你來做")
TASKS = Phrase("Tasks", "任務")
TASKS_EFFECT = Phrase("Turn any on or off: {on} of {total} will run", "逐項開啟或關閉：{total} 項中會執行 {on} 項")
PLANNER = Phrase("Planner", "規劃者")
PLANNER_EFFECT = Phrase("The agent reads the plan now, and proposes tickets", "讓 agent 現在讀計畫，並提出工單的分法")
ANSWER = Phrase("Answer", "回答")
ANSWER_EFFECT = Phrase(
    "What the plan leaves open: {open} of {total} unanswered", "計畫未說明之處：{total} 題中有 {open} 題未答"
)
QUESTION = Phrase("Left open, {number} of {total}", "尚未說明：第 {number} 題，共 {total} 題")
ANSWER_FIELD = Phrase("Your answer; every worker gets it", "你的回答；每個 worker 都會看到")
WORKING = Phrase("One moment…", "請稍候…")
SWITCH = Phrase("on/off", "開/關")
APPLY = Phrase("apply", "套用")
CANNOT_SWITCH = Phrase(
    "This task is done or begun, and cannot be changed here.", "這項任務已完成或已開始，無法在這裡變更。"
)
