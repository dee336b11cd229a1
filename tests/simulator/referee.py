"""The promises. Each is judged by the simulated files, workers and git, and by the operator's own ledger."""

from collections import Counter

from tests.simulator.assumption_referee import AssumptionReferee
from tests.simulator.ledger import Ledger
from tests.simulator.night_referee import NightReferee
from tests.simulator.promise import promise
from tower_tui.model import effects, report_syntax
from tower_tui.model import events as ev
from tower_tui.model.decisions import is_only_noted
from tower_tui.model.merge import Stage
from tower_tui.model.records import FINAL, FINISHED
from tower_tui.rules.merge import stages

_ABOUT_DONE = ("changed", "target", "undo")  # decisions whose tickets say DONE and may not be


class Referee:
    def __init__(self, sim):
        self._sim = sim
        self.ledger = Ledger(sim.policy)
        self.night = NightReferee(sim)
        self.assumptions = AssumptionReferee(sim)
        self.unread = {}  # letters that no journalled step has read
        self.answers = {}  # (channel, text) by ticket and label
        self.waits = self.questions = 0
        self._state = None  # as last journalled
        self._counted = Counter()  # over all runs
        self._by_hand = set()  # tickets whose dispatch the operator has asked for or confirmed
        self._dispatched = Counter()
        self._closed_under_worker = set()  # tickets that the operator has accepted, though a worker was still at it

    # The journal

    def journalled(self, state, log_entries, letter_names):
        letters = [self.unread.pop(name) for name in sorted(letter_names) if name in self.unread]
        for log_entry in log_entries:
            self._sim.note("  log", log_entry.fact.event, log_entry.data)
            self._check_log_entry(log_entry.fact.event, log_entry.data)
        self._check_letters(letters, log_entries)
        self.ledger.take(letters, log_entries)
        promise(set(self.ledger.open) == {each.id for each in state.decisions}, "the log tells of every decision")
        promise(self.ledger.hold == state.run.hold, "a pause or stop lasts until resume")
        self._check_counters(state)
        for ticket, job in state.jobs.items():
            before = self._state.jobs.get(ticket) if self._state else None
            if len(job.attempts) > len(before.attempts if before else ()) and job.attempt.backend != "manual":
                self._check_dispatch(state, ticket, job)
        self.night.journalled(state, self._state, letters, [each.fact for each in log_entries])
        self._sim.git.referee.journalled(state, self._state, [each.fact for each in log_entries])
        self._sim.rehearsals.journalled(state, self._state, [each.fact for each in log_entries])
        self.assumptions.journalled([each.fact for each in log_entries])
        self._state = state

    def recovered(self, state):
        promise(self._state in (None, state), "the journal gives back what it was given")
        known = {attempt.key for job in state.jobs.values() for attempt in job.attempts}
        promise(known >= set(self._sim.workers.started), "a launch is journalled before it happens")

    def letter_discarded(self, name):
        promise(name not in self.unread, "no letter is lost", self.unread.get(name))

    def _check_letters(self, letters, log_entries):
        if not letters and not log_entries:
            return
        answered = Counter(each.decision for each in letters if isinstance(each, ev.Answer))
        skips = any(isinstance(each, ev.Skip) for each in letters)  # a skip answers the decision about its row
        met = Counter(each.data["id"] for each in log_entries if each.fact.event == "resolved")
        met += Counter(each.data["about"] for each in log_entries if each.fact.event == "refused")
        withdrawn = {each.data["id"] for each in log_entries if each.fact.event == "withdrawn"}
        promise(skips or all(met[name] <= answered[name] for name in met if name.isdigit()), "no letter is read twice")
        promise(all(met[name] or name in withdrawn for name in answered), "no letter is lost", answered)
        shown = [
            data["text"] for data in (*self.ledger.open.values(), *(e.data for e in log_entries)) if "text" in data
        ]
        for letter in letters:
            if isinstance(letter, ev.Message) and not (
                report_syntax.parse(letter.text) or report_syntax.is_noise(letter.text)
            ):
                promise(any(letter.text in text for text in shown), "a malformed report is shown", letter)
            elif isinstance(letter, ev.Dispatch):
                self._by_hand.add(letter.ticket)

    def _check_log_entry(self, what, data):
        totals, ticket = self._sim.totals, data.get("ticket")
        if what == "decision" and not data["again"]:
            totals[f"decision {data['kind']}"] += 1
            promise(data["id"] not in self.ledger.closed | set(self.ledger.open), "a decision's number is its own")
        elif what == "resolved":
            totals[f"option {data['kind']} {data['action']}"] += 1
            promise(data["id"] not in self.ledger.closed, "a decision is answered once", data["id"])
            if data["action"] in ("renew", "end-and-renew", "dispatch-again") and data["kind"] not in _ABOUT_DONE:
                # What the worker of a skipped row still writes does not count.
                is_finished = self._sim.files.status(ticket) in FINISHED and not self._state.jobs[ticket].skipped
                promise(not is_finished, "finished work is not done again", ticket)
            elif (data["kind"], data["action"]) == ("dispatch", "yes"):
                self._by_hand.add(ticket)
            elif data["action"].startswith("accept"):
                self._closed_under_worker.add(ticket)
        elif what == "dispatched":
            self._dispatched[ticket] += 1
        elif what == "plan_complete":
            left = [row.ticket for row in self._sim.files.rows if not self._is_met(row.ticket)]
            promise(not left, "a complete PLAN has no row left", left)

    def _check_counters(self, state):
        counters, tally = state.run.counters, self.ledger.tally
        self._counted["D"] += tally["D"]
        promise(self._counted["D"] <= self.waits, "each wait is announced once")
        if tally["runs"] == 0 and self._state and self._state.run.began == state.run.began:
            before = self._state.run.counters
            added = {letter: count - before.breakpoints[letter] for letter, count in counters.breakpoints.items()}
            added |= {name: getattr(counters, name) - getattr(before, name) for name in ("dispatched", "interrupts")}
            promise(all(tally[name] == count for name, count in added.items()), "counters match the events", added)
            self._counted["questions"] += counters.questions - before.questions
            promise(self._counted["questions"] <= self.questions, "each question is counted once")

    def _check_dispatch(self, state, ticket, job):
        rows = self._sim.files.rows
        row = next((row for row in rows if row.ticket == ticket), None)
        if row and not (job.by_operator and ticket in self._by_hand):
            running = [each for each in state.jobs.values() if each.phase == "running"]
            if self.ledger.by_night_rules:  # a worker that a decision is about gives up its slot
                running = [each for each in running if each.ticket not in {d.ticket for d in state.decisions}]
            promise(len(running) <= self._sim.policy.parallel, "no more tickets run than `parallel` allows", ticket)
            tickets = {each.number: each.ticket for each in rows}
            is_ready = row.depends_on is not None and all(self._is_met(tickets.get(n, n)) for n in row.depends_on)
            promise(is_ready, "no row starts before its dependencies are met", ticket)
            promise(self.ledger.mode != "ask", "in mode ask the operator confirms each launch", ticket)
            if self._sim.policy.parallel == 1 and job.works_in_checkout:
                self._check_checkout(state)
        self._by_hand.discard(ticket)

    def _check_checkout(self, state):
        """A worker may stay once its ticket is closed, or while the operator is asked about it."""
        excused = {each.ticket for each in state.decisions if not is_only_noted(each)} | self._closed_under_worker
        at_work = [each for each in self._sim.workers.started.values() if each.is_alive and not each.has_closed]
        rivals = [each.ticket for each in at_work if state.jobs[each.ticket].works_in_checkout]
        abandoned = [each for each in rivals if each not in excused and state.jobs[each].phase == "done"]
        promise(not abandoned, "at most one live worker is in the checkout", abandoned)

    def _is_met(self, ticket):
        status = ticket and self._sim.files.status(ticket)
        still_open = any(agent.is_working for agent in self._sim.workers.alive(ticket))
        is_merged = still_open or ticket not in self._sim.git.unmerged()
        return status == "ABANDONED" or (status in FINISHED and is_merged)

    # Effects, as of the step that releases them

    def released(self, effect):
        ledger = self.ledger
        self.night.released(effect)
        self._sim.git.referee.released(effect)
        if isinstance(effect, effects.Launch | effects.StartReview):
            promise(not ledger.hold and not ledger.at_breakpoint, "nothing launches while paused", effect)
        elif isinstance(effect, effects.Renew | effects.Repair):
            promise(ledger.hold != "stopped", "nothing is renewed while stopped", effect)
        elif isinstance(effect, effects.WriteAnswer):
            promise(ledger.hold != "stopped" or effect.reply.by != "tower", "a stop holds automatic answers")

    # The world

    def worker_starts(self, agent):
        workers = self._sim.workers
        self._sim.totals["launches"] += agent.key is not None
        promise(not workers.alive(agent.ticket), "no ticket has two workers", agent.ticket)

    def status_written(self, ticket, status):
        promise(status in FINAL or not self._sim.workers.alive(ticket), "no ticket is reset under its worker", ticket)

    def answer_arrived(self, ticket, label, channel, text):
        given = self.answers.setdefault((ticket, label), (channel, text))
        promise(given == (channel, text), "a question is answered once", ticket, label)

    def integration_claimed(self):
        sim = self._sim
        at_work = [agent for agent in sim.workers.agents if agent.is_working and agent.ticket in sim.git.orders]
        unfinished = [agent.ticket for agent in at_work if sim.files.status(agent.ticket) not in FINAL]
        promise(not unfinished, "one merge at a time has the integration worktree", unfinished)

    # Endings

    def step_ended(self, step):
        if step.needs_person and self.ledger.hold is None:
            waiting = {data["ticket"] for data in self.ledger.open.values()}
            waiting |= {task.effect.ticket for task in step.state.outbox if isinstance(task.effect, effects.Launch)}
            for job in step.state.jobs.values():
                agent = job.attempt and self._sim.workers.started.get(job.attempt.key)
                is_busy = agent and agent.is_working and job.phase == "running" and job.ticket not in waiting
                promise(not is_busy or self._sim.files.status(job.ticket) in FINAL, "a working worker needs no person")

    def woke_unneeded(self, step):
        """The step before said that only a person could move things on, and since then only time has passed.

        A stalled worker may still run out of time.
        """
        promise(
            all(task.failures or isinstance(task.effect, effects.CloseWorker) for task in step.due),
            "a tower that needs a person starts nothing",
            step.due,
        )

    def ending(self):
        """How the run has ended, now that nothing more will happen by itself."""
        ledger, state, step = self.ledger, self._state, self._sim.tower.last_step
        promise(not self.unread, "no letter is lost", self.unread)
        promise(step.needs_person, "a tower with nothing to wait for says so")
        self._sim.git.referee.ending(state)
        self.assumptions.ending(state)
        at_work = [job.ticket for job in state.jobs.values() if stages.is_at(job, Stage.WORKING)]
        promise(state.outbox or not at_work, "no merge waits for an effect that is over", at_work)
        started = Counter(agent.ticket for agent in self._sim.workers.started.values())
        started -= Counter(task.effect.ticket for task in state.outbox if isinstance(task.effect, effects.Launch))
        promise(started <= self._dispatched, "every launch is logged")
        endings = {
            "complete": state.run.complete,
            "decision open": ledger.open,
            "paused or stopped": ledger.hold,
            "out of yolo": ledger.mode != "yolo",
        }
        ending = next((name for name, holds in endings.items() if holds), None)
        promise(ending, "a run never just stands still")
        return ending
