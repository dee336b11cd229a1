"""The two themes, and the tones that text takes in any theme."""

from importlib import import_module
from pathlib import Path

from textual.theme import BUILTIN_THEMES, Theme

from tower_tui.errors import TowerError

STYLES = Path(import_module("tower_tui_styles").__path__[0])

GOOD = "$text-success"
BUSY = "$text-primary"
WARN = "$text-warning"
BAD = "$text-error"
MUTED = "$foreground 65%"
FAINT = "$foreground 25%"
KEY = "bold $text-accent"

# The greys are faint enough in hue to stay grey in a terminal with 256 colours.
DARK = Theme(
    "dark",
    primary="#5b9df9",
    secondary="#8b7cf6",
    accent="#3fc1c9",
    success="#46c077",
    warning="#f0b232",
    error="#f2555a",
    foreground="#dcdfe4",
    background="#15171b",
    surface="#1d2026",
    panel="#282c35",
)
LIGHT = Theme(
    "light",
    primary="#1f6feb",
    secondary="#6e56cf",
    accent="#0e8a94",
    success="#1f9d4d",
    warning="#d98e04",
    error="#d92d38",
    foreground="#25282e",
    background="#fbfbfb",
    surface="#f2f3f4",
    panel="#e3e5e9",
    dark=False,
)


def theme_named(name: str | None) -> str:
    known = [DARK.name, LIGHT.name, *sorted(BUILTIN_THEMES)]
    if name is not None and name not in known:
        raise TowerError(f"There is no theme {name!r}. Choose one of: {', '.join(known)}.")
    return name or DARK.name
