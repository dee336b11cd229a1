"""The ways an English report asks for a new ticket."""

import re

_WINDOW = 80  # characters before a phrase that can change its meaning
_FLAGS = re.VERBOSE | re.IGNORECASE | re.ASCII

_WORD = r"(?:[\w/-]{1,20}\ )"
# A ticket as a piece of work: not one that exists, nor one that a program lists or draws.
_AS_WORK = r"""
    \b(?!-[0-9]|\ ?\(?(?:[a-z]{2,4}-)?T[0-9]{3}
        |\ (?:list|panel|view|page|form|button|dialog|file|template|status|id|number|parser|fix|table|row)s?\b)
"""
_TICKET = rf"(?:tickets?|work[ -]?orders?|(?-i:PLAN|BUG|EXP)|spike){_AS_WORK}"
_WORK = rf"(?:{_TICKET}|(?:issues?|bugs?|plan|tasks?|story|investigation|research|PR){_AS_WORK})"
_FOLLOW_UP = r"follow[ -]?ups?"
_APART = rf"(?:separate|dedicated|{_FOLLOW_UP}|(?:its|their)\ own|another|future|later|new)"
_ADVICE = r"(?:recommend|suggest|propos|consider|advis)(?:e|s|es|ed|ing)?"

_PROPOSAL = re.compile(
    rf"""\b(?:
      # open a ticket, filing a separate bug
      (?:open|file|filing|raise|raising|opening|log|logging|cut|dispatch|schedule|spin\ (?:off|up|out))
      \ (?:an?|another|one|two|three|new|separate|{_FOLLOW_UP})\ {_WORD}{{0,2}}?(?:{_TICKET}|(?:issue|bug)s?{_AS_WORK})
    | (?:open|file|filing|raise|raising|opening|create|creating|add|adding|start|dispatch|schedule)
      \ (?:an?\ )?(?:{_APART}\ {_WORD}?{_TICKET}|{_FOLLOW_UP})
      # recommend a research ticket, worth a ticket, needs its own issue
    | (?:{_ADVICE}|worth|deserves?|warrants?|merits?|should|please)\ {_WORD}{{0,3}}?
      (?:an?\ {_WORD}{{0,2}}?{_TICKET}|{_APART}\ {_WORD}?{_WORK}|a\ {_FOLLOW_UP})
    | (?:needs?|requires?|calls\ for)\ (?:(?:an?\ )?{_APART}\ {_WORD}?{_WORK}|a\ {_WORD}?{_TICKET}|a\ {_FOLLOW_UP})
      # a separate ticket
    | (?:separate|dedicated|{_FOLLOW_UP}|(?:its|their)\ own|future)\ {_WORD}?{_TICKET}
      # left for another task, split into three tickets
    | (?:leave|leaving|left|defer|deferred|deferring|belongs?|split|move|handled|tracked|addressed)\ {_WORD}{{0,4}}?
      (?:for|to|in|into|as)\ (?:(?:an?\ )?{_APART}\ {_WORD}?{_WORK}|a\ {_FOLLOW_UP}|(?:two|three|[2-9])\ {_TICKET})
      # a bug should be filed, should be tracked separately
    | {_WORK}\ (?:(?:should|must|could|needs\ to|ought\ to)\ be\ (?:opened|filed|raised|created))
    | new\ {_WORD}?{_TICKET}\ (?:is\ |will\ be\ )?(?:needed|required|recommended)
    | (?:should|must|could|to)\ be\ (?:(?:tracked|filed|ticketed)\ separately|filed\ as|ticketed)
    | (?:optional|suggested|recommended|proposed|possible)\ {_FOLLOW_UP} | split\ {_FOLLOW_UP}
    )""",
    _FLAGS,
)
_CLAUSE_END = re.compile(r"[,.;:!?|(。—]|\ -\ |\b(?:and|but|so|because|since|which|though|should(?!\ not))\b", _FLAGS)
_DENIAL = re.compile(
    r"\b(?:no|not|never|nothing|none|neither|without|against|instead\ of|rather\ than|avoid|already)\b|n['’]t\b", _FLAGS
)
_PAST = re.compile(r"(?<!be\ )\b(?:opened|filed|created|raised|logged|was|were|been)\b", _FLAGS)
_DENIED_AFTER = re.compile(
    rf"""
      (?:\ {_WORK})?(?:\ (?:needed|required))? [ :?|=—-]{{1,5}} (?:none|no|n/a|nothing|無|无)(?![\w-]|\ \w)
    | (?:\ {_WORK})?\ (?:(?:is|are|seems?|would\ be)\ )?(?:not|unnecessary|already|isn't|aren't)\b
    | (?:\ {_WORK})?\ (?:was|were|ha(?:s|ve)\ (?:already\ )?been|exists?|opened|filed|created)\b
    """,
    _FLAGS,
)


def proposes(line: str) -> bool:
    return any(map(_is_meant, _PROPOSAL.finditer(line)))


def _is_meant(phrase: re.Match[str]) -> bool:
    """Neither negated nor already done."""
    before = phrase.string[max(0, phrase.start() - _WINDOW) : phrase.start()]
    clause = _CLAUSE_END.split(before + phrase[0])[-1]
    return not (_DENIAL.search(clause) or _PAST.search(clause) or _DENIED_AFTER.match(phrase.string, phrase.end()))
