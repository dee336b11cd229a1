"""Puts one decision to the operator."""

from collections.abc import Iterable
from functools import partial
from string import ascii_lowercase

from textual.content import Content
from textual.widget import Widget

from tower_tui.engine.snapshot import Session, Snapshot
from tower_tui.model.decision_kinds import DecisionKind
from tower_tui.model.decisions import Action, Decision, Label, Option, is_only_noted, pauses
from tower_tui.model.events import Answer
from tower_tui.model.records import Record
from tower_tui.model.state import Job
from tower_tui.ui.dialogs.base import Key
from tower_tui.ui.dialogs.choices import Choice, ChoiceDialog
from tower_tui.ui.dialogs.decision_choices import listed_options, word_option
from tower_tui.ui.dialogs.diff_view import DiffView
from tower_tui.ui.dialogs.evidence import cause_lines, evidence_lines
from tower_tui.ui.dialogs.prompt import PromptField, TextPrompt
from tower_tui.ui.dialogs.proof_files import OutputView, both_versions
from tower_tui.ui.dialogs.renew import renew_form
from tower_tui.ui.dialogs.table_editor import TableEditor
from tower_tui.ui.dialogs.ticket_view import TicketView
from tower_tui.ui.text.layout import cell, wrap
from tower_tui.ui.text.sanitise import exactly, plain
from tower_tui.ui.themes import WARN
from tower_tui.ui.widgets.page import Page
from tower_tui.wording import Language
from tower_tui.wording import dialogs as words
from tower_tui.wording.decisions import decision_name, decision_title, is_about_the_checkout
from tower_tui.wording.option_effects import fact, option_name, tickets_concerned

_FILES = {"output": Label.WHOLE_OUTPUT, "test_changes": Label.TEST_CHANGES}


class DecisionDialog(ChoiceDialog[Answer]):
    KEYS = (
        *ChoiceDialog.KEYS,
        Key("v", "view", words.VIEW_TICKET),
        Key("f", "diff", words.VIEW_DIFF),
        Key("o", "output", words.VIEW_OUTPUT),
        Key("t", "test_changes", words.VIEW_TEST_CHANGES),
        Key("l", "list", words.LIST_DECISIONS),
    )
    ESCAPE = words.LATER

    def __init__(self, language: Language, session: Session, snapshot: Snapshot, decision: Decision) -> None:
        super().__init__(language, "")
        self.decision = decision
        self.left_for_list = False
        self._session = session
        self._snapshot = snapshot
        self._is_open = True
        self._label_frame()

    def compose_head(self) -> Iterable[Widget]:
        return (Page(lambda width: cause_lines(self.language, self.decision, self._snapshot, width)),)

    def on_mount(self) -> None:
        if self._session.read_only:
            self.tell(self.say(words.READ_ONLY), WARN)

    def _label_frame(self) -> None:
        state, policy = self._snapshot.state, self._snapshot.policy
        self.frame.border_title = cell(decision_title(self.language, self.decision, state.in_yolo, policy, self._job))
        others = sum(each.id != self.decision.id and not is_only_noted(each) for each in state.decisions)
        self.frame.border_subtitle = cell(self.say(words.OTHERS_OPEN, count=others) if others else "")
        self.frame.set_class(pauses(self.decision, policy), "pausing")

    def show(self, snapshot: Snapshot) -> None:
        before, self._snapshot = self._snapshot, snapshot
        current = next((each for each in snapshot.state.decisions if each.id == self.decision.id), None)
        if current is None or snapshot.state.plan != before.state.plan:
            self._is_open = False
            self.leave()
            return
        changed, self.decision = current != self.decision, current
        if changed or snapshot.view.proposal != before.view.proposal:
            self.disarm()  # the selection was made on other evidence
        if changed or snapshot.view is not before.view:
            self.redraw()
        self._label_frame()

    def lay_out(self, width: int) -> list[Content]:
        return evidence_lines(self.language, self.decision, self._snapshot.view, width) + self.wordy_options(width)

    def choices(self) -> list[Choice]:
        choices = [
            word_option(self.language, self._snapshot, self.decision, each) for each in listed_options(self.decision)
        ]
        if self._session.read_only:
            return [choice._replace(refusal=self.say(words.READ_ONLY)) for choice in choices]
        return choices

    def choose(self, index: int) -> None:
        option = listed_options(self.decision)[index]
        record = self._record
        match option.action:
            case Action.EDIT_TABLE:
                self._edit_table()
            case Action.SPLIT:
                self._session.send(Answer(self.decision.id, option.letter))
                self._edit_table()
                self.leave()
            case Action.RENEW if record:
                self.ask(TextPrompt(self.language, *renew_form(self.language, record)), partial(self._answer, option))
            case Action.REFUSE | Action.FREE_TEXT:
                form = _text_form(self.language, self.decision, option)
                self.ask(TextPrompt(self.language, *form), partial(self._answer, option))
            case Action.ACCEPT_DONE | Action.ACCEPT_FAILED if len(tickets_concerned(self.decision)) > 1:
                which = _WhichTicket(self.language, self._snapshot, self.decision, option)
                self.ask(which, lambda ticket: self._answer(option, ticket=ticket))
            case Action.ACCEPT_DONE | Action.ACCEPT_FAILED if self.decision.ticket is None:
                self._answer(option, ticket=self.decision.candidates[0])
            case _:
                self._answer(option)

    def _answer(self, option: Option, text: str = "", ticket: str | None = None) -> None:
        if self._is_open:
            self.leave(Answer(self.decision.id, option.letter, text, ticket))
        else:
            self.notify(self.say(words.NO_LONGER_OPEN), severity="warning")

    def _edit_table(self) -> None:
        self.ask(TableEditor(self.language, self._session, self._snapshot), self._session.send)

    @property
    def _job(self) -> Job | None:
        return self._snapshot.state.jobs.get(self.decision.ticket or "")

    @property
    def _record(self) -> Record | None:
        tickets = tickets_concerned(self.decision)
        if not tickets:
            return self._snapshot.view.plan
        return self._snapshot.view.records.get(tickets[0]) if len(tickets) == 1 else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "view":
            return self._record is not None
        if action in _FILES:
            return bool(fact(self.decision, _FILES[action]))
        if action == "diff":
            return self.decision.kind == DecisionKind.E and not is_about_the_checkout(self.decision, self._job)
        return super().check_action(action, parameters)

    def action_view(self) -> None:
        if self._record:
            self.app.push_screen(TicketView(self.language, self._session, self._record))

    def action_output(self) -> None:
        self.app.push_screen(OutputView(self.language, self._session.root, fact(self.decision, Label.WHOLE_OUTPUT)))

    def action_test_changes(self) -> None:
        self.app.push_screen(both_versions(self.language, self._session.root, fact(self.decision, Label.TEST_CHANGES)))

    def action_list(self) -> None:
        self.left_for_list = True
        self.leave()

    def action_diff(self) -> None:
        if self.decision.ticket:
            self.app.push_screen(DiffView(self.language, self._session, self.decision.ticket))


def _text_form(language: Language, decision: Decision, option: Option) -> tuple[str, Content, PromptField]:
    say, ticket = language.say, decision.ticket
    if option.action is Action.REFUSE:
        return (
            say(words.REFUSAL_TITLE, ticket=ticket),
            exactly(fact(decision, Label.REQUEST)),
            PromptField(say(words.REFUSAL)),
        )
    question = fact(decision, Label.QUESTION) or decision_name(language, decision.kind, decision.reason)
    return say(words.ANSWER_TITLE, ticket=ticket), plain(question), PromptField(say(words.ANSWER), required=True)


class _WhichTicket(ChoiceDialog[str]):
    def __init__(self, language: Language, snapshot: Snapshot, decision: Decision, option: Option) -> None:
        super().__init__(language, language.say(words.WHICH_TICKET))
        self._records = snapshot.view.records
        self._tickets = decision.candidates
        self._hint = language.say(words.WHICH_TICKET_HINT, option=option_name(language, decision, option))

    def lay_out(self, width: int) -> list[Content]:
        return wrap(Content(self._hint), width)

    def choices(self) -> list[Choice]:
        titles = (self._records[each].title if each in self._records else "" for each in self._tickets)
        return [
            Choice(ascii_lowercase[index : index + 1], cell(ticket, "bold"), cell(title))
            for index, (ticket, title) in enumerate(zip(self._tickets, titles, strict=True))
        ]

    def choose(self, index: int) -> None:
        self.leave(self._tickets[index])
