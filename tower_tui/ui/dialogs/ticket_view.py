"""Shows a ticket with its report, and hands it to the operator's editor."""

import os
import re
import subprocess
import sys

from textual.app import SuspendNotSupported

from tower_tui.engine.snapshot import Session
from tower_tui.errors import TowerError
from tower_tui.model.records import Record
from tower_tui.system.command_line import refuse_what_cmd_would_run, split_command
from tower_tui.system.find_program import find_program
from tower_tui.tickets.control_tower.read_report import mended_lines, report_heading
from tower_tui.tickets.markdown.lines import split_lines
from tower_tui.ui.dialogs.base import Key
from tower_tui.ui.dialogs.reader import Reader, ReaderText
from tower_tui.ui.text.layout import BLANK, cell, heading, wrap
from tower_tui.ui.text.markdown import MarkdownLines
from tower_tui.ui.text.sanitise import plain
from tower_tui.ui.themes import MUTED
from tower_tui.wording import Language
from tower_tui.wording import dialogs as words

_FRONTMATTER = re.compile(r"---[ \t]*\n(.*?\n)---[ \t]*\n", re.DOTALL)
_USUAL_EDITOR = "notepad" if sys.platform == "win32" else "vi"


class TicketView(Reader):
    KEYS = (Key("down", "step(1)", words.SCROLL), Key("r", "jump", words.REPORT), Key("e", "edit", words.EDIT_FILE))

    def __init__(self, language: Language, session: Session, record: Record) -> None:
        super().__init__(language, f"{record.id} {record.title}", lambda: session.read(record))
        self.frame.border_subtitle = cell(record.path)
        self._session = session
        self._record = record

    def typeset(self, text: str, width: int) -> ReaderText:
        """The ticket's text, then its report, and last its frontmatter."""
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        fields = []
        if front := _FRONTMATTER.match(text):
            text = text[front.end() :]
            fields = [BLANK, heading(self.say(words.FRONTMATTER), width), *wrap(plain(front[1].rstrip(), MUTED), width)]
        start = report_heading(mended_lines(text))
        if start is None:
            return ReaderText(MarkdownLines(text, width).lines + fields)
        # Set apart, so that a fence left open in the instructions cannot swallow the report.
        source = split_lines(text)
        ticket, report = (
            MarkdownLines("".join(part), width).lines for part in (source[: start.number], source[start.number :])
        )
        return ReaderText([*ticket, BLANK, *report, *fields], (len(ticket) + 1,))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return not self._session.read_only if action == "edit" else super().check_action(action, parameters)

    def action_edit(self) -> None:
        try:
            self._run_editor()
        except SuspendNotSupported:
            self.tell(self.say(words.NO_SUSPEND, path=self._record.path))
        except TowerError as error:
            self.tell(str(error))
        else:
            self.tell(None)
            self.load()

    def _run_editor(self) -> None:
        name, *arguments = split_command(os.environ.get("VISUAL") or os.environ.get("EDITOR") or _USUAL_EDITOR)
        program = find_program(name, self._session.root, os.environ.get("PATH", os.defpath))
        failure = None if program else name
        arguments.append(str((self._session.root / self._record.path).absolute()))
        if program:
            if program.lower().endswith((".cmd", ".bat")):
                refuse_what_cmd_would_run(program, arguments)
            with self.app.suspend():
                # An exception that left this block would leave the screen suspended.
                try:
                    subprocess.run([program, *arguments], check=False)
                except OSError as error:
                    failure = f"{name} ({error.strerror})"
        if failure:
            raise TowerError(self.say(words.NO_EDITOR, error=failure))
