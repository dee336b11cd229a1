"""What each option of a decision is called, and what it will do."""

from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.decisions import Action
from tower_tui.wording import Phrase
from tower_tui.wording.features import from_features

_ADDED = from_features(lambda feature: feature.options)
_ADDED_PARTICULARS = from_features(lambda feature: feature.particular_options)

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
    Action.FAST_FORWARD: Phrase("Merge", "合併"),
    Action.NOT_NOW: Phrase("Not now", "暫時擱置"),
    Action.RENEW_WITH_OUTPUT: Phrase("Renew to fix it", "Renew 修正"),
    Action.REVALIDATE: Phrase("Send it back", "交回 Worker"),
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
    Action.ALLOW_ONCE: Phrase("Allow once", "允許這一次"),
    Action.ALLOW_THE_LIKE: Phrase("Allow the like", "允許同類要求"),
    Action.REFUSE: Phrase("Refuse…", "拒絕…"),
    Action.WAIT_FOR_LIMIT: Phrase("Wait for the reset", "等額度重置"),
    Action.GO_ON: Phrase("Go on", "照樣繼續"),
    Action.ACCEPT_UNPROVED: Phrase("Accept it anyway", "仍然接受"),
    Action.SETTLE: Phrase("Settle it", "做出決定"),
    Action.TRY_AGAIN: Phrase("Try again", "再試一次"),
    Action.MERGE_AGAIN: Phrase("Merge it again", "重新合併"),
    Action.CANCEL: Phrase("Keep the ticket", "不撤回"),
    **{action: name for action, (name, _) in _ADDED.items()},
}

# These outrank NAMES, by the reason of the decision or else by its kind.
PARTICULAR_NAMES: dict[tuple[DecisionKind | Reason, Action], Phrase] = {
    (Reason.NOT_GREEN, Action.FAST_FORWARD): Phrase("Merge anyway", "仍然合併"),
    (Reason.NOT_APPROVED, Action.FAST_FORWARD): Phrase("Merge anyway", "仍然合併"),
    **{key: name for key, (name, _) in _ADDED_PARTICULARS.items()},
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
    Action.FAST_FORWARD: Phrase("Merges it into {target}.", "把它合併進 {target}。"),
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
    Action.ALLOW_ONCE: Phrase("Allows exactly this, this time.", "只允許這一項，僅此一次。"),
    Action.ALLOW_THE_LIKE: Phrase(
        "Allows all that fits the rule above, for this run.", "這次執行期間，符合上方規則的要求一律允許。"
    ),
    Action.REFUSE: Phrase("Refuses it. You may tell the worker why.", "拒絕，並可告訴 Worker 原因。"),
    Action.WAIT_FOR_LIMIT: Phrase("Goes on with {ticket} once the limit is over.", "額度恢復後，接著執行 {ticket}。"),
    Action.GO_ON: Phrase("Goes on as things stand.", "維持現狀，繼續往下。"),
    Action.ACCEPT_UNPROVED: Phrase(
        "Counts {ticket} as done, with its tests failing.", "測試未通過，仍把 {ticket} 算作完成。"
    ),
    Action.TRY_AGAIN: Phrase("Tries again, once you have put it right.", "排除原因之後，再試一次。"),
    Action.MERGE_AGAIN: Phrase("Brings its work back, through the merge queue.", "經由合併佇列，把它的變更帶回來。"),
    Action.CANCEL: Phrase("Gives up the undo. {ticket} stays merged.", "取消撤回，{ticket} 維持已合併。"),
    **{action: effect for action, (_, effect) in _ADDED.items()},
}

# These outrank EFFECTS: what an option does may depend on the reason of its decision, or else on the kind.
PARTICULAR_EFFECTS: dict[tuple[DecisionKind | Reason, Action], Phrase] = {
    (DecisionKind.INTAKE, Action.YES): Phrase(
        "Takes {ticket} in with the status in its file.", "依工單上的狀態收下 {ticket}。"
    ),
    (DecisionKind.INTAKE, Action.NO): Phrase("Does not take it in.", "先不收單。"),
    (DecisionKind.DISPATCH, Action.YES): Phrase("Starts a worker on {ticket}.", "為 {ticket} 啟動 Worker。"),
    (DecisionKind.DISPATCH, Action.NO): Phrase("Starts nothing.", "不派發。"),
    (DecisionKind.CLOSE_PLAN, Action.YES): Phrase("Marks {plan} DONE.", "把 {plan} 標為 DONE。"),
    (DecisionKind.CLOSE_PLAN, Action.NO): Phrase("Leaves {plan} open.", "{plan} 維持未結案。"),
    (DecisionKind.BUDGET, Action.GO_ON): Phrase(
        "Lifts this bound for the rest of the run.", "解除這項限制，繼續派發。"
    ),
    (Reason.TIME, Action.GO_ON): Phrase(
        "Launches tickets again, until that time next comes round.", "繼續派發，直到下一次到達這個時間。"
    ),
    (DecisionKind.AGENT, Action.TRY_AGAIN): Phrase(
        "Starts the worker again. Put it right first.", "重新啟動 Worker，請先排除問題。"
    ),
    (DecisionKind.TARGET, Action.TRY_AGAIN): Phrase("Runs the tests on {target} again.", "在 {target} 上重跑測試。"),
    (DecisionKind.TARGET, Action.GO_ON): Phrase("Builds on {target} as it is.", "就以目前的 {target} 為基礎繼續。"),
    (Reason.OTHER_BRANCH, Action.TRY_AGAIN): Phrase(
        "Looks again, once you have switched back to {target}.", "切回 {target} 之後，再檢查一次。"
    ),
    (Reason.OTHER_BRANCH, Action.GO_ON): Phrase(
        "Goes on, on the branch that is checked out now.", "改在目前的分支上繼續。"
    ),
    (Reason.WORK_ELSEWHERE, Action.FAST_FORWARD): Phrase(
        "That is not its work: merges the branch as it is.", "那不是它的成果，照原樣合併分支。"
    ),
    (Reason.MERGE_GONE, Action.GO_ON): Phrase(
        "Lets its dependants run without its work.", "依賴它的列在沒有這份變更的情況下繼續。"
    ),
    (Reason.WORK_ELSEWHERE, Action.GO_ON): Phrase(
        "That is not its work: goes on without it.", "那不是它的成果，不管它並繼續。"
    ),
    (Reason.WORK_ELSEWHERE, Action.TRY_AGAIN): Phrase(
        "Looks again, once you have moved the work.", "你把成果移回分支之後，再檢查一次。"
    ),
    (Reason.WORK_ELSEWHERE, Action.REVALIDATE): Phrase(
        "Renews it, for a worker to move the work.", "Renew，請 Worker 把成果移回分支。"
    ),
    (Reason.NOT_APPROVED, Action.FAST_FORWARD): Phrase(
        "Merges it without the reviewer's approval.", "不經審查核准，仍然合併。"
    ),
    (Reason.NOT_APPROVED, Action.RENEW_WITH_OUTPUT): Phrase(
        "Sends it back to a worker with the findings.", "附上審查意見，交回給 Worker。"
    ),
    (Reason.NOT_GREEN, Action.FAST_FORWARD): Phrase(
        "Merges it into {target}, though its tests fail.", "即使測試未通過，仍合併進 {target}。"
    ),
    (Reason.FF_REFUSED, Action.FAST_FORWARD): Phrase("Tries again to move {target}.", "再試一次推進 {target}。"),
    (Reason.HISTORY, Action.FOLLOW): Phrase("Keeps their entries and goes on.", "保留對方的紀錄，繼續往下。"),
    (Reason.WORKER_UNKNOWN, Action.YES): Phrase(
        "It has ended: starts a new worker on {ticket}.", "已經結束，為 {ticket} 啟動新的 Worker。"
    ),
    (Reason.WORKER_UNKNOWN, Action.NO): Phrase("It may be alive: goes on following it.", "可能還在執行，繼續跟隨它。"),
    **{key: effect for key, (_, effect) in _ADDED_PARTICULARS.items()},
}

ACCEPT_AND_MERGE = Phrase("Marks {ticket} DONE. Its branch will be merged.", "把 {ticket} 標為 DONE，並合併它的分支。")
END_IN_BAT = Phrase(
    "Renews once the worker is gone. If its BAT tab is busy, you must close it yourself.",
    "Worker 結束後才 Renew。BAT 分頁若仍忙碌，要由你自己關閉。",
)
MERGE_SWITCHED_OFF = Phrase(
    "Merges it into {target}, with those tests switched off.", "任由這些測試關著，仍合併進 {target}。"
)
COMMIT_IT = Phrase("Renews it, for a worker to commit and test.", "Renew，請 Worker 提交並驗證。")
NOT_NOW_IN_PLACE = Phrase("Puts it off. Only its dependants wait.", "先擱置，只有依賴它的列會等。")
NOTHING_TO_ACCEPT = Phrase("No ticket is running.", "目前沒有執行中的工單。")
RECOMMENDED = Phrase("★ recommended", "★ Worker 建議")
A_TICKET = Phrase("the ticket you pick", "你選的工單")
THE_TARGET = Phrase("the target", "目標分支")
