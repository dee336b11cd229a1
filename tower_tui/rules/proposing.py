"""Whether a line proposes work that has no ticket yet.

Each language finds its phrases and judges them by the words around them. Every gap in a pattern is bounded and
every look around is a short window, so a line takes linear time.
"""

import re

# Every phrase of either language holds one of these names for work.
_NAMES_WORK = re.compile(
    r"""[單单案票張张項项] | 研究 | 任[務务] | [計计][畫劃划] | 另[開开行外] | 待[辦办] | [範范][圍围]外
    | ticket | order | plan | bug | issue | spike | task | story | research | investigat | follow | backlog
    | separately | filed | (?-i:EXP|PR|T[0-9]{0,3}[#X?]{2})""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# Only the box's own sentence is the template's. What follows it, the worker wrote.
_UNTICKED = re.compile(r"^[\s>]*(?:(?:[-*+]|[0-9]+[.)])\s*)?(?:\[\s?\]|[☐□⬜])[^。]*")
_QUOTED = re.compile(
    r"""`[^`]{1,200}` | 「[^「」]{0,200}」 | 『[^『』]{0,200}』 | “[^“”]{0,200}” | ‘[^‘’]{0,200}’ | "[^"]{0,200}"
    | (?<![A-Za-z0-9])'[^']{1,200}'(?![A-Za-z0-9]) | ~~[^~]{1,200}~~ | <!--[^<>]{0,200}-->""",
    re.VERBOSE,
)


def proposes_work(line: str) -> bool:
    """`line` has half-width letters and punctuation."""
    if not _NAMES_WORK.search(line):
        return False
    # Their patterns are slow to compile, and start-up should not wait for that.
    from tower_tui.rules import proposing_chinese, proposing_english

    unquoted = _QUOTED.sub("X", _UNTICKED.sub("", line))
    said = " ".join(unquoted.replace("*", "").split())
    return proposing_chinese.proposes(said) or proposing_english.proposes(said)
