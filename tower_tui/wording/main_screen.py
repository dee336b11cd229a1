"""The main screen's header, banner and panes."""

from tower_tui.model.plan_view import TableProblem
from tower_tui.wording import Phrase

SOURCES = {
    "default": Phrase("default", "預設"),
    "flag": Phrase("flag", "參數"),
    "run": Phrase("resumed", "沿用"),
    "config": Phrase("config", "設定檔"),
    "operator": Phrase("by you", "手動"),
}
LINK_DOWN = Phrase("link down", "連線中斷")
READ_ONLY = Phrase("watch: read-only", "watch：唯讀")
BREAKPOINT_NAMES = {
    "A": Phrase("report", "回報"),
    "B": Phrase("retries", "重試"),
    "C": Phrase("scope", "範圍"),
    "D": Phrase("waiting", "等待"),
    "E": Phrase("merge", "合併"),
}
BREAKPOINTS_IN_SHORT = Phrase("breakpoints A B C D E", "斷點 A B C D E")
B_IS_OFF = Phrase(" off", "停用")
LEAVE_YOLO = Phrase("{mode} to leave yolo", "按 {mode} 離開 yolo")
LIMIT = Phrase("{agent} limit ends in {left}", "{agent} 額度 {left} 後重置")
TOKEN_COUNT_SHORT = Phrase("{count} tok", "{count} tok")
TOKEN_COUNT = Phrase("{count} tokens", "{count} tokens")

PLAN = Phrase("Plan", "拆單表")
PLAN_FROM = Phrase("Plan · from {source}", "拆單表 · 來自 {source}")
TICKET = Phrase("Ticket", "工單")
TITLE = Phrase("Title", "標題")
NEEDS = Phrase("Needs", "依賴")
STATE = Phrase("State", "狀態")
TIME = Phrase("Time", "耗時")
TOKENS = Phrase("Tokens", "Tokens")
COST = Phrase("Cost", "費用")
REPAIRED = Phrase("repaired {count}×", "修復 {count} 次")
STEP = Phrase("Step", "最新步驟")
SUMMARY = Phrase("Summary", "摘要")
MERGE_OF = Phrase("Merge {ticket}", "合併 {ticket}")
ROW = Phrase("row {number}", "第 {number} 列")
WHY = Phrase("Now", "現況")
HOLDS_UP = Phrase("Needed by", "被依賴")
SCOPE = Phrase("Its files", "影響範圍")
FILE = Phrase("File", "檔案")
NOTES = Phrase("Notes", "回報說明")
NO_PLAN = Phrase("No PLAN is open. Press {plans} to choose one.", "尚未開啟 PLAN。按 {plans} 選一個。")
READING = Phrase("Reading the PLAN…", "正在讀取 PLAN…")
NO_ROWS = Phrase("The split table has no rows.", "拆單表裡沒有任何一列。")
MISSING = {
    TableProblem.NO_RESEARCH: Phrase(
        "This PLAN has no split table, and no research ticket to take one from.",
        "這個 PLAN 沒有拆單表，也找不到可提供拆單表的研究工單。",
    ),
    TableProblem.NO_SECTION: Phrase(
        "The research ticket's report has no section with a split table.", "研究工單的回報區沒有拆單段落。"
    ),
    TableProblem.BAD_TABLE: Phrase(
        "The split table cannot be read as #, 標題 and 依賴.", "拆單表格式不符，需要 #、標題、依賴三欄。"
    ),
}
PROPOSAL = Phrase("A proposed table waits for approval (rows: {count}).", "已備妥一份 {count} 列的提案，等待核准。")
REVIEW = Phrase("Press {decisions} to review it.", "按 {decisions} 檢視。")
REVIEW_IN_EDITOR = Phrase("Press {edit} to review it in the editor.", "按 {edit} 在編輯器裡檢視。")
PRINT_PROPOSAL = Phrase("`tower-tui plan {plan}` prints it.", "可用 `tower-tui plan {plan}` 查看。")
WRITE_TABLE = Phrase("Press {edit} to write the table.", "按 {edit} 編寫拆單表。")

WORKERS = Phrase("Workers", "Worker")
NO_WORKERS = Phrase(
    "No worker has been started. Each gets a tab here, with its live output.",
    "還沒有啟動任何 Worker。每個 Worker 在這裡都會有一個分頁，顯示即時輸出。",
)
NO_WORKERS_WATCHED = Phrase(
    "No worker to show: only those that tower-tui starts have a tab here.",
    "沒有可顯示的 Worker：只有 tower-tui 啟動的 Worker 才有分頁。",
)
NO_OUTPUT_YET = Phrase("No output yet.", "還沒有輸出。")
NO_OUTPUT = Phrase("No output of this worker is kept.", "沒有留下這個 Worker 的輸出。")
BY_HAND = Phrase(
    "This worker was not started here, so its output is in its own terminal.",
    "這個 Worker 不是從這裡啟動的，輸出在它自己的終端機。",
)
IDLE = Phrase("idle {time}", "閒置 {time}")
ATTEMPT = Phrase("attempt {count}", "第 {count} 次")
UNAVAILABLE = Phrase("{feature} unavailable: {why}", "{feature}無法使用：{why}")
FEATURES = {
    "output": Phrase("Live output", "即時輸出"),
    "waiting": Phrase("Breakpoint D", "斷點 D "),
    "close": Phrase("Closing tabs", "關閉分頁"),
    "questions": Phrase("Question list", "題目列表"),
}
SCROLLED = Phrase("↓ End to follow", "↓ 按 End 跟到最新")

HISTORY = Phrase("YOLO history", "YOLO 歷程")
FILTERED = Phrase("/{text} · {count} of {total} · Esc clears", "/{text} · {count}／{total} · Esc 清除")
NO_HISTORY = Phrase(
    "Nothing has happened yet. Dispatches, reports and breakpoints are listed here.",
    "還沒有紀錄。派發、回報和斷點都會列在這裡。",
)
NO_MATCH = Phrase("No entry matches the filter.", "沒有符合篩選的紀錄。")

COUNTERS = Phrase("Counters", "計數器")
STREAK = Phrase("fail streak", "連續失敗")
DISPATCHED = Phrase("dispatched", "派發")
QUESTIONS = Phrase("questions", "提問")
INTERRUPTS = Phrase("interrupts", "使用者中斷")
SENT_SHORT = Phrase("sent", "派發")
ASKED_SHORT = Phrase("asked", "提問")
STOPS_SHORT = Phrase("stops", "中斷")
NO_COUNTERS = Phrase("Nothing to count yet.", "還沒有可計數的項目。")
