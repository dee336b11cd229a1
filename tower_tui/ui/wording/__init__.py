"""All that the screen says. A phrase holds both languages, so neither can lack a message."""

from collections.abc import Mapping
from enum import StrEnum

from tower_tui.model.frozen import frozen


@frozen
class Phrase:
    en: str
    zh: str


class Language(StrEnum):
    EN = "en"
    ZH = "zh-TW"

    def say(self, phrase: Phrase, /, **values: object) -> str:
        return (phrase.zh if self is Language.ZH else phrase.en).format(**values)

    def mid_sentence(self, name: Phrase) -> str:
        """A name without its capital, unless its first word is all capitals or a term of Control Tower's."""
        text = self.say(name)
        return text if self is Language.ZH or text.startswith(("DONE", "Renew")) else text[0].lower() + text[1:]

    def term(self, terms: Mapping[str, Phrase], name: str) -> str:
        """A name from a backend or a journal, which may be one that this version has no word for."""
        return self.say(terms[name]) if name in terms else name

    def explain(self, text: str) -> str:
        """For the tower's own errors and reasons, which reach the screen in English."""
        if self is not Language.ZH or not text:
            return text
        from tower_tui.ui.wording.explanations import in_chinese

        return in_chinese(text)
