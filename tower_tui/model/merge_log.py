"""The entries of a run's log that are about git."""

from tower_tui.model.decision_kinds import By
from tower_tui.model.frozen import frozen
from tower_tui.model.log_entry import Fact


@frozen
class MergeOrdered(Fact, event="merge_ordered"):
    ticket: str
    merge_ticket: str
    mode: str


@frozen
class Merged(Fact, event="merged"):
    ticket: str
    commit: str
    target: str
    by: By
    diffstat: str = ""
    verified: bool | None = None  # None if there is no verify command
    extra_files: tuple[str, ...] = ()
    changed_tests: tuple[str, ...] = ()  # test files that existed before, and that it changed or deleted
    protected_files: tuple[str, ...] = ()  # those of `extra_files` that needed the operator's yes in any case
    base: str = ""  # its change is what `commit` has gained since it parted from this one


@frozen
class MergeGone(Fact, event="merge_gone"):
    """Other hands have reset or reverted a merged ticket off its target."""

    ticket: str
    target: str


@frozen
class TargetMoved(Fact, event="target_moved"):
    """Other hands have changed the target, in more than its tickets."""

    target: str
    commit: str
    verified: bool | None = None  # None if there is no verify command


@frozen
class NothingToMerge(Fact, event="nothing_to_merge"):
    """An isolated ticket has finished without changing anything."""

    ticket: str


@frozen
class Undone(Fact, event="undone"):
    ticket: str
    commit: str  # the revert
    target: str
    because: str | None = None  # the ticket that it built on, if the operator named that one
    text: str = ""


@frozen
class WorktreeKept(Fact, event="worktree_kept"):
    ticket: str
    path: str


@frozen
class FilesKept(Fact, event="files_kept"):
    """Ignored files that a worker made, saved before its worktree was removed."""

    ticket: str
    folder: str
    files: tuple[str, ...]
    too_large: tuple[str, ...] = ()
