"""The settings that say what workers run, and what they may do."""

from enum import StrEnum

from tower_tui.model.frozen import frozen


class Permissions(StrEnum):
    WORKSPACE = "workspace"  # edit and commit in its own folder, and run the project's checks
    ASK = "ask"  # nothing without the operator
    AGENT = "agent"  # whatever the agent's own arguments and settings allow
    READ_ONLY = "read-only"  # a reviewer's


@frozen
class WorkerOptions:
    """Each field but the first is the setting of the same name."""

    interactive: bool = False  # workers have a terminal
    worker_cmd: str | None = None
    acp_cmd: str | None = None
    agent: str | None = None
    agent_args: str = ""
    model: str | None = None
    fallback: str | None = None
    permissions: str | None = None
    allow: tuple[str, ...] = ()
    verify_cmd: str | None = None
    setup_cmd: str | None = None
    isolate: bool = False
    unattended: bool = False
    extra_files: str = "ask"
    question_policy: str = "recommended"
    review: bool = False
    review_agent: str | None = None
    review_cmd: str | None = None

    @property
    def reviews(self) -> bool:
        return bool(self.review or self.review_agent or self.review_cmd)
