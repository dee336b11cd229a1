"""A whole tower against a stand-in for BAT's server. The test plays the workers."""

import time

import pytest

from tests.end_to_end.towers import until
from tests.end_to_end.worker import question_block
from tests.workers.bat.bat_server import BatServer, Denied


def serve(office, **choices):
    with BatServer(office.stage, **choices) as bat:
        office.env |= bat.env
        yield bat


@pytest.fixture
def bat(office):
    yield from serve(office)


@pytest.fixture(params=["current", "april"])
def any_bat(office, request):
    yield from serve(office, april=request.param == "april")


def tab_of(bat, ticket):
    return until(lambda: bat.live_tab(ticket), f"the tab of {ticket}")


def finish(office, tower, ticket):
    office.file(ticket).write("DONE")
    tower.type(f"{ticket} 完成")
    tower.tells("taken_in", ticket=ticket)


def test_a_run_outlasts_bat_going_away_and_a_stop_holds_the_launch_that_waits_for_it(office, any_bat):
    office.plan("—", "1")
    tower = office.start(scripted=False)
    first = tab_of(any_bat, "T0001")
    assert first.request["cwd"] == str(office.root) and first.request["workspaceId"] == "shop"
    assert {"CT_MODE": "yolo", "CT_INTERACTIVE": "0"}.items() <= first.request["customEnv"].items()
    tower.tells("dispatched")

    any_bat.stop()
    finish(office, tower, "T0001")
    tower.tells("countdown", ticket="T0002")
    office.do("stop")
    any_bat.start()
    until(lambda: any_bat.sign_ins() == 2)
    assert tower.tells("interrupted")["put_aside"] == ["T0002"] and len(any_bat.typed) == 1

    office.do("resume")
    tower.tells("dispatched", ticket="T0002")
    finish(office, tower, "T0002")
    tower.ends()
    assert len(any_bat.typed) == 2 and tower.decisions() == ["close-plan"]
    assert not any(any_bat.token.encode() in file[1] for file in office.contents().values() if file)


def test_waits_and_questions_are_told_once_and_an_expired_question_ends_in_a_renew(office, bat):
    office.plan("—")
    tower, ticket = office.start(scripted=False), office.file("T0001")
    tab = tab_of(bat, "T0001")
    ticket.write("IN_PROGRESS")
    tab.block("permission")
    tower.tells("waiting", reason="permission")

    tab.rest(silent_for=0)
    tab.state = "working"
    answered = bat.ask(tab, "Green or black?", ["green", "black"])
    office.answer(tower.asks("question"), "B")
    tower.tells("answered", by="operator")
    assert answered["answer"]["choice"] == 2 and "塔台答覆" not in ticket.read()

    expiring = bat.ask(tab, "Q-1：Delete the stock?", ["left", "right"])
    question = tower.asks("question", nth=2)
    expiring["status"] = "expired"
    ticket.write("BLOCKED", question_block("Delete the stock?", "T0001.txt"), asking=True)
    tower.type("T0001 需要協助")
    tower.tells("taken_in", status="BLOCKED")
    office.answer(question, "A")
    tower.tells("dispatched", nth=2)
    assert "**塔台答覆 Q-1**：[A] left" in ticket.read().partition("Renew #1")[2] and not tab.alive
    finish(office, tower, "T0001")
    tower.ends()
    counters = office.status()["counters"]
    assert (counters["questions"], counters["breakpoints"]["D"], len(bat.typed)) == (2, 1, 2)


def test_a_refused_launch_is_shown_and_the_row_can_be_dispatched_again(office, bat):
    def refuse(*_):
        raise Denied("agent-not-installed")

    office.plan("—")
    bat.hooks["terminal:create-agent-command"] = refuse
    tower = office.start(scripted=False)
    failed = tower.asks("A", "launch-failed")
    assert "agent-not-installed" in failed["text"]
    bat.hooks.clear()
    office.answer(failed, "D")
    tower.tells("dispatched")
    assert bat.typed == ["T0001"]


def test_a_tower_killed_before_bat_replied_opens_no_second_tab(office, bat):
    def open_then_kill(request, handler):
        reply = handler(request)
        office.towers[0].kill()
        return reply

    office.plan("—")
    bat.hooks["terminal:create-agent-command"] = open_then_kill
    first = office.start(scripted=False)
    until(lambda: first.process.poll() is not None)
    second = office.start(scripted=False)
    second.tells("dispatched")
    finish(office, second, "T0001")
    assert bat.typed == ["T0001"] and not first.all("dispatched")


def test_in_ask_mode_an_idle_worker_s_finished_ticket_is_offered_without_a_report(office, bat):
    office.plan("—")
    tower = office.start(scripted=False, mode="ask")
    tower.tells("started")
    office.do("dispatch", "T0001")
    office.answer(tower.asks("dispatch"), "A")
    tab = tab_of(bat, "T0001")
    office.file("T0001").write("DONE")
    tab.rest()
    tower.asks("intake", ticket="T0001")


def test_a_worker_that_runs_out_of_time_and_one_that_hits_a_limit_are_replaced(office, bat):
    office.plan("—")
    tower = office.start("--repairs", "1", "--ticket-timeout", "4", "--limit-wait", "60", scripted=False)
    first = tab_of(bat, "T0001")
    office.file("T0001").write("IN_PROGRESS")
    tower.tells("repaired", ticket="T0001", count=1)
    second = until(lambda: bat.live_tab("T0001") not in (first, None) and bat.live_tab("T0001"))
    second.text = f"Claude AI usage limit reached|{time.time() + 3:.0f}\n"
    second.rest()
    tower.tells("limited", ticket="T0001")
    assert not first.alive and not tower.decisions()


def test_a_renew_closes_a_tab_that_outlived_bat_and_the_review_counts_both_attempts(office, bat):
    office.plan("—")
    tower = office.start(scripted=False)
    first = tab_of(bat, "T0001")
    tower.tells("dispatched")
    bat.restart()
    office.file("T0001").write("FAILED")
    tower.type("T0001 需要協助")
    office.answer(tower.asks("failed"), "A")
    tower.tells("dispatched", nth=2)
    finish(office, tower, "T0001")
    tower.ends()
    assert not first.alive and "2 attempts" in office.do("show", "T0001")
    assert "1 of 1 rows done" in office.do("report")


@pytest.mark.parametrize(("backend", "cause"), [("bat", "top of the repository as CT_HOME"), ("process", "`repo` is")])
def test_check_says_where_repo_and_ct_home_would_disagree(office, bat, monkeypatch, backend, cause):
    for name, value in bat.env.items():
        monkeypatch.setenv(name, value)
    office.plan("—", repo=office.root.parent.name)
    office.git("init", "--initial-branch=main", "--template=", "..")
    office.git("commit", "--allow-empty", "-m", "Open the shop")
    worker = [] if backend == "bat" else ["--worker-cmd", office.worker_cmd]
    assert cause in office.command("check", "PLAN-001", "--isolate", "--backend", backend, *worker).out
