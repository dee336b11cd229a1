"""Branches, the integration worktree and the target."""

from dataclasses import dataclass, replace
from itertools import count

from tower_tui.errors import TowerError
from tower_tui.model import merge_effects
from tower_tui.model.git_facts import BranchFacts, Candidate, Landed, Outdated, Refused


@dataclass(frozen=True)
class Commit:
    sha: str
    parents: tuple = ()
    changed: tuple = ()
    is_sound: bool = True  # the tests pass on it
    is_in_scope: bool = True
    is_port: bool = False
    is_by_worker: bool = False  # a merge worker, who has run the tests


@dataclass
class Branch:
    fork: str
    tip: Commit | None = None
    conflicts: bool = False


class Git:
    def __init__(self, sim):
        self._sim = sim
        self._numbers = count(0xA0000000)
        self.target = [self._sha()]
        self.branches = {}  # ct/<ID>
        self.merges = {}  # the tip of ct-merge/<ID>
        self.orders = {}  # what each merge ticket was last told
        self.validated = set()
        self.landed = set()  # the tips of branches that the target holds

    def unmerged(self):
        return frozenset(t for t, branch in self.branches.items() if branch.tip and branch.tip.sha not in self.landed)

    def make_branch(self, ticket):
        self.branches.setdefault(ticket, Branch(self.target[-1], conflicts=self._sim.dice.chance(0.3)))

    def commit_work(self, ticket):
        commit = self.branches[ticket].tip = self._commit(ticket, ())
        self._sim.note("commit", ticket, commit)
        return commit.sha

    def commit_merge(self, merge_ticket):
        order = self.orders[merge_ticket]
        is_port = order.mode == "port"
        parents = (order.base,) if is_port or self._sim.dice.mishap(0.1) else (order.base, order.head)
        self.merges[order.ticket] = replace(self._commit(order.ticket, parents), is_port=is_port, is_by_worker=True)
        return self.merges[order.ticket]

    def commit_on_target(self):
        self.target.append(self._sha())

    def perform(self, effect):
        if self._sim.dice.mishap(0.02):
            raise TowerError("git failed")
        if isinstance(effect, merge_effects.BuildMerge | merge_effects.OrderMerge | merge_effects.ExamineMerge):
            self._sim.referee.integration_claimed()
        match effect:
            case merge_effects.MakeWorktree(ticket):
                self.make_branch(ticket)
            case merge_effects.InspectBranch(ticket):
                return self._inspect(ticket)
            case merge_effects.BuildMerge(ticket, _, base, head):
                return self._build(ticket, base, head)
            case merge_effects.OrderMerge(ticket):
                self.merges.pop(ticket, None)
                merge_ticket = self._sim.files.write_merge_ticket(effect)
                self.orders[merge_ticket] = effect
                return merge_ticket
            case merge_effects.ExamineMerge(ticket, base):
                return self._candidate(ticket, base) if ticket in self.merges else None
            case merge_effects.FastForward(ticket, _, candidate):
                return self._land(ticket, candidate)
        return None

    def _head(self, ticket):
        branch = self.branches.get(ticket)
        return branch and (branch.tip.sha if branch.tip else branch.fork)

    def _inspect(self, ticket):
        branch, base = self.branches.get(ticket), self.target[-1]
        if ticket not in self.unmerged():
            return BranchFacts(self._head(ticket), base)
        moved = ("src/elsewhere.py",) if branch.fork != base else ()
        return BranchFacts(branch.tip.sha, base, 1, branch.tip.changed, moved, moved if branch.conflicts else ())

    def _build(self, ticket, base, head):
        if self._sim.dice.mishap(0.05):
            return None
        self.merges[ticket] = replace(self.branches[ticket].tip, sha=self._sha(), parents=(base, head))
        return self._candidate(ticket, base)

    def _candidate(self, ticket, base):
        commit = self.merges[ticket]
        verified = commit.is_sound if self._sim.policy.verifies else None
        head, on_base = self._head(ticket), base in commit.parents
        return Candidate(commit.sha, commit.parents, base, head, on_base, commit.changed, verified=verified)

    def _land(self, ticket, candidate):
        if candidate.commit in self.target:
            return Landed(candidate.commit)
        tip = self.merges.get(ticket)
        if (candidate.base, candidate.head, candidate.commit) != (self.target[-1], self._head(ticket), tip and tip.sha):
            return Outdated()
        if self._sim.dice.mishap(0.08):
            return Refused(candidate.changed)
        self._sim.referee.target_moves(ticket, tip, candidate.head)
        self.target.append(tip.sha)
        self.landed.add(candidate.head)
        return Landed(tip.sha)

    def _commit(self, ticket, parents):
        dice, scope = self._sim.dice, self._sim.files.records[ticket].affects_files
        is_in_scope = bool(scope) and not dice.mishap(0.1)
        changed = (scope[0] + "file.py" if scope[0].endswith("/") else scope[0],) if is_in_scope else ("stray.py",)
        return Commit(self._sha(), parents, changed, not dice.mishap(0.15), is_in_scope)

    def _sha(self):
        return f"{next(self._numbers):x}"
