"""How a rule says what the options of its decisions do.

A handler stands beside the rule that raises the decision, under `@answers`. It runs once the decision is resolved.
`decision_actions.py` has the usual meaning of the options that several kinds share.
"""

from collections.abc import Callable, Iterable
from itertools import product
from typing import TypeVar

from tower_tui.model import effects
from tower_tui.model.decision_kinds import By, DecisionKind, Reason
from tower_tui.model.decisions import Action, Decision, Option
from tower_tui.model.frozen import frozen
from tower_tui.model.replies import Reply
from tower_tui.model.run_log import Refusal
from tower_tui.rules.step_context import StepContext

T = TypeVar("T")


@frozen
class Choice:
    decision: Decision
    option: Option
    ticket: str  # empty if the decision is about none
    text: str  # the operator's own words

    @property
    def action(self) -> Action:
        return self.option.action

    def about(self, shape: type[T]) -> T:
        """Gives what the rule stored with the decision."""
        about = self.decision.about
        assert isinstance(about, shape), f"decision {self.decision.id} has no {shape.__name__}"
        return about

    def as_reply(self, question: str, now: float) -> Reply:
        """Gives the chosen option, with whatever the operator adds to it, as the answer to a worker's question."""
        letter = None if self.action is Action.FREE_TEXT else self.option.letter
        return Reply(question, By.OPERATOR, letter, " — ".join(filter(None, [self.option.text, self.text])), now)

    def set_status(self, ctx: StepContext, status: str | None, why: effects.Note) -> None:
        """Writes the status into the ticket, with a note that names this decision."""
        decision = (self.decision.id, self.decision.kind.value)
        ctx.enqueue(effects.SetStatus(self.ticket, status, at=ctx.now, why=why, decision=decision, detail=self.text))


Act = Callable[[StepContext, Choice], None]
Objection = Callable[[StepContext, Choice], Refusal | None]


@frozen
class Handler:
    act: Act
    unless: Objection | None  # asked first; if it refuses, the decision stays open


_HANDLERS: dict[tuple[DecisionKind | None, Reason | None, Action | None], Handler] = {}


def answers(
    kind: DecisionKind | None, *actions: Action, reasons: Iterable[Reason] = (), unless: Objection | None = None
) -> Callable[[Act], Act]:
    """Makes a function the handler of these options. A kind, actions or reasons that are left out stand for any."""

    def register(act: Act) -> Act:
        for key in product([kind], tuple(reasons) or [None], actions or [None]):
            assert key not in _HANDLERS, f"{key} has two handlers"
            _HANDLERS[key] = Handler(act, unless)
        return act

    return register


def handler_of(kind: DecisionKind, reason: Reason, action: Action) -> Handler | None:
    """Finds the handler that names the decision most exactly. An option with none only closes its decision."""
    keys = product([kind, None], [reason, None], [action, None])
    return next((_HANDLERS[key] for key in keys if key in _HANDLERS), None)
