"""An operator edits a plan file at random, between runs and during them, and knows which task is which."""

import json
import os
import random
from collections import Counter
from dataclasses import dataclass
from itertools import count

import pytest

from tower_tui.engine.plan_files.import_file import import_file
from tower_tui.engine.plan_files.ticks import plan_file_of
from tower_tui.errors import TowerError
from tower_tui.model.records import TicketLanguage
from tower_tui.tickets.control_tower.edit_status import set_status
from tower_tui.tickets.files.atomic_edit import edit
from tower_tui.tickets.importing.link import Link, linked_tickets
from tower_tui.tickets.importing.read_plan import read_plan
from tower_tui.tickets.store import TicketStore

SEEDS = int(os.environ.get("TOWER_PLAN_SEEDS", "12"))


@dataclass(eq=False)
class Task:
    title: str
    number: int
    ticked: bool = False


def as_list(tasks):
    return "".join(f"- [{' x'[task.ticked]}] {task.title}\n" for task in tasks)


def as_spec_kit(tasks):
    lines = (f"- [{' x'[task.ticked]}] T{task.number:03} {task.title}\n" for task in tasks)
    return "# Tasks: Shop\n\n## Phase 1: Setup\n\n" + "".join(lines)


def as_stories(tasks):
    stories = [{"id": f"US-{t.number}", "title": t.title, "priority": 1, "passes": t.ticked} for t in tasks]
    return json.dumps({"userStories": stories}, indent=1)


class Operator:
    def __init__(self, root, seed):
        self.root, self.random, self.names = root, random.Random(seed), count(1)
        self.form = (as_list, as_spec_kit, as_stories)[seed % 3]
        self.name, self.seen = f"plan.{'json' if self.form is as_stories else 'md'}", set()
        self.worked, self.vouched, self.story = Counter(), set(), []
        self.replace()
        self.write()

    def title(self):
        return f"Create {self.random.choice(['Order', 'Invoice'])} model {next(self.names)}"

    def add(self):
        number = max(task.number for task in self.tasks) + 1
        self.tasks.insert(self.random.randint(0, len(self.tasks)), Task(self.title(), number))

    def remove(self):
        if len(self.tasks) > 2:
            self.tasks.remove(self.random.choice([task for task in self.tasks if task.title != "Add tests"]))

    def reword(self):
        task = self.random.choice(self.tasks)
        task.title = self.random.choice([f"{task.title} too", f"Something else {next(self.names)}"])

    def reorder(self):
        self.random.shuffle(self.tasks)

    def renumber(self):
        for number, task in enumerate(self.tasks, 1):
            task.number = number

    def tick(self):
        task = self.random.choice(self.tasks)
        task.ticked = True
        self.vouched.add(task)

    def replace(self):
        """The next feature's plan has the same numbers, much the same words, and one task in just the same words."""
        titles = [*(self.title() for _ in range(self.random.randint(1, 3))), "Add tests"]
        self.tasks = [Task(title, number) for number, title in enumerate(titles, 1)]

    def move(self):
        (self.root / self.name).unlink()
        self.name = f"{next(self.names)}-{self.name}"

    def write(self):
        (self.root / self.name).write_text(self.form(self.tasks), encoding="utf-8")

    def edit(self):
        changes = [self.add, self.remove, self.reword, self.reorder, self.renumber, self.tick, self.replace, self.move]
        change = self.random.choice(changes)
        # Nothing can tell a file that has a new name and new words from a new file, so a run comes between those.
        if (change == self.move and self.seen) or (change in (self.reword, self.remove) and self.move in self.seen):
            return
        self.seen.add(change)
        change()
        self.story.append(f"{change.__name__}: {self.form(self.tasks)}")
        self.write()

    def run(self):
        plan = import_file(self.root, Link(self.name, group="task"), TicketLanguage.ENGLISH).plan
        self.seen.clear()
        store, by_title = TicketStore(self.root), {task.title: task for task in self.tasks}
        file, ticks, tickets = plan_file_of(store, plan), self.random.random() < 0.6, linked_tickets(store, plan)
        finished = {name for name, each in tickets.items() if each.standing(False).name == "FINISHED"}
        waiting = {name: each for name, each in tickets.items() if each.record.status == "PENDING"}
        has_ticket = {by_title[each.tasks[0].title] for each in waiting.values()}
        for task in self.tasks:
            assert task in has_ticket or task in self.vouched or self.worked[task], (task, self.story)
        self.story.append(f"run {plan}, ticks {ticks}")
        for name, ticket in waiting.items():
            task = by_title[ticket.tasks[0].title]
            if self.random.random() < 0.25:
                continue
            if self.random.random() < 0.3:
                self.edit()
            if not (ticket.doubt and self.worked[task]):  # asked, the operator says that it is done
                self.worked[task] += 1
            assert self.worked[task] == 1, (task, self.story)
            self.story.append(f"finish {name} {task.title}, doubt {ticket.doubt}")
            edit(self.root / ticket.record.path, lambda text: set_status(text, "DONE", 0))
            finished.add(name)
            if ticks:
                self.have_ticked(file, finished)

    def have_ticked(self, file, finished):
        try:
            file.tick(finished)
        except TowerError:
            assert self.move in self.seen
        ticked = {task.title for task in read_plan(self.root / self.name).tasks if task.done}
        for task in self.tasks:
            assert task.title in ticked or not task.ticked, (task, self.story)
            task.ticked = task.title in ticked
            assert not task.ticked or self.worked[task] or task in self.vouched, (task, self.story)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_no_task_is_ticked_or_left_without_its_work_and_none_is_done_twice_unasked(tmp_path, seed):
    operator = Operator(tmp_path, seed)
    for _ in range(5):
        operator.run()
        for _ in range(operator.random.randint(0, 3)):
            operator.edit()
    assert operator.worked or operator.vouched
