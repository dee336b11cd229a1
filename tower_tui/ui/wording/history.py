"""The run's log, in words."""

from tower_tui.model.run_log import LogKind, Refusal
from tower_tui.ui.wording import Phrase

_START = Phrase("start", "啟動")
_DISPATCH = Phrase("dispatch", "派發")
_DECIDED = Phrase("decided", "決定")
_MERGE = Phrase("merge", "合併")
_NOTE = Phrase("note", "補充")
_PLAN = Phrase("plan", "PLAN")

TAGS = {
    LogKind.STARTED: _START,
    LogKind.YOLO_BEGAN: _START,
    LogKind.MODE_CHANGED: Phrase("mode", "模式"),
    LogKind.COUNTDOWN: Phrase("next", "下一張"),
    LogKind.DISPATCHED: _DISPATCH,
    LogKind.COMMAND: _DISPATCH,
    LogKind.TAKEN_IN: Phrase("intake", "收單"),
    LogKind.PREFIX_MISSING: _NOTE,
    LogKind.IGNORED: _NOTE,
    LogKind.DECISION: Phrase("asks you", "請決定"),
    LogKind.RESOLVED: _DECIDED,
    LogKind.WITHDRAWN: _DECIDED,
    LogKind.RENEWED: Phrase("renew", "Renew"),
    LogKind.WAITING: Phrase("notice D", "斷點 D"),
    LogKind.ANSWERED: Phrase("question", "提問"),
    LogKind.MERGE_ORDERED: _MERGE,
    LogKind.MERGED: _MERGE,
    LogKind.WORKTREE_KEPT: _NOTE,
    LogKind.INTERRUPTED: Phrase("hold", "中斷"),
    LogKind.RESUMED: Phrase("resume", "恢復"),
    LogKind.TABLE_WRITTEN: _PLAN,
    LogKind.PLAN_OPENED: _PLAN,
    LogKind.PLAN_COMPLETE: _PLAN,
    LogKind.PLAN_CLOSED: _PLAN,
    LogKind.REFUSED: Phrase("refused", "未執行"),
    LogKind.ERROR: Phrase("error", "錯誤"),
}

ENTRIES = {
    LogKind.STARTED: Phrase("{plan} in mode {mode}", "{plan}，模式 {mode}"),
    LogKind.YOLO_BEGAN: Phrase("yolo takes over {plan}", "yolo 開始執行 {plan}"),
    LogKind.MODE_CHANGED: Phrase("the mode is now {mode}", "模式改為 {mode}"),
    LogKind.COUNTDOWN: Phrase("{ticket}{row} in {seconds:g} s", "{seconds:g} 秒後派發 {ticket}{row}"),
    LogKind.DISPATCHED: Phrase("{ticket}{row}{by}", "{ticket}{row}{by}"),
    LogKind.COMMAND: Phrase("{ticket} is yours to start", "{ticket} 請自行啟動"),
    LogKind.TAKEN_IN: Phrase("{ticket} {status}{cue}", "{ticket} {status}{cue}"),
    LogKind.PREFIX_MISSING: Phrase(
        "{reported} lacks its prefix; read as {ticket}", "回報 ID 缺前綴：{reported} → {ticket}"
    ),
    LogKind.IGNORED: Phrase("not a report: {text}", "不是合法的回報：{text}"),
    LogKind.DECISION: Phrase("{ticket} {name}", "{ticket} {name}"),
    LogKind.RESOLVED: Phrase("{ticket} {name} → {option} {action}", "{ticket} {name} → {option} {action}"),
    LogKind.WITHDRAWN: Phrase("{ticket} {name}: no longer needed", "{ticket} {name}：原因已消失"),
    LogKind.RENEWED: Phrase("{ticket} Renew #{count}{by}", "{ticket} Renew #{count}{by}"),
    LogKind.WAITING: Phrase("{title} is waiting for you ({wait}) {words}", "{title} 在等你回答（{wait}）{words}"),
    LogKind.ANSWERED: Phrase(
        "{ticket} {question} {asked} → {answer}{decider}", "{ticket} {question} {asked} → {answer}{decider}"
    ),
    LogKind.MERGE_ORDERED: Phrase(
        "{merge_ticket} is to merge {ticket} ({mode})", "由 {merge_ticket} 合併 {ticket}（{mode}）"
    ),
    LogKind.MERGED: Phrase("{ticket} → {target} at {commit:.8}{by}", "{ticket} → {target} {commit:.8}{by}"),
    LogKind.WORKTREE_KEPT: Phrase("the worktree of {ticket} is kept: {path}", "保留 {ticket} 的 worktree：{path}"),
    LogKind.INTERRUPTED: Phrase("{hold}{put_aside}", "{hold}{put_aside}"),
    LogKind.RESUMED: Phrase("the run goes on", "繼續執行"),
    LogKind.TABLE_WRITTEN: Phrase("the split table is written into {plan}", "拆單表已寫入 {plan}"),
    LogKind.PLAN_OPENED: Phrase("{plan} is opened for the suggestion of {ticket}", "依 {ticket} 的建議開了 {plan}"),
    LogKind.PLAN_COMPLETE: Phrase("{plan} all tickets are done", "{plan} 所有工單完成"),
    LogKind.PLAN_CLOSED: Phrase("{plan} is closed", "{plan} 已結案"),
    LogKind.REFUSED: Phrase("{refusal}", "{refusal}"),
    LogKind.ERROR: Phrase("{ticket} {text}", "{ticket} {text}"),
}

REFUSALS = {
    Refusal.NOT_OPEN: Phrase("{about}: that decision is no longer open", "{about}：這項決定已經結束"),
    Refusal.NO_SUCH_OPTION: Phrase("{about}: there is no such option", "{about}：沒有這個選項"),
    Refusal.NEEDS_TICKET: Phrase("{about}: say which ticket is meant", "{about}：請指明是哪一張工單"),
    Refusal.NEEDS_TEXT: Phrase("{about}: that option needs text", "{about}：這個選項需要輸入文字"),
    Refusal.NOT_A_ROW: Phrase("{about} is not in this PLAN's table", "{about} 不在這個 PLAN 的拆單表裡"),
    Refusal.UNDER_WAY: Phrase("{about} is already under way", "{about} 已經在進行中"),
    Refusal.ALREADY_FINAL: Phrase("{about} has ended; Renew it to run it again", "{about} 已經收尾，要重跑請用 Renew"),
    Refusal.INVALID: Phrase("{about} has an invalid file; mend it first", "{about} 的檔案無效，請先修正"),
    Refusal.NEVER_RAN: Phrase("{about} has never run; dispatch it instead", "{about} 還沒執行過，請直接派發"),
}

CUES = {
    "exit": Phrase(" (its worker ended)", "（Worker 已結束）"),
    "grace": Phrase(" (no report came)", "（未收到回報）"),
    "operator": Phrase(" (accepted by you)", "（由你認定）"),
    "file": Phrase(" (from its file)", "（依工單檔案）"),
}
HOLDS = {"paused": Phrase("paused by you", "使用者暫停"), "stopped": Phrase("stopped by you", "使用者中斷")}
BREAKPOINT = Phrase("asks {kind}", "斷點 {kind}")
IN_ROW = Phrase(" (row {row})", "（第 {row} 列）")
BY_YOU = Phrase(", by you", "，由你操作")
TOWER_DECIDED = Phrase(" (the tower decided)", "（塔台代決）")
YOU_DECIDED = Phrase(" (you decided)", "（使用者決定）")
MORE_NOTES = Phrase("… {count} more lines in the ticket", "… 工單裡還有 {count} 行")
