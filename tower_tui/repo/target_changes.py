"""What other hands have done to a target. Content decides, so a rebase or a squash that keeps it is no loss."""

from itertools import groupby

from tower_tui.model.git_facts import Change, TargetMove
from tower_tui.model.merge_effects import ProveTarget, SurveyTarget
from tower_tui.repo.repository import Repository
from tower_tui.system.secrets import blank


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
    """The merged tickets whose work the target now lacks."""
    losses = _Losses(repository, effect.since, effect.tip)
    found = []
    for ticket, changes in groupby(sorted(effect.changes, key=lambda each: each.ticket), lambda each: each.ticket):
        if ticket in effect.missing:
            is_gone = not losses.has_regained(list(changes)[-1])
        else:
            is_gone = any(losses.has_lost(change) for change in changes)
        found += [ticket] if is_gone else []
    return tuple(found)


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
        is_cut_off = self._is_rewritten and not self._history.holds(self._tip, change.after)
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
        tree, _ = self._history.trial_replay(self._tip, before, after)
        return tree is not None and not self._repository.product_changes(self._tip, tree)
