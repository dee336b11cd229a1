"""What the tower remembers about merges. Names, fields and defaults are part of the journal's format."""

from dataclasses import dataclass
from enum import StrEnum

from tower_tui.model.decision_kinds import Reason
from tower_tui.model.git_facts import Candidate


class Stage(StrEnum):
    WAITING = "waiting"  # for the integration worktree
    REVIEWING = "reviewing"  # a reviewer has it
    WORKING = "working"  # git or the verify command is at it
    DELEGATED = "delegated"  # to a merge ticket
    ASKING = "asking"  # breakpoint E
    BUILT = "built"  # has a candidate, and waits for its turn to fast-forward
    LANDED = "landed"  # its worktree is still to be removed
    TIDIED = "tidied"


@dataclass(frozen=True)
class Merge:
    target: str
    stage: Stage = Stage.WAITING
    mode: str = "mechanical"  # or clean, conflict or port
    base: str = ""
    head: str = ""
    candidate: Candidate | None = None
    merge_ticket: str | None = None
    instructions: str = ""  # for the merge ticket's next Renew
    waived: tuple[Reason, ...] = ()  # reasons of breakpoint E that the operator has accepted for `head`
    kept: str | None = None  # its worktree, if that could not be removed


@dataclass(frozen=True)
class Targets:
    """What the tower knows of the branches that it merges into."""
