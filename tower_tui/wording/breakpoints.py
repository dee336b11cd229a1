"""Breakpoints A, B, C and E: for each reason a name, short enough for a row, and why the tower asks."""

from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.wording import Phrase

BREAKPOINTS = {
    (DecisionKind.A, Reason.BAD_REPORT): (
        Phrase("Unreadable report", "回報不合規格"),
        Phrase(
            "A message arrived that is not a report, so the tower cannot tell how the worker ended.",
            "收到的訊息不是合法的回報，塔台無法確定 Worker 的真實狀態。",
        ),
    ),
    (DecisionKind.A, Reason.UNKNOWN_TICKET): (
        Phrase("Report of an unknown ticket", "回報的工單不明"),
        Phrase("The report names a ticket that this run does not know.", "回報指名的工單不在這次執行之中。"),
    ),
    (DecisionKind.A, Reason.AMBIGUOUS_TICKET): (
        Phrase("Report fits several tickets", "回報符合多張工單"),
        Phrase(
            "The report's ID has no prefix, and several tickets have that number.",
            "回報的 ID 缺前綴，同號的工單不只一張。",
        ),
    ),
    (DecisionKind.A, Reason.STATUS_MISMATCH): (
        Phrase("Status disagrees", "回報與工單狀態不符"),
        Phrase("The worker's report and the status in its ticket disagree.", "Worker 的回報與工單檔案上的狀態不一致。"),
    ),
    (DecisionKind.A, Reason.WORKER_LOST): (
        Phrase("Worker lost", "Worker 已消失"),
        Phrase("The worker is gone, and its ticket has no final status.", "Worker 已經結束，但工單沒有最終狀態。"),
    ),
    (DecisionKind.A, Reason.LAUNCH_FAILED): (
        Phrase("Launch failed", "啟動失敗"),
        Phrase("The worker could not be started.", "無法啟動 Worker。"),
    ),
    (DecisionKind.A, Reason.WORKER_ALIVE): (
        Phrase("Worker is still at work", "Worker 仍在執行"),
        Phrase(
            "That worker is still alive and its ticket is not final. Accept it all the same?",
            "這個 Worker 還在執行，工單也還沒有最終狀態。仍然要收單嗎？",
        ),
    ),
    (DecisionKind.A, Reason.NO_RESEARCH): (
        Phrase("No split table", "沒有拆單表"),
        Phrase(
            "The tower works down a table of tickets. This PLAN has none, and no research ticket to hold one.",
            "塔台只照拆單表派工。這個 PLAN 沒有拆單表，也找不到研究工單。",
        ),
    ),
    (DecisionKind.A, Reason.NO_SECTION): (
        Phrase("No table in the research", "研究工單沒有拆單段落"),
        Phrase(
            "The tower works down a table of tickets. The research ticket's report has no section for one.",
            "塔台只照拆單表派工。研究工單的回報區裡沒有拆單段落。",
        ),
    ),
    (DecisionKind.A, Reason.BAD_TABLE): (
        Phrase("Unreadable table", "拆單表格式不符"),
        Phrase(
            "The split table cannot be used as it stands. It needs the columns #, 標題 and 依賴.",
            "拆單表無法直接使用，必須有 #、標題、依賴三欄。",
        ),
    ),
    (DecisionKind.A, Reason.PLACEHOLDER): (
        Phrase("Row without a ticket", "下一列只是佔位符"),
        Phrase("The next row names no ticket, and the tower does not guess.", "下一列沒有具體的工單，塔台不猜。"),
    ),
    (DecisionKind.A, Reason.UNREADABLE_DEPENDENCY): (
        Phrase("Unreadable dependency", "依賴無法判讀"),
        Phrase("The tower cannot tell what the next row has to wait for.", "塔台無法判讀下一列要等哪些工單。"),
    ),
    (DecisionKind.A, Reason.STUCK): (
        Phrase("Nothing can start", "沒有可派的工單"),
        Phrase(
            "Rows are left, but nothing runs and none of them can start.",
            "還有工單沒完成，但沒有一張在執行，也沒有一張能派。",
        ),
    ),
    (DecisionKind.B1, Reason.RENEWED): (
        Phrase("Renewed too often", "Renew 次數過多"),
        Phrase(
            "This ticket has reached its limit of Renews. Smaller tickets may do better.",
            "這張工單的 Renew 次數已達上限，方向可能需要重新對齊。",
        ),
    ),
    (DecisionKind.B2, Reason.STREAK): (
        Phrase("Failures in a row", "連續失敗"),
        Phrase(
            "Too many attempts have failed in a row. The fault may lie in the PLAN itself.",
            "連續失敗已達上限，問題可能出在 PLAN 或研究結論本身。",
        ),
    ),
    (DecisionKind.C, Reason.SUGGESTION): (
        Phrase("Work outside the PLAN", "建議跨出 PLAN 範圍"),
        Phrase("The worker's report suggests work outside this PLAN.", "Worker 的回報建議了這個 PLAN 以外的工作。"),
    ),
    (DecisionKind.E, Reason.NOT_YOLO): (
        Phrase("Ready to merge", "等待合併"),
        Phrase(
            "The merge is ready. Outside yolo, every merge waits for you.",
            "合併已備妥。非 yolo 模式下，每次合併都要你確認。",
        ),
    ),
    (DecisionKind.E, Reason.OUT_OF_SCOPE): (
        Phrase("Extra files", "有範圍外的檔案"),
        Phrase("The merge changes files that the ticket does not list.", "這次合併改到了工單沒有列出的檔案。"),
    ),
    (DecisionKind.E, Reason.PORT): (
        Phrase("Ported, not merged", "等價移植"),
        Phrase(
            "A worker rewrote the change on top of the target, so git cannot vouch for it.",
            "Worker 在目標分支上重寫了這份變更，git 無法擔保兩者等價。",
        ),
    ),
    (DecisionKind.E, Reason.FF_REFUSED): (
        Phrase("Git refused the merge", "git 拒絕合併"),
        Phrase(
            "Git would not move the target. Nothing is lost: clear the cause, then try again.",
            "git 拒絕推進目標分支。沒有任何東西遺失，排除原因後再試一次即可。",
        ),
    ),
    (DecisionKind.E, Reason.NOT_GREEN): (
        Phrase("Tests failed", "測試未通過"),
        Phrase(
            "With this ticket's work, the project has not passed its tests.",
            "加上這張工單的變更之後，專案沒有通過測試。",
        ),
    ),
    (DecisionKind.E, Reason.SHA_MISMATCH): (
        Phrase("Not what was tested", "與驗證過的不同"),
        Phrase(
            "What would be merged is not what was validated, so it cannot be waved through.",
            "要合併的內容與驗證過的不同，因此不能放行。",
        ),
    ),
    (DecisionKind.E, Reason.WORK_ELSEWHERE): (
        Phrase("Work is elsewhere", "成果不在分支上"),
        Phrase(
            "The worker's changes are not on the ticket's branch, so merging it would leave them out.",
            "Worker 的變更不在這張工單的分支上，直接合併會漏掉它們。",
        ),
    ),
    (DecisionKind.E, Reason.NOT_APPROVED): (
        Phrase("Not approved", "審查未通過"),
        Phrase("The reviewer has not approved this change.", "審查者沒有核准這份變更。"),
    ),
}
