"""What is asked before a worker is ended, a row skipped, a merge undone or the dashboard left.

A pair is an option's name and what it will do.
"""

from tower_tui.wording import Phrase

KILL_TITLE = Phrase("End the worker of {ticket}?", "要結束 {ticket} 的 Worker 嗎？")
KILL = (
    Phrase("End it", "結束它"),
    Phrase("Ends it now. You then decide what becomes of the ticket.", "立刻結束，之後由你決定這張工單怎麼處理。"),
)
SKIP_TITLE = Phrase("Skip {ticket}?", "要略過 {ticket} 嗎？")
SKIP = (
    Phrase("Skip it", "略過"),
    Phrase("Marks it ABANDONED, and ends its worker if it has one.", "標為 ABANDONED；若有 Worker 也一併結束。"),
)
GO_ON_WITHOUT = Phrase("These will go on without it: {tickets}", "這些工單會在沒有它的情況下繼續：{tickets}")

TELL_TITLE = Phrase("Tell the worker of {ticket}", "傳話給 {ticket} 的 Worker")
TELL_HINT = Phrase(
    "It gets this at its next step, if its agent can take a message.", "若 agent 能接收訊息，它會在下一步收到。"
)
MESSAGE = Phrase("Message", "訊息")

STILL_RUNNING_TITLE = Phrase("{ticket} is still running", "{ticket} 還在執行")
STILL_RUNNING = Phrase(
    "A Renew needs its worker to end first. Escape goes back to what you wrote.",
    "Renew 之前必須先結束它的 Worker。按 Esc 可回到你寫的內容。",
)
END_AND_RENEW = (
    Phrase("End it and Renew", "結束並 Renew"),
    Phrase("Ends the worker, and starts a new one.", "結束這個 Worker，再啟動新的。"),
)
TELL_INSTEAD = (
    Phrase("Tell it instead", "改為傳話"),
    Phrase("Lets it go on, and passes on what you wrote.", "讓它繼續，並轉達你寫的內容。"),
)

UNDO_TITLE = Phrase("Take {ticket} back?", "要撤回 {ticket} 嗎？")
CANNOT_UNDO_YET = Phrase(
    "{ticket} is being taken back already",
    "{ticket} 已經在撤回中",
)
UNDO_HINT = Phrase(
    "New commits revert its work, and pass through the merge queue and its tests. History is not rewritten.",
    "以新的 commit 還原它的變更，同樣要經過合併佇列與測試，不會改寫歷史。",
)
UNDO_UNTESTED = Phrase(
    "New commits revert its work. This run has no test command, so nothing checks that the rest works without it.",
    "以新的 commit 還原它的變更。這次執行沒有測試指令，所以不會檢查其餘部分少了它是否正常。",
)
GO_TOO = Phrase(
    "These come after it in the plan, and may be built on it:",
    "下列工單在計畫中排在它之後，可能建立在它之上：",
)
NONE_GO_TOO = Phrase("No merged ticket was built on it.", "沒有已合併的工單依賴它。")
UNDO_AND_REDO = (
    Phrase("Do it again…", "撤回並重做…"),
    Phrase(
        "Reverts it, then renews it with your comment.",
        "撤回後，帶著你的意見 Renew。",
    ),
)
UNDO_ONLY = (
    Phrase("Only take it back", "只撤回"),
    Phrase("Reverts it. It then waits for your decision.", "撤回後，等你決定下一步。"),
)
UNDO_ALONE_AND_REDO = (
    Phrase("Do just this one again…", "只重做這一張…"),
    Phrase(
        "Reverts it alone if the tests pass without it, then renews it with your comment.",
        "若少了它測試仍通過就單獨撤回，再帶著你的意見 Renew。",
    ),
)
UNDO_ALONE = (
    Phrase("Take just this one back", "只撤回這一張"),
    Phrase(
        "Reverts it alone if the tests pass without it. If not, you are asked about the rest.",
        "若少了它測試仍通過就單獨撤回，否則再問你其餘的怎麼辦。",
    ),
)
UNDO_ALL_AND_REDO = (
    Phrase("Do them all again…", "全部重做…"),
    Phrase(
        "Reverts them all. They run again after it, with your comment.", "全部撤回，帶著你的意見重做它，再重跑其餘的。"
    ),
)
UNDO_ALL = (
    Phrase("Take them all back", "全部撤回"),
    Phrase("Reverts them all. They then wait for your decision.", "全部撤回後，等你決定下一步。"),
)
COMMENT_TITLE = Phrase("What should {ticket} do differently?", "{ticket} 該怎麼改？")
COMMENT = Phrase("Comment", "意見")

QUIT_TITLE = Phrase("Quit?", "要離開嗎？")
QUIT_HINT = Phrase("The PLAN is not finished.", "這個 PLAN 還沒有完成。")
LEAVE_RUNNING = (
    Phrase("Leave it running", "留在背景執行"),
    Phrase("It goes on. Come back with `tower-tui attach`.", "塔台繼續執行，用 `tower-tui attach` 回來。"),
)
QUIT = (
    Phrase("Quit", "離開"),
    Phrase("Workers go on, but nothing is dispatched or merged.", "Worker 繼續執行，但不再派發或合併。"),
)
QUIT_NOW = Phrase("quit", "離開")
