"""The run's log, in words."""

from tower_tui.model.run_log import Refusal, What
from tower_tui.ui.wording import Phrase

_START = Phrase("start", "啟動")
_DISPATCH = Phrase("dispatch", "派發")
_DECIDED = Phrase("decided", "決定")
_MERGE = Phrase("merge", "合併")
_NOTE = Phrase("note", "補充")
_PLAN = Phrase("plan", "PLAN")

TAGS = {
    What.STARTED: _START,
    What.YOLO_BEGAN: _START,
    What.MODE_CHANGED: Phrase("mode", "模式"),
    What.COUNTDOWN: Phrase("next", "下一張"),
    What.DISPATCHED: _DISPATCH,
    What.COMMAND: _DISPATCH,
    What.TAKEN_IN: Phrase("intake", "收單"),
    What.PREFIX_MISSING: _NOTE,
    What.IGNORED: _NOTE,
    What.DECISION: Phrase("asks you", "請決定"),
    What.RESOLVED: _DECIDED,
    What.WITHDRAWN: _DECIDED,
    What.RENEWED: Phrase("renew", "Renew"),
    What.WAITING: Phrase("notice D", "斷點 D"),
    What.ANSWERED: Phrase("question", "提問"),
    What.MERGE_ORDERED: _MERGE,
    What.MERGED: _MERGE,
    What.WORKTREE_KEPT: _NOTE,
    What.INTERRUPTED: Phrase("hold", "中斷"),
    What.RESUMED: Phrase("resume", "恢復"),
    What.TABLE_WRITTEN: _PLAN,
    What.PLAN_OPENED: _PLAN,
    What.PLAN_COMPLETE: _PLAN,
    What.PLAN_CLOSED: _PLAN,
    What.REFUSED: Phrase("refused", "未執行"),
    What.ERROR: Phrase("error", "錯誤"),
}

ENTRIES = {
    What.STARTED: Phrase("{plan} in mode {mode}", "{plan}，模式 {mode}"),
    What.YOLO_BEGAN: Phrase("yolo takes over {plan}", "yolo 開始執行 {plan}"),
    What.MODE_CHANGED: Phrase("the mode is now {mode}", "模式改為 {mode}"),
    What.COUNTDOWN: Phrase("{ticket}{row} in {seconds:g} s", "{seconds:g} 秒後派發 {ticket}{row}"),
    What.DISPATCHED: Phrase("{ticket}{row}{by}", "{ticket}{row}{by}"),
    What.COMMAND: Phrase("{ticket} is yours to start", "{ticket} 請自行啟動"),
    What.TAKEN_IN: Phrase("{ticket} {status}{cue}", "{ticket} {status}{cue}"),
    What.PREFIX_MISSING: Phrase(
        "{reported} lacks its prefix; read as {ticket}", "回報 ID 缺前綴：{reported} → {ticket}"
    ),
    What.IGNORED: Phrase("not a report: {text}", "不是合法的回報：{text}"),
    What.DECISION: Phrase("{ticket} {name}", "{ticket} {name}"),
    What.RESOLVED: Phrase("{ticket} {name} → {option} {action}", "{ticket} {name} → {option} {action}"),
    What.WITHDRAWN: Phrase("{ticket} {name}: no longer needed", "{ticket} {name}：原因已消失"),
    What.RENEWED: Phrase("{ticket} Renew #{count}{by}", "{ticket} Renew #{count}{by}"),
    What.WAITING: Phrase("{title} is waiting for you ({wait}) {words}", "{title} 在等你回答（{wait}）{words}"),
    What.ANSWERED: Phrase(
        "{ticket} {question} {asked} → {answer}{decider}", "{ticket} {question} {asked} → {answer}{decider}"
    ),
    What.MERGE_ORDERED: Phrase(
        "{merge_ticket} is to merge {ticket} ({mode})", "由 {merge_ticket} 合併 {ticket}（{mode}）"
    ),
    What.MERGED: Phrase("{ticket} → {target} at {commit:.8}{by}", "{ticket} → {target} {commit:.8}{by}"),
    What.WORKTREE_KEPT: Phrase("the worktree of {ticket} is kept: {path}", "保留 {ticket} 的 worktree：{path}"),
    What.INTERRUPTED: Phrase("{hold}{put_aside}", "{hold}{put_aside}"),
    What.RESUMED: Phrase("the run goes on", "繼續執行"),
    What.TABLE_WRITTEN: Phrase("the split table is written into {plan}", "拆單表已寫入 {plan}"),
    What.PLAN_OPENED: Phrase("{plan} is opened for the suggestion of {ticket}", "依 {ticket} 的建議開了 {plan}"),
    What.PLAN_COMPLETE: Phrase("{plan} all tickets are done", "{plan} 所有工單完成"),
    What.PLAN_CLOSED: Phrase("{plan} is closed", "{plan} 已結案"),
    What.REFUSED: Phrase("{refusal}", "{refusal}"),
    What.ERROR: Phrase("{ticket} {text}", "{ticket} {text}"),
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
