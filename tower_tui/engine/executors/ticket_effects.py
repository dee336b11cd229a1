"""Carries out the effects on tickets and PLANs."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import assert_never

from tower_tui.engine.executors.history_writer import HistoryWriter
from tower_tui.engine.project_files import ProjectFiles
from tower_tui.errors import TowerError
from tower_tui.model import effects
from tower_tui.model.plan_view import PlanView, Row, UserItem
from tower_tui.model.records import INVALID, Record
from tower_tui.tickets.control_tower import decision_log, edit_ticket, new_records, state_summary
from tower_tui.tickets.control_tower.edit_field import RecordText, remove_field
from tower_tui.tickets.control_tower.edit_status import set_status
from tower_tui.tickets.files.atomic_edit import edit
from tower_tui.tickets.table import write as table_edits
from tower_tui.tickets.wording import effects as words
from tower_tui.wording import joined
from tower_tui.wording.messages import about_tickets


class TicketEffects:
    def __init__(self, project: ProjectFiles, history_writer: HistoryWriter, complain: Callable[[str], None]) -> None:
        self._project, self._history_writer, self._complain = project, history_writer, complain
        self._store, self._plan = project.store, project.reader.plan_id
        self._numbering = threading.Lock()

    def perform(self, effect: effects.FileEffect, view: PlanView) -> str | None:
        match effect:
            case effects.WriteAnswer(ticket):
                # Left uncommitted, since the worker is still editing this ticket.
                self._edit(self._path_of(ticket), lambda text: _with_answer(text, effect))
            case effects.SetStatus():
                self.change(effect.ticket, lambda text: _with_status(text, effect), f"set {effect.status or 'a note'}")
            case effects.Renew(ticket, count):
                self.change(ticket, lambda text: edit_ticket.renew(text, effect), f"renew #{count}")
            case effects.Repair(ticket, count):
                last_good = self._project.copies.last_good_text(ticket)
                self.change(ticket, lambda text: edit_ticket.repair(text, effect, last_good), f"repair #{count}")
            case effects.SettleItem():
                self._settle(effect, view.user_items.get(effect.item) or UserItem(effect.item))
            case effects.WriteTable(rows):
                self._write_table(rows)
            case effects.AddRow():
                self._write_table(_with_row(view, effect))
            case effects.OpenPlan(ticket, suggestion, origin, at):
                return self.author(lambda: new_records.write_idea_plan(self._store, ticket, suggestion, origin, at))
            case effects.ClosePlan(at):
                self.change(self._plan, lambda text: edit_ticket.close_plan(text, at), "close the PLAN")
                self._project.copies.discard()
            case effects.FoldHistory():
                self._history_writer.fold(self._plan, effect)
            case _:
                assert_never(effect)
        return None

    def find(self, record_id: str) -> Record:
        self._store.recheck([record_id])
        record = self._store.find(record_id)
        if record is None:
            raise TowerError(about_tickets.PUT_IT_BACK(ticket=record_id))
        return record

    def change(self, record_id: str, change: Callable[[str], str], description: str) -> None:
        """Commits even an edit that was there already, since a crash may have come between the two."""
        path = self._path_of(record_id)
        self._edit(path, change)
        self._commit(path, description, record_id)

    def set_question_timeout(self, record: Record) -> None:
        minutes = self._project.config.question_minutes
        if record.question_timeout != minutes:
            path = self._path_of(record.id)
            # Not `_edit`, whose reading would delay the launch. Each step rereads a running ticket anyway.
            if edit(path, lambda text: edit_ticket.set_question_timeout(text, minutes)):
                self._commit(path, "prepare for dispatch", record.id)

    def author(self, write: Callable[[], new_records.Written]) -> str:
        """Writes a new record, and returns its ID."""
        with self._numbering:
            written = write()
        self._commit(written.path, "add", written.id)
        return written.id

    def _settle(self, effect: effects.SettleItem, item: UserItem) -> None:
        """The ticket comes last: it is what holds the dependants, and their workers find the answer in it."""
        decision_log.add(self._store.root, [decision_log.of_item(effect, item)])
        if self._project.state_file.exists():
            edit(self._project.state_file, lambda text: state_summary.without_item(text, item.id, effect.at))

        def with_answer(text: str) -> str:
            note = words.settled_item(item, effect.answer, RecordText(text).language)
            return remove_field(edit_ticket.add_closing_note(text, note, effect.at), "waiting_user")

        self.change(effect.ticket, with_answer, f"settle {item.id}")

    def _path_of(self, record_id: str) -> Path:
        record = self.find(record_id)
        if len(self._store.files_of(record_id)) > 1 and record.status == INVALID:
            raise TowerError(joined([record_id, record.problem], ": "))
        return self._store.root / record.path

    def _edit(self, path: Path, change: Callable[[str], str]) -> bool:
        changed = edit(path, change)
        self._store.refresh([path])
        return changed

    def _write_table(self, rows: tuple[Row, ...]) -> None:
        self.change(self._plan, lambda text: table_edits.write_table(text, rows), "write the split table")

    def _commit(self, path: Path, description: str, scope: str) -> None:
        config = self._project.config
        if not config.auto_commit:
            return
        from tower_tui.repo.commit_edits import commit

        try:
            commit(self._store.root, [path], config.commit_format.format(description=description, scope=scope))
        except TowerError as error:
            self._complain(about_tickets.NOT_COMMITTED(file=path.name, why=error))


def _with_status(text: str, effect: effects.SetStatus) -> str:
    if effect.status:
        text = set_status(text, effect.status, effect.at)
    note = words.closing_note(effect, RecordText(text).language)
    return edit_ticket.add_closing_note(text, note, effect.at) if note else text


def _with_answer(text: str, effect: effects.WriteAnswer) -> str:
    line = words.answer(effect.reply, RecordText(text).language)
    return edit_ticket.write_answer(text, effect.label, line)


def _with_row(view: PlanView, effect: effects.AddRow) -> tuple[Row, ...]:
    if not view.rows:
        raise TowerError(about_tickets.NO_TABLE_TO_ADD_TO(plan=view.plan.id))
    title, mark = words.added_row(effect, view.plan.language)
    if any(row.title.endswith(mark) for row in view.rows):
        return view.rows
    return (*view.rows, Row(max(row.number for row in view.rows) + 1, title, None, ()))
