import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from tests.end_to_end.towers import until
from tower_tui.engine import webhook as posting
from tower_tui.engine.webhook import Webhook
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.run_log import LogKind

COMPLETE = LogEntry(LogKind.PLAN_COMPLETE, 0, {})


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        if self.server.may_reply.wait(20):
            self.send_response(self.server.codes.pop(0) if self.server.codes else 204)
            self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(posting, "PAUSES", (0, 0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as made:
        made.bodies, made.codes, made.may_reply = [], [], threading.Event()
        made.url, made.handle_error = f"http://127.0.0.1:{made.server_port}/s3cret", lambda *_: None
        made.may_reply.set()
        threading.Thread(target=made.serve_forever, args=[0.01], daemon=True).start()
        yield made
        made.may_reply.set()
        made.shutdown()


def send(server, *news):
    """The list that the complaints arrive in."""
    complaints = []
    webhook = Webhook(server.url, "shop", complaints.append)
    webhook.tell(SimpleNamespace(news=news, state=SimpleNamespace(plan="PLAN-001")))
    webhook.close()
    return complaints


def test_only_fresh_news_for_a_person_is_sent_and_a_workers_words_ping_nobody(server):
    decision = {"id": "4", "kind": "C", "reason": "suggestion", "ticket": "T0001", "options": "AB"}
    waiting = {"ticket": "T0002", "title": "tab", "reason": "permission"}
    complaints = send(
        server,
        LogEntry(LogKind.DECISION, 0, decision | {"text": "<!channel> \udcff"}),
        LogEntry(LogKind.DECISION, 0, decision | {"text": "", "again": True}),
        LogEntry(LogKind.DISPATCHED, 0, {"ticket": "T0002"}),
        LogEntry(LogKind.WAITING, 0, waiting),
        COMPLETE,
    )
    until(lambda: len(server.bodies) == 3)
    assert [body["event"] for body in server.bodies] == ["decision", "waiting", "plan_complete"] and not complaints
    assert "tower-tui answer 4 A|B\n&lt;!channel&gt;" in server.bodies[0]["text"]


@pytest.mark.parametrize(("codes", "tries"), [([500, 429, 503], 3), ([404], 1)])
def test_only_a_passing_refusal_is_tried_again(server, codes, tries):
    server.codes += codes
    complaints = send(server, COMPLETE)
    assert f"HTTP {codes[-1]}" in until(lambda: complaints)[0] and len(server.bodies) == tries


@pytest.mark.parametrize("fault", ["dead", "slow"])
def test_a_dead_or_slow_receiver_is_named_but_not_its_url(server, monkeypatch, fault):
    if fault == "dead":
        server.shutdown()
        server.server_close()
    server.may_reply.clear()
    monkeypatch.setattr(posting, "TIMEOUT", 0.05)
    complaints = send(server, COMPLETE)
    assert "not delivered" in until(lambda: complaints)[0] and "s3cret" not in complaints[0]


def test_a_run_posts_its_end_and_neither_prints_nor_stores_the_url(office, server):
    office.plan("—")
    office.cast("T0001", status="FAILED")
    server.codes.append(404)
    tower = office.start("--webhook", server.url)
    assert "HTTP 404" in tower.tells("error")["text"]
    office.answer(tower.asks("failed"), "D")
    until(lambda: len(server.bodies) >= 2)
    assert server.bodies[1]["event"] == "plan_complete"
    assert "s3cret" not in repr(tower.ends()) + repr(office.contents())
