"""BAT's list of the workers' questions, and our answers to them."""

import re
import threading
from collections.abc import Mapping
from dataclasses import replace

from tower_tui.errors import TowerError
from tower_tui.model.workers import ListedQuestion
from tower_tui.tickets.control_tower.question_topics import needs_person
from tower_tui.workers.backend import TryLater, Worker
from tower_tui.workers.bat import protocol
from tower_tui.workers.bat.client import BatClient
from tower_tui.workers.bat.protocol import BatCallFailed, CallRefused, Json, rows_of

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # BAT refuses an answer that holds one


def _question(row: Json, worker: Worker) -> ListedQuestion:
    status, options = row.get("status"), row.get("options")
    text, detail = str(row.get("question", "")), str(row.get("detail") or "")
    return ListedQuestion(
        id=row["questionId"],
        ticket=worker.ticket,
        text=text,
        status=status if status in ("pending", "answered", "expired") else "cancelled",
        options=tuple(map(str, options)) if isinstance(options, list) else (),
        detail=detail,
        free_text=row.get("allowFreeText") is not False,
        worker=worker.attempt,
        needs_person=needs_person(f"{text}\n{detail}"),
    )


class Questions:
    def __init__(self, link: BatClient) -> None:
        self._link = link
        self._lock = threading.Lock()  # never held during a call
        self._known: dict[str, ListedQuestion] = {}  # BAT forgets an ended question after ten minutes; we do not
        self._answered: set[str] = set()

    def listed(self) -> tuple[ListedQuestion, ...]:
        with self._lock:
            return tuple(
                replace(question, status="answered") if question.id in self._answered else question
                for question in self._known.values()
            )

    def poll(self, workers: Mapping[str, Worker]) -> None:
        """`workers` are by tab id. Raises BatCallFailed."""
        rows = self._rows()
        with self._lock:
            for key, question in self._known.items():
                if question.status == "pending" and key not in rows:  # lost in a restart of BAT
                    self._known[key] = replace(question, status="cancelled")
            for key, row in rows.items():
                if worker := workers.get(str(row.get("workerTerminalId"))):
                    self._known[key] = _question(row, worker)

    def answer(self, question_id: str, choice: int | None, text: str) -> bool:
        try:
            answered = question_id in self._answered or self._send(question_id, choice, text)
        except BatCallFailed as error:
            raise TryLater(str(error), self._link.pace.poll) from None
        if answered:
            with self._lock:
                self._answered.add(question_id)
        return answered

    def _send(self, question_id: str, choice: int | None, text: str) -> bool:
        answer: Json = {"towerId": self._link.own_tab.id, "questionId": question_id}
        if choice is not None:
            answer["choice"] = choice
        if text := _CONTROL.sub("", text):
            answer["text"] = text
        # An earlier answer may have arrived though its reply did not.
        if (status := self._rows().get(question_id, {}).get("status")) != "pending":
            return bool(status == "answered")
        try:
            self._link.call(protocol.ANSWER, answer)
        except CallRefused as refusal:
            if refusal.code in ("CLOSED", "NOT_FOUND", "NOT_OWNER"):
                return refusal.reply.get("status") == "answered"
            raise TowerError(
                f"BAT refused the answer ({refusal}). Choose one of the options, with at most 8,000 characters of text."
            ) from None
        return True

    def _rows(self) -> dict[str, Json]:
        return rows_of(self._link.call(protocol.LIST_QUESTIONS, {"status": "all"}), "questions", "questionId")
