"""The fields that a rule may change, so that mypy checks each name and value. A job's `phase` is not among them."""

from collections.abc import Mapping
from typing import TypedDict

from tower_tui.model.counters import Counters
from tower_tui.model.decision_kinds import Problem
from tower_tui.model.merge import Merge
from tower_tui.model.modes import Hold, Mode
from tower_tui.model.quota import Quota, Reservation
from tower_tui.model.replies import Overrule, Reply
from tower_tui.model.state import Attempt, Countdown, Limit, Review, ReviewStep
from tower_tui.model.workers import AgentFault, Usage


class RunChanges(TypedDict, total=False):
    mode: Mode
    mode_source: str
    began: float
    ended: float | None
    complete: bool
    asked_to_close: bool
    target: str | None
    unmerged: frozenset[str]
    hold: Hold | None
    awake_since: float
    countdown: Countdown | None
    last_intake: tuple[str, str] | None
    counters: Counters
    last_decision: int
    last_effect: int
    limits: tuple[Limit, ...]
    quotas: tuple[Quota, ...]
    who_pays: tuple[str, ...]
    reservations: tuple[Reservation, ...]
    waived_reserve: float | None
    deadline: tuple[str, float] | None
    spent_before: float
    waived_budget: float | None
    allowed: tuple[str, ...]


class CounterChanges(TypedDict, total=False):
    streak: tuple[str, ...]
    dispatched: int
    questions: int
    interrupts: int
    breakpoints: Mapping[str, int]


class JobChanges(TypedDict, total=False):
    attempts: tuple[Attempt, ...]
    by_operator: bool
    outcome: str | None
    trouble: str
    raised_suggestions: tuple[str, ...]
    replies: Mapping[str, Reply | None]
    merge: Merge | None
    merge_ticket_for: str | None
    repairs: int
    given_up: bool
    problem: Problem | None
    killed: bool
    skipped: bool
    limit_waits: int
    limit_waited: float
    starts_afresh: bool
    ignores_stray_work: bool
    doubt_settled: bool
    review: Review | None
    earlier_reviewers: tuple[Attempt, ...]
    overrules: tuple[Overrule, ...]


class AttemptChanges(TypedDict, total=False):
    key: str
    began: float
    word: str | None
    word_at: float
    asked: bool
    final_since: float | None
    usage: Usage
    stated_cost: float | None
    fault: AgentFault | None
    announced_wait: str | None
    announced_slow: bool
    announced_refusals: int
    answered_permissions: tuple[str, ...]
    snoozed: float | None
    declined: bool
    waited: float
    waiting_since: float | None
    woke: float | None
    closing: bool
    evicted: bool
    evicted_at: float
    gone: bool
    ended: float | None
    outcome: str | None


class ReviewChanges(TypedDict, total=False):
    step: ReviewStep
    reviewer: Attempt | None
    changes: str
    approved: bool | None
    findings: str
    verified: bool | None
    test_output: str
    tries: int
