from pathlib import Path

from tower_tui.tickets.importing.drafts import drafts, ticket_needs
from tower_tui.tickets.importing.read_plan import read_plan
from tower_tui.tickets.importing.ticking import ticked_texts

NOWHERE = Path("no-such-folder")


def read(text, name="tasks.md", **how):
    return read_plan(NOWHERE / name, texts={NOWHERE / name: text}, **how)


def states(plan):
    return {task.key: "done" if task.done else task.left_out or "run" for task in plan.tasks}


def tickets(plan, group="auto"):
    return [" ".join(task.key for task in draft.tasks) for draft in drafts(plan, group)]


def waits(plan, group=None):
    """What each ticket waits for, with a ticket named by the key of its first task."""
    ticket_of = {task.key: draft.tasks[0].key for draft in drafts(plan, group) for task in draft.tasks}
    return ticket_needs(plan, ticket_of, group)


def ticked(text, *keys, name="tasks.md"):
    texts = {NOWHERE / name: text}
    return ticked_texts(read(text, name), keys, texts).get(NOWHERE / name, text)
