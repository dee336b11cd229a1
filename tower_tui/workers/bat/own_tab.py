"""The BAT tab that the tower runs in, as its environment describes it."""

import json
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import field
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.model.frozen import frozen

_OUTSIDE = "Run tower-tui in a tab of Better Agent Terminal, or choose another --backend."
_NO_SERVER = "BAT sets it only while its remote server runs: start that in BAT's settings, then open a new tab."
_NEEDED = {
    "BAT_SESSION": ("1", _OUTSIDE),
    "BAT_TERMINAL_ID": (r"[A-Za-z0-9._-]+", _OUTSIDE),
    "BAT_WORKSPACE_ID": (r".*", "BAT sets it in every tab, though it may be empty: open a new tab."),
    "BAT_REMOTE_PORT": (r"[1-9][0-9]{0,4}", _NO_SERVER),
    "BAT_REMOTE_TOKEN": (r"[!-~]+", _NO_SERVER),
}
WORKER_MARK = "BAT_TOWER_TERMINAL_ID"
VARIABLES = (WORKER_MARK, *_NEEDED)


def problem_with(name: str, env: Mapping[str, str]) -> str | None:
    """Says why this variable keeps the tab from being a tower. It never quotes the value."""
    value = env.get(name)
    if name == WORKER_MARK:
        return f"{name} is set, so this is a worker's tab. Run tower-tui in a plain BAT tab." if value else None
    if value is None and sys.platform == "win32":
        value = ""  # Windows shells treat an empty variable and an unset one alike
    pattern, fix = _NEEDED[name]
    if value is not None and re.fullmatch(pattern, value) and (name != "BAT_REMOTE_PORT" or int(value) < 2**16):
        return None
    return f"{name} {'does not hold a value that BAT gives it' if value else 'is not set'}. {fix}"


def certificate_file(env: Mapping[str, str]) -> Path:
    """Finds the server's certificate where BAT's own helpers look, in their order."""
    if named := env.get("BAT_SERVER_CERT_PATH"):
        return Path(named)
    data = Path(env.get("BAT_USER_DATA", ""))
    if not data.is_absolute():
        suffix = f"-runtime-{runtime}" if (runtime := env.get("BAT_RUNTIME")) else ""
        data = _application_data(env) / f"BetterAgentTerminal{suffix}"
    return data / "server-cert.json"


def _application_data(env: Mapping[str, str]) -> Path:
    if os.name == "nt":
        return Path(env.get("APPDATA") or Path.home() / "AppData" / "Roaming")
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support"
    return Path(env.get("XDG_CONFIG_HOME") or Path.home() / ".config")


def read_fingerprint(file: Path) -> bytes:
    """The SHA-256 of BAT's certificate. The file also holds the private key, so no error quotes it."""
    try:
        return bytes.fromhex(json.loads(file.read_bytes())["fingerprint"].replace(":", ""))
    except OSError as error:
        cause = error.strerror
    except (ValueError, LookupError, TypeError, AttributeError):
        cause = "it holds no fingerprint"
    raise TowerError(
        f"Cannot read BAT's certificate file {file}: {cause}. Point BAT_SERVER_CERT_PATH at BAT's server-cert.json."
    )


@frozen
class OwnTab:
    id: str
    workspace: str
    port: int
    certificate: Path
    token: str = field(repr=False)

    @classmethod
    def of(cls, env: Mapping[str, str]) -> "OwnTab":
        for name in VARIABLES:
            if problem := problem_with(name, env):
                raise TowerError(problem)
        return cls(
            id=env["BAT_TERMINAL_ID"],
            workspace=env.get("BAT_WORKSPACE_ID", ""),
            port=int(env["BAT_REMOTE_PORT"]),
            certificate=certificate_file(env),
            token=env["BAT_REMOTE_TOKEN"],
        )
