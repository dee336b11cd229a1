"""One WebSocket connection to BAT: pinned, authenticated, and matching replies to calls.

It is asynchronous because httpx-ws's blocking session starts threads that keep the interpreter from exiting, and
reads and writes one TLS socket from two of them.
"""

import asyncio
import hashlib
import json
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import httpx
from httpx_ws import AsyncWebSocketSession, WebSocketInvalidTypeReceived, aconnect_ws

from tower_tui.errors import TowerError
from tower_tui.wording.messages import about_workers
from tower_tui.workers.bat.intervals import Pace
from tower_tui.workers.bat.own_tab import OwnTab, read_fingerprint
from tower_tui.workers.bat.protocol import Away, Json, Unanswered

LARGEST_FRAME = 32 * 1024 * 1024  # as on BAT's side

_log = logging.getLogger(__name__)


class TokenRefused(TowerError):
    """Final. BAT bans every client on this machine after five bad tokens, so it is never offered again."""


class Connection:
    def __init__(self, socket: AsyncWebSocketSession, own_tab: OwnTab) -> None:
        self.greeting: Any = None  # what BAT says of itself; a bare `true` on the oldest
        self.ended = False
        self._socket = socket
        self._own_tab = own_tab
        self._replies: dict[str, asyncio.Future[Json | None]] = {}

    async def invoke(self, channel: str, arguments: Json, timeout: float) -> Json:
        if self.ended:
            raise Away(about_workers.LINK_DROPPED())
        call = secrets.token_hex(8)
        reply: asyncio.Future[Json | None] = asyncio.Future()
        self._replies[call] = reply
        try:
            async with asyncio.timeout(timeout):
                await self._socket.send_json({"type": "invoke", "id": call, "channel": channel, "args": [arguments]})
                frame = await reply
        except Exception as error:  # a failed write comes as one of several libraries' errors
            raise Unanswered(f"BAT did not answer {channel} ({_cause(error, self._own_tab)})") from None
        finally:
            del self._replies[call]
        if frame is None:
            raise Unanswered(f"BAT did not answer {channel} (the connection ended)")
        return frame

    async def sign_in(self, fingerprint: bytes) -> TowerError | None:
        """Sends the token, but only to the holder of BAT's certificate."""
        peer = self._socket.stream.get_extra_info("ssl_object").getpeercert(binary_form=True)
        if hashlib.sha256(peer).digest() != fingerprint:
            return TowerError(
                f"The server on port {self._own_tab.port} does not have the certificate fingerprint in "
                f"{self._own_tab.certificate}, so the token was not sent. If BAT has moved, open a new tab."
            )
        await self._socket.send_json(
            {"type": "auth", "id": "auth", "token": self._own_tab.token, "args": ["tower-tui"]}
        )
        while (frame := await self._receive()).get("type") != "auth-result":
            pass
        if "error" not in frame:
            self.greeting = self._cleaned(frame.get("result"))
            return None
        why = self._cleaned(str(frame["error"]))[:200]
        if why.startswith(("Too many", "Auth timeout")):
            return TowerError(f"BAT turned the connection away ({why}). Try again in a few minutes.")
        return TokenRefused(f"BAT refused the token in BAT_REMOTE_TOKEN ({why}). Run tower-tui in a new BAT tab.")

    async def deliver_replies(self) -> None:
        """Runs until the connection fails. Frames that answer no open call, such as events, are dropped."""
        try:
            while True:
                frame = await self._receive()
                reply = self._replies.get(str(frame.get("id")))
                if reply and not reply.done():
                    reply.set_result(self._cleaned(frame))
        finally:
            self.ended = True
            for reply in self._replies.values():
                if not reply.done():
                    reply.set_result(None)

    async def _receive(self) -> Json:
        while True:
            with suppress(ValueError, RecursionError, WebSocketInvalidTypeReceived):
                if isinstance(frame := json.loads(await self._socket.receive_text()), dict):
                    return frame

    def _cleaned(self, value: Any) -> Any:
        """Removes the token, and the half surrogate pairs that JavaScript leaves when it cuts a string."""
        match value:
            case str():
                return value.replace(self._own_tab.token, "[token]").encode("utf-8", "replace").decode("utf-8")
            case list():
                return [self._cleaned(item) for item in value]
            case dict():
                return {self._cleaned(key): self._cleaned(item) for key, item in value.items()}
        return value


async def hold_connection(own_tab: OwnTab, pace: Pace, on_ready: Callable[[Connection], None]) -> TowerError:
    """Connects and stays connected. Returns why that failed or ended."""
    try:
        fingerprint = read_fingerprint(own_tab.certificate)
    except TowerError as unreadable:
        return unreadable
    refusal, cause = None, "the connection ended"
    try:
        socket: AsyncWebSocketSession
        async with (
            httpx.AsyncClient(verify=False, trust_env=False, timeout=pace.call) as client,  # pinned in `sign_in`
            aconnect_ws(
                f"https://127.0.0.1:{own_tab.port}/",
                client,
                max_message_size_bytes=LARGEST_FRAME,
                keepalive_ping_interval_seconds=pace.ping,
                keepalive_ping_timeout_seconds=pace.ping,
            ) as socket,
        ):
            connection = Connection(socket, own_tab)
            async with asyncio.timeout(pace.call):
                refusal = await connection.sign_in(fingerprint)
            if refusal is None:
                on_ready(connection)
                await connection.deliver_replies()
    except Exception as error:  # of the socket, TLS, HTTP or WebSocket
        cause = _cause(error, own_tab)
    problem = refusal or TowerError(
        f"No BAT server answers on 127.0.0.1:{own_tab.port} (BAT_REMOTE_PORT): {cause}. "
        "Start BAT's remote server, or open a new tab if its port has changed."
    )
    _log.warning("%s", problem)
    return problem


def _cause(error: BaseException, own_tab: OwnTab) -> str:
    """The innermost error, in one line. It may quote the server, so the token is taken out."""
    while inner := error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__:
        error = inner
    text = " ".join(str(error).replace(own_tab.token, "[token]").split())[:200]
    return f"{type(error).__name__}: {text}" if text else type(error).__name__
