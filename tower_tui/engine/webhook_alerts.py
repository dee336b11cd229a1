"""What the webhook says, and the body that each kind of receiver takes."""

import base64
import json
import re
import time
from urllib.parse import urlsplit

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model import run_log
from tower_tui.model.decisions import subject
from tower_tui.model.frozen import frozen
from tower_tui.model.log_entry import Fact
from tower_tui.model.world import World

_DISCORD_LIMIT = 2000  # in UTF-16 units; Slack's and Mattermost's limits are higher
_NTFY_LIMIT = 4000  # in bytes; from 4,096 on ntfy makes an attachment of the message
# After these characters a zero-width space breaks a mention, or a Markdown link whose label hides its address.
_MENTION_OR_LINK = re.compile(r"@(?=\w)|\](?=[(\[:])")


@frozen
class Alert:
    event: str
    plan: str
    text: str
    ticket: str | None = None


@frozen
class Post:
    body: bytes
    headers: dict[str, str]


def alert_for(fact: Fact, plan: str) -> Alert | None:
    match fact:
        case run_log.DecisionRaised(again=False):
            about, options = subject(fact.kind, fact.reason, fact.ticket), "|".join(fact.options)
            text = f"decision needed ({about}). tower-tui answer {fact.id} {options}\n{fact.text}"
            return Alert(fact.event, plan, text, fact.ticket)
        case run_log.Waiting(ticket=ticket):
            return Alert(fact.event, plan, f"{ticket} waits for you in {fact.title} ({fact.reason})", ticket)
        case run_log.Outage(ticket=ticket):
            return Alert(fact.event, plan, f"{fact.agent} cannot reach its service, so {ticket} waits", ticket)
        case run_log.PlanComplete(again=False):
            return Alert(fact.event, plan, "all tickets are done")
    return None


def totals(snapshot: Snapshot) -> Alert:
    from tower_tui.engine.review.build import build_review

    review = build_review(snapshot.state, World(time.time(), snapshot.view, snapshot.policy), snapshot.log)
    rows, cost, minutes = review.rows, review.usage.cost_usd, round(review.times.total / 60)
    parts = [
        f"{sum(row.is_done for row in rows)} of {len(rows)} tickets done",
        f"{sum(bool(row.merges) for row in rows)} merged",
        _counted(sum(len(row.repairs) for row in rows), "repair"),
        f"{_counted(len(review.decisions), 'decision')} open",
        f"{minutes // 60} h {minutes % 60} min",
        *([] if cost is None else [f"${cost:.2f}"]),
    ]
    return Alert("totals", review.plan, f"the run {_ending(snapshot)}: {', '.join(parts)}. See tower-tui report")


def _ending(snapshot: Snapshot) -> str:
    if snapshot.failure:
        return "has stopped on an error"
    if snapshot.state.run.complete:
        return "is complete"
    return "waits for you" if snapshot.needs_person else "was interrupted"


def post_for(alert: Alert, project: str, url: str, body_format: str) -> Post:
    text = f"{project} {alert.plan}: {alert.text}".encode(errors="replace").decode()
    if body_format == "ntfy" or (body_format == "auto" and (urlsplit(url).hostname or "").startswith("ntfy.")):
        title = base64.b64encode(f"{project} {alert.plan}".encode(errors="replace")).decode()  # a header is ASCII
        headers = {"Content-Type": "text/plain; charset=utf-8", "Title": f"=?UTF-8?B?{title}?="}
        return Post(_cut(text, "utf-8", _NTFY_LIMIT).encode(), headers)
    body = {"text": _for_chat(text), "event": alert.event, "plan": alert.plan, "ticket": alert.ticket}
    return Post(json.dumps(body).encode(), {"Content-Type": "application/json"})


def _for_chat(text: str) -> str:
    """A worker's words must not notify a channel or disguise a link. Slack reads `<!channel>` and `<url|label>`."""
    escaped = _MENTION_OR_LINK.sub("\\g<0>\u200b", text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"&[a-z]*…$", "…", _cut(escaped, "utf-16-le", 2 * _DISCORD_LIMIT))


def _cut(text: str, encoding: str, most_bytes: int) -> str:
    encoded = text.encode(encoding)
    if len(encoded) <= most_bytes:
        return text
    return encoded[: most_bytes - len("…".encode(encoding))].decode(encoding, "ignore") + "…"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
