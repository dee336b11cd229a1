"""The run's log, in words."""

from tower_tui.model import merge_log, run_log
from tower_tui.model.log_entry import Fact
from tower_tui.model.modes import Hold
from tower_tui.model.run_log import Cue, Refusal, RowChange
from tower_tui.wording import Phrase
from tower_tui.wording.features import LogLine, from_features


def _entry(tag: Phrase, en: str, zh: str | None = None) -> LogLine:
    return LogLine(tag, Phrase(en, zh or en))


_START = Phrase("start", "啟動")
_DISPATCH = Phrase("dispatch", "派發")
_DECIDED = Phrase("decided", "決定")
_MERGE = Phrase("merge", "合併")
_NOTE = Phrase("note", "補充")
_PLAN = Phrase("plan", "PLAN")
_REVIEW = Phrase("review", "審查")
_ACCESS = Phrase("access", "權限")
_WORKER = Phrase("worker", "Worker")
_TESTS = Phrase("tests", "測試")

ENTRIES: dict[type[Fact], LogLine] = {
    run_log.RunStarted: _entry(_START, "{plan} in mode {mode}", "{plan}，模式 {mode}"),
    run_log.YoloBegan: _entry(_START, "yolo takes over {plan}", "yolo 開始執行 {plan}"),
    run_log.ModeChanged: _entry(Phrase("mode", "模式"), "the mode is now {mode}", "模式改為 {mode}"),
    run_log.CountdownBegan: _entry(
        Phrase("next", "下一張"), "{ticket}{row} in {seconds:g} s", "{seconds:g} 秒後派發 {ticket}{row}"
    ),
    run_log.Dispatched: _entry(_DISPATCH, "{ticket}{row}{by}"),
    run_log.CommandShown: _entry(_DISPATCH, "{ticket} is yours to start", "{ticket} 請自行啟動"),
    run_log.TakenIn: _entry(Phrase("intake", "收單"), "{ticket} {status}{cue}"),
    run_log.PrefixMissing: _entry(
        _NOTE, "{reported} lacks its prefix; read as {ticket}", "回報 ID 缺前綴：{reported} → {ticket}"
    ),
    run_log.Ignored: _entry(_NOTE, "not a report: {text}", "不是合法的回報：{text}"),
    run_log.DecisionRaised: _entry(Phrase("asks you", "請決定"), "{ticket} {name}"),
    run_log.Resolved: _entry(_DECIDED, "{ticket} {name} → {option} {action}"),
    run_log.Withdrawn: _entry(_DECIDED, "{ticket} {name} → no longer needed", "{ticket} {name} → 原因已消失"),
    run_log.Renewed: _entry(Phrase("renew", "Renew"), "{ticket} Renew #{count}{by}"),
    run_log.Repaired: _entry(
        Phrase("repair", "修復"), "{ticket} repair {count}: {cause}", "{ticket} 第 {count} 次修復：{cause}"
    ),
    run_log.Limited: _entry(
        Phrase("limit", "用量上限"),
        "{ticket} waits for {agent} until {until}: {text}",
        "{ticket} 等 {agent} 到 {until}：{text}",
    ),
    run_log.Waiting: _entry(
        Phrase("notice D", "斷點 D"),
        "{title} is waiting for you ({wait}) {words}",
        "{title} 在等你回答（{wait}）{words}",
    ),
    run_log.PermissionAnswered: _entry(
        _ACCESS, "{ticket} {outcome}{decider}: {request}", "{ticket} {outcome}{decider}：{request}"
    ),
    run_log.SandboxRefused: _entry(
        _ACCESS, "{ticket} its sandbox refused: {request}", "{ticket} 被沙箱拒絕：{request}"
    ),
    run_log.Answered: _entry(Phrase("question", "提問"), "{ticket} {question} {asked} → {answer}{decider}"),
    run_log.Tested: _entry(_TESTS, "{ticket} {outcome}"),
    run_log.ReviewBegan: _entry(_REVIEW, "{ticket} goes to a reviewer, at {head:.8}", "{ticket} 送交審查（{head:.8}）"),
    run_log.Reviewed: _entry(_REVIEW, "{ticket} {outcome}"),
    run_log.Changed: _entry(
        Phrase("changed", "異動"), "while a worker ran, {ticket} {what}", "Worker 執行期間，{ticket} {what}"
    ),
    run_log.Slow: _entry(
        _WORKER,
        "{ticket} has run for {seconds}; the others took about {usual}",
        "{ticket} 已執行 {seconds}，其他工單大約只要 {usual}",
    ),
    run_log.TimedOut: _entry(_WORKER, "{ticket} timed out after {seconds}", "{ticket} 執行 {seconds} 後逾時"),
    run_log.Killed: _entry(_WORKER, "{ticket} was ended by you", "{ticket} 由你結束"),
    run_log.Skipped: _entry(_DECIDED, "{ticket} was skipped by you", "{ticket} 由你略過"),
    run_log.Told: _entry(_WORKER, "{ticket} {outcome}: {text}", "{ticket} {outcome}：{text}"),
    run_log.ProcessesEnded: _entry(
        _NOTE, "{ticket} left running, and now ended: {commands}", "{ticket} 留下的程序已結束：{commands}"
    ),
    run_log.TicketRestored: _entry(
        _NOTE, "the file of {ticket} had been deleted, and is restored", "{ticket} 的檔案被刪除，已經還原"
    ),
    run_log.Seen: _entry(_REVIEW, "{ticket} {outcome}"),
    run_log.Interrupted: _entry(Phrase("hold", "中斷"), "{hold}{put_aside}"),
    run_log.Resumed: _entry(Phrase("resume", "恢復"), "the run goes on", "繼續執行"),
    run_log.TableWritten: _entry(_PLAN, "the split table is written into {plan}", "拆單表已寫入 {plan}"),
    run_log.PlanOpened: _entry(
        _PLAN, "{plan} is opened for the suggestion of {ticket}", "依 {ticket} 的建議開了 {plan}"
    ),
    run_log.PlanComplete: _entry(_PLAN, "{plan} all tickets are done", "{plan} 所有工單完成"),
    run_log.PlanClosed: _entry(_PLAN, "{plan} is closed", "{plan} 已結案"),
    run_log.RequestRefused: _entry(Phrase("refused", "未執行"), "{refusal}"),
    run_log.Notice: _entry(_NOTE, "{text}"),
    run_log.Error: _entry(Phrase("error", "錯誤"), "{ticket} {text}"),
    merge_log.MergeOrdered: _entry(
        _MERGE, "{merge_ticket} is to merge {ticket} ({mode})", "由 {merge_ticket} 合併 {ticket}（{mode}）"
    ),
    merge_log.Merged: _entry(
        _MERGE, "{ticket} → {target} at {commit:.8}{by}{extra}", "{ticket} → {target} {commit:.8}{by}{extra}"
    ),
    merge_log.MergeGone: _entry(
        _MERGE, "the work of {ticket} is no longer on {target}", "{ticket} 的變更已不在 {target} 上"
    ),
    merge_log.TargetMoved: _entry(
        _MERGE,
        "{target} was moved to {commit:.8} by someone else{outcome}",
        "{target} 被別人推進到 {commit:.8}{outcome}",
    )._replace(in_the_morning=True),
    merge_log.NothingToMerge: _entry(_MERGE, "{ticket} changed nothing", "{ticket} 沒有任何變更"),
    merge_log.Undone: _entry(
        Phrase("undo", "撤回"),
        "{ticket} is taken off {target} by {commit:.8}{because}",
        "{ticket} 已由 {commit:.8} 從 {target} 撤回{because}",
    ),
    merge_log.WorktreeKept: _entry(
        _NOTE, "the worktree of {ticket} is kept: {path}", "保留 {ticket} 的 worktree：{path}"
    ),
    merge_log.FilesKept: _entry(
        _NOTE,
        "ignored files of {ticket} are kept in {folder}: {files}{too_large}",
        "{ticket} 未受 git 追蹤的檔案保留在 {folder}：{files}{too_large}",
    ),
    **from_features(lambda feature: feature.log),
}
UNWORDED = _entry(_NOTE, "{event} {ticket}")

REFUSALS = {
    Refusal.NOT_OPEN: Phrase("Decision {about} is not open", "{about}：這項決定已經結束"),
    Refusal.NO_SUCH_OPTION: Phrase("Decision {about} has no such option", "{about}：沒有這個選項"),
    Refusal.NEEDS_TICKET: Phrase(
        "Decision {about} must be told which of its running tickets you mean", "{about}：請指明是哪一張工單"
    ),
    Refusal.NEEDS_TEXT: Phrase(
        "That option of decision {about} is a free answer, and needs text", "{about}：這個選項需要輸入文字"
    ),
    Refusal.NOT_A_ROW: Phrase("{about} is in no row of the running PLAN", "{about} 不在這個 PLAN 的拆單表裡"),
    Refusal.UNDER_WAY: Phrase("{about} is already under way", "{about} 已經在進行中"),
    Refusal.ALREADY_FINAL: Phrase(
        "{about} is already finished; Renew it to run it again", "{about} 已經收尾，要重跑請用 Renew"
    ),
    Refusal.INVALID: Phrase("{about} cannot be read; mend its file first", "{about} 的檔案無效，請先修正"),
    Refusal.NEVER_RAN: Phrase("{about} has not run yet; dispatch it instead", "{about} 還沒執行過，請直接派發"),
    Refusal.NOT_RUNNING: Phrase("No worker is running for {about}", "{about} 沒有執行中的 Worker"),
    Refusal.NOT_MERGED: Phrase("{about} has no merge to take back", "{about} 還沒有合併，無從撤回"),
    **from_features(lambda feature: feature.refusals),
}

CUES = {
    Cue.EXIT: Phrase(" (its worker ended)", "（Worker 已結束）"),
    Cue.GRACE: Phrase(" (no report came)", "（未收到回報）"),
    Cue.OPERATOR: Phrase(" (accepted by you)", "（由你認定）"),
    Cue.FILE: Phrase(" (from its file)", "（依工單檔案）"),
}
CHANGES = {
    RowChange.DONE: Phrase("turned DONE", "變成了 DONE"),
    RowChange.ABANDONED: Phrase("turned ABANDONED", "變成了 ABANDONED"),
    RowChange.REMOVED: Phrase("left the table", "從拆單表消失了"),
    RowChange.SCOPE: Phrase("was given other files", "的影響範圍被改了"),
}
HOLDS = {Hold.PAUSED: Phrase("paused by you", "使用者暫停"), Hold.STOPPED: Phrase("stopped by you", "使用者中斷")}
MERGE_MODES = {"conflict": Phrase("conflict", "解決衝突"), "port": Phrase("port", "等價移植")}
ALLOWED = {True: Phrase("allowed", "已允許"), False: Phrase("refused", "已拒絕")}
PASSED = {True: Phrase("passed", "通過"), False: Phrase("failed", "未通過")}
TARGET_TESTS = {True: Phrase("; its tests pass", "，測試通過"), False: Phrase("; its tests fail", "，測試未通過")}
VERDICTS = {
    True: Phrase("approved", "已核准"),
    False: Phrase("sent back", "被退回"),
    None: Phrase("no verdict", "沒有結論"),
}
TOLD = {
    True: Phrase("will be told at its next step", "會在下一步收到"),
    False: Phrase("can take no message; Renew it instead", "無法接收訊息，請改用 Renew"),
}
SEEN = {True: Phrase("marked as seen", "標為已看過"), False: Phrase("marked as not seen", "標為還沒看")}
BREAKPOINT = Phrase("asks {kind}", "斷點 {kind}")
IN_ROW = Phrase(" (row {row})", "（第 {row} 列）")
BY_YOU = Phrase(", by you", "，由你操作")
TOWER_DECIDED = Phrase(" (the tower decided)", "（塔台代決）")
ASSUMED = Phrase(" (assumed, for you to check)", "（先行假設，請你確認）")
YOU_DECIDED = Phrase(" (you decided)", "（使用者決定）")
EXTRA_FILES = Phrase("; extra files: {files}", "；範圍外檔案：{files}")
TOO_LARGE = Phrase("; too large to keep: {files}", "；太大而未保留：{files}")
BUILT_ON = Phrase(", as it built on {ticket}", "，因為它依賴 {ticket}")
THE_AGENT = Phrase("the agent", "agent")
MORE_NOTES = Phrase("… {count} more lines in the ticket", "… 工單裡還有 {count} 行")
