"""Names a decision's options, and says what each will do as things stand."""

from tower_tui.model.backends import backend_kind
from tower_tui.model.decision_kinds import DecisionKind, Problem, Reason
from tower_tui.model.decisions import Action, Decision, Label, Option
from tower_tui.model.plan_view import PlanView
from tower_tui.model.policy import Policy
from tower_tui.model.state import State
from tower_tui.wording import Language, Phrase
from tower_tui.wording import options as words
from tower_tui.wording.decisions import is_about_the_checkout


def action_name(language: Language, action: Action, kind: DecisionKind, reason: Reason) -> str:
    particular = words.PARTICULAR_NAMES
    return language.say(particular.get((reason, action)) or particular.get((kind, action)) or words.NAMES[action])


def option_name(language: Language, decision: Decision, option: Option) -> str:
    """Gives the one name that an option has everywhere. A worker's own option keeps the worker's words."""
    return option.text or action_name(language, option.action, decision.kind, decision.reason)


def option_effect(
    language: Language, decision: Decision, option: Option, state: State, view: PlanView, policy: Policy
) -> str:
    """Is empty for an answer to a question, whose name says it all."""
    phrase = _by_circumstance(decision, option.action, state, view, policy) or _by_table(decision, option.action)
    if phrase is None:
        return ""
    tickets = tickets_concerned(decision)
    return language.say(
        phrase,
        ticket=tickets[0] if len(tickets) == 1 else words.A_TICKET,
        plan=view.plan.id,
        target=fact(decision, Label.TARGET).partition(" ")[0] or state.run.target or words.THE_TARGET,
    )


def tickets_concerned(decision: Decision) -> tuple[str, ...]:
    return (decision.ticket,) if decision.ticket else decision.candidates


def fact(decision: Decision, label: Label) -> str:
    return "\n".join(each.text for each in decision.evidence if each.label is label)


def _by_table(decision: Decision, action: Action) -> Phrase | None:
    particular = words.PARTICULAR_EFFECTS
    return (
        particular.get((decision.reason, action))
        or particular.get((decision.kind, action))
        or words.EFFECTS.get(action)
    )


def _by_circumstance(decision: Decision, action: Action, state: State, view: PlanView, policy: Policy) -> Phrase | None:
    match action:
        case Action.ACCEPT_DONE if any(_is_isolated(state, view, each) for each in tickets_concerned(decision)):
            return words.ACCEPT_AND_MERGE
        case Action.END_AND_RENEW if backend_kind(policy.backend).is_host:
            return words.END_IN_BAT
        case Action.REVALIDATE if decision.problem is Problem.UNCOMMITTED:
            return words.COMMIT_IT
        case Action.FAST_FORWARD if decision.problem is Problem.TESTS_SWITCHED_OFF:
            return words.MERGE_SWITCHED_OFF
        case Action.NOT_NOW if is_about_the_checkout(decision, state.jobs.get(decision.ticket or "")):
            return words.NOT_NOW_IN_PLACE
    return None


def _is_isolated(state: State, view: PlanView, ticket: str) -> bool:
    job = state.jobs.get(ticket)
    if job and job.attempt:
        return bool(job.attempt.target or job.merge_ticket_for)
    return ticket in view.records and view.records[ticket].isolated
