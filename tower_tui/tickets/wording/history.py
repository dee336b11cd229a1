"""The words of the run's history in `_tower-state.md`."""

from typing import NamedTuple

from tower_tui.model import merge_log, run_log
from tower_tui.model.log_entry import Fact
from tower_tui.model.run_log import Cue
from tower_tui.tickets.wording.bilingual import Bilingual

EMPTY_STATE = Bilingual("# 塔台狀態快照 _tower-state.md\n", "# Tower state\n")
SECTION = Bilingual("YOLO 歷程", "YOLO history")
SESSION = Bilingual("當前 Session", "Current session")
COUNTERS_HEADING = Bilingual("計數器", "Counters")
OURS = Bilingual("### {name}（{time}，tower-tui）", "### {name} ({time}, tower-tui)")
EARLIER = Bilingual("歷史 Session（摘要）", "Earlier sessions")

NOTE = Bilingual("補充", "note")
QUESTION = Bilingual("提問", "question")
BREAKPOINT = Bilingual("斷點 {letter}", "breakpoint {letter}")
INTERRUPTED = Bilingual("使用者中斷", "interrupted")


class HistoryLine(NamedTuple):
    tag: Bilingual
    text: Bilingual  # its placeholders are the fields of the log entry


def _note(chinese: str, english: str) -> HistoryLine:
    return HistoryLine(NOTE, Bilingual(chinese, english))


ENTRIES: dict[type[Fact], HistoryLine] = {
    run_log.YoloBegan: HistoryLine(Bilingual("啟動", "start"), Bilingual("{plan} 進入 yolo", "{plan} entered yolo")),
    run_log.Dispatched: HistoryLine(Bilingual("派發", "dispatch"), Bilingual("{ticket}{row}", "{ticket}{row}")),
    run_log.TakenIn: HistoryLine(
        Bilingual("完成", "finish"), Bilingual("{ticket} {status}{cue}", "{ticket} {status}{cue}")
    ),
    run_log.Waiting: HistoryLine(
        Bilingual("斷點 D", "breakpoint D"),
        Bilingual("{title} 在等使用者（{reason}）", "{title} waits for the operator ({reason})"),
    ),
    run_log.Answered: HistoryLine(
        QUESTION,
        Bilingual("{ticket} {question} {asked} → {answer}（{by}）", "{ticket} {question} {asked} → {answer} ({by})"),
    ),
    merge_log.Merged: HistoryLine(
        Bilingual("合併", "merge"),
        Bilingual("{ticket} → {target} {commit}（{by}）", "{ticket} → {target} {commit} ({by})"),
    ),
    run_log.Interrupted: HistoryLine(INTERRUPTED, Bilingual("{hold}{put_aside}", "{hold}{put_aside}")),
    run_log.Resumed: HistoryLine(Bilingual("恢復", "resume"), Bilingual("繼續 yolo", "yolo goes on")),
    run_log.PrefixMissing: _note(
        "回報 ID 缺前綴：收到 `{reported}`，對到 `{ticket}`", "The report for `{reported}` was taken to mean `{ticket}`"
    ),
    run_log.Resolved: _note("決策 #{id}（{kind}）選 {option}：{action}", "Decision #{id} ({kind}): {option}, {action}"),
    run_log.Withdrawn: _note(
        "決策 #{id}（{kind}）的原因已消失，撤回", "Decision #{id} ({kind}) was withdrawn, as its cause is gone"
    ),
    run_log.Renewed: _note("{ticket} Renew #{count}（{by}）", "{ticket} Renew #{count} ({by})"),
    run_log.Repaired: _note("{ticket} 修復 #{count}（{cause}）", "{ticket} repair #{count} ({cause})"),
    run_log.Limited: _note("{ticket} 遇到用量上限，等到 {until}", "{ticket} hit a usage limit; waiting until {until}"),
    run_log.PermissionAnswered: _note(
        "{ticket} 的權限請求 {request} → {verdict}（{by}）", "{ticket} asked for {request} → {verdict} ({by})"
    ),
    run_log.Tested: _note("{ticket} 之後的測試{verdict}", "The tests after {ticket}: {verdict}"),
    run_log.Reviewed: _note("{ticket} 的審查{verdict}", "The review of {ticket}: {verdict}"),
    run_log.Changed: _note(
        "{ticket} 在 Worker 執行期間被改動（{what}）", "{ticket} changed while a worker ran ({what})"
    ),
    run_log.TimedOut: _note("{ticket} 超過時限，Worker 已結束", "{ticket} ran out of time, and its worker was ended"),
    run_log.Killed: _note("使用者結束了 {ticket} 的 Worker", "The operator ended the worker of {ticket}"),
    run_log.Skipped: _note("使用者略過 {ticket}", "The operator skipped {ticket}"),
    run_log.Told: _note("使用者給 {ticket} 的訊息：{text}", "The operator's message to {ticket}: {text}"),
    run_log.TicketRestored: _note("{ticket} 的檔案被刪除，已還原", "The deleted file of {ticket} was restored"),
    run_log.TableWritten: _note("{plan} 的拆單總表已更新", "The table of {plan} was updated"),
    run_log.PlanOpened: _note("依 {ticket} 的建議開立 {plan}", "{plan} was opened, as {ticket} suggested"),
    merge_log.MergeOrdered: _note(
        "{ticket} 交由合併工單 {merge_ticket}（{mode}）", "{ticket} goes to the merge ticket {merge_ticket} ({mode})"
    ),
    merge_log.NothingToMerge: _note(
        "{ticket} 沒有任何變更，無需合併", "{ticket} changed nothing, so nothing is merged"
    ),
    merge_log.Undone: _note("{ticket} 已從 {target} 撤銷（{commit}）", "{ticket} was reverted on {target} ({commit})"),
}

DECISION = Bilingual("決策 #{id}（{kind} {reason}）{subject}", "Decision #{id} ({kind} {reason}) {subject}")
AWAITS_OPERATOR = Bilingual("{subject} → 等使用者決定（已提醒）", "{subject} → waits for the operator")
ROW = Bilingual("（第 {row} 列）", " (row {row})")
CUES = {
    Cue.EXIT: Bilingual("（Worker 已結束，未回報）", " (its worker ended without a report)"),
    Cue.GRACE: Bilingual("（逾時未回報，依工單收單）", " (no report came in time, so the file decided)"),
    Cue.OPERATOR: Bilingual("（使用者確認）", " (confirmed by the operator)"),
    Cue.FILE: Bilingual("（工單已改）", " (the ticket was edited)"),
}
STOPPED = Bilingual("停止", "stopped")
PAUSED = Bilingual("暫停", "paused")
PUT_ASIDE = Bilingual("；擱置 {tickets}，尚未送出", "; {tickets} put aside, and not sent")
COMMA = Bilingual("、", ", ")
ALLOWED = {True: Bilingual("允許", "allowed"), False: Bilingual("拒絕", "refused")}
PASSED = {
    True: Bilingual("通過", "passed"),
    False: Bilingual("未通過", "failed"),
    None: Bilingual("沒有結論", "no verdict"),
}

COUNTERS = (
    Bilingual("連續 FAILED／BLOCKED: {streak} / {limit}", "FAILED or BLOCKED in a row: {streak} / {limit}"),
    Bilingual("最近 FAILED／BLOCKED 工單: {tickets}", "FAILED or BLOCKED lately: {tickets}"),
    Bilingual("本 session yolo 派發工單數: {dispatched}", "This session's dispatches: {dispatched}"),
    Bilingual("本 session 斷點觸發: {stops}", "This session's breakpoints: {stops}"),
    Bilingual("本 session 提問: {questions}", "This session's questions: {questions}"),
)
COMPLETE = Bilingual("所有工單完成", "complete")
LEFT_YOLO = Bilingual("退出 yolo", "left yolo")
SUMMARY = Bilingual(
    "{plan} {how}：派發 {dispatched}，{stops}，提問 {questions}",
    "{plan} {how}: dispatches {dispatched}, {stops}, questions {questions}",
)
SIGNATURE = Bilingual("（tower-tui）", " (tower-tui)")
