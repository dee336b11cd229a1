import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from types import NoneType, UnionType
from typing import get_args, get_origin, get_type_hints

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tower_tui.engine.storage import codec
from tower_tui.model.effects import Effect
from tower_tui.model.events import Request
from tower_tui.model.policy import Policy
from tower_tui.model.state import Attempt, PendingEffect, Run, State

PLAIN = {
    str: st.sampled_from(["", "is", "完成\udcff\0"]),
    int: st.integers(-1, 2),
    float: st.sampled_from([0, 1.5, 1e9 + 1e-6]),
    bool: st.booleans(),
    NoneType: st.none(),
}


def values(shape):
    origin, parts = get_origin(shape), get_args(shape)
    if origin is UnionType:
        return st.one_of(*map(values, parts))
    if origin is Mapping:
        return st.dictionaries(*map(values, parts), max_size=1)
    if origin is tuple and parts[-1] is not Ellipsis:
        return st.tuples(*map(values, parts))
    if origin:
        return st.lists(values(parts[0]), max_size=2).map(origin)
    if is_dataclass(shape):
        return st.builds(shape, **{field.name: values(get_type_hints(shape)[field.name]) for field in fields(shape)})
    return st.sampled_from(shape) if issubclass(shape, Enum) else PLAIN[shape]


@pytest.mark.parametrize(
    ("shape", "member"),
    [(State, State), (Policy, Policy), *((union, each) for union in (Effect, Request) for each in get_args(union))],
    ids=lambda shape: getattr(shape, "__name__", "any"),
)
def test_whatever_is_stored_comes_back_the_same(shape, member):
    @given(values(member))
    @settings(max_examples=30 if member is State else 8)
    def check(value):
        assert codec.decode(shape, json.loads(json.dumps(codec.encode(value)))) == value

    check()


def test_a_field_that_an_earlier_version_did_not_store_takes_its_default():
    assert codec.decode(Attempt, {"key": "a", "backend": "bat", "began": 1}) == Attempt("a", "bat", 1)


@pytest.mark.parametrize(
    ("shape", "value"),
    [
        (Run, []),
        (Run, {"mode": "reckless"}),
        (Run, {"began": "noon"}),
        (Run, {"unmerged": "T0001"}),
        (Run, {"last_intake": ["T0001"]}),
        (Run, {"colour": "red"}),
        (PendingEffect, {"id": 1}),
        (PendingEffect, {"id": 1, "effect": {"is": "Explode"}}),
        (Request, None),
    ],
)
def test_a_value_of_the_wrong_shape_is_damage(shape, value):
    with pytest.raises(codec.DAMAGE):
        codec.decode(shape, value)
