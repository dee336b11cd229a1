"""Puts into Chinese the explanations that come from outside the screen.

They are written in English, since they also go to logs and JSON and are stored in the journal. So, as with gettext,
each is looked up by its English words, where `{}` stands for a name or a number. One that is not listed stays as it is.
"""

import re
from functools import cache, lru_cache

from tower_tui.ui.wording.explanations import runs, tickets, workers

CHINESE = runs.CHINESE | tickets.CHINESE | tickets.COMPOSED | workers.CHINESE
# A sentence that was put together from pieces keeps its English full stop, and the space after it.
_SENTENCE_END = re.compile(r"(?<=[\u4e00-\u9fff])(?:\.$|[.。] )")


@lru_cache(maxsize=256)
def in_chinese(text: str) -> str:
    chinese = text
    for english in _longest_first():
        if all(part in chinese for part in english.split("{}")):
            chinese = _replaced(chinese, english)
    return text if chinese == text else _SENTENCE_END.sub("。", chinese)


@cache
def _longest_first() -> list[str]:
    """One may hold another."""
    return sorted(CHINESE, key=len, reverse=True)


def _replaced(text: str, english: str) -> str:
    pattern = re.escape(english).replace(r"\{\}", "(.{1,300}?)") + (r"(?![^\s,;:)])" if english.endswith("{}") else "")
    return re.sub(pattern, lambda found: CHINESE[english].format(*found.groups()), text)
