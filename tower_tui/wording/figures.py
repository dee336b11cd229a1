"""Times, tokens and money, in few characters."""

import time

from tower_tui.model.workers import Usage


def time_of_day(at: float) -> str:
    return time.strftime("%H:%M", time.localtime(at))


def duration(seconds: float) -> str:
    minutes, rest = divmod(max(int(seconds), 0), 60)
    if minutes >= 100 * 60:
        return f"{minutes // (24 * 60)}d"
    if minutes >= 60:
        return f"{minutes // 60}h{minutes % 60:02}"
    return f"{minutes}m{rest:02}" if minutes else f"{rest}s"


def tokens(usage: Usage) -> str:
    """Writes the count in at most five characters, or gives nothing if it is unknown."""
    if usage.tokens is None:
        return ""
    count: float = usage.tokens
    for unit in ("", "k", "M"):
        if count < 999.5:
            return f"{count:.1f}{unit}" if unit and count < 9.95 else f"{count:.0f}{unit}"
        count /= 1000
    return f"{count:.1f}G"


def cost(usage: Usage) -> str:
    if usage.cost_usd is None:
        return ""
    return f"${usage.cost_usd:.2f}" if usage.cost_usd < 99.995 else f"${usage.cost_usd:.0f}"


def moment(at: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(at))


def spending(usage: Usage) -> str:
    """Gives tokens and cost in full, and is empty if neither is known."""
    counted = [] if usage.tokens is None else [f"{usage.tokens:,} tokens"]
    return ", ".join(counted if usage.cost_usd is None else [*counted, f"${usage.cost_usd:,.2f}"])
