"""Whether a line proposes work that has no ticket yet.

Each language finds its phrases and judges them by the words around them. Every gap in a pattern is bounded and
every look around is a short window, so a line takes linear time.
"""

import re

from tower_tui.rules import proposing_chinese, proposing_english

_UNTICKED = re.compile(r"[\s>]*(?:(?:[-*+]|[0-9]+[.)])\s*)?(?:\[\s?\]|[☐□⬜])")
_QUOTED = re.compile(
    r"""`[^`]{1,200}` | 「[^「」]{0,200}」 | 『[^『』]{0,200}』 | “[^“”]{0,200}” | ‘[^‘’]{0,200}’ | "[^"]{0,200}"
    | (?<![A-Za-z0-9])'[^']{1,200}'(?![A-Za-z0-9]) | ~~[^~]{1,200}~~ | <!--[^<>]{0,200}-->""",
    re.VERBOSE,
)
_SPACES = re.compile(r"\s+")


def proposes_work(line: str) -> bool:
    """`line` has half-width letters and punctuation."""
    if _UNTICKED.match(line):
        return False
    said = _SPACES.sub(" ", _QUOTED.sub("X", line).replace("*", "")).strip()
    return proposing_chinese.proposes(said) or proposing_english.proposes(said)
