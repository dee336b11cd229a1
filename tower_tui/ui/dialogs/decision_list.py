"""Lists the open decisions, and what has been decided in this run."""

from typing import NamedTuple

from rich.cells import cell_len
from textual.content import Content

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.decision_kinds import By, DecisionKind, Problem, Reason
from tower_tui.model.decisions import Decision, pauses
from tower_tui.model.merge_log import Merged
from tower_tui.model.run_log import Answered, PermissionAnswered, Renewed, Repaired, Resolved
from tower_tui.ui.dialogs.base import Key
from tower_tui.ui.dialogs.list_dialog import ListDialog
from tower_tui.ui.text.layout import BLANK, GAP, cell, columns, hang, heading, widths_for
from tower_tui.ui.themes import KEY, MUTED, WARN
from tower_tui.wording import Language
from tower_tui.wording import decision_list as words
from tower_tui.wording.decisions import decision_name, problem_name
from tower_tui.wording.dialogs import OPEN, SELECT
from tower_tui.wording.figures import time_of_day
from tower_tui.wording.history import ALLOWED
from tower_tui.wording.option_effects import action_name

_CLOCK = len("00:00")
# Their answers have log entries of their own, which say more.
_LOGGED_TWICE = (DecisionKind.QUESTION, DecisionKind.PERMISSION)


class _Decided(NamedTuple):
    at: float
    by: By
    fact: Resolved | Answered | PermissionAnswered | Renewed | Repaired | Merged


def _decided(snapshot: Snapshot) -> list[_Decided]:
    """Newest first."""
    found = []
    for log_entry in reversed(snapshot.log):
        match fact := log_entry.fact:
            case Resolved() if fact.kind in _LOGGED_TWICE:
                pass
            case Resolved() | Answered() | PermissionAnswered() | Renewed() | Merged():
                found.append(_Decided(log_entry.at, fact.by, fact))
            case Repaired():
                found.append(_Decided(log_entry.at, By.TOWER, fact))
    return found


def _by_urgency(snapshot: Snapshot) -> list[Decision]:
    return sorted(snapshot.state.decisions, key=lambda each: (not pauses(each, snapshot.policy), each.parked))


def _clock(at: float) -> Content:
    return cell(time_of_day(at), MUTED)


class DecisionList(ListDialog[Decision]):
    KEYS = (Key("down", "step(1)", SELECT), Key("enter", "open", OPEN))

    def __init__(self, language: Language, snapshot: Snapshot) -> None:
        super().__init__(language, language.say(words.DECISIONS))
        self._snapshot = snapshot
        self._open = _by_urgency(snapshot)
        self._decided = _decided(snapshot)

    def show(self, snapshot: Snapshot) -> None:
        decided = self._decided if snapshot.log is self._snapshot.log else _decided(snapshot)
        self._snapshot, waiting = snapshot, _by_urgency(snapshot)
        if (waiting, decided) != (self._open, self._decided):
            selected = None if self.body.selected is None else self._open[self.body.selected].id
            self._open, self._decided = waiting, decided
            self.body.cursor = next((index for index, each in enumerate(self._open) if each.id == selected), 0)
            self.redraw()

    def open(self, index: int) -> None:
        self.leave(self._open[index])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "open" or bool(self._open)

    def lay_out(self, width: int) -> list[Content]:
        tickets = [each.ticket for each in self._open] + [each.fact.ticket for each in self._decided]
        ticket_width = max((len(ticket or "—") for ticket in tickets), default=0)
        self.body.items = [range(line, line + 1) for line in range(1, len(self._open) + 1)]
        by_tower = sum(each.by is By.TOWER for each in self._decided)
        waiting = [self._open_line(each, ticket_width, width) for each in self._open]
        decided = [line for each in self._decided for line in self._decided_lines(each, ticket_width, width)]
        return [
            heading(self.say(words.WAITING), width),
            *(waiting or [cell(self.say(words.NONE_WAITING), MUTED)]),
            BLANK,
            heading(self.say(words.DECIDED), width, self.say(words.TO_REVIEW, count=by_tower) if by_tower else ""),
            *(decided or [cell(self.say(words.NONE_DECIDED), MUTED)]),
        ]

    def _open_line(self, decision: Decision, ticket_width: int, width: int) -> Content:
        pausing = pauses(decision, self._snapshot.policy)
        row_status = words.PAUSES if pausing else words.PARKED if decision.parked else words.OPEN
        record = self._snapshot.view.records.get(decision.ticket or "")
        cells = (
            _clock(decision.raised),
            cell(decision.ticket or "—", "bold"),
            self._subject(decision.kind, decision.reason, decision.problem)
            + cell(record.title if record else "", MUTED).pad_left(GAP),
            cell(self.say(row_status), WARN if pausing else MUTED),
        )
        return columns(cells, widths_for(width, _CLOCK, ticket_width, None, cell_len(self.say(words.PAUSES))))

    def _subject(self, kind: DecisionKind, reason: Reason, problem: Problem | None = None) -> Content:
        name = cell(decision_name(self.language, kind, reason, problem))
        return name + cell(f"({kind})", MUTED).pad_left(1) if kind.value[0].isupper() else name

    def _decided_lines(self, decided: _Decided, ticket_width: int, width: int) -> list[Content]:
        match fact := decided.fact:
            case Resolved():
                text = _answered(
                    self._subject(fact.kind, fact.reason),
                    action_name(self.language, fact.action, fact.kind, fact.reason),
                )
            case Answered():
                text = _answered(cell(fact.asked), fact.answer)
            case PermissionAnswered():
                text = _answered(cell(fact.request), self.say(ALLOWED[fact.allowed]))
            case Renewed():
                text = cell(self.say(words.RENEWED, count=fact.count))
            case Repaired():
                text = cell(self.say(words.REPAIRED, count=fact.count, cause=problem_name(self.language, fact.cause)))
            case Merged():
                text = cell(self.say(words.MERGED, target=fact.target, commit=fact.commit[:7]))
        who = (self.say(words.BY_TOWER), KEY) if decided.by is By.TOWER else (self.say(words.BY_YOU), MUTED)
        cells = (_clock(decided.at), cell(fact.ticket or "—"), Content.styled(*who), BLANK)
        return hang(columns(cells, (_CLOCK, ticket_width, cell_len(self.say(words.BY_TOWER)), 0)), text, width)


def _answered(asked: Content, answer: str) -> Content:
    return asked + cell(f"→ {answer}", "bold").pad_left(1)
