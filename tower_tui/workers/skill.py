"""Control Tower's `ct-exec` skill: whether an agent has it, and what it needs in order to report outside BAT."""

import json
import os
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

_SKILL = "skills/ct-exec/SKILL.md"

# The skill reports only if all three of the first variables are set. The stand-in helper reads none of them.
HELPER_ENVIRONMENT = {
    "BAT_TOWER_TERMINAL_ID": "tower-tui",
    "BAT_REMOTE_PORT": "0",
    "BAT_REMOTE_TOKEN": "unused",
    "BAT_HELPER_DIR": str(Path(__file__).parent),
}


def claude_home() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def codex_home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")


def claude_settings(project: Path) -> list[dict[str, Any]]:
    """From the weakest to the strongest."""
    files = claude_home() / "settings.json", project / ".claude/settings.json", project / ".claude/settings.local.json"
    return [_read(file, json.loads) for file in files]


def codex_settings(project: Path) -> list[dict[str, Any]]:
    """From the weakest to the strongest."""
    return [_read(folder / "config.toml", tomllib.loads) for folder in (codex_home(), project / ".codex")]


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


def claude_call(project: Path) -> str | None:
    if any((folder / _SKILL).is_file() for folder in (project / ".claude", claude_home())):
        return "/ct-exec"
    enabled = {key: on for layer in claude_settings(project) for key, on in table(layer, "enabledPlugins").items()}
    plugin = _plugin_with_skill(claude_home(), enabled)
    return plugin and f"/{plugin}:ct-exec"


def codex_call(project: Path) -> str | None:
    folders = project / ".agents", project / ".codex", Path.home() / ".agents", codex_home()
    if any((folder / _SKILL).is_file() for folder in folders):
        return "$ct-exec"
    enabled = {
        key: table(plugin).get("enabled", True)
        for layer in codex_settings(project)
        for key, plugin in table(layer, "plugins").items()
    }
    plugin = _plugin_with_skill(codex_home(), enabled)
    return plugin and f"${plugin}:ct-exec"  # the short form does not load a plugin's skill


def _plugin_with_skill(home: Path, enabled: Mapping[str, object]) -> str | None:
    """Plugins are named `plugin@marketplace`, and stay in the cache after they are removed."""
    for plugin, _, marketplace in (key.partition("@") for key, on in enabled.items() if on):
        if any((home / "plugins/cache" / marketplace / plugin).glob(f"*/{_SKILL}")):
            return plugin
    return None
