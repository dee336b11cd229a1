"""What the operator can do to one row. Dialogs are imported when first opened, to keep the start quick."""

from textual.content import Content

from tower_tui.engine.snapshot import Session, Snapshot
from tower_tui.model.events import Dispatch, Kill, RenewTicket, Request, Skip, Tell, Undo
from tower_tui.model.log_entry import Fact
from tower_tui.model.merge_log import Undone
from tower_tui.model.records import Record
from tower_tui.model.run_log import Refusal, Renewed, Told
from tower_tui.ui.panes import row_status
from tower_tui.ui.screens.main_view import MainView
from tower_tui.ui.text.layout import cell
from tower_tui.ui.text.translator import Translator
from tower_tui.wording import Phrase, controls, history
from tower_tui.wording import row_actions as words


class RowActions(MainView):
    def __init__(self, translator: Translator, session: Session) -> None:
        super().__init__(translator, session)
        # What the operator wrote for a ticket is kept until the tower has acted on it, since it may refuse.
        self._drafts: dict[str, str] = {}

    @property
    def current(self) -> Snapshot:
        assert self.snapshot, "offers() lets no action that needs a PLAN run without one"
        return self.snapshot

    def send(self, request: Request | None) -> None:
        if self.translator.read_only:
            self.complain(self.translator.say(controls.WATCHING))
        elif request:
            match request:
                case RenewTicket(ticket, text) | Tell(ticket, text) | Undo(ticket, text) if text:
                    self._drafts[ticket] = text
            self.session.send(request)

    def forget_draft(self, fact: Fact) -> None:
        match fact:
            case Renewed(ticket) | Told(ticket, accepted=True) | Undone(ticket):
                self._drafts.pop(ticket, None)

    def ask_or_send(self, request: Request) -> None:
        """A typed command goes through a dialog if it lacks its text, or would do more than it says."""
        records = self.snapshot.view.records if self.snapshot and not self.translator.read_only else {}
        match request:
            case RenewTicket(ticket, text) if ticket in records and row_status.is_running(self.current, ticket):
                self._renew(records[ticket], text)
            case Tell(ticket, "") if ticket in records:
                self._tell(records[ticket])
            case Undo(ticket, text) if ticket in records:
                self._undo(records[ticket], text)
            case _:
                self.send(request)

    def _selected_record(self) -> Record | None:
        item = self.table.selected
        record = self.current.view.records.get(item.ticket or "") if item else None
        if not record:
            self.complain(self.translator.say(controls.NO_TICKET))
        return record

    def _refuse(self, refusal: Refusal, ticket: str) -> None:
        self.complain(self.translator.say(history.REFUSALS[refusal], about=ticket))

    def action_dispatch(self) -> None:
        if record := self._selected_record():
            self.send(Dispatch(record.id))

    def action_renew(self) -> None:
        if record := self._selected_record():
            self._renew(record)

    def _renew(self, record: Record, text: str = "") -> None:
        from tower_tui.ui.dialogs.renew import RenewDialog

        draft = text or self._drafts.get(record.id, "")
        self.app.push_screen(RenewDialog(self.translator.language, self.current, record, draft), self.send)

    def action_tell(self) -> None:
        if record := self._selected_record():
            self._tell(record)

    def _tell(self, record: Record) -> None:
        from tower_tui.ui.dialogs.prompt import PromptField, TextPrompt

        if not row_status.is_running(self.current, record.id):
            self._refuse(Refusal.NOT_RUNNING, record.id)
            return
        say = self.translator.say
        field = PromptField(say(words.MESSAGE), self._drafts.get(record.id, ""), required=True)
        hint = cell(record.title, "bold") + f"\n{say(words.TELL_HINT)}"
        prompt = TextPrompt(self.translator.language, say(words.TELL_TITLE, ticket=record.id), hint, field)
        self.app.push_screen(prompt, lambda text: self.send(Tell(record.id, text) if text else None))

    def action_kill(self) -> None:
        if record := self._selected_record():
            if row_status.is_running(self.current, record.id):
                self._confirm(words.KILL_TITLE, cell(record.title, "bold"), words.KILL, Kill(record.id))
            else:
                self._refuse(Refusal.NOT_RUNNING, record.id)

    def action_skip(self) -> None:
        if (record := self._selected_record()) and self.table.selected:
            explanation = cell(record.title, "bold")
            if dependants := row_status.dependants(self.current, self.table.selected):
                explanation += "\n" + cell(self.translator.say(words.GO_ON_WITHOUT, tickets=dependants))
            self._confirm(words.SKIP_TITLE, explanation, words.SKIP, Skip(record.id))

    def _confirm(
        self, title: Phrase, explanation: Content, wording: tuple[Phrase, Phrase], request: Kill | Skip
    ) -> None:
        from tower_tui.ui.dialogs.confirm import Confirm, Way

        language = self.translator.language
        ways: list[Way[Request]] = [Way(wording, request)]
        self.app.push_screen(
            Confirm(language, language.say(title, ticket=request.ticket), explanation, ways), self.send
        )

    def action_undo(self) -> None:
        if record := self._selected_record():
            self._undo(record)

    def _undo(self, record: Record, text: str = "") -> None:
        from tower_tui.rules.merge import undo_scope
        from tower_tui.ui.dialogs.undo import UndoDialog

        refusal = undo_scope.refusal(self.current.state, self.current.view, record.id, alone=True)
        if refusal is Refusal.UNDER_WAY:
            self.complain(self.translator.say(words.CANNOT_UNDO_YET, ticket=record.id))
        elif refusal:
            self._refuse(refusal, record.id)
        else:
            draft = text or self._drafts.get(record.id, "")
            self.app.push_screen(UndoDialog(self.translator.language, self.current, record.id, draft), self.send)

    def reject(self, record: Record) -> None:
        """A merge is taken back. Other work is still where its worker left it, so a Renew does."""
        from tower_tui.rules.merge import undo_scope

        is_merged = undo_scope.refusal(self.current.state, self.current.view, record.id) is not Refusal.NOT_MERGED
        (self._undo if is_merged else self._renew)(record)

    def action_view(self) -> None:
        from tower_tui.ui.dialogs.ticket_view import TicketView

        if record := self._selected_record() if self.table.selected else self.current.view.plan:
            self.app.push_screen(TicketView(self.translator.language, self.session, record))

    def action_diff(self) -> None:
        from tower_tui.ui.dialogs.diff_view import DiffView

        if record := self._selected_record():
            self.app.push_screen(DiffView(self.translator.language, self.session, record.id))
