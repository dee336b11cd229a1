"""Reads an agent's last words for a cause that lies with its service: a limit, an overload, or the account.

A message counts only if it opens a line and is the last thing said, so one that was printed earlier or is quoted
does not.
"""

import json
import re
from datetime import date, datetime, time, timedelta, tzinfo

from tower_tui.model.workers import AgentFault, FaultKind

_LONGEST_TEXT = 500
_MOST_WRAPPED_LINES = 5
_TAIL = 16_000  # characters; a JSON result is one long line


def _openings(*forms: str) -> re.Pattern[str]:
    return re.compile("|".join(forms), re.IGNORECASE)


_END = r"(?:$| ?[.:·∙|—(-])"  # so that a sentence about the message is not taken for it
_STATUS = r"(?:API Error:|unexpected status|exceeded retry limit, last status:)"
# These hide a usage limit if they name a reset. If not, no wait helps.
_SPENT = _openings(
    r"You've (?:hit|reached) your [\w' -]{0,30}(?:spend(?:ing)? limit|budget)",
    r"You're out of (?:extra usage|usage credits)",
    r"Your org is out of usage",
)
_KINDS = {
    FaultKind.BILLING: _openings(
        r"(?:API Error: 400 .*)?(?:Your )?credit balance is too low",
        r"Your (?:seat type doesn't include|usage allocation has been disabled|workspace is out of credits)",
        rf"You hit your spend cap|Quota exceeded\.|To use Codex with your ChatGPT plan|{_STATUS} 402\b",
        r"Claude Code can't use your Claude subscription|Your (?:organization has disabled Claude|account is on hold)",
        r"Your (?:account|organization) does not have access to Claude",
        r"(?:API Error: 400 .*)?This organization has been disabled",
        rf"(?:Failed to authenticate\. )?{_STATUS} 403\b.*OAuth authentication is currently not allowed",
    ),
    FaultKind.MODEL: _openings(
        r"There's an issue with the selected model",
        rf"{_STATUS} 40[04]\b.*(?:\bmodel: |model.not.found|model\b.* (?:does not exist|is not supported))",
        r"The (?:requested )?(?:model \S+ does not exist|\S+ model is not supported)",
    ),
    FaultKind.LOGIN: _openings(
        rf"(?:Invalid API key|Not logged in|Login expired|OAuth token (?:has expired|revoked)) [·∙]|{_STATUS} 40[13]\b",
        r"Please run /login\b|Failed to authenticate[.:] .*(?:API Error|login|OAuth)",
        r"(?:AWS|Google Cloud) credentials expired|(?:AWS|Google Cloud|Microsoft Foundry) authentication fail",
        r"Your access token could not be refreshed",
    ),
    FaultKind.LIMIT: _openings(
        rf"You've (?:hit|reached) your [\w. -]{{0,30}}limit(?:{_END}| for )",
        rf"(?:Claude (?:AI )?usage|Usage|5-hour|Session|(?:Opus |Sonnet )?weekly) limit reached{_END}",
        r"(?:API Error: )?Request rejected \(429\) [·∙] Usage limit",
    ),
    FaultKind.PASSING: _openings(
        r"(?:API Error: )?(?:Server is temporarily limiting requests|Request rejected \(429\)|Repeated 529)",
        r"API Error: (?:Connection|Unable to connect|Request timed out|Overloaded|Rate limit|The socket connection)",
        rf"{_STATUS} (?:429|5\d\d)\b",
        r"Selected model is at capacity|We're currently experiencing high demand",
        r"stream disconnected before completion:",
    ),
}

# In what is known to be an agent's error, these count wherever they stand.
_IN_AN_ERROR = {
    FaultKind.BILLING: _openings(r"\b402\b|insufficient.(?:quota|credits|balance)|billing|subscription"),
    FaultKind.LIMIT: _openings(r"usage.limit|quota.exceeded|exhausted your .*quota"),
    FaultKind.MODEL: _openings(r"\bmodel: \S|model.not.found|model\b.* (?:not (?:exist|found|supported|available))"),
    FaultKind.LOGIN: _openings(r"\b40[13]\b|authentication|unauthorized|invalid .{0,10}key|key is missing"),
    FaultKind.PASSING: _openings(r"\b(?:429|50[0234]|529)\b|rate.limit|overloaded|fetch failed|connection error"),
}

_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")
_MARKER = re.compile(r"^(?:[⎿■●⏺⚠✗] ?|\[[\d:TZ.-]+\] |error: )+", re.IGNORECASE)  # the agents put these first
# What an agent prints below its last message: a hint, the token count, the frame and footer of its prompt.
_BELOW = re.compile(
    r"[\W_]*|/(?:upgrade|extra-usage|usage-credits|login)\b.*|tokens used.*|[\d,]+|exit code \d+"
    r"|What do you want to do\?|\d\. (?:Stop and wait|Upgrade|Switch to|Add funds).*|Enter to confirm.*"
    r"|[❯›] .*|[✻✽✶] \w+ for \d.*|.*(?:\? for shortcuts|shift\+tab to cycle|% (?:context )?left).*"
)
_ZONE = re.compile(r"\([\w/+-]+\)")
_ENDING = re.compile(rf"(?:\d ?[ap]m\.?|{_ZONE.pattern}|again later\.|\d minutes?\.|to cancel)$", re.IGNORECASE)

_JUST_PAST = 3600  # a time of day that went by less than this long ago does not mean tomorrow
_MINUTE = 60  # the agents drop the seconds, so the reset may be this much later
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_UNITS = {"d": 86400, "h": 3600, "m": 60, "s": 1}

_LEAD = r"(?:resets?|again|automatically)"
_EPOCH = re.compile(r"\|(\d{10})\b")
_SPAN = re.compile(rf"{_LEAD} in((?:[ ,]*(?:and )?\d{{1,4}} ?[dhms][a-z]*)+)", re.IGNORECASE)
_CLOCK = re.compile(
    rf"""{_LEAD}\ (?:at\ |on\ )?
    (?:(?P<month>{"|".join(_MONTHS)})[a-z]*\ (?P<day>\d\d?)(?:st|nd|rd|th)?(?:,?\ (?P<year>\d{{4}}))?,?\ (?:at\ )?)?
    (?P<hour>\d\d?)(?=:\d\d|\ ?[ap]m)(?::(?P<minute>\d\d))?(?::(?P<second>\d\d))?(?:\ ?(?P<half>[ap])m)?
    (?:\ \((?P<zone>[\w/+-]+)\))?""",
    re.IGNORECASE | re.VERBOSE,
)


def read_fault(last_words: str, now: float) -> AgentFault | None:
    """`last_words` is the end of the worker's output, or the agent's final message. `now` is when it was said."""
    message = _last_message(last_words)
    if (kind := _kind(message)) is None:
        return None
    return AgentFault(kind, message[:_LONGEST_TEXT], _reset_time(message, now) if kind is FaultKind.LIMIT else None)


def fault_in_error(error: str, now: float) -> AgentFault | None:
    """`error` is what an agent has reported as an error. It may be passed on from any provider, in any wording."""
    if known := read_fault(error, now):
        return known
    message = " ".join(error.split())[:_LONGEST_TEXT]
    kind = next((kind for kind, signs in _IN_AN_ERROR.items() if signs.search(message)), None)
    until = _reset_time(message, now) if kind is FaultKind.LIMIT else None
    return AgentFault(kind, message, until) if kind else None


def waits_by_itself(last_words: str) -> bool:
    """Whether an interactive agent says that it will go on once its limit is reset."""
    message = _last_message(last_words)
    return _kind(message) is FaultKind.LIMIT and "continuing automatically" in message


def _kind(message: str) -> FaultKind | None:
    message = message.replace("’", "'")
    if _SPENT.match(message):
        return FaultKind.LIMIT if _names_a_reset(message) else FaultKind.BILLING
    return next((kind for kind, openings in _KINDS.items() if openings.match(message)), None)


def _last_message(words: str) -> str:
    plain = _ESCAPE.sub("", words[-_TAIL:])
    lines = [_MARKER.sub("", " ".join(line.split())) for line in plain.splitlines()]
    while lines and _BELOW.fullmatch(lines[-1]):
        lines.pop()
    if not lines:
        return ""
    # A terminal wraps a long message. It is joined again where the time of the reset runs into the last line.
    for count in range(2, min(len(lines), _MOST_WRAPPED_LINES) + 1):
        start, whole = " ".join(lines[-count:-1]), " ".join(lines[-count:])
        is_cut = not _ends_as_a_limit(start) or _ZONE.fullmatch(lines[-1])
        if is_cut and _ends_as_a_limit(whole) and _kind(whole) is FaultKind.LIMIT:
            return whole
    return _error_in_json(lines[-1]) or lines[-1]


def _ends_as_a_limit(text: str) -> bool:
    return bool(_ENDING.search(text)) and (_names_a_reset(text) or text.endswith("again later."))


def _error_in_json(line: str) -> str | None:
    """The operator's own command may run an agent with JSON output."""
    try:
        event = json.loads(line)
    except (ValueError, RecursionError):
        return None
    match event:
        case {"type": "result", "is_error": True, "result": str(text)} | {"type": "error", "message": str(text)}:
            return text
        case {"type": "turn.failed", "error": {"message": str(text)}}:
            return text
        case {"type": "rate_limit_event", "rate_limit_info": {"status": "rejected", **limit}}:
            if not limit.get("isUsingOverage"):  # with extra usage, the agent goes on
                reset = limit.get("resetsAt")
                return "Usage limit reached" + (f"|{reset:.0f}" if isinstance(reset, int | float) else "")
    return None


def _names_a_reset(message: str) -> bool:
    return any(form.search(message) for form in (_EPOCH, _SPAN, _CLOCK))


def _reset_time(message: str, now: float) -> float | None:
    """Gives the reset in seconds since the epoch, or None if it is not stated, is unreadable or has gone by."""
    until = None
    if found := _EPOCH.search(message):
        until = float(found[1])
    elif found := _SPAN.search(message):
        parts = {unit: int(count) for count, unit in re.findall(r"(\d+) ?([dhms])", found[1].lower())}
        until = now + sum(_UNITS[unit] * count for unit, count in parts.items()) + (0 if "s" in parts else _MINUTE)
    elif found := _CLOCK.search(message):
        try:
            until = _moment(found, now) + (0 if found["second"] else _MINUTE)
        except (ValueError, KeyError, OSError, OverflowError):  # no such time, or no such zone
            return None
    return until if until and until > now else None


def _moment(found: re.Match[str], now: float) -> float:
    zone = _zone(found["zone"])
    today = datetime.fromtimestamp(now, zone).date()
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"].lower() == "p" else 0)
    clock = time(hour, int(found["minute"] or 0), int(found["second"] or 0))

    def on(day: date) -> float:
        # On the night when clocks go back, an hour comes twice. The limit is surely reset by the second.
        return max(datetime.combine(day, clock.replace(fold=fold), zone).timestamp() for fold in (0, 1))

    if not found["month"]:
        return next(at for days in (-1, 0, 1) if (at := on(today + timedelta(days))) > now - _JUST_PAST)
    month = _MONTHS.index(found["month"].lower()) + 1
    nearest_year = today.year + round((today.month - month) / 12)
    return on(date(int(found["year"] or nearest_year), month, int(found["day"])))


def _zone(name: str | None) -> tzinfo | None:
    """Claude Code names its zone. Codex names none, and means this machine's."""
    from zoneinfo import ZoneInfo

    return ZoneInfo(name) if name else None
