"""The operator, who may do anything at any time but tells no lies, and the accidents around the tower."""

from tests.simulator.plans import random_mode
from tower_tui.model import events as ev
from tower_tui.model.decisions import Action
from tower_tui.model.modes import Mode
from tower_tui.model.records import FINAL, FRESH
from tower_tui.model.state import Phase

_HELPFUL = (
    Action.APPROVE,
    Action.EDIT_TABLE,
    Action.FAST_FORWARD,
    Action.REVALIDATE,
    Action.DISMISS,
    Action.DISPATCH_AGAIN,
    Action.RENEW,
    Action.IGNORE,
    Action.UNDO_ALL,
    Action.COPY_FILES,
    Action.OVERRULE,
)


class Person:
    def __init__(self, sim):
        self._sim, self._dice = sim, sim.dice
        self._first_mode = random_mode(sim.dice)
        self._seen = set()
        self._answers_left = 12  # decisions answered before the person goes to bed
        self._state = None  # as last shown

    def arrive(self):
        self._sim.clock.after(0, self.start_tower)
        for _ in range(4):
            if self._dice.mishap(0.3):
                self._sim.clock.after(self._dice.uniform(0, 400), self._meddle)

    def start_tower(self):
        stored = self._sim.tower.journal.current()
        mode = stored.run.mode if stored else self._first_mode
        self._sim.tower.start(random_mode(self._dice) if self._dice.mishap(0.05) else mode)

    def notice(self, state, news):
        self._state = state
        for decision in state.decisions:
            if decision.id not in self._seen and self._answers_left > 0:
                self._seen.add(decision.id)
                self._answers_left -= 1
                self._sim.clock.after(self._dice.pick(0.1, 5, 5, 100, 900), self._answer, decision, False)
                if self._dice.mishap(0.25):
                    self._sim.clock.after(self._dice.pick(0.1, 5, 100), self._meddle)
        for log_entry in news:
            if log_entry.fact.event == "command":
                self._start_worker(log_entry.data["ticket"])

    def come_back(self):
        """The morning after: sees to whatever the run waits for."""
        post = self._sim.tower.post
        self._answers_left = 4
        for agent in self._sim.workers.agents:
            if agent.is_alive:
                agent.end()
        if self._state.run.hold:
            post(ev.Resume())
        if self._state.run.mode is not Mode.YOLO:
            post(ev.SetMode(Mode.YOLO))
        for decision in self._state.decisions:
            self._answer(decision, True)

    def review(self):
        """Looks over a complete PLAN, and takes a merged ticket back."""
        merged = [ticket for ticket, job in self._state.jobs.items() if job.merge and job.phase is Phase.DONE]
        if merged:
            self._answers_left = 4
            undo = ev.Undo(self._dice.pick(*merged), self._dice.pick("", "once more"), alone=self._dice.chance(0.5))
            self._sim.tower.post(undo)

    def _answer(self, decision, is_helpful):
        dice, sim = self._dice, self._sim
        helpful = next((each for each in decision.options if each.action in _HELPFUL), decision.options[0])
        option = helpful if is_helpful or dice.chance(0.3) else dice.pick(*decision.options)
        if option.action is Action.EDIT_TABLE and dice.chance(0.5):
            sim.tower.post(ev.SaveTable(sim.files.mend()))
        elif option.action is Action.EDIT_TABLE:
            sim.files.set_rows(sim.files.mend())
        is_open = any(each.id == decision.id for each in self._state.decisions)
        if is_open and (decision.reason, option.action) == ("worker-unknown", Action.YES):
            for agent in sim.workers.alive(decision.ticket):
                agent.end()
        ticket = dice.pick(*decision.candidates) if decision.candidates else None
        sim.tower.post(ev.Answer(decision.id, option.letter, "as you see fit", ticket))
        if decision.reason != "worker-unknown" and dice.mishap(0.1):
            again = ev.Answer(decision.id, dice.pick(*decision.options).letter, "or rather", ticket)
            sim.clock.after(dice.pick(0, 50), sim.tower.post, again)

    def _meddle(self):
        dice, sim = self._dice, self._sim
        post, ticket = sim.tower.post, dice.pick(*(name for name in sim.files.records if name.startswith("T")), "T0001")
        dice.pick(
            lambda: self._interrupt(ev.Pause()),
            lambda: self._interrupt(ev.Stop()),
            lambda: post(ev.Resume()),
            lambda: self._leave_mode(dice.pick(*Mode)),
            lambda: post(ev.Dispatch(ticket)),
            lambda: post(ev.RenewTicket(ticket, "again", ends_worker=dice.chance(0.5))),
            lambda: post(ev.Kill(ticket)),
            lambda: post(ev.Skip(ticket)),
            lambda: post(ev.Tell(ticket, "use tabs")),
            lambda: post(ev.Message(dice.pick(f"{ticket} 完成", f"{ticket} 失敗", "繼續", "hello"))),
            lambda: self._edit_by_hand(ticket),
            lambda: self._work_behind_the_towers_back(ticket),
            lambda: sim.workers.lose_link(dice.pick(5, 400)),
            sim.workers.hide_tabs,
            sim.git.commit_on_target,
            *[sim.git.meddle] * 4,
            self._drop_last_row,
            self._write_history,
            self._jump_the_clock,
        )()

    def _interrupt(self, request):
        self._sim.tower.post(request)
        if self._dice.chance(0.7):
            self._sim.clock.after(self._dice.pick(1, 100, 1000), self._sim.tower.post, ev.Resume())

    def _leave_mode(self, mode):
        self._sim.tower.post(ev.SetMode(mode))
        if self._dice.chance(0.5):
            self._sim.clock.after(self._dice.pick(0, 100), self._sim.tower.post, ev.SetMode(Mode.YOLO))

    def _edit_by_hand(self, ticket):
        files = self._sim.files
        record = files.records.get(ticket)
        if record is None or record.status not in FINAL or record.merges:
            return
        self._sim.referee.night.gives_reason(ticket)
        if self._dice.chance(0.5):
            files.edit(ticket, status="PENDING", renew_count=record.renew_count + 1)
        else:
            files.edit(ticket, status=self._dice.pick("DONE", "FAILED", "ABANDONED"))

    def _work_behind_the_towers_back(self, ticket):
        """Nothing can guard against a worker that has left no trace, so this one marks its ticket at once."""
        sim = self._sim
        job = sim.tower.journalled.state.jobs.get(ticket) if sim.tower.journalled else True
        record = sim.files.records.get(ticket)
        if job is None and record and record.status in FRESH and not record.merges and not sim.workers.alive(ticket):
            sim.files.edit(ticket, status="IN_PROGRESS")
            sim.workers.start(ticket)

    def _start_worker(self, ticket):
        if self._state.jobs[ticket].phase is Phase.RUNNING:
            self._sim.workers.start(ticket)

    def _drop_last_row(self):
        *rows, last = self._sim.files.rows or [None]
        if rows and not any(last.number in (row.depends_on or ()) for row in rows):
            self._sim.files.set_rows(rows)

    def _write_history(self):
        self._sim.files.other_history |= {f"an entry at {self._sim.clock.steady}"}
        self._sim.tower.wake()

    def _jump_the_clock(self):
        seconds = self._dice.pick(-7200, -30, 30, 30_000)
        self._sim.note("clock jumps", seconds)
        self._sim.clock.offset += seconds
        self._sim.clock.has_jumped = True
        self._sim.tower.send(ev.ClockJumped())
