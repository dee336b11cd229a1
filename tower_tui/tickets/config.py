"""Control Tower's own settings: the global file, then the project's. A bad one is a warning, and is left out."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from tower_tui.model.frozen import frozen
from tower_tui.model.text_normalise import bare
from tower_tui.tickets.files.read import CONFIG_FILE, FOLDER, Unreadable, read_text
from tower_tui.tickets.markdown.yaml_values import BadYaml, canonical, read_values
from tower_tui.wording.messages import about_tickets

_SECTION = "control_tower."
# `key：value` and `key:value`, as people type them, are no mapping to YAML.
_LOOSE_KEY = re.compile(r"(?<![^\r\n])([ \u3000]*+)([A-Za-z][\w-]*+) *+[:：][ \u3000]*")
_BOOLEANS = {"true": "on", "yes": "on", "false": "off", "no": "off"}


@frozen
class Config:
    mode: str | None = None
    prefix: str = ""
    max_retries: int = 3
    question_minutes: int = 30
    auto_close: bool = False
    close_delay: int = 10
    auto_commit: bool = False
    commit_format: str = "chore: {description} ({scope})"
    research_interaction: bool = True
    warnings: tuple[str, ...] = ()


class _Setting(NamedTuple):
    field: str
    expected: str
    read: Callable[[str], object]  # None for a bad value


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
    "research_interaction": _choice("research_interaction", {"on": True, "off": False})._replace(
        expected="true or false"
    ),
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
            warnings.append(about_tickets.FILE_IGNORED(path=path, why=error.problem))
        except BadYaml as error:
            warnings.append(about_tickets.FILE_IGNORED_AT(path=path, line=error.line, why=error.cause))
    return Config(**values, warnings=tuple(warnings))


def is_setting(key: str) -> bool:
    return canonical(key) in _SETTINGS


def _global_file() -> Path:
    usual = Path.home() / ".claude"
    path = Path(os.environ.get("CLAUDE_CONFIG_DIR") or usual) / "control-tower-data" / "config.yaml"
    return path if os.path.lexists(path) else usual / "control-tower-config.yaml"


def _layer(path: Path, warnings: list[str]) -> dict[str, object]:
    values: dict[str, object] = {}
    lines: dict[str, int] = {}
    text = _LOOSE_KEY.sub(lambda key: f"{key[1].replace(chr(0x3000), '  ')}{key[2]}: ", read_text(path))
    # Nested keys come last, so that they outrank flat ones.
    for name, key, line, value in sorted(read_values(text), key=lambda value: value.path.startswith(_SECTION)):
        if not key or (setting := _SETTINGS.get(name.removeprefix(_SECTION))) is None:
            continue
        meaning = None if value is None else setting.read(value)
        if meaning is None:
            warnings.append(about_tickets.LINE_IGNORED(path=path, line=line, key=key, expected=setting.expected))
            continue
        if values.get(setting.field, meaning) != meaning:
            warnings.append(f"{path}:{line}: {key} is also set on line {lines[setting.field]}, which is ignored")
        values[setting.field], lines[setting.field] = meaning, line
    return values
