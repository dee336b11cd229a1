"""The model's dataclasses as JSON values, and back.

A field that equals its default is left out, so defaults are as much part of the stored format as names are.
"""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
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
    defaults = _defaults(shape)
    held = ((name, getattr(value, name)) for name in defaults)
    return {"is": shape.__name__} | {name: encode(each) for name, each in held if each != defaults[name]}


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
        if unknown := value.keys() - _defaults(shape).keys() - {"is"}:
            raise Unknown(f"the field {shape.__name__}.{min(unknown)}")
        return shape(**{name: decode(_hints(shape)[name], each) for name, each in value.items() if name != "is"})
    if issubclass(shape, Enum):
        if isinstance(value, str) and value not in shape._value2member_map_:
            raise Unknown(f"the {shape.__name__} `{value}`")
        return shape(value)
    if not isinstance(value, int | float if shape is float else shape):
        raise TypeError(f"expected {shape.__name__}")
    return value


def _member(shapes: tuple[Any, ...], value: Any) -> Any:
    if isinstance(value, dict):
        classes = {shape.__name__: shape for shape in shapes if is_dataclass(shape) and isinstance(shape, type)}
        if not classes:
            return shapes[0]
        if value["is"] not in classes:
            raise Unknown(f"the kind `{value['is']}`")
        return classes[value["is"]]
    return type(value) if type(value) in shapes else shapes[0]


@cache
def _defaults(shape: type) -> dict[str, object]:
    return {field.name: field.default for field in fields(shape)}


@cache
def _hints(shape: type) -> dict[str, Any]:
    return get_type_hints(shape)
