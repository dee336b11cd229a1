"""GitHub's Copilot CLI."""

from tower_tui.workers.agents.acp import AcpAgent


class Copilot(AcpAgent):
    agent, title = "copilot", "Copilot CLI"
    acp_words = ("--acp",)
    permission_flags = ("--allow-all", "--allow-all-tools", "--allow-all-paths", "--allow-tool", "--yolo")
    paying_variables = ("COPILOT_PROVIDER_API_KEY",)


AGENT = Copilot
