"""Which agent takes a ticket while some are at their usage limit, or are held back by `--reserve`."""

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
    """Chooses the ticket's agent, or gives None if the ticket has to wait."""
    own = own_agent(policy, record, job)
    is_by_operator = job is not None and job.by_operator and job.phase is Phase.QUEUED
    if is_by_operator or _has_room(run, own, record):
        return own
    waits_for_its_conversation = job is not None and job.problem == Problem.USAGE_LIMIT and run.limit_on(own)
    if policy.fallback and not waits_for_its_conversation and _has_room(run, policy.fallback, record):
        return policy.fallback
    return None


def _has_room(run: Run, agent: str, record: Record) -> bool:
    """Whether the agent may take the ticket. The reserve does not hold up the merging of finished work."""
    is_reserved = record.merges is None and any(each.agent == agent for each in run.reservations)
    return not (is_reserved or run.limit_on(agent))
