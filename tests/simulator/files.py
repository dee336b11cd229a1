"""The project's tickets and table, and the tower's effects on them. Each edit is as repeatable as the real one."""

from dataclasses import replace

from tests.simulator.plans import OTHER_PLAN, PLAN, new_ticket, random_table, ticket_id
from tower_tui.errors import TowerError
from tower_tui.model import effects
from tower_tui.model.ids import Kind
from tower_tui.model.plan_view import PlanView, Row, TableProblem
from tower_tui.model.records import FINAL, FRESH, Record


class Files:
    def __init__(self, sim):
        self._sim = sim
        rows, records = random_table(sim.dice, is_wide=sim.policy.parallel > 3)
        self.records = {each.id: each for each in [*records, Record(PLAN, Kind.PLAN, f"{PLAN}.md", "IN_PROGRESS")]}
        self.rows, self.proposal = ((), rows) if sim.dice.mishap(0.06) else (rows, None)
        self.suggestions = {}
        self.other_history = frozenset()
        self._made = {}  # what each repeatable edit has made, by the mark that it leaves in the file

    def status(self, ticket):
        return self.records[ticket].status

    def edit(self, ticket, **changes):
        self.records[ticket] = replace(self.records[ticket], modified=self._sim.clock.now, **changes)
        self._sim.note("file", ticket, changes)
        self._sim.tower.wake()

    def edit_report(self, ticket, **changes):
        self.edit(ticket, report=replace(self.records[ticket].report, **changes))

    def edit_question(self, ticket, label, **changes):
        questions = self.records[ticket].report.questions
        edited = tuple(replace(each, **changes) if each.label == label else each for each in questions)
        self.edit_report(ticket, questions=edited)

    def set_rows(self, rows):
        self.rows, self.proposal = tuple(rows), None
        self._sim.note("table", [(row.ticket, row.depends_on) for row in self.rows])
        self._sim.tower.wake()

    def view(self, follow):
        named = {OTHER_PLAN, *follow, *(row.ticket for row in self.rows or self.proposal)}
        records = {name: record for name, record in self.records.items() if name in named}
        return PlanView(
            self.records[PLAN],
            rows=self.rows,
            missing=None if self.rows else TableProblem.NO_SECTION,
            proposal=self.proposal,
            records=records,
            hot_tickets=set(self.records),
            suggestions={t: lines for t, lines in self.suggestions.items() if t in follow and self.status(t) in FINAL},
        )

    def mend(self):
        """What a person does about a table problem. Returns the mended rows."""
        rows = []
        for row in self.rows or self.proposal:
            ticket = row.ticket or self._add_ticket(new_ticket)
            needs = tuple(need for need in row.depends_on or () if need == OTHER_PLAN or need < row.number)
            rows.append(replace(row, ticket=ticket, depends_on=needs))
            if self.status(ticket) not in FINAL | FRESH and not self._sim.workers.alive(ticket):
                self._sim.referee.night.gives_reason(ticket)
                self.edit(ticket, status="PENDING", renew_count=self.records[ticket].renew_count + 1)
        self.edit(OTHER_PLAN, status="DONE")
        return tuple(rows)

    def perform(self, effect):
        if self._sim.dice.mishap(0.04):
            raise TowerError("the file is locked")
        match effect:
            case effects.WriteAnswer(ticket, label, reply=reply):
                self._answer(ticket, label, reply.choice)
            case effects.SetStatus(ticket, status) if status:
                self._set_status(ticket, status)
            case effects.Renew(ticket, count, replies=replies) if self._is_new(effect):
                self._set_status(ticket, "PENDING", renew_count=count)
                for label, reply in replies:
                    if reply.replaces:
                        self._sim.referee.assumptions.overrule_arrived(ticket, label)
                    else:
                        self._answer(ticket, label, reply.choice, "Renew")
            case effects.Repair(ticket) if self._is_new(effect):
                self._set_status(ticket, "PENDING")
            case effects.WriteTable(rows):
                self.set_rows(rows)
            case effects.AddRow(title) if self._is_new(effect):
                self.set_rows([*self.rows, Row(self.rows[-1].number + 1, title, None, ())])
            case effects.OpenPlan():
                return "PLAN-003"
            case effects.ClosePlan():
                self.edit(PLAN, status="DONE")
        return None

    def write_merge_ticket(self, order):
        if order.origin not in self._made:
            if order.merge_ticket:
                self._set_status(order.merge_ticket, "PENDING", renew_count=order.count)
            self._made[order.origin] = order.merge_ticket or self._add_ticket(
                lambda ticket: new_ticket(ticket, scope=order.scope, merges=order.ticket)
            )
        return self._made[order.origin]

    def _set_status(self, ticket, status, **more):
        self._sim.referee.status_written(ticket, status)
        self.edit(ticket, status=status, **more)

    def _answer(self, ticket, label, line, channel="file"):
        self._sim.referee.answer_arrived(ticket, label, channel, line)
        self.edit_question(ticket, label, answered=True)

    def _is_new(self, effect):
        return effect not in self._made and self._made.setdefault(effect, True)

    def _add_ticket(self, make):
        ticket = ticket_id(100 + len(self.records))
        self.records[ticket] = make(ticket)
        self._sim.tower.wake()
        return ticket
