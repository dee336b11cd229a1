"""One file for each feature that brings decisions, options, evidence or log entries of its own.

Each file sets `WORDING` to a `Feature`, and is found by being in this folder. The dialog, `status`, the report and
alerts all take their words from it.
"""

from collections.abc import Callable, Mapping
from dataclasses import field
from enum import Enum, auto
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, NamedTuple, TypeVar

from tower_tui.model.decision_kinds import DecisionKind, Problem, Reason
from tower_tui.model.decisions import Action, Label
from tower_tui.model.frozen import frozen
from tower_tui.model.log_entry import Fact
from tower_tui.model.row_status import RowState
from tower_tui.model.run_log import Refusal
from tower_tui.wording import Phrase

Key = TypeVar("Key")
Value = TypeVar("Value")


class Tone(Enum):
    PLAIN = auto()
    BUSY = auto()
    GOOD = auto()
    WARN = auto()
    BAD = auto()


class LogLine(NamedTuple):
    """How one kind of log entry reads. The sentence is filled from the fact's fields, and then from `values`."""

    tag: Phrase  # one word, for the history's second column
    sentence: Phrase
    tone: Tone = Tone.PLAIN
    values: Callable[[Any], Mapping[str, object]] = lambda fact: {}  # each may be text, a phrase or a message
    in_the_morning: bool = False  # also listed in the review and the report, under its ticket if it has one


@frozen
class Feature:
    # A decision or a problem has a name, short enough for a row, and a sentence that says what is wrong.
    decisions: Mapping[tuple[DecisionKind, Reason], tuple[Phrase, Phrase]] = field(default_factory=dict)
    problems: Mapping[Problem, tuple[Phrase, Phrase]] = field(default_factory=dict)
    # An option has a name, and a sentence that says what it does, which may hold {ticket}, {plan} and {target}.
    options: Mapping[Action, tuple[Phrase, Phrase]] = field(default_factory=dict)
    # These outrank `options`, for an action that means something particular in decisions of one reason or kind.
    particular_options: Mapping[tuple[DecisionKind | Reason, Action], tuple[Phrase, Phrase]] = field(
        default_factory=dict
    )
    labels: Mapping[Label, Phrase] = field(default_factory=dict)  # of evidence that fits on a line or two
    quoted_labels: Mapping[Label, Phrase] = field(default_factory=dict)  # of evidence that needs the whole width
    log: Mapping[type[Fact], LogLine] = field(default_factory=dict)
    refusals: Mapping[Refusal, Phrase] = field(default_factory=dict)  # may hold {about}
    # A row's state has a few words for the table, and a sentence for the selected row. Both may hold {about}.
    states: Mapping[RowState, tuple[Phrase, Phrase]] = field(default_factory=dict)


def from_features(table: Callable[[Feature], Mapping[Key, Value]]) -> dict[Key, Value]:
    """Gathers one of the tables from all features."""
    return {key: value for feature in _features() for key, value in table(feature).items()}


@cache
def _features() -> list[Feature]:
    return [import_module(f"{__name__}.{module.name}").WORDING for module in iter_modules(__path__)]
