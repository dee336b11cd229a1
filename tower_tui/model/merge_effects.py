"""The effects on git. As with all effects, each can be carried out twice, and is part of the journal's format."""

from dataclasses import dataclass

from tower_tui.model.git_facts import Candidate


@dataclass(frozen=True)
class MakeWorktree:
    ticket: str
    target: str


@dataclass(frozen=True)
class InspectBranch:
    ticket: str
    target: str


@dataclass(frozen=True)
class BuildMerge:
    ticket: str
    title: str
    base: str
    head: str


@dataclass(frozen=True)
class OrderMerge:
    """Readies the integration worktree and writes a merge ticket, or renews `merge_ticket`."""

    ticket: str
    target: str
    mode: str  # conflict or port
    base: str
    head: str
    scope: tuple[str, ...]
    origin: str
    at: float
    merge_ticket: str | None = None
    count: int = 0
    instructions: str = ""


@dataclass(frozen=True)
class ExamineMerge:
    """Looks at what a merge worker has made."""

    ticket: str
    base: str


@dataclass(frozen=True)
class FastForward:
    ticket: str
    target: str
    candidate: Candidate


@dataclass(frozen=True)
class RemoveWorktree:
    ticket: str


@dataclass(frozen=True)
class CheckWork:
    """Gives the `WorkFacts` of a ticket's worktree, or of the checkout if it is not isolated."""

    ticket: str
    isolated: bool
    runs_tests: bool = True


GitEffect = (
    MakeWorktree | InspectBranch | BuildMerge | OrderMerge | ExamineMerge | FastForward | RemoveWorktree | CheckWork
)
