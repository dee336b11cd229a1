"""What is said about a plan file that has changed, its ticks, and the queue."""

from tower_tui.wording import Phrase

TABLE_UNREADABLE = Phrase(
    "{plan} runs {source}, but its table cannot be read: {detail}", "{plan} 執行 {source}，但讀不到它的拆單表：{detail}"
)
ROW_UNREADABLE = Phrase(
    "Row {number} of {path} has no ticket, or unreadable dependencies. Mend it first.",
    "{path} 的第 {number} 列沒有工單，或依賴無法解讀。請先修正。",
)
TICKET_UNREADABLE = Phrase(
    "{path} {problem}. Mend it first, or its task would be imported again.",
    "{path} {problem}。請先修正，否則它的任務會再匯入一次。",
)
NOTHING_FOR_A_WORKER = Phrase(
    "There is nothing for a worker to do. {summary} Left out: {tasks}",
    "沒有可以交給 Worker 的任務。{summary}未執行：{tasks}",
)
TICKED_BUT_UNFINISHED = Phrase(
    "Ticked in the file, but begun here and not finished: {tickets}. `tower-tui skip ID` drops one.",
    "檔案裡已勾選，但在這裡開始了而尚未完成：{tickets}。`tower-tui skip ID` 可以放棄其中一張。",
)
UNSURE = Phrase(
    "May be done already: {tickets}. The tower asks before it runs or ticks these.",
    "可能已經做過：{tickets}。塔台會先問過，才執行或勾選。",
)
NOT_BELIEVED = Phrase(
    "Ticked by the worker of another task, and so still to run: {tasks}. `tower-tui skip ID` drops one.",
    "由別的任務的 Worker 勾選，所以仍要執行：{tasks}。`tower-tui skip ID` 可以放棄其中一張。",
)
MOVED = Phrase("It continues {plan}, which ran it as {source}.", "它接續 {plan}，先前的檔名是 {source}。")
CONTINUES = Phrase("It continues {plan}.", "它接續 {plan}。")
MEMO_DAMAGED = Phrase(
    "{path} is damaged. Delete it; the tower then asks about the tasks that it is unsure of.",
    "{path} 已損毀。請刪除它，塔台之後會詢問它不確定的任務。",
)

TICK_FAILED = Phrase("--tick: {error}", "--tick：{error}")
EDITED_JUST_NOW = Phrase(
    "it was edited just now, and will be ticked with the next task", "檔案剛被編輯，會和下一個任務一起勾選"
)
NO_BOX = Phrase(
    "--tick: task {key} is finished, but has no box or status to change.",
    "--tick：任務 {key} 已完成，但沒有可以改的方框或狀態。",
)
TASK_CHANGED = Phrase(
    "--tick: {ticket} is finished, but the file no longer has its task word for word, so that is not ticked.",
    "--tick：{ticket} 已完成，但檔案裡已沒有一字不差的任務，所以沒有勾選。",
)

ONLY_WHILE_OPEN = Phrase(
    "{plan} can only be queued while another PLAN is open.", "有別的 PLAN 開著時，{plan} 才能排入佇列。"
)
COULD_NOT_START = Phrase("{plan} could not start. {error}", "{plan} 無法開始。{error}")
QUEUE_DROPPED = Phrase("No longer queued: {plans}. Name them to run them.", "已不在佇列中：{plans}。要執行的話請指名。")
KEEPS_SETTINGS = Phrase(
    "{plan} keeps these from its last start: {flags}. Name one to change it.",
    "{plan} 沿用上次啟動的設定：{flags}。要更改請指名該設定。",
)
