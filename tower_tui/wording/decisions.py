"""What each decision is called, and why it is raised."""

from tower_tui.model.decision_kinds import DecisionKind, Problem, Reason
from tower_tui.model.decisions import Decision, pauses
from tower_tui.model.policy import Policy
from tower_tui.model.state import Job
from tower_tui.wording import Language, Phrase, Worded
from tower_tui.wording.breakpoints import BREAKPOINTS
from tower_tui.wording.features import from_features
from tower_tui.wording.other_decisions import OTHER_DECISIONS
from tower_tui.wording.problems import PROBLEMS

WORDING = BREAKPOINTS | OTHER_DECISIONS | from_features(lambda feature: feature.decisions)

_BREAKPOINT = Phrase("Breakpoint {kind}", "斷點 {kind} 觸發")
_HEADLINES = {
    **dict.fromkeys((DecisionKind.A, DecisionKind.B1, DecisionKind.B2, DecisionKind.C), _BREAKPOINT),
    DecisionKind.E: Phrase("Breakpoint E (confirm the merge)", "斷點 E（合併前確認）"),
    DecisionKind.QUESTION: Phrase("A question needs your decision", "提問需要你決定"),
}
_CONFIRM_MERGE = Phrase("Confirm the merge", "合併前確認")
_ASKED_AND_GONE = Phrase(
    "The worker asked this, and has since ended. Your answer goes to a new worker.",
    "Worker 提問之後已經結束，你的答覆會交給新的 Worker。",
)
_LEFT_THE_TARGET = Phrase(
    "The worker made commits that are not on the run's branch, so later tickets would not have them.",
    "Worker 有些 commit 不在這次執行的分支上，後面的工單會少了它們。",
)
# For these kinds the problem, where there is one, says more than the reason does.
_NAMED_BY_PROBLEM = frozenset({DecisionKind.A, DecisionKind.E})


def _wording(kind: DecisionKind, reason: Reason, problem: Problem | None) -> tuple[Phrase, Phrase]:
    return PROBLEMS[problem] if problem and kind in _NAMED_BY_PROBLEM else WORDING[kind, reason]


def name_phrase(decision: Decision) -> Phrase:
    return _wording(decision.kind, decision.reason, decision.problem)[0]


def decision_name(language: Language, kind: DecisionKind, reason: Reason, problem: Problem | None = None) -> str:
    return language.say(_wording(kind, reason, problem)[0])


def problem_name(language: Language, problem: Problem) -> str:
    return language.mid_sentence(PROBLEMS[problem][0])


def problem_message(problem: Problem) -> Worded:
    return Worded.of(problem_name(Language.EN, problem), problem_name(Language.ZH, problem))


def is_about_the_checkout(decision: Decision, job: Job | None) -> bool:
    """A ticket that is not isolated meets breakpoint E too, though it has no branch and nothing to merge."""
    is_unproved = decision.kind is DecisionKind.E and decision.reason in (Reason.NOT_GREEN, Reason.WORK_ELSEWHERE)
    return is_unproved and job is not None and job.works_in_checkout and job.merge is None


def decision_cause(language: Language, decision: Decision, job: Job | None = None) -> str:
    """Says in one sentence why the tower asks."""
    if decision.kind is DecisionKind.QUESTION and job and not job.has_worker:
        return language.say(_ASKED_AND_GONE)
    if decision.reason is Reason.WORK_ELSEWHERE and is_about_the_checkout(decision, job):
        return language.say(_LEFT_THE_TARGET)
    return language.say(_wording(decision.kind, decision.reason, decision.problem)[1])


def decision_title(
    language: Language, decision: Decision, in_yolo: bool, policy: Policy, job: Job | None = None
) -> str:
    """Claims a pause only if the whole run waits."""
    phrase = _CONFIRM_MERGE if decision.kind is DecisionKind.E and not in_yolo else _HEADLINES.get(decision.kind)
    if is_about_the_checkout(decision, job):
        phrase = _BREAKPOINT
    headline = language.say(phrase or name_phrase(decision), kind=decision.kind)
    if not pauses(decision, policy):
        return f"◆ {headline}"
    return f"⏸ YOLO PAUSED — {headline}" if in_yolo else f"⏸ {headline}"
