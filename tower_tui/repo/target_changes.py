"""What other hands have done to a target. Content decides, so a rebase or a squash that keeps it is no loss."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from tower_tui.model.git_facts import Change, TargetMove
from tower_tui.model.merge_effects import ProveTarget, SurveyTarget
from tower_tui.repo.repository import Repository
from tower_tui.system.secrets import blank

_MOST_LISTED = 20_000  # of a tip's latest commits; git is asked about each older one by itself
_MOST_SEARCHED = 30  # commits, for the one that a squash or a rebase has made of a ticket's work


def survey(repository: Repository, effect: SurveyTarget) -> TargetMove:
    if not repository.product_changes(effect.since, effect.tip):
        return TargetMove(changes_product=False)
    history = repository.history
    asking = {repository.branches.work(ticket): ticket for ticket in effect.asking}
    tips = history.tips(*asking) if asking else {}

    def has_arrived(head: str) -> bool:
        return history.adds_nothing(effect.tip, head) and not history.adds_nothing(effect.since, head)

    merged = (ticket for branch, ticket in asking.items() if branch in tips and has_arrived(tips[branch].commit))
    return TargetMove(True, tuple(merged), tuple(blank(history.list_commits(effect.since, effect.tip)).splitlines()))


def gone(repository: Repository, effect: ProveTarget) -> tuple[str, ...]:
    """Gives the merged tickets whose work the target now lacks."""
    losses = _Losses(repository, effect.since, effect.tip)
    found = []
    for ticket, changes in groupby(sorted(effect.changes, key=lambda each: each.ticket), lambda each: each.ticket):
        if ticket in effect.missing:
            is_gone = not losses.has_regained(list(changes)[-1])
        else:
            is_gone = any(losses.has_lost(change) for change in changes)
        found += [ticket] if is_gone else []
    return tuple(found)


def never_arrived(repository: Repository, tip: str, changes: Sequence[Change]) -> set[str]:
    """Gives the tickets whose work was merged somewhere, and is in no form part of this tip's history."""
    commits = _outside(repository, tip, (change.after for change in changes))
    last = {change.target: change.after for change in changes}
    absent = set()
    for change in changes:
        is_kept_by_git = commits.get(change.after)
        if is_kept_by_git is None:
            continue
        latest = last[change.target] if commits.get(last[change.target], True) else change.after
        if not (is_kept_by_git and _has_arrived(repository, tip, change, latest)):
            absent.add(change.ticket)
    return absent


def _outside(repository: Repository, tip: str, commits: Iterable[str]) -> dict[str, bool]:
    """Gives those of the commits that the tip lacks, each with whether git still has it."""
    history = set(repository.git("rev-list", tip, f"--max-count={_MOST_LISTED}", "--").split())
    lacking = (commit for commit in set(commits) if commit not in history)
    return {commit: repository.git.attempt("cat-file", "-e", commit).code == 0 for commit in lacking}


class _Losses:
    def __init__(self, repository: Repository, since: str, tip: str) -> None:
        self._repository, self._history, self._since, self._tip = repository, repository.history, since, tip
        self._touched = set(repository.product_changes(since, tip))
        self._is_rewritten = not self._history.holds(tip, since)
        self._keeps_everything = self._is_rewritten and self._history.adds_nothing(tip, since)
        self._reverted = self._history.reverted(since, tip)

    def has_lost(self, change: Change) -> bool:
        """Later commits may alter a ticket's work as they please. It is lost only if it was taken back or cut off."""
        before = self._before(change)
        is_untouched = self._touched.isdisjoint(self._repository.product_changes(before, change.after))
        if self._keeps_everything or is_untouched or self._has_all_of(change):
            return False
        is_cut_off = self._is_rewritten and not _has_arrived(self._repository, self._tip, change, self._since)
        return is_cut_off or change.after.startswith(self._reverted) or self._is_no_change(change.after, before)

    def has_regained(self, change: Change) -> bool:
        is_reset_undone = self._history.holds(self._tip, change.after) and not self._history.holds(
            self._since, change.after
        )
        return is_reset_undone or self._has_all_of(change)

    def _has_all_of(self, change: Change) -> bool:
        return self._is_no_change(self._before(change), change.after)

    def _before(self, change: Change) -> str:
        return self._repository.fork_point(change.ticket, change.before, change.after)

    def _is_no_change(self, before: str, after: str) -> bool:
        return _is_no_change(self._repository, self._tip, before, after)


def _has_arrived(repository: Repository, tip: str, change: Change, last: str) -> bool:
    """Whether the tip's history has the change, or a commit with its content, whatever later commits did to that.

    `last` is the tip of the line that the change was made on. A squash has that content, and not each change's own.
    """
    history = repository.history
    if history.holds(tip, change.after):
        return True
    files = [f":(literal){path}" for path in history.changed(change.before, change.after)[:_MOST_SEARCHED]]
    touching = repository.git("rev-list", "--reverse", tip, "--not", change.after, "--", *files).split()
    return any(
        history.adds_nothing(commit, last) or _is_no_change(repository, commit, change.before, change.after)
        for commit in (*touching[:_MOST_SEARCHED], tip)
    )


def _is_no_change(repository: Repository, onto: str, before: str, after: str) -> bool:
    tree, _ = repository.history.trial_replay(onto, before, after)
    return tree is not None and not repository.product_changes(onto, tree)
