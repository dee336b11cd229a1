"""What each option of a decision is called, and what it will do."""

from tower_tui.model.decisions import Action
from tower_tui.ui.wording import Language, Phrase

NAMES = {
    Action.ACCEPT_DONE: Phrase("Accept as DONE", "接受為 DONE"),
    Action.ACCEPT_FAILED: Phrase("Accept as FAILED", "接受為 FAILED"),
    Action.BACK_TO_ASK: Phrase("Back to ask", "退回 ask"),
    Action.DISMISS: Phrase("Dismiss", "忽略這則訊息"),
    Action.DISPATCH_AGAIN: Phrase("Dispatch again", "重新派發"),
    Action.APPROVE: Phrase("Approve", "核准提案"),
    Action.EDIT_TABLE: Phrase("Edit the table", "編輯拆單表"),
    Action.SPLIT: Phrase("Split it", "拆成新工單"),
    Action.RESET_STREAK: Phrase("Reset the count", "計數歸零"),
    Action.STAY_PAUSED: Phrase("Stay paused", "保持暫停"),
    Action.ADD_ROW: Phrase("Add a row", "擴大這個 PLAN"),
    Action.OPEN_PLAN: Phrase("Open a new PLAN", "開新 PLAN"),
    Action.IGNORE: Phrase("Ignore", "忽略建議"),
    Action.FAST_FORWARD: Phrase("Fast-forward", "合併"),
    Action.NOT_NOW: Phrase("Not now", "暫不合併"),
    Action.RENEW_WITH_OUTPUT: Phrase("Renew to fix it", "Renew 修正"),
    Action.REVALIDATE: Phrase("Validate again", "重新驗證"),
    Action.FOLLOW: Phrase("Follow it", "跟隨並繼續"),
    Action.KEEP_WAITING: Phrase("Keep waiting", "繼續等"),
    Action.END_AND_RENEW: Phrase("End it and Renew", "結束並 Renew"),
    Action.ABANDON: Phrase("Abandon the row", "放棄這一列"),
    Action.RENEW: Phrase("Renew", "Renew"),
    Action.PORT: Phrase("Port it", "等價移植"),
    Action.CHOOSE: Phrase("The worker's option", "Worker 的選項"),
    Action.FREE_TEXT: Phrase("Answer in your own words…", "自行輸入答覆…"),
    Action.YES: Phrase("Yes", "是"),
    Action.NO: Phrase("No", "否"),
}

EFFECTS = {
    Action.ACCEPT_DONE: Phrase("Marks {ticket} DONE and goes on.", "把 {ticket} 標為 DONE，繼續往下。"),
    Action.ACCEPT_FAILED: Phrase(
        "Marks {ticket} FAILED, which counts as a failure.", "把 {ticket} 標為 FAILED，計入連續失敗。"
    ),
    Action.BACK_TO_ASK: Phrase("Switches to mode ask: you pick each ticket.", "改為 ask 模式，由你決定每一張。"),
    Action.DISMISS: Phrase("Changes no ticket and goes on.", "不改動任何工單，繼續往下。"),
    Action.DISPATCH_AGAIN: Phrase("Starts a new worker on {ticket}.", "為 {ticket} 啟動新的 Worker。"),
    Action.APPROVE: Phrase("Writes this table into {plan} and goes on.", "把這張表寫入 {plan}，繼續往下。"),
    Action.EDIT_TABLE: Phrase("Opens the editor. Nothing is written until you save.", "開啟編輯器，儲存前不會寫入。"),
    Action.SPLIT: Phrase("Opens the table editor. The run stays paused.", "開啟拆單表編輯器，維持暫停。"),
    Action.RESET_STREAK: Phrase("Sets the failures in a row to 0 and goes on.", "把連續失敗歸零，繼續往下。"),
    Action.STAY_PAUSED: Phrase("Launches nothing until you continue.", "在你按繼續之前不再派發。"),
    Action.ADD_ROW: Phrase("Adds a placeholder at the end of the table.", "在拆單表最後加一列佔位符，繼續往下。"),
    Action.OPEN_PLAN: Phrase(
        "Keeps the suggestion in a PLAN with status IDEA.", "把建議記在狀態為 IDEA 的新 PLAN，繼續往下。"
    ),
    Action.IGNORE: Phrase("Goes on with the table as it is.", "照原表繼續。"),
    Action.FAST_FORWARD: Phrase("Moves {target} to the merge commit.", "把 {target} fast-forward 到合併 commit。"),
    Action.NOT_NOW: Phrase("Parks the merge. Only its dependants wait.", "保留分支、擱置合併，只有依賴它的列會等。"),
    Action.RENEW_WITH_OUTPUT: Phrase(
        "Sends it back to a worker with the test output.", "附上測試輸出，交回給 Worker。"
    ),
    Action.REVALIDATE: Phrase("Renews it, for a worker to validate the branch.", "Renew，請 Worker 重新驗證分支。"),
    Action.FOLLOW: Phrase("Goes on, and counts their work as running.", "把對方的工單視為執行中，繼續往下。"),
    Action.KEEP_WAITING: Phrase("Asks again if it stays quiet.", "若仍然沒有動靜會再問你。"),
    Action.END_AND_RENEW: Phrase("Ends the worker, then starts a new one.", "結束這個 Worker，再啟動新的。"),
    Action.ABANDON: Phrase(
        "Marks it ABANDONED. Its dependants go on without it.", "標為 ABANDONED，依賴它的列照常進行。"
    ),
    Action.RENEW: Phrase("Starts a new worker. You may add instructions.", "啟動新的 Worker，可以先補充指示。"),
    Action.PORT: Phrase("Has a worker rewrite the change on {target}.", "請 Worker 在 {target} 上重寫這份變更。"),
}

# What yes and no do depends on the kind of decision.
YES_NO_EFFECTS = {
    ("intake", Action.YES): Phrase("Takes {ticket} in with the status in its file.", "依工單上的狀態收下 {ticket}。"),
    ("intake", Action.NO): Phrase("Does not take it in.", "先不收單。"),
    ("dispatch", Action.YES): Phrase("Starts a worker on {ticket}.", "為 {ticket} 啟動 Worker。"),
    ("dispatch", Action.NO): Phrase("Starts nothing.", "不派發。"),
    ("close-plan", Action.YES): Phrase("Marks {plan} DONE.", "把 {plan} 標為 DONE。"),
    ("close-plan", Action.NO): Phrase("Leaves {plan} open.", "{plan} 維持未結案。"),
}

ACCEPT_AND_MERGE = Phrase("Marks {ticket} DONE. Its branch will be merged.", "把 {ticket} 標為 DONE，並合併它的分支。")
END_IN_BAT = Phrase(
    "Renews once the worker is gone. If its BAT tab is busy, you must close it yourself.",
    "Worker 結束後才 Renew。BAT 分頁若仍忙碌，要由你自己關閉。",
)
FORWARD_UNTESTED = Phrase("Moves {target} all the same, with no new test run.", "仍然推進 {target}，不再重跑測試。")
FORWARD_AGAIN = Phrase("Tries again to move {target}.", "再試一次推進 {target}。")
FOLLOW_HISTORY = Phrase("Keeps their entries and goes on.", "保留對方的紀錄，繼續往下。")
WORKER_GONE = Phrase("It has ended: starts a new worker on {ticket}.", "已經結束，為 {ticket} 啟動新的 Worker。")
WORKER_MAY_LIVE = Phrase("It may be alive: goes on following it.", "可能還在執行，繼續跟隨它。")
NOTHING_TO_ACCEPT = Phrase("No ticket is running.", "目前沒有執行中的工單。")
RECOMMENDED = Phrase("★ recommended", "★ Worker 建議")
A_TICKET = Phrase("the ticket you pick", "你選的工單")
THE_TARGET = Phrase("the target", "目標分支")


def option_name(language: Language, action: Action) -> str:
    return language.say(NAMES[action])
