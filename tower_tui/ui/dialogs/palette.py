"""Textual's command palette, in the style of the dialogs."""

from textual.command import CommandPalette

from tower_tui.ui.themes import STYLES


class Palette(CommandPalette):
    CSS_PATH = STYLES / "dialogs.tcss"
