"""All that the tower says to its operator, on the dashboard, in the commands and in alerts.

A `Phrase` holds both languages, so neither can lack one. A message is a phrase and its values: `PHRASE(name=value)`.
Only the phrase is ever translated. A value is quoted as it stands, unless it is itself a phrase or a message.
"""

from collections.abc import Iterable, Mapping
from enum import StrEnum

from tower_tui.model.frozen import frozen


class Worded(str):
    """A message. It is its English text, for logs, JSON and errors, and it keeps its Chinese for the screen.

    Anything that makes a new string of it, such as `+`, an f-string or `strip`, leaves only the English. To build on
    it, give it as a value to another phrase, or to `joined`.
    """

    zh: str

    @classmethod
    def of(cls, en: str, zh: str) -> "Worded":
        message = cls(en)
        message.zh = zh
        return message

    def __str__(self) -> str:
        return self  # so that `str(error)` of an error that was raised with a message is still that message


@frozen
class Phrase:
    en: str
    zh: str

    def __call__(self, /, **values: object) -> Worded:
        return Worded.of(Language.EN.say(self, **values), Language.ZH.say(self, **values))


class Language(StrEnum):
    EN = "en"
    ZH = "zh-TW"

    def say(self, phrase: Phrase, /, **values: object) -> str:
        said = {name: value if type(value) is str else self._value(value) for name, value in values.items()}
        return (phrase.zh if self is Language.ZH else phrase.en).format(**said)

    def explain(self, text: str) -> str:
        """Gives a message in this language. Any other text is someone's own words, and is left as it is."""
        return text.zh if self is Language.ZH and isinstance(text, Worded) else text

    def mid_sentence(self, name: Phrase) -> str:
        """Gives a name without its capital, unless its first word is all capitals or a term of Control Tower's."""
        text = self.say(name)
        return text if self is Language.ZH or text.startswith(("DONE", "Renew")) else text[0].lower() + text[1:]

    def term(self, terms: Mapping[str, Phrase], name: str) -> str:
        """Words a name from a backend or a journal, which may be one that this version has no word for."""
        return self.say(terms[name]) if name in terms else name

    def _value(self, value: object) -> object:
        if isinstance(value, Phrase):
            return self.say(value)
        if isinstance(value, Exception):
            return self.explain(str(value))
        return self.explain(value) if isinstance(value, str) else value


def joined(parts: Iterable[str | None], between: str = " ", in_chinese: str | None = None) -> Worded:
    """Joins messages and plain text into one message, and leaves out those that are empty."""
    kept = [part for part in parts if part]
    return Worded.of(
        between.join(kept), (between if in_chinese is None else in_chinese).join(map(Language.ZH.explain, kept))
    )
