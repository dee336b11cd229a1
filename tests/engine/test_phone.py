"""Answers from a phone, against the real ntfy server on this machine. A press is the request that the app sends."""

import json
import shutil
import socket
import subprocess
from queue import SimpleQueue
from types import SimpleNamespace

import httpx
import pytest

from tests.end_to_end.towers import until
from tower_tui.cli import main
from tower_tui.engine.alerts.webhook import Webhook
from tower_tui.engine.settings import Settings
from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.decisions import TERMS, Action, Decision, Evidence, Label, Option, menu
from tower_tui.model.events import Answer
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.run_log import DecisionRaised, Withdrawn
from tower_tui.model.state import State
from tower_tui.wording import Language


@pytest.fixture
def topic(monkeypatch):
    if not shutil.which("ntfy"):
        pytest.skip("ntfy is not installed")
    monkeypatch.setenv("no_proxy", "*")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = ["--listen-http", f"127.0.0.1:{port}", "--visitor-request-limit-exempt-hosts", "127.0.0.1"]
    with subprocess.Popen(["ntfy", "serve", *flags], stderr=subprocess.DEVNULL) as server:
        with socket.socket() as probe:
            until(lambda: probe.connect_ex(("127.0.0.1", port)) == 0)
        yield f"http://127.0.0.1:{port}/night"
        server.kill()


def question(number, *options):
    choices = tuple(Option(chr(65 + at), Action.CHOOSE, text) for at, text in enumerate(options))
    evidence = (Evidence(Label.QUESTION, "茶" * 5000),)
    return Decision(number, DecisionKind.QUESTION, Reason.ASKED, "T0001", choices, evidence, 1)


class Tower:
    def __init__(self, topic):
        self.events = SimpleQueue()
        settings = Settings(webhook=topic, webhook_format="ntfy", webhook_answers=True)
        self.webhook = Webhook(settings, "shop", Language.EN, self.events.put)

    def shows(self, *decisions, news=None):
        raised = [DecisionRaised(each.id, each.kind, each.reason, each.ticket, (), "", False) for each in decisions]
        view = SimpleNamespace(records={"T0001": SimpleNamespace(title="Export to CSV")})
        entries = [LogEntry(fact, 0) for fact in (raised if news is None else news)]
        self.webhook.tell(SimpleNamespace(news=entries, view=view, state=State("PLAN-001", "s", decisions=decisions)))

    def next_answer(self):
        while not isinstance(event := self.events.get(timeout=20), Answer):
            pass
        return event.decision, event.option


def received(topic, count):
    """It polls, as a stream that begins while messages come in may repeat, reorder or miss one."""

    def all_of_them():
        lines = httpx.get(f"{topic}/json?poll=1").raise_for_status().text.splitlines()
        return len(lines) >= count and list(map(json.loads, lines[:count]))

    return until(all_of_them)


def press(button):
    httpx.post(button["url"], content=button["body"]).raise_for_status()


def test_every_option_gets_a_button_and_only_the_first_press_for_an_open_decision_counts(topic):
    tower, first, second = Tower(topic), question("1", "a", "b", "c", '逗號; "d"'), question("2", "yes", "no")
    tower.shows(first, second)
    more, whole, other = received(topic, 3)
    assert "T0001 Export to CSV" in whole["message"] and whole["message"].endswith("tower-tui answer 1 A|B|C|D")
    assert [each["label"] for each in (*whole["actions"], *more["actions"])] == ["A. a", "B. b", "C. c", 'D. 逗號; "d"']
    for button in ({**whole["actions"][0], "body": "1 A"}, more["actions"][0], *whole["actions"], other["actions"][1]):
        press(button)
    assert [tower.next_answer(), tower.next_answer()] == [("1", "D"), ("2", "B")]
    tower.shows(second, news=[Withdrawn("1", first.kind, first.reason, "T0001")])
    withdrawn = {each["sequence_id"] for each in received(topic, 5) if each["event"] == "message_delete"}
    assert withdrawn == {whole["sequence_id"], more["sequence_id"]}
    tower.webhook.close()


def test_a_press_waits_for_the_next_tower_and_unproved_work_has_no_button(topic):
    red = Decision("1", DecisionKind.E, Reason.NOT_GREEN, "T0001", menu(DecisionKind.E, Reason.NOT_GREEN), (), 1)
    tower = Tower(topic)
    tower.shows(red)
    tower.webhook.close()
    (alert,) = received(topic, 1)
    buttons = {each["label"][0]: each for each in alert["actions"]}
    assert red.option("A").action is Action.FAST_FORWARD and "A" not in buttons
    press(buttons["D"])
    tower = Tower(topic)
    tower.shows(red)
    assert tower.next_answer() == ("1", "D")
    tower.webhook.close()


def test_no_decision_offers_a_phone_a_permission_or_a_way_past_the_proof_or_the_budget():
    never = {Action.ALLOW_ONCE, Action.ALLOW_THE_LIKE, Action.FAST_FORWARD, Action.ACCEPT_UNPROVED, Action.ACCEPT_DONE}
    never |= {Action.MERGE_AGAIN, Action.ADD_ROW, Action.APPROVE, Action.COPY_FILES, Action.FREE_TEXT, Action.GO_ON}
    offered = {(kind, action) for (kind, _), terms in TERMS.items() for action in never.intersection(terms.by_phone)}
    assert not offered


def test_the_command_makes_a_new_topic_each_time_and_says_if_a_test_cannot_be_sent(topic, capsys):
    server, said = topic.removesuffix("/night"), []
    for _ in range(2):
        assert main(["phone", "--server", server, "--lang", "en"]) == 0
        said.append(capsys.readouterr().out)
    assert said[0] != said[1] and f"--webhook {server}/tower-" in said[0] and "--webhook-format ntfy" in said[0]
    assert main(["phone", "--webhook", f"{server}/no/such/s3cret", "--lang", "en"]) == 1
    assert "HTTP 404" in (error := capsys.readouterr().err) and "s3cret" not in error
