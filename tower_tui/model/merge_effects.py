"""The effects on git. As with all effects, each can be carried out twice, and is part of the journal's format."""

from tower_tui.model.frozen import frozen
from tower_tui.model.git_facts import Candidate, Change, Replayed, TicketCandidate
from tower_tui.model.retry_effects import Renew, Repair


@frozen
class MakeWorktree:
    ticket: str
    target: str
    catches_up: bool = False  # the target is first merged into the ticket's branch


@frozen
class InspectBranch:
    ticket: str
    target: str
    base: str = ""  # the commit of the target to hold it against, if not the tip
    retried_at: float = 0  # when its latest worker began, unless that was its first


@frozen
class BuildMerge:
    ticket: str
    title: str
    base: str
    head: str


@frozen
class BuildBatch:
    """Makes the merges one on top of another, and proves them together."""

    merges: tuple[BuildMerge, ...]  # all with the same base

    @property
    def ticket(self) -> str:
        return self.merges[0].ticket


@frozen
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
    why: Renew | Repair | None = None  # it is renewed


@frozen
class ExamineMerge:
    """Looks at what a merge worker has made."""

    ticket: str
    base: str


@frozen
class FastForward:
    ticket: str
    target: str
    candidate: Candidate
    earlier: tuple[TicketCandidate, ...] = ()  # the rest of its batch, which it is built on


@frozen
class BuildReplay:
    """Reverts the changes in their order, or makes them again, as `ct-merge/<ID>`, and verifies the result."""

    ticket: str
    target: str
    base: str
    changes: tuple[Change, ...]
    reverts: bool


@frozen
class LandReplay:
    replay: BuildReplay
    built: Replayed

    @property
    def ticket(self) -> str:
        return self.replay.ticket


@frozen
class SurveyTarget:
    """Takes a quick look at a target that has moved. It needs no worktree."""

    target: str
    since: str
    tip: str
    asking: tuple[str, ...] = ()  # the tickets at breakpoint E, which the operator may have merged
    ticket: None = None


@frozen
class ProveTarget:
    """Verifies a target that other hands have moved, and looks for merged work that it has lost."""

    target: str
    since: str
    tip: str
    changes: tuple[Change, ...] = ()
    missing: tuple[str, ...] = ()  # the tickets whose work was found gone before
    runs_tests: bool = True
    ticket: None = None


@frozen
class TryNewTests:
    """Runs a merged ticket's new tests without its code, in its own worktree."""

    ticket: str
    base: str
    commit: str
    tests: tuple[str, ...]


@frozen
class RemoveWorktree:
    ticket: str


@frozen
class CheckWork:
    """Gives the `WorkFacts` of a ticket's worktree, or of the checkout if it is not isolated."""

    ticket: str
    isolated: bool
    runs_tests: bool = True
    attempts_began: tuple[float, ...] = ()  # given if the checkout has changed branch since the first of them
    base: str = ""  # the commit of the target to test alone, if the tests fail


@frozen
class CheckResolution:
    """Gives the `WorkFacts` of the integration worktree, in which a merge worker's result is reviewed."""

    ticket: str
    commit: str
    checks_out: bool  # else it only looks at what the reviewer has left


QueueEffect = (
    InspectBranch | BuildMerge | BuildBatch | OrderMerge | ExamineMerge | FastForward | BuildReplay | LandReplay
)
ReviewCheck = CheckWork | CheckResolution
GitEffect = QueueEffect | SurveyTarget | ProveTarget | MakeWorktree | RemoveWorktree | ReviewCheck | TryNewTests
