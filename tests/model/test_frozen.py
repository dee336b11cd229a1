import pickle
from dataclasses import FrozenInstanceError, field, replace

import pytest

from tower_tui.model.frozen import frozen


@frozen
class Point:
    x: int
    tags: dict = field(default_factory=dict, compare=False)


@frozen
class Labelled(Point):
    label: str = ""


def test_it_behaves_as_a_frozen_dataclass():
    point = Point(1)
    assert point == Point(x=1, tags={"a": 1}) != Point(2) and hash(point) == hash(Point(1))
    assert (repr(point), replace(point, x=3).x) == ("Point(x=1, tags={})", 3)
    assert point.tags is not Point(1).tags and pickle.loads(pickle.dumps(point)) == point
    with pytest.raises(FrozenInstanceError):
        point.x = 2
    with pytest.raises(TypeError):
        Point()


def test_a_subclass_has_its_own_fields_and_is_never_equal_to_its_base():
    assert Labelled(1, label="a").label == "a" and Labelled(1) != Point(1)
