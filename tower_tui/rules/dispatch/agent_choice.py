"""Which agent takes a ticket while some are at their usage limit."""

from tower_tui.model.decision_kinds import Problem
from tower_tui.model.policy import Policy
from tower_tui.model.records import Record
from tower_tui.model.state import Job, Phase, Run


def own_agent(policy: Policy, record: Record, job: Job | None) -> str:
    """A ticket that a limit cut short goes on with the same agent, which has its conversation."""
    if job and job.attempt and job.problem == Problem.USAGE_LIMIT:
        return job.attempt.agent or policy.agent
    return record.agent or policy.agent


def agent_for(run: Run, policy: Policy, record: Record, job: Job | None) -> str | None:
    """None if the ticket has to wait."""
    own = own_agent(policy, record, job)
    if not run.limit_on(own) or (job and job.by_operator and job.phase is Phase.QUEUED):
        return own
    is_cut_short = job is not None and job.problem == Problem.USAGE_LIMIT
    return policy.fallback if policy.fallback and not (is_cut_short or run.limit_on(policy.fallback)) else None
