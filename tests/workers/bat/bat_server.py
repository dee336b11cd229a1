"""A stand-in for BAT's TLS WebSocket server, on loopback. The test plays the workers.

with BatServer(tmp_path) as bat:  # or `april=True`, for the oldest BAT
    run_something(env=bat.env)
    bat.live_tab("T0001").block("permission")
"""

import hashlib
import json
import socket
import ssl
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field

import trustme
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

TOWER = "tower-tab"
SCOPED_ENV = {"MSYS_NO_PATHCONV", "BAT_TOWER_TERMINAL_ID", "CT_MODE", "CT_INTERACTIVE"}


class Denied(Exception):
    pass


class NoReply(Exception):
    """Raised by a hook, to leave a call unanswered."""


def now_ms():
    return int(time.time() * 1000)


def failure(code, **more):
    return {"ok": False, "code": code, **more}


@dataclass
class Tab:
    id: str
    ticket: str | None = None
    owner: str | None = TOWER
    request: dict = field(default_factory=dict)
    state: str = "working"
    text: str = ""
    printed_at: int = field(default_factory=now_ms)
    blocked: dict = field(default_factory=dict)
    exit_code: int | None = None
    worktree: dict | None = None
    stays_open: bool = False  # as when it keeps printing, which cancels a close
    agent_started: bool | None = None
    outlived_bat: bool = False

    @property
    def alive(self):
        return self.state != "exited"

    @property
    def is_ours(self):
        return self.owner == TOWER and (self.alive or not self.outlived_bat)

    def block(self, reason, since=None):
        self.blocked, self.state = {"blockedReason": reason, "blockedSince": since or now_ms()}, "blocked"

    def rest(self, silent_for=5):
        self.printed_at, self.blocked, self.state = now_ms() - 1000 * silent_for, {}, "idle"

    def end(self, exit_code=0):
        self.exit_code, self.blocked, self.state = exit_code, {}, "exited"

    def row(self):
        row = {"id": self.id, "state": self.state, "alive": self.alive, "blockedDetection": "hook"}
        optional = {"workorder": self.ticket, "towerTerminalId": self.owner, "title": f"{self.ticket} · Worker"}
        if self.outlived_bat:
            optional = {}
        optional["blockedReason"] = self.blocked.get("blockedReason")
        row["agentStarted"] = self.agent_started
        return row | {key: value for key, value in optional.items() if value}

    def detail(self):
        printed_at = now_ms() if self.state == "working" else self.printed_at
        detail = {"terminalId": self.id, "state": self.state, "blockedDetection": "hook", **self.blocked}
        detail["agentStarted"] = self.agent_started
        ended = {} if self.alive else {"exitCode": self.exit_code}
        return detail | ended | {"lastOutputAt": printed_at, "idleMs": now_ms() - printed_at}


class BatServer:
    """`hooks[channel]` replaces a handler: it gets the arguments and the real handler, and returns the result."""

    def __init__(self, folder, april=False, launch_gap=1.0):
        self.april, self.launch_gap = april, launch_gap
        self.token = "5e" * 16 if april else "batcap." + "t" * 43
        self.tabs, self.questions, self.hooks = {}, [], {}
        self.frames, self.denials, self.typed, self.sockets = [], [], [], []
        self.lacks = set()  # channels that this release does not have
        self.auth_error = "Invalid token"
        self.make_worktree = lambda request: {"path": "/worktrees/x", "branch": f"ct/{request['workorder']}"}
        self.certificate_file, self.port = folder / "server-cert.json", 0
        self._own_tab, self._created_at, self._lock = Tab(TOWER, owner=None), float("-inf"), threading.Lock()
        self._handlers = {"terminal:create-with-command": self._create}
        if not april:
            self._handlers |= {
                "terminal:create-agent-command": self._create,
                "terminal:whoami": lambda _: {"ok": True, "terminalId": TOWER, "role": "shell"},
                "terminal:set-role": lambda _: {"ok": True, "terminalId": TOWER},
                "terminal:list": self._list,
                "terminal:get-state": self._about(lambda tab, _: tab.detail()),
                "terminal:read-output": self._about(self._read),
                "worktree:terminal-status": self._about(lambda tab, _: {"isolated": bool(tab.worktree)}),
                "terminal:close-worker": self._close,
                "question:list": self._list_questions,
                "question:answer": self._answer,
            }
        self.start()
        self.env = {
            "BAT_SESSION": "1",
            "BAT_TERMINAL_ID": TOWER,
            "BAT_WORKSPACE_ID": "shop",
            "BAT_REMOTE_PORT": str(self.port),
            "BAT_REMOTE_TOKEN": self.token,
            "BAT_SERVER_CERT_PATH": str(self.certificate_file),
        }

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        """Listens, with a new certificate, on the same port as before."""
        certificate = trustme.CA().issue_cert("localhost")
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        certificate.configure_cert(context)
        der = ssl.PEM_cert_to_DER_cert(certificate.cert_chain_pems[0].bytes().decode())
        record = {"fingerprint": hashlib.sha256(der).digest().hex(":").upper(), "key": "PRIVATE KEY"}
        self.certificate_file.write_text(json.dumps(record), encoding="utf-8")
        self._server = serve(self._talk, "127.0.0.1", self.port, ssl=context, compression=None, close_timeout=0.2)
        self.port = self._server.socket.getsockname()[1]
        self._thread = threading.Thread(target=self._server.serve_forever, daemon=True)
        self._thread.start()

    def stop(self):
        self._server.shutdown()
        self._thread.join()
        self.cut()

    def restart(self):
        """The tabs live on, but BAT no longer lists their tickets, nor knows whose they were once they end."""
        for tab in self.tabs.values():
            tab.outlived_bat, tab.agent_started = True, False

    def cut(self):
        """Drops every connection without a goodbye."""
        for connection in list(self.sockets):
            with suppress(OSError):  # SSLSocket's own shutdown would let another thread write in the clear
                socket.socket.shutdown(connection.socket, socket.SHUT_RDWR)

    def push(self, message):
        for connection in list(self.sockets):
            with suppress(ConnectionClosed):
                connection.send(message)

    def calls(self, channel):
        return [frame["args"][0] for frame in list(self.frames) if frame.get("channel") == channel]

    def sign_ins(self):
        return sum(frame["type"] == "auth" for frame in list(self.frames))

    def live_tab(self, ticket):
        return next((tab for tab in list(self.tabs.values()) if tab.ticket == ticket and tab.alive), None)

    def ask(self, tab, text, options=(), **more):
        question = {"questionId": f"q-00000000-{len(self.questions):016x}", "workerTerminalId": tab.id}
        question |= {"question": text, "options": list(options), "allowFreeText": True, "status": "pending", **more}
        self.questions.append(question)
        return question

    def _talk(self, connection):
        self.sockets.append(connection)
        with suppress(ConnectionClosed):
            hello = json.loads(connection.recv())
            self.frames.append(hello)
            verdict = {"result": True if self.april else {"bundleVersion": "0.8.1"}}
            if hello.get("token") != self.token:
                verdict = {"error": self.auth_error}
            connection.send(json.dumps({"type": "auth-result", "id": hello["id"], **verdict}))
            for frame in map(json.loads, connection if "result" in verdict else ()):
                self.frames.append(frame)
                threading.Thread(target=self._respond, args=(connection, frame), daemon=True).start()
        self.sockets.remove(connection)

    def _respond(self, connection, frame):
        channel = frame["channel"]
        with suppress(NoReply, ConnectionClosed):
            try:
                if channel in self.lacks or channel not in self._handlers:
                    raise Denied("channel-not-allowed")
                hook = self.hooks.get(channel, lambda arguments, handler: handler(arguments))
                reply = {"type": "invoke-result", "result": hook(frame["args"][0], self._handlers[channel])}
            except Denied as reason:
                self.denials.append(str(reason))
                error = f"No handler for channel: {channel}" if self.april else f"Forbidden: {reason}"
                reply = {"type": "invoke-error", "error": error}
            if self.april:
                connection.send(json.dumps({"type": "event", "id": "0", "channel": "pty:output", "args": [TOWER, "$"]}))
            connection.send(json.dumps({"id": frame["id"], **reply}))

    def _create(self, request):
        """Like BAT, it types the command again if the id is one that it has seen."""
        with self._lock:
            if not self.april:
                self._keep_limits(request)
            ticket = request.get("workorder") or request["command"].split()[-1].strip("'\"")
            tab = Tab(request["id"], ticket, request["customEnv"].get("BAT_TOWER_TERMINAL_ID"), request)
            tab.worktree = self.make_worktree(request) if "isolation" in request else None
            self.tabs[tab.id] = tab
            self.typed.append(request.get("command", ticket))
        if not request.get("reportLanding"):
            return True
        return {"ok": True, "terminalId": tab.id} | ({"worktree": tab.worktree} if tab.worktree else {})

    def _keep_limits(self, request):
        live = [tab.id for tab in self.tabs.values() if tab.alive and tab.owner == TOWER]
        if request["id"] in live:
            raise Denied("terminal-exists")
        if set(request["customEnv"]) - SCOPED_ENV:
            raise Denied("custom-env-not-allowed")
        if time.monotonic() - self._created_at < self.launch_gap:
            raise Denied("create-rate-limited")
        if len(live) >= 8:
            raise Denied("too-many-children")
        self._created_at = time.monotonic()

    def _list(self, _):
        ours = [tab for tab in list(self.tabs.values()) if tab.is_ours]
        return {"ok": True, "terminals": [tab.row() for tab in [self._own_tab, *ours]]}

    def _about(self, tell):
        def handler(arguments):
            tab = {TOWER: self._own_tab, **self.tabs}.get(arguments["terminalId"])
            if tab is None:
                return failure("NOT_FOUND")
            return {"ok": True, **tell(tab, arguments)} if tab.id == TOWER or tab.is_ours else failure("NOT_OWNER")

        return handler

    def _read(self, tab, arguments):
        text, cursor = tab.text, int(arguments.get("cursor", 0))
        truncated = cursor > len(text)
        lines = text[0 if truncated else cursor :].splitlines()[-arguments.get("maxLines", 200) :]
        end = text.rfind("\n") + 1
        return {"lines": lines, "nextCursor": str(end), "partialLine": end < len(text), "truncated": truncated}

    def _close(self, arguments):
        tabs = [tab for tab in list(self.tabs.values()) if tab.ticket == arguments["workorder"] and tab.alive]
        if len(tabs) != 1:
            return failure("AMBIGUOUS" if tabs else "NOT_FOUND")
        if not tabs[0].stays_open:
            timer = threading.Timer(arguments["delayMs"] / 1000, tabs[0].end)
            timer.daemon = True
            timer.start()
        return {"ok": True, "terminalId": tabs[0].id}

    def _list_questions(self, arguments):
        everything = arguments.get("status") == "all"
        return {"ok": True, "questions": [dict(q) for q in self.questions if everything or q["status"] == "pending"]}

    def _answer(self, arguments):
        question = next((q for q in self.questions if q["questionId"] == arguments["questionId"]), None)
        if question is None:
            return failure("NOT_FOUND", status="lost")
        if question["status"] != "pending":
            return failure("CLOSED", status=question["status"])
        if "choice" not in arguments and not question["allowFreeText"]:
            return failure("INVALID_ARGS", message="choice")
        question.update(status="answered", answer={key: arguments.get(key) for key in ("choice", "text")})
        return {"ok": True, "status": "answered"}
