"""The model's dataclasses as JSON values, and back.

A field that equals its default is left out, so defaults are as much part of the stored format as names are.
"""

from collections.abc import Mapping
from dataclasses import Field, fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from tower_tui.wording import Worded

DAMAGE = (ValueError, TypeError, KeyError, AttributeError)
"""What `decode` raises for a value of the wrong shape."""

_PLAIN = (str, int, float, NoneType)


class Unknown(ValueError):
    """A well-formed name that this release does not have, so a later one must have stored it."""


def encode(value: Any) -> Any:
    if isinstance(value, Worded) and value.zh != value:
        return {"is": "Worded", "en": value, "zh": value.zh}
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, tuple | frozenset):
        return [encode(each) for each in value]
    if isinstance(value, Mapping):
        return {key: encode(each) for key, each in value.items()}
    shape: type = type(value)
    held = ((name, getattr(value, field.name), field.default) for name, field in stored_fields(shape).items())
    return {"is": stored_name(shape)} | {name: encode(each) for name, each, default in held if each != default}


def decode(shape: Any, value: Any) -> Any:
    if type(value) is shape:
        return value
    if isinstance(value, dict) and value.get("is") == "Worded":
        return Worded.of(value["en"], value["zh"])
    origin, parts = get_origin(shape), get_args(shape)
    if origin is UnionType:
        return decode(_member(parts, value), value)
    if origin in (tuple, frozenset) and isinstance(value, list):
        shapes = parts if origin is tuple and parts[-1] is not Ellipsis else parts[:1] * len(value)
        return origin(decode(part, each) for part, each in zip(shapes, value, strict=True))
    if origin is Mapping:
        return {key: decode(parts[1], each) for key, each in value.items()}
    if is_dataclass(shape) and isinstance(shape, type):
        known = stored_fields(shape)
        if unknown := value.keys() - known.keys() - {"is"}:
            raise Unknown(f"the field {stored_name(shape)}.{min(unknown)}")
        held = ((known[name].name, each) for name, each in value.items() if name != "is")
        return shape(**{name: decode(_hints(shape)[name], each) for name, each in held})
    if issubclass(shape, Enum):
        if isinstance(value, str) and value not in shape._value2member_map_:
            raise Unknown(f"the {shape.__name__} `{value}`")
        return shape(value)
    if not isinstance(value, int | float if shape is float else shape):
        raise TypeError(f"expected {shape.__name__}")
    return value


def _member(shapes: tuple[Any, ...], value: Any) -> Any:
    if isinstance(value, dict):
        classes = {stored_name(shape): shape for shape in shapes if is_dataclass(shape) and isinstance(shape, type)}
        if not classes:
            return shapes[0]
        if value["is"] not in classes:
            raise Unknown(f"the kind `{value['is']}`")
        return classes[value["is"]]
    return type(value) if type(value) in shapes else shapes[0]


def stored_name(shape: type) -> str:
    return getattr(shape, "stored_as", shape.__name__)


@cache
def stored_fields(shape: type) -> dict[str, Field[Any]]:
    """Gives a class's fields by the names that they are stored under."""
    return {field.metadata.get("stored_as", field.name): field for field in fields(shape)}


@cache
def _hints(shape: type) -> dict[str, Any]:
    return get_type_hints(shape)
