"""The webhook's other end, and the request that each kind of receiver takes."""

import base64
import json
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from tower_tui.engine.alerts.texts import Alert
from tower_tui.system import secrets

MOST_BUTTONS = 3  # ntfy refuses the whole message if it has more
_DISCORD_LIMIT = 2000  # in UTF-16 units; Slack's and Mattermost's limits are higher
_NTFY_LIMIT = 4000  # in bytes; from 4,096 on ntfy makes an attachment of the message
_TOPIC = re.compile(r"[-_A-Za-z0-9]{1,64}")
_ANSWERS = "-answers"
_UNGUESSABLE = 16  # characters
# After these characters a zero-width space breaks a mention, or a Markdown link whose label hides its address.
_MENTION_OR_LINK = re.compile(r"@(?=\w)|\](?=[(\[:])")


@dataclass(frozen=True, repr=False)
class Request:
    method: str
    url: str
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)


class Receiver:
    def __init__(self, url: str, body_format: str = "auto") -> None:
        self._url, self._parts = url, urlsplit(url)
        is_named_ntfy = (self._parts.hostname or "").startswith("ntfy.")
        self.is_ntfy = body_format == "ntfy" or (body_format == "auto" and is_named_ntfy)
        self._folder, _, self._topic = self._parts.path.rstrip("/").rpartition("/")
        secrets.learn([url] if self.is_guessable else [url, self._topic])  # a short one may be an everyday word

    @property
    def takes_answers(self) -> bool:
        return self.is_ntfy and _TOPIC.fullmatch(self._topic) is not None

    @property
    def is_guessable(self) -> bool:
        return len(self._topic) < _UNGUESSABLE and not (self._parts.username or self._parts.query)

    def post(self, alert: Alert, project: str) -> Request:
        sender = _clean(f"{project} {alert.plan}".strip())
        text = f"{sender}: {_clean(alert.text)}"
        if not self.is_ntfy:
            body = {"text": _for_chat(text), "event": alert.event, "plan": alert.plan, "ticket": alert.ticket}
            return Request("POST", self._url, json.dumps(body).encode(), {"Content-Type": "application/json"})
        title = base64.b64encode(sender.encode()).decode()  # a header is ASCII
        headers = {"Content-Type": "text/plain; charset=utf-8", "Title": f"=?UTF-8?B?{title}?="}
        if alert.name:
            headers["X-Sequence-ID"] = alert.name
        if alert.buttons:
            # Whoever reads the alert sees this address, so it has neither the account nor its token.
            host = self._parts.netloc.rpartition("@")[2]
            url = self._parts._replace(netloc=host, path=self._answers_path, query="", fragment="").geturl()
            actions = ({"label": _clean(each.label), "body": each.token} for each in alert.buttons)
            headers["Actions"] = json.dumps([{"action": "http", "url": url, "clear": True, **each} for each in actions])
        return Request("POST", self._url, _cut(text, "utf-8", _NTFY_LIMIT).encode(), headers)

    def withdrawal(self, name: str) -> Request:
        return Request("DELETE", self._parts._replace(path=f"{self._folder}/{self._topic}/{name}").geturl())

    def presses(self, since: str) -> Request:
        """Asks for the presses after the one with this ID, or for `all`, and then for each new one as it comes."""
        query = "&".join(filter(None, [self._parts.query, f"since={since}"]))
        return Request("GET", self._parts._replace(path=f"{self._answers_path}/json", query=query).geturl())

    @property
    def _answers_path(self) -> str:
        return f"{self._folder}/{self._topic[: 64 - len(_ANSWERS)]}{_ANSWERS}"


def _clean(text: str) -> str:
    return secrets.blank(text).encode(errors="replace").decode()


def _for_chat(text: str) -> str:
    """A worker's words must not notify a channel or disguise a link. Slack reads `<!channel>` and `<url|label>`."""
    escaped = _MENTION_OR_LINK.sub("\\g<0>\u200b", text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"&[a-z]*…$", "…", _cut(escaped, "utf-16-le", 2 * _DISCORD_LIMIT))


def _cut(text: str, encoding: str, most_bytes: int) -> str:
    encoded = text.encode(encoding)
    if len(encoded) <= most_bytes:
        return text
    return encoded[: most_bytes - len("…".encode(encoding))].decode(encoding, "ignore") + "…"
