"""In Chinese, what the tower says about workers, agents, tmux and BAT."""

CHINESE = {
    "exit code {}": "結束代碼 {0}",
    "ended by signal {}": "被訊號 {0} 結束",
    "its last worker has not ended": "上一個 Worker 還沒結束",
    "its launcher was ended": "它的啟動器已被結束",
    "will wait to be told that it may trust this folder. Run it here once, and answer.": (
        "會先詢問是否信任這個資料夾。請在這裡執行它一次並回答。"
    ),
    "It has not begun, and may be asking whether to trust this folder. Attach to it and answer.": (
        "它還沒開始工作，可能正在詢問是否信任這個資料夾。請進入它的視窗回答。"
    ),
    "The worker for {} did not start: {}. Put that right and dispatch it again.": (
        "{0} 的 Worker 沒有啟動：{1}。排除後請重新派發。"
    ),
    "There is no worker to start. Give --agent or --worker-cmd.": (
        "沒有可啟動的 Worker。請指定 --agent 或 --worker-cmd。"
    ),
    "The worker command `{}` is not on PATH, or cannot be run. Install it or give its path.": (
        "Worker 命令 `{0}` 不在 PATH 上或無法執行。請安裝它，或給出完整路徑。"
    ),
    "is not on PATH. Install it or give its path.": "不在 PATH 上。請安裝它，或給出完整路徑。",
    "Neither claude nor codex is on PATH. Install one of them, or pass --worker-cmd.": (
        "PATH 上沒有 claude 也沒有 codex。請安裝其中一個，或指定 --worker-cmd。"
    ),
    "Both claude and codex are installed. Choose with --agent claude or --agent codex.": (
        "claude 與 codex 都已安裝。請用 --agent claude 或 --agent codex 選擇。"
    ),
    "is `{}`, which is not on PATH. Install it, or pass --worker-cmd.": (
        "是 `{0}`，但它不在 PATH 上。請安裝它，或指定 --worker-cmd。"
    ),
    "A --worker-cmd does not say when it waits for a person. Use {}.": (
        "--worker-cmd 不會告知它何時在等人。請改用 {0}。"
    ),
    "--agent claude, or --agent codex with --backend tmux": "--agent claude，或 --agent codex 搭配 --backend tmux",
    "Your --settings takes the place of the tower's hooks. Move it to .claude/settings.local.json.": (
        "你的 --settings 取代了塔台的 hooks。請把它移到 .claude/settings.local.json。"
    ),
    "--bare and --safe-mode turn Claude Code's hooks off. Take the flag out of --agent-args.": (
        "--bare 與 --safe-mode 會關閉 Claude Code 的 hooks。請從 --agent-args 移除。"
    ),
    "Claude Code's settings turn its hooks off. Take `disableAllHooks` out of them.": (
        "Claude Code 的設定關閉了 hooks。請移除 `disableAllHooks`。"
    ),
    "Codex does not trust the tower's hooks yet. Attach to the first worker with w, and trust them once.": (
        "Codex 還不信任塔台的 hooks。請按 w 進入第一個 Worker，信任一次即可。"
    ),
    "With no terminal Codex never waits for a person. What its sandbox refuses is shown.": (
        "沒有終端機時 Codex 不會等人，被沙箱拒絕的操作會列出來。"
    ),
    "Codex's hooks are off. Take `hooks = false` out of its config.toml.": (
        "Codex 的 hooks 已關閉。請從它的 config.toml 移除 `hooks = false`。"
    ),
    "tmux is not available here. Install it, or pass --backend process.": (
        "這裡沒有 tmux。請安裝它，或指定 --backend process。"
    ),
    "tmux could not open a window: {}. Put that right, or pass --backend process.": (
        "tmux 無法開啟視窗：{0}。請排除問題，或指定 --backend process。"
    ),
    "The reviewer changed the ticket's worktree, so its verdict does not count.": (
        "審查者改動了工單的 worktree，因此結論不算數。"
    ),
    "This BAT is too old to share a tab's output. Look at the worker's own tab.": (
        "這個 BAT 版本太舊，無法提供分頁的輸出。請直接看 Worker 的分頁。"
    ),
    "This BAT is too old to say when a worker waits for a person. Look at the worker's own tab.": (
        "這個 BAT 版本太舊，無法告知 Worker 何時在等人。請直接看 Worker 的分頁。"
    ),
    "This BAT is too old to close tabs. Close finished ones by hand.": (
        "這個 BAT 版本太舊，無法關閉分頁。請手動關閉已完成的分頁。"
    ),
    "This BAT is too old to list questions, so they are read and answered in the ticket.": (
        "這個 BAT 版本太舊，沒有題目列表，提問與答覆都改走工單。"
    ),
    "The earlier tab of {} is still open.": "{0} 先前的分頁還開著。",
    "already has a tab in BAT that tower-tui did not open. Close it, then dispatch again.": (
        "在 BAT 已有一個不是 tower-tui 開的分頁。請關閉後重新派發。"
    ),
    "BAT allows a tower {} tabs, and none is free.": "BAT 只允許一個塔台開 {0} 個分頁，目前已滿。",
    "Another tab is being opened.": "正在開啟另一個分頁。",
    "BAT may still be opening the tab of {}.": "BAT 可能還在開啟 {0} 的分頁。",
    "BAT is not ready for another tab yet.": "BAT 還不能再開分頁。",
    "BAT cannot open another tab yet ({}).": "BAT 暫時無法再開分頁（{0}）。",
    "BAT refused to open a tab for {} ({}).": "BAT 拒絕為 {0} 開啟分頁（{1}）。",
    "Put that right in BAT, then dispatch again.": "請在 BAT 排除問題後重新派發。",
    "The link to BAT has dropped.": "與 BAT 的連線已中斷。",
    "The link to BAT is closed.": "與 BAT 的連線已關閉。",
    "BAT has no such tab.": "BAT 裡沒有這個分頁。",
    "Its tab ended with exit code {}.": "它的分頁已結束，結束代碼 {0}。",
    "Whatever you may do: the tower does not confine a --worker-cmd.": "與你相同：塔台不會限制 --worker-cmd。",
    "Whatever Claude Code's own settings and your --agent-args allow.": (
        "依 Claude Code 自己的設定與你的 --agent-args。"
    ),
    "Whatever Codex's own settings and your --agent-args allow.": "依 Codex 自己的設定與你的 --agent-args。",
    "Whatever BAT's settings for its agent allow.": "依 BAT 對它的 agent 的設定。",
    "Read the project and report": "讀取專案並回報",
    "Read, in Codex's sandbox.": "在 Codex 的沙箱中讀取。",
    "Edit and commit in its own folder, and run any command in Codex's sandbox.": (
        "在自己的資料夾編輯、提交，並在 Codex 的沙箱中執行任何命令。"
    ),
    "Edit and commit in its own folder, run ": "在自己的資料夾編輯、提交，並執行",
    "any command in Claude Code's sandbox": " Claude Code 沙箱中的任何命令",
    "the project's checks": "專案的檢查",
    ", and run ": "，也可以執行 ",
    " Anything else {}.": " 其餘一律{0}。",
    "is refused": "拒絕",
    "is asked in its window": "在它的視窗詢問",
    "comes to you": "先問你",
    "With no terminal, Claude Code refuses what your own flags do not allow.": (
        "沒有終端機時，你的參數沒有允許的操作，Claude Code 都會拒絕。"
    ),
    "Take the permission flags out of --agent-args, and the tower sets them.": (
        "從 --agent-args 移除權限參數，塔台就會代為設定。"
    ),
}
