"""What git says about a ticket's branch and its merge. Paths are relative to the project, with `/`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class BranchFacts:
    """`ct/<ID>` beside its target, before any merge."""

    head: str | None  # None if the branch does not exist
    base: str  # the target's tip
    ahead: int = 0
    changed: tuple[str, ...] = ()  # by the branch, since the two parted
    changed_on_target: tuple[str, ...] = ()
    conflicts: tuple[str, ...] = ()
    has_worktree: bool = True
    dirty_in_worktree: tuple[str, ...] = ()
    dirty_in_checkout: tuple[str, ...] = ()
    diffstat: str = ""


@dataclass(frozen=True)
class Candidate:
    """The tip of `ct-merge/<ID>`: what the target would become."""

    commit: str
    parents: tuple[str, ...]
    base: str  # the target's tip when the merge began
    head: str | None  # the tip of `ct/<ID>` now
    on_base: bool = True  # the commit descends from `base`
    changed: tuple[str, ...] = ()  # since `base`
    diffstat: str = ""
    verified: bool | None = None  # None if there is no verify command
    test_output: str = ""  # its last lines


@dataclass(frozen=True)
class Landed:
    commit: str  # the candidate, or the merge that brought it level with ticket commits on the target


@dataclass(frozen=True)
class Outdated:
    """Since the candidate was made, a branch has moved: the target outside `_ct-workorders/`, or one of ours."""


@dataclass(frozen=True)
class Refused:
    """The target cannot move now: uncommitted files are in the way, another branch is checked out, a hook said no."""

    files: tuple[str, ...] = ()
    message: str = ""


Landing = Landed | Outdated | Refused


@dataclass(frozen=True)
class WorkFacts:
    """A ticket's work where it was done: in its worktree, or in the checkout if it is not isolated."""

    head: str
    changes: str = ""  # a digest of what is uncommitted, equal as long as nothing is edited
    verified: bool | None = None  # None if the tests were not run
    test_output: str = ""  # its last lines


@dataclass(frozen=True)
class RepoFacts:
    """The checkout as it is at this step. Empty outside a git repository."""

    branch: str | None = None  # the one that is checked out


GitOutcome = BranchFacts | Candidate | Landing | WorkFacts
