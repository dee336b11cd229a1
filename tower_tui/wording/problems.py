"""What went wrong with an attempt: a name, short enough for a row, and a sentence."""

from tower_tui.model.decision_kinds import DecisionKind, Problem, Reason
from tower_tui.wording import Phrase
from tower_tui.wording.breakpoints import BREAKPOINTS
from tower_tui.wording.features import from_features
from tower_tui.wording.other_decisions import OTHER_DECISIONS

PROBLEMS = {
    Problem.WORKER_LOST: BREAKPOINTS[DecisionKind.A, Reason.WORKER_LOST],
    Problem.LAUNCH_FAILED: BREAKPOINTS[DecisionKind.A, Reason.LAUNCH_FAILED],
    Problem.STATUS_MISMATCH: BREAKPOINTS[DecisionKind.A, Reason.STATUS_MISMATCH],
    Problem.NOT_GREEN: BREAKPOINTS[DecisionKind.E, Reason.NOT_GREEN],
    Problem.OTHER_BRANCH: BREAKPOINTS[DecisionKind.E, Reason.WORK_ELSEWHERE],
    Problem.EXTRA_FILES: BREAKPOINTS[DecisionKind.E, Reason.OUT_OF_SCOPE],
    Problem.PARTIAL: OTHER_DECISIONS[DecisionKind.PARTIAL, Reason.PARTIAL],
    Problem.STALLED: (
        Phrase("Worker stalled", "Worker 停滯"),
        Phrase("The worker showed no sign of work for too long.", "Worker 太久沒有任何動靜。"),
    ),
    Problem.TIMED_OUT: (
        Phrase("Timed out", "執行逾時"),
        Phrase("The worker ran past --ticket-timeout, and was ended.", "Worker 超過了 --ticket-timeout，已被結束。"),
    ),
    Problem.UNREADABLE_STATUS: (
        Phrase("Unreadable status", "狀態無法判讀"),
        Phrase("The worker left its ticket with a status that cannot be read.", "Worker 留下的工單狀態無法判讀。"),
    ),
    Problem.USAGE_LIMIT: (
        Phrase("Usage limit", "用量已達上限"),
        Phrase(
            "The agent's service turned the worker away. The ticket is not at fault.",
            "Agent 的服務暫時拒絕了 Worker，問題不在工單。",
        ),
    ),
    Problem.UNCOMMITTED: (
        Phrase("Not committed", "沒有提交"),
        Phrase(
            "The worker left changes that it did not commit, so a merge would leave them out.",
            "Worker 留下了尚未提交的變更，直接合併會漏掉它們。",
        ),
    ),
    Problem.UNVALIDATED: (
        Phrase("Not validated", "未經驗證"),
        Phrase(
            "The worker's report does not name the branch's last commit as the one that it tested.",
            "Worker 的回報沒有指明它驗證的是分支上最新的 commit。",
        ),
    ),
    Problem.REVIEW: (
        Phrase("Reviewer objects", "審查退回"),
        Phrase("The reviewer has sent this change back.", "審查者退回了這份變更。"),
    ),
    Problem.NO_VERDICT: (
        Phrase("No review verdict", "審查沒有結論"),
        Phrase(
            "The reviewer ended without a verdict, which is no approval.", "審查者沒有給出結論就結束了，不能視為核准。"
        ),
    ),
    Problem.PROTECTED_FILES: (
        Phrase("Protected files", "改到受保護的檔案"),
        Phrase(
            "The merge changes protected files that the ticket does not list.",
            "這次合併改到了工單沒有列出的受保護檔案。",
        ),
    ),
    **from_features(lambda feature: feature.problems),
}
