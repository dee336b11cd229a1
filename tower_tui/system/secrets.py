"""Blanking the values of secrets in text, before it is stored, shown or sent."""

import json
import mmap
import os
import re
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import is_dataclass, replace
from enum import Enum
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote, unquote

T = TypeVar("T")

BLANK = "<secret>"
SHORTEST = 6  # to blank a value such as `1` would leave nothing readable

_SECRET_NAME = re.compile(
    r"TOKEN|SECRET|PASSW(?:OR)?D|PASSPHRASE|CREDENTIAL|APIKEY|(?:^|_)(?:KEY|PASS|PAT|AUTH|DSN|SALT|COOKIE|WEBHOOK)(?:_|$)"
    r"|_PWD$",
    re.IGNORECASE,
)
# The value of such a variable says where a secret is, or how it is used.
_ABOUT_A_SECRET = re.compile(
    r"(?:_(?:FILE|PATH|DIR|SOCK|NAME|USER|USERNAME|TYPE|MODE|METHOD|PROVIDER|HELPER|TOKENS|TTL)|^GIT_CONFIG_KEY_\d+)$",
    re.IGNORECASE,
)
_PASSWORD_IN_URL = re.compile(r"://[^\s/:@]*:([^\s/@]+)@")
_LOOKS_RANDOM = re.compile(r"(?=.*[0-9])(?=.*[A-Za-z])[\w+=.-]{16,}")
_ENV_LINE = re.compile(
    r"""^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|(.*?)(?:[ \t]+#.*)?[ \t]*$)""",
    re.MULTILINE,
)
_ORDINARY_WORDS = frozenset({"password", "secret", "postgres", "example", "default", "enabled", "disabled", "testing"})

_learning = threading.Lock()
_known: tuple[str, ...] = ()  # the longest first, since one may hold another


def blank(text: str) -> str:
    """The text, without the values of this process's secret variables and of those that it has learnt."""
    for secret in _known:
        if secret in text:
            text = text.replace(secret, BLANK)
    return text


def blank_within(value: T) -> T:
    """Blanks every text in a data class, a tuple or a list. What holds no secret is returned as the same object."""
    blanked: Any = value
    if isinstance(value, str):
        blanked = value if isinstance(value, Enum) else blank(value)
    elif type(value) in (tuple, list):
        blanked = type(blanked)(map(blank_within, blanked))
    elif is_dataclass(value) and not isinstance(value, type):
        changes = {name: new for name, old in vars(value).items() if (new := blank_within(old)) is not old}
        blanked = replace(value, **changes) if changes else value
    return value if blanked == value else blanked


def blank_file(file: Path) -> None:
    """Overwrites the secrets in a log with stars, in place, so that its other names and its readers' places hold."""
    with suppress(OSError, ValueError), file.open("r+b") as log, mmap.mmap(log.fileno(), 0) as content:
        for secret in (each.encode("utf-8", "replace") for each in _known):
            at = content.find(secret, 0)
            while at >= 0:
                content[at : at + len(secret)] = b"*" * len(secret)
                at = content.find(secret, at + len(secret))


def learn(values: Iterable[str]) -> None:
    global _known
    with _learning:
        long_enough = (each for value in values for each in _spellings(value) if len(each) >= SHORTEST)
        _known = tuple(sorted({*_known, *long_enough}, key=len, reverse=True))


def learn_variables(variables: Mapping[str, str]) -> None:
    learn(_secrets_among(variables))


def learn_env_file(file: Path) -> None:
    """Learns the secrets of a `.env` file. There a value that looks random counts, whatever its name."""
    with suppress(OSError):
        lines = _ENV_LINE.findall(file.read_text(encoding="utf-8-sig", errors="replace"))
        variables = {name: "".join(spellings) for name, *spellings in lines}
        learn_variables(variables)
        learn(filter(_LOOKS_RANDOM.fullmatch, variables.values()))


def _spellings(value: str) -> set[str]:
    """A test runner quotes a value, an agent's output is JSON, and an address encodes it."""
    quoted = {json.dumps(value)[1:-1], json.dumps(value, ensure_ascii=False)[1:-1], repr(value)[1:-1]}
    return {value, *quoted, quote(value, safe="", errors="replace"), unquote(value)}


def _secrets_among(variables: Mapping[str, str]) -> Iterator[str]:
    for name, value in variables.items():
        found = _PASSWORD_IN_URL.findall(value)
        if _SECRET_NAME.search(name) and not _ABOUT_A_SECRET.search(name):
            found += [value, *value.splitlines()]  # a key of many lines may be printed indented
        yield from (each for each in found if len(each) >= SHORTEST and each.lower() not in _ORDINARY_WORDS)


learn_variables(os.environ)
