"""BAT's channels, and the ways in which a call to one fails."""

from typing import Any

WHOAMI = "terminal:whoami"
SET_ROLE = "terminal:set-role"
LIST = "terminal:list"
GET_STATE = "terminal:get-state"
READ_OUTPUT = "terminal:read-output"
CREATE_AGENT = "terminal:create-agent-command"
CREATE_RAW = "terminal:create-with-command"
CLOSE = "terminal:close-worker"
WORKTREE_STATUS = "worktree:terminal-status"
LIST_QUESTIONS = "question:list"
ANSWER = "question:answer"
POLLED = (LIST, GET_STATE, READ_OUTPUT, LIST_QUESTIONS)

RECOVERY_PENDING = "RECOVERY_PENDING"  # BAT has restarted, and asks its user whether to keep the surviving tabs

Json = dict[str, Any]

# These errors are about the connection, which BAT then drops, and not about the call.
_CUT_OFF = {"Not authenticated", "Capability revoked", "Forbidden: too-many-denials"}


class BatCallFailed(Exception):
    pass


class Away(BatCallFailed):
    """There is no link, so BAT did not act on the call."""


class Unanswered(BatCallFailed):
    """The call was sent and no sensible reply came. BAT may or may not have acted on it."""


class CallRefused(BatCallFailed):
    """BAT said no."""

    def __init__(self, code: str, reply: Json | None = None) -> None:
        self.code, self.reply = code, reply or {}
        detail = self.reply.get("error") or self.reply.get("message")
        super().__init__(" ".join((f"{code}: {detail}" if detail else code)[:400].split()))


class Unsupported(CallRefused):
    """This BAT has no such channel."""


def result_of(frame: Json) -> Json:
    """A reply's result. BAT says no in three shapes: an error frame, `ok: false` and a bare `false`."""
    if frame.get("type") == "invoke-error":
        error = str(frame.get("error"))
        if error in _CUT_OFF:
            raise Away(f"BAT has cut the link ({error})")
        missing = error.startswith("No handler for channel") or error == "Forbidden: channel-not-allowed"
        raise (Unsupported if missing else CallRefused)(error.removeprefix("Forbidden: "))
    match frame.get("result"):
        case True:
            return {}
        case False:
            raise CallRefused("no reason given")
        case dict(reply) if reply.get("ok") is False:
            raise CallRefused(str(reply.get("code") or reply.get("reason")), reply)
        case dict(reply):
            return reply
    raise Unanswered("BAT's reply holds no result")


def rows_of(result: Json, key: str, id_key: str) -> dict[str, Json]:
    """A listing by id, in BAT's order. One that is malformed must not pass for an empty one."""
    rows = result.get(key)
    if not isinstance(rows, list):
        raise Unanswered(f"BAT's reply holds no {key}")
    return {row[id_key]: row for row in rows if isinstance(row, dict) and isinstance(row.get(id_key), str)}
