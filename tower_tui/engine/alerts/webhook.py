"""Chooses what of a run is worth an alert, and hands the presses of its buttons to the engine."""

from collections.abc import Callable

from tower_tui.engine.alerts import texts
from tower_tui.engine.alerts.buttons import Buttons
from tower_tui.engine.alerts.delivery import Delivery
from tower_tui.engine.alerts.listener import Listener
from tower_tui.engine.alerts.receiver import Receiver
from tower_tui.engine.alerts.texts import Alert
from tower_tui.engine.settings import Settings
from tower_tui.engine.snapshot import Snapshot
from tower_tui.model import merge_log, run_log
from tower_tui.model.decisions import Decision
from tower_tui.model.events import Answer, Event, Happened, Trouble
from tower_tui.wording import Language
from tower_tui.wording.messages import away as words

_PROGRESS = (run_log.Dispatched, run_log.TakenIn, merge_log.Merged)
_MOST_AT_ONCE = 5  # decisions that get an alert each; ntfy's public server takes only 250 messages a day


class Webhook:
    def __init__(self, settings: Settings, project: str, language: Language, send: Callable[[Event], None]) -> None:
        self._receiver = Receiver(settings.webhook or "", settings.webhook_format)
        self._project, self._language, self._send = project, language, send
        self._sends_totals = settings.overnight
        self._delivery = Delivery(self._complain, self._receiver.is_ntfy)
        self._buttons = Buttons(language) if settings.webhook_answers and self._receiver.takes_answers else None
        self._listener: Listener | None = None
        self._asked: set[str] = set()  # the open decisions that have an alert
        self._untold: Snapshot | None = None  # the latest, while it holds progress that no totals have counted

    @property
    def awaits_press(self) -> bool:
        return self._buttons is not None and self._buttons.are_out

    def tell(self, snapshot: Snapshot) -> None:
        facts = [entry.fact for entry in snapshot.news]
        for fact in facts:
            if alert := texts.about_fact(self._language, fact, snapshot):
                self._post(alert)
        waiting = {each.id: each for each in snapshot.state.decisions if not each.parked}
        raised = [fact for fact in facts if isinstance(fact, run_log.DecisionRaised)]
        settled = {fact.id for fact in facts if isinstance(fact, run_log.Resolved | run_log.Withdrawn)}
        may_have_an_alert = self._asked | (settled - {fact.id for fact in raised})
        for decision in may_have_an_alert - waiting.keys():
            self._withdraw(decision, snapshot)
        # A decision of an earlier start is sent again only for its buttons. ntfy shows it in place of the first.
        new = [waiting[fact.id] for fact in raised if fact.id in waiting and (self._buttons or not fact.again)]
        self._ask(new, snapshot)
        if self._sends_totals and (self._untold or any(isinstance(fact, _PROGRESS) for fact in facts)):
            self._untold = snapshot
            if snapshot.needs_person or snapshot.state.run.complete or snapshot.failure:
                self._send_totals()

    def close(self, run_goes_on: bool = False) -> None:
        if self._listener:
            self._listener.close()
        if not run_goes_on:
            self._send_totals()
        self._delivery.close()

    def _ask(self, decisions: list[Decision], snapshot: Snapshot) -> None:
        plan, event = snapshot.state.plan, run_log.DecisionRaised.event
        for decision in decisions[:_MOST_AT_ONCE]:
            self._asked.add(decision.id)
            text = texts.about_decision(self._language, decision, snapshot, has_buttons=self._buttons is not None)
            whole = Alert(event, plan, text, decision.ticket)
            if self._buttons:
                for alert in self._buttons.offer(decision, snapshot, whole):
                    self._post(alert, decision.id)
            else:
                self._post(whole)
        if left := len(decisions[_MOST_AT_ONCE:]):
            self._post(Alert(event, plan, self._language.say(words.MORE_DECISIONS, count=left)))
        if self.awaits_press and self._listener is None:
            self._listener = Listener(self._receiver, self._take_press, self._complain)

    def _withdraw(self, decision: str, snapshot: Snapshot) -> None:
        self._asked.discard(decision)
        for name in self._buttons.withdraw(decision, snapshot.state) if self._buttons else ():
            self._delivery.send(self._receiver.withdrawal(name))

    def _take_press(self, token: str) -> None:
        if chosen := self._buttons and self._buttons.press(token):
            decision, option = chosen
            self._send(Happened(run_log.Notice(words.PRESSED(id=decision.id, option=option.letter))))
            self._send(Answer(decision.id, option.letter, ticket=decision.ticket))

    def _post(self, alert: Alert, while_open: str | None = None) -> None:
        request = self._receiver.post(alert, self._project)
        self._delivery.send(request, lambda: while_open is None or while_open in self._asked)

    def _send_totals(self) -> None:
        snapshot, self._untold = self._untold, None
        if snapshot:
            self._post(texts.totals(self._language, snapshot))

    def _complain(self, text: str) -> None:
        self._send(Trouble(text))
