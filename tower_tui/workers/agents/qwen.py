"""Qwen Code."""

from tower_tui.workers.agents.acp import AcpAgent


class Qwen(AcpAgent):
    agent, title = "qwen", "Qwen Code"
    acp_words = ("--acp",)
    asking_words = ("--approval-mode", "default")
    permission_flags = ("--approval-mode", "-y", "--yolo", "--allowed-tools")
    folder_flag = "--include-directories"
    paying_variables = ("OPENAI_API_KEY", "DASHSCOPE_API_KEY")


AGENT = Qwen
