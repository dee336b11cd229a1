"""All that the screen says. A phrase holds both languages, so neither can lack a message."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class Phrase:
    en: str
    zh: str


class Language(StrEnum):
    EN = "en"
    ZH = "zh-TW"

    def say(self, phrase: Phrase, /, **values: object) -> str:
        return (phrase.zh if self is Language.ZH else phrase.en).format(**values)
