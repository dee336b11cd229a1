"""The agents that can be named. Each has a module of the same name in `workers/agents/`."""

AGENTS = (
    "claude",
    "codex",
)
