"""What each decision is called, and why it is raised."""

from tower_tui.model.decision_kinds import DecisionKind
from tower_tui.model.decisions import Decision, Label, pauses
from tower_tui.model.policy import Policy
from tower_tui.ui.wording import Language, Phrase

_BREAKPOINT = Phrase("Breakpoint {kind}", "斷點 {kind} 觸發")
_HEADLINES = {
    **dict.fromkeys(("A", "B-1", "B-2", "C"), _BREAKPOINT),
    "E": Phrase("Breakpoint E (confirm the merge)", "斷點 E（合併前確認）"),
    "question": Phrase("A question needs your decision", "提問需要你決定"),
}
_CONFIRM_MERGE = Phrase("Confirm the merge", "合併前確認")

# For each kind and reason: a name of a few words, and why the tower asks.
WORDING: dict[tuple[str, str], tuple[Phrase, Phrase]] = {
    ("A", "bad-report"): (
        Phrase("Unreadable report", "回報不合規格"),
        Phrase(
            "A message arrived that is not a report, so the tower cannot tell how the worker ended.",
            "收到的訊息不是合法的回報，塔台無法確定 Worker 的真實狀態。",
        ),
    ),
    ("A", "unknown-ticket"): (
        Phrase("Report of an unknown ticket", "回報的工單不明"),
        Phrase("The report names a ticket that this run does not know.", "回報指名的工單不在這次執行之中。"),
    ),
    ("A", "ambiguous-ticket"): (
        Phrase("Report fits several tickets", "回報符合多張工單"),
        Phrase(
            "The report's ID has no prefix, and several tickets have that number.",
            "回報的 ID 缺前綴，同號的工單不只一張。",
        ),
    ),
    ("A", "status-mismatch"): (
        Phrase("Report and ticket disagree", "回報與工單狀態不符"),
        Phrase("The worker's report and the status in its ticket disagree.", "Worker 的回報與工單檔案上的狀態不一致。"),
    ),
    ("A", "worker-lost"): (
        Phrase("Worker lost", "Worker 已消失"),
        Phrase("The worker is gone, and its ticket has no final status.", "Worker 已經結束，但工單沒有最終狀態。"),
    ),
    ("A", "launch-failed"): (
        Phrase("Launch failed", "啟動失敗"),
        Phrase("The worker could not be started.", "無法啟動 Worker。"),
    ),
    ("A", "worker-alive"): (
        Phrase("Worker is still at work", "Worker 仍在執行"),
        Phrase(
            "That worker is still alive and its ticket is not final. Accept it all the same?",
            "這個 Worker 還在執行，工單也還沒有最終狀態。仍然要收單嗎？",
        ),
    ),
    ("A", "no-research"): (
        Phrase("No split table", "沒有拆單表"),
        Phrase(
            "The tower works down a table of tickets. This PLAN has none, and no research ticket to hold one.",
            "塔台只照拆單表派工。這個 PLAN 沒有拆單表，也找不到研究工單。",
        ),
    ),
    ("A", "no-section"): (
        Phrase("No table in the research", "研究工單沒有拆單段落"),
        Phrase(
            "The tower works down a table of tickets. The research ticket's report has no section for one.",
            "塔台只照拆單表派工。研究工單的回報區裡沒有拆單段落。",
        ),
    ),
    ("A", "bad-table"): (
        Phrase("Unreadable table", "拆單表格式不符"),
        Phrase(
            "The split table cannot be used as it stands. It needs the columns #, 標題 and 依賴.",
            "拆單表無法直接使用，必須有 #、標題、依賴三欄。",
        ),
    ),
    ("A", "placeholder"): (
        Phrase("Row without a ticket", "下一列只是佔位符"),
        Phrase("The next row names no ticket, and the tower does not guess.", "下一列沒有具體的工單，塔台不猜。"),
    ),
    ("A", "unreadable-dependency"): (
        Phrase("Unreadable dependency", "依賴無法判讀"),
        Phrase("The tower cannot tell what the next row has to wait for.", "塔台無法判讀下一列要等哪些工單。"),
    ),
    ("A", "stuck"): (
        Phrase("Nothing can start", "沒有可派的工單"),
        Phrase(
            "Rows are left, but nothing runs and none of them can start.",
            "還有工單沒完成，但沒有一張在執行，也沒有一張能派。",
        ),
    ),
    ("B-1", "renewed"): (
        Phrase("Renewed too often", "Renew 次數過多"),
        Phrase(
            "This ticket has reached its limit of Renews. Smaller tickets may do better.",
            "這張工單的 Renew 次數已達上限，方向可能需要重新對齊。",
        ),
    ),
    ("B-2", "streak"): (
        Phrase("Failures in a row", "連續失敗"),
        Phrase(
            "Too many attempts have failed in a row. The fault may lie in the PLAN itself.",
            "連續失敗已達上限，問題可能出在 PLAN 或研究結論本身。",
        ),
    ),
    ("C", "suggestion"): (
        Phrase("Work outside the PLAN", "建議跨出 PLAN 範圍"),
        Phrase("The worker's report suggests work outside this PLAN.", "Worker 的回報建議了這個 PLAN 以外的工作。"),
    ),
    ("E", "not-yolo"): (
        Phrase("Ready to merge", "等待合併"),
        Phrase(
            "The merge is ready. Outside yolo, every merge waits for you.",
            "合併已備妥。非 yolo 模式下，每次合併都要你確認。",
        ),
    ),
    ("E", "out-of-scope"): (
        Phrase("Files out of scope", "有範圍外的檔案"),
        Phrase(
            "The merge changes files outside the ticket's affects_files.", "這次合併改到了 affects_files 以外的檔案。"
        ),
    ),
    ("E", "port"): (
        Phrase("Ported, not merged", "等價移植"),
        Phrase(
            "A worker rewrote the change on top of the target, so git cannot vouch for it.",
            "Worker 在目標分支上重寫了這份變更，git 無法擔保兩者等價。",
        ),
    ),
    ("E", "ff-refused"): (
        Phrase("Fast-forward refused", "git 拒絕 fast-forward"),
        Phrase(
            "Git would not move the target. Nothing is lost: clear the cause, then try again.",
            "git 拒絕推進目標分支。沒有任何東西遺失，排除原因後再試一次即可。",
        ),
    ),
    ("E", "not-green"): (
        Phrase("Tests are not green", "驗收沒有全綠"),
        Phrase("The merge commit has not passed its tests.", "合併後的 commit 沒有通過驗收。"),
    ),
    ("E", "sha-mismatch"): (
        Phrase("SHA mismatch", "SHA 比對不符"),
        Phrase(
            "What would be merged is not what was validated, so it cannot be waved through.",
            "要合併的內容與驗證過的不同，因此不能放行。",
        ),
    ),
    ("foreign", "in-progress"): (
        Phrase("Started by someone else", "工單由別人執行中"),
        Phrase(
            "This ticket is IN_PROGRESS, but not under this tower. Another tower may be at work.",
            "這張工單是 IN_PROGRESS，卻不是這個塔台派的，可能有另一個塔台在運作。",
        ),
    ),
    ("foreign", "history"): (
        Phrase("Another tower is writing", "有別的塔台在寫歷程"),
        Phrase(
            "Someone else has added to the YOLO history. Another tower may be at work.",
            "YOLO 歷程出現了別人寫的紀錄，可能有另一個塔台在運作。",
        ),
    ),
    ("stalled", "not-started"): (
        Phrase("Worker has not started", "Worker 遲遲沒開工"),
        Phrase("The worker was launched, but has not begun its ticket.", "Worker 已經啟動，卻一直沒有開始處理工單。"),
    ),
    ("stalled", "silent"): (
        Phrase("Worker has gone silent", "Worker 沒有動靜"),
        Phrase(
            "The worker has printed nothing and changed no file for a long time.",
            "Worker 很久沒有輸出，也沒有改動檔案。",
        ),
    ),
    ("stalled", "turn-over"): (
        Phrase("Worker stopped short", "Worker 中途停下"),
        Phrase(
            "The agent has ended its turn, and its ticket has no final status.",
            "Agent 已結束這一輪，但工單沒有最終狀態。",
        ),
    ),
    ("question", "asked"): (
        Phrase("A worker asks", "Worker 提問"),
        Phrase(
            "The worker waits for an answer that the tower may not give by itself.",
            "Worker 在等答覆，這一題塔台不能代決。",
        ),
    ),
    ("failed", "failed"): (
        Phrase("Ticket failed", "工單失敗"),
        Phrase(
            "The worker could not do it. Rows that need it wait; the rest go on.",
            "Worker 沒能完成。依賴它的列會等待，其餘照常進行。",
        ),
    ),
    ("failed", "blocked"): (
        Phrase("Ticket blocked", "工單受阻"),
        Phrase(
            "The worker needs help. Rows that need it wait; the rest go on.",
            "Worker 需要協助。依賴它的列會等待，其餘照常進行。",
        ),
    ),
    ("partial", "partial"): (
        Phrase("Partly done", "部分完成"),
        Phrase(
            "Only part of it is done. Rows that need it wait; the rest go on.",
            "工單只完成一部分。依賴它的列會等待，其餘照常進行。",
        ),
    ),
    ("intake", "reported"): (
        Phrase("Take it in?", "要收單嗎？"),
        Phrase(
            "The worker has finished. Outside yolo, you say when to take it in.",
            "Worker 已經收尾。非 yolo 模式下由你決定何時收單。",
        ),
    ),
    ("dispatch", "confirm"): (
        Phrase("Dispatch?", "要派發嗎？"),
        Phrase("In mode ask, each launch waits for you.", "ask 模式下，每次派發都要你確認。"),
    ),
    ("dispatch", "dependencies-unmet"): (
        Phrase("Dispatch out of order?", "依賴未完成，仍要派發？"),
        Phrase("What this row depends on is not finished yet.", "這一列的依賴還沒有完成。"),
    ),
    ("dispatch", "worker-unknown"): (
        Phrase("Has its last worker ended?", "上一個 Worker 結束了嗎？"),
        Phrase(
            "Its last worker cannot be seen, and may still be at work. Make sure that it has ended.",
            "看不到上一個 Worker，它可能還在執行。請先確認它已經結束。",
        ),
    ),
    ("close-plan", "complete"): (
        Phrase("Close the PLAN?", "所有工單完成，要結案嗎？"),
        Phrase("Every row is done or abandoned.", "每一列都已完成或放棄。"),
    ),
}

LABELS = {
    Label.MESSAGE: Phrase("Message", "收到的訊息"),
    Label.STATUS: Phrase("Ticket status", "工單狀態"),
    Label.CLAIMED: Phrase("Report says", "回報區寫的"),
    Label.CANDIDATES: Phrase("May mean", "可能是"),
    Label.WORKER: Phrase("Worker says", "Worker 的原話"),
    Label.ERROR: Phrase("Error", "錯誤"),
    Label.NOTES: Phrase("Worker's notes", "Worker 的說明"),
    Label.RENEWS: Phrase("Renews", "Renew 次數"),
    Label.FAILURES: Phrase("Failed", "連續失敗"),
    Label.SUGGESTION: Phrase("Suggestion", "建議"),
    Label.FILE: Phrase("File", "檔案"),
    Label.ROW: Phrase("Row", "列"),
    Label.NEEDS: Phrase("Needs", "依賴"),
    Label.BLOCKED: Phrase("Held up", "卡住的"),
    Label.UNLISTED: Phrase("In no row", "不在表中"),
    Label.HISTORY: Phrase("Their entry", "別人的紀錄"),
    Label.QUIET: Phrase("Quiet minutes", "無動靜分鐘數"),
    Label.QUESTION: Phrase("Question", "問題"),
    Label.RECOMMENDED: Phrase("Recommended", "Worker 建議"),
    Label.TARGET: Phrase("Target", "目標分支"),
    Label.COMMIT: Phrase("Merge commit", "合併 commit"),
    Label.PARENTS: Phrase("Parents", "父 commit"),
    Label.HEAD: Phrase("Branch head", "分支 HEAD"),
    Label.VALIDATED: Phrase("Validated", "驗證過的"),
    Label.DIFFSTAT: Phrase("Changes", "變更"),
    Label.OUT_OF_SCOPE: Phrase("Out of scope", "範圍外檔案"),
    Label.UNCOMMITTED: Phrase("Uncommitted", "未提交"),
    Label.TESTS: Phrase("Test output", "測試輸出"),
}


def decision_name(language: Language, kind: str, reason: str) -> str:
    return language.say(WORDING[kind, reason][0])


def decision_cause(language: Language, decision: Decision) -> str:
    return language.say(WORDING[decision.kind, decision.reason][1])


def decision_title(language: Language, decision: Decision, in_yolo: bool, policy: Policy = Policy()) -> str:
    """Claims a pause only if the whole run waits."""
    phrase = _CONFIRM_MERGE if decision.kind == DecisionKind.E and not in_yolo else _HEADLINES.get(decision.kind)
    name = decision_name(language, decision.kind, decision.reason)
    headline = language.say(phrase, kind=decision.kind) if phrase else name
    if not pauses(decision, policy):
        return f"◆ {headline}"
    return f"⏸ YOLO PAUSED — {headline}" if in_yolo else f"⏸ {headline}"
