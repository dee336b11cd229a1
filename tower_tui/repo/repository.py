"""The project's repository, and what can be learnt from it without changing it."""

import posixpath
import re
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.repo.git import Git
from tower_tui.repo.refs import DIFF, HEADS, History
from tower_tui.repo.ticket_branches import PORTED, WORK, TicketBranches
from tower_tui.repo.worktrees.own_changes import OwnChanges
from tower_tui.repo.worktrees.relocation import INTEGRATION_TREES, OF_FOLDER, TICKET_TREES
from tower_tui.repo.worktrees.status import Tree, linked_trees
from tower_tui.system.real_path import real_path
from tower_tui.tickets.files.read import FOLDER
from tower_tui.wording.messages import about_git

OLDEST_GIT = (2, 38)  # the first with `merge-tree --write-tree`
DIFF_BYTES = 1024 * 1024


class Repository:
    """`root` is the project's folder. It may lie below the top of its checkout, which may be a linked worktree."""

    def __init__(self, root: Path) -> None:
        self.root = real_path(root)
        git = Git(self.root, self.root)
        _require_recent(git("version"))
        top, self.common_dir = _locate(self.root)
        found = git.attempt("rev-parse", "--verify", "--quiet", "HEAD")
        if found.code == 1:
            raise TowerError(about_git.NO_COMMIT_YET(root=root))
        if found.code:
            raise TowerError(f"git cannot work in {root}: {found.last_words}")
        self.git = git.at(top)
        self.checkout = Tree(self.git)
        self.history = History(self.git)
        self.branches = TicketBranches(self.root, self.common_dir)
        self._folder = self.root.relative_to(self.checkout.path).as_posix()
        self._settled = False
        self._settling = threading.Lock()  # every process is looked at, so one thread does it for all

    def beside(self, name: str) -> Path:
        """This checkout's place in the folder `name` next to it, where Control Tower keeps worktrees."""
        return real_path(self.checkout.path.parent / name / self.checkout.path.name)

    @property
    def integration_place(self) -> Path:
        """Each project of a checkout has its own, so that their towers can merge at the same time."""
        of_folder = "" if self._folder == "." else OF_FOLDER + self._folder.replace("/", "+")
        return Path(f"{self.beside(INTEGRATION_TREES)}{of_folder}")

    def from_project(self, paths: Iterable[str]) -> tuple[str, ...]:
        """Git's paths as the project sees them. Those outside its folder begin with `../`."""
        return tuple(posixpath.relpath(f"/{path}", f"/{self._folder}") for path in paths)

    def product_changes(self, old: str, new: str) -> tuple[str, ...]:
        """The files that differ, other than tickets."""
        return tuple(path for path in self.from_project(self.history.changed(old, new)) if not is_record(path))

    def own_changes(self, tree: Tree) -> OwnChanges:
        return OwnChanges(tree, self._folder)

    def tree_of(self, ticket: str) -> Tree | None:
        """The worktree that is on the ticket's branch, or else the one in its place, whatever that is on."""
        trees, place = linked_trees(self.git), self.beside(TICKET_TREES) / self.branches.name(ticket)
        in_its_place = next((tree for tree in trees if tree.path == place), None)
        branch = self.branches.work(ticket)
        return next((tree for tree in trees if tree.branch == branch), in_its_place)

    def integration_tree(self) -> Tree | None:
        """The integration worktree as it is, without claiming it."""
        place = self.integration_place
        return next((tree for tree in linked_trees(self.git) if tree.path == place and tree.usable), None)

    def settle(self) -> None:
        """Lets the git commands of a tower that was killed finish, before the first change of ours."""
        with self._settling:
            if not self._settled:
                self.git.wait_for_earlier_tower()
                self._settled = True

    def unmerged(self, target: str) -> frozenset[str]:
        """The tickets whose branch has commits that the target lacks, and has not been ported to it either."""
        base = self.history.tips(target)[target].commit
        listing = self.git(
            "for-each-ref", "--format=%(refname) %(objectname)", f"--no-merged={base}", HEADS + WORK, PORTED
        )
        commits = dict(line.split(" ") for line in listing.split("\n") if line)
        heads = {ref.removeprefix(HEADS + WORK): commit for ref, commit in commits.items()}
        names = (name for name, head in heads.items() if commits.get(PORTED + name) != head)
        return frozenset(filter(None, map(self.branches.ticket_named, names)))

    def diff(self, ticket: str, target: str) -> str:
        """All that merging the ticket would change, as far as it fits in `DIFF_BYTES`."""
        work, result = self.branches.work(ticket), self.branches.merge(ticket)
        tips = self.history.tips(target, work, result)
        base, head, merge = tips[target].commit, tips.commit(work), tips.commit(result)
        shown = merge if merge and (head is None or self._stands_for(merge, head, base)) else head
        return self._diff(self.fork_point(ticket, base, shown), shown) if shown else ""

    def merged_diff(self, commit: str, base: str) -> str:
        """Gives what a `Merged` log entry brought to the target, other than tickets."""
        tickets = posixpath.join(self._folder, FOLDER)
        return self._diff(self.history.fork_point(base, commit), commit, f":(exclude,literal){tickets}")

    def _diff(self, old: str, new: str, *pathspecs: str) -> str:
        text, more = self.git.beginning(DIFF_BYTES, *DIFF, old, new, "--", *pathspecs)
        return f"{text}\n… cut at 1 MiB. The whole of it: git diff {old[:12]}...{new[:12]}\n" if more else text

    def _stands_for(self, merge: str, head: str, base: str) -> bool:
        """Whether the merge is of the branch as it is now: it has all of its commits or, as a port, none."""
        lacking = self.history.count(head, base, merge)
        return lacking in (0, self.history.count(head, base)) and not self.history.holds(base, merge)

    def fork_point(self, ticket: str, base: str, head: str) -> str:
        fork = self.history.fork_point(base, head)
        if not fork:
            raise TowerError(f"The branch of {ticket} shares no history with its target. Check its merge_target.")
        return fork


def is_record(path: str) -> bool:
    """Whether the project's file is one of Control Tower's, which no test reads."""
    return path.startswith(f"{FOLDER}/")


def _locate(root: Path) -> tuple[Path, Path]:
    """The top of the checkout, and the git folder that all its worktrees share."""
    from git import InvalidGitRepositoryError, Repo  # only now, because the import fails where there is no git

    with (
        suppress(InvalidGitRepositoryError),
        Repo(str(root), search_parent_directories=True, expand_vars=False) as repo,
    ):
        if repo.working_tree_dir:
            return real_path(Path(repo.working_tree_dir)), real_path(Path(repo.common_dir))
    raise TowerError(about_git.NO_REPOSITORY(root=root))


def _require_recent(version: str) -> None:
    if tuple(int(number) for number in re.findall(r"[0-9]+", version)[:2]) < OLDEST_GIT:
        raise TowerError(f"Isolation needs git 2.38 or later, and this is {version}. Upgrade git, or do without it.")
