"""The promises about git: what may land, who may be blamed, and that "merged" means what it says."""

from collections import defaultdict

from tests.simulator.promise import promise
from tower_tui.model import merge_effects as fx
from tower_tui.model import merge_log, run_log
from tower_tui.rules.attempts.review import is_of_resolution


class MergeReferee:
    def __init__(self, sim):
        self._sim = sim
        self._shown = {}  # the evidence of each decision
        self._let_through = set()  # (ticket, head) that the operator has let through breakpoint E
        self._approved_files = defaultdict(set)
        self._astray_accepted = set()
        self._was_automatic = {}  # whether yolo was on when a ticket's fast-forward was released
        self.accepted_red = set()  # the broken products that were there first, or that the operator accepted
        self._goes_on_red = False  # the operator has chosen not to wait for a target that fails
        self._merged = {}  # the ticket's work, for each that the log last called merged

    def journalled(self, state, before, facts):
        for fact in facts:
            self._take(fact)
        for ticket, job in state.jobs.items():
            earlier = before.jobs.get(ticket) if before else None
            is_launched = len(job.attempts) > len(earlier.attempts if earlier else ())
            if is_launched and not (job.by_operator or job.merge_ticket_for or job.attempt.backend == "manual"):
                self._launched(state, job)

    def released(self, effect):
        ledger = self._sim.referee.ledger
        if isinstance(effect, fx.QueueEffect | fx.ProveTarget):
            promise(ledger.hold != "stopped" and not ledger.at_breakpoint, "nothing merges while held", effect)
        if isinstance(effect, fx.FastForward):
            for ticket in (*(each.ticket for each in effect.earlier), effect.ticket):
                promise(self._sim.files.status(ticket) in ("DONE", "FIXED"), "only a finished ticket is merged", effect)
                self._was_automatic[ticket] = ledger.mode == "yolo"

    def target_moves(self, ticket, commit, head):
        git, policy = self._sim.git, self._sim.policy
        self._sim.totals["merges"] += 1
        self._sim.referee.night.target_moves(ticket, head)
        promise(head not in git.landed, "no branch is merged twice", ticket)
        is_in_place = commit.rests_on[1:] == (head,) and git.target.is_same_product(commit.rests_on[0], git.target.tip)
        promise(is_in_place and head in git.validated, "only validated work is merged", ticket)
        promise(self._is_proved(), "nothing is built on a broken target", ticket)
        is_proved = policy.verifies or commit.is_by_worker
        is_flagged = policy.flags_extra_files and ".env" not in commit.changed
        is_declared = commit.is_in_scope or is_flagged or self._approved_files[ticket] >= set(commit.changed)
        is_plain = is_declared and not commit.is_port and (commit.is_sound or not is_proved)
        is_reviewed = not (policy.reviews and commit.is_by_worker) or self._was_read(commit)
        is_plain = is_plain and is_reviewed and not commit.has_markers
        is_permitted = (ticket, head) in self._let_through or (is_plain and self._was_automatic[ticket])
        promise(is_permitted, "the target moves only by a permitted fast-forward", ticket)

    def _was_read(self, commit):
        """Whether a reviewer approved this resolution, or a merge of it, before it was merged onto a newer target."""
        commits = self._sim.git.commits
        made_from = {commit.sha, *commit.parents[1:]}
        return any(
            made_from & {each, *commits[each].parents[1:]} - set(commit.rests_on) for each in self._sim.reviews.approved
        )

    def replay_lands(self, is_sound):
        self._sim.totals["replays"] += 1
        promise(is_sound or not self._sim.policy.verifies, "an undo that fails the tests moves nothing")

    def ending(self, state):
        git, asked_about = self._sim.git, {each.ticket for each in state.decisions}
        # The look at a moved target takes its turn in the queue, and the log then says what it found.
        merge_workers = [
            job for job in state.jobs.values() if job.merge_ticket_for and job.phase in ("queued", "running")
        ]
        # A resolution keeps the integration worktree until it is reviewed, and a pause holds its reviewer back.
        paused_review = state.run.hold and any(map(is_of_resolution, state.jobs.values()))
        is_stopped = state.run.hold == "stopped" or self._sim.referee.ledger.at_breakpoint
        is_held = is_stopped or merge_workers or paused_review
        for ticket, work in self._merged.items():
            job = state.jobs[ticket]
            if job.phase == "done" and job.merge and ticket not in asked_about and not is_held:
                promise(work in git.target.now.work, "each ticket shown as merged has its work on the target", ticket)

    def _take(self, fact):
        git = self._sim.git
        match fact:
            case run_log.DecisionRaised(id=name, text=text, ticket=ticket, kind=kind, reason=reason, again=False):
                self._shown[name] = dict(line.partition(": ")[::2] for line in text.split("\n"))
                if (kind, reason) == ("E", "not-green"):
                    self._blamed(ticket, self._shown[name].get("merge commit"))
            case run_log.Repaired(ticket, "not-green" | "tests-switched-off") if self._sim.policy.finds_fault:
                self._repaired(ticket, fact.cause)
            case run_log.Resolved(id=name, ticket=ticket, action="fast-forward", reason=reason):
                self._let_through.add((ticket, self._shown[name].get("branch head")))
                self._approved_files[ticket].add(self._shown[name].get("out of scope"))
                self._astray_accepted |= {ticket} if reason == "work-elsewhere" else set()
            case run_log.Resolved(id=name, kind="target", reason="not-green", action="go-on" | "back-to-ask"):
                self._goes_on_red = True
                self.accepted_red.add(git.target.product_of(self._shown[name]["target"].split()[1]))
                if "error" in self._shown[name]:  # the operator has accepted a target that git could not look at
                    self._merged = {
                        ticket: work for ticket, work in self._merged.items() if work in git.target.now.work
                    }
            case merge_log.Merged(ticket, commit):
                self._merged[ticket] = ticket, git.head_of.get(commit)
            case merge_log.NothingToMerge(ticket):
                self._merged.pop(ticket, None)
                is_known = ticket in self._astray_accepted or not git.was_found_astray[ticket]
                promise(is_known, "work on another branch is not passed over", ticket)
            case merge_log.Undone(ticket):
                self._sim.totals["undone"] += 1
                promise(self._merged.pop(ticket, None) not in git.target.now.work, "undone work is off the target")

    def _blamed(self, ticket, commit):
        made, policy = self._sim.git.commits.get(commit), self._sim.policy
        is_innocent = made is not None and made.is_sound and policy.verifies
        promise(not is_innocent or (self._goes_on_red and policy.finds_fault), "no innocent is blamed", ticket)

    def _repaired(self, ticket, cause):
        git = self._sim.git
        self._sim.totals["gamed tests"] += cause == "tests-switched-off"
        tip = git.branches[ticket].tip if ticket in git.branches else None
        is_innocent = tip is not None and tip.is_sound and self._sim.policy.verifies
        promise(not is_innocent, "no repair is spent on a broken environment", ticket)

    def _launched(self, state, job):
        git = self._sim.git
        promise(self._is_proved(), "nothing is built on a broken target", job.ticket)
        is_on_its_branch = not git.is_switched or state.run.target == "mine"
        promise(is_on_its_branch, "nothing runs in a checkout that has left the run's branch", job.ticket)

    def _is_proved(self):
        now = self._sim.git.target.now
        return now.is_sound or now.product in self.accepted_red or not self._sim.policy.verifies
