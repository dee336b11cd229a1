"""A question that the tower puts to its operator, and what follows from its row in `decision_table.py`."""

from collections.abc import Collection
from string import ascii_uppercase

from tower_tui.model.decision_kinds import About, AboutQuestion, DecisionKind, Problem, Reason
from tower_tui.model.decision_kinds import Action as Action
from tower_tui.model.decision_kinds import Label as Label
from tower_tui.model.decision_table import LOSS_REASONS as LOSS_REASONS
from tower_tui.model.decision_table import MENUS as MENUS
from tower_tui.model.decision_table import TABLE_REASONS as TABLE_REASONS
from tower_tui.model.decision_table import TERMS as TERMS
from tower_tui.model.decision_table import UNCLEAR_REPORT_REASONS as UNCLEAR_REPORT_REASONS
from tower_tui.model.decision_table import Ends as Ends
from tower_tui.model.decision_table import Holds, Terms
from tower_tui.model.decision_table import Option as Option
from tower_tui.model.frozen import frozen
from tower_tui.model.policy import Policy


@frozen
class Evidence:
    """One fact in a dialog. The screen words the label; the text comes from a worker, a file or git."""

    label: Label
    text: str


@frozen
class Decision:
    """`kind` and `reason` are listed in `TERMS`."""

    id: str
    kind: DecisionKind
    reason: Reason
    ticket: str | None
    options: tuple[Option, ...]
    evidence: tuple[Evidence, ...]
    raised: float
    topic: str = ""  # only tells apart two causes of one kind and ticket
    parked: bool = False  # kept for later: it was answered "not now", or is only noted
    candidates: tuple[str, ...] = ()  # the tickets that "accept" may apply to, if `ticket` is None
    problem: Problem | None = None  # where one reason covers several
    about: About | None = None

    @property
    def terms(self) -> Terms:
        return TERMS[self.kind, self.reason]

    @property
    def text(self) -> str:
        return "\n".join(f"{fact.label}: {fact.text}" for fact in self.evidence)

    @property
    def phone_options(self) -> tuple[Option, ...]:
        if isinstance(self.about, AboutQuestion) and self.about.needs_operator:
            return ()  # to answer it is to give a permission
        return tuple(option for option in self.options if option.action in self.terms.by_phone)

    def option(self, letter: str) -> Option | None:
        return next((option for option in self.options if option.letter == letter), None)


def subject(kind: DecisionKind, reason: Reason, ticket: str | None) -> str:
    """Names a decision for scripts, as in `E not-green T0042`."""
    return " ".join(dict.fromkeys(filter(None, [kind.value, reason.value, ticket])))


def menu(
    kind: DecisionKind, reason: Reason, offering: Collection[Action] = (), without: Collection[Action] = ()
) -> tuple[Option, ...]:
    """Gives the row's options, with those of its extra ones that `offering` names."""
    terms = TERMS[kind, reason]
    usual = {letter: action for letter, action in zip(ascii_uppercase, terms.options, strict=False) if action}
    extra = {option.letter: option.action for option in terms.extra if option.action in offering}
    return tuple(Option(letter, action) for letter, action in sorted((usual | extra).items()) if action not in without)


def pauses(decision: Decision, policy: Policy) -> bool:
    """Whether the whole run waits for the decision."""
    holds = decision.terms.holds
    if Holds.RUN_IF_ATTENDED in holds:
        return not (policy.nobody_watches or decision.parked)
    if Holds.RUN_UNLESS_CONTAINED in holds:
        would_meet_every_ticket = decision.problem == Problem.USAGE_LIMIT
        return would_meet_every_ticket or not policy.contains_failures
    return Holds.RUN in holds


def holds_ticket(decision: Decision) -> bool:
    """Whether, at the least, its own ticket and that ticket's dependants wait for the decision."""
    return Holds.TICKET in decision.terms.holds and not is_only_noted(decision)


def holds_launches(decision: Decision) -> bool:
    return Holds.LAUNCHES in decision.terms.holds


def is_only_noted(decision: Decision) -> bool:
    """Whether the decision is kept for later, and nothing waits for it."""
    return decision.parked and decision.terms.may_be_noted
