"""What one worker does, from its start to its end. Each `yield` is a sleep."""

from dataclasses import dataclass, field, replace

from tower_tui.model.events import Message, Spent
from tower_tui.model.records import FINAL, FINISHED, INVALID, Question
from tower_tui.model.workers import AgentFault, ListedQuestion, PermissionRequest, Wait

WORDS = {"DONE": "完成", "FIXED": "完成", "PARTIAL": "部分完成", "FAILED": "需要協助", "BLOCKED": "需要協助"}
MALFORMED = ("搞定了", "{0}完成", "我覺得 {0} 完成", "{0} 完成 好了", " {0} 完成", "T9999 完成")


@dataclass
class Agent:
    sim: object = field(repr=False)
    ticket: str
    key: str | None  # None if a person started it
    is_alive: bool = True
    is_working: bool = True  # false while it hangs, waits or has finished
    has_closed: bool = False  # it has written its last to the ticket
    has_finished: bool = False
    last_output: float | None = None
    wait: Wait | None = None
    request: PermissionRequest | None = None
    fault: AgentFault | None = None
    program: str = ""  # the agent that it runs, if not the run's own

    def live(self):
        for seconds in self._work():
            self.last_output = self.sim.clock.now
            yield seconds
            if not self.is_alive:
                return

    def end(self):
        self.is_alive = self.is_working = False
        self.sim.workers.cancel_questions(self)
        self.sim.note("worker ends", self.ticket, self.key)
        self.sim.tower.wake()

    def _work(self):
        dice, files = self.sim.dice, self.sim.files
        yield from self._maybe_break_down()
        keeps_pace = self.sim.policy.parallel > 3  # workers that end together fill a batch
        yield 5 if keeps_pace else dice.uniform(0.5, 60)
        if files.status(self.ticket) not in FINAL:
            files.edit(self.ticket, status="IN_PROGRESS")
            yield 60 - self.sim.clock.steady % 60 if keeps_pace else dice.uniform(0.1, 200)
            if dice.mishap(0.05):
                yield from self._wait_for_person()
            if self.key and self.sim.policy.backend != "bat" and dice.mishap(0.06):
                yield from self._ask_permission()
            if dice.mishap(0.03):
                self._close_another_row()
            fell_back = dice.mishap(0.35 if self.sim.policy.assumes else 0.18) and not (yield from self._ask())
            yield from self._maybe_break_down()
            yield from self._close("BLOCKED" if fell_back else self._outcome())
        self.is_working, self.has_finished = False, True
        if self.sim.policy.backend == "bat" and self.key:
            self.sim.tower.wake()  # its turn is over, and its tab stays
        else:
            self.end()

    def _outcome(self):
        dice = self.sim.dice
        return dice.pick("FAILED", "FAILED", "BLOCKED", "PARTIAL") if dice.mishap(0.2) else dice.pick("DONE", "FIXED")

    def _maybe_break_down(self):
        dice = self.sim.dice
        if dice.mishap(0.025):
            self.end()
            yield 0
        if self.key and (fault := self.sim.workers.service.refusal(self.program)):
            self.fault = fault
            self.end()
            yield 0
        if dice.mishap(0.02):  # it goes round in circles, and keeps printing
            yield from [100] * 15
        if dice.mishap(0.025):
            self.is_working = False
            yield dice.pick(300, 1500, 4000)
            self.is_working = True
        if dice.mishap(0.02):  # caught halfway through writing its ticket
            status = self.sim.files.status(self.ticket)
            self.sim.files.edit(self.ticket, status=INVALID)
            self.sim.clock.after(0.2, self._finish_writing, status)
            yield 1

    def _finish_writing(self, status):
        if self.sim.files.status(self.ticket) == INVALID:
            self.sim.files.edit(self.ticket, status=status)

    def _wait_for_person(self):
        self.wait, self.is_working = Wait("permission", f"{self.key} {self.sim.clock.steady}"), False
        self.sim.referee.waits += 1
        self.sim.tower.wake()
        yield self.sim.dice.pick(10, 2000)
        self.wait, self.is_working = None, True
        self.sim.tower.wake()

    def _ask_permission(self):
        sim = self.sim
        self.request = request = PermissionRequest(f"{sim.clock.steady}", "curl", sim.dice.pick("", "curl *"))
        self.wait, self.is_working = Wait("permission", request.id), False
        sim.referee.waits += 1
        sim.tower.wake()
        for _ in range(10):
            yield 100
            if self.request is None:
                break
        self.hear_of_permission()

    def hear_of_permission(self):
        self.request, self.wait, self.is_working = None, None, self.is_alive
        self.sim.tower.wake()

    def _close_another_row(self):
        sim = self.sim
        state = sim.tower.journalled and sim.tower.journalled.state
        untouched = [row.ticket for row in sim.files.rows if state and row.ticket and row.ticket not in state.jobs]
        if untouched and sim.files.status(untouched[-1]) == "PENDING":
            sim.files.edit(untouched[-1], status="DONE")

    def _ask(self):
        """True if the answer came in time."""
        sim, record = self.sim, self.sim.files.records[self.ticket]
        label = f"Q-{len(record.report.questions) + 1}"
        in_bat = sim.policy.backend == "bat" and self.key
        question = Question(label, "Which one?", (("A", "this"), ("B", "that")), sim.dice.pick("A", None))
        question = replace(question, paths=record.affects_files[:1], by_file=not in_bat or sim.dice.chance(0.2))
        question = replace(question, cannot_be_assumed=sim.dice.chance(0.2))
        sim.files.edit_report(self.ticket, questions=(*record.report.questions, question))
        sim.files.edit(self.ticket, question_open=True)
        sim.referee.questions += 1
        name = (self.ticket, label)
        if not question.by_file:
            text = f"{label} {question.text}"
            sim.workers.listed[name] = ListedQuestion(
                " ".join(name), self.ticket, text, "pending", ("this", "that"), worker=self.key
            )
        self._send(f"{self.ticket} 提問")
        self.is_working = False
        for _ in range(sim.policy.question_minutes):
            yield 60
            if name in sim.referee.answers:
                self.is_working = True
                sim.files.edit(self.ticket, question_open=False)
                return True
            if sim.dice.mishap(0.03):
                sim.workers.close_question(name, sim.dice.pick("cancelled", "expired"))
        sim.workers.close_question(name, "expired")
        return False

    def _close(self, status):
        dice, files = self.sim.dice, self.sim.files
        self._commit(status)
        if self.key and self.sim.policy.budget:
            self.sim.tower.post(Spent(self.ticket, self.key, 0.6))
        if dice.mishap(0.08):
            files.suggestions[self.ticket] = (dice.pick("建議另開工單 A", "建議另開工單 B"),)
        if dice.mishap(0.06):  # the report is ahead of the file
            self._report(status)
            yield dice.pick(1, 9)
            self._set_final(status)
        elif dice.mishap(0.02):  # it forgets the status
            self._report(status)
        else:
            self._set_final(status)
            yield dice.pick(0, 0, 3)
            self._report(status)
        yield dice.pick(0, 0, 0, 8)

    def _set_final(self, status):
        self.has_closed = True
        self.sim.files.edit(self.ticket, status=status)

    def _commit(self, status):
        sim, git = self.sim, self.sim.git
        if self.ticket in git.orders:
            if status in FINISHED and not sim.dice.mishap(0.05):
                commit = git.commit_merge(self.ticket)
                sim.files.edit_report(self.ticket, passed_on=(commit.sha,) if commit.is_sound else ())
        elif self.ticket in git.branches:
            sha = git.commit_work(self.ticket)
            if not sim.dice.mishap(0.06):
                git.validated.add(sha)
                sim.files.edit_report(self.ticket, validated_sha=sha)

    def _report(self, status):
        dice = self.sim.dice
        report = f"{self.ticket} {dice.pick(*WORDS.values()) if dice.mishap(0.04) else WORDS[status]}"
        if dice.mishap(0.04):
            self._send(dice.pick(*MALFORMED).format(self.ticket))
        elif dice.mishap(0.08):
            self._send(
                dice.pick(f"{self.ticket} 提問", report, self.sim.workers.last_report) + dice.pick("", " ") + report
            )
        elif not dice.mishap(0.08):
            self._send(report)
        self.sim.workers.last_report = report

    def _send(self, text):
        dice, sender = self.sim.dice, self.ticket if self.key and self.sim.policy.backend != "bat" else None
        for _ in range(2 if dice.mishap(0.1) else 1):
            if dice.mishap(0.12):
                self.sim.clock.after(dice.pick(2, 30, 300), self.sim.tower.post, Message(text, sender))
            else:
                self.sim.tower.post(Message(text, sender))
