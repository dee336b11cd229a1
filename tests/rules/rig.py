"""A PLAN held in memory, with the rules running over it. Files and workers obey at once; git waits to be told."""

from dataclasses import replace

from tower_tui.model import effects, merge_effects
from tower_tui.model import events as ev
from tower_tui.model.git_facts import BranchFacts, Candidate
from tower_tui.model.ids import Kind
from tower_tui.model.modes import Mode
from tower_tui.model.plan_view import PlanView, Row
from tower_tui.model.policy import Policy
from tower_tui.model.records import Question, Record, Report
from tower_tui.model.state import State
from tower_tui.model.workers import Presence, WorkerStatus
from tower_tui.model.world import World
from tower_tui.rules.step import step

_MOST_STEPS = 500
BASE, HEAD, MERGED = "ba5e" * 10, "4ead" * 10, "c0de" * 10
WORDS = {"DONE": "完成", "FIXED": "完成", "PARTIAL": "部分完成", "FAILED": "需要協助", "BLOCKED": "需要協助"}
QUESTION = Question("Q-1", "Which parser?", (("A", "csv"), ("B", "regex")), "A", ("src/T0001.py",))


def ticket(name, needs=(), status="PENDING", **more):
    """A row, and its ticket. `needs` are row numbers."""
    more.setdefault("affects_files", (f"src/{name}.py",))
    return name and Record(name, Kind.TICKET, f"{name}.md", status, **more), needs


def chain():
    return ticket("T0001"), ticket("T0002", (1,))


class Rig:
    def __init__(self, *tickets, mode=Mode.YOLO, view=None, **policy):
        self.records = {record.id: record for record, _ in tickets if record}
        rows = tuple(Row(n, f"Row {n}", record and record.id, needs) for n, (record, needs) in enumerate(tickets, 1))
        self.view = replace(PlanView(Record("PLAN-001", Kind.PLAN, "plan.md", "PLANNED"), rows=rows), **view or {})
        self.world = World(1_800_000_000.0, self.view, Policy(**{"countdown": 0, **policy}))
        self.state = State("PLAN-001", "salt")
        self.workers = {}  # a status for each attempt
        self.log, self.done, self.pending = [], [], []
        self.slow = ()  # further kinds of effect that wait to be told their outcome
        self.send(ev.Started(mode, target="main"))

    # What happens

    def send(self, *events):
        for _ in range(_MOST_STEPS):
            view = replace(self.view, records=dict(self.records), hot_tickets=set(self.records))
            self.last = step(self.state, events, replace(self.world, view=view, workers=self.workers))
            self.state = self.last.state
            self.log += self.last.log_entries
            events = [outcome for task in self.last.due if (outcome := self._begin(task))]
            if not events and self.last.wake_at != self.world.now:
                return
        raise AssertionError(f"the rules have not come to rest in {_MOST_STEPS} steps")

    def wait(self, seconds):
        self.world = replace(self.world, now=self.world.now + seconds)
        self.send()

    def restart(self, *queued):
        self.pending = []
        self.world = replace(self.world, now=self.world.now + 1)
        self.send(ev.Started(self.state.run.mode, target="main"), *queued)

    def write(self, name, **changes):
        """Changes a file, and takes no step."""
        self.records[name] = replace(self.records[name], modified=self.world.now, **changes)

    def see(self, name, presence=Presence.ALIVE, **seen):
        self.workers[self.state.jobs[name].attempt.key] = WorkerStatus(presence, **seen)
        self.send()

    def finish(self, name, status="DONE", **changes):
        """The worker sets its status, reports and exits."""
        if self.records[name].isolated:
            changes.setdefault("report", Report(validated_sha=HEAD))
        self.write(name, status=status, **changes)
        self.workers[self.state.jobs[name].attempt.key] = WorkerStatus(Presence.GONE)
        self.send(ev.Message(f"{name} {WORDS[status]}"))

    def crash(self, name, **seen):
        """The worker exits and leaves its ticket as it is."""
        self.see(name, Presence.GONE, **seen)

    def suggest(self, name, *lines):
        self.view = replace(self.view, suggestions={name: lines})

    def answer(self, kind, letter, text="", ticket=None):
        self.send(ev.Answer(self.decision(kind).id, letter, text, ticket))

    def succeed(self, kind, result=None):
        (task,) = (task for task in self.pending if isinstance(task.effect, kind))
        self.pending.remove(task)
        self.send(ev.Succeeded(task.id, result))

    def build(self, name="T0001", **candidate):
        """Git finds the branch sound and merges it."""
        changed = self.records[name].affects_files
        self.succeed(merge_effects.InspectBranch, BranchFacts(HEAD, BASE, 1, changed))
        made = Candidate(MERGED, (BASE, HEAD), BASE, HEAD, changed=changed)
        self.succeed(merge_effects.BuildMerge, replace(made, **candidate))

    # What can be seen

    @property
    def launched(self):
        return [effect.ticket for effect in self.effects(effects.Launch)]

    @property
    def open(self):
        return [f"{each.kind} {each.reason}" for each in self.state.decisions]

    @property
    def counters(self):
        return self.state.run.counters

    def decision(self, kind):
        (found,) = (each for each in self.state.decisions if each.kind == kind)
        return found

    def status(self, name):
        return self.records[name].status

    def effects(self, kind):
        return [effect for effect in self.done if isinstance(effect, kind)]

    def told(self, what, key="ticket"):
        return [each.data.get(key) for each in self.log if each.fact.event == what]

    def _begin(self, task):
        self.done.append(effect := task.effect)
        is_merging = isinstance(effect, merge_effects.GitEffect) and not isinstance(effect, merge_effects.MakeWorktree)
        if is_merging or isinstance(effect, self.slow):
            self.pending.append(task)
            return None
        match effect:
            case effects.Launch() | effects.StartReview():
                self.workers[effect.attempt] = WorkerStatus(Presence.ALIVE)
            case effects.CloseWorker():
                self.workers[effect.attempt] = WorkerStatus(Presence.GONE)
            case effects.SetStatus(name, status) if status:
                self.write(name, status=status)
            case effects.Renew(name, count):
                self.write(name, status="PENDING", renew_count=count)
            case effects.Repair(name):
                self.write(name, status="PENDING")
            case effects.SettleItem(name):
                self.write(name, waiting_user=None)
            case effects.WriteTable(rows):
                self.view = replace(self.view, rows=rows, missing=None, proposal=None)
        return ev.Succeeded(task.id, True)


def apart(count=3, **more):
    """Rows that depend on nothing."""
    return [ticket(f"T{number:04}", **more) for number in range(1, count + 1)]
