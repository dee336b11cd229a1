"""Which of a worker's questions the tower may answer by itself. In doubt, none."""

import re
from collections.abc import Sequence

from tower_tui.model.decision_kinds import AboutAssumption, By
from tower_tui.model.policy import Policy
from tower_tui.model.records import Question
from tower_tui.model.replies import Reply
from tower_tui.model.state import Job
from tower_tui.rules.dispatch import file_scope
from tower_tui.rules.merge.scope import Declared, Touched, undeclared

_LEAVES_THE_PROJECT = re.compile(r"^(?:[/~$%]|[A-Za-z]:)|(?:^|/)(?:\.\.|\.git)(?:/|$)")
_YES = re.compile(r"yes\b|是|可以|好", re.IGNORECASE)
_GO_AHEAD = "Yes. The ticket's list of files is a guide, so change these too."


def towers_reply(question: Question, job: Job, policy: Policy, now: float) -> Reply | None:
    """Gives the answer that the tower may give by itself, if there is one."""
    if not policy.settles_questions or question.cannot_be_assumed:
        return None
    options, letter = dict(question.options), question.recommended
    may_touch_its_files = _may_touch(question.paths, job, policy)
    if may_touch_its_files and _asks_only_for_files(question, job.scope, policy):
        letter = letter or next((each for each, text in options.items() if _YES.match(text)), None)
        if letter or not options:
            return Reply(question.text, By.TOWER, letter, options[letter] if letter else _GO_AHEAD, now)
    if letter is None or letter not in options:
        return None
    # Overruling undoes the asker's work, and a merge ticket has none of its own.
    if policy.assumes and may_touch_its_files and not job.is_merge_ticket:
        assumption = AboutAssumption(question.label, question.text, question.options, letter)
        return Reply(question.text, By.TOWER, letter, options[letter], now, assumption=assumption)
    return Reply(question.text, By.TOWER, letter, options[letter], now) if may_settle(question, job.scope) else None


def may_settle(question: Question, scope: Sequence[str]) -> bool:
    """Whether Control Tower's own rule lets the tower take the worker's recommendation."""
    is_within_scope = file_scope.is_known(scope) and not file_scope.outside(question.paths, scope)
    has_advice = question.recommended in dict(question.options)
    return all([has_advice, question.paths, is_within_scope, not question.needs_person])


def _may_touch(paths: Sequence[str], job: Job, policy: Policy) -> bool:
    """Whether a green change to these files would merge without the operator."""
    if any(map(_LEAVES_THE_PROJECT.search, paths)):
        return False
    declared = Declared(job.attempt.scope, job.attempt.mentioned) if job.attempt else Declared()
    extra = undeclared(Touched(paths), declared, policy)
    return not (extra.protected if policy.flags_extra_files else extra.files)


def _asks_only_for_files(question: Question, scope: Sequence[str], policy: Policy) -> bool:
    return all([policy.flags_extra_files, question.asks_for_files, file_scope.outside(question.paths, scope)])
