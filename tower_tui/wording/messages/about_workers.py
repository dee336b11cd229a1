"""What the tower says about workers, tmux and BAT."""

from tower_tui.wording import Phrase

EXIT_CODE = Phrase("exit code {code}", "結束代碼 {code}")
SIGNAL = Phrase("ended by signal {signal}", "被訊號 {signal} 結束")
LAST_WORKER_RUNS = Phrase("its last worker has not ended", "上一個 Worker 還沒結束")
REVIEWER_CHANGED_IT = Phrase(
    "The reviewer changed the ticket's worktree, so its verdict does not count.",
    "審查者改動了工單的 worktree，因此結論不算數。",
)
LAUNCHER_ENDED = Phrase("its launcher was ended", "它的啟動器已被結束")
BEFORE_THE_SESSION = Phrase(
    "It has not begun, and may be asking whether to trust this folder. Attach to it and answer.",
    "它還沒開始工作，可能正在詢問是否信任這個資料夾。請進入它的視窗回答。",
)
DID_NOT_START = Phrase(
    "The worker for {ticket} did not start: {why}. Put that right and dispatch it again.",
    "{ticket} 的 Worker 沒有啟動：{why}。排除後請重新派發。",
)
NO_WORKER = Phrase(
    "There is no worker to start. Give --agent or --worker-cmd.",
    "沒有可啟動的 Worker。請指定 --agent 或 --worker-cmd。",
)
NO_TMUX = Phrase(
    "tmux is not available here. Install it, or pass --backend process.",
    "這裡沒有 tmux。請安裝它，或指定 --backend process。",
)
NO_WINDOW = Phrase(
    "tmux could not open a window: {why}. Put that right, or pass --backend process.",
    "tmux 無法開啟視窗：{why}。請排除問題，或指定 --backend process。",
)
BAT_HAS_NO_OUTPUT = Phrase(
    "This BAT is too old to share a tab's output. Look at the worker's own tab.",
    "這個 BAT 版本太舊，無法提供分頁的輸出。請直接看 Worker 的分頁。",
)
BAT_HAS_NO_WAITS = Phrase(
    "This BAT is too old to say when a worker waits for a person. Look at the worker's own tab.",
    "這個 BAT 版本太舊，無法告知 Worker 何時在等人。請直接看 Worker 的分頁。",
)
BAT_CANNOT_CLOSE = Phrase(
    "This BAT is too old to close tabs. Close finished ones by hand.",
    "這個 BAT 版本太舊，無法關閉分頁。請手動關閉已完成的分頁。",
)
BAT_HAS_NO_QUESTIONS = Phrase(
    "This BAT is too old to list questions, so they are read and answered in the ticket.",
    "這個 BAT 版本太舊，沒有題目列表，提問與答覆都改走工單。",
)
TAB_STILL_OPEN = Phrase("The earlier tab of {ticket} is still open.", "{ticket} 先前的分頁還開著。")
FOREIGN_TAB = Phrase(
    "{ticket} already has a tab in BAT that tower-tui did not open. Close it, then dispatch again.",
    "{ticket} 在 BAT 已有一個不是 tower-tui 開的分頁。請關閉後重新派發。",
)
NO_FREE_TAB = Phrase(
    "BAT allows a tower {most} tabs, and none is free.", "BAT 只允許一個塔台開 {most} 個分頁，目前已滿。"
)
OPENING_ANOTHER = Phrase("Another tab is being opened.", "正在開啟另一個分頁。")
STILL_OPENING = Phrase("BAT may still be opening the tab of {ticket}.", "BAT 可能還在開啟 {ticket} 的分頁。")
BAT_NOT_READY = Phrase("BAT is not ready for another tab yet.", "BAT 還不能再開分頁。")
NO_TAB_YET = Phrase("BAT cannot open another tab yet ({why}).", "BAT 暫時無法再開分頁（{why}）。")
TAB_REFUSED = Phrase(
    "BAT refused to open a tab for {ticket} ({why}). {fix}", "BAT 拒絕為 {ticket} 開啟分頁（{why}）。{fix}"
)
MEND_IN_BAT = Phrase("Put that right in BAT, then dispatch again.", "請在 BAT 排除問題後重新派發。")
LINK_DROPPED = Phrase("The link to BAT has dropped.", "與 BAT 的連線已中斷。")
LINK_CLOSED = Phrase("The link to BAT is closed.", "與 BAT 的連線已關閉。")
NO_SUCH_TAB = Phrase("BAT has no such tab.", "BAT 裡沒有這個分頁。")
TAB_ENDED = Phrase("Its tab ended with exit code {code}.", "它的分頁已結束，結束代碼 {code}。")
