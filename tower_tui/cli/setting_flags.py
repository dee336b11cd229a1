"""The flags that stand for settings. A worker's commands have none, and so never import this."""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import fields

from tower_tui.engine.settings import FORMS, Settings, flag_of
from tower_tui.engine.settings_forms import SWITCH, TABLE, Form

RUN_FLAGS = [name for name, form in FORMS.items() if form is not TABLE]


def add_settings(command: argparse.ArgumentParser, names: Iterable[str]) -> None:
    for setting in (each for each in fields(Settings) if each.name in names):
        form, flag, purpose = FORMS[setting.name], flag_of(setting.name), setting.metadata["purpose"]
        if form is SWITCH:
            command.add_argument(flag, action=argparse.BooleanOptionalAction, default=argparse.SUPPRESS, help=purpose)
        else:
            purpose += f" (default: {setting.default})" if setting.default else ""
            command.add_argument(flag, type=_reader(form), metavar=form.name, default=argparse.SUPPRESS, help=purpose)


def _reader(form: Form) -> Callable[[str], object]:
    def read(text: str) -> object:
        try:
            return form.read(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return read
