"""Making and proving merges in the integration worktree."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.model.git_facts import Batch, Candidate, Change, Conflicted, Replayed, TargetProof, WorkFacts
from tower_tui.model.merge_effects import BuildMerge, BuildReplay, CheckResolution
from tower_tui.repo.candidates import describe
from tower_tui.repo.integration_tree import Commands as Commands
from tower_tui.repo.integration_tree import IntegrationTree
from tower_tui.repo.merge_message import merge_message
from tower_tui.repo.proof.batches import prove_batch
from tower_tui.repo.proof.bench import Bench, Standard
from tower_tui.repo.proof.changes import Changes
from tower_tui.repo.proof.prover import Prover
from tower_tui.repo.repository import Repository
from tower_tui.repo.verify_commands import Outcome
from tower_tui.repo.work_facts import digest_of_work
from tower_tui.repo.worktrees.create import move_aside


class Integration:
    def __init__(
        self,
        repository: Repository,
        commands: Commands,
        message_template: str | None = None,
        standard: Standard | None = None,
    ) -> None:
        self._repository, self._history = repository, repository.history
        self._branches = repository.branches
        self._commands, self._template, self._standard = commands, message_template, standard or Standard()

    def build(self, merge: BuildMerge) -> Candidate | None:
        """Merges the head into the base as `ct-merge/<ID>`, and proves the result. None if they conflict."""
        tree, branch = self._claim(merge.base), self._branches.merge(merge.ticket)
        old = self._history.tips(branch).get(branch)
        if old and old.parents == (merge.base, merge.head) and self._history.is_plain_merge(old):
            tree.check_out(old.commit)
            commit: str | None = old.commit
        else:
            tree.check_out(merge.base, merge.head)
            commit = self._merge(tree, merge)
        return self._proved(tree, merge.ticket, merge.base, commit) if commit else None

    def build_batch(self, merges: Sequence[BuildMerge]) -> Batch:
        """Stacks the merges, and proves them together."""
        tip = merges[0].base
        tree = self._claim(tip)
        tree.check_out(tip, *(merge.head for merge in merges))
        stack: dict[str, Changes] = {}
        for merge in merges:
            with suppress(TowerError):  # it is said when that merge is tried alone
                if (commit := self._merge(tree, merge)) and commit != tip:
                    stack[merge.ticket], tip = Changes(self._repository, tip, commit), commit
        batch = prove_batch(self._repository, self._prover(tree), stack) if stack else Batch()
        return replace(batch, suspects=(*batch.suspects, *(each.ticket for each in merges if each.ticket not in stack)))

    def hand_over(self, ticket: str, base: str) -> Path:
        """Readies the worktree for a merge worker: clean, detached at `base`, and with the branch's name free."""
        tree = self._claim(base)
        tips = self._history.tips(self._branches.work(ticket), self._branches.merge(ticket))
        tree.check_out(base, tips.commit(self._branches.work(ticket)) or base)
        if self._branches.merge(ticket) in tips:
            self._history.rename_aside(self._branches.merge(ticket))
        return tree.path

    def examine(self, ticket: str, base: str) -> Candidate | None:
        """Takes the worktree back from a merge worker, and verifies what it committed. None if that is nothing."""
        tree = self._claim(base)
        commit = self._history.tips(self._branches.merge(ticket)).commit(self._branches.merge(ticket))
        if commit is None or self._history.holds(base, commit):
            tree.check_out(base, sets_up=False)
            return None
        tree.check_out(commit)
        candidate = self._proved(tree, ticket, base, commit)
        return replace(candidate, dropped=self._dropped(candidate))

    def replay(self, effect: BuildReplay) -> Replayed | Conflicted:
        base = effect.base or self._history.tips(effect.target)[effect.target].commit
        commits = [base]
        for change in effect.changes:
            made = self._replay_one(commits[-1], change, effect.reverts)
            if isinstance(made, Conflicted):
                return made
            commits.append(made)
        tree = self._claim(base)
        tree.check_out(commits[-1])
        self._history.name_result(self._branches.merge(effect.ticket), commits[-1])
        candidate = describe(self._repository, effect.ticket, Changes(self._repository, base, commits[-1]))
        if self._commands.verify:  # an undo takes its ticket's tests away with its code, so none is held against it
            prover = self._prover(tree)
            trial = prover.test_alone(commits[-1])
            if trial.is_red and effect.reverts and effect.changes:
                trial = prover.with_old_failures(trial, base, effect.changes[-1].before, commits[-1])
            candidate = prover.with_result(effect.ticket, candidate, trial, before=None)
        return Replayed(candidate, tuple(commits[1:]))

    def check_resolution(self, effect: CheckResolution) -> WorkFacts:
        if effect.checks_out:
            self._claim(effect.commit).check_out(effect.commit)
        tree = self._repository.integration_tree()
        return WorkFacts(tree.head, digest_of_work(self._repository, tree)) if tree else WorkFacts("")

    def start_afresh(self, ticket: str, tip: str) -> None:
        """After an undo, clears away whatever would keep the ticket's next worker from starting at the target's tip."""
        tree = self._repository.tree_of(ticket)
        head = self._history.tips(self._branches.work(ticket)).commit(self._branches.work(ticket))
        is_unmerged = head is not None and not self._history.holds(tip, head)
        tree = tree if tree and tree.usable else None
        if tree and (is_unmerged or self._repository.own_changes(tree).work()):
            move_aside(self._repository.git, tree)
        if is_unmerged:
            self._history.rename_aside(self._branches.work(ticket))

    def test_target(self, commit: str) -> TargetProof:
        tree = self._claim(commit)
        tree.check_out(commit)
        prover = self._prover(tree)
        trial = prover.test_alone(commit)
        return TargetProof(
            verified=trial.verified,
            test_output=trial.digest,
            output_file=prover.bench.keep_output(trial, None),
            failing_tests=trial.newly_failing,
            still_known=trial.judgement.still_known,
        )

    def test(self, commit: str) -> Outcome | None:
        """Runs the setup command, and then the tests if there are any."""
        tree = self._claim(commit)
        tree.check_out(commit)
        return tree.workspace.run(self._commands.verify) if self._commands.verify else None

    def _proved(self, tree: IntegrationTree, ticket: str, base: str, commit: str) -> Candidate:
        changes = Changes(self._repository, base, commit)
        candidate = describe(self._repository, ticket, changes)
        return self._prover(tree).prove(ticket, candidate, changes) if self._commands.verify else candidate

    def _prover(self, tree: IntegrationTree) -> Prover:
        # Running the tests sets the worktree up when that is due, and a set-up that fails is then a red run.
        bench = Bench(tree.workspace, self._standard, lambda commit: tree.check_out(commit, sets_up=False))
        return Prover(self._repository, bench)

    def _dropped(self, candidate: Candidate) -> tuple[str, ...]:
        """The files that only one side changed, and whose change the merge lacks. No conflict can excuse those."""
        fork = candidate.head and self._history.fork_point(candidate.base, candidate.head)
        if not (fork and candidate.head):
            return ()
        ours, theirs, merged = (
            set(self._repository.product_changes(fork, tip))
            for tip in (candidate.base, candidate.head, candidate.commit)
        )
        return tuple(sorted((ours ^ theirs) - merged))

    def _claim(self, base: str) -> IntegrationTree:
        return IntegrationTree(self._repository, self._commands, base)

    def _merge(self, tree: IntegrationTree, merge: BuildMerge) -> str | None:
        return tree.merge(merge.ticket, merge.head, merge_message(self._template, merge.ticket, merge.title))

    def _replay_one(self, onto: str, change: Change, reverts: bool) -> str | Conflicted:
        """The messages are those of `git revert`, which commit linters know."""
        before, after = self._repository.fork_point(change.ticket, change.before, change.after), change.after
        tree, conflicts = self._history.trial_replay(onto, *((after, before) if reverts else (before, after)))
        if tree is None:
            return Conflicted(change.ticket, self._repository.from_project(conflicts))
        if not self._history.changed(onto, tree):
            return onto
        subject = self._history.subject(after)
        message = f'Revert "{subject}"\n\nThis reverts commit {after}.' if reverts else f'Reapply "{subject}"'
        return self._history.commit_tree(tree, message, onto)
