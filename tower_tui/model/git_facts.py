"""What git says about a ticket's branch and its merge. Paths are relative to the project, with `/`."""

from collections.abc import Mapping
from dataclasses import field

from tower_tui.model.frozen import frozen
from tower_tui.model.proof import Proof
from tower_tui.model.suite import KnownFailures


@frozen
class Change:
    """What a ticket brought to its target: all that `after` has gained since it parted from `before`."""

    ticket: str
    target: str
    before: str
    after: str


@frozen
class BranchFacts:
    """`ct/<ID>` beside its target, before any merge."""

    head: str | None  # None if the branch does not exist
    base: str  # the target's tip
    ahead: bool = False  # it has commits that the target lacks
    changed: tuple[str, ...] = ()  # by the branch, since the two parted
    changed_on_target: tuple[str, ...] = ()
    conflicts: tuple[str, ...] = ()
    has_worktree: bool = True
    dirty_in_worktree: tuple[str, ...] = ()
    diffstat: str = ""
    elsewhere: tuple[str, ...] = ()  # each place where its worker left work that the branch lacks
    arrived: Change | None = None  # set if other hands have brought its work to the target


@frozen
class RedTarget:
    """The tests fail on the target by itself, so a ticket's red run is not that ticket's fault."""

    commit: str
    test_output: str
    output_file: str = ""
    tests: tuple[str, ...] = ()  # those that fail, and were not known to


@frozen
class Candidate:
    """The tip of `ct-merge/<ID>`: what the target would become."""

    commit: str
    parents: tuple[str, ...]
    base: str  # the target's tip when the merge began
    head: str | None  # the tip of `ct/<ID>` now
    on_base: bool = True  # the commit descends from `base`
    changed: tuple[str, ...] = ()  # since `base`
    diffstat: str = ""
    verified: bool | None = None  # None if there is no verify command, or if its result says nothing
    test_output: str = ""  # the failures, and then its last lines
    altered: tuple[str, ...] = ()  # those of `changed` that `base` has too
    reverts: bool = False  # it holds a `git revert` of something in `base`
    dropped: tuple[str, ...] = ()  # files that only one side changed, and whose change a merge worker left out
    only_in_history: tuple[str, ...] = ()  # files that its commits touch, and that end up as `base` has them
    private_keys: tuple[str, ...] = ()  # files to which any of its commits adds one
    markers: tuple[str, ...] = ()  # files in which a merge has left conflict markers
    proof: Proof | None = None
    red_target: RedTarget | None = None
    still_known: KnownFailures | None = None  # what is left of the run's known failures once it has landed


@frozen
class TicketCandidate:
    ticket: str
    candidate: Candidate


@frozen
class Batch:
    """The outcome of proving several merges together. A ticket that is in neither list was not judged."""

    proved: tuple[TicketCandidate, ...] = ()  # each is built on the one before, and the last passed the tests
    suspects: tuple[str, ...] = ()  # git could not merge them, or the tests first failed with them


@frozen
class Replayed:
    """Commits that revert some changes, or make them again."""

    candidate: Candidate  # the last of them
    commits: tuple[str, ...]  # one for each change; the commit before it, if there was nothing to do


@frozen
class Conflicted:
    ticket: str
    files: tuple[str, ...]


@frozen
class TargetMove:
    """How a target differs from what it was."""

    changes_product: bool  # anything outside `_ct-workorders/`
    merged_by_hand: tuple[str, ...] = ()
    commits: tuple[str, ...] = ()  # those that it has gained, a line for each


@frozen
class TargetProof:
    gone: tuple[str, ...] = ()  # the merged tickets whose work it lacks
    commits: str = ""  # those that it has gained, one a line
    verified: bool | None = None  # None if there is no verify command
    test_output: str = ""
    output_file: str = ""
    failing_tests: tuple[str, ...] = ()  # those that were not known to fail
    still_known: KnownFailures | None = None


@frozen
class Landed:
    commit: str  # the candidate, or the merge that joined it with ticket commits on the target


@frozen
class Outdated:
    """Since the candidate was made, a branch has moved: the target outside `_ct-workorders/`, or one of ours."""


@frozen
class Refused:
    """The target cannot move now: uncommitted files are in the way, another branch is checked out, a hook said no."""

    files: tuple[str, ...] = ()
    message: str = ""


Landing = Landed | Outdated | Refused


@frozen
class WorkFacts:
    """A ticket's work where it was done: in its worktree, or in the checkout if it is not isolated."""

    head: str
    changes: str = ""  # a digest of what is uncommitted, equal as long as nothing is edited
    verified: bool | None = None  # None if the tests were not run
    test_output: str = ""  # its last lines
    elsewhere: tuple[str, ...] = ()  # commits that were made in the checkout, and that its branch lacks
    output_file: str = ""
    red_target: RedTarget | None = None
    still_known: KnownFailures | None = None


@frozen
class RepoFacts:
    """The checkout as it is at this step. Empty outside a git repository."""

    branch: str | None = None  # the one that is checked out; empty for a detached HEAD
    tips: Mapping[str, str] = field(default_factory=dict)  # of the branches that the run merges into
    switched_at: float = 0  # when HEAD was last pointed at a branch or a commit
    git_changes: tuple[str, ...] = ()  # the hooks and settings that have changed while a worker ran
    git_changes_digest: str = ""


GitOutcome = BranchFacts | Candidate | Batch | Replayed | Conflicted | TargetMove | TargetProof | Landing | WorkFacts
