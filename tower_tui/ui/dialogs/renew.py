"""Asks what a renewed ticket's next worker should be told."""

from textual.content import Content

from tower_tui.model.events import RenewTicket
from tower_tui.model.records import Record
from tower_tui.ui.dialogs.prompt import Field, Prompt
from tower_tui.ui.text.layout import cell, notes
from tower_tui.ui.text.sanitise import plain
from tower_tui.ui.wording import Language
from tower_tui.ui.wording import dialogs as words


class RenewDialog(Prompt[RenewTicket]):
    def __init__(self, language: Language, record: Record) -> None:
        parts = [cell(record.title, "bold"), plain(language.say(words.RENEW_HINT))]
        if record.report.notes:
            parts.append("\n" + notes(record.report.notes).stylize("italic"))
        super().__init__(
            language,
            language.say(words.RENEW_TITLE, ticket=record.id),
            Content("\n").join(part for part in parts if part),
            Field(language.say(words.INSTRUCTIONS)),
        )
        self._ticket = record.id

    def submit(self, *texts: str) -> None:
        self.leave(RenewTicket(self._ticket, texts[0]))
