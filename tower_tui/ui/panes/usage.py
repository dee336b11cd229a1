"""Tokens and cost, with what running workers have used so far."""

from dataclasses import replace

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.state import Job
from tower_tui.model.workers import Usage

UNKNOWN = Usage()


def of_job(snapshot: Snapshot, job: Job) -> Usage:
    last = job.attempt
    known = snapshot.backend_status.workers.get(last.key) if last and not last.gone else None
    if last and known and known.usage != UNKNOWN:
        job = replace(job, attempts=(*job.attempts[:-1], replace(last, usage=known.usage)))
    return job.usage


def of_run(snapshot: Snapshot) -> Usage:
    each_job = [of_job(snapshot, job) for job in snapshot.state.jobs.values()]
    tokens = [each.tokens for each in each_job if each.tokens is not None]
    costs = [each.cost_usd for each in each_job if each.cost_usd is not None]
    return Usage(sum(tokens) if tokens else None, sum(costs) if costs else None)
