"""Words the plan's own tasks: those that a ticket holds, and those that are left for a person."""

from tower_tui.engine.review.summary import Task, TicketSummary
from tower_tui.wording import Worded, joined
from tower_tui.wording import review as words


def task_name(task: Task) -> str:
    """Gives its key and its title, or only the title if that holds the key."""
    if task.key.isdecimal():
        return f"({task.key}) {task.title}"
    return task.title if task.key in task.title else f"{task.key} {task.title}"


def why_yours(task: Task) -> Worded:
    """Is empty unless a worker has handed the task back."""
    by = words.HANDED_BACK(ticket=task.ticket) if task.ticket else ""
    return joined([by, task.reason.removeprefix("-")], ": ", "：")


def ticket_checklist(summary: TicketSummary) -> list[tuple[bool, Worded]]:
    """Lists each task of a ticket that holds several, with whether it is done."""
    if len(summary.tasks) < 2:
        return []
    return [
        (
            summary.is_done and not task.handed_back,
            joined([task_name(task), words.LEFT_FOR_YOU() if task.handed_back else ""], " · "),
        )
        for task in summary.tasks
    ]
