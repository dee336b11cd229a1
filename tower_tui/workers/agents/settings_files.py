"""Reading Claude Code's and Codex's own settings. They are never written."""

import json
import os
import tomllib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any


def claude_home() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def codex_home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")


def claude_settings(project: Path) -> list[dict[str, Any]]:
    """Reads Claude Code's settings files, from the weakest to the strongest."""
    files = claude_home() / "settings.json", project / ".claude/settings.json", project / ".claude/settings.local.json"
    return [_read(file, json.loads) for file in files]


def claude_state() -> dict[str, Any]:
    """Reads the state that Claude Code remembers, such as the folders that the user trusts."""
    return _read(Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home(), ".claude.json"), json.loads)


def codex_settings(project: Path, overrides: Iterable[str] = ()) -> list[dict[str, Any]]:
    """Reads Codex's settings, weakest first. `overrides` are values of `-c`, where a text may lack its quotes."""
    layers = [_read(folder / "config.toml", tomllib.loads) for folder in (codex_home(), project / ".codex")]
    for override in overrides:
        try:
            layers.append(tomllib.loads(override))
        except ValueError:
            key, _, text = override.partition("=")
            layers.append({key: text})
    return layers


def table(settings: Any, *path: str) -> Mapping[str, Any]:
    """The table at a path in a settings file, which is empty if there is anything else there."""
    for name in path:
        settings = settings.get(name) if isinstance(settings, dict) else None
    return settings if isinstance(settings, dict) else {}


def _read(file: Path, parse: Callable[[str], Any]) -> dict[str, Any]:
    """A file that cannot be read is the agent's to complain about."""
    try:
        return dict(table(parse(file.read_text(encoding="utf-8-sig"))))
    except (OSError, ValueError):
        return {}
