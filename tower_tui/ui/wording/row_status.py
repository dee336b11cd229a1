"""Where a row stands: a few words for the table, and a sentence for the selected row."""

from tower_tui.model.row_status import RowState
from tower_tui.ui.wording import Phrase

PLACES = {
    RowState.READY: Phrase("ready", "可派發"),
    RowState.NEEDS: Phrase("needs {about}", "等 {about}"),
    RowState.OVERLAPS: Phrase("overlaps {about}", "與 {about} 重疊"),
    RowState.ALONE: Phrase("after {about}", "等 {about} 結束"),
    RowState.NO_SLOT: Phrase("no free slot", "等空位"),
    RowState.NO_TICKET: Phrase("no ticket", "沒有工單"),
    RowState.UNREADABLE: Phrase("unclear needs", "依賴不明"),
    RowState.INVALID: Phrase("invalid", "檔案無效"),
    RowState.ELSEWHERE: Phrase("{about}", "{about}"),
    RowState.OLD_WORKER: Phrase("old worker", "等舊 Worker"),
    RowState.STARTING: Phrase("starting", "啟動中"),
    RowState.RUNNING: Phrase("running", "執行中"),
    RowState.UNKNOWN: Phrase("out of sight", "狀態不明"),
    RowState.WAITING: Phrase("waits for you", "在等你"),
    RowState.ASKING: Phrase("asks", "提問中"),
    RowState.STALLED: Phrase("stalled", "停滯"),
    RowState.MISMATCH: Phrase("claims {about}", "自稱 {about}"),
    RowState.REPORTED: Phrase("reported {about}", "待收單 {about}"),
    RowState.LOST: Phrase("worker lost", "Worker 不見了"),
    RowState.FAILED: Phrase("failed", "失敗"),
    RowState.PARTIAL: Phrase("partial", "部分完成"),
    RowState.HELD: Phrase("held by {about}", "等決定 {about}"),
    RowState.MERGING: Phrase("merging {about}", "合併中 {about}"),
    RowState.PARKED: Phrase("merge parked", "合併擱置"),
    RowState.DONE: Phrase("done", "完成"),
    RowState.MERGED: Phrase("merged", "已合併"),
    RowState.ABANDONED: Phrase("abandoned", "已放棄"),
}

BLOCKED = Phrase("blocked", "需要協助")

REASONS = {
    RowState.READY: Phrase("nothing holds it back", "依賴都已完成，可以派發"),
    RowState.NEEDS: Phrase("waits for {about}", "要等 {about} 完成"),
    RowState.OVERLAPS: Phrase("changes the same files as {about}", "與 {about} 改到相同的檔案"),
    RowState.ALONE: Phrase("cannot run beside {about}: a scope is unknown", "影響範圍不明，不能與 {about} 同時執行"),
    RowState.NO_SLOT: Phrase("ready, but every worker slot is taken", "可以派發，但同時執行數已滿"),
    RowState.NO_TICKET: Phrase("a placeholder: edit the table to give it a ticket", "只是佔位符，請編輯拆單表指定工單"),
    RowState.UNREADABLE: Phrase("its dependencies cannot be read: {about}", "依賴欄無法判讀：{about}"),
    RowState.INVALID: Phrase("its file is invalid: {about}", "工單檔案無效：{about}"),
    RowState.ELSEWHERE: Phrase("set to {about} outside this tower", "由本塔台以外的人設為 {about}"),
    RowState.OLD_WORKER: Phrase("its last worker has to end first", "上一個 Worker 結束後才能再派"),
    RowState.STARTING: Phrase("its worker is being started {about}", "正在啟動 Worker {about}"),
    RowState.RUNNING: Phrase("its worker is at work", "Worker 正在執行"),
    RowState.UNKNOWN: Phrase("its worker cannot be seen; following its file", "看不到 Worker，改以工單檔案為準"),
    RowState.WAITING: Phrase("its worker waits for you ({about})", "Worker 在等你回答（{about}）"),
    RowState.ASKING: Phrase("its worker has asked a question", "Worker 提了問題，正在等答覆"),
    RowState.STALLED: Phrase("its worker shows no sign of work", "Worker 一直沒有動靜"),
    RowState.MISMATCH: Phrase(
        "its report says {about}, but its status does not", "回報區寫 {about}，工單狀態卻還沒收尾"
    ),
    RowState.REPORTED: Phrase("its file says {about}; not taken in yet", "工單已是 {about}，尚未收單"),
    RowState.LOST: Phrase("its worker is gone and left no result", "Worker 已不在，也沒有留下結果"),
    RowState.FAILED: Phrase("did not succeed; its dependants wait", "沒有成功，依賴它的工單都在等"),
    RowState.PARTIAL: Phrase("only partly done; its dependants wait", "只完成一部分，依賴它的工單都在等"),
    RowState.HELD: Phrase("waits for your decision ({about})", "在等你的決定（{about}）"),
    RowState.MERGING: Phrase("finished, and being merged {about}", "已完成，正在合併 {about}"),
    RowState.PARKED: Phrase("its merge is put off; its branch is kept", "合併已擱置，分支仍保留"),
    RowState.DONE: Phrase("finished and taken in", "已完成並收單"),
    RowState.MERGED: Phrase("finished and merged", "已完成並合併"),
    RowState.ABANDONED: Phrase("abandoned; it holds nothing up", "已放棄，不會擋住其他工單"),
}

WAITS = {
    "permission": Phrase("permission", "權限確認"),
    "question": Phrase("question", "提問"),
    "elicitation": Phrase("form", "MCP 表單"),
    "input": Phrase("input", "等待輸入"),
}
