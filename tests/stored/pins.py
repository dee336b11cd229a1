"""Every name and default that gets stored.

A line in a released format's list is never changed or removed, because stored runs depend on it. To retire one, have
`storage/upgrade.py` rewrite what was stored, and name the line in `upgraded.txt`.
"""

import json
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from pathlib import Path
from typing import get_args, get_type_hints

from tower_tui.engine.settings import FORMS, Settings
from tower_tui.engine.storage import codec
from tower_tui.engine.storage.database import FORMAT
from tower_tui.engine.storage.journal import all_facts
from tower_tui.model.decisions import TERMS
from tower_tui.model.effects import Effect
from tower_tui.model.events import Request
from tower_tui.model.log_entry import Fact
from tower_tui.model.policy import Policy
from tower_tui.model.state import BY_HAND, State

HERE = Path(__file__).parent
LATEST = HERE / f"format-{FORMAT}" / "pins.txt"
REQUIRED = " is required"


def current():
    pins = {f"decision {kind} {reason}" for kind, reason in TERMS} | {f"backend {BY_HAND}"}
    pins |= {f"effect {shape.__name__}" for shape in get_args(Effect)}
    pins |= {f"request {shape.__name__}" for shape in get_args(Request)}
    pins |= {f"Settings.{field.name}{default_of(field)}" for field in fields(Settings)}
    pins |= {
        f"setting {name} {word}" for name, form in FORMS.items() if "|" in form.name for word in form.name.split("|")
    }
    shapes = [State, Policy, Request, *all_facts().values()]
    for shape in shapes:
        if is_dataclass(shape):
            owner = f"log {shape.event}" if issubclass(shape, Fact) else codec.stored_name(shape)
            pins |= {
                owner,
                *(f"{owner}.{name}{default_of(field)}" for name, field in codec.stored_fields(shape).items()),
            }
            inside = [get_type_hints(shape)[field.name] for field in fields(shape)]
        elif isinstance(shape, type) and issubclass(shape, Enum):
            pins |= {f"{shape.__name__} value {member.value}" for member in shape}
            inside = ()
        else:
            inside = get_args(shape)
        shapes += [each for each in inside if each not in shapes]
    return pins


def default_of(field):
    default = field.default if field.default_factory is MISSING else field.default_factory()
    return REQUIRED if default is MISSING else f" = {json.dumps(codec.encode(default))}"


def read(path):
    return set(path.read_text(encoding="utf-8").splitlines())


def pinned(but=None):
    lists = (path for path in HERE.glob("format-*/pins.txt") if path != but)
    return {pin for path in lists for pin in read(path)} - read(HERE / "upgraded.txt")


def breaches(but=None):
    """The changes after which a stored run would be misread."""
    then, now = pinned(but), current()
    upgraded = {pin.split()[0] for pin in read(HERE / "upgraded.txt")}
    with_defaults = {pin.partition(" = ")[0] for pin in now}  # a required field may gain a default
    gone = (pin for pin in then - now if pin.removesuffix(REQUIRED) not in with_defaults)
    required = (pin for pin in now - then if pin.endswith(REQUIRED) and pin.partition(".")[0] in then)
    required = (pin for pin in required if pin.removesuffix(REQUIRED) not in upgraded)
    return sorted([*(f"changed or gone: {pin}" for pin in gone), *(f"needs a default: {pin}" for pin in required)])


def write_latest():
    LATEST.parent.mkdir(exist_ok=True)
    new = current() - pinned(but=LATEST)
    LATEST.write_text("".join(f"{pin}\n" for pin in sorted(new)), encoding="utf-8", newline="\n")
