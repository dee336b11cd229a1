"""What the tower remembers about merges. Names, fields and defaults are part of the journal's format."""

from dataclasses import field
from enum import StrEnum

from tower_tui.model.decision_kinds import Reason
from tower_tui.model.frozen import frozen, stored_as
from tower_tui.model.git_facts import Candidate, Change
from tower_tui.model.retry_effects import Renew, Repair


class Stage(StrEnum):
    """`rules/merge/stages.py` has the moves between these."""

    WAITING = "waiting"  # for its branch to be inspected
    REVIEWING = "reviewing"  # a reviewer has it
    READY = "ready"  # its branch is sound, and it waits for the integration worktree
    WORKING = "working"  # git or the verify command is at it
    DELEGATED = "delegated"  # to a merge ticket
    ASKING = "asking"  # breakpoint E
    BUILT = "built"  # has a candidate, and waits for its turn to fast-forward
    LANDED = "landed"  # its worktree is still to be removed
    TIDIED = "tidied"
    UNDOING = "undoing"  # it is to be reverted
    RESTORING = "restoring"  # someone took it off the target, and it is to be put back


class MergeMode(StrEnum):
    MECHANICAL = "mechanical"  # needs no proof
    CLEAN = "clean"  # git can make it, and the verify command proves it
    CONFLICT = "conflict"  # a merge worker makes it
    PORT = "port"  # a merge worker writes the change anew


@frozen
class Merge:
    target: str
    stage: Stage = Stage.WAITING
    mode: MergeMode = MergeMode.MECHANICAL
    base: str = ""
    head: str = ""
    candidate: Candidate | None = None
    merge_ticket: str | None = None
    undo_comment: str = field(default="", metadata=stored_as("instructions"))  # the operator's, while UNDOING
    waived: tuple[Reason, ...] = ()  # reasons of breakpoint E that the operator has accepted for `head`
    kept: str | None = None  # its worktree, if that could not be removed
    why_again: Renew | Repair | None = None  # for the merge ticket's next attempt
    approved_files: tuple[str, ...] = ()  # files outside its scope that the operator has accepted
    resolution: str = ""  # a merge worker's result on an earlier base, which is merged in place of `head`
    alone: bool = False  # it is not to be proved in a batch
    undone_with: str = ""  # while UNDOING, the ticket that the operator named
    cleared: tuple[
        str, ...
    ] = ()  # the branch's and a merge worker's commits that a reviewer or the operator has passed


@frozen
class Target:
    """A branch that the tower merges into."""

    branch: str
    tip: str  # the newest commit that may be built on
    moved_to: str = ""  # a later tip, made by other hands and not yet proved
    running: tuple[str, ...] = ()  # the tickets whose workers may have moved it
    was_found_red: bool = False  # it has not moved, and `moved_to` is set only so that it is proved again
    failing_tests: tuple[str, ...] = ()  # while the operator is asked about them
    is_accepted_red: bool = False  # the operator has chosen to go on although its tests fail


@frozen
class Targets:
    """What the tower knows of the branches that it merges into."""

    known: tuple[Target, ...] = ()
    changes: tuple[Change, ...] = ()  # what the merged tickets have brought to them, oldest first
    trusted_changes: str = ""  # the digest of the changes to git's hooks and settings that the operator last accepted

    def get(self, branch: str | None) -> Target | None:
        return next((target for target in self.known if target.branch == branch), None)
