"""Draws a PLAN's review from its state, its files and the log of all its runs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from tower_tui.engine.review.caveats import as_far_as_proved
from tower_tui.engine.review.summary import PlanReview, TicketSummary
from tower_tui.engine.review.ticket_log import is_for_the_morning, with_entry
from tower_tui.engine.snapshot import is_complete
from tower_tui.model.decisions import Decision, Label
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.proof import Flaky
from tower_tui.model.records import Record
from tower_tui.model.row_status import RowState, RowStatus
from tower_tui.model.run_log import Changed, ProcessesEnded
from tower_tui.model.state import Job, Phase, State
from tower_tui.model.workers import Usage
from tower_tui.model.world import World
from tower_tui.rules.dispatch.readiness import Readiness
from tower_tui.rules.merge.scope import Declared
from tower_tui.rules.run_times import TimeBar, timeline


@dataclass
class _Traces:
    """All that is about one ticket or its merge tickets."""

    jobs: list[Job] = field(default_factory=list)
    log: list[LogEntry] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    bars: list[TimeBar] = field(default_factory=list)


def build_review(state: State, world: World, log: Sequence[LogEntry], members: Iterable[Record] = ()) -> PlanReview:
    """`members` are the tickets that link to the PLAN, whether or not they have a row."""
    view, readiness = world.view, Readiness(state, world)
    times = timeline(state, view.rows, log, world.now, since=log[0].at if log else None)
    traces = _traces_by_ticket(state, as_far_as_proved(log), times.bars)
    linked = {record.id: record for record in members if not (record.is_research or record.merges)}
    records = {**linked, **view.records}
    is_blind = state.rehearsal.trial is not None and state.rehearsal.trial.is_blind

    def summarise(number: int | None, ticket: str | None, title: str, row_status: RowStatus) -> TicketSummary:
        record = records.get(ticket or "")
        title = title.removeprefix(ticket or "").strip() or (record.title if record else "")
        if row_status.place is RowState.UNKNOWN and not world.workers:  # the caller has not looked at any worker
            row_status = RowStatus(RowState.RUNNING)
        bare = TicketSummary(number, ticket, title, record.status if record else None, row_status)
        if not ticket:
            return bare
        return _filled_in(bare, traces[ticket], record, view.suggestions.get(ticket, ()), is_blind)

    logged = (ticket for ticket, each in traces.items() if ticket and each.log)
    never_wanted = {name for name, record in linked.items() if record.status == "ABANDONED" and name not in state.jobs}
    unlisted = sorted({*linked.keys() - never_wanted, *logged} - {row.ticket for row in view.rows if row.ticket})
    without_ticket = [entry.fact for entry in traces[None].log]
    return PlanReview(
        state.plan,
        view.plan.title,
        state.run,
        tuple(sorted(state.decisions, key=lambda decision: decision.parked)),
        tuple(summarise(row.number, row.ticket, row.title, readiness.row_status(row)) for row in view.rows),
        tuple(
            summarise(None, ticket, "", readiness.own_status(ticket))
            for ticket in unlisted
            if ticket in linked or _had_a_row(traces[ticket])
        ),
        times,
        _total(state.jobs.values()),
        tuple(each for fact in without_ticket if isinstance(fact, ProcessesEnded) for each in fact.commands),
        is_complete(state),
        tuple(dict.fromkeys(fact for fact in without_ticket if is_for_the_morning(fact) or isinstance(fact, Flaky))),
    )


def _traces_by_ticket(state: State, log: Iterable[LogEntry], bars: Sequence[TimeBar]) -> Mapping[str | None, _Traces]:
    traces: dict[str | None, _Traces] = defaultdict(_Traces)

    def of(ticket: str | None) -> _Traces:
        job = state.jobs.get(ticket or "")
        return traces[job.merge_ticket_for if job and job.merge_ticket_for else ticket]

    for job in state.jobs.values():
        of(job.ticket).jobs.append(job)
    for entry in log:
        of(entry.data.get("ticket")).log.append(entry)
    for decision in state.decisions:
        of(decision.ticket).decisions.append(decision)
    for bar in bars:
        of(bar.ticket).bars.append(bar)
    return traces


def _had_a_row(traces: _Traces) -> bool:
    """A stray report can put any ID into the log."""
    return bool(traces.bars) or any(isinstance(entry.fact, Changed) for entry in traces.log)


def _filled_in(
    summary: TicketSummary, traces: _Traces, record: Record | None, suggestions: Sequence[str], is_blind: bool
) -> TicketSummary:
    for entry in traces.log:
        summary = with_entry(summary, entry)
    job = next((each for each in traces.jobs if each.ticket == summary.ticket), None)
    summary = replace(
        summary,
        decisions=tuple(traces.decisions),
        summary=summary.summary or (record.report.summary if record else ""),
        suggestions=tuple(dict.fromkeys([*(job.raised_suggestions if job else ()), *suggestions])),
        diffstat="\n".join(merged.diffstat.rstrip() for merged in summary.merges if merged.diffstat),
        target=_target(job) if job else None,
        attempts=len(job.attempts) if job else 0,
        seconds=sum(bar.seconds for bar in traces.bars),
        usage=_total(traces.jobs),
    )
    if job and _has_waiting_change(job):
        summary = _with_waiting_change(summary, job, is_blind)
    if not _declares_files(job, record):  # then every file would be an extra one
        summary = replace(summary, extra_files=summary.protected_files)
    return summary


def _has_waiting_change(job: Job) -> bool:
    """The candidate of an undo is a revert, and its tests say nothing of the ticket's own work."""
    is_being_undone = job.merge is not None and bool(job.merge.undone_with)
    return job.phase in (Phase.MERGING, Phase.TESTING) and not is_being_undone


def _declares_files(job: Job | None, record: Record | None) -> bool:
    """Paths that its task only mentions are no list."""
    if job and job.attempt and job.attempt.scope:
        return bool(Declared(job.attempt.scope, job.attempt.mentioned).stated)
    return bool(record and Declared(record.affects_files, record.mentioned_files).stated)


def _target(job: Job) -> str | None:
    return job.merge.target if job.merge else job.attempt.target if job.attempt else None


def _with_waiting_change(summary: TicketSummary, job: Job, is_blind: bool) -> TicketSummary:
    """Work that has not landed is in no entry of the log. Its candidate and its open decisions describe it."""
    candidate = job.merge.candidate if job.merge else None
    evidence = {fact.label: fact.text for decision in summary.decisions for fact in decision.evidence}
    if candidate and candidate.verified and not (summary.proof and summary.proof.commit == candidate.commit):
        summary = replace(summary, tests_passed=None if is_blind else True, proof=None)  # a pass is logged as it lands
    return replace(
        summary,
        diffstat=evidence.get(Label.DIFFSTAT) or (candidate.diffstat if candidate else summary.diffstat),
        extra_files=tuple(evidence.get(Label.OUT_OF_SCOPE, "").splitlines()) or summary.extra_files,
        protected_files=tuple(evidence.get(Label.PROTECTED, "").splitlines()) or summary.protected_files,
    )


def _total(jobs: Iterable[Job]) -> Usage:
    used = [job.usage for job in jobs]
    tokens = [each.tokens for each in used if each.tokens is not None]
    costs = [each.cost_usd for each in used if each.cost_usd is not None]
    return Usage(sum(tokens) if tokens else None, round(sum(costs), 6) if costs else None)
