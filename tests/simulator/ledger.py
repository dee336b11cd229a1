"""The run as its operator knows it, from the letters sent and the log alone, never from the tower's state."""

from collections import Counter

from tower_tui.model import events as ev


class Ledger:
    def __init__(self, policy):
        self.by_night_rules = policy.overnight or policy.repairs > 0
        holds_only_a_ticket = policy.unattended or self.by_night_rules
        self._pausing = {"A", "B-2", "foreign", "agent", "rehearsal"} | (
            set() if holds_only_a_ticket else {"B-1", "C", "E", "question"}
        )
        self._pausing -= {"C"} if policy.notes_suggestions else set()
        self.mode = self._mode_before_start = None
        self.hold = None
        self.open = {}  # each decision's data, by its id
        self.parked = set()
        self.closed = set()
        self.tally = Counter()  # what the last step has added to each counter

    @property
    def at_breakpoint(self):
        return any(self._pauses(data) and name not in self.parked for name, data in self.open.items())

    def _pauses(self, data):
        if self.by_night_rules and data["reason"] in (
            "worker-lost",
            "launch-failed",
            "status-mismatch",
            "worker-alive",
        ):
            return data["problem"] == "usage-limit"
        return data["kind"] in self._pausing or (data["kind"], data["reason"]) == ("target", "not-green")

    def take(self, letters, log_entries):
        self.tally.clear()
        resolved = {each.data["id"]: each.data for each in log_entries if each.fact.event == "resolved"}
        for letter in letters:
            self._take_letter(letter, resolved)
        for log_entry in log_entries:
            self._take_log_entry(log_entry.fact.event, log_entry.data)

    def _take_letter(self, letter, resolved):
        match letter:
            case ev.Resume():
                self.hold = None
            case ev.Pause() if self.hold is None:
                self.hold = "paused"
                self.tally["interrupts"] += 1
            case ev.Stop() if self.hold != "stopped":
                self.hold = "stopped"
                self.tally["interrupts"] += 1
            case ev.Answer(name) if resolved.pop(name, {}).get("action") in ("split", "stay-paused"):
                self.hold = self.hold or "paused"

    def _take_log_entry(self, what, data):
        match what:
            case "started":
                self.mode, self._mode_before_start = data["mode"], self.mode
            case "mode_changed":
                self.mode = data["mode"]
            case "yolo_began":
                self.mode = "yolo"
                self.tally["runs"] += 1
            case "plan_complete" if data["again"]:
                self.mode = self._mode_before_start
            case "dispatched":
                self.tally["dispatched"] += 1
            case "waiting":
                self.tally["D"] += 1
            case "decision" if not data["again"]:
                self.open[data["id"]] = data
                self.tally[data["kind"][0]] += data["reason"] != "worker-alive"
            case "resolved" if data["kind"] == "E" and data["action"] in ("not-now", "back-to-ask"):
                self.parked.add(data["id"])
            case "resolved" | "withdrawn":
                self.open.pop(data["id"], None)
                self.closed.add(data["id"])
