"""The facts that a step of the rules is given. They are gathered afresh, and never stored."""

from collections.abc import Mapping
from dataclasses import field

from tower_tui.model.frozen import frozen
from tower_tui.model.git_facts import RepoFacts
from tower_tui.model.plan_view import PlanView
from tower_tui.model.policy import Policy
from tower_tui.model.workers import ListedQuestion, WorkerStatus


@frozen
class World:
    now: float
    view: PlanView
    policy: Policy = Policy()
    workers: Mapping[str, WorkerStatus] = field(default_factory=dict)  # by attempt key; absent means unknown
    listed_questions: tuple[ListedQuestion, ...] | None = None  # None where there is no such channel
    link_up: bool = True
    other_history: frozenset[str] = frozenset()  # the entries under `## YOLO 歷程` that are not ours
    repo: RepoFacts = RepoFacts()
