"""Both languages say everything."""

import importlib
import pkgutil
import re
from collections.abc import Mapping
from string import Formatter

import pytest

from tower_tui.model.log_entry import LogEntry
from tower_tui.model.row_status import RowState
from tower_tui.model.run_log import LogKind, Refusal
from tower_tui.ui import wording
from tower_tui.ui.input import keymap
from tower_tui.ui.panes.log_entries import entries
from tower_tui.ui.panes.row_status import LOOKS
from tower_tui.ui.text.translator import Translator
from tower_tui.ui.wording import Language, Phrase, controls, history, row_status

CHINESE = re.compile("[\u4e00-\u9fff]")
DECISION = {"id": "7", "kind": "C", "reason": "suggestion", "ticket": "T0001"}
DATA = {
    LogKind.STARTED: {"plan": "PLAN-001", "mode": "yolo"},
    LogKind.YOLO_BEGAN: {"plan": "PLAN-001"},
    LogKind.MODE_CHANGED: {"mode": "ask"},
    LogKind.COUNTDOWN: {"ticket": "T0001", "row": 1, "seconds": 1.5},
    LogKind.DISPATCHED: {"ticket": "T0001", "row": None, "by": "operator"},
    LogKind.COMMAND: {"ticket": "T0001"},
    LogKind.TAKEN_IN: {"ticket": "T0001", "status": "DONE", "cue": "grace", "notes": ""},
    LogKind.PREFIX_MISSING: {"reported": "T0001", "ticket": "CP-T0001"},
    LogKind.IGNORED: {"text": "hello"},
    LogKind.DECISION: {**DECISION, "ticket": None, "options": ["A"], "text": ""},
    LogKind.RESOLVED: {**DECISION, "option": "C", "action": "ignore", "by": "operator"},
    LogKind.WITHDRAWN: DECISION,
    LogKind.RENEWED: {"ticket": "T0001", "count": 2, "by": "tower"},
    LogKind.WAITING: {"ticket": "T0001", "reason": "permission", "title": "", "words": ""},
    LogKind.ANSWERED: {"ticket": "T0001", "question": "Q-1", "asked": "Which?", "answer": "A", "by": "tower"},
    LogKind.MERGE_ORDERED: {"ticket": "T0001", "merge_ticket": "T0009", "mode": "conflict"},
    LogKind.MERGED: {"ticket": "T0001", "commit": "a" * 40, "target": "main", "by": "tower"},
    LogKind.WORKTREE_KEPT: {"ticket": "T0001", "path": "somewhere"},
    LogKind.INTERRUPTED: {"hold": "stopped", "put_aside": ["T0001"]},
    LogKind.RESUMED: {},
    LogKind.TABLE_WRITTEN: {"plan": "PLAN-001"},
    LogKind.PLAN_OPENED: {"plan": "PLAN-002", "ticket": "T0001"},
    LogKind.PLAN_COMPLETE: {"plan": "PLAN-001"},
    LogKind.PLAN_CLOSED: {"plan": "PLAN-001"},
    LogKind.REFUSED: {"reason": "under-way", "about": "T0001"},
    LogKind.ERROR: {"ticket": None, "text": "disk full"},
}


def phrases_in(value):
    if isinstance(value, Phrase):
        yield value
    elif isinstance(value, Mapping | tuple | list):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from phrases_in(each)


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


@pytest.mark.parametrize("name", [module.name for module in pkgutil.iter_modules(wording.__path__)])
def test_both_languages_have_every_message_with_the_same_fields(name):
    phrases = list(phrases_in(vars(importlib.import_module(f"{wording.__name__}.{name}"))))
    assert phrases
    for phrase in phrases:
        assert phrase.en.strip() and phrase.zh.strip(), phrase
        assert fields(phrase.en) == fields(phrase.zh), phrase
        assert "\ufe0f" not in phrase.en + phrase.zh, phrase
        is_prose = re.search(r"(?<![{\w])[a-z]+ [a-z]+ [a-z]+", phrase.en)
        assert CHINESE.search(phrase.zh) or not is_prose, phrase


def test_every_place_refusal_and_key_has_words():
    assert set(row_status.PLACES) == set(row_status.REASONS) == set(LOOKS) == set(RowState)
    assert set(history.REFUSALS) == set(Refusal)
    assert set(controls.LABELS) == set(controls.PURPOSES) == set(keymap.DEFAULTS)


@pytest.mark.parametrize("language", Language)
def test_no_two_places_differ_by_colour_alone(language):
    assert len({language.say(phrase, about="X") for phrase in row_status.PLACES.values()}) == len(RowState)


@pytest.mark.parametrize("language", Language)
def test_every_happening_is_worded(language):
    for what in LogKind:
        (entry,) = entries(Translator(language, keymap.DEFAULTS), LogEntry(what, 0, DATA[what]))
        assert entry.tag and entry.text and "None" not in entry.text, entry
