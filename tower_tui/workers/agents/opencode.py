"""OpenCode."""

import json
from types import MappingProxyType

from tower_tui.workers.agents.acp import AcpAgent


class OpenCode(AcpAgent):
    agent, title = "opencode", "OpenCode"
    acp_words = ("acp",)
    asking_variables = MappingProxyType(
        {"OPENCODE_PERMISSION": json.dumps(dict.fromkeys(("bash", "edit", "webfetch", "external_directory"), "ask"))}
    )
    has_model_flag = False
    ever_states_cost = True
    paying_variables = ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OPENROUTER_API_KEY")


AGENT = OpenCode
