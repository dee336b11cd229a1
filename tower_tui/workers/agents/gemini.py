"""Gemini CLI."""

from tower_tui.workers.agents.acp import AcpAgent


class Gemini(AcpAgent):
    agent, title = "gemini", "Gemini CLI"
    acp_words = ("--acp",)
    asking_words = ("--approval-mode", "default")
    permission_flags = ("--approval-mode", "-y", "--yolo", "--allowed-tools", "--policy")
    folder_flag = "--include-directories"
    title_is_command = True
    command_seconds = 300
    paying_variables = ("GEMINI_API_KEY", "GOOGLE_API_KEY")


AGENT = Gemini
