import threading
import time
from types import SimpleNamespace

import pytest

from tests.repo.waiting import until
from tests.workers.bat.bat_rig import (
    CLOSE,
    LIST,
    april_rig,  # noqa: F401
    current_rig,  # noqa: F401
    insist,
)
from tests.workers.bat.bat_server import TOWER, Tab, failure
from tower_tui.errors import TowerError
from tower_tui.model.workers import Presence, Wait
from tower_tui.workers.backend import Worker
from tower_tui.workers.bat import tab_poller

READ, ANSWER = "terminal:read-output", "question:answer"


def statuses(rig):
    return [question.status for question in rig.backend.status().questions]


def test_a_tab_that_has_ended_is_gone_and_is_asked_about_no_more(rig):
    worker = rig.launch()
    rig.bat.live_tab("T0001").end(exit_code=2)
    until(lambda: "exit code 2" in rig.worker_status(worker).words)
    assert rig.worker_status(worker).presence is Presence.GONE and rig.worker_status(worker).title == "T0001 · Worker"
    asked = len(rig.bat.calls(LIST))
    for count, mode in enumerate(("ask", "on"), 2):  # each declaration begins a round of polling
        rig.backend.declare(mode)
        until(lambda count=count: len(rig.bat.calls("terminal:set-role")) == count)
    assert len(rig.bat.calls(LIST)) == asked


@pytest.mark.parametrize("generation", ["rig", "april"])
def test_a_worker_that_was_never_started_is_gone(request, generation):
    rig, worker = request.getfixturevalue(generation), Worker("T0001", "never")
    rig.connect().follow(worker)
    rig.sees(worker, Presence.GONE)


@pytest.mark.parametrize("reply", [None, {"ok": True}, {"ok": True, "terminals": "?"}, failure("NOT_FOUND")])
def test_a_list_that_makes_no_sense_means_unknown(rig, reply):
    worker = rig.launch()
    rig.bat.hooks[LIST] = lambda *_: reply
    rig.polls()
    assert rig.worker_status(worker).presence is Presence.UNKNOWN


def test_a_tab_of_another_tower_tab_is_unknown(rig):
    worker = rig.launch()
    rig.bat.live_tab("T0001").owner = "an earlier tab"
    rig.polls()
    assert rig.worker_status(worker).presence is Presence.UNKNOWN


def test_a_bat_that_has_just_restarted_loses_no_worker(rig):
    rig.connect(recovery=60)
    worker = rig.launch()
    rig.bat.stop()
    rig.sees(worker, Presence.UNKNOWN)
    surviving, rig.bat.tabs = rig.bat.tabs, {}
    rig.bat.start()
    rig.polls()
    assert rig.worker_status(worker).presence is Presence.UNKNOWN
    rig.bat.tabs = surviving
    rig.sees(worker, Presence.ALIVE)


def test_a_list_from_before_a_launch_says_nothing_of_its_tab(rig):
    rig.launch("T0001")
    fetched, launched = threading.Event(), threading.Event()

    def late(arguments, handler):
        rig.bat.hooks.clear()
        rows = handler(arguments)
        fetched.set()
        launched.wait(20)
        return rows

    rig.bat.hooks[LIST] = late
    assert fetched.wait(20)
    worker, seen = rig.launch("T0002"), []
    rig.bat.hooks[LIST] = lambda arguments, handler: (
        seen.append(rig.worker_status(worker).presence) or handler(arguments)
    )
    launched.set()
    assert until(lambda: seen)[0] is Presence.ALIVE


def test_what_was_seen_before_a_sleep_proves_nothing_after_it(rig, monkeypatch):
    worker = rig.launch()
    rig.lose_reply(LIST, acted=False, cut=False)
    until(lambda: not rig.bat.hooks)
    assert rig.worker_status(worker).presence is Presence.ALIVE
    monkeypatch.setattr(tab_poller, "time", SimpleNamespace(time=lambda: time.time() + 8 * 3600))
    assert rig.worker_status(worker).presence is Presence.UNKNOWN


def test_the_time_of_the_last_output_is_kept_up_without_waking_the_tower(rig):
    worker = rig.launch()
    rig.polls()
    wakes, begun = rig.wakes, time.time()
    until(lambda: rig.worker_status(worker).last_output > begun)
    assert rig.wakes == wakes
    tab = rig.bat.live_tab("T0001")
    tab.rest(silent_for=1500)
    rig.polls()
    assert rig.worker_status(worker).last_output == tab.printed_at / 1000


def test_a_poll_makes_few_calls_however_many_workers_wait(rig):
    workers = [rig.launch(f"T000{n}") for n in range(8)]
    begun = len(rig.bat.frames)
    for tab in rig.bat.tabs.values():
        tab.block("permission")
    until(lambda: all(rig.worker_status(worker).wait for worker in workers))
    rig.polls()
    channels = [frame["channel"] for frame in rig.bat.frames[begun:]]
    assert len(channels) <= 4 * (channels.count(LIST) + 1) and READ not in channels


def test_a_wait_keeps_its_mark_until_the_next_one(rig):
    worker = rig.launch()
    tab = rig.bat.live_tab("T0001")
    tab.block("permission", since=111)
    assert until(lambda: rig.worker_status(worker).wait) == Wait("permission", "111")
    rig.connect().follow(worker)
    assert until(lambda: rig.worker_status(worker).wait) == Wait("permission", "111")
    rig.bat.stop()
    rig.sees(worker, Presence.UNKNOWN)
    assert rig.worker_status(worker).wait == Wait("permission", "111")
    rig.bat.start()
    tab.block("permission", since=222)
    until(lambda: rig.worker_status(worker).wait == Wait("permission", "222"))
    tab.block("tower")
    until(lambda: rig.worker_status(worker).wait is None)


def test_output_is_read_by_cursor_and_a_partial_line_is_replaced(rig):
    worker = rig.launch()
    tab = rig.bat.live_tab("T0001")
    tab.text = "one\ntw"
    assert rig.backend.output(worker) == rig.backend.output(worker) == ("one", "tw")
    tab.text += "o\n三\n"
    assert rig.backend.output(worker) == ("one", "two", "三")
    assert [call.get("cursor") for call in rig.bat.calls(READ)] == [None, "4", "4"]
    tab.text = "anew\n"
    assert rig.backend.output(worker) == ("anew",)
    rig.bat.stop()
    assert rig.backend.output(worker) == ("anew",)


def test_output_is_bounded(rig):
    worker = rig.launch()
    for _ in range(2):
        rig.bat.live_tab("T0001").text += "line\n" * 700 + "x" * 100_000 + "\n"
        lines = rig.backend.output(worker)
    assert (len(lines), len(lines[-1])) == (1000, 4096)


def test_a_close_passes_its_delay_to_bat(rig):
    rig.connect().close(rig.launch(), delay=900, force=False)
    assert rig.bat.calls(CLOSE) == [{"towerId": TOWER, "workorder": "T0001", "worktree": "keep", "delayMs": 300_000}]


def test_closing_an_old_attempt_never_reaches_its_replacement(rig):
    old = rig.launch()
    rig.bat.live_tab("T0001").end()
    new = rig.launch(attempt=2)
    rig.backend.close(old, delay=0, force=True)
    rig.polls()
    assert rig.bat.calls(CLOSE) == [] and rig.worker_status(new).presence is Presence.ALIVE


def test_a_forced_close_is_repeated_until_the_tab_has_gone_also_after_a_restart(rig):
    worker = rig.launch()
    tab = rig.bat.live_tab("T0001")
    tab.stays_open = True
    rig.backend.close(worker, delay=0, force=True)
    until(lambda: len(rig.bat.calls(CLOSE)) >= 2)
    assert rig.worker_status(worker).presence is Presence.ALIVE
    rig.connect().follow(worker)
    tab.stays_open = False
    rig.sees(worker, Presence.GONE)


def test_a_close_asked_while_bat_is_away_is_sent_when_it_is_back(rig):
    worker = rig.launch()
    rig.bat.stop()
    rig.backend.close(worker, delay=0, force=False)
    rig.bat.start()
    rig.sees(worker, Presence.GONE)


def test_on_the_oldest_bat_only_a_forced_close_counts_a_worker_as_gone(april):
    worker = april.launch()
    april.backend.close(worker, delay=0, force=False)
    assert april.worker_status(worker).presence is Presence.UNKNOWN
    april.backend.close(worker, delay=0, force=True)
    assert april.worker_status(worker).presence is Presence.GONE
    april.connect().follow(worker)
    assert april.worker_status(worker).presence is Presence.GONE


def test_a_bat_without_queries_is_not_asked_to_close_a_ticket_that_has_another_worker(rig):
    rig.bat.lacks.add("terminal:whoami")
    old, new = rig.launch(), rig.launch(attempt=2)
    rig.backend.close(old, delay=0, force=True)
    assert rig.bat.calls(CLOSE) == []
    rig.backend.close(new, delay=0, force=True)
    assert len(rig.bat.calls(CLOSE)) == 1


def test_questions_of_our_workers_show_up_unannounced_and_keep_their_last_status(rig):
    worker = rig.launch()
    tab = rig.bat.live_tab("T0001")
    rig.bat.ask(Tab("foreign"), "Not ours?")
    expiring = rig.bat.ask(tab, "Which format?", ["csv", "tsv"], allowFreeText=False)
    rig.bat.ask(tab, "Which name?")
    until(lambda: statuses(rig) == ["pending", "pending"])
    first = rig.backend.status().questions[0]
    assert (first.ticket, first.worker, first.options) == ("T0001", worker.attempt, ("csv", "tsv"))
    assert not first.free_text
    expiring["status"] = "expired"
    until(lambda: statuses(rig) == ["expired", "pending"])
    rig.bat.stop()
    rig.sees(worker, Presence.UNKNOWN)
    assert statuses(rig) == ["expired", "pending"]
    rig.bat.questions.clear()
    rig.bat.start()
    until(lambda: statuses(rig) == ["expired", "cancelled"])


def test_an_answer_whose_reply_was_lost_is_not_sent_again(rig):
    rig.launch()
    question = rig.bat.ask(rig.bat.live_tab("T0001"), "Which format?", ["csv", "tsv"])
    rig.lose_reply(ANSWER, acted=True)
    assert insist(rig.backend.answer, question["questionId"], 2, "B\x1b tsv\r\nplease") is True
    assert question["answer"] == {"choice": 2, "text": "B tsv\nplease"} and len(rig.bat.calls(ANSWER)) == 1
    until(lambda: statuses(rig) == ["answered"])


def test_a_question_that_has_closed_takes_no_answer(rig):
    rig.launch()
    question = rig.bat.ask(rig.bat.live_tab("T0001"), "Which format?")
    rig.bat.hooks[ANSWER] = lambda arguments, handler: question.update(status="expired") or handler(arguments)
    assert rig.backend.answer(question["questionId"], None, "csv") is False
    assert rig.backend.answer("q-00000000-ffffffffffffffff", None, "csv") is False


def test_an_answer_that_bat_finds_invalid_is_an_error(rig):
    rig.launch()
    question = rig.bat.ask(rig.bat.live_tab("T0001"), "Which format?", ["csv"], allowFreeText=False)
    with pytest.raises(TowerError, match="Choose one of the options"):
        rig.backend.answer(question["questionId"], None, "xml")


def test_a_bat_without_questions_is_asked_for_them_once(rig):
    rig.bat.lacks.add("question:list")
    rig.launch()
    rig.polls()
    backend_status = rig.backend.status()
    assert (
        backend_status.questions is None
        and backend_status.unavailable.keys() == {"questions"}
        and len(rig.bat.denials) == 1
    )
