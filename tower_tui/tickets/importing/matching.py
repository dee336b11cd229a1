"""Which task of a plan file is which, from one reading to the next.

A ticket records each of its tasks: the title, and a digest of its heading and of its text. A task is the same only if
all three are, since IDs and places begin again with each new plan. Likeness never decides. Where a task that is open
may be an earlier one in other words, or a new one in the same words, it is *unsure*, and the operator is asked.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from tower_tui.model.text_normalise import bare
from tower_tui.tickets.importing.checklist import entry
from tower_tui.tickets.importing.source_plan import LeftOut, SourcePlan, SourceTask

_SEPARATOR = " | "
_MOST_COMPARED = 200
_MARK = re.compile(r"(?im)\[.\]|^\W*status\W*:.*")  # what a tick changes
_NUMBERING = re.compile(r"^\W*(?:\w+\s+)?\d[\d.]*[^\w.]+(?=\w)")  # the `Phase 3: ` of `Phase 3: Export`


class Standing(IntEnum):
    """How far a task's ticket has come. Of two tasks that are alike in every way, the further one is matched first."""

    FINISHED = 0
    BEGUN = 1
    SKIPPED = 2
    FREE = 3  # it may still be drafted anew from the file


class Identity(NamedTuple):
    """A task as it is recorded."""

    entry: str  # `KEY | TITLE`
    digest: str = ""  # `HEADING-TEXT`; the tickets of format 2 have none, and are known by their titles

    @property
    def key(self) -> str:
        return self.entry.partition(_SEPARATOR)[0]

    @property
    def title(self) -> str:
        return self.entry.partition(_SEPARATOR)[2]


class Known(NamedTuple):
    """A task that has a ticket."""

    ticket: str
    entry: str  # as its ticket lists it
    identity: Identity  # as the file last had it
    standing: Standing = Standing.FINISHED
    was_ticked: bool = False  # the file has been seen to mark it as done
    has_left: bool = False  # an earlier reading no longer had it, and whatever that left unsure was asked then
    may_repeat: str = ""  # while the operator has not said that it is new, the ticket whose work it may repeat

    @property
    def name(self) -> str:
        return f"{self.ticket} {self.entry}"


class Match(NamedTuple):
    """Each mapping is by the task's present key. A task that is in neither is new."""

    same: dict[str, Known]
    unsure: dict[str, str]  # the ticket whose work it may repeat


def identity_of(task: SourceTask, tasks: Mapping[str, SourceTask]) -> Identity:
    """`tasks` are all those of its plan, by key."""
    parent = tasks[task.parent].title if task.parent and task.parent in tasks else ""
    heading, text = f"{_NUMBERING.sub('', task.section)} {parent}", f"{task.title[200:]} {task.text}"
    return Identity(entry(task.key, task.title), f"{_digest(heading)}-{_digest(text)}")


def identities(plan: SourcePlan) -> dict[str, Identity]:
    """Gives those of all tasks, by key. A step is part of its parent's text, and has none of its own."""
    tasks = {task.key: task for task in plan.tasks}
    return {key: identity_of(task, tasks) for key, task in tasks.items() if task.left_out is not LeftOut.STEP}


def match(plan: SourcePlan, known: Iterable[Known]) -> Match:
    pairs = _Pairs(plan, known)
    if plan.done_command:  # a tracker never uses an ID again
        return Match(pairs.by(lambda each: each.key), {})
    recorded = [each for each in pairs.old if not each.has_left]
    exact = pairs.by(lambda each: (each.key, _title(each), each.digest)) if plan.has_ids else {}
    exact |= pairs.by(lambda each: (_title(each), each.digest))
    if plan.has_ids:
        exact |= pairs.by(lambda each: (each.key, _title(each)), only=lambda old: not old.identity.digest)
    exact |= pairs.by(_title, only=lambda old: not old.identity.digest)

    to_run = {task.key for task in plan.tasks if task.runs}
    judge = _Judge(pairs.done, has_new=not to_run.isdisjoint(pairs.new))
    has_others = any(task.key in pairs.new and task.left_out is None for task in plan.tasks)
    judge.take_exact(exact, is_replaced=has_others and 3 * sum(map(_is_current, exact.values())) <= 2 * len(recorded))
    judge.take_retold(pairs.by(_title, only=_is_current))
    judge.take_rest({key: new for key, new in pairs.new.items() if key in to_run}, pairs.old)
    if plan.has_ids:  # a reworded task keeps its ticket if that is not begun, since it is drafted anew anyway
        pairs.new = {key: new for key, new in pairs.new.items() if key not in judge.unsure}
        judge.same |= pairs.by(lambda each: each.key, only=lambda old: old.standing is Standing.FREE)
    return Match(judge.same, {key: ticket for key, ticket in judge.unsure.items() if key in to_run})


def find(plan: SourcePlan, wanted: Iterable[Identity]) -> dict[str, Identity]:
    """Gives those of the tasks that the plan still has word for word, by their present keys."""
    pairs = _Pairs(plan, (Known("", "", each) for each in wanted))
    found = pairs.by(lambda each: each) | pairs.by(lambda each: (_title(each), each.digest))
    found |= pairs.by(_title, only=lambda old: not old.identity.digest)
    return {key: each.identity for key, each in found.items()}


class _Pairs:
    """Pairs off the recorded tasks with the file's. `old` and `new` are those that are left."""

    def __init__(self, plan: SourcePlan, known: Iterable[Known]) -> None:
        self.done = {task.key for task in plan.tasks if task.done}
        self.old = sorted(known, key=lambda each: (each.has_left, each.standing))
        self.new = dict(sorted(identities(plan).items(), key=lambda item: item[0] not in self.done))

    def by(
        self, name: Callable[[Identity], Hashable], only: Callable[[Known], bool] = lambda _: True
    ) -> dict[str, Known]:
        waiting: dict[Hashable, list[Known]] = defaultdict(list)
        for old in filter(only, reversed(self.old)):
            waiting[name(old.identity)].append(old)
        if not waiting:
            return {}
        found = {key: olds.pop() for key, new in self.new.items() if (olds := waiting.get(name(new)))}
        taken = set(map(id, found.values()))
        self.old = [old for old in self.old if id(old) not in taken]
        self.new = {key: new for key, new in self.new.items() if key not in found}
        return found


class _Judge:
    """Says of each pair whether it is one task. A task that the file marks as done needs no question."""

    def __init__(self, done: set[str], has_new: bool) -> None:
        self._done, self._has_new = done, has_new
        self.same: dict[str, Known] = {}
        self.unsure: dict[str, str] = {}

    def take_exact(self, pairs: Mapping[str, Known], is_replaced: bool) -> None:
        """Most plans have an `Add tests`, so the same words prove little once a third of the tasks are replaced."""
        # If all ticks are gone and nothing is new, git has discarded them. Else somebody has opened a box.
        boxes_were_opened = self._has_new or any(old.was_ticked and key in self._done for key, old in pairs.items())
        for key, old in pairs.items():
            is_open = key not in self._done
            is_suspect = is_replaced or (old.was_ticked and boxes_were_opened) or (old.has_left and self._has_new)
            if is_open and is_suspect and old.standing is Standing.FINISHED:
                self.unsure[key] = old.ticket
            elif not (is_open and is_replaced and old.standing is Standing.SKIPPED):
                self.same[key] = old

    def take_retold(self, pairs: Mapping[str, Known]) -> None:
        """These have the same title, under another heading or with other text."""
        for key, old in pairs.items():
            if key in self._done or old.standing in (Standing.FREE, Standing.BEGUN):
                self.same[key] = old
            elif old.standing is Standing.FINISHED:
                self.unsure[key] = old.ticket

    def take_rest(self, new: Mapping[str, Identity], left: Sequence[Known]) -> None:
        """Any open task that is new may be one that has left, in other words and under another number."""
        candidates = [old for old in left if _may_have_been_reworded(old)][:_MOST_COMPARED]
        words = [(set(_title(old.identity).split()), old) for old in candidates]
        for key, identity in new.items() if words else ():
            own = set(_title(identity).split())
            _, nearest = max(words, key=lambda each: len(each[0] & own))  # only so that the question names one
            self.unsure[key] = _may_have_been_reworded(nearest)


def _may_have_been_reworded(old: Known) -> str:
    """Gives the ticket that an open task in its place may repeat. A task that was ticked would still be ticked."""
    if old.has_left or old.was_ticked or old.standing is Standing.SKIPPED:
        return ""
    return old.may_repeat if old.standing is Standing.FREE else old.ticket


def _is_current(old: Known) -> bool:
    return not old.has_left


def _title(identity: Identity) -> str:
    return " ".join(bare(identity.title).replace("~~", "").casefold().split())


def _digest(text: str) -> str:
    """Ticks, case, spacing and emphasis make no difference to it."""
    words = re.findall(r"[^\W_]+", _MARK.sub("", text).casefold())
    return f"{zlib.crc32(' '.join(words).encode(errors='replace')):08x}"
