"""The promises about answers that the tower gives by itself."""

from tests.simulator.promise import promise
from tower_tui.model import assumption_log, run_log


class AssumptionReferee:
    def __init__(self, sim):
        self._sim = sim
        self._unchecked = set()  # each assumption's ticket and label
        self._overruled = set()

    def journalled(self, facts):
        sim = self._sim
        for fact in facts:
            match fact:
                case run_log.Answered(ticket, label, by="tower"):
                    (asked,) = (each for each in sim.files.records[ticket].report.questions if each.label == label)
                    promise(not asked.cannot_be_assumed, "what cannot be taken back is never assumed", ticket)
                    promise(sim.policy.assumes or not fact.assumed, "nothing is assumed unless the operator says so")
                    if fact.assumed:
                        sim.totals["assumptions"] += 1
                        self._unchecked.add((ticket, label))
                case assumption_log.Confirmed(ticket, label):
                    self._unchecked.discard((ticket, label))
                case assumption_log.Overruled(ticket, label):
                    sim.totals["overruled"] += 1
                    self._unchecked.discard((ticket, label))
                    self._overruled.add((ticket, label))
                case run_log.Withdrawn(kind="assumption", ticket=ticket):
                    promise(sim.files.status(ticket) == "ABANDONED", "an assumption lapses only with its ticket")
                    self._unchecked = {each for each in self._unchecked if each[0] != ticket}

    def overrule_arrived(self, ticket, label):
        promise((ticket, label) in self._overruled, "only the operator overrules an answer", ticket)

    def ending(self, state):
        shown = {(each.ticket, each.about.label) for each in state.decisions if each.kind == "assumption"}
        waiting = {(job.ticket, each.assumption.label) for job in state.jobs.values() for each in job.overrules}
        promise(self._unchecked <= shown | waiting, "every assumption waits for the operator", self._unchecked)
