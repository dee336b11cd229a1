"""From the names in a proposal to tasks. Each one is text of the plan's file: the planner cannot add any."""

import re
from dataclasses import replace
from functools import cached_property

from tower_tui.model.text_normalise import bare
from tower_tui.tickets.importing.item_tasks import indented, task_of
from tower_tui.tickets.importing.ordering import ancestors
from tower_tui.tickets.importing.outline import Outline, dedented
from tower_tui.tickets.importing.planner.proposal import BadProposal
from tower_tui.tickets.importing.section_tasks import task_of_section
from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.importing.source_plan import LeftOut, SourcePlan, SourceTask
from tower_tui.tickets.markdown.lines import Line

_LINES = re.compile(r"L([0-9]{1,6})(?: ?[-–] ?L?([0-9]{1,6}))?")


class NamedTasks:
    def __init__(self, plain: SourcePlan, source: Source) -> None:
        self._source = source
        self.plain = {task.key: task for task in plain.tasks}
        self._by_line = {task.line: task for task in plain.tasks if not task.file_name}
        self.spans: dict[str, range] = {}  # the lines, from 1, of each task that the plain reading does not have

    @property
    def is_markdown(self) -> bool:
        return not self._source.path.is_dir() and self._source.path.suffix.lower() not in (".json", ".jsonl")

    @cached_property
    def outline(self) -> Outline:
        return Outline(Source(self._source.path, texts=self._source.texts))

    def find(self, name: str) -> list[SourceTask]:
        """A parent that only holds other tasks stands for those."""
        if task := self.plain.get(name) or self._by_line.get(self._lone_line(name)):
            within = (each for each in self.plain.values() if each.runs and task in ancestors(each, self.plain))
            return list(within) if task.left_out is LeftOut.CONTAINER else [task]
        first, _, last = (part.strip() for part in name.partition(".."))
        if first in self.plain and last in self.plain:
            keys = sorted(self.plain, key=lambda key: (self.plain[key].file_name, self.plain[key].line))
            return [self.plain[key] for key in keys[keys.index(first) : keys.index(last) + 1] if self.plain[key].runs]
        return [self._of_lines(name)]

    def lines(self, name: str) -> range:
        found = None if name in self.plain else _LINES.fullmatch(name)
        return range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)

    def _lone_line(self, name: str) -> int:
        found = _LINES.fullmatch(name)
        return int(found[1]) if found and not found[2] else 0

    def _of_lines(self, name: str) -> SourceTask:
        span = self.lines(name)
        if not span or not self.is_markdown:
            raise BadProposal(f"`{name[:40]}` is no task; give a key of the plain reading, or lines such as L12-30")
        lines = [line for line in self.outline.lines if line.number + 1 in span]
        if not lines or lines[0].number + 1 != span[0] or not re.search(r"\w", lines[0].text):
            raise BadProposal(f"`{name}` does not start on a line of the plan that has words")
        first, *body = lines
        body = self._under(first) if self._lone_line(name) else body
        key = f"L{span[0]}"
        self.spans[key] = range(span[0], (body[-1] if body else first).number + 2)
        return self._task(key, first, body)

    def _under(self, first: Line) -> list[Line]:
        if first.level:
            return self.outline.section(first)
        return next((indented(item.below) for item in self.outline.items if item.line == first), [])

    def _task(self, key: str, first: Line, body: list[Line]) -> SourceTask:
        outline = self.outline
        if first.level:
            return task_of_section(first, key, bare(first.title), body, outline)
        boxes = outline.boxes_in([first, *body])
        if item := next((item for item in outline.items if item.line == first), None):
            task = task_of(item, key, item.text or first.text, body, outline)
        else:
            task = SourceTask(key, bare(first.text).strip("| "), first.number + 1, dedented(body))
        is_done = task.done or (bool(boxes) and all(box.is_ticked for box in boxes))
        return replace(task, done=is_done, ticks=outline.ticks(boxes))
