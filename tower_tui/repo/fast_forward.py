"""Moving the target branch, which only ever happens by `git merge --ff-only` in the project's own checkout."""

import re

from tower_tui.model.git_facts import Landed, Landing, Outdated, Refused, TicketCandidate
from tower_tui.model.merge_effects import FastForward
from tower_tui.repo import submodules
from tower_tui.repo.current_branch import current_branch
from tower_tui.repo.git import GitResult
from tower_tui.repo.half_written import FilesBefore
from tower_tui.repo.merge_message import merge_message
from tower_tui.repo.refs import HEADS, Tip, Tips
from tower_tui.repo.repository import Repository
from tower_tui.repo.worktrees.false_changes import attempt_despite_false_changes, false_changes
from tower_tui.system.retry import lasting_lock, tries
from tower_tui.wording.messages import about_git

# Left to itself git overwrites ignored files, and the operator's settings may have it stash or squash.
FAST_FORWARD = ("merge", "--ff-only", "--quiet", "--no-overwrite-ignore", "--no-autostash", "--no-squash")

_CHASE_SECONDS = 60.0  # a burst of ticket commits can outrun many tries on a busy machine
_FILES_IN_THE_WAY = re.compile(r"would be (?:overwritten|removed) by merge|would lose untracked files")
_REF_NOT_MOVED = re.compile(r"update_ref failed for ref 'HEAD'|aborted by (?:the reference-transaction )?hook")


def land(repository: Repository, effect: FastForward, message_template: str | None = None) -> Landing:
    """Moves the target to the candidate. It needs no integration worktree, so a merge worker may be at work there."""
    repository.settle()
    landing, candidate = _Landing(repository, effect, message_template), effect.candidate
    # Every try looks at everything anew: whoever held the lock may have committed, or switched branch.
    for _ in tries(_CHASE_SECONDS):
        result, again = landing.attempt()
        if not again:
            break
    if isinstance(result, Landed) and candidate.head and candidate.head not in candidate.parents:
        repository.git("update-ref", repository.branches.ported(effect.ticket), candidate.head)
    return result


class _Landing:
    def __init__(self, repository: Repository, effect: FastForward, message_template: str | None) -> None:
        self._repository, self._git, self._history = repository, repository.git, repository.history
        self._ticket, self._target, self._candidate = effect.ticket, effect.target, effect.candidate
        self._batch = (*effect.earlier, TicketCandidate(effect.ticket, effect.candidate))
        self._result, self._work = repository.branches.merge(effect.ticket), repository.branches.work
        self._template = message_template
        self._synced: str | None = None  # the last try's sync merge, which needs no second look

    def attempt(self) -> tuple[Landing, bool]:
        """The result, and whether trying again at once may give another."""
        files = [self._repository.checkout.git_dir / name for name in ("index", "HEAD", "ORIG_HEAD")]
        # Git changes the files before it locks the branch, so a lock there is best waited for beforehand.
        lock = lasting_lock(*files, self._repository.common_dir / HEADS / self._target)
        tips = self._history.tips(self._target, self._result, *(self._work(each.ticket) for each in self._batch))
        old = tips[self._target].commit
        fork = self._history.fork_point(old, self._candidate.commit)
        if fork == self._candidate.commit:
            return self._landed_before(tips), False
        if self._is_outdated(tips):
            return Outdated(), False
        if lock:
            return Refused(message=about_git.LOCKED(lock=lock)), False
        new = self._candidate.commit if fork == old else self._sync(tips[self._result], old)
        if new is None:
            return Outdated(), False
        if refusal := self._obstacle():
            return refusal, False
        return self._fast_forward(old, new)

    def _landed_before(self, tips: Tips) -> Landed:
        target, merge = tips[self._target].commit, tips.get(self._result)
        if merge and self._is_sync(merge, target) and self._history.holds(target, merge.commit):
            return Landed(merge.commit)
        return Landed(self._candidate.commit)

    def _is_outdated(self, tips: Tips) -> bool:
        candidate, target, merge = self._candidate, tips[self._target].commit, tips.get(self._result)
        if merge is None or any(tips.commit(self._work(each.ticket)) != each.candidate.head for each in self._batch):
            return True
        if merge.commit not in (candidate.commit, self._synced) and not self._is_sync(merge, target):
            return True
        base = self._batch[0].candidate.base
        # Without the first test, landing would bring back commits that were taken off.
        return not self._history.holds(target, base) or bool(self._repository.product_changes(base, target))

    def _is_sync(self, merge: Tip, target: str) -> bool:
        """Whether it only joins the candidate with a commit of the target."""
        return (
            merge.parents[:1] == (self._candidate.commit,)
            and self._history.is_plain_merge(merge)
            and self._history.holds(target, merge.parents[1])
        )

    def _obstacle(self) -> Refused | None:
        if operation := self._repository.checkout.operation():
            return Refused(message=about_git.IN_PROGRESS(operation=operation))
        # Git would bring these back without a word.
        deleted = set(self._repository.from_project(self._git.names("ls-files", "--deleted", "-z")))
        files = tuple(path for each in self._batch for path in each.candidate.changed if path in deleted)
        # Asked last of all, because git moves whichever branch is checked out.
        if current_branch(self._repository.root) != self._target:
            return Refused(message=about_git.NOT_CHECKED_OUT(branch=self._target))
        return Refused(files) if files else None

    def _sync(self, merge: Tip, target: str) -> str | None:
        """Joins the candidate with the ticket commits that the target has gained. None if they conflict."""
        parents = (self._candidate.commit, target)
        if merge.parents == parents:
            return merge.commit
        tree, _ = self._history.trial_merge(*parents)
        if tree is None:
            return None
        message = merge_message(self._template, self._ticket, f"sync with {self._target}")
        commit = self._history.commit_tree(tree, message, *parents)
        self._history.point(self._result, commit, was=merge.commit)
        self._synced = commit
        return commit

    def _fast_forward(self, old: str, new: str) -> tuple[Landing, bool]:
        files_before = FilesBefore(self._git, self._history.changed(old, new))
        reply = self._git.once(*FAST_FORWARD, new)
        if (in_the_way := _files_in_the_way(reply)) and false_changes(self._git).issuperset(in_the_way):
            reply = attempt_despite_false_changes(self._git, *FAST_FORWARD, new)
        now = self._history.tips(self._target)[self._target].commit
        if self._history.holds(now, new):
            submodules.follow(self._git, old)
            return Landed(new), False
        broke_off = reply.code and not (reply.contended or _files_in_the_way(reply))
        if _REF_NOT_MOVED.search(reply.err):
            # The files have changed and the branch has not. This takes back just those changes, or refuses to.
            self._git.attempt("read-tree", "-m", "-u", new, old)
        elif now == old and broke_off:
            files_before.put_back(old, new)
        if now != old:
            return Refused(message=about_git.KEPT_MOVING(branch=self._target)), True
        return self._refusal(reply), reply.contended

    def _refusal(self, reply: GitResult) -> Refused:
        if reply.code == 0:
            return Refused(message=f"The project was switched away from {self._target} just as it was to move.")
        if names := _files_in_the_way(reply):
            return Refused(self._repository.from_project(names))
        return Refused(message=reply.last_words)


def _files_in_the_way(reply: GitResult) -> list[str]:
    lines = reply.err.split("\n") if _FILES_IN_THE_WAY.search(reply.err) else ()
    return [line[1:] for line in lines if line.startswith("\t") and line[1:]]
