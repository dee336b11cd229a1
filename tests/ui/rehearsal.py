"""A session that plays the demo's PLAN through the real rules, with a made-up clock, files, git and workers."""

from dataclasses import replace
from datetime import datetime
from hashlib import sha1

from tests.ui.fake_session import PLAN, FakeSession, record, row
from tower_tui.demo.scenario import PARTS, RESEARCH, WORDS
from tower_tui.engine.review.build import build_review
from tower_tui.engine.snapshot import Snapshot
from tower_tui.model import effects, merge_effects
from tower_tui.model.events import Answer, Message, Started, Succeeded
from tower_tui.model.git_facts import BranchFacts, Candidate, Landed
from tower_tui.model.modes import Mode
from tower_tui.model.plan_view import Clue, ClueKind, PlanView
from tower_tui.model.policy import Policy
from tower_tui.model.proof import Proof
from tower_tui.model.records import Report
from tower_tui.model.retry_effects import Renew, Repair
from tower_tui.model.state import State
from tower_tui.model.workers import Presence, Usage, Wait, WorkerStatus
from tower_tui.model.world import World
from tower_tui.rules.dispatch.readiness import row_statuses
from tower_tui.rules.step import step
from tower_tui.tickets.table import proposal
from tower_tui.workers.backend import BackendStatus

BY_DAY = Policy(backend="tmux", parallel=3, verifies=True)
OVERNIGHT = replace(BY_DAY, unattended=True, repairs=2, flags_extra_files=True, notes_suggestions=True, assumes=True)
_NEEDS = ((), (1,), (1,), (1,), (2,), (3, 4, 5))
_SUMMARIES = {"en": "Wrote {0}, and covered it in {1}.", "zh-TW": "完成 {0}，測試放在 {1}。"}
_OUTPUT = """\x1b[36m●\x1b[0m Read {0}
\x1b[36m●\x1b[0m Write {0}
  \x1b[32m+42\x1b[0m \x1b[31m-3\x1b[0m
\x1b[36m●\x1b[0m Write {1}
  \x1b[32m+31\x1b[0m
\x1b[36m●\x1b[0m Run pytest -q
  \x1b[32m..........................\x1b[0m
  \x1b[1;32m26 passed\x1b[0m in 1.9s
\x1b[36m●\x1b[0m Run git commit"""


def _sha(name):
    return sha1(name.encode()).hexdigest()


class Rehearsal(FakeSession):
    def __init__(self, language, policy=BY_DAY):
        super().__init__()
        self._language, self._policy = language, policy
        self.failing = set()  # tickets whose next merge fails its tests
        self.expectations = {}  # the tests whose expectations it changes, by ticket
        self.requests = {}  # permission requests, by ticket
        self.words = WORDS[language]
        self.now = datetime(2026, 3, 9, 14, 0).timestamp()  # local, so that every time zone shows the same
        self.strays = {}  # files changed out of scope, by ticket
        self._state, self._log, self._wake_at, self._tip = State(PLAN, "salt"), (), None, _sha("main")
        records, rows = {}, []
        for number, (part, needs) in enumerate(zip(PARTS, _NEEDS, strict=True), 1):
            title = part.english if language == "en" else part.chinese
            records[part.ticket] = record(part.ticket, title, affects_files=part.files, isolated=True)
            clue = Clue(ClueKind.POINTS_BACK, part.ticket, f"{PLAN}（工單 {number}/{len(PARTS)}）")
            rows.append(row(number, None, title, needs, clues=(clue,), line=35 + number))
            self.outputs[part.ticket] = _OUTPUT.format(*part.files).splitlines()
        plan, source = record(PLAN, self.words["plan"], "IN_PROGRESS"), f"_ct-workorders/{RESEARCH}-research.md"
        self._view = PlanView(
            plan, source, tuple(rows), proposal=proposal.from_table(rows), records=records, hot_tickets=set(records)
        )
        self.send(Started(Mode.YOLO, "flag", "main"))

    def send(self, *events):
        """Steps the rules until they ask for nothing more."""
        while True:
            world = World(self.now, self._view, self._policy, self._workers())
            result = step(self._state, events, world)
            self._state, self._log, self._wake_at = result.state, (*self._log, *result.log_entries), result.wake_at
            events = [Succeeded(task.id, self._carry_out(task.effect)) for task in result.due]
            if not events:
                break
        places = row_statuses(self._state, world)
        self.snapshot = Snapshot(
            self._state,
            self._view,
            self._policy,
            places,
            "flag",
            self._log,
            backend_status=BackendStatus(world.workers),
        )
        if self._publish:
            self._publish(self.snapshot)

    def review(self):
        return build_review(self._state, World(self.now, self._view, self._policy, self._workers()), self._log)

    def wait(self, seconds):
        until = self.now + seconds
        while self.now < until:
            self.now = min(self._wake_at or until, until)
            self.send()

    def answer(self, letter):
        self.send(Answer(self._state.decisions[0].id, letter))

    def edit(self, ticket, **fields):
        records = self._view.records
        self._view = replace(self._view, records={**records, ticket: replace(records[ticket], **fields)})

    def hand_in(self, ticket, status="DONE", notes="", suggests=False):
        notes = notes and f"### {'Problems' if self._language == 'en' else '遭遇問題'}\n{notes}"
        summary = _SUMMARIES[self._language].format(*self._view.records[ticket].affects_files) * (status == "DONE")
        report = Report(notes, summary, status, notes, validated_sha=_sha(ticket), head_sha=_sha(ticket))
        self.edit(ticket, status=status, report=report)
        if suggests:
            self._view = replace(self._view, suggestions={ticket: tuple(notes.splitlines()[1:])})
        self.send(Message(f"{ticket} {'完成' if status == 'DONE' else '需要協助'}"))

    def ask(self, ticket, question):
        self.edit(ticket, report=Report(question.block, questions=(question,)))
        self.send(Message(f"{ticket} 提問"))

    def _workers(self):
        return {each.key: self._worker(job.ticket, each) for job in self._state.jobs.values() for each in job.attempts}

    def _worker(self, ticket, attempt):
        seconds = (attempt.ended or self.now) - attempt.began
        usage = Usage(int(seconds * 310), round(seconds / 900, 2))
        if attempt.ended:
            return WorkerStatus(Presence.GONE, self.now, usage=usage)
        steps = (f"Edit {self._view.records[ticket].affects_files[0]}", "Run pytest -q")
        requests = self.requests.get(ticket, ())
        wait = Wait("permission", "1") if requests else None
        return WorkerStatus(
            Presence.ALIVE, self.now, wait, step=steps[int(ticket[1:]) % 2], usage=usage, permissions=requests
        )

    def _carry_out(self, effect):
        match effect:
            case effects.WriteTable(rows):
                self._view = replace(self._view, source=self._view.plan.path, rows=rows, proposal=None)
            case effects.Launch(ticket):
                self.edit(ticket, status="IN_PROGRESS")
            case Renew(ticket, count):
                self.edit(ticket, status="PENDING", renew_count=count, report=Report())
            case Repair(ticket):
                self.edit(ticket, status="PENDING", report=Report())
            case effects.WriteAnswer(ticket):
                self.edit(ticket, report=Report())
            case effects.OpenPlan():
                return "PLAN-008"
            case merge_effects.InspectBranch(ticket):
                return BranchFacts(_sha(ticket), self._tip, 1, self._changed(ticket))
            case merge_effects.BuildMerge(ticket, _, base, head):
                changed = self._changed(ticket)
                stat = "\n".join(f" {name:16} | {len(name)} {'+' * len(name)}" for name in changed)
                stat += f"\n {len(changed)} files changed, {sum(map(len, changed))} insertions(+)"
                passes = ticket not in self.failing
                self.failing.discard(ticket)
                tests = "..........................\n26 passed in 1.9s" if passes else "1 failed, 25 passed in 1.9s"
                made = Candidate(_sha(base + head), (base, head), base, head, True, changed, stat, passes, tests)
                return replace(made, proof=self._proof(ticket, made))
            case merge_effects.FastForward(_, _, candidate):
                self._tip = candidate.commit
                return Landed(self._tip)
        return None

    def _proof(self, ticket, made):
        before = 20 + 2 * sum(each.fact.event == "merged" for each in self._log)
        edited = self.expectations.get(ticket, ())
        counts = {"passed": before + 1 + made.verified, "passed_before": before, "added": 2}
        files = {"output_file": "tests.log", "changes_file": "tests.diff" if edited else ""}
        return Proof(ticket, made.commit, made.verified, changed_expectations=edited, **counts, **files)

    def _changed(self, ticket):
        return (*self._view.records[ticket].affects_files, *self.strays.get(ticket, ()))
