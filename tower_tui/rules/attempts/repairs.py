"""Trying a ticket again."""

from collections.abc import Iterable

from tower_tui.model.decision_kinds import Problem
from tower_tui.model.decisions import Evidence
from tower_tui.rules.step_context import StepContext


def try_repair(ctx: StepContext, ticket: str, problem: Problem, evidence: Iterable[Evidence]) -> bool:
    """False if the ticket gets no repair, and the caller is to raise its decision."""
    return False
