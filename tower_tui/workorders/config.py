"""Control Tower's own settings: the global file, then the project's. A bad one is a warning, and is left out."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from tower_tui.rules.prose import bare
from tower_tui.workorders.files import CONFIG_FILE, FOLDER, Unreadable, read_text

_SECTION = "control_tower"
_DEEPEST = 32
# `key：value` and `key:value`, as people type them, are no mapping to YAML.
_LOOSE_KEY = re.compile(r"(?<![^\r\n])([ \u3000]*+)([A-Za-z][\w-]*+) *+[:：][ \u3000]*")
_BOOLEANS = {"true": "on", "yes": "on", "false": "off", "no": "off"}


@dataclass(frozen=True)
class Config:
    mode: str | None = None
    prefix: str = ""
    max_retries: int = 3
    question_minutes: int = 30
    auto_close: bool = False
    close_delay: int = 10
    auto_commit: bool = False
    commit_format: str = "chore: {description} ({scope})"
    warnings: tuple[str, ...] = ()


class _Setting(NamedTuple):
    field: str
    expected: str
    read: Callable[[str], object]  # None for a bad value


class _Written(NamedTuple):
    nested: bool
    line: int
    key: str
    value: str | None  # None for a list or a mapping


class _Refused(Exception):
    """Its arguments are a line number and the cause."""


def _choice(field: str, meanings: dict[str, object]) -> _Setting:
    def read(text: str) -> object:
        word = bare(text).lower()
        return meanings.get(_BOOLEANS.get(word, word))

    return _Setting(field, f"one of {', '.join(meanings)}", read)


def _number(field: str, most: int) -> _Setting:
    def read(text: str) -> int | None:
        digits = bare(text)
        return int(digits) if re.fullmatch("[0-9]{1,9}", digits) and int(digits) <= most else None

    return _Setting(field, f"a whole number from 0 to {most}", read)


def _prefix(text: str) -> str | None:
    if text in ("null", "~"):
        return ""
    letters = bare(text).upper()
    return letters if re.fullmatch("(?:[A-Z]{2,4})?", letters) else None


def _commit_format(text: str) -> str | None:
    return text if text.strip() and not re.search("[{}]", re.sub(r"\{(?:description|scope)\}", "", text)) else None


_SETTINGS = {
    "auto_session": _choice("mode", {mode: mode for mode in ("off", "ask", "on", "yolo")}),
    "project_prefix": _Setting("prefix", "2 to 4 capital letters, or empty", _prefix),
    "yolo_max_retries": _number("max_retries", 10),
    "worker_question_timeout": _number("question_minutes", 120),
    "worker_auto_close": _choice("auto_close", {"off": False, "done": True}),
    "worker_close_delay": _number("close_delay", 300),
    "auto_commit": _choice("auto_commit", {"off": False, "ask": False, "on": True}),
    "auto_commit_format": _Setting("commit_format", "text with only {description} and {scope}", _commit_format),
}


def read_config(root: Path) -> Config:
    values: dict[str, Any] = {}
    warnings: list[str] = []
    for path in (_global_file(), root / FOLDER / CONFIG_FILE):
        if not os.path.lexists(path):
            continue
        try:
            values |= _layer(path, warnings)
        except Unreadable as error:
            warnings.append(f"{path}: {error.problem}. The file is ignored")
        except _Refused as error:
            line, cause = error.args
            warnings.append(f"{path}:{line}: {cause}. The file is ignored")
    return Config(**values, warnings=tuple(warnings))


def is_setting(key: str) -> bool:
    return _canonical(key) in _SETTINGS


def _global_file() -> Path:
    usual = Path.home() / ".claude"
    path = Path(os.environ.get("CLAUDE_CONFIG_DIR") or usual) / "control-tower-data" / "config.yaml"
    return path if os.path.lexists(path) else usual / "control-tower-config.yaml"


def _canonical(key: str) -> str:
    return key.lower().replace("-", "_")


def _layer(path: Path, warnings: list[str]) -> dict[str, object]:
    values: dict[str, object] = {}
    lines: dict[str, int] = {}
    text = _LOOSE_KEY.sub(lambda key: f"{key[1].replace(chr(0x3000), '  ')}{key[2]}: ", read_text(path))
    # Nested keys come last, so that they outrank flat ones.
    for _, line, key, value in sorted(_written(text), key=lambda written: written[:2]):
        if (setting := _SETTINGS.get(_canonical(key))) is None:
            continue
        meaning = None if value is None else setting.read(value)
        if meaning is None:
            warnings.append(f"{path}:{line}: {key} must be {setting.expected}. This line is ignored")
            continue
        if values.get(setting.field, meaning) != meaning:
            warnings.append(f"{path}:{line}: {key} is also set on line {lines[setting.field]}, which is ignored")
        values[setting.field], lines[setting.field] = meaning, line
    return values


def _written(text: str) -> Iterator[_Written]:
    """The keys at the top and under `control-tower`. Events have line numbers, expand nothing and leave `on` a word."""
    trail: list[list[str | None]] = []  # for each open collection, the key whose value comes next
    for event in _events(text):
        line = event.start_mark.line + 1
        if isinstance(event, yaml.AliasEvent):
            raise _Refused(line, "YAML aliases are not allowed; write the value out")
        if isinstance(event, yaml.CollectionEndEvent):
            trail.pop()
            if trail:
                trail[-1].clear()
        elif isinstance(event, yaml.ScalarEvent | yaml.CollectionStartEvent):
            value = event.value if isinstance(event, yaml.ScalarEvent) else None
            if not trail and value != "" and not isinstance(event, yaml.MappingStartEvent):
                raise _Refused(line, "settings are written as `key: value`, one on each line")
            if len(trail) > _DEEPEST:
                raise _Refused(line, f"YAML is nested over the limit of {_DEEPEST} levels")
            if (
                trail
                and trail[-1]
                and [_canonical(str(keys[:1] and keys[0])) for keys in trail[:-1]] in ([], [_SECTION])
            ):
                yield _Written(len(trail) > 1, line, str(trail[-1][0]), value)
            if value is None:
                trail.append([])
            elif trail:
                trail[-1][:] = [] if trail[-1] else [value]


def _events(text: str) -> Iterator[Any]:
    try:
        yield from yaml.parse(text, yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        raise _Refused(
            error.problem_mark.line + 1 if error.problem_mark else 1, f"bad YAML ({error.problem})"
        ) from error
    except yaml.YAMLError as error:
        raise _Refused(1, "bad YAML (it holds a control character)") from error
