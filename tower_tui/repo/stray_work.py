"""Finding work that a worker left anywhere but on its ticket's branch."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from tower_tui.model.git_facts import BranchFacts
from tower_tui.model.merge_effects import InspectBranch
from tower_tui.repo.refs import HEADS, PLAIN_LOG, reflog
from tower_tui.repo.repository import Repository, is_record
from tower_tui.repo.worktrees.status import Tree, real_changes
from tower_tui.wording.messages import about_git

_MAX_FILES_NAMED = 20


def find(
    repository: Repository, tree: Tree, effect: InspectBranch, facts: BranchFacts, own_files: Collection[str]
) -> tuple[str, ...]:
    """Lists the places with stray work. An earlier attempt's does not count once the branch has work of its own."""
    assert facts.head
    is_empty = not (facts.changed or facts.dirty_in_worktree)
    made_at = (tree.path / ".git").stat().st_mtime
    since = max(int(made_at), 0 if is_empty else effect.retried_at)
    places = [
        *_other_commits(repository, tree, facts.head, facts.base, is_empty),
        *_stashes(
            repository, {repository.branches.work(effect.ticket), tree.branch or "(no branch)"}, facts.head, since
        ),
        *(_files_in_checkout(repository, own_files, made_at) if is_empty else ()),
    ]
    return tuple(dict.fromkeys(places))


def find_in_checkout(repository: Repository, attempts_began: Sequence[float]) -> tuple[str, ...]:
    """Lists the commits of a ticket that is not isolated which the checkout has left behind, and still lacks.

    What earlier attempts left does not count if the last one has committed here: it may have done the work again.
    """
    listing = repository.git("log", "--walk-reflogs", *PLAIN_LOG, "--date=unix", "--format=%H %gd %gs", "HEAD", "--")
    entries = [line.split(" ", 2) for line in listing.split("\n") if line]  # newest first, as `SHA HEAD@{TIME} message`
    head, history, places = repository.git("rev-parse", "HEAD"), repository.history, []
    since = int(attempts_began[0])
    for (_, _, later), (commit, when, message) in pairwise([["", "", ""], *entries]):
        if (time := int(when.removeprefix("HEAD@{").removesuffix("}"))) < since:
            break
        if message.startswith(("checkout", "reset")):
            continue
        if history.holds(head, commit):
            since = int(attempts_began[-1]) if time >= int(attempts_began[-1]) else since
        elif later.startswith("checkout") and not history.adds_nothing(head, commit):
            branches = _branches_with(repository, commit)
            places.append(
                about_git.ON_BRANCH(branch=branches, commit=commit[:12])
                if branches
                else about_git.LOOSE_COMMIT(commit=commit[:12])
            )
    return tuple(places)


def _branches_with(repository: Repository, commit: str) -> str:
    return ", ".join(
        repository.git("for-each-ref", "--format=%(refname:lstrip=2)", "--contains", commit, HEADS).split()
    )


def where_it_is(tree: Tree) -> str:
    return (
        about_git.ON_BRANCH(branch=tree.branch, commit=tree.head[:12])
        if tree.branch
        else about_git.DETACHED(commit=tree.head[:12])
    )


def _other_commits(repository: Repository, tree: Tree, head: str, base: str, is_empty: bool) -> Iterator[str]:
    """Gives where the worktree stands, or else the last commit that was made in it, if the branch lacks that."""
    history = repository.history

    def is_left_out(commit: str) -> bool:
        return not (history.holds(head, commit) or history.holds(base, commit) or history.adds_nothing(head, commit))

    if is_left_out(tree.head):
        yield where_it_is(tree)
        return
    made = (commit for commit, message in reflog(tree.git, "HEAD") if not message.startswith(("checkout", "reset")))
    if is_left_out(last := next(made, head)):
        if branches := _branches_with(repository, last):
            yield about_git.ON_BRANCH(branch=branches, commit=last[:12])
        elif is_empty:  # else it was reset away on purpose
            yield about_git.LEFT_COMMIT(commit=last[:12])


def _stashes(repository: Repository, branches: set[str], head: str, since: float) -> Iterator[str]:
    if not any((repository.common_dir / name).exists() for name in ("logs/refs/stash", "reftable")):
        return
    listing = repository.git("stash", "list", *PLAIN_LOG, "--format=%ct%x00%H%x00%P%x00%gd%x00%gs")
    beginnings = tuple(f"{words} {branch}:" for branch in branches for words in ("WIP on", "On"))
    for time, stash, parents, name, message in (line.split("\0") for line in listing.split("\n") if line):
        if message.startswith(beginnings) and int(time) >= since and not _is_applied(repository, head, stash, parents):
            yield f"{name} ({message})"


def _is_applied(repository: Repository, head: str, stash: str, parents: str) -> bool:
    """Whether the branch has all that the stash has. A stash's third parent holds its untracked files."""

    def files(commit: str) -> set[str]:
        return set(repository.git.names("ls-tree", "-r", "--name-only", "-z", commit))

    has_untracked = all(files(untracked) <= files(head) for untracked in parents.split()[2:])
    return has_untracked and repository.history.adds_nothing(head, stash)


def _files_in_checkout(repository: Repository, own_files: Collection[str], since: float) -> Iterator[str]:
    dirty = (name for name in repository.from_project(real_changes(repository.git)) if name not in own_files)
    names = [name for name in dirty if not is_record(name) and _changed_at(repository.root / name) >= since]
    if names:
        yield about_git.IN_THE_CHECKOUT(files=", ".join(names[:_MAX_FILES_NAMED]))


def _changed_at(file: Path) -> float:
    """Deleting a file changes its folder."""
    return next(path for path in (file, *file.parents) if path.exists()).stat().st_mtime
