"""Reads the table against the state: what is met, what may start, and why the rest waits."""

from functools import cached_property

from tower_tui.model import effects
from tower_tui.model.decision_kinds import DecisionKind
from tower_tui.model.decisions import Decision, holds_launches, holds_ticket, is_only_noted
from tower_tui.model.merge import Merge, Stage
from tower_tui.model.plan_view import Row
from tower_tui.model.records import FAILURES, FINAL, FINISHED, FRESH, INVALID, OVER, Record
from tower_tui.model.row_status import RowState, RowStatus
from tower_tui.model.state import Job, Phase, State
from tower_tui.model.workers import Presence, WorkerStatus
from tower_tui.model.world import World
from tower_tui.rules.dispatch import file_scope
from tower_tui.rules.dispatch.agent_choice import agent_for, own_agent
from tower_tui.rules.merge.launch_holds import launch_hold
from tower_tui.rules.merge.undo_scope import building_on

_READY, _DONE, _MERGED = RowStatus(RowState.READY), RowStatus(RowState.DONE), RowStatus(RowState.MERGED)
_UNTOUCHED = Job("")
_STAGE_STATES = {Stage.REVIEWING: RowState.REVIEWING, Stage.UNDOING: RowState.UNDOING}
# Named once, because looking up an enum's member for each of 2,000 jobs takes most of a step.
_PHASE_DONE, _AT_REST = Phase.DONE, (Phase.DONE, Phase.IDLE)


class Readiness:
    def __init__(self, state: State, world: World) -> None:
        self._state, self._world, self._records = state, world, world.view.records
        self.rows = world.view.rows
        self._held = {each.ticket: each for each in state.decisions if holds_ticket(each)}
        self._changing = {
            effects.ticket_of(pending.effect) for pending in state.outbox if effects.sets_status(pending.effect)
        }
        self.open_jobs = [job for job in state.jobs.values() if job.phase not in _AT_REST]
        self._running = [job for job in self.open_jobs if job.phase is Phase.RUNNING]
        self._testing = [job for job in self.open_jobs if job.phase is Phase.TESTING and job.ticket not in self._held]
        self._sharers: dict[str, tuple[str, ...]] = {}
        self._merging = [job for job in self.open_jobs if job.merge and job.ticket not in self._held]
        unsettled = (job.ticket for job in state.jobs.values() if job.phase is not _PHASE_DONE)
        self._met = {
            name for name, record in self._records.items() if record.status in OVER and not record.waiting_user
        }
        self._met.difference_update(self._held, self._changing, unsettled)
        if overruled := [job.ticket for job in state.jobs.values() if job.overrules]:  # all of these will be undone
            self._met.difference_update(overruled, building_on(world.view, overruled))
        self._met_rows = {row.number for row in self.rows if row.ticket in self._met}
        self.rows_left = [row for row in self.rows if row.number not in self._met_rows]

    def unmet(self, row: Row) -> tuple[str, ...]:
        """Lists what the row waits for. One whose cell is unreadable waits for all the rows above it."""
        if row.depends_on is None:
            first = self.rows_left[0] if self.rows_left else row
            return () if first is row or row.number in self._met_rows else (str(first.number),)
        return tuple(
            str(need)
            for need in row.depends_on
            if not (need in self._met_rows if isinstance(need, int) else need in self._met)
        )

    @cached_property
    def free_slots(self) -> int:
        policy = self._world.policy
        # One at a time means that the next ticket starts from a target that holds the last one.
        if policy.parallel == 1 and any(job.stage is not Stage.DELEGATED for job in self._merging):
            return 0
        return policy.parallel - self._slots_in_use

    @cached_property
    def _slots_in_use(self) -> int:
        """Counts the running workers. By the night's rules, one that waits for a decision gives up its slot."""
        waiting = {each.ticket for each in self._state.decisions if not is_only_noted(each)}
        return sum(not (self._world.policy.contains_failures and job.ticket in waiting) for job in self._running)

    @property
    def is_finished(self) -> bool:
        under_way = any(job.phase not in (Phase.LOST, Phase.UNFINISHED) for job in self.open_jobs)
        return bool(self.rows) and not self.rows_left and not under_way

    def clash(self, record: Record) -> RowStatus | None:
        """Says why the ticket cannot run beside those that are running, being tested or being merged."""
        is_known = file_scope.is_known(record.affects_files)
        if is_known:
            shared = dict.fromkeys(ticket for entry in record.affects_files for ticket in self._sharers_of(entry))
            if tickets := tuple(t for t in shared if not record.merges or self._state.jobs[t].phase is Phase.RUNNING):
                return RowStatus(RowState.OVERLAPS, tickets)
        works_in_checkout = not (record.merges or self._world.policy.isolates(record))
        sharing_a_folder = (job for job in self._running if works_in_checkout or not _works_apart(job))
        unknown = [job.ticket for job in sharing_a_folder if not (is_known and file_scope.is_known(job.scope))]
        if works_in_checkout:
            unknown += [job.ticket for job in self._testing]
        return RowStatus(RowState.ALONE, tuple(unknown)) if unknown else None

    def is_seen_to_overlap(self, row: Row) -> bool:
        """Whether `clash` has already found one of the row's files in use. Thousands of rows may name the same."""
        scope = self._records[row.ticket].affects_files if row.ticket and row.depends_on is not None else ()
        return any(map(self._sharers.get, scope)) and file_scope.is_known(scope)

    def _sharers_of(self, entry: str) -> tuple[str, ...]:
        if entry not in self._sharers:
            self._sharers[entry] = tuple(ticket for ticket, scope in self._scopes if file_scope.overlap([entry], scope))
        return self._sharers[entry]

    @cached_property
    def _scopes(self) -> list[tuple[str, tuple[str, ...]]]:
        scopes = ((job.ticket, job.scope) for job in self._running + self._merging)
        return [(ticket, scope) for ticket, scope in scopes if file_scope.is_known(scope)]

    def may_jump_queue(self, job: Job) -> bool:
        """A merge ticket goes ahead of the rows. What the operator dispatches waits only for files that are in use."""
        if not (job.by_operator or job.is_merge_ticket) or self.own_status(job.ticket) is not _READY:
            return False
        clash = self.clash(self._records[job.ticket])
        if job.by_operator:
            return clash is None or clash.place is RowState.ALONE
        has_to_wait = self.limit(job.ticket) or self._state.rehearsal.is_due
        return clash is None and self._slots_in_use < self._world.policy.parallel and not has_to_wait

    def limit(self, ticket: str) -> RowStatus | None:
        run, policy, record, job = (
            self._state.run,
            self._world.policy,
            self._records[ticket],
            self._state.jobs.get(ticket),
        )
        if not (run.limits or run.reservations) or agent_for(run, policy, record, job) is not None:
            return None
        return RowStatus(RowState.LIMITED, (own_agent(policy, record, job),))

    def row_status(self, row: Row) -> RowStatus:
        if row.ticket is None:
            return RowStatus(RowState.NO_TICKET)
        row_status = self.own_status(row.ticket)
        job = self._state.jobs.get(row.ticket)
        if row_status is not _READY:
            return row_status
        if job and job.is_dispatched_by_hand:
            return _READY if self.may_jump_queue(job) else self.clash(self._records[row.ticket]) or _READY
        if row.depends_on is None:
            return RowStatus(RowState.UNREADABLE, (row.needs_cell,))
        if unmet := self.unmet(row):
            return RowStatus(RowState.NEEDS, unmet)
        if limited := self.limit(row.ticket):
            return limited
        if self.free_slots <= 0:
            return RowStatus(RowState.NO_SLOT)
        record = self._records[row.ticket]
        return self.clash(record) or launch_hold(self._state, self._world, record) or self._over_budget or _READY

    @cached_property
    def _over_budget(self) -> RowStatus | None:
        is_reached = any(map(holds_launches, self._state.decisions))
        return RowStatus(RowState.OVER_BUDGET) if is_reached else None

    def _decision_about(self, ticket: str) -> Decision | None:
        return next((each for each in self._state.decisions if each.ticket == ticket and not is_only_noted(each)), None)

    def own_status(self, ticket: str) -> RowStatus:
        """Gives the ticket's standing with no regard to other rows. READY means that nothing of its own stops it."""
        record, job = self._records.get(ticket), self._state.jobs.get(ticket, _UNTOUCHED)
        phase = job.phase
        if phase is Phase.RUNNING:
            return self._running_status(job, record)
        if record is None:
            return RowStatus(RowState.INVALID)
        if record.status == INVALID:
            return RowStatus(RowState.INVALID, (record.problem or "",))
        if job.merge and phase is Phase.MERGING:
            return self._merging_status(job, job.merge)
        if ticket in self._held:
            return _held_by(self._held[ticket])
        if phase is Phase.TESTING:
            return RowStatus(RowState.TESTING)
        if phase is Phase.LOST:
            return RowStatus(RowState.KILLED if job.killed else RowState.LOST, (), self._decision_about(ticket))
        if phase is Phase.QUEUED:
            return self._queued_status(job, record)
        if record.status in FRESH and phase is Phase.IDLE:
            if job.is_occupied:
                return RowStatus(RowState.OLD_WORKER)
            return RowStatus(RowState.STARTING) if ticket in self._changing else _READY
        return _resting_status(record, job)

    def _queued_status(self, job: Job, record: Record) -> RowStatus:
        if job.is_occupied:
            return RowStatus(RowState.OLD_WORKER)
        if any(each.kind == DecisionKind.DISPATCH and each.ticket == job.ticket for each in self._state.decisions):
            return RowStatus(RowState.HELD, ("dispatch",))
        editing = any(effects.ticket_of(pending.effect) == job.ticket for pending in self._state.outbox)
        return _READY if record.status in FRESH and not editing else RowStatus(RowState.STARTING)

    def _merging_status(self, job: Job, merge: Merge) -> RowStatus:
        if decision := self._decision_about(job.ticket):
            return RowStatus(RowState.PARKED, (), decision) if decision.parked else _held_by(decision)
        if merge.stage in _STAGE_STATES:
            return RowStatus(_STAGE_STATES[merge.stage])
        return RowStatus(RowState.MERGING, (merge.merge_ticket,) if merge.merge_ticket else ())

    def _running_status(self, job: Job, record: Record | None) -> RowStatus:
        attempt = job.attempts[-1]
        seen = self._world.workers.get(attempt.key, WorkerStatus())
        kinds = {each.kind for each in self._state.decisions if each.ticket == job.ticket}
        for pending in self._state.outbox:
            if isinstance(pending.effect, effects.Launch) and pending.effect.ticket == job.ticket:
                return RowStatus(RowState.STARTING, (pending.why,) if pending.why else ())
        if record and record.status in FINAL:
            return RowStatus(RowState.REPORTED, (record.status,))
        if seen.wait:
            return RowStatus(RowState.WAITING, (seen.wait.reason,))
        if kinds & {DecisionKind.QUESTION, DecisionKind.STALLED}:
            return RowStatus(RowState.ASKING if DecisionKind.QUESTION in kinds else RowState.STALLED)
        if record and _claims_final_status(job, record):
            return RowStatus(RowState.MISMATCH, (record.report.claimed_status or "",))
        if seen.presence is Presence.UNKNOWN and not attempt.started_by_hand:
            return RowStatus(RowState.UNKNOWN)
        return RowStatus(RowState.RUNNING)


def _works_apart(job: Job) -> bool:
    """A merge ticket works in the integration worktree, so it is as good as isolated."""
    return job.is_merge_ticket or bool(job.attempts[-1].target)


def _claims_final_status(job: Job, record: Record) -> bool:
    """Whether a first attempt's report claims a final status. After a Renew, the report may be the old one."""
    is_first_attempt = len(job.attempts) == 1 and not record.renew_count
    return is_first_attempt and record.report.claimed_status in FINAL


def _held_by(decision: Decision) -> RowStatus:
    return RowStatus(RowState.HELD, (decision.kind.value,), decision)


def _resting_status(record: Record, job: Job) -> RowStatus:
    if record.status in FINISHED:
        return _MERGED if job.merge else _DONE
    if record.status in FAILURES:
        return RowStatus(RowState.FAILED, (record.status,))
    if record.status in FINAL:
        return RowStatus(RowState.PARTIAL if record.status == "PARTIAL" else RowState.ABANDONED)
    return RowStatus(RowState.ELSEWHERE, (record.status,))


def row_statuses(state: State, world: World) -> tuple[RowStatus, ...]:
    readiness = Readiness(state, world)
    return tuple(readiness.row_status(row) for row in readiness.rows)
