"""Which tasks share a ticket. Under `--group auto` a ticket is a conversation's worth of work that can end green.

Tests that come before their code are tied to it, and so are the tasks under one parent. Within a phase, `cutting` then
joins neighbours. A ticket only ever holds an unbroken stretch of the tasks' order, and that is why tickets cannot come
to wait for each other.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile

from tower_tui.tickets.importing.ordering import ancestors
from tower_tui.tickets.importing.source_plan import LeftOut, SourcePlan, SourceTask
from tower_tui.tickets.importing.task_kinds import is_checkpoint, is_meant_to_fail, writes_tests

AUTO, HEADING = "auto", "heading"
_MOST_TIED = 10  # small tasks that stay together because they are tied
_SMALL = 700  # characters of instructions; a longer task counts as several

_Tasks = list[SourceTask]


def by_heading(plan: SourcePlan, wanted: Collection[str]) -> list[tuple[SourceTask, ...]]:
    groups: dict[object, _Tasks] = {}
    stretch, last = 0, None
    for task in plan.tasks:
        # Two phases may each have a section called Tests.
        stretch, last = stretch + (task.follows_order and task.section != last), task.section
        if task.key in wanted:
            name = (stretch, task.section, task.agent, task.model) if task.section else task.key
            groups.setdefault(name, []).append(task)
    return [tuple(tasks) for tasks in groups.values()]


class Arrangement:
    """A plan as `--group auto` runs it. In `tasks`, tests that were to fail first wait for their code instead."""

    def __init__(self, plan: SourcePlan) -> None:
        self._plan = plan
        self.tasks = {task.key: task for task in plan.tasks}
        self._places: dict[str, float] = {key: place for place, key in enumerate(self.tasks)}
        self._ties: dict[str, SourceTask] = {}  # for each tied task, the first task of its code
        if not plan.is_planned:
            for tests, code in _tests_before_code([task for task in plan.tasks if task.runs], plan.format):
                self._put_tests_last(tests, code)
            self._free_closing_checkpoints()
            self.tasks = dict(sorted(self.tasks.items(), key=lambda pair: self._places[pair[0]]))

    def parts(self, wanted: Collection[str]) -> list[tuple[int, _Tasks]]:
        """Gives the tasks that must share a ticket, each lot with the number of the stretch that it is in."""
        parts: list[tuple[int, _Tasks]] = []
        for number, stretch in enumerate(self._stretches([task for task in self.tasks.values() if task.key in wanted])):
            if self._plan.is_planned:
                parts.append((number, stretch))
            elif parts and parts[-1][1][0].runs and not size(stretch):
                parts[-1][1].extend(stretch)
            else:
                parts += [(number, part) for part in _without_lone_checkpoints(self._tied(stretch))]
        return parts

    def _put_tests_last(self, tests: _Tasks, code: _Tasks) -> None:
        """Makes tests that do not fit in one ticket with their code land with the last of that code, or after it."""
        first, last = self._places[tests[0].key], self._places[code[-1].key]
        between = self._plan.tasks[int(first) : int(last) + 1]
        keys, inside = {task.key for task in tests}, {task.key for task in between}
        before = [need for test in tests for need in self.tasks[test.key].needs if need not in inside]
        for task in between:
            needs = self.tasks[task.key].needs
            if task.key in keys:
                needs = (*before, *(each.key for each in code), *(need for need in needs if need in keys))
                self._places[task.key] = last + (self._places[task.key] - first + 1) / (len(between) + 1)
            elif not keys.isdisjoint(needs):
                needs = (*before, *(need for need in needs if need not in keys))
            self._set_needs(task.key, needs)
        for task in self._plan.tasks[int(last) + 1 :]:
            if code[-1].key in task.needs:
                self._set_needs(task.key, (*self.tasks[task.key].needs, *(test.key for test in tests)))
        self._ties |= dict.fromkeys((task.key for task in (*tests, *code)), code[0])

    def _free_closing_checkpoints(self) -> None:
        """A phase of checkpoints alone joins the ticket before it, which must not come to wait for other lanes."""
        running = [task for task in self.tasks.values() if task.runs and task.phase]
        phases = [list(tasks) for _, tasks in groupby(running, lambda task: task.phase)]
        for key in (task.key for tasks in phases[1:] if all(map(is_checkpoint, tasks)) for task in tasks):
            own = self.tasks[key].needs
            for task in [task for task in self.tasks.values() if key in task.needs]:
                self._set_needs(task.key, (*task.needs, *own))
            self._set_needs(key, ())

    def _set_needs(self, key: str, needs: Sequence[str]) -> None:
        self.tasks[key] = replace(self.tasks[key], needs=tuple(dict.fromkeys(needs)))

    def _stretches(self, tasks: _Tasks) -> list[_Tasks]:
        """Parts the tasks wherever two neighbours must not share a ticket."""
        stretches: list[_Tasks] = []
        for task in tasks:
            if stretches and self._may_join(stretches[-1][-1], task):
                stretches[-1].append(task)
            else:
                stretches.append([task])
        return stretches

    def _may_join(self, previous: SourceTask, task: SourceTask) -> bool:
        one, other = self._ties.get(previous.key, previous), self._ties.get(task.key, task)
        if one is other:
            return True
        is_independent = not (other.follows_order or previous.key in task.needs)
        is_alike = (one.phase, one.agent, one.model) == (other.phase, other.agent, other.model)
        if self._plan.is_planned:
            return bool(other.lane) and one.lane == other.lane and is_alike
        return bool(other.phase) and is_alike and not is_independent

    def _tied(self, stretch: _Tasks) -> Iterator[_Tasks]:
        """Gives the tasks that are tied together as one part, unless they are too many for a ticket."""

        def tie(task: SourceTask) -> str:
            task = self._ties.get(task.key, task)
            return [task, *ancestors(task, self.tasks)][-1].key

        for _, tied in groupby(stretch, tie):
            part = list(tied)
            fits = size(part) <= _MOST_TIED or not part[0].phase
            yield from [part] if fits else ([task] for task in part)


def _without_lone_checkpoints(parts: Iterator[_Tasks]) -> list[_Tasks]:
    joined: list[_Tasks] = []
    for part in parts:
        if joined and not (size(part) and size(joined[-1])):
            joined[-1] += part
        else:
            joined.append(part)
    return joined


def size(tasks: _Tasks) -> float:
    """Counts in small tasks. A checkpoint is no work."""
    work = (task for task in tasks if not (task.phase and is_checkpoint(task)))
    return sum(max(1, (len(task.title) + len(task.text)) / _SMALL) for task in work)


def without_stranded_tests(tasks: _Tasks, format_name: str) -> _Tasks:
    """Holds back the tests whose code the operator has turned off, since they could only fail."""
    as_planned = [task for task in tasks if task.runs or task.left_out is LeftOut.TURNED_OFF]
    pairs = _tests_before_code(as_planned, format_name)
    stranded = (test for tests, code in pairs if not any(task.runs for task in code) for test in tests)
    keys = {test.key for test in stranded if test.runs and not test.insisted_on}
    return [replace(task, left_out=LeftOut.WAITS) if task.key in keys else task for task in tasks]


def _tests_before_code(tasks: _Tasks, format_name: str) -> Iterator[tuple[_Tasks, _Tasks]]:
    """Finds each run of tests that cannot pass until the tasks after it are done, and gives it with those tasks."""
    runs = [(is_test, list(run)) for is_test, run in groupby(tasks, writes_tests)]
    for place, (is_test, tests) in enumerate(runs[:-1]):
        later = runs[place + 1][1]
        if not is_test:
            continue
        # Tests that close the phase before are not ahead of anything.
        own = [test for test in tests if test.phase == tests[-1].phase]
        is_by_custom = format_name == "spec-kit" and own[-1].phase == later[0].phase
        opens_the_plan = place == 0 and bool(own[-1].phase)
        ahead = own if is_by_custom or opens_the_plan else _from_first_to_fail(tests)
        if ahead and (code := _code_of(ahead, later, format_name)):
            yield ahead, code


def _from_first_to_fail(tests: _Tasks) -> _Tasks:
    return tests[next((place for place, test in enumerate(tests) if is_meant_to_fail(test)), len(tests)) :]


def _code_of(tests: _Tasks, later: _Tasks, format_name: str) -> _Tasks:
    first, last_test = later[0], tests[-1]
    if last_test.lane and last_test.phase != first.phase and format_name == "spec-kit":
        return []  # they close a user story
    if not first.phase:
        is_whole_in_itself = format_name not in ("todo", "table")  # as a section or a story is, tests and all
        is_next = first.follows_order or last_test.key in first.needs
        says_so_itself = is_meant_to_fail(replace(last_test, text="")) or not is_whole_in_itself
        return [first] if is_next and says_so_itself else []
    if format_name == "spec-kit" and last_test.phase != first.phase:  # one phase of tests for all that follows
        return list(takewhile(lambda task: task.lane == first.lane and "polish" not in task.phase.lower(), later))
    return list(takewhile(lambda task: task.section == first.section, later))
