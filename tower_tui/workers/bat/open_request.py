"""What BAT is told when it is to open a worker's tab."""

from tower_tui.errors import TowerError
from tower_tui.model.ids import is_ticket
from tower_tui.model.modes import Mode
from tower_tui.wording.messages import about_agents as says
from tower_tui.workers.agents.known import agent_class
from tower_tui.workers.backend import LaunchRequest
from tower_tui.workers.bat import protocol
from tower_tui.workers.bat.features import Features
from tower_tui.workers.bat.own_tab import WORKER_MARK, OwnTab
from tower_tui.workers.bat.protocol import Json
from tower_tui.workers.bat.tab_poller import tab_id

_DEFAULT_AGENT = "claude"  # BAT's own default


def shell_command(agent: str | None, ticket: str) -> str:
    """Gives the command that starts the agent in a BAT that can only type into a shell."""
    known = agent_class(agent or _DEFAULT_AGENT)
    if not (known and known.typed_in_bat):
        raise TowerError(says.NOT_IN_BAT(agent=agent))
    return known.typed_in_bat.format(ticket=ticket)


def asks_for_worktree(order: LaunchRequest) -> bool:
    return order.isolated and not order.worktree_env


def creation(
    order: LaunchRequest, own_tab: OwnTab, features: Features, agent: str | None, may_ask_user: bool
) -> tuple[str, Json]:
    """The channel and its arguments. BAT takes no model, and cannot continue a conversation."""
    ticket = order.worker.ticket
    if not is_ticket(ticket):
        raise TowerError(f"{ticket!r} is not a ticket ID that BAT can run. Name the ticket like T0042 or CP-T0042.")
    # MSYS_NO_PATHCONV keeps Git Bash from taking `/ct-exec` for a path.
    env = {"MSYS_NO_PATHCONV": "1", WORKER_MARK: own_tab.id, "CT_MODE": order.mode, **order.worktree_env}
    if order.mode == Mode.YOLO or not may_ask_user:
        env["CT_INTERACTIVE"] = "0"
    request: Json = {"id": tab_id(order.worker.attempt), "cwd": str(order.cwd), "customEnv": env}
    if own_tab.workspace:
        request["workspaceId"] = own_tab.workspace
    if asks_for_worktree(order):
        if not features.queries:
            raise TowerError(f"This BAT is too old to give {ticket} a worktree. Update BAT, or do not isolate it.")
        request["isolation"] = "worktree"
    command = shell_command(agent, ticket)
    if not features.has(protocol.CREATE_AGENT):
        return protocol.CREATE_RAW, request | {"command": command}
    skill = {"agent": f"{agent}-cli" if agent else "default", "skill": "ct-exec", "workorder": ticket}
    return protocol.CREATE_AGENT, request | skill | {"reportLanding": True}
