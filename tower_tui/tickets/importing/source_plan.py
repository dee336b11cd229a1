"""A plan that was written elsewhere, as every reader gives it."""

from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from tower_tui.model.frozen import frozen
from tower_tui.wording import joined
from tower_tui.wording.messages import about_plans as words


class LeftOut(StrEnum):
    """Why a task gets no ticket. The values are shown to the operator."""

    OPTIONAL = "optional"
    CANCELLED = "cancelled"
    ON_HOLD = "on hold"
    WAITS = "needs a task on hold"
    IN_REVIEW = "in review"
    CONTAINER = "container"
    STEP = "part of its parent"
    CHECK = "a check, not work"
    REPEATED = "repeated"
    UNDER_DONE = "listed as done"
    SET_ASIDE = "set aside"
    PERSON = "for a person"
    AFTER_PERSON = "waits for a person"
    TURNED_OFF = "turned off"
    FOUND_DONE = "done, says the planner"
    NOT_A_TASK = "no task, says the planner"


class Tick(NamedTuple):
    """An edit that marks a task as done: `text` in place of the file's characters from `start` to `stop`."""

    path: Path
    start: int
    stop: int
    text: str
    reopened: str  # what goes there instead when the task is taken back


@frozen
class SourceTask:
    key: str  # the source's own ID, or else the task's place
    title: str
    line: int  # from 1
    text: str = ""  # its instructions
    label: str = ""  # its ticket's title, if that is not `title`
    done: bool = False
    left_out: LeftOut | None = None
    needs: tuple[str, ...] = ()  # keys
    noted_needs: tuple[str, ...] = ()  # keys from prose, which count only if they come before it and run
    outside_needs: tuple[str, ...] = ()  # IDs of tickets and PLANs that exist already
    follows_order: bool = False  # it also waits for the tasks before it
    parallel: bool = False  # but not for its neighbours that are parallel too
    lane: str = ""  # if set, "before it" means in this lane only; a task with no lane waits for every lane
    after: tuple[str, ...] = ()  # keys of the earlier tasks that its lane starts after
    section: str = ""  # the phase or heading that it stands under
    phase: str = ""  # neighbours that have the same one may share a ticket
    under: tuple[str, ...] = ()  # every heading and label above it but the plan's title, outermost first
    parent: str | None = None  # a key
    files: tuple[str, ...] = ()
    mentioned_files: tuple[str, ...] = ()  # those of `files` that come from its prose, and from no stated list
    insisted_on: bool = False  # the operator turned it on, so no task that is left out holds it back
    agent: str | None = None
    model: str | None = None
    ticks: tuple[Tick, ...] = ()
    file_name: str = ""  # where each task has a file of its own

    @property
    def runs(self) -> bool:
        return not self.done and self.left_out is None

    @property
    def state(self) -> str:
        return "done" if self.done else self.left_out or "to run"

    @property
    def for_person(self) -> bool:
        return self.left_out is LeftOut.PERSON


@frozen
class SourcePlan:
    tasks: tuple[SourceTask, ...]
    background: str = ""  # the text that belongs to no task
    title: str = ""
    companions: tuple[Path, ...] = ()  # the specifications beside it
    has_ids: bool = True  # else the keys are places, which shift as the file is edited
    done_command: str | None = None  # of a tracker whose files only its own tool may edit; `{}` is the key
    name: str = ""  # of its file
    format: str = ""
    only: str | None = None  # the Task Master tag that was read
    is_planned: bool = False  # the planner chose its tasks' phases, and each phase is one ticket
    questions: tuple[tuple[str, str], ...] = ()  # what the plan leaves open, each with the operator's answer or ""
    notes: tuple[str, ...] = ()  # what the operator should know of how it was read

    @property
    def summary(self) -> str:
        states = Counter(task.state for task in self.tasks)
        usual = [words.COUNT(count=states.pop(state, 0), state=words.STATES[state]) for state in ("done", "to run")]
        others = (words.NOT_RUN(count=count, state=words.STATES[state]) for state, count in states.items())
        total = words.ONE_TASK() if len(self.tasks) == 1 else words.TASKS(count=len(self.tasks))
        return words.SUMMARY(name=self.name, format=self.format, counts=joined([total, *usual, *others], ", ", "，"))
