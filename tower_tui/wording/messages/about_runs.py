"""What the tower says about the run itself, its start and its storage."""

from tower_tui.wording import Phrase

RECOVERED = Phrase(
    ".tower/ was deleted, as `git clean -x` does. It was put back from its spare copy.",
    ".tower/ 被刪除了（例如 `git clean -x`），已從備份還原。",
)
RESTORED = Phrase(
    "The journal in .tower/ was gone, as after `git clean -x`. The run goes on from its spare copy.",
    ".tower/ 裡的日誌不見了（例如 `git clean -x` 之後），已改用備份繼續。",
)
NO_HISTORY = Phrase("The YOLO history is not being written. {why}", "目前無法寫入 YOLO 歷程。{why}")
NO_DIFF = Phrase(
    "{ticket} has no diff of its own, because it has not run in a worktree (--isolate).",
    "{ticket} 不是在 worktree 裡執行的（--isolate），所以沒有自己的差異。",
)
NOTHING_TO_MERGE = Phrase("{ticket} has nothing to merge.", "{ticket} 沒有可合併的內容。")
NOT_RUN_YET = Phrase(
    "This PLAN has not run yet, so there is nothing to review.", "這個 PLAN 還沒執行過，沒有可檢閱的成果。"
)
ABOUT_TO_LAUNCH = Phrase("{plan} is about to launch a worker. Pause it first.", "{plan} 即將啟動 Worker，請先暫停。")
UNSETTLED = Phrase(
    "{plan} still has workers, merges or requests that the tower has to see to.\n"
    "Run `tower-tui run {plan}` until they are settled; `tower-tui pause` holds new ones.",
    "{plan} 還有 Worker、合併或請求要由塔台處理。\n"
    "請執行 `tower-tui run {plan}` 直到處理完畢；`tower-tui pause` 可停止派發新的。",
)
FLAGS_LOST = Phrase(
    "This run was started with {flags}, and now goes on without. If that is wrong, quit and start again.",
    "這次執行開始時有 {flags}，現在沒有了。若不是你的本意，請離開後重新啟動。",
)
NOT_ON_PATH = Phrase(
    "{flag}: `{program}` is not on PATH. Install it or give its path.",
    "{flag}：`{program}` 不在 PATH 上。請安裝它，或給出完整路徑。",
)
WEBHOOK_FAILED = Phrase("The webhook was not delivered: {why}. Check its URL.", "webhook 沒有送達：{why}。請檢查網址。")
YOLO_IN_CONFIG = Phrase(
    "auto-session is now yolo in the config. To begin yolo, change the mode here or start again.",
    "設定檔的 auto-session 已改為 yolo。要開始 yolo，請在這裡切換模式或重新啟動。",
)
STILL_WAITING = Phrase("{ticket} is still waiting. {why}", "{ticket} 還在等待。{why}")
STATUS_PUT_BACK = Phrase(
    "{ticket}'s file went back to {status}. It is {outcome} again.",
    "{ticket} 的檔案變回了 {status}，已再改為 {outcome}。",
)
TOO_LONG = Phrase("the message is over the limit of 64 KiB", "訊息超過 64 KiB 的上限")
FILE_GONE = Phrase("{path} cannot be read: {why}", "無法讀取 {path}：{why}")
