"""How full the agents' usage windows are."""

from collections.abc import Iterable
from datetime import datetime

from tower_tui.model.quota import Quota, Window
from tower_tui.wording import Phrase, Worded, joined

WINDOWS = {Window.SHORT: Phrase("5h", "5 小時"), Window.WEEK: Phrase("week", "本週")}
NEXT_TICKET_WOULD_PASS = Phrase(
    "{agent} has used {used:.0f}% of its quota ({window}), a ticket takes about {for_one:.0f}%, "
    "and {reserve:g}% is to be left.",
    "{agent} 的額度（{window}）已用 {used:.0f}%，每張工單約需 {for_one:.0f}%，而必須保留 {reserve:g}%。",
)
TITLE = Phrase("Quota", "額度")
_IN_SHORT = Phrase("{window} {used:.0f}%", "{window} {used:.0f}%")
_LABELLED = Phrase("quota {windows}", "額度 {windows}")
_IN_FULL = Phrase(
    "{agent} {window}: {used:.0f}% used, resets {resets}; this run took {spent:.0f}%",
    "{agent} {window}：已用 {used:.0f}%，{resets} 重置；這次執行用了 {spent:.0f}%",
)
_HAS_BEEN_RESET = Phrase(
    "{agent} {window}: reset since; this run took {spent:.0f}%", "{agent} {window}：已重置；這次執行用了 {spent:.0f}%"
)


def in_short(quotas: Iterable[Quota], now: float, has_room: bool) -> Worded:
    """Words the fullest agent's windows for the header or, with no room, only the fullest window."""
    current = sorted((each for each in quotas if each.resets_at > now), key=lambda each: -each.used)
    shown = [each for each in current if each.agent == current[0].agent] if has_room else current[:1]
    name = shown[0].agent if has_room and len({each.agent for each in current}) > 1 else None
    in_order = sorted(shown, key=lambda each: each.window)
    windows = joined((_IN_SHORT(window=WINDOWS[each.window], used=each.used) for each in in_order), ", ", "、")
    return joined([name, _LABELLED(windows=windows) if has_room and windows else windows])


def in_full(quota: Quota, now: float) -> Worded:
    """One line of the report."""
    phrase = _IN_FULL if quota.resets_at > now else _HAS_BEEN_RESET
    resets = datetime.fromtimestamp(quota.resets_at).strftime("%m-%d %H:%M")
    return phrase(agent=quota.agent, window=WINDOWS[quota.window], used=quota.used, resets=resets, spent=quota.spent)
