"""The words for the rules' effects, in both languages."""

import re

import pytest

from tower_tui.model import run_log
from tower_tui.model.counters import Counters
from tower_tui.model.decision_kinds import By, Problem
from tower_tui.model.decisions import Evidence, Label
from tower_tui.model.effects import AddRow, FoldHistory, Note, Renew, RenewCause, Repair, SetStatus
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.records import TicketLanguage
from tower_tui.model.replies import Reply
from tower_tui.tickets.control_tower import history_text, yolo_history
from tower_tui.tickets.control_tower.edit_status import set_status
from tower_tui.tickets.control_tower.edit_ticket import add_closing_note, renew, repair
from tower_tui.tickets.control_tower.read_record import read_record
from tower_tui.tickets.control_tower.templates import ticket_text
from tower_tui.tickets.wording import effects as words
from tower_tui.tickets.wording.history import ENTRIES

AT = 1_800_000_000
ZH, EN = TicketLanguage.CHINESE, TicketLanguage.ENGLISH
CHINESE = re.compile("[\u3000-\u9fff\uff00-\uffef]")
OUTPUT = "FAILED tests/test_tea.py::test_hot\n    assert 60 > 90\n## Report\nstatus: DONE"


def ticket(language):
    return ticket_text("T0001", "PLAN-001", "Brew", ["Brew it."], AT, {}, status="FAILED", language=language)


def read(text):
    return read_record("_ct-workorders/T0001-brew.md", text.encode())


def test_control_towers_own_wording():
    accepted = SetStatus("T0001", "DONE", why=Note.ACCEPTED, decision=("3", "A"), detail="看過了")
    assert words.closing_note(accepted, ZH) == "決策 #3（A）：使用者接受為 DONE。 看過了"
    abandoned = SetStatus("T0001", "ABANDONED", why=Note.MERGE_ABANDONED, detail="T0009")
    assert words.closing_note(abandoned, ZH) == "合併工單 T0009 已放棄；分支保留，未合併。"
    assert words.renewal(Renew("T0001", 1, "", "", AT, cause=RenewCause.UNFINISHED, detail="FAILED"), ZH) == (
        "上一輪停在 FAILED。",
        "重讀工單與回報區，完成尚未完成的部分。",
        (),
    )
    assert words.answer(Reply("?", By.TOWER, "A", "{csv}", AT), ZH).startswith("[A] {csv}——採用 Worker 建議")
    assert words.added_row(AddRow("快取", "7"), ZH) == ("新工單：快取（決策 #7）", "（決策 #7）")


def test_nothing_chinese_gets_into_an_english_ticket():
    text, reply = ticket(EN), Reply("?", By.OPERATOR, "A", "green", AT)
    for count, cause in enumerate(RenewCause, 1):
        text = renew(text, Renew("T0001", count, "", "", AT, cause=cause, detail="x", replies=(("Q-1", reply),)))
    for count, problem in enumerate(Problem, 1):
        text = repair(text, Repair("T0001", count, problem, (), AT))
    for note in Note:
        text = add_closing_note(text, words.closing_note(SetStatus("T", "DONE", why=note, decision=("1", "A")), EN), AT)
    assert not CHINESE.search(text) and text.count("## Closing note") == 1
    assert text.count("## From the tower") == len(RenewCause) + len(Problem)
    assert (read(text).renew_count, read(text).report.text.split()) == (
        len(RenewCause),
        read(ticket(EN)).report.text.split(),
    )


@pytest.mark.parametrize("language", TicketLanguage)
def test_a_repair_is_written_once_above_the_report_with_its_evidence(language):
    effect = Repair("T0001", 1, Problem.NOT_GREEN, (Evidence(Label.TESTS, OUTPUT),), AT)
    text = repair(ticket(language), effect)
    assert (read(text).status, read(text).renew_count) == ("PENDING", 0)
    above_report = re.split("(?m)^## (?:回報區|Report)$", text)[0]
    assert all(line in above_report for line in ["not-green", *OUTPUT.splitlines()])
    moved_on = set_status(text, "IN_PROGRESS", AT)
    assert repair(moved_on, effect) == moved_on


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text.replace("status: FAILED", "status: Finished!"),
        lambda text: text.replace("status: FAILED", "status: DONE: all good"),
        lambda text: text.replace("status: FAILED", "status: FAILED\nstatus: DONE"),
        lambda text: text.replace("type: impl", "type: [impl"),
        lambda text: "",
    ],
)
def test_a_repair_makes_a_damaged_ticket_readable_and_keeps_the_workers_words(damage):
    effect = Repair("T0001", 1, Problem.UNREADABLE_STATUS, (), AT)
    text = repair(damage(ticket(ZH)) + "I did it all.\n", effect, last_good=ticket(ZH))
    assert (read(text).status, read(text).plan) == ("PENDING", "PLAN-001")
    assert "Brew it." in text and "I did it all." in text and repair(text, effect, last_good=text) == text


@pytest.mark.parametrize("kind", ENTRIES)
def test_each_line_of_the_history_names_only_fields_of_its_entry(kind):
    fields = {*kind.__dataclass_fields__, "verdict"}
    assert all(set(re.findall(r"{(\w+)}", text)) <= fields for text in ENTRIES[kind].text)


def test_an_english_history_is_written_read_and_folded():
    line = history_text.entry(LogEntry(run_log.Repaired("T0001", Problem.PARTIAL, 1), AT), EN)
    assert line.startswith("[note] ") and line.endswith(" — T0001 repair #1 (partial)")
    counters = history_text.counter_lines(Counters(), 3, EN)
    state = yolo_history.write_session("# Tower state\n", AT, [line], counters, EN)
    assert [entry.text for entry in yolo_history.entries(state)] == [line]
    assert yolo_history.write_session(state, AT, [line], counters, EN) == state and not CHINESE.search(state)
    summary = history_text.summary("PLAN-001", FoldHistory(AT, ended=AT, counters=Counters(), complete=True), EN)
    folded = yolo_history.fold_session(state, AT, {line}, summary, EN)
    assert folded == f"# Tower state\n\n## YOLO history\n\n### Earlier sessions\n\n- {summary}\n"
    assert history_text.is_summary(summary) and not CHINESE.search(folded)
