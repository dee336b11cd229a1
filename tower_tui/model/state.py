"""All that the tower must remember about one PLAN. Names, fields and defaults are part of the journal's format."""

from collections.abc import Mapping
from dataclasses import field
from enum import StrEnum
from typing import ClassVar

from tower_tui.model.backends import BackendKind, backend_kind
from tower_tui.model.counters import Counters
from tower_tui.model.decision_kinds import Problem
from tower_tui.model.decisions import Decision
from tower_tui.model.effects import Effect
from tower_tui.model.frozen import frozen, stored_as
from tower_tui.model.merge import Merge, Stage, Targets
from tower_tui.model.modes import Hold, Mode
from tower_tui.model.quota import Quota, Reservation
from tower_tui.model.rehearsal import Rehearsal
from tower_tui.model.replies import Overrule, Reply
from tower_tui.model.workers import AgentFault, Usage


class Phase(StrEnum):
    """Where a ticket stands with the tower. `rules/ticket_states.py` has the moves between these."""

    IDLE = "idle"  # may be dispatched again
    QUEUED = "queued"  # is to be launched as soon as it may
    RUNNING = "running"
    LOST = "lost"  # its worker is gone, or never started, and its status is not final
    UNFINISHED = "unfinished"  # taken in as FAILED, BLOCKED or PARTIAL
    TESTING = "testing"  # finished without isolation, and has yet to be proved
    MERGING = "merging"
    DONE = "done"


BY_HAND = "manual"  # the backend of a worker that someone else started


@frozen
class Attempt:
    """One worker for one ticket. Moments are in seconds since the epoch."""

    # Fixed at the launch
    key: str  # unique for good; a backend starts at most one worker for it
    backend: str
    began: float
    renew_count: int = 0
    scope: tuple[str, ...] = ()  # `affects_files` at dispatch
    target: str | None = None  # set if isolated
    agent: str = ""  # set if it is not the run's own: the ticket's, or the fallback
    mentioned: tuple[str, ...] = ()  # `mentioned_files` at dispatch

    # What the worker has said and done
    word: str | None = None  # of its latest report
    word_at: float = 0
    asked: bool = False  # it has reported a question
    final_since: float | None = None  # when its ticket was first seen with a final status
    usage: Usage = Usage()
    stated_cost: float | None = None  # from `finish --cost`; the agent's own figure outranks it
    fault: AgentFault | None = None

    # What has been logged already, so that it is logged once
    announced_wait: str | None = None
    announced_slow: bool = False
    announced_refusals: int = 0
    answered_permissions: tuple[str, ...] = ()

    # What the operator has said of it
    snoozed: float | None = None  # when they chose to keep waiting
    declined: bool = False  # no to its intake

    # Time that --ticket-timeout leaves out
    waited: float = 0
    waiting_since: float | None = None
    woke: float | None = None  # when its last wait ended

    # Its end
    closing: bool = False  # asked to close, once it has finished
    evicted: bool = False  # told to end now
    evicted_at: float = 0  # when its backend passed that on
    gone: bool = False
    ended: float | None = None
    outcome: str | None = None  # the status that it was taken in with

    @property
    def backend_kind(self) -> BackendKind:
        return backend_kind(self.backend)

    @property
    def started_by_hand(self) -> bool:
        return self.backend == BY_HAND

    @property
    def cost_usd(self) -> float | None:
        return self.stated_cost if self.usage.cost_usd is None else self.usage.cost_usd


class ReviewStep(StrEnum):
    TESTING = "testing"  # the tests run in the ticket's worktree, for the reviewer to see
    WAITING = "waiting"  # for a reviewer, who may be at a usage limit
    READING = "reading"  # the reviewer is at work
    COMPARING = "comparing"  # to see that the reviewer has changed nothing
    OVER = "over"


@frozen
class Review:
    """An independent look at one commit of a ticket's branch."""

    head: str
    step: ReviewStep = ReviewStep.TESTING
    reviewer: Attempt | None = None
    changes: str = ""  # `WorkFacts.changes` before the reviewer began
    approved: bool | None = None  # None while there is no verdict
    findings: str = ""
    verified: bool | None = None  # by the tests that the reviewer is shown
    test_output: str = ""
    tries: int = 0  # reviewers of this commit that ended without a verdict


@frozen
class Job:
    """All that the tower knows of one ticket. A ticket with no job has not been touched."""

    ticket: str
    phase: Phase = Phase.IDLE
    attempts: tuple[Attempt, ...] = ()
    by_operator: bool = False  # dispatched by hand
    outcome: str | None = None  # the status that it was last taken in with
    trouble: str = ""  # why its launch failed
    raised_suggestions: tuple[str, ...] = ()
    replies: Mapping[str, Reply | None] = field(default_factory=dict)  # by question; None while it is unanswered
    merge: Merge | None = None
    merge_ticket_for: str | None = field(default=None, metadata=stored_as("merges"))  # the ticket that it merges
    repairs: int = 0  # used so far
    given_up: bool = False  # it has been counted in the failure streak
    problem: Problem | None = None  # of its last attempt, once the tower has acted on it; cleared by the next launch
    killed: bool = False  # the operator has told its worker to end
    skipped: bool = False  # and wants the row abandoned once it has
    limit_waits: int = 0  # how often it has waited for a usage limit or an overload
    limit_waited: float = 0  # and for how long in all
    starts_afresh: bool = False  # its next worker does not continue the last one's conversation
    ignores_stray_work: bool = False  # the operator says that what lies on other branches is not its work
    doubt_settled: bool = False  # the operator has said whether its task was done already
    review: Review | None = None  # the latest
    earlier_reviewers: tuple[Attempt, ...] = ()
    overrules: tuple[Overrule, ...] = ()  # for its next Renew, which waits for its merge to be undone

    @property
    def attempt(self) -> Attempt | None:
        return self.attempts[-1] if self.attempts else None

    @property
    def is_merge_ticket(self) -> bool:
        return self.merge_ticket_for is not None

    @property
    def is_dispatched_by_hand(self) -> bool:
        return self.by_operator and self.phase is Phase.QUEUED

    @property
    def has_worker(self) -> bool:
        """Whether its last worker is not known to be gone."""
        return bool(self.attempts) and not self.attempts[-1].gone

    @property
    def is_occupied(self) -> bool:
        """Whether a worker or a reviewer may still be in its folder."""
        return self.has_worker or self.has_reviewer

    @property
    def stage(self) -> Stage | None:
        return self.merge.stage if self.merge else None

    @property
    def scope(self) -> tuple[str, ...]:
        """Gives the files that it was last dispatched with."""
        return self.attempts[-1].scope if self.attempts else ()

    @property
    def fault(self) -> AgentFault | None:
        """Gives the fault of the agent's service that stopped its last worker."""
        return self.attempts[-1].fault if self.attempts else None

    @property
    def has_running_worker(self) -> bool:
        return self.phase is Phase.RUNNING and self.has_worker

    @property
    def works_in_checkout(self) -> bool:
        """Whether its last worker was in the project's own folder, as a merge ticket's never is."""
        return bool(self.attempts) and self.attempts[-1].target is None and not self.is_merge_ticket

    @property
    def has_reviewer(self) -> bool:
        return self.reviewer is not None and not self.reviewer.gone

    @property
    def reviewer(self) -> Attempt | None:
        return self.review.reviewer if self.review else None

    @property
    def usage(self) -> Usage:
        """Adds up what all its workers and reviewers have used."""
        attempts = (*self.attempts, *self.earlier_reviewers, *filter(None, [self.reviewer]))
        tokens = [each.usage.tokens for each in attempts if each.usage.tokens is not None]
        costs = [each.cost_usd for each in attempts if each.cost_usd is not None]
        return Usage(sum(tokens) if tokens else None, sum(costs) if costs else None)


@frozen
class PendingEffect:
    """An effect that has been decided on and is not known to be done."""

    stored_as: ClassVar[str] = "Task"

    id: int
    effect: Effect
    sent: bool = False
    not_before: float = 0
    why: str = ""  # it was postponed, or failed
    failures: int = 0


@frozen
class Countdown:
    """The wait before the next launch. Every other row that is ready counts down beside it."""

    ticket: str
    since: float
    others: tuple[tuple[str, float], ...] = ()  # each ticket, and when its row became ready

    @property
    def tickets(self) -> dict[str, float]:
        return dict([(self.ticket, self.since), *self.others])


@frozen
class Limit:
    """An agent that is not to be launched for now."""

    agent: str
    since: float
    until: float


@frozen
class Run:
    """One stretch of work, from the start of yolo, or of work in another mode, to its end."""

    mode: Mode = Mode.ASK
    mode_source: str = "default"  # or flag, config or operator
    began: float = 0
    ended: float | None = 0  # None while it is open
    complete: bool = False
    asked_to_close: bool = False
    target: str | None = None
    unmerged: frozenset[str] = frozenset()  # tickets with work on their branch when the tower started
    hold: Hold | None = None
    awake_since: float = 0  # no timer counts time from before this
    countdown: Countdown | None = None
    last_intake: tuple[str, str] | None = None  # (ticket, status)
    counters: Counters = Counters()
    last_decision: int = 0
    last_effect: int = field(default=0, metadata=stored_as("last_task"))
    limits: tuple[Limit, ...] = ()
    deadline: tuple[str, float] | None = None  # --until, and the moment that it stands for
    quotas: tuple[Quota, ...] = ()
    who_pays: tuple[str, ...] = ()  # what its starts have said of that
    reservations: tuple[Reservation, ...] = ()
    waived_reserve: float | None = None  # the --reserve that the operator chose to use up
    spent_before: float = 0  # by the PLANs before it in the queue
    waived_budget: float | None = None  # the --budget that the operator chose to go past
    allowed: tuple[str, ...] = ()  # each `PermissionRequest.like` that the operator has granted for this run

    def limit_on(self, agent: str) -> Limit | None:
        return next((limit for limit in self.limits if limit.agent == agent), None)


@frozen
class State:
    plan: str
    salt: str  # random, so that attempt keys differ from those of any earlier journal
    run: Run = Run()
    jobs: Mapping[str, Job] = field(default_factory=dict)
    decisions: tuple[Decision, ...] = ()
    outbox: tuple[PendingEffect, ...] = field(default=(), metadata=stored_as("tasks"))
    known_history: frozenset[str] = frozenset()  # other towers' entries that raise nothing
    scopes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # of the rows as last seen unfinished
    targets: Targets = Targets()
    rehearsal: Rehearsal = Rehearsal()

    @property
    def in_yolo(self) -> bool:
        return self.run.mode is Mode.YOLO and self.run.ended is None
