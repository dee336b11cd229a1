"""What the tower knows that a worker should be told at its launch."""

from tower_tui.model.frozen import frozen
from tower_tui.model.suite import KnownFailures


@frozen
class Briefing:
    task: str = ""  # the ticket's text, without its fields, the tower's sections and the report
    additions: tuple[str, ...] = ()  # the tower's sections, oldest first
    files: tuple[str, ...] = ()
    task_keys: tuple[str, ...] = ()  # of the plan's tasks that the ticket holds
    failures_before: KnownFailures | None = None  # None if the tests have not been tried
    earlier_answers: tuple[str, ...] = ()  # given in what its dependencies build on, nearest first
