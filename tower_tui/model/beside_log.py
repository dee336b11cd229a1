"""Log entries about what was done to the repository beside the tickets' branches."""

from tower_tui.model.frozen import frozen
from tower_tui.model.log_entry import Fact


@frozen
class CommittedToTarget(Fact, event="committed_to_target"):
    """The target has gained commits that did not come through the tower."""

    target: str
    commits: tuple[str, ...]  # the newest first, each as its short ID, author and subject
    running: tuple[str, ...]  # the tickets whose workers could have made them


@frozen
class GitChangesTrusted(Fact, event="git_changes_trusted"):
    """The operator has accepted hooks or settings of git that changed while a worker ran."""

    changes: tuple[str, ...]
