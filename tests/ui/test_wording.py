"""Both languages say everything."""

import dataclasses
import importlib
import pkgutil
import re
from collections.abc import Mapping
from enum import Enum
from string import Formatter
from types import NoneType, UnionType
from typing import get_args, get_origin

import pytest

from tower_tui import wording
from tower_tui.model.decision_kinds import Problem
from tower_tui.model.decisions import MENUS
from tower_tui.model.log_entry import Fact, LogEntry
from tower_tui.model.row_status import RowState
from tower_tui.model.run_log import Refusal
from tower_tui.ui.input import keymap
from tower_tui.ui.panes.log_entries import entries
from tower_tui.ui.panes.row_status import LOOKS
from tower_tui.wording import Language, Phrase, controls, history, row_status
from tower_tui.wording.features import Feature
from tower_tui.wording.problems import PROBLEMS

CHINESE = re.compile("[\u4e00-\u9fff]")
SAMPLES = {str: "text", int: 2, float: 1.5, bool: True}


def samples(annotation):
    """Values of that type: every member of an enum, and of a union each alternative."""
    if get_origin(annotation) is UnionType:
        return [value for each in get_args(annotation) for value in samples(each)]
    if get_origin(annotation) is tuple:
        return [(), tuple(samples(get_args(annotation)[0]))]
    if dataclasses.is_dataclass(annotation):
        return list(facts(annotation))
    if issubclass(annotation, Enum):
        return list(annotation)
    return [None] if annotation is NoneType else [True, False] if annotation is bool else [SAMPLES[annotation]]


def facts(kind):
    choices = {field.name: samples(field.type) for field in dataclasses.fields(kind)}
    if "until" in choices:
        choices["until"] = ["2026-03-09T14:00:00+00:00"]
    if "kind" in choices:
        choices["kind"], choices["reason"] = zip(*MENUS, strict=True)
    for index in range(max(map(len, choices.values()), default=1)):
        yield kind(**{name: values[index % len(values)] for name, values in choices.items()})


def phrases_in(value):
    if isinstance(value, Phrase):
        yield value
    elif isinstance(value, Feature):
        yield from phrases_in(vars(value))
    elif isinstance(value, Mapping | tuple | list):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from phrases_in(each)


def fields(text):
    """Leaves out the endings of English plurals, such as `repairs_s`."""
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None and not name.endswith("_s")}


@pytest.mark.parametrize("name", [each.name for each in pkgutil.walk_packages(wording.__path__, "tower_tui.wording.")])
def test_both_languages_have_every_message_with_the_same_fields(name):
    phrases = list(phrases_in(vars(importlib.import_module(name))))
    for phrase in phrases:
        assert phrase.en.strip() and phrase.zh.strip(), phrase
        assert fields(phrase.en) == fields(phrase.zh), phrase
        assert "\ufe0f" not in phrase.en + phrase.zh, phrase
        is_prose = re.search(r"(?<![{\w])[a-z]+ [a-z]+ [a-z]+", phrase.en)
        assert CHINESE.search(phrase.zh) or not is_prose, phrase


def test_every_state_problem_refusal_log_entry_and_key_has_words():
    assert set(row_status.STATES) == set(LOOKS) == set(RowState)
    assert set(PROBLEMS) == set(Problem)
    assert set(history.REFUSALS) == set(Refusal)
    assert set(history.ENTRIES) == set(Fact.by_event.values())
    assert set(controls.LABELS) == set(controls.PURPOSES) == set(keymap.DEFAULTS)


@pytest.mark.parametrize("language", Language)
def test_no_two_states_differ_by_colour_alone(language):
    assert len({language.say(each.label, about="X") for each in row_status.STATES.values()}) == len(RowState)


@pytest.mark.parametrize("language", Language)
def test_every_log_entry_is_worded_whatever_its_fields_hold(language):
    for fact in (fact for kind in Fact.by_event.values() for fact in facts(kind)):
        for entry in list(entries(language, LogEntry(fact, 0)))[:1]:
            assert entry.tag and entry.text and not re.search(r"None|True|False|\(\)|\('", entry.text), entry
