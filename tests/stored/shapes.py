"""Every name that can get into the journal or the inbox."""

from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from typing import get_args, get_type_hints

from tower_tui.model.events import Request
from tower_tui.model.policy import Policy
from tower_tui.model.run_log import LogKind
from tower_tui.model.state import State


def stored_names():
    """`Class.field` or `Enum.value`. A field that a stored value cannot leave out ends in `!`."""
    names, shapes = set(), [State, Policy, Request, LogKind]
    for shape in shapes:
        if is_dataclass(shape):
            for field in fields(shape):
                is_needed = field.default is MISSING and field.default_factory is MISSING
                names.add(f"{shape.__name__}.{field.name}{'!' * is_needed}")
            inside = get_type_hints(shape).values()
        elif isinstance(shape, type) and issubclass(shape, Enum):
            names.update(f"{shape.__name__}.{member.value}" for member in shape)
            inside = ()
        else:
            inside = get_args(shape)
        shapes += [each for each in inside if each not in shapes]
    return names
