"""Shows all that a ticket changes, whether or not it is merged."""

from textual.content import Content

from tower_tui.engine.snapshot import Session
from tower_tui.ui.dialogs.base import Key
from tower_tui.ui.dialogs.reader import Reader, ReaderText
from tower_tui.ui.text.layout import BLANK, STRONG, wrap
from tower_tui.ui.text.sanitise import plain
from tower_tui.ui.themes import BAD, GOOD, MUTED
from tower_tui.wording import Language
from tower_tui.wording import dialogs as words

_STYLES = {"+": GOOD, "-": BAD, "@": "$text-accent"}


class DiffReader(Reader):
    KEYS = (Key("down", "step(1)", words.SCROLL), Key("n", "jump", words.NEXT_FILE))

    def typeset(self, text: str, width: int) -> ReaderText:
        lines: list[Content] = []
        files = []
        in_header = False
        for line in (text.rstrip("\n") or self.say(words.NO_DIFF)).split("\n"):
            in_header = in_header and not line.startswith("@@")
            style = MUTED if in_header else _STYLES.get(line[:1], "")
            if line.startswith("diff --git "):
                lines += [BLANK] if lines else []
                files.append(len(lines))
                in_header, style = True, STRONG
            lines += wrap(plain(line, style), width)
        return ReaderText(lines, files if len(files) > 1 else ())


class DiffView(DiffReader):
    def __init__(self, language: Language, session: Session, ticket: str) -> None:
        super().__init__(language, language.say(words.DIFF_TITLE, ticket=ticket), lambda: session.diff(ticket))
