"""The agents that can be named. Each has a module of the same name in `workers/agents/`."""

AGENTS = (
    "claude",
    "codex",
    "opencode",
    "copilot",
    "gemini",
    "qwen",
)
ANY_ACP_AGENT = "acp"  # the name under which an --acp-cmd is kept; it cannot be chosen
