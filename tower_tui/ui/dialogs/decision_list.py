"""Lists the open decisions, and what has been decided in this run."""

from rich.cells import cell_len
from textual.content import Content

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.decisions import Action, Decision, pauses
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.run_log import LogKind
from tower_tui.ui.dialogs.base import Key
from tower_tui.ui.dialogs.list_dialog import ListDialog
from tower_tui.ui.panes.row_status import time_of_day
from tower_tui.ui.text.layout import BLANK, GAP, cell, columns, hang, heading, widths_for
from tower_tui.ui.themes import KEY, MUTED, WARN
from tower_tui.ui.wording import Language
from tower_tui.ui.wording import review as words
from tower_tui.ui.wording.decisions import decision_name
from tower_tui.ui.wording.dialogs import OPEN, SELECT
from tower_tui.ui.wording.options import option_name

_DECIDED = frozenset({LogKind.RESOLVED, LogKind.ANSWERED, LogKind.RENEWED, LogKind.MERGED})
_CLOCK = len("00:00")


def _decided(snapshot: Snapshot) -> list[LogEntry]:
    """Newest first. An answer to a question is logged with its words, which say more than its decision does."""
    return [each for each in reversed(snapshot.log) if each.what in _DECIDED and each.data.get("kind") != "question"]


def _by_urgency(snapshot: Snapshot) -> list[Decision]:
    return sorted(snapshot.state.decisions, key=lambda each: not pauses(each, snapshot.policy))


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
        tickets = [each.ticket for each in self._open] + [each.data["ticket"] for each in self._decided]
        ticket_width = max((len(ticket or "—") for ticket in tickets), default=0)
        self.body.items = [range(line, line + 1) for line in range(1, len(self._open) + 1)]
        by_tower = sum(each.data["by"] == "tower" for each in self._decided)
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
            self._subject(decision.kind, decision.reason) + cell(record.title if record else "", MUTED).pad_left(GAP),
            cell(self.say(row_status), WARN if pausing else MUTED),
        )
        return columns(cells, widths_for(width, _CLOCK, ticket_width, None, cell_len(self.say(words.PAUSES))))

    def _subject(self, kind: str, reason: str) -> Content:
        name = decision_name(self.language, kind, reason)
        return cell(f"{kind} · {name}" if kind[0].isupper() else name)

    def _decided_lines(self, log_entry: LogEntry, ticket_width: int, width: int) -> list[Content]:
        data = log_entry.data
        match log_entry.what:
            case LogKind.RESOLVED:
                chosen = option_name(self.language, Action(data["action"]))
                text = self._subject(data["kind"], data["reason"]) + cell(f"→ {chosen}", "bold").pad_left(1)
            case LogKind.ANSWERED:
                text = cell(data["asked"]) + cell(f"→ {data['answer']}", "bold").pad_left(1)
            case LogKind.RENEWED:
                text = cell(self.say(words.RENEWED, count=data["count"]))
            case _:
                text = cell(self.say(words.MERGED, target=data["target"], commit=data["commit"][:7]))
        who = (self.say(words.BY_TOWER), KEY) if data["by"] == "tower" else (self.say(words.BY_YOU), MUTED)
        cells = (_clock(log_entry.at), cell(data["ticket"] or "—"), Content.styled(*who), BLANK)
        return hang(columns(cells, (_CLOCK, ticket_width, cell_len(self.say(words.BY_TOWER)), 0)), text, width)
