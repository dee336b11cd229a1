"""Whether a line proposes work that has no ticket yet.

Each language finds its phrases and judges them by the words around them. Every gap in a pattern is bounded and
every look around is a short window, so a line takes linear time.
"""

import re

# Every phrase holds one of its language's names for work. A line with none never reaches the slower patterns.
_CHINESE_NAME = re.compile(
    r"""[單单案票張张項项另] | 研究 | 任[務务] | [計计][畫劃划] | 待[辦办] | 迭代 | 需求 | [範范][圍围]
    | plan | bug | exp | issue | ticket | spike | story | sprint | scope | backlog | t[0-9]{0,3}[#x?]{2}""",
    re.VERBOSE,
)
_ENGLISH_NAME = re.compile(
    r"""follow | ticket | order | separately | filed | backlog | research | investigat
    | \b(?: plan | bug | exp | issue | spike | task | story | pr )s?\b(?!-[0-9])""",
    re.VERBOSE | re.ASCII,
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
    # Each language is imported when first needed: its patterns are slow to compile.
    lowered = line.lower().replace("*", "")
    if not line.isascii() and _CHINESE_NAME.search(lowered):
        from tower_tui.tickets.suggestions import chinese

        if chinese.proposes(_said(line)):
            return True
    if _ENGLISH_NAME.search(lowered):
        from tower_tui.tickets.suggestions import english

        return english.proposes(_said(line))
    return False


def _said(line: str) -> str:
    """The worker's own words, with an X for each quotation."""
    unquoted = _QUOTED.sub("X", _UNTICKED.sub("", line))
    return " ".join(unquoted.replace("*", "").split())
