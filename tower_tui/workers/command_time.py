"""How long a worker's command may take before its agent cuts it off."""

import math
import os

VARIABLE = "TOWER_COMMAND_SECONDS"

_CLAUDE_COMMAND_MS = 120_000  # unless BASH_DEFAULT_TIMEOUT_MS says otherwise
_SHARE = 0.9


def seconds_for_one_call() -> float:
    """A command that waits ends after this long, and says to run it again. A --worker-cmd may be Claude Code too."""
    if os.environ.get("CLAUDECODE"):
        limit = os.environ.get("BASH_DEFAULT_TIMEOUT_MS", "")
        return (int(limit) if limit.isdecimal() else _CLAUDE_COMMAND_MS) / 1000 * _SHARE
    limit = os.environ.get(VARIABLE, "")
    return int(limit) * _SHARE if limit.isdecimal() else math.inf
