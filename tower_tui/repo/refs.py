"""Branches and commits: all that can be asked or done without a working tree."""

import re
from itertools import count

from tower_tui.errors import TowerError
from tower_tui.model.frozen import frozen
from tower_tui.repo.git import Git
from tower_tui.repo.merge_message import explain_refusal
from tower_tui.repo.placeholders import remove_lock_placeholders
from tower_tui.wording.messages import about_git

HEADS = "refs/heads/"
DIFF = ("diff", "--no-renames", "--no-relative", "--no-color", "--no-ext-diff", "--ignore-submodules=none")
PLAIN_LOG = ("--no-show-signature", "--no-color")
# For commits that only serve a calculation, and that no branch ever holds.
_SCRATCH_COMMIT = ("-c", "user.name=tower-tui", "-c", "user.email=tower-tui@invalid", "commit-tree", "-m", "scratch")
_MAX_COMMITS_LISTED = 20
_MAX_REFLOG = 200
_TIP_FIELDS = ("%(refname:lstrip=2)", "%(objectname)", "%(tree)", "%(parent)", "%(if)%(worktreepath)%(then)*%(end)")


@frozen
class Tip:
    commit: str
    tree: str
    parents: tuple[str, ...]
    checked_out: bool  # in any working tree


class Tips(dict[str, Tip]):
    """The tips of some branches, by name. A branch that does not exist is left out."""

    def __missing__(self, branch: str) -> Tip:
        raise TowerError(about_git.NO_BRANCH(branch=branch))

    def commit(self, branch: str) -> str | None:
        return self[branch].commit if branch in self else None


class History:
    """Paths are relative to the top of the repository."""

    def __init__(self, git: Git) -> None:
        self._git = git

    def tips(self, *patterns: str) -> Tips:
        form = "--format=" + "%00".join(_TIP_FIELDS)
        listing = self._git("for-each-ref", form, *(HEADS + pattern for pattern in patterns))
        tips = Tips()
        for line in filter(None, listing.split("\n")):
            branch, commit, tree, parents, star = line.split("\0")
            tips[branch] = Tip(commit, tree, tuple(parents.split()), star == "*")
        return tips

    def holds(self, commit: str, ancestor: str) -> bool:
        return commit == ancestor or self._git.ask("merge-base", "--is-ancestor", ancestor, commit).code == 0

    def fork_point(self, one: str, other: str) -> str:
        """Gives the latest commit that both hold, or an empty string if they have nothing in common."""
        return one if one == other else self._git.ask("merge-base", one, other).out

    def count(self, commit: str, *without: str) -> int:
        return int(self._git("rev-list", "--count", commit, "--not", *without, "--"))

    def changed(self, old: str, new: str) -> list[str]:
        return self._git.names(*DIFF, "--name-only", "-z", old, new, "--") if old != new else []

    def altered(self, old: str, new: str) -> list[str]:
        """Gives the changed files that `old` has too."""
        return self._git.names(*DIFF, "--name-only", "--diff-filter=MDT", "-z", old, new, "--")

    def list_commits(self, old: str, new: str) -> str:
        """Lists the newest commits that `new` has gained, one a line."""
        return self._git("log", *PLAIN_LOG, f"-{_MAX_COMMITS_LISTED}", "--format=%h %an: %s", f"{old}..{new}", "--")

    def reverted(self, old: str, new: str) -> tuple[str, ...]:
        """Gives the commits that `git revert` has taken back between the two."""
        messages = self._git("log", *PLAIN_LOG, "--format=%B", f"{old}..{new}", "--")
        return tuple(re.findall(r"This reverts commit ([0-9a-f]{7,})", messages))

    def subject(self, commit: str) -> str:
        return self._git("log", *PLAIN_LOG, "-1", "--format=%s", commit, "--")

    def changed_with_stat(self, old: str, new: str) -> tuple[list[str], str]:
        listing = self._git(*DIFF, "--numstat", "-z", "--stat=100", "--stat-count=200", old, new, "--")
        *counts, stat = listing.split("\0")
        return [line.split("\t", 2)[2] for line in counts if line], stat

    def trial_merge(self, ours: str, theirs: str) -> tuple[str | None, list[str]]:
        """Gives the merged tree, or None and the files in conflict."""
        reply = self._git.ask("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs)
        tree, *conflicts = reply.out.split("\0")
        return None if reply.code else tree, [name for name in conflicts if name]

    def trial_replay(self, onto: str, before: str, after: str) -> tuple[str | None, list[str]]:
        """Gives what `trial_merge` does, for making the change from `before` to `after` on top of `onto`."""
        # Before git 2.40, merge-tree can only be given its base as a common parent.
        ours, theirs = (self._git(*_SCRATCH_COMMIT, "-p", before, f"{side}^{{tree}}") for side in (onto, after))
        return self.trial_merge(ours, theirs)

    def adds_nothing(self, commit: str, other: str) -> bool:
        """Whether merging `other` would leave `commit` as it is, as after a squash or a rebase."""
        tree = self.trial_merge(commit, other)[0] if self.fork_point(commit, other) else None
        return tree is not None and not self.changed(commit, tree)

    def commit_tree(self, tree: str, message: str, *parents: str) -> str:
        signing = ["-S"] if self._git.ask("config", "--bool", "commit.gpgsign").out == "true" else []
        options = [word for parent in parents for word in ("-p", parent)]
        reply = self._git.attempt("commit-tree", *signing, *options, "-m", message, tree)
        if reply.code:
            raise TowerError(explain_refusal(reply, message))
        return reply.out

    def is_plain_merge(self, tip: Tip) -> bool:
        """Whether it is just what git makes of its two parents, with nobody's edits in it."""
        return len(tip.parents) == 2 and self.trial_merge(*tip.parents)[0] == tip.tree

    def is_merged(self, commit: str) -> bool:
        """Whether a branch other than the tickets' own holds it."""
        return not self._git(
            "rev-list", "-1", commit, "--not", "--exclude=ct/*", "--exclude=ct-*/*", "--branches", "--"
        )

    def is_on_a_branch(self, commit: str) -> bool:
        return not self._git("rev-list", "-1", commit, "--not", "--branches", "--")

    def point(self, branch: str, commit: str, *, was: str | None) -> None:
        """Makes or moves a branch of ours, unless somebody else has just done so."""
        self._git("update-ref", "-m", "tower-tui", HEADS + branch, commit, was or "")

    def name_result(self, branch: str, commit: str) -> None:
        """Points a ticket's merge branch at this commit. An earlier result with anybody's work in it is renamed."""
        old = self.tips(branch).get(branch)
        if old and (old.checked_out or not self.is_plain_merge(old)):
            self.rename_aside(branch)
            old = None
        self.point(branch, commit, was=old.commit if old else None)

    def rename_aside(self, branch: str) -> None:
        taken = self.tips(f"{branch}.old-*")
        free = next(name for number in count(1) if (name := f"{branch}.old-{number}") not in taken)
        remove_lock_placeholders([self._git.folder / self._git("rev-parse", "--git-common-dir")])  # it edits the config
        self._git("branch", "--move", branch, free)


def reflog(git: Git, ref: str) -> list[tuple[str, str]]:
    """Gives the commit and message of each entry, newest first."""
    listing = git("log", "--walk-reflogs", *PLAIN_LOG, f"-{_MAX_REFLOG}", "--format=%H %gs", ref, "--")
    return [(commit, message) for commit, _, message in (line.partition(" ") for line in listing.split("\n") if line)]
