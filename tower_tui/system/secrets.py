"""Blanking the values of secrets in text, before it is stored, shown or sent."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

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

_learnt: set[str] = set()


def blank(text: str) -> str:
    """The text, without the values of this process's secret variables and of those that it has learnt."""
    for secret in sorted(_learnt.union(_secrets_among(os.environ)), key=len, reverse=True):
        text = text.replace(secret, BLANK)
    return text


def learn(values: Iterable[str]) -> None:
    _learnt.update(value for value in values if len(value) >= SHORTEST)


def learn_variables(variables: Mapping[str, str]) -> None:
    learn(_secrets_among(variables))


def learn_env_file(file: Path) -> None:
    """Learns the secrets of a `.env` file. There a value that looks random counts, whatever its name."""
    with suppress(OSError):
        lines = _ENV_LINE.findall(file.read_text(encoding="utf-8-sig", errors="replace"))
        variables = {name: "".join(spellings) for name, *spellings in lines}
        learn_variables(variables)
        learn(filter(_LOOKS_RANDOM.fullmatch, variables.values()))


def _secrets_among(variables: Mapping[str, str]) -> Iterator[str]:
    for name, value in variables.items():
        found = _PASSWORD_IN_URL.findall(value)
        if _SECRET_NAME.search(name) and not _ABOUT_A_SECRET.search(name):
            found += [value, *value.splitlines()]  # a key of many lines may be printed indented
        yield from (each for each in found if len(each) >= SHORTEST and each.lower() not in _ORDINARY_WORDS)
