"""Asks what a renewed ticket's next worker should be told."""

from textual.content import Content

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.events import RenewTicket, Tell
from tower_tui.model.records import Record
from tower_tui.ui.dialogs.confirm import Confirm, Way
from tower_tui.ui.dialogs.prompt import Prompt, PromptField
from tower_tui.ui.panes.row_status import is_running
from tower_tui.ui.text.layout import cell, notes
from tower_tui.ui.text.sanitise import plain
from tower_tui.wording import Language, row_actions
from tower_tui.wording import dialogs as words


class RenewDialog(Prompt[RenewTicket | Tell]):
    """Asks for a Renew's instructions. If the ticket is running by then, it offers to end the worker."""

    def __init__(self, language: Language, snapshot: Snapshot, record: Record, draft: str = "") -> None:
        super().__init__(language, *renew_form(language, record, draft))
        self._snapshot = snapshot
        self._ticket = record.id

    def show(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def submit(self, *texts: str) -> None:
        ticket, text = self._ticket, texts[0]
        if not is_running(self._snapshot, ticket):
            self.leave(RenewTicket(ticket, text))
            return
        ways: list[Way[RenewTicket | Tell]] = [
            Way(row_actions.END_AND_RENEW, RenewTicket(ticket, text, ends_worker=True))
        ]
        if text:
            ways.append(Way(row_actions.TELL_INSTEAD, Tell(ticket, text)))
        title = self.say(row_actions.STILL_RUNNING_TITLE, ticket=ticket)
        self.ask(Confirm(self.language, title, Content(self.say(row_actions.STILL_RUNNING)), ways), self.leave)


def renew_form(language: Language, record: Record, draft: str = "") -> tuple[str, Content, PromptField]:
    parts = [cell(record.title, "bold"), plain(language.say(words.RENEW_HINT))]
    if record.report.notes:
        parts.append("\n" + notes(record.report.notes).stylize("italic"))
    explanation = Content("\n").join(part for part in parts if part)
    return (
        language.say(words.RENEW_TITLE, ticket=record.id),
        explanation,
        PromptField(language.say(words.INSTRUCTIONS), draft),
    )
