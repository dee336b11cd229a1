"""Where a row stands: a few words for the table, and a sentence for the selected row."""

from tower_tui.model.row_status import Place
from tower_tui.ui.wording import Phrase

PLACES = {
    Place.READY: Phrase("ready", "可派發"),
    Place.NEEDS: Phrase("needs {about}", "等 {about}"),
    Place.OVERLAPS: Phrase("overlaps {about}", "與 {about} 重疊"),
    Place.ALONE: Phrase("after {about}", "等 {about} 結束"),
    Place.NO_SLOT: Phrase("no free slot", "等空位"),
    Place.NO_TICKET: Phrase("no ticket", "沒有工單"),
    Place.UNREADABLE: Phrase("unclear needs", "依賴不明"),
    Place.INVALID: Phrase("invalid", "檔案無效"),
    Place.ELSEWHERE: Phrase("{about}", "{about}"),
    Place.OLD_WORKER: Phrase("old worker", "等舊 Worker"),
    Place.STARTING: Phrase("starting", "啟動中"),
    Place.RUNNING: Phrase("running", "執行中"),
    Place.UNKNOWN: Phrase("out of sight", "狀態不明"),
    Place.WAITING: Phrase("waits for you", "在等你"),
    Place.ASKING: Phrase("asks", "提問中"),
    Place.STALLED: Phrase("stalled", "停滯"),
    Place.MISMATCH: Phrase("claims {about}", "自稱 {about}"),
    Place.REPORTED: Phrase("reported {about}", "待收單 {about}"),
    Place.LOST: Phrase("worker lost", "Worker 不見了"),
    Place.FAILED: Phrase("failed", "失敗"),
    Place.PARTIAL: Phrase("partial", "部分完成"),
    Place.HELD: Phrase("held by {about}", "等決定 {about}"),
    Place.MERGING: Phrase("merging {about}", "合併中 {about}"),
    Place.PARKED: Phrase("merge parked", "合併擱置"),
    Place.DONE: Phrase("done", "完成"),
    Place.MERGED: Phrase("merged", "已合併"),
    Place.ABANDONED: Phrase("abandoned", "已放棄"),
}

BLOCKED = Phrase("blocked", "需要協助")

REASONS = {
    Place.READY: Phrase("nothing holds it back", "依賴都已完成，可以派發"),
    Place.NEEDS: Phrase("waits for {about}", "要等 {about} 完成"),
    Place.OVERLAPS: Phrase("changes the same files as {about}", "與 {about} 改到相同的檔案"),
    Place.ALONE: Phrase("cannot run beside {about}: a scope is unknown", "影響範圍不明，不能與 {about} 同時執行"),
    Place.NO_SLOT: Phrase("ready, but every worker slot is taken", "可以派發，但同時執行數已滿"),
    Place.NO_TICKET: Phrase("a placeholder: edit the table to give it a ticket", "只是佔位符，請編輯拆單表指定工單"),
    Place.UNREADABLE: Phrase("its dependencies cannot be read: {about}", "依賴欄無法判讀：{about}"),
    Place.INVALID: Phrase("its file is invalid: {about}", "工單檔案無效：{about}"),
    Place.ELSEWHERE: Phrase("set to {about} outside this tower", "由本塔台以外的人設為 {about}"),
    Place.OLD_WORKER: Phrase("its last worker has to end first", "上一個 Worker 結束後才能再派"),
    Place.STARTING: Phrase("its worker is being started {about}", "正在啟動 Worker {about}"),
    Place.RUNNING: Phrase("its worker is at work", "Worker 正在執行"),
    Place.UNKNOWN: Phrase("its worker cannot be seen; following its file", "看不到 Worker，改以工單檔案為準"),
    Place.WAITING: Phrase("its worker waits for you ({about})", "Worker 在等你回答（{about}）"),
    Place.ASKING: Phrase("its worker has asked a question", "Worker 提了問題，正在等答覆"),
    Place.STALLED: Phrase("its worker shows no sign of work", "Worker 一直沒有動靜"),
    Place.MISMATCH: Phrase("its report says {about}, but its status does not", "回報區寫 {about}，工單狀態卻還沒收尾"),
    Place.REPORTED: Phrase("its file says {about}; not taken in yet", "工單已是 {about}，尚未收單"),
    Place.LOST: Phrase("its worker is gone and left no result", "Worker 已不在，也沒有留下結果"),
    Place.FAILED: Phrase("did not succeed; its dependants wait", "沒有成功，依賴它的工單都在等"),
    Place.PARTIAL: Phrase("only partly done; its dependants wait", "只完成一部分，依賴它的工單都在等"),
    Place.HELD: Phrase("waits for your decision ({about})", "在等你的決定（{about}）"),
    Place.MERGING: Phrase("finished, and being merged {about}", "已完成，正在合併 {about}"),
    Place.PARKED: Phrase("its merge is put off; its branch is kept", "合併已擱置，分支仍保留"),
    Place.DONE: Phrase("finished and taken in", "已完成並收單"),
    Place.MERGED: Phrase("finished and merged", "已完成並合併"),
    Place.ABANDONED: Phrase("abandoned; it holds nothing up", "已放棄，不會擋住其他工單"),
}

WAITS = {
    "permission": Phrase("permission", "權限確認"),
    "question": Phrase("question", "提問"),
    "elicitation": Phrase("form", "MCP 表單"),
    "input": Phrase("input", "等待輸入"),
}
