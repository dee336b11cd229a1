"""Sorts a review by risk. The screen, `report` and its JSON all keep this order."""

from tower_tui.engine.review.summary import PlanReview, TicketSummary
from tower_tui.model.decision_kinds import AboutAssumption, DecisionKind
from tower_tui.model.decisions import Decision, is_only_noted
from tower_tui.model.frozen import frozen


@frozen
class Morning:
    """Each row of the table is in just one of the three lists of tickets."""

    needs_you: tuple[Decision, ...]
    assumptions: tuple[Decision, ...]  # those that the operator has neither confirmed nor overruled
    changed_expectations: tuple[TicketSummary, ...]
    unproved: tuple[TicketSummary, ...]
    the_rest: tuple[TicketSummary, ...]
    dropped: tuple[TicketSummary, ...]  # those with no risk that are in no row
    can_wait: tuple[Decision, ...]


def by_risk(review: PlanReview) -> Morning:
    return Morning(
        needs_you=tuple(each for each in review.decisions if not (_can_wait(each) or assumption_of(each))),
        assumptions=tuple(filter(assumption_of, review.decisions)),
        changed_expectations=tuple(filter(_changed_expectations, review.tickets)),
        unproved=tuple(each for each in review.tickets if _is_unproved(each) and not _changed_expectations(each)),
        the_rest=tuple(each for each in review.rows if not _is_risky(each)),
        dropped=tuple(each for each in review.dropped if not _is_risky(each)),
        can_wait=tuple(filter(_can_wait, review.decisions)),
    )


def assumption_of(decision: Decision) -> AboutAssumption | None:
    return decision.about if isinstance(decision.about, AboutAssumption) else None


def _can_wait(decision: Decision) -> bool:
    is_suggestion = is_only_noted(decision) and not assumption_of(decision)
    return is_suggestion or decision.kind is DecisionKind.CLOSE_PLAN


def _is_risky(summary: TicketSummary) -> bool:
    return _changed_expectations(summary) or _is_unproved(summary)


def _changed_expectations(summary: TicketSummary) -> bool:
    return any(
        each.changed_expectations or each.removed_as_asked or each.switched_off for each in summary.landed_proofs
    )


def _is_unproved(summary: TicketSummary) -> bool:
    """The middle of a batch is not among these: the tests passed on the target with it."""
    if not summary.has_landed or summary.changed_nothing:
        return False
    landed = summary.as_landed
    return not (landed.tests_passed or landed.tested_with)
