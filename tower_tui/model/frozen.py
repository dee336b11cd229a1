"""`@frozen` is `@dataclass(frozen=True)` without its cost at import.

`dataclass` compiles six methods for each class, which over the model's classes is a quarter of the dashboard's start.
Here five of them are shared, and `__init__` is compiled when the first instance is made. `fields`, `replace` and
`match` work as usual. `__post_init__` is not called.
"""

from copy import copy
from dataclasses import FrozenInstanceError, dataclass, field, fields, make_dataclass
from operator import attrgetter
from typing import Any, NoReturn, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` works one out from the signature
    made: Any = dataclass(cls, init=False, repr=False, eq=False)
    values = attrgetter("__class__", *(each.name for each in fields(made) if each.compare))

    def first_init(self: T, /, *arguments: object, **keywords: object) -> None:
        declared = [(each.name, each.type, copy(each)) for each in fields(made)]
        made.__init__ = vars(make_dataclass(cls.__name__, declared, repr=False, eq=False, frozen=True))["__init__"]
        made.__init__(self, *arguments, **keywords)

    made.__init__ = first_init
    made.__eq__ = lambda self, other: values(self) == values(other) if type(other) is type(self) else NotImplemented
    made.__hash__ = lambda self: hash(values(self))
    made.__repr__ = _describe
    made.__setattr__ = made.__delattr__ = _refuse_change
    return cls


def stored_as(name: str) -> dict[str, str]:
    """Gives the metadata of a field that the journal knows by another name. A class sets the attribute `stored_as`."""
    return {"stored_as": name}


def _describe(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"


def _refuse_change(self: object, name: str, *_: object) -> NoReturn:
    raise FrozenInstanceError(f"cannot change field {name!r}")
