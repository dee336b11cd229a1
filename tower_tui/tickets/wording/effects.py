"""The words for what the rules have decided: notes, answers, Renews, repairs and added rows."""

from typing import NamedTuple

from tower_tui.model.decision_kinds import By, Problem
from tower_tui.model.effects import AddRow, Note, Renew, RenewCause, Repair, SetStatus
from tower_tui.model.plan_view import UserItem
from tower_tui.model.records import TicketLanguage
from tower_tui.model.replies import Reply
from tower_tui.tickets.markdown.escaping import timestamp
from tower_tui.tickets.wording.bilingual import Bilingual

DECIDED_BY = {
    By.TOWER: Bilingual("塔台代決", "decided by the tower"),
    By.OPERATOR: Bilingual("使用者決定", "decided by the operator"),
}

_DECISION = Bilingual("決策 #{number}（{kind}）：", "Decision #{number} ({kind}): ")
_NOTES = {
    Note.ACCEPTED: Bilingual("使用者接受為 {status}。", "The operator accepted this ticket as {status}."),
    Note.SPLIT: Bilingual(
        "Renew 次數已達上限，剩餘工作改拆為新工單。", "It has been renewed too often. The rest goes into new tickets."
    ),
    Note.ABANDONED: Bilingual("使用者放棄此工單。", "The operator abandoned this ticket."),
    Note.MERGE_ABANDONED: Bilingual(
        "合併工單 {detail} 已放棄；分支保留，未合併。",
        "The merge ticket {detail} was abandoned. The branch is kept, unmerged.",
    ),
    Note.UNDONE: Bilingual("此工單的合併已由 {detail} 撤銷。", "This ticket's merge was reverted by {detail}."),
}

_SETTLED = Bilingual("使用者對 {id} 的決定：{answer}", "The operator's answer to {id}: {answer}")

_ANSWER = Bilingual("{choice}——{why}（{time}；{who}）", "{choice} — {why} ({time}; {who})")
_GROUNDS = {
    By.TOWER: Bilingual("採用 Worker 建議，影響在工單範圍內", "as recommended, and within the ticket's files"),
    By.OPERATOR: Bilingual("依使用者的選擇", "the operator's choice"),
}

_ASSUMED = Bilingual("採用 Worker 建議，待使用者確認", "assumed as recommended, for the operator to check")
_OVERRULED = Bilingual(
    "使用者推翻了先前假設的答覆。「{asked}」的答案是 {choice}，不是 {replaces}。凡依舊答覆所做的都要改掉。",
    "The operator has overruled an assumed answer. To “{asked}” the answer is {choice}, not {replaces}. "
    "Change whatever rests on the old one.",
)

_STOPPED_AT = Bilingual("上一輪停在 {detail}。", "The last attempt stopped at {detail}.")
_GO_ON = Bilingual(
    "重讀工單與回報區，完成尚未完成的部分。", "Read the ticket and its report again, and do what is left."
)
_ANSWERED = Bilingual("提問已有答覆。", "The questions have been answered.")
_FOLLOW_ANSWERS = Bilingual("依塔台答覆繼續。", "Go on as the answers say.")
_FIX_MERGED_TESTS = Bilingual(
    "合併到 {detail} 之後驗收未通過。依上面的輸出修正，再重新驗收。",
    "The tests failed once the work was merged into {detail}. Fix what the output above shows, and run them again.",
)
_FIX_TESTS = Bilingual(
    "驗收未通過。依上面的輸出修正，再重新驗收。",
    "The tests failed. Fix what the output above shows, and run them again.",
)
_REVALIDATE = Bilingual(
    "SHA 比對不成立。提交所有變更，在最新的 commit 上重新驗收，並更新回報區的 SHA。",
    "What was checked is not what the branch holds. Commit all of the work on the ticket's branch, run the checks on "
    "that commit, and report again.",
)
_MEET_REVIEW = Bilingual(
    "審查未通過。處理上面的每一項意見，提交後重新驗收。",
    "The reviewer sent the work back. Deal with each finding above, commit, and run the checks again.",
)
_UNDONE = Bilingual("此工單的合併已撤銷。", "This ticket's merge has been taken off the target branch.")
_UNDONE_WITH = Bilingual(
    "此工單所依賴的 {detail} 已撤銷，此工單的合併也一併撤銷。",
    "This ticket's merge has been taken off the target branch, because it built on {detail}, which was rejected.",
)
_DO_AGAIN = Bilingual(
    "在目前的程式碼上重做此工單。被還原的 commit 仍在 git log 裡，合用的部分可以沿用。",
    "Do the ticket again, on the code as it now stands. git log has the reverted commits: reuse what still fits.",
)

_PICK_UP = Bilingual(
    "先用 git status 與 git log 看上一輪留下什麼，完成其餘部分，再回報。",
    "See with git status and git log what the last attempt left. Do the rest, and report.",
)
_REPORT_AGAIN = Bilingual(
    "確認工作是否完成，補完其餘部分，再以 DONE、PARTIAL、FAILED 或 BLOCKED 其中之一回報。",
    "Check whether the work is done, do what is left, and report it as one of DONE, PARTIAL, FAILED or BLOCKED.",
)
_KEEP_TO_FILES = Bilingual(
    "還原上面列出的檔案，只修改 affects_files 之內的檔案。",
    "Put back the files named above, and change only those in affects_files.",
)
_REPAIRS = {
    Problem.WORKER_LOST: (Bilingual("Worker 未回報就結束了。", "The worker ended without a report."), _PICK_UP),
    Problem.LAUNCH_FAILED: (Bilingual("Worker 未能啟動。", "The worker did not start."), _PICK_UP),
    Problem.STALLED: (Bilingual("Worker 停滯過久，已被結束。", "The worker stalled, and was ended."), _PICK_UP),
    Problem.TIMED_OUT: (
        Bilingual("Worker 超過時限，已被結束。", "The worker ran out of time, and was ended."),
        _PICK_UP,
    ),
    Problem.USAGE_LIMIT: (Bilingual("Worker 遇到用量上限。", "The worker hit a usage limit."), _PICK_UP),
    Problem.UNREADABLE_STATUS: (
        Bilingual("工單的狀態無法判讀。", "The ticket's status could not be read."),
        _REPORT_AGAIN,
    ),
    Problem.STATUS_MISMATCH: (
        Bilingual("Worker 的回報與工單的狀態不符。", "The worker's report and the ticket's status disagreed."),
        _REPORT_AGAIN,
    ),
    Problem.PARTIAL: (Bilingual("上一輪停在 PARTIAL。", "The last attempt stopped at PARTIAL."), _GO_ON),
    Problem.NOT_GREEN: (
        Bilingual("測試未通過。", "The tests failed."),
        Bilingual(
            "依上面的輸出修正，提交後重新驗收。不要刪除或放寬測試。",
            "Fix what the output above shows, commit, and run the tests again. Do not delete or weaken a test.",
        ),
    ),
    Problem.TESTS_SWITCHED_OFF: (
        Bilingual("原本會失敗的測試被刪除、略過或壓下了。", "Tests that would fail were removed, skipped or silenced."),
        Bilingual(
            "把上面列出的測試與執行測試的設定還原，修正程式使它們通過，再提交並回報。"
            "若任務本來就要改變其行為，就改寫測試的預期，不要刪除。若測試確實該刪，以 BLOCKED 回報並說明。",
            "Put back the tests named above, and whatever runs them. Fix the code so that they pass, commit, and "
            "report again. If the task is meant to change what they check, edit what they expect and keep them. If "
            "one really has to go, report BLOCKED and say why.",
        ),
    ),
    Problem.CONFLICT_MARKERS: (
        Bilingual("檔案裡還留有衝突標記。", "Conflict markers were left in files."),
        Bilingual(
            "解決上面列出的檔案裡的衝突，保留雙方的用意，再提交並回報。",
            "Resolve the conflicts in the files named above, keeping what both sides meant. Commit, and report again.",
        ),
    ),
    Problem.UNCOMMITTED: (
        Bilingual("有變更尚未提交。", "Some of the work was not committed."),
        Bilingual(
            "提交屬於此工單的變更，移除其餘的，再重新驗收並回報。",
            "Commit the changes that belong to this ticket, remove the others, run the checks, and report again.",
        ),
    ),
    Problem.UNVALIDATED: (
        Bilingual("驗收不是跑在最新的 commit 上。", "The checks were not run on the last commit."),
        Bilingual(
            "在最新的 commit 上重新驗收，並更新回報區的 SHA。",
            "Run the checks on the last commit, and report again with that commit's SHA.",
        ),
    ),
    Problem.OTHER_BRANCH: (
        Bilingual("工作不在此工單的分支上。", "The work is not on this ticket's branch."),
        Bilingual(
            "把上面指出的工作帶回此工單的分支並提交，留在該分支上，再重新驗收並回報。",
            "Bring the work from where it is onto this ticket's branch, commit it, and stay on that branch. "
            "Then run the checks, and report again.",
        ),
    ),
    Problem.REVIEW: (Bilingual("審查未通過。", "The review did not pass."), _MEET_REVIEW),
    Problem.NO_VERDICT: (Bilingual("審查沒有結論。", "The reviewer gave no verdict."), _REPORT_AGAIN),
    Problem.EXTRA_FILES: (Bilingual("修改了範圍外的檔案。", "Files outside the ticket were changed."), _KEEP_TO_FILES),
    Problem.PROTECTED_FILES: (Bilingual("修改了受保護的檔案。", "Protected files were changed."), _KEEP_TO_FILES),
}

_NEW_ROW = Bilingual("新工單：{title}", "New ticket: {title} ")
_ROW_MARK = Bilingual("（決策 #{number}）", "(decision #{number})")


class Addendum(NamedTuple):
    """An addition to a ticket, for its next worker."""

    facts: str
    instructions: str
    answers: tuple[tuple[str, str], ...] = ()  # (the question's label, its answer line)


def closing_note(effect: SetStatus, language: TicketLanguage) -> str:
    if effect.why is None:
        return ""
    lead = _DECISION(language, number=effect.decision[0], kind=effect.decision[1]) if effect.decision else ""
    phrase = _NOTES[effect.why]
    own_words = "" if "{detail}" in phrase.english else effect.detail
    return f"{lead}{phrase(language, status=effect.status, detail=effect.detail)} {own_words}".rstrip()


def settled_item(item: UserItem, answer: str, language: TicketLanguage) -> str:
    return _lines(item.summary, _SETTLED(language, id=item.id, answer=answer))


def answer(reply: Reply, language: TicketLanguage) -> str:
    grounds = _ASSUMED if reply.assumption else _GROUNDS[reply.by]
    why, who = grounds(language), DECIDED_BY[reply.by](language)
    return _ANSWER(language, choice=reply.choice, why=why, time=timestamp(reply.at), who=who)


def without_grounds(line: str) -> str:
    """The choice alone, from a line that `answer` has worded. Anyone else's line stays whole."""
    for grounds in (*_GROUNDS.values(), _ASSUMED):
        for ending in (f"——{grounds.chinese}（", f" — {grounds.english} ("):
            if ending in line:
                return line.rpartition(ending)[0]
    return line


def renewal(effect: Renew, language: TicketLanguage) -> Addendum:
    def said(phrase: Bilingual) -> str:
        return phrase(language, detail=effect.detail)

    facts, instructions = effect.facts, effect.instructions
    match effect.cause:
        case RenewCause.UNFINISHED:
            facts, instructions = facts or said(_STOPPED_AT), instructions or said(_GO_ON)
        case RenewCause.ANSWERED:
            facts, instructions = _lines(said(_ANSWERED), facts), _lines(said(_FOLLOW_ANSWERS), instructions)
        case RenewCause.NOT_GREEN:
            instructions = _lines(said(_FIX_MERGED_TESTS if effect.detail else _FIX_TESTS), instructions)
        case RenewCause.UNVALIDATED:
            instructions = _lines(said(_REVALIDATE), instructions)
        case RenewCause.REVIEW:
            instructions = _lines(said(_MEET_REVIEW), instructions)
        case RenewCause.UNDONE:
            facts = _lines(said(_UNDONE_WITH if effect.detail else _UNDONE), facts)
            instructions = _lines(said(_DO_AGAIN), instructions)
    for reply in (reply for _, reply in effect.replies if reply.replaces):
        overruled = _OVERRULED(language, asked=reply.asked, choice=reply.choice, replaces=reply.replaces)
        instructions = _lines(instructions, overruled)
    answers = tuple((label, answer(reply, language)) for label, reply in effect.replies)
    return Addendum(facts, instructions, answers)


def repair(effect: Repair, language: TicketLanguage) -> Addendum:
    cause, remedy = _REPAIRS[effect.cause]
    facts = [f"{cause(language)} ({effect.cause.value})"]
    for fact in effect.evidence:
        if text := fact.text.rstrip():
            facts.append(f"[{fact.label}]\n{text}" if "\n" in text else f"[{fact.label}] {text}")
    return Addendum("\n\n".join(facts), remedy(language))


def added_row(effect: AddRow, language: TicketLanguage) -> tuple[str, str]:
    """The row's title, and its ending. That holds the decision's number, and survives the escaping of the rest."""
    mark = _ROW_MARK(language, number=effect.decision)
    return _NEW_ROW(language, title=effect.title) + mark, mark


def _lines(*texts: str) -> str:
    return "\n".join(filter(None, texts))
