"""What a backend knows of its workers."""

from dataclasses import replace
from enum import StrEnum

from tower_tui.model.frozen import frozen
from tower_tui.model.quota import QuotaReading


class Presence(StrEnum):
    ALIVE = "alive"
    GONE = "gone"
    UNKNOWN = "unknown"


@frozen
class Wait:
    """A worker waits for a person: breakpoint D."""

    reason: str  # permission, question, elicitation or input
    mark: str  # the same while one wait lasts, also across our restarts; new for the next wait


@frozen
class PermissionRequest:
    """Something that a worker may not do without the operator. The worker waits for the answer."""

    id: str  # unique in its attempt, and the same across our restarts
    subject: str  # the tool, and the exact command or file
    like: str = ""  # the rule that "allow the like" grants; equal for requests that it covers


@frozen
class Usage:
    """What one attempt has used, less what the conversation had used before it. None is unknown."""

    tokens: int | None = None
    cost_usd: float | None = None


class FaultKind(StrEnum):
    LIMIT = "limit"  # the account's usage limit
    PASSING = "passing"  # an overload or a dropped connection
    LOGIN = "login"
    BILLING = "billing"  # also a subscription that has lapsed
    MODEL = "model"  # there is no such model, or the account may not use it


@frozen
class AgentFault:
    """Why an agent stopped, when the cause lies with its service and not with the ticket."""

    kind: FaultKind
    text: str  # in its own words
    until: float | None = None  # when the limit has surely been reset, in seconds since the epoch


@frozen
class WorkerStatus:
    """What a backend knows of one worker."""

    presence: Presence = Presence.UNKNOWN
    last_output: float | None = None  # seconds since the epoch
    wait: Wait | None = None
    turn_over: bool = False  # an interactive agent has stopped working, but its session stays open
    title: str = ""  # of its tab or window
    words: str = ""  # why it ended or cannot go on, in its own words: an exit code, a rate limit, a login error
    step: str = ""  # the latest thing that it did, in one line
    usage: Usage = Usage()  # final by the time that it is GONE
    states_usage: bool = False  # its usage comes with its exit, which is therefore worth a short wait
    fault: AgentFault | None = None  # set only once it is gone, its turn is over or it is offline
    waits_for_limit: bool = False  # the agent is waiting out a limit or retrying by itself
    idle: bool = False  # it has printed nothing for a while; BAT cannot tell whether its turn is over
    never_started: bool = False  # the backend knows that the agent did not start
    permissions: tuple[PermissionRequest, ...] = ()  # those not yet answered
    refused: tuple[str, ...] = ()  # what its sandbox refused, oldest first, where it could not ask
    ended_processes: tuple[str, ...] = ()  # what it left running, and the backend has ended
    offline_since: float | None = None  # it has found no network since then, and will try for ever
    quota: tuple[QuotaReading, ...] = ()

    def without_output(self) -> "WorkerStatus":
        """Leaves out what changes with every printed line, so that any other change can be seen."""
        return replace(self, last_output=None, step="")


@frozen
class ListedQuestion:
    """A question in BAT's own list."""

    id: str
    ticket: str
    text: str
    status: str  # pending, answered, cancelled or expired; one that BAT has lost counts as cancelled
    options: tuple[str, ...] = ()
    detail: str = ""
    free_text: bool = True
    worker: str = ""  # the asking attempt's key
    needs_person: bool = False  # its text or detail speaks of something that the tower must not decide
