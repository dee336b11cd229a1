import json
import sys
import threading
import time
from email.header import decode_header
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from tests.end_to_end.towers import until
from tower_tui.engine.alerts import delivery as posting
from tower_tui.engine.alerts import receiver, texts
from tower_tui.engine.alerts.texts import Alert
from tower_tui.engine.alerts.webhook import Webhook
from tower_tui.engine.settings import Settings
from tower_tui.model.decision_kinds import By, DecisionKind, Reason
from tower_tui.model.decisions import Decision, Evidence, Label, menu
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.merge_log import Merged
from tower_tui.model.run_log import DecisionRaised, Ignored, PlanComplete, Waiting
from tower_tui.model.state import State
from tower_tui.wording import Language

COMPLETE = PlanComplete("PLAN-001", again=False)


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.times.append(time.time())
        self.server.bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        if self.server.may_reply.wait(20):
            self.send_response(self.server.codes.pop(0) if self.server.codes else 204)
            if self.server.retry_after:
                self.send_header("Retry-After", self.server.retry_after)
            self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(posting, "PAUSES", (0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as made:
        made.bodies, made.codes, made.may_reply = [], [], threading.Event()
        made.times, made.retry_after = [], None
        made.url, made.handle_error = f"http://127.0.0.1:{made.server_port}/s3cret", lambda *_: None
        made.may_reply.set()
        threading.Thread(target=made.serve_forever, args=[0.01], daemon=True).start()
        yield made
        made.may_reply.set()
        made.shutdown()


def post_for(alert, project, url, body_format):
    return receiver.Receiver(url, body_format).post(alert, project)


def send(server, *news, decisions=()):
    """The list that the complaints arrive in."""
    complaints = []
    webhook = Webhook(Settings(webhook=server.url), "shop", Language.EN, lambda event: complaints.append(event.text))
    state, view = State("PLAN-001", "", decisions=decisions), SimpleNamespace(records={})
    webhook.tell(SimpleNamespace(news=[LogEntry(fact, 0) for fact in news], state=state, view=view))
    webhook.close()
    return complaints


def test_only_fresh_news_for_a_person_is_sent_and_a_workers_words_ping_nobody(server):
    decision = ("4", DecisionKind.C, Reason.SUGGESTION, "T0001", ("A", "B"))
    evidence = (Evidence(Label.SUGGESTION, "<!channel> \udcff"), Evidence(Label.TESTS, "Traceback"))
    complaints = send(
        server,
        DecisionRaised(*decision, "<!channel> \udcff", again=False),
        DecisionRaised(*decision, "", again=True),
        Ignored("hello"),
        Waiting("T0002", "permission", "tab", ""),
        COMPLETE,
        decisions=(Decision(*decision[:4], menu(*decision[1:3]), evidence, 0),),
    )
    until(lambda: len(server.bodies) == 3)
    assert [body["event"] for body in server.bodies] == ["waiting", "plan_complete", "decision"] and not complaints
    text = server.bodies[2]["text"]
    assert "Suggestion: &lt;!channel&gt;" in text and "\nC. Ignore" in text and "Traceback" not in text


@pytest.mark.parametrize(("codes", "tries"), [([500, 429, 503], 3), ([404], 1)])
def test_only_a_passing_refusal_is_tried_again(server, codes, tries):
    server.codes += codes
    complaints = send(server, COMPLETE)
    assert f"HTTP {codes[-1]}" in until(lambda: complaints)[0] and len(server.bodies) == tries


def test_an_alert_that_met_an_outage_is_sent_when_that_is_over_unless_it_has_lapsed(server, monkeypatch):
    monkeypatch.setattr(posting, "LATER", 0.01)
    server.codes += [503] * 6
    complaints, delivery = [], posting.Delivery(lambda text: complaints.append(text), is_ntfy=False)
    delivery.send(receiver.Request("POST", server.url, b'"lapsed"'), lambda: len(server.bodies) < 3)
    delivery.send(receiver.Request("POST", server.url, b'"open"'))
    until(lambda: len(server.bodies) == 7)
    delivery.close()
    assert server.bodies == ["lapsed"] * 3 + ["open"] * 4 and complaints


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


@pytest.mark.parametrize("as_date", [False, True])
def test_a_receiver_that_asks_for_a_wait_gets_the_alert_after_it_even_at_exit(server, as_date):
    due = int(time.time()) + 2 if as_date else time.time() + 0.3
    server.codes, server.retry_after = [429], formatdate(due, usegmt=True) if as_date else "0.3"
    assert send(server, COMPLETE) == []
    assert len(server.bodies) == 2 and server.times[1] >= due - 0.05


def test_waits_that_never_end_are_given_up(server):
    server.codes, server.retry_after = [429] * 9, "0"
    complaints = send(server, COMPLETE)
    assert "HTTP 429" in until(lambda: complaints)[0] and len(server.bodies) == 6


def chat_text(words):
    return json.loads(post_for(Alert("decision", "PLAN-001", words), "shop", "https://chat.test/", "auto").body)["text"]


@pytest.mark.parametrize("piece", ["<", "a&", "😀", "@a"])
def test_a_message_is_cut_after_escaping_and_not_inside_an_escape(piece):
    text = chat_text(piece * 3000)
    assert 1990 < len(text.encode("utf-16-le")) / 2 <= 2000
    assert text.count("&") == text.count(";")


def test_mentions_and_links_are_broken():
    words = "@channel @everyone [docs](https://evil.test) [a][1]"
    text = chat_text(words)
    assert not any(live in text for live in ("@channel", "@everyone", "](", "]["))
    assert text.replace("\u200b", "").endswith(words)


@pytest.mark.parametrize(("url", "body_format"), [("https://ntfy.test/tea", "auto"), ("https://x.test/tea", "ntfy")])
def test_ntfy_gets_plain_text_within_its_limit_and_a_title(url, body_format):
    post = post_for(Alert("decision", "PLAN-001", "a < b " + "茶" * 3000), "茶店", url, body_format)
    assert post.body.decode().startswith("茶店 PLAN-001: a < b 茶") and len(post.body) < 4096
    assert decode_header(post.headers["Title"])[0][0].decode() == "茶店 PLAN-001"


def test_an_overnight_run_ends_with_its_totals(office, server):
    office.plan("—", "1")
    office.put_under_git()
    office.run("--overnight", "--no-rehearse", "--webhook", server.url)
    (text,) = [body["text"] for body in server.bodies if body["event"] == "totals"]
    assert "is complete: 2 of 2 tickets done, 2 merged, 0 repairs" in text


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no gentle way to end another process")
def test_an_overnight_run_that_is_cut_short_sends_its_totals(office, server):
    office.plan("—", "1")
    office.put_under_git()
    office.cast("T0002", before_end="never")
    tower = office.start("--overnight", "--no-rehearse", "--webhook", server.url)
    tower.tells("dispatched", ticket="T0002")
    tower.quit()
    (text,) = [body["text"] for body in server.bodies if body["event"] == "totals"]
    assert "was interrupted: 1 of 2 tickets done" in text


def test_an_overnight_run_that_fails_sends_its_totals_at_once(server, monkeypatch):
    monkeypatch.setattr(texts, "totals", lambda _, snapshot: Alert("totals", "PLAN-001", snapshot.failure))
    state = State("PLAN-001", "")
    merged = LogEntry(Merged("T0001", "c" * 40, "main", By.TOWER), 0)
    webhook = Webhook(Settings(webhook=server.url, overnight=True), "shop", Language.EN, pytest.fail)
    for news, failure in [([merged], None), ([], "disk full")]:
        webhook.tell(SimpleNamespace(news=news, state=state, needs_person=False, failure=failure))
    until(lambda: server.bodies)
    webhook.close()
    assert [body["text"] for body in server.bodies] == ["shop PLAN-001: disk full"]
