"""Who pays for Claude Code. No credential is read: only whether there is one.

In a terminal Claude Code asks before it lets a key in the environment replace a subscription. Under `-p` it does not.
"""

import os
from pathlib import Path

from tower_tui.wording.messages import about_agents as says
from tower_tui.workers.agents.settings_files import claude_home, claude_settings, claude_state, table

KEY = "ANTHROPIC_API_KEY"

_TITLE = "Claude Code"
# Each of these outranks both the key and the subscription.
_OTHER_PAYERS = (
    *("CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"),
    "ANTHROPIC_AUTH_TOKEN",
)
_REMEMBERED_END = 20  # characters of a key, by which Claude Code remembers the user's answer


def has_subscription() -> bool:
    """Whether the login is a subscription. On macOS it is in the keychain, and a file names only the account."""
    is_logged_in = "oauthAccount" in claude_state() or (claude_home() / ".credentials.json").exists()
    is_console_account = "primaryApiKey" in claude_state()
    return bool(os.environ.get("CLAUDE_CODE_OAUTH_TOKEN")) or (is_logged_in and not is_console_account)


def withholds_key() -> bool:
    key = os.environ.get(KEY, "").strip()
    approved = table(claude_state(), "customApiKeyResponses").get("approved")
    is_approved = isinstance(approved, list) and key[-_REMEMBERED_END:] in approved
    return bool(key) and not is_approved and has_subscription()


def who_pays(project: Path) -> str:
    layers = claude_settings(project)
    from_settings = {name: value for layer in layers for name, value in table(layer, "env").items()}
    given = {name: value for name, value in os.environ.items() if name != KEY or not withholds_key()} | from_settings
    sources = [name for name in (*_OTHER_PAYERS, KEY) if given.get(name) not in (None, "", "0", "false")]
    sources += ["apiKeyHelper" for layer in layers if layer.get("apiKeyHelper")]
    if sources:
        phrase = says.KEY_BEFORE_SUBSCRIPTION if has_subscription() else says.PAID_BY_KEY
        return phrase(agent=_TITLE, source=sources[0])
    if withholds_key():
        return says.KEY_WITHHELD(agent=_TITLE, variable=KEY)
    return says.PAID_BY_SUBSCRIPTION(agent=_TITLE) if has_subscription() else says.PAID_BY_ITS_LOGIN(agent=_TITLE)
