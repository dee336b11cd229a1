import re
from pathlib import Path

from tower_tui.cli import plain_words
from tower_tui.model import merge_log, run_log
from tower_tui.model.decision_kinds import DecisionKind, Problem, Reason
from tower_tui.model.log_entry import Fact


def test_every_reason_problem_and_change_has_words():
    assert set(plain_words.REASONS) == set(Reason)
    assert set(plain_words.PROBLEMS) == set(Problem)
    assert set(plain_words.CHANGES) == set(run_log.RowChange)


def test_the_manual_names_every_event_kind_and_reason():
    manual = (Path(__file__).parents[2] / "docs" / "scripting.md").read_text(encoding="utf-8")
    assert merge_log.Merged.event in Fact.by_event
    assert {*Fact.by_event, *DecisionKind, *Reason, *Problem} <= set(re.findall(r"`([\w-]+)`", manual))
