"""The decisions that are not breakpoints: for each a name, short enough for a row, and why the tower asks."""

from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.wording import Phrase

OTHER_DECISIONS = {
    (DecisionKind.FOREIGN, Reason.IN_PROGRESS): (
        Phrase("Started by someone else", "工單由別人執行中"),
        Phrase(
            "This ticket is IN_PROGRESS, but not under this tower. Another tower may be at work.",
            "這張工單是 IN_PROGRESS，卻不是這個塔台派的，可能有另一個塔台在運作。",
        ),
    ),
    (DecisionKind.FOREIGN, Reason.HISTORY): (
        Phrase("Another tower is writing", "有別的塔台在寫歷程"),
        Phrase(
            "Someone else has added to the YOLO history. Another tower may be at work.",
            "YOLO 歷程出現了別人寫的紀錄，可能有另一個塔台在運作。",
        ),
    ),
    (DecisionKind.STALLED, Reason.NOT_STARTED): (
        Phrase("Worker has not started", "Worker 遲遲沒開工"),
        Phrase("The worker was launched, but has not begun its ticket.", "Worker 已經啟動，卻一直沒有開始處理工單。"),
    ),
    (DecisionKind.STALLED, Reason.SILENT): (
        Phrase("Worker has gone silent", "Worker 沒有動靜"),
        Phrase(
            "The worker has printed nothing and changed no file for a long time.",
            "Worker 很久沒有輸出，也沒有改動檔案。",
        ),
    ),
    (DecisionKind.STALLED, Reason.TURN_OVER): (
        Phrase("Worker stopped short", "Worker 中途停下"),
        Phrase(
            "The agent has ended its turn, and its ticket has no final status.",
            "Agent 已結束這一輪，但工單沒有最終狀態。",
        ),
    ),
    (DecisionKind.QUESTION, Reason.ASKED): (
        Phrase("A worker asks", "Worker 提問"),
        Phrase(
            "The worker waits for an answer that the tower may not give by itself.",
            "Worker 在等答覆，這一題塔台不能代決。",
        ),
    ),
    (DecisionKind.FAILED, Reason.FAILED): (
        Phrase("Ticket failed", "工單失敗"),
        Phrase(
            "The worker could not do it. Rows that need it wait; the rest go on.",
            "Worker 沒能完成。依賴它的列會等待，其餘照常進行。",
        ),
    ),
    (DecisionKind.FAILED, Reason.BLOCKED): (
        Phrase("Ticket blocked", "工單受阻"),
        Phrase(
            "The worker needs help. Rows that need it wait; the rest go on.",
            "Worker 需要協助。依賴它的列會等待，其餘照常進行。",
        ),
    ),
    (DecisionKind.PARTIAL, Reason.PARTIAL): (
        Phrase("Partly done", "部分完成"),
        Phrase(
            "Only part of it is done. Rows that need it wait; the rest go on.",
            "工單只完成一部分。依賴它的列會等待，其餘照常進行。",
        ),
    ),
    (DecisionKind.INTAKE, Reason.REPORTED): (
        Phrase("Take it in?", "要收單嗎？"),
        Phrase(
            "The worker has finished. Outside yolo, you say when to take it in.",
            "Worker 已經收尾。非 yolo 模式下由你決定何時收單。",
        ),
    ),
    (DecisionKind.DISPATCH, Reason.CONFIRM): (
        Phrase("Dispatch?", "要派發嗎？"),
        Phrase("In mode ask, each launch waits for you.", "ask 模式下，每次派發都要你確認。"),
    ),
    (DecisionKind.DISPATCH, Reason.DEPENDENCIES_UNMET): (
        Phrase("Dispatch out of order?", "依賴未完成，仍要派發？"),
        Phrase("What this row depends on is not finished yet.", "這一列的依賴還沒有完成。"),
    ),
    (DecisionKind.DISPATCH, Reason.WORKER_UNKNOWN): (
        Phrase("Has its last worker ended?", "上一個 Worker 結束了嗎？"),
        Phrase(
            "Its last worker cannot be seen, and may still be at work. Make sure that it has ended.",
            "看不到上一個 Worker，它可能還在執行。請先確認它已經結束。",
        ),
    ),
    (DecisionKind.CLOSE_PLAN, Reason.COMPLETE): (
        Phrase("Close the PLAN?", "所有工單完成，要結案嗎？"),
        Phrase("Every row is done or abandoned.", "每一列都已完成或放棄。"),
    ),
    (DecisionKind.PERMISSION, Reason.REQUESTED): (
        Phrase("Asks permission", "要求權限"),
        Phrase(
            "The worker wants to do something that its settings do not allow. It waits for your answer.",
            "Worker 想做的事超出了它的權限設定，正在等你答覆。",
        ),
    ),
    (DecisionKind.BUDGET, Reason.COST): (
        Phrase("Budget spent", "預算已用完"),
        Phrase(
            "The run has spent its --budget. Running work finishes and merges, but nothing new starts.",
            "這次執行已用完 --budget。執行中的工單會做完並合併，但不再派發新的。",
        ),
    ),
    (DecisionKind.BUDGET, Reason.TIME): (
        Phrase("Time is up", "已到截止時間"),
        Phrase(
            "The time of --until has come. Running work finishes and merges, but nothing new starts.",
            "已到 --until 指定的時間。執行中的工單會做完並合併，但不再派發新的。",
        ),
    ),
    (DecisionKind.AGENT, Reason.LOGIN): (
        Phrase("Agent not logged in", "Agent 未登入"),
        Phrase(
            "No worker can work until you log the agent in, from another terminal.",
            "請在另一個終端機登入 agent，否則 Worker 都無法工作。",
        ),
    ),
    (DecisionKind.AGENT, Reason.BILLING): (
        Phrase("Billing error", "帳務錯誤"),
        Phrase(
            "The agent's account has no credit, or cannot be charged. Waiting will not help.",
            "Agent 的帳戶沒有額度或無法扣款，等待也不會恢復。",
        ),
    ),
    (DecisionKind.KILLED, Reason.KILLED): (
        Phrase("Ended by you", "由你結束"),
        Phrase(
            "You ended its worker. Rows that need it wait; the rest go on.",
            "你結束了它的 Worker。依賴它的列會等待，其餘照常進行。",
        ),
    ),
    (DecisionKind.CHANGED, Reason.DONE_UNWORKED): (
        Phrase("DONE, but never run", "未執行卻是 DONE"),
        Phrase(
            "This ticket turned DONE while another ticket's worker ran. No worker was started for it.",
            "別張工單的 Worker 執行期間，這張工單變成了 DONE，但塔台從未派發它。",
        ),
    ),
    (DecisionKind.WAITING_USER, Reason.PENDING): (
        Phrase("Left for you to decide", "留待你決定"),
        Phrase(
            "Another tower left a decision open on this ticket. Rows that need it wait.",
            "別的塔台在這張工單留下一項待決事項，依賴它的列會等待。",
        ),
    ),
    (DecisionKind.TARGET, Reason.NOT_GREEN): (
        Phrase("Target fails its tests", "目標分支測試未通過"),
        Phrase(
            "The target's own tests fail or cannot be run. A commit from outside, or the environment, has broken them.",
            "目標分支本身的測試沒有通過或無法執行，原因是外部的 commit 或環境出了問題。",
        ),
    ),
    (DecisionKind.TARGET, Reason.OTHER_BRANCH): (
        Phrase("Branch was switched", "目前在別的分支上"),
        Phrase(
            "The checkout has left the branch that this run began on. Nothing is launched meanwhile.",
            "工作目錄已離開這次執行開始時的分支，在此期間不再派發。",
        ),
    ),
    (DecisionKind.TARGET, Reason.MERGE_GONE): (
        Phrase("Merge is gone", "合併已消失"),
        Phrase(
            "This ticket was merged, but its work has since been reset or reverted off the target.",
            "這張工單曾經合併，但它的變更後來被 reset 或 revert，已不在目標分支上。",
        ),
    ),
    (DecisionKind.UNDO, Reason.CONFLICT): (
        Phrase("Undo conflicts", "撤回時發生衝突"),
        Phrase(
            "Later commits changed the same lines, so git cannot revert it. The target has not moved.",
            "後來的 commit 改到相同的地方，git 無法 revert。目標分支沒有更動。",
        ),
    ),
    (DecisionKind.UNDO, Reason.NOT_GREEN): (
        Phrase("Undo fails the tests", "撤回後測試未通過"),
        Phrase(
            "Without this ticket's work the tests fail. The target has not moved.",
            "拿掉這張工單的變更之後測試不會通過。目標分支沒有更動。",
        ),
    ),
    (DecisionKind.UNDO, Reason.FF_REFUSED): (
        Phrase("Git refused the undo", "git 拒絕撤回"),
        Phrase(
            "Git would not move the target. Clear the cause, then try again.",
            "git 拒絕推進目標分支，排除原因後再試一次即可。",
        ),
    ),
    (DecisionKind.UNDO, Reason.UNDONE): (
        Phrase("Taken back", "已撤回"),
        Phrase(
            "Its work is off the target again. Rows that need it wait until you decide.",
            "它的變更已從目標分支撤回。在你決定之前，依賴它的列會等待。",
        ),
    ),
}
