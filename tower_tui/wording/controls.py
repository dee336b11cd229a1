"""Keys, the command line and help."""

from tower_tui.wording import Phrase

# By binding id: its word in the footer.
LABELS = {
    "pause": Phrase("pause", "暫停"),
    "stop": Phrase("stop", "停止"),
    "resume": Phrase("continue", "繼續"),
    "dispatch": Phrase("dispatch", "派發"),
    "renew": Phrase("renew", "Renew"),
    "tell": Phrase("tell", "傳話"),
    "kill": Phrase("kill", "終止"),
    "skip": Phrase("skip", "略過"),
    "undo": Phrase("undo", "撤回"),
    "decisions": Phrase("decisions", "待決定"),
    "review": Phrase("review", "檢閱"),
    "diff": Phrase("diff", "差異"),
    "view": Phrase("view", "檢視"),
    "edit": Phrase("edit table", "編輯拆單表"),
    "mode": Phrase("mode", "模式"),
    "plans": Phrase("PLANs", "PLAN 清單"),
    "timeline": Phrase("timeline", "時間軸"),
    "attach": Phrase("attach", "進入 Worker"),
    "previous_worker": Phrase("previous worker", "上一個 Worker"),
    "next_worker": Phrase("next worker", "下一個 Worker"),
    "copy": Phrase("copy", "複製"),
    "zoom": Phrase("zoom", "放大"),
    "command": Phrase("command", "指令"),
    "filter": Phrase("filter", "篩選"),
    "palette": Phrase("palette", "指令面板"),
    "help": Phrase("help", "說明"),
    "quit": Phrase("quit", "離開"),
}

# By binding id: what it does, for help and the palette.
PURPOSES = {
    "pause": Phrase("Pause: launch nothing new; workers go on", "暫停：不再派發新工單，Worker 照常執行"),
    "stop": Phrase(
        "Stop: hold merges, Renews and answers too (also Ctrl+C)", "停止：連合併、Renew 與代決也停住（Ctrl+C 亦可）"
    ),
    "resume": Phrase("Continue after a pause or a stop", "暫停或停止之後繼續"),
    "dispatch": Phrase("Dispatch the selected row", "派發選取的那一列"),
    "renew": Phrase("Renew the selected ticket: run it again, with instructions", "附上指示，重跑選取的工單"),
    "tell": Phrase("Send the selected row's worker a message", "傳話給選取那一列的 Worker"),
    "kill": Phrase("End the selected row's worker", "結束選取那一列的 Worker"),
    "skip": Phrase("Abandon the selected row", "放棄選取的那一列"),
    "undo": Phrase(
        "Take the selected ticket's merge back, alone or with later ones", "撤回選取工單的合併，單獨或連同後續工單"
    ),
    "review": Phrase("Review the run: keep or reject each ticket", "檢閱成果：逐張保留或退回"),
    "diff": Phrase("Read the selected ticket's diff", "查看選取工單的變更"),
    "decisions": Phrase("Open decisions, and what the tower decided by itself", "等你決定的事項，以及塔台代決的紀錄"),
    "view": Phrase("Read the selected ticket and its report", "閱讀選取的工單與回報"),
    "edit": Phrase("Edit the split table", "編輯拆單表"),
    "mode": Phrase("Change the mode: off, ask, on or yolo", "切換模式：off、ask、on 或 yolo"),
    "plans": Phrase("Choose another PLAN", "改選其他 PLAN"),
    "timeline": Phrase("Timeline: where the run's time went", "時間軸：查看時間都花在哪裡"),
    "attach": Phrase("Enter the terminal of the worker on show (tmux)", "進入目前 Worker 的終端機（tmux）"),
    "previous_worker": Phrase("Show the worker tab to the left", "顯示左邊的 Worker 分頁"),
    "next_worker": Phrase("Show the worker tab to the right", "顯示右邊的 Worker 分頁"),
    "copy": Phrase("Copy the command that starts a worker by hand", "複製手動啟動 Worker 的命令"),
    "zoom": Phrase("Fill the screen with the focused pane, and back", "放大目前的窗格，再按一次還原"),
    "command": Phrase("Type a command, or paste a worker's report", "輸入指令，或貼上 Worker 的回報"),
    "filter": Phrase("Filter the history", "篩選歷程"),
    "palette": Phrase("Search every action", "搜尋所有操作"),
    "help": Phrase("Keys, commands and breakpoints", "按鍵、指令與斷點說明"),
    "quit": Phrase("Leave. Workers go on, and the tower can too", "離開；Worker 繼續執行，塔台也可以留在背景"),
}

THEME = Phrase("theme", "佈景主題")
THEME_PURPOSE = Phrase("Switch between dark and light", "切換深色與淺色")
SEARCH = Phrase("Search for an action…", "搜尋操作…")

COMMAND_HINT = Phrase(
    "*pause  *resume  *config auto-session on  stop  or a report",
    "*pause  *resume  *config auto-session on  停  或貼上回報",
)
FILTER_HINT = Phrase("Filter the history; Enter keeps it, Esc clears it", "篩選歷程；Enter 保留，Esc 清除")
UNKNOWN_COMMAND = Phrase(
    "Not a command: {line}. Press {help} for the list.", "沒有這個指令：{line}。按 {help} 查看清單。"
)
WATCHING = Phrase(
    "This is watch, which changes nothing. {quit} quits.", "watch 是唯讀的，不會改動任何東西。按 {quit} 離開。"
)
NO_TICKET = Phrase("The selected row has no ticket.", "選取的那一列沒有工單。")
CANNOT_ATTACH = Phrase("Only a worker in a tmux window can be entered.", "只有在 tmux 視窗裡的 Worker 才能進入。")
ATTACH_FAILED = Phrase("Could not enter the worker: {why}", "無法進入 Worker：{why}")
COPIED = Phrase("Sent to the terminal's clipboard: {command}", "已送到終端機的剪貼簿：{command}")

HELP = Phrase("Help", "說明")
KEYS = Phrase("Keys", "按鍵")
MOVING = {
    "↑ ↓ j k": Phrase("Move, or scroll; also PgUp, PgDn, Home and End", "移動或捲動；也可用 PgUp、PgDn、Home、End"),
    "tab": Phrase("Go to the next pane", "切到下一個窗格"),
}
COMMANDS = Phrase("Commands", "指令")
COMMAND_PURPOSES = {
    "*pause *resume *stop": Phrase("As their keys", "與對應按鍵相同"),
    "*config auto-session MODE": Phrase("Change the mode", "切換模式"),
    "*dispatch T0001": Phrase("Dispatch a ticket", "派發一張工單"),
    "*renew T0001 TEXT": Phrase("Renew it, with instructions", "附上指示 Renew"),
    "*tell T0001 TEXT": Phrase("Send its worker a message", "傳話給它的 Worker"),
    "*kill T0001": Phrase("End its worker", "結束它的 Worker"),
    "*skip T0001": Phrase("Abandon its row", "放棄這一列"),
    "*undo T0001 TEXT": Phrase("Take its merge back, and do it again", "撤回它的合併並重做"),
    "*shutdown": Phrase("End the tower, even in the background, and leave", "結束塔台（即使在背景執行）並離開"),
    "T0001 完成": Phrase("Hand in a worker's report", "交回 Worker 的回報"),
    "停 stop abort": Phrase("With Enter, stops on any screen", "在任何畫面輸入後按 Enter 即停止"),
}
BREAKPOINTS = Phrase("Breakpoints", "斷點")
BREAKPOINT_PURPOSES = {
    "A": Phrase("A report or the split table is not as expected", "回報或拆單表不符預期"),
    "B": Phrase("Too many Renews of one ticket, or failures in a row", "Renew 太多次，或連續失敗"),
    "C": Phrase("A worker suggests work outside the PLAN", "Worker 建議跨出 PLAN 範圍"),
    "D": Phrase("A worker waits for you in its own tab; no pause", "Worker 在自己的分頁等你；不暫停"),
    "E": Phrase("A merge is about to move the target branch", "合併即將推進目標分支"),
}
PASTE_IGNORED = Phrase("Pasted text was ignored: {text}", "已忽略貼上的文字：{text}")
