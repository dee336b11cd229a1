"""Control Tower's `ct-exec` skill: whether an agent has it, and what it needs in order to report outside BAT."""

from collections.abc import Mapping
from pathlib import Path

from tower_tui.workers.agents.settings_files import claude_home, claude_settings, codex_home, codex_settings, table

_SKILL = "skills/ct-exec/SKILL.md"

# The skill reports only if all three of the first variables are set. The stand-in helper reads none of them.
HELPER_ENVIRONMENT = {
    "BAT_TOWER_TERMINAL_ID": "tower-tui",
    "BAT_REMOTE_PORT": "0",
    "BAT_REMOTE_TOKEN": "unused",
    "BAT_HELPER_DIR": str(Path(__file__).parents[1]),
}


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
