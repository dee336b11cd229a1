"""Whether a line proposes work that has no ticket yet.

Each language finds its phrases and judges them by the words around them. Every gap in a pattern is bounded and
every look around is a short window, so a line takes linear time.
"""

import re

from tower_tui.rules import proposing_chinese, proposing_english

# Only the box's own sentence is the template's. What follows it, the worker wrote.
_UNTICKED = re.compile(r"^[\s>]*(?:(?:[-*+]|[0-9]+[.)])\s*)?(?:\[\s?\]|[☐□⬜])[^。]*")
_QUOTED = re.compile(
    r"""`[^`]{1,200}` | 「[^「」]{0,200}」 | 『[^『』]{0,200}』 | “[^“”]{0,200}” | ‘[^‘’]{0,200}’ | "[^"]{0,200}"
    | (?<![A-Za-z0-9])'[^']{1,200}'(?![A-Za-z0-9]) | ~~[^~]{1,200}~~ | <!--[^<>]{0,200}-->""",
    re.VERBOSE,
)


def proposes_work(line: str) -> bool:
    """`line` has half-width letters and punctuation."""
    unquoted = _QUOTED.sub("X", _UNTICKED.sub("", line))
    said = " ".join(unquoted.replace("*", "").split())
    return proposing_chinese.proposes(said) or proposing_english.proposes(said)
