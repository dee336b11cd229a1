"""A piece of text in both languages of tickets."""

from typing import NamedTuple

from tower_tui.model.records import TicketLanguage


class Bilingual(NamedTuple):
    chinese: str
    english: str

    def __call__(self, language: TicketLanguage, **values: object) -> str:
        return (self.english if language is TicketLanguage.ENGLISH else self.chinese).format(**values)

    def leads(self, text: str) -> bool:
        """Whether a heading or label is this one. Control Tower's have suffixes; an English one must end at a word."""
        if text.startswith(self.chinese):
            return True
        size = len(self.english)
        return text[:size].casefold() == self.english.casefold() and text[size:].lstrip()[:1] in ("", ":", "(")


COLON = Bilingual("：", ": ")
NOTHING = Bilingual("無", "None")
