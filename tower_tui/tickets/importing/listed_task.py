"""A task that somebody has listed, and what can be wrong with a list of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tower_tui.errors import TowerError
from tower_tui.rules.table.dependency_cell import MAX_ROWS
from tower_tui.tickets.markdown.escaping import one_line

_SHOWN = 10


@dataclass(frozen=True)
class ListedTask:
    line: int  # from 1
    title: str
    instructions: str = ""
    done: bool = False
    needs: tuple[int | str, ...] = ()  # places in the list, from 1, and the IDs of existing records
    files: tuple[str, ...] = ()


def in_order(tasks: Sequence[ListedTask]) -> list[ListedTask]:
    """Each task waits for the one before it. A done one holds nothing up, so the wait goes on to the last open one."""
    ordered = []
    last_open = 0
    for place, task in enumerate(tasks, 1):
        ordered.append(replace(task, needs=tuple(sorted({last_open, place - 1} - {0}))))
        last_open = last_open if task.done else place
    return ordered


class Problems:
    """Gathers what cannot be read, so that one message names every line."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._found: list[tuple[int, str]] = []

    def __bool__(self) -> bool:
        return bool(self._found)

    def add(self, line: int, problem: str) -> None:
        self._found.append((line, problem))

    def check_count(self, lines: Sequence[int]) -> None:
        if len(lines) > MAX_ROWS:
            self.add(lines[MAX_ROWS], f"over the limit of {MAX_ROWS:,} tasks; split the list into several PLANs")
            self.raise_any()

    def check_title(self, task: ListedTask) -> None:
        if not one_line(task.title):
            self.add(task.line, "this task has no title; give it one")
        elif task.title.startswith("~~") and task.title.endswith("~~"):
            self.add(task.line, "this task is struck out; remove it, or tick it if it is done")

    def raise_any(self) -> None:
        if not self._found:
            return
        found = sorted(self._found)
        lines = [f"{self._name}, line {line}: {one_line(problem)}" for line, problem in found[:_SHOWN]]
        more = [f"… and {len(found) - _SHOWN} more"] if len(found) > _SHOWN else []
        raise TowerError("\n".join(lines + more))
