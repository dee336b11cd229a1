"""The kinds of value that a setting can take, read alike from a flag and from `tower-tui.toml`."""

import math
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from tower_tui.errors import TowerError
from tower_tui.model.agents import AGENTS
from tower_tui.system.command_chain import split_chain
from tower_tui.system.command_line import split_command


class Form(NamedTuple):
    """The values that a setting may have. `read` takes a flag's text or a TOML value, and may raise ValueError."""

    name: str
    read: Callable[[Any], object]


def one_of(*words: str) -> Form:
    def read(value: Any) -> str:
        for word in words:
            if isinstance(value, str) and value.strip().lower().replace("_", "-") == word.lower():
                return word
        raise ValueError(f"must be one of {', '.join(words)}")

    return Form("|".join(words), read)


def number(name: str, kind: type[int | float], least: float) -> Form:
    def read(value: Any) -> float:
        try:
            parsed = kind(str(value))
        except ValueError:
            parsed = math.nan
        if not least <= parsed < 1e9:
            raise ValueError(f"must be a {'whole ' if kind is int else ''}number, {least:g} or more")
        return parsed

    return Form(name, read)


def _check_not_blank(value: str) -> None:
    if not value.strip():
        raise ValueError("must not be empty")


def text(name: str, check: Callable[[str], object] = _check_not_blank) -> Form:
    def read(value: Any) -> str:
        if not isinstance(value, str):
            raise ValueError("must be text in quotes")
        try:
            check(value)
        except TowerError as error:
            raise ValueError(f"is wrong. {error}".removesuffix(".")) from None
        return value

    return Form(name, read)


def _check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        is_url = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_url = False
    if not is_url:  # the message must not repeat it: it is a secret
        raise ValueError("must be a URL that starts with https:// or http://")


def _read_switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("must be true or false, without quotes")
    return value


def _read_keys(value: Any) -> dict[str, str]:
    if not isinstance(value, dict) or not all(isinstance(key, str) for key in value.values()):
        raise ValueError('must be a table such as [keys] with pause = "x"')
    return value


def _read_list(value: Any) -> tuple[str, ...]:
    """A flag separates the entries with commas."""
    entries = re.split("[,，]", value) if isinstance(value, str) else value
    if not isinstance(entries, list | tuple) or not all(isinstance(entry, str) for entry in entries):
        raise ValueError('must be a list such as ["one", "two"]')
    return tuple(entry.strip() for entry in entries if entry.strip())


def _read_time(value: Any) -> str:
    time = unicodedata.normalize("NFKC", str(value)).strip()  # TOML's own 07:30:00 is read too
    if not (found := re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(:00)?", time)):
        raise ValueError("must be a time of day such as 07:30")
    return f"{found[1]:0>2}:{found[2]}"


def _read_percent(value: Any) -> float:
    with suppress(ValueError):
        if 0 <= (percent := float(unicodedata.normalize("NFKC", str(value)).strip().removesuffix("%"))) < 100:
            return percent
    raise ValueError("must be a percentage from 0 to 99")


PERCENT = Form("PERCENT", _read_percent)
SWITCH = Form("", _read_switch)
TABLE = Form("", _read_keys)
AGENT = one_of(*AGENTS)
GLOBS = Form("GLOB,...", _read_list)
COMMAND = text("CMD", split_command)
CHAIN = text("CMD", split_chain)
COMMANDS = Form("CMD,...", _read_list)
TIME_OF_DAY = Form("HH:MM", _read_time)
URL = text("URL", _check_url)
