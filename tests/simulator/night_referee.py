"""The promises about what the tower does unasked: repairs, waits, reviews, permissions and budgets."""

from collections import Counter
from datetime import datetime

from tests.simulator.promise import promise
from tower_tui.model import effects, merge_log, run_log
from tower_tui.model import events as ev

_MOST_WAITS = 12  # for one ticket: the back-off reaches any `limit_wait` of the simulator's sooner


class NightReferee:
    def __init__(self, sim):
        self._sim = sim
        self._repairs, self._waits, self._own_renews = Counter(), Counter(), Counter()
        self._reasons_to_launch, self._launches = Counter(), Counter()
        self._limited_until = {}  # by agent
        self._granted, self._granted_likes = Counter(), False
        self._let_past_review = set()

    def journalled(self, state, before, letters, facts):
        for letter in letters:
            if isinstance(letter, ev.Dispatch | ev.RenewTicket | ev.Undo):
                self.gives_reason(letter.ticket)
        for fact in facts:
            self._take(fact)
        for ticket, job in state.jobs.items():
            earlier = before.jobs.get(ticket) if before else None
            if len(job.attempts) > len(earlier.attempts if earlier else ()) and job.attempt.backend != "manual":
                self._launched(state, job)

    def gives_reason(self, ticket):
        """Something that a person did, after which the ticket may run once more."""
        self._reasons_to_launch[ticket] += 1

    def released(self, effect):
        if isinstance(effect, effects.AnswerPermission) and effect.allow:
            promise(self._granted[effect.ticket] or self._granted_likes, "only the operator grants a permission")

    def reviewer_starts(self, ticket):
        sim = self._sim
        sim.totals["reviews"] += 1
        rivals = [each for each in sim.reviews.reviewers.values() if each.ticket == ticket and each.is_alive]
        promise(not rivals, "no ticket has two reviewers", ticket)

    def target_moves(self, ticket, head):
        is_cleared = head in self._sim.reviews.approved or ticket in self._let_past_review
        promise(is_cleared or not self._sim.policy.reviews, "nothing is merged that no reviewer approved", ticket)

    def _take(self, fact):
        policy, totals = self._sim.policy, self._sim.totals
        match fact:
            case run_log.Repaired(ticket):
                totals["repairs"] += 1
                self._repairs[ticket] += 1
                promise(self._repairs[ticket] == fact.count <= policy.repairs, "repairs are bounded", ticket)
                self._reasons_to_launch[ticket] += 1
            case run_log.Limited(ticket, agent, until):
                totals["limits"] += 1
                self._limited_until[agent] = datetime.fromisoformat(until).timestamp()
                self._waits[ticket] += 1
                promise(self._waits[ticket] <= _MOST_WAITS, "waits for limits are bounded", ticket)
                self._reasons_to_launch[ticket] += 1
            case run_log.Renewed(ticket, by="tower"):
                self._own_renews[ticket] += 1
                promise(self._own_renews[ticket] <= policy.max_retries or not policy.max_retries, "Renews are bounded")
                self._reasons_to_launch[ticket] += 1
            case run_log.Renewed(ticket) | merge_log.MergeOrdered(merge_ticket=ticket) | merge_log.Undone(ticket):
                self._reasons_to_launch[ticket] += 1
            case run_log.Resolved():
                self._resolved(fact)
            case run_log.DecisionRaised(kind="agent"):
                self._reasons_to_launch.update(self._sim.files.records.keys())

    def _resolved(self, fact):
        if fact.ticket:
            self.gives_reason(fact.ticket)
        self._granted[fact.ticket] += fact.action in ("allow-once", "allow-the-like")
        self._granted_likes |= fact.action == "allow-the-like"
        if (fact.reason, fact.action) == ("not-approved", "fast-forward"):
            self._let_past_review.add(fact.ticket)

    def _launched(self, state, job):
        ticket, policy = job.ticket, self._sim.policy
        self._launches[ticket] += 1
        promise(self._launches[ticket] <= 1 + self._reasons_to_launch[ticket], "launches are bounded", ticket)
        if job.by_operator:
            return
        until = self._limited_until.get(job.attempt.agent or policy.agent, 0)
        promise(self._sim.clock.now >= until or self._sim.clock.has_jumped, "no agent is launched at its limit", ticket)
        spent = sum(each.usage.cost_usd or 0 for each in state.jobs.values())
        is_within = policy.budget is None or spent < policy.budget or state.run.waived_budget or job.merge_ticket_for
        promise(is_within, "nothing is launched past the budget", ticket)
