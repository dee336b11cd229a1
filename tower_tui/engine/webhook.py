"""Tells an operator who is away. The URL is a secret: it is in no message, and no error text is passed on."""

import threading
from collections.abc import Callable
from queue import SimpleQueue

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.decisions import subject
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.run_log import LogKind

TIMEOUT = 5.0
PAUSES = (0, 1, 4)  # before each try
_SECONDS_TO_FLUSH = 3
_MAX_QUOTE = 1500


class Webhook:
    def __init__(self, url: str | None, project: str, complain: Callable[[str], None]) -> None:
        self._url, self._project, self._complain = url, project, complain
        self._bodies: SimpleQueue[dict[str, object] | None] = SimpleQueue()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._deliver_all, name="webhook", daemon=True)
        if url:
            self._thread.start()

    def tell(self, snapshot: Snapshot) -> None:
        for log_entry in snapshot.news if self._url else ():
            if text := _sentence(log_entry):
                plan, ticket = snapshot.state.plan, log_entry.data.get("ticket")
                text = _inert(f"{self._project} {plan}: {text}")
                self._bodies.put({"text": text, "event": log_entry.what, "plan": plan, "ticket": ticket})

    def close(self) -> None:
        self._bodies.put(None)
        self._closing.set()
        if self._url:
            self._thread.join(_SECONDS_TO_FLUSH)

    def _deliver_all(self) -> None:
        last_trouble = None
        while body := self._bodies.get():
            trouble = self._deliver(body)
            if trouble and trouble != last_trouble:
                self._complain(f"The webhook was not delivered: {trouble}. Check its URL.")
            last_trouble = trouble

    def _deliver(self, body: dict[str, object]) -> str | None:
        import httpx

        trouble = None
        for pause in PAUSES:
            self._closing.wait(pause)
            try:
                with httpx.stream("POST", self._url or "", json=body, timeout=TIMEOUT) as response:
                    status = response.status_code
            except Exception as error:  # a bad proxy or certificate setting raises all sorts
                trouble = type(error).__name__
                continue
            trouble = None if status < 300 else f"HTTP {status}"
            if status < 500 and status != 429:
                break
        return trouble


def _sentence(log_entry: LogEntry) -> str | None:
    data = log_entry.data
    if data.get("again"):
        return None
    if log_entry.what is LogKind.DECISION:
        about, options = subject(data["kind"], data["reason"], data["ticket"]), "|".join(data["options"])
        return f"decision needed ({about}). tower-tui answer {data['id']} {options}\n{data['text'][:_MAX_QUOTE]}"
    if log_entry.what is LogKind.WAITING:
        return f"{data['ticket']} waits for you in {data['title']} ({data['reason']})"
    return "all tickets are done" if log_entry.what is LogKind.PLAN_COMPLETE else None


def _inert(text: str) -> str:
    """Slack reads `<!channel>` and `<url|label>` as commands."""
    return text.encode(errors="replace").decode().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
