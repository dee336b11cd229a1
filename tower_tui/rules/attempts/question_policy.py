"""Which of a worker's questions the tower may answer by itself. In doubt, none."""

from collections.abc import Sequence

from tower_tui.model.records import Question
from tower_tui.rules.dispatch import file_scope


def may_settle(question: Question, scope: Sequence[str]) -> bool:
    return (
        question.recommended in dict(question.options)
        and bool(question.paths)
        and file_scope.is_known(scope)
        and not file_scope.outside(question.paths, scope)
        and not question.needs_person
    )
