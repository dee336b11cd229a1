"""A snapshot as its difference from the one before.

A step of a long PLAN then costs an attached screen little, and the parts that have not changed stay the same objects.
"""

from dataclasses import replace
from typing import Any

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.frozen import frozen
from tower_tui.model.plan_view import PlanView
from tower_tui.model.state import State


@frozen
class Patch:
    """New values or patches: by field for a dataclass, by key for a dict, by index for a tuple."""

    parts: dict[Any, Any]


def difference(old: Any, new: Any) -> Any:
    """Gives a `Patch` where `new` has only changed or added to `old`, and else `new` itself."""
    before: dict[Any, Any]
    after: dict[Any, Any]
    if type(old) is not type(new):
        return new
    if isinstance(new, Snapshot | State | PlanView):
        before, after = vars(old), vars(new)
    elif isinstance(new, dict) and list(new)[: len(old)] == list(old):
        before, after = old, new
    elif isinstance(new, tuple) and len(new) >= len(old):
        before, after = dict(enumerate(old)), dict(enumerate(new))
    else:
        return new
    changed = (key for key, value in after.items() if key not in before or _differs(before[key], value))
    return Patch({key: difference(before.get(key), after[key]) for key in changed})


def patched(old: Any, change: Any) -> Any:
    if not isinstance(change, Patch):
        return change
    before = dict(enumerate(old)) if isinstance(old, tuple) else old if isinstance(old, dict) else vars(old)
    parts = {key: patched(before.get(key), part) for key, part in change.parts.items()}
    if isinstance(old, tuple):
        return tuple((before | parts).values())
    return old | parts if isinstance(old, dict) else replace(old, **parts)


def _differs(old: object, new: object) -> bool:
    return old is not new and old != new
