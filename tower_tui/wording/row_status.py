"""Where a row stands: a few words for the table, and a sentence for the selected row."""

from typing import NamedTuple

from tower_tui.model.row_status import RowState
from tower_tui.wording import Phrase
from tower_tui.wording.features import from_features


class StateWording(NamedTuple):
    label: Phrase
    reason: Phrase


STATES = {
    RowState.READY: StateWording(Phrase("ready", "可派發"), Phrase("nothing holds it back", "依賴都已完成，可以派發")),
    RowState.NEEDS: StateWording(
        Phrase("needs {about}", "等 {about}"), Phrase("waits for {about}", "要等 {about} 完成")
    ),
    RowState.OVERLAPS: StateWording(
        Phrase("overlaps {about}", "與 {about} 重疊"),
        Phrase("changes the same files as {about}", "與 {about} 改到相同的檔案"),
    ),
    RowState.ALONE: StateWording(
        Phrase("after {about}", "等 {about} 結束"),
        Phrase("cannot run beside {about}: a scope is unknown", "影響範圍不明，不能與 {about} 同時執行"),
    ),
    RowState.NO_SLOT: StateWording(
        Phrase("no free slot", "等空位"), Phrase("ready, but every worker slot is taken", "可以派發，但同時執行數已滿")
    ),
    RowState.LIMITED: StateWording(
        Phrase("usage limit", "等額度重置"),
        Phrase("waits for a usage limit to reset ({about})", "等用量上限重置（{about}）"),
    ),
    RowState.OVER_BUDGET: StateWording(
        Phrase("budget or time up", "超出預算或時限"),
        Phrase("--budget or --until is reached", "已達 --budget 或 --until"),
    ),
    RowState.OTHER_BRANCH: StateWording(
        Phrase("wrong branch", "分支不對"), Phrase("waits until {about} is checked out again", "要等切回 {about} 分支")
    ),
    RowState.TARGET_UNPROVED: StateWording(
        Phrase("checking {about}", "等檢查 {about}"),
        Phrase("{about} has new commits, which are checked first", "{about} 有新的 commit，要先檢查"),
    ),
    RowState.MERGE_BACKLOG: StateWording(
        Phrase("merges first", "等合併消化"),
        Phrase("waits until fewer finished tickets are queued to merge", "等待合併的工單太多，先不派發"),
    ),
    RowState.NO_TICKET: StateWording(
        Phrase("no ticket", "沒有工單"),
        Phrase("a placeholder: edit the table to give it a ticket", "只是佔位符，請編輯拆單表指定工單"),
    ),
    RowState.UNREADABLE: StateWording(
        Phrase("unclear needs", "依賴不明"),
        Phrase("its dependencies cannot be read: {about}", "依賴欄無法判讀：{about}"),
    ),
    RowState.INVALID: StateWording(
        Phrase("invalid", "檔案無效"), Phrase("its file is invalid: {about}", "工單檔案無效：{about}")
    ),
    RowState.ELSEWHERE: StateWording(
        Phrase("{about}", "{about}"), Phrase("set to {about} outside this tower", "由本塔台以外的人設為 {about}")
    ),
    RowState.OLD_WORKER: StateWording(
        Phrase("old worker", "等舊 Worker"), Phrase("its last worker has to end first", "上一個 Worker 結束後才能再派")
    ),
    RowState.STARTING: StateWording(
        Phrase("starting", "啟動中"), Phrase("its worker is being started {about}", "正在啟動 Worker {about}")
    ),
    RowState.RUNNING: StateWording(Phrase("running", "執行中"), Phrase("its worker is at work", "Worker 正在執行")),
    RowState.UNKNOWN: StateWording(
        Phrase("out of sight", "狀態不明"),
        Phrase("its worker cannot be seen; following its file", "看不到 Worker，改以工單檔案為準"),
    ),
    RowState.WAITING: StateWording(
        Phrase("waits for you", "在等你"), Phrase("its worker waits for you ({about})", "Worker 在等你回答（{about}）")
    ),
    RowState.ASKING: StateWording(
        Phrase("asks", "提問中"), Phrase("its worker has asked a question", "Worker 提了問題，還沒有答覆")
    ),
    RowState.STALLED: StateWording(
        Phrase("stalled", "停滯"), Phrase("its worker shows no sign of work", "Worker 一直沒有動靜")
    ),
    RowState.MISMATCH: StateWording(
        Phrase("claims {about}", "自稱 {about}"),
        Phrase("its report says {about}, but its status does not", "回報區寫 {about}，工單狀態卻還沒收尾"),
    ),
    RowState.REPORTED: StateWording(
        Phrase("reported {about}", "待收單 {about}"),
        Phrase("its file says {about}; not taken in yet", "工單已是 {about}，尚未收單"),
    ),
    RowState.LOST: StateWording(
        Phrase("worker lost", "Worker 不見了"),
        Phrase("its worker is gone and left no result", "Worker 已不在，也沒有留下結果"),
    ),
    RowState.KILLED: StateWording(
        Phrase("ended by you", "由你結束"), Phrase("you ended its worker", "你結束了它的 Worker")
    ),
    RowState.TESTING: StateWording(
        Phrase("testing", "測試中"), Phrase("finished, and its tests are running", "已完成，正在跑測試")
    ),
    RowState.REVIEWING: StateWording(
        Phrase("in review", "審查中"), Phrase("finished, and a reviewer is reading it", "已完成，正在接受審查")
    ),
    RowState.FAILED: StateWording(
        Phrase("failed", "失敗"), Phrase("did not succeed; its dependants wait", "沒有成功，依賴它的工單都在等")
    ),
    RowState.PARTIAL: StateWording(
        Phrase("partial", "部分完成"),
        Phrase("only partly done; its dependants wait", "只完成一部分，依賴它的工單都在等"),
    ),
    RowState.HELD: StateWording(
        Phrase("waits for a decision", "等你決定"), Phrase("waits for your decision", "在等你的決定")
    ),
    RowState.MERGING: StateWording(
        Phrase("merging {about}", "合併中 {about}"),
        Phrase("finished, and being merged {about}", "已完成，正在合併 {about}"),
    ),
    RowState.PARKED: StateWording(
        Phrase("put off", "已擱置"),
        Phrase("you have put its decision off; its work is kept", "你擱置了它的決定，成果仍保留"),
    ),
    RowState.DONE: StateWording(Phrase("done", "完成"), Phrase("finished and taken in", "已完成並收單")),
    RowState.MERGED: StateWording(Phrase("merged", "已合併"), Phrase("finished and merged", "已完成並合併")),
    RowState.UNDOING: StateWording(
        Phrase("undoing", "撤回中"), Phrase("its merge is being reverted", "正在撤回它的合併")
    ),
    RowState.ABANDONED: StateWording(
        Phrase("abandoned", "已放棄"), Phrase("abandoned; it holds nothing up", "已放棄，不會擋住其他工單")
    ),
    **{state: StateWording(*words) for state, words in from_features(lambda feature: feature.states).items()},
}

# Finer than a RowState.
BLOCKED = StateWording(
    Phrase("blocked", "需要協助"),
    Phrase("its worker needs help; its dependants wait", "Worker 需要協助，依賴它的工單都在等"),
)
MERGE_PAUSED = StateWording(
    Phrase("merge paused", "合併暫停"),
    Phrase("finished; its merge waits until the pause is over", "已完成，暫停結束後才會合併"),
)
MERGE_STUCK = StateWording(
    Phrase("merge is stuck", "合併卡住了"),
    Phrase("its merge ticket {about} waits for your decision", "它的合併工單 {about} 在等你決定"),
)
MERGE_QUEUED = StateWording(
    Phrase("queued to merge", "排隊等合併"),
    Phrase("finished, and waits for its turn to merge", "已完成，正在排隊等合併"),
)
SLOW = StateWording(
    Phrase("slow", "偏慢"),
    Phrase("its worker has run far longer than the others did", "Worker 執行的時間遠比其他工單長"),
)
REPAIRING = StateWording(
    Phrase("repair {repairs}", "修復 {repairs}"),
    Phrase("a worker is at work on it again (repair {repairs})", "Worker 正在重做（修復 {repairs}）"),
)
AWAITS_YOU = Phrase("{name} · waits for your decision", "{name} · 等你決定")

WAITS = {
    "permission": Phrase("permission", "權限確認"),
    "question": Phrase("question", "提問"),
    "elicitation": Phrase("form", "MCP 表單"),
    "input": Phrase("input", "等待輸入"),
}
