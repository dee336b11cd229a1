"""Shows the files that the tower keeps of a test run: its whole output, and the old and new version of tests."""

from pathlib import Path

from tower_tui.engine.review.load import kept_text
from tower_tui.ui.dialogs.base import Key
from tower_tui.ui.dialogs.diff_view import DiffReader
from tower_tui.ui.dialogs.reader import Reader, ReaderText
from tower_tui.ui.text.layout import wrap
from tower_tui.ui.text.sanitise import plain
from tower_tui.wording import Language
from tower_tui.wording import dialogs as words


class OutputView(Reader):
    KEYS = (Key("down", "step(1)", words.SCROLL), Key("end", "step(1000000)", words.TO_THE_END))

    def __init__(self, language: Language, root: Path, *paths: str) -> None:
        super().__init__(language, language.say(words.OUTPUT_TITLE), lambda: kept_text(root, *paths))

    def typeset(self, text: str, width: int) -> ReaderText:
        return ReaderText([part for line in text.splitlines() for part in wrap(plain(line), width)])


def both_versions(language: Language, root: Path, *paths: str) -> DiffReader:
    return DiffReader(language, language.say(words.TEST_CHANGES_TITLE), lambda: kept_text(root, *paths))
