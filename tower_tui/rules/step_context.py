"""The working copy of the state during one step. Nothing outside the step sees it change."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Unpack

from tower_tui.model import effects, merge_effects, run_log
from tower_tui.model.decision_kinds import (
    About,
    By,
    DecisionKind,
    Problem,
    Reason,
)
from tower_tui.model.decisions import (
    Action,
    Decision,
    Ends,
    Evidence,
    Option,
    holds_ticket,
    is_only_noted,
    menu,
    pauses,
)
from tower_tui.model.log_entry import Fact, LogEntry
from tower_tui.model.modes import Hold, Mode
from tower_tui.model.plan_view import Row
from tower_tui.model.records import Record
from tower_tui.model.run_log import Refusal
from tower_tui.model.state import Attempt, Job, PendingEffect, State
from tower_tui.model.workers import WorkerStatus
from tower_tui.model.world import World
from tower_tui.rules import ticket_states
from tower_tui.rules.state_changes import AttemptChanges, CounterChanges, JobChanges, RunChanges
from tower_tui.rules.ticket_states import Move

_CLOCK_SKEW = 60
_STARTS_A_WORKER = (merge_effects.MakeWorktree, effects.Launch, effects.Follow)


class StepContext:
    def __init__(self, state: State, world: World) -> None:
        self._before = state
        self.world, self.view, self.policy, self.now = world, world.view, world.policy, world.now
        self.plan, self.salt = state.plan, state.salt
        self.run = state.run
        self.jobs: Mapping[str, Job] = state.jobs
        self.decisions = state.decisions
        self.outbox = state.outbox
        self.known_history = state.known_history
        self.scopes = state.scopes
        self.targets = state.targets
        self.rehearsal = state.rehearsal
        self.log_entries: list[LogEntry] = []
        self.wake_at: float | None = None
        self._progresses_unaided = False
        self._still_caused: set[str] = set()

    @property
    def state(self) -> State:
        after = State(
            self.plan,
            self.salt,
            self.run,
            self.jobs,
            self.decisions,
            self.outbox,
            self.known_history,
            self.scopes,
            self.targets,
            rehearsal=self.rehearsal,
        )
        return self._before if after == self._before else after

    @property
    def in_yolo(self) -> bool:
        return self.run.mode is Mode.YOLO and self.run.ended is None

    @property
    def at_breakpoint(self) -> bool:
        return any(pauses(decision, self.policy) for decision in self.decisions)

    @property
    def may_launch(self) -> bool:
        return self.run.hold is None and not self.at_breakpoint

    @property
    def may_merge(self) -> bool:
        return self.run.hold is not Hold.STOPPED and not self.at_breakpoint

    # Facts

    def record(self, ticket: str | None) -> Record | None:
        return self.view.records.get(ticket) if ticket else None

    def status(self, ticket: str | None) -> str | None:
        return record.status if (record := self.record(ticket)) else None

    def row_of(self, ticket: str) -> Row | None:
        return next((row for row in self.view.rows if row.ticket == ticket), None)

    def row_number(self, ticket: str) -> int | None:
        return row.number if (row := self.row_of(ticket)) else None

    def is_held(self, ticket: str) -> bool:
        return any(holds_ticket(each) and each.ticket == ticket for each in self.decisions)

    def worker_status(self, attempt: Attempt | None) -> WorkerStatus:
        return self.world.workers.get(attempt.key, WorkerStatus()) if attempt else WorkerStatus()

    def latest(self, *times: float | None) -> float:
        """Gives the latest time that is not in the future, as one from before the clock was put back would be."""
        return max((time for time in times if time and time <= self.now + _CLOCK_SKEW), default=0)

    def has_waited(self, since: float, seconds: float) -> bool:
        """Whether the time is up; if not, the tower wakes when it is. Time asleep or shut down does not count."""
        due = min(self.latest(since, self.run.awake_since), self.now) + seconds
        if due > self.now:
            self.wake_by(due)
        return due <= self.now

    def wake_by(self, time: float) -> None:
        self.wake_at = time if self.wake_at is None else min(self.wake_at, time)

    def look_again(self) -> None:
        """Asks for another step at once, because this one has changed what it rested on."""
        self.wake_by(self.now)
        self.expect_progress()

    def expect_progress(self, condition: bool = True) -> None:
        """Notes that something will happen without a person. A step in which no rule does so needs one."""
        self._progresses_unaided |= condition

    @property
    def progresses_unaided(self) -> bool:
        return self._progresses_unaided

    def begin_reconciling(self) -> None:
        """Forgets what was found earlier in this step about progress and about which decisions have a cause."""
        self._progresses_unaided = self.wake_at == self.now
        self._still_caused.clear()

    # Changes

    def log(self, fact: Fact) -> None:
        self.log_entries.append(LogEntry(fact, self.now))

    def refuse(self, reason: Refusal, about: str) -> None:
        self.log(run_log.RequestRefused(reason, about))

    def set_run(self, **changes: Unpack[RunChanges]) -> None:
        self.run = replace(self.run, **changes)

    def stay_paused(self) -> None:
        self.set_run(hold=self.run.hold or Hold.PAUSED)

    def count(self, **changes: Unpack[CounterChanges]) -> None:
        self.set_run(counters=replace(self.run.counters, **changes))

    def count_breakpoint(self, letter: str) -> None:
        counts = self.run.counters.breakpoints
        self.count(breakpoints={**counts, letter: counts[letter] + 1})

    def job(self, ticket: str) -> Job:
        return self.jobs.get(ticket) or Job(ticket)

    def move(self, ticket: str, move: Move, /, **changes: Unpack[JobChanges]) -> Job:
        job = self.job(ticket)
        return self._store(replace(job, phase=ticket_states.after(move, job.phase), **changes))

    def set_job(self, ticket: str, /, **changes: Unpack[JobChanges]) -> Job:
        return self._store(replace(self.job(ticket), **changes))

    def _store(self, job: Job) -> Job:
        self.jobs = {**self.jobs, job.ticket: job}
        return job

    def set_attempt(self, ticket: str, /, **changes: Unpack[AttemptChanges]) -> Job:
        *earlier, last = self.jobs[ticket].attempts
        return self.set_job(ticket, attempts=(*earlier, replace(last, **changes)))

    # Effects

    def enqueue(self, effect: effects.Effect) -> None:
        self.set_run(last_effect=self.run.last_effect + 1)
        self.outbox = (*self.outbox, PendingEffect(self.run.last_effect, effect))

    def has_pending(self, kinds: type | tuple[type, ...], ticket: str | None = None) -> bool:
        return any(
            isinstance(pending.effect, kinds) and ticket in (None, effects.ticket_of(pending.effect))
            for pending in self.outbox
        )

    def is_changing(self, ticket: str) -> bool:
        """Whether an effect is under way after which the ticket's file will have to be read again."""
        return any(
            effects.sets_status(pending.effect) or isinstance(pending.effect, _STARTS_A_WORKER)
            for pending in self.outbox
            if effects.ticket_of(pending.effect) == ticket
        )

    def cancel_unsent(self, ticket: str, *kinds: type) -> None:
        """Drops the ticket's effects of these kinds that have not been sent."""
        unsent = (pending for pending in self.outbox if not pending.sent and isinstance(pending.effect, kinds))
        dropped = {pending.id for pending in unsent if effects.ticket_of(pending.effect) == ticket}
        self.outbox = tuple(pending for pending in self.outbox if pending.id not in dropped)

    # Decisions

    def open_decisions(
        self, kind: DecisionKind, ticket: str | None = None, reasons: Iterable[Reason] = ()
    ) -> list[Decision]:
        """Lists the open decisions of a kind; with `ticket` or `reasons`, only those."""
        found = [each for each in self.decisions if each.kind == kind and ticket in (None, each.ticket)]
        return [each for each in found if each.reason in reasons] if reasons else found

    def raise_decision(
        self,
        kind: DecisionKind,
        reason: Reason,
        ticket: str | None,
        evidence: Iterable[Evidence] = (),
        *,
        topic: str = "",
        about: About | None = None,
        offering: Collection[Action] = (),
        without: Collection[Action] = (),
        options: tuple[Option, ...] | None = None,
        candidates: tuple[str, ...] = (),
        problem: Problem | None = None,
        parked: bool = False,
    ) -> None:
        """Raises a decision, unless one with the same kind, reason, ticket and topic is open.

        Its options are those of its row in `TERMS`, which `offering` and `without` adjust, or else `options`.
        """
        same = (d for d in self.decisions if (d.kind, d.reason, d.ticket, d.topic) == (kind, reason, ticket, topic))
        decision = next(same, None)
        if decision is None:
            self.set_run(last_decision=self.run.last_decision + 1)
            decision = Decision(
                str(self.run.last_decision),
                kind,
                reason,
                ticket,
                menu(kind, reason, offering, without) if options is None else options,
                tuple(fact for fact in evidence if fact.text),
                self.now,
                topic,
                parked,
                candidates,
                problem,
                about,
            )
            self.decisions = (*self.decisions, decision)
            if letter := decision.terms.counted_as:
                self.count_breakpoint(letter)
            self.announce(decision)
        self.keep_open(decision)

    def announce(self, decision: Decision, again: bool = False) -> None:
        letters = tuple(option.letter for option in decision.options)
        noted = is_only_noted(decision)
        self.log(run_log.DecisionRaised(*_naming(decision), letters, decision.text, again, decision.problem, noted))

    def keep_open(self, *decisions: Decision) -> None:
        self._still_caused.update(decision.id for decision in decisions)

    def withdraw_lapsed(self) -> None:
        """Each step raises or keeps open every decision whose cause still holds. This withdraws the others."""
        lapsing = (each for each in self.decisions if Ends.WITH_CAUSE in each.terms.ends)
        self.withdraw(each for each in lapsing if each.id not in self._still_caused)

    def end(self, occasion: Ends, ticket: str | None = None) -> None:
        """Withdraws the decisions that this occasion ends by their terms; with `ticket`, only that ticket's."""
        self.withdraw(each for each in self.decisions if occasion in each.terms.ends and ticket in (None, each.ticket))

    def withdraw(self, decisions: Iterable[Decision]) -> None:
        """Withdraws decisions whose terms say `BY_ITS_RULE`. For any other, use `end`."""
        for decision in list(decisions):
            self._remove(decision)
            self.log(run_log.Withdrawn(*_naming(decision)))

    def resolve(self, decision: Decision, option: Option, by: By = By.OPERATOR) -> None:
        self._remove(decision)
        self.log(run_log.Resolved(*_naming(decision), option.letter, option.action, by))

    def park(self, decision: Decision) -> None:
        """Puts back a decision that was answered "not now". It stays open, and no longer pauses the run."""
        options = tuple(option for option in decision.options if option.action is not Action.NOT_NOW)
        self.decisions = (*self.decisions, replace(decision, parked=True, options=options))

    def _remove(self, decision: Decision) -> None:
        self.decisions = tuple(each for each in self.decisions if each.id != decision.id)


def _naming(decision: Decision) -> tuple[str, DecisionKind, Reason, str | None]:
    return decision.id, decision.kind, decision.reason, decision.ticket
