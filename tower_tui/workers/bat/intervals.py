"""Every interval of the BAT client, in seconds."""

from tower_tui.model.frozen import frozen


@frozen
class Pace:
    poll: float = 1
    call: float = 10  # how long a reply may take
    worktree: float = 40  # the same for a launch in which BAT makes a worktree
    ping: float = 10  # between pings, and how long a pong may take
    first_retry: float = 0.25  # after the link drops; it doubles up to `last_retry`
    last_retry: float = 5
    recovery: float = 5  # a BAT that has just restarted may not know all its tabs yet
    stale: float = 30  # a status older than this, as after sleep, counts as unknown
    launch_gap: float = 1  # BAT's own limit
    in_flight: float = 8  # how long BAT may still be acting on a launch that it never answered
    after_denial: float = 5  # BAT drops a tower at its 31st denial in a minute
    close_again: float = 8  # BAT closes a tab only after 5 s of silence, and does not say when it gives up
    agent_start: float = 28  # with a poll or two, an agent that has not started is known within 30 s
