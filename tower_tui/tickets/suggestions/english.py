"""The ways an English report asks for a new ticket."""

import re

_WINDOW = 80  # characters before a phrase that can change its meaning
_FLAGS = re.VERBOSE | re.IGNORECASE | re.ASCII

_WORD = r"(?:[\w/-]{1,20}\ )"
# A ticket as work to do: not one that is named, nor one that a program lists or draws.
_AS_WORK = r"""
    \b(?! -\w | [ (:,]{1,2}(?:(?:[a-z]{2,4}-)?T|BUG-|PLAN-)[0-9]{3}
        | \ (?:list|panel|view|page|form|button|dialog|file|template|status|id|number|parser|fix|table|row)s?\b )
"""
_TICKET = rf"(?:tickets?|work[ -]?orders?|(?-i:PLAN|BUG|EXP)|spike|bug\ report|(?:research|follow-up)\ task){_AS_WORK}"
_TRACKED = rf"(?:{_TICKET}|(?:issue|bug)s?{_AS_WORK})"
# Programs have tasks and plans too, so these need a stronger cue.
_WORK = rf"(?:{_TRACKED}|(?:plan|tasks?|story|investigation|research|PR){_AS_WORK})"
_FOLLOW_UP = r"follow[ -]?ups?"
# As a noun of its own, or before a name for work: not a follow-up visit or a follow-up email.
_A_FOLLOW_UP = rf"""
    {_FOLLOW_UP}\b (?: (?!\ [a-z]) | \ {_WORD}?{_WORK}
                    | \ (?:to|for|on|in|with|about|that|which|if|once|when|after|so|and|or|later|is|would|\w+ing)\b )
"""
_NOT_THIS = rf"(?:separate|dedicated|{_FOLLOW_UP}|future|later)"
_OWN = r"(?:its|their)\ own"
_APART = rf"(?:{_NOT_THIS}|{_OWN}|another|new)"
_OPENED = "opened|filed|created|raised"
_ADVISE = r"(?:recommend|suggest|propos|consider|advis)(?:e|s|es|ed|ing)?"
_OPEN = r"(?:open|fil|rais|creat|log|cut|dispatch|schedul|spin(?:ning)?\ (?:off|up|out))(?:e|[gt]?ing)?"

_PROPOSAL = re.compile(
    rf"""\b(?:
      # file a separate bug, add a follow-up
      {_OPEN}\ (?:an?\ |one\ |two\ )?(?:{_APART}\ {_WORD}?{_TRACKED}|{_A_FOLLOW_UP})
    | (?:add|start)(?:ing)?\ an?\ {_A_FOLLOW_UP}
      # recommend a research ticket, worth a follow-up, needs its own issue
    | (?:{_ADVISE}|worth|deserves?|warrants?|merits?)\ {_WORD}{{0,3}}?
      (?:an?\ {_WORD}{{0,2}}?{_TICKET}|{_APART}\ {_WORD}?{_WORK}|a\ {_FOLLOW_UP}|(?<=ing\ )research|further\ research)
    | (?:needs?|requires?|calls\ for)
      \ (?:(?:an?\ )?{_APART}\ {_WORD}?(?!task){_WORK}|a\ (?:research\ )?{_TICKET}|a\ {_FOLLOW_UP})
      # is a separate ticket, Follow-up ticket: ...
    | (?:(?:is|be|becomes?|in|as|for|into|to)(?:\ an?)?|later)
      \ {_WORD}?{_NOT_THIS}\ {_WORD}?{_TICKET}
    | {_OWN}\ {_WORD}?{_TICKET} | {_APART}\ {_TICKET}(?=:)
    | (?:next|later|future|{_FOLLOW_UP})\ {_WORD}?{_TICKET}\ {_WORD}{{0,4}}?(?:should|could)\ (?!re-?use|use|rely|build)
      # left for another task, split into three tickets
    | (?:leave|leaving|left|defer(?:red|ring)?|belongs?|needs?
      |(?:be|best|better)\ (?:\w{{2,12}}ed|done|split)|go|track|pick)
      \ {_WORD}{{0,4}}?(?:for|to|in|into|as|by|under)\ (?:(?:an?\ )?{_APART}\ {_WORD}?{_WORK}|a\ {_FOLLOW_UP})
    | split(?:ting)?\ (?:{_WORD}{{0,3}}?into\ {_WORD}{{1,2}}?|{_WORD}{{0,10}}?into\ an?\ {_APART}\ ){_TICKET}
      # a bug should be filed, should be tracked separately, optional follow-up
    | {_WORK}\ (?:should|must|could|needs\ to|ought\ to)\ be\ (?:{_OPENED})
    | (?:{_APART}\ {_WORD}?{_TICKET}|{_FOLLOW_UP})\ (?:is\ |are\ |(?:will|may)\ be\ )?(?:needed|required|recommended)
    | (?:should|must|could|to)\ be\ (?:(?:tracked|filed|addressed|investigated)\ separately|filed\ as|ticketed)
    | (?:be\ (?:added|moved)|add|adding|move|moving)\ {_WORD}{{0,3}}?to\ the\ backlog
    | (?:optional|suggested|recommended|proposed|possible)\ {_FOLLOW_UP} | split\ {_FOLLOW_UP}
    )""",
    _FLAGS,
)
# This could as well describe a feature, so it counts only as an order or after a word of advice.
_ACTION = re.compile(rf"\b{_OPEN}\ (?:an?|one|two|three)\ {_WORD}{{0,2}}?{_TRACKED}", _FLAGS)
_ADVICE = re.compile(
    rf"^[\W0-9x]*$|\b(?:{_ADVISE}|should|please|must|needs?|worth|better|best|we|I|you|tower|let's|maybe)\b", _FLAGS
)
_KNOWN = r"(?:existing\ )?(?:ticket|work\ order)"
# These ask by a negation of their own, so the words before them are not weighed.
_LACKS_ONE = re.compile(
    rf"""\b(?: no\ {_KNOWN}\ (?:covers|(?:exists\ )?(?:for\ (?:it|this|that|them)\ )?yet(?=$|[.,;)]))
            | not\ (?:yet\ )?(?:covered|tracked)\ by\ any\ {_KNOWN}
            | not\ yet\ ticketed )""",
    _FLAGS,
)

_CLAUSE_END = re.compile(r"[,.;:!?|(。—]|\ -\ |\b(?:and|but|so|because|since|which|though|(?=should))\b", _FLAGS)
_NEGATED = re.compile(
    r"\b(?:no|not|never|nothing|none|neither|without|against|instead\ of|rather\ than|avoid)\b|n['’]t\b", _FLAGS
)
_ALREADY = re.compile(rf"(?<!be\ )\b(?:already|{_OPENED}|logged|considered|was|were|been)\b", _FLAGS)
# What a product does when it deals in tickets itself: users can now create a new ticket.
_FEATURE = re.compile(
    rf"""\b(?: (?:users?|customers?|bot|app|system|button|it)\ (?:can|will|to) | can\ now | automatically | how\ to )
    \ {_WORD}?{_OPEN}\b""",
    _FLAGS,
)
_DISMISSED = re.compile(
    rf"""
    (?:\ {_WORK})?
    (?: (?:\ (?:needed|required))? [ :?|=—-]{{1,5}} (?:none|no|n/a|nothing|無|无)(?![\w-]|\ \w)
      | \ (?:(?:is|are|seems?|would\ be)\ )?(?:not|unnecessary|already|isn't|aren't)\b
      | \ (?:was|were|ha(?:s|ve)\ (?:already\ )?been|exists?|{_OPENED})\b )
    """,
    _FLAGS,
)


def proposes(line: str) -> bool:
    if _LACKS_ONE.search(line) or any(map(_is_meant, _PROPOSAL.finditer(line))):
        return True
    return any(
        _ADVICE.search(_clause(phrase, phrase.start())) and _is_meant(phrase) for phrase in _ACTION.finditer(line)
    )


def _clause(phrase: re.Match[str], end: int) -> str:
    """The clause that the phrase belongs to, up to `end`."""
    return _CLAUSE_END.split(phrase.string[max(0, phrase.start() - _WINDOW) : end])[-1]


def _is_meant(phrase: re.Match[str]) -> bool:
    clause = _clause(phrase, phrase.end())
    return not (
        _NEGATED.search(clause)
        or _ALREADY.search(clause)
        or _FEATURE.search(clause)
        or _DISMISSED.match(phrase.string, phrase.end())
    )
