"""Wording as the main screen needs it: in the chosen language, and naming the keys as the operator has mapped them."""

from collections.abc import Mapping
from dataclasses import dataclass

from tower_tui.wording import Language, Phrase


@dataclass(frozen=True, eq=False)
class Translator:
    language: Language
    keys: Mapping[str, str]  # by binding id
    read_only: bool = False

    def say(self, phrase: Phrase, /, **values: object) -> str:
        keys = self.keys if "{" in phrase.en else {}  # most phrases have no field, and every frame says dozens
        return self.language.say(phrase, **{**keys, **values})

    def hint(self, phrase: Phrase) -> str:
        """A pointer to a key that writes, which `watch` does not offer."""
        return "" if self.read_only else self.say(phrase)
