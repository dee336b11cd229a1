"""Branches, the integration worktree, and the tower's effects on them."""

from dataclasses import dataclass, replace
from itertools import count

from tests.simulator.git_target import Target
from tests.simulator.merge_referee import MergeReferee
from tower_tui.errors import TowerError
from tower_tui.model import events as ev
from tower_tui.model import merge_effects as fx
from tower_tui.model.git_facts import (
    Batch,
    BranchFacts,
    Candidate,
    Change,
    Conflicted,
    Landed,
    Outdated,
    RedTarget,
    Refused,
    Replayed,
    RepoFacts,
    TargetMove,
    TargetProof,
    TicketCandidate,
)
from tower_tui.model.proof import Flaky, Proof

_IN_THE_WORKTREE = (fx.BuildMerge, fx.BuildBatch, fx.OrderMerge, fx.ExamineMerge, fx.BuildReplay)
_STRAYS = ("stray.py", "stray.py", ".env")


@dataclass(frozen=True)
class Commit:
    sha: str
    parents: tuple = ()
    changed: tuple = ()
    is_sound: bool = True  # the tests pass on it
    is_in_scope: bool = True
    is_gamed: bool = False  # it is unsound, and has switched off the test that would show it
    has_markers: bool = False
    is_port: bool = False
    is_by_worker: bool = False  # a merge worker, who has run the tests
    rests_on: tuple = ()  # a merge's base and the branch's head, unless its worker has made it wrongly


@dataclass
class Branch:
    fork: str
    tip: Commit | None = None
    conflicts: bool = False
    is_astray: bool = False  # its last worker committed somewhere else


class Git:
    def __init__(self, sim):
        self._sim = sim
        self._numbers = count(0xA0000000)
        self.target = Target(self._sha)
        self.referee = MergeReferee(sim)
        self.is_down = False  # the environment is broken, and the tests fail on every commit
        self.is_switched = False  # the checkout is on the operator's own branch
        self.branches = {}  # ct/<ID>
        self.merges = {}  # the tip of ct-merge/<ID>
        self.orders = {}  # what each merge ticket was last told
        self.validated = set()
        self.landed = set()  # the tips of branches that have ever reached the target
        self.commits = {}  # by SHA
        self.head_of = {}  # the tip of the branch that each merge stands for
        self.was_found_astray = {}  # at each ticket's last inspection
        self._replayed = {}  # the work that each replay leaves on the target

    def unmerged(self):
        return frozenset(t for t, branch in self.branches.items() if branch.tip and branch.tip.sha not in self.landed)

    def observe(self, state):
        is_named = any(isinstance(task.effect, fx.MakeWorktree | fx.InspectBranch) for task in state.outbox)
        is_watched = state.targets.known or is_named
        if not state.targets.known:
            self.referee.accepted_red.add(self.target.now.product)
        return RepoFacts(self.checked_out(state), {"main": self.target.tip} if is_watched else {})

    def checked_out(self, state):
        """An operator who switches back goes to the run's branch, whichever that is by then."""
        return "mine" if self.is_switched else state.run.target or "main"

    # What workers do

    def make_branch(self, ticket):
        self.branches.setdefault(ticket, Branch(self.target.tip, conflicts=self._sim.dice.chance(0.3)))

    def commit_work(self, ticket):
        branch, commit = self.branches[ticket], self._commit(ticket, ())
        branch.is_astray = self._sim.dice.mishap(0.05)
        branch.tip = branch.tip if branch.is_astray else commit
        self._sim.note("commit", ticket, commit, branch)
        if self._sim.dice.chance(0.3):
            self.target.commit_tickets()
            self._sim.tower.wake()
        return commit.sha

    def commit_merge(self, merge_ticket):
        order = self.orders[merge_ticket]
        is_port, is_wrong = order.mode == "port", self._sim.dice.mishap(0.1)
        parents = (order.base,) if is_port or is_wrong else (order.base, order.head)
        rests_on = (order.base, order.head) if is_port or not is_wrong else ()
        commit = replace(self._commit(order.ticket, parents), is_port=is_port, is_by_worker=True, rests_on=rests_on)
        commit = replace(commit, has_markers=self._sim.dice.mishap(0.2))
        return self._keep(order.ticket, commit, order.head)

    # What the operator does

    def meddle(self):
        dice, state = self._sim.dice, self._sim.tower.journal.current()
        if state is None:
            return
        merged = [ticket for ticket, job in state.jobs.items() if job.merge and job.phase == "done"]
        asking = [each.ticket for each in state.decisions if each.kind == "E" and each.ticket in self.unmerged()]
        if self._sim.policy.finds_fault and dice.chance(0.3):
            self.is_down = True
            self._sim.clock.after(dice.pick(100, 600, 3000), setattr, self, "is_down", False)
        elif asking and dice.chance(0.6):
            self._merge_by_hand(dice.pick(*asking))
        elif merged and dice.chance(0.4):
            self.target.commit_product(without=dice.pick(*merged))
        elif merged and dice.chance(0.7):
            self._sim.tower.post(ev.Undo(dice.pick(*merged), dice.pick("", "once more")))
        elif dice.chance(0.5) and not self._may_isolate():  # there is only one target here for a run to merge into
            self._switch(True)
            self._sim.clock.after(dice.pick(1, 100, 3000), self._switch, False)
        else:
            self.target.commit_product(is_sound=dice.chance(0.6))
        self._sim.note("meddled with git", self.target.now)
        self._sim.tower.wake()

    def commit_on_target(self):
        self.target.commit_product()
        self._sim.tower.wake()

    def _merge_by_hand(self, ticket):
        self.landed.add(self._head(ticket))
        self.target.commit_product(adding=(ticket, self._head(ticket)))

    def _may_isolate(self):
        return self._sim.policy.isolate or any(record.isolated for record in self._sim.files.records.values())

    def _switch(self, away):
        self.is_switched = away
        self._sim.tower.wake()

    # What the tower does

    def perform(self, effect):
        if self._sim.dice.mishap(0.02):
            raise TowerError("git failed")
        if isinstance(effect, _IN_THE_WORKTREE) or (isinstance(effect, fx.ProveTarget) and self._sim.policy.verifies):
            self._sim.referee.integration_claimed()
        match effect:
            case fx.MakeWorktree(ticket):
                self.make_branch(ticket)
            case fx.InspectBranch(ticket, _, base):
                return self._inspect(ticket, base or self.target.tip)
            case fx.BuildMerge(ticket, _, base, head):
                return self._candidate(ticket, base) if self._merge(ticket, base, head) else None
            case fx.BuildBatch(merges):
                return self._build_batch(merges)
            case fx.OrderMerge(ticket):
                self.merges.pop(ticket, None)
                merge_ticket = self._sim.files.write_merge_ticket(effect)
                self.orders[merge_ticket] = effect
                return merge_ticket
            case fx.ExamineMerge(ticket, base):
                return self._candidate(ticket, base) if ticket in self.merges else None
            case fx.FastForward(ticket, _, candidate, earlier):
                return self._land([*earlier, TicketCandidate(ticket, candidate)])
            case fx.BuildReplay():
                return self._build_replay(effect)
            case fx.LandReplay(_, built):
                return self._land_replay(built.candidate)
            case fx.SurveyTarget(_, since, tip, asking):
                merged = (ticket for ticket in asking if (ticket, self._head(ticket)) in self.target.work(tip))
                return TargetMove(not self.target.is_same_product(since, tip), tuple(merged))
            case fx.ProveTarget():
                return self._prove(effect)
        return None

    def _prove(self, effect):
        gone = tuple(each.ticket for each in effect.changes if self._work_of(each) not in self.target.work(effect.tip))
        if effect.runs_tests:
            return TargetProof(gone, verified=self._verified(self.target.is_sound(effect.tip)))
        self.referee.accepted_red.add(self.target.product_of(effect.tip))
        return TargetProof(gone)

    def _head(self, ticket):
        branch = self.branches.get(ticket)
        return branch and (branch.tip.sha if branch.tip else branch.fork)

    def _inspect(self, ticket, base):
        branch, head = self.branches.get(ticket), self._head(ticket)
        elsewhere = ("branch mine",) if branch and branch.is_astray else ()
        self.was_found_astray[ticket] = bool(elsewhere)
        if (ticket, head) in self.target.work(base):
            return BranchFacts(head, base, elsewhere=elsewhere, arrived=self._arrival(ticket, head, base))
        if branch is None or branch.tip is None or head in self.target.all_work(base):
            return BranchFacts(head, base, elsewhere=elsewhere)
        moved = () if self.target.is_same_product(branch.fork, base) else ("src/elsewhere.py",)
        conflicts = moved if branch.conflicts else ()
        return BranchFacts(head, base, 1, branch.tip.changed, moved, conflicts, elsewhere=elsewhere)

    def _arrival(self, ticket, head, base):
        before, after = self.target.arrival((ticket, head), base)
        self.head_of.setdefault(after, head)
        return Change(ticket, "main", before, after)

    def _work_of(self, change):
        return change.ticket, self.head_of.get(change.after)

    def _merge(self, ticket, base, head):
        """`head` is the branch's, or a merge worker's resolution."""
        if self._sim.dice.mishap(0.05):
            return None
        source, work = self.commits[head], self.head_of.get(head, head)
        rests_on = (base, work) if source.rests_on or not source.is_by_worker else ()
        return self._keep(ticket, replace(source, sha=self._sha(), parents=(base, head), rests_on=rests_on), work)

    def _keep(self, ticket, commit, head):
        self.merges[ticket] = self.commits[commit.sha] = commit
        self.head_of[commit.sha] = head
        return commit

    def _build_batch(self, merges):
        self._sim.totals["batches"] += 1
        base, proved, suspects = merges[0].base, [], []
        for merge in merges:
            commit = self._merge(merge.ticket, base, merge.head)
            if commit and commit.is_sound and not self.is_down:
                proved.append(TicketCandidate(merge.ticket, self._candidate(merge.ticket, base)))
                base = commit.sha
            else:
                suspects.append(merge.ticket)
                if commit:
                    break
        return Batch(tuple(proved), tuple(suspects))

    def _candidate(self, ticket, base):
        commit = self.merges[ticket]
        head, on_base, verified = self._head(ticket), base in commit.parents, self._verified(commit.is_sound)
        candidate = Candidate(commit.sha, commit.parents, base, head, on_base, commit.changed, verified=verified)
        candidate = replace(candidate, markers=commit.changed * commit.has_markers)
        if verified is None:
            return candidate
        switched_off = ("test_it",) * (commit.is_gamed and not self.is_down)
        proof = Proof(ticket, commit.sha, verified, added_tests=("test_new",), switched_off=switched_off)
        if verified and self._sim.policy.finds_fault and self._sim.dice.chance(0.1):
            self._sim.tower.post(ev.Happened(Flaky(ticket, ("test_it",))))
        return replace(candidate, proof=proof, red_target=self.red_target(base))

    def red_target(self, base):
        self._sim.totals["broken environments"] += self.is_down
        return RedTarget(base, "the database is down") if self.is_down else None

    def _verified(self, is_sound):
        return is_sound and not self.is_down if self._sim.policy.verifies else None

    def _land(self, batch):
        last = batch[-1].candidate
        if self.target.holds(last.commit):
            return Landed(last.commit)
        for each in batch:
            tip = self.merges.get(each.ticket)
            if (each.candidate.head, each.candidate.commit) != (self._head(each.ticket), tip and tip.sha):
                return Outdated()
        if obstacle := self._obstacle(batch[0].candidate):
            return obstacle
        for each in batch:
            self.referee.target_moves(each.ticket, self.merges[each.ticket], each.candidate.head)
            self.target.commit_product(each.candidate.commit, adding=(each.ticket, each.candidate.head))
            self.landed.add(each.candidate.head)
        return Landed(last.commit)

    def _obstacle(self, candidate):
        if not self.target.is_same_product(candidate.base, self.target.tip):
            return Outdated()
        return Refused(candidate.changed) if self._sim.dice.mishap(0.08) else None

    def _build_replay(self, replay):
        if self._sim.dice.chance(0.2):
            return Conflicted(replay.ticket, ("src/elsewhere.py",))
        sha, base, theirs = self._sha(), replay.base or self.target.tip, set(map(self._work_of, replay.changes))
        is_sound = not self._sim.dice.mishap(0.1)
        work = self.target.work(base) - theirs if replay.reverts else self.target.work(base) | theirs
        self._replayed[sha] = work, is_sound
        self.head_of[sha] = self.head_of.get(replay.changes[-1].after) if replay.changes else None
        candidate = Candidate(sha, (base,), base, self._head(replay.ticket), verified=self._verified(is_sound))
        return Replayed(candidate, (sha,) * len(replay.changes))

    def _land_replay(self, candidate):
        if not self.target.holds(candidate.commit):
            if obstacle := self._obstacle(candidate):
                return obstacle
            work, is_sound = self._replayed[candidate.commit]
            self.referee.replay_lands(is_sound)
            self.target.commit_product(candidate.commit, work=work)
        return Landed(candidate.commit)

    def _commit(self, ticket, parents):
        dice, scope = self._sim.dice, self._sim.files.records[ticket].affects_files
        is_in_scope = bool(scope) and not dice.mishap(0.1)
        own = scope and (scope[0] + "file.py" if scope[0].endswith("/") else scope[0])
        sha = self._sha()
        changed = (own if is_in_scope else dice.pick(*_STRAYS),)
        is_sound = not dice.mishap(0.15)
        self.commits[sha] = Commit(sha, parents, changed, is_sound, is_in_scope, not is_sound and dice.chance(0.5))
        return self.commits[sha]

    def _sha(self):
        return f"{next(self._numbers):x}"
