"""What the start dialog shows of a plan's file, and what the operator may change there before a run."""

from collections.abc import Mapping
from dataclasses import field
from typing import NamedTuple

from tower_tui.model.frozen import frozen


class TaskLine(NamedTuple):
    name: str  # by which it is switched
    key: str
    title: str
    state: str  # "done", "to run", or why it is not run
    ticket: str | None
    can_switch: bool

    @property
    def is_on(self) -> bool:
        return self.state == "to run"


@frozen
class PlanChoices:
    parallel: int = 1
    useful_workers: int = 1
    tasks: tuple[TaskLine, ...] = ()  # none if the PLAN runs no file
    questions: tuple[tuple[str, str], ...] = ()  # each with its answer, or ""
    is_planned: bool = False


@frozen
class Revision:
    parallel: int | None = None
    switches: Mapping[str, bool] = field(default_factory=dict)  # by `TaskLine.name`
    answers: Mapping[str, str] = field(default_factory=dict)  # by question
    asks_planner: bool = False
