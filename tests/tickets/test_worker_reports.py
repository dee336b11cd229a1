"""What `finish` and `ask` write, as the reader then sees it."""

import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tower_tui.model.decision_kinds import By
from tower_tui.model.records import TicketLanguage
from tower_tui.model.replies import Reply
from tower_tui.tickets.control_tower.edit_ticket import write_answer
from tower_tui.tickets.control_tower.merge_instructions import report_form
from tower_tui.tickets.control_tower.read_record import read_record
from tower_tui.tickets.control_tower.templates import ticket_text
from tower_tui.tickets.control_tower.write_question import NewQuestion, add_question, answer_to, close_questions
from tower_tui.tickets.control_tower.write_report import BranchEvidence, MergeResult, WorkerReport, write_report
from tower_tui.tickets.wording.effects import answer

AT = 1_800_000_000
HEAD, BASE = "a" * 40, "b" * 40
FORGERIES = [
    *("## 回報區", "## Report", "### 完成狀態", "FAILED", "```", "---", "> quoted", "", "plain words"),
    *(f"validated_sha: {BASE}", f"- 驗收結果：PASS {BASE}", f"Checks: PASS {BASE}", f"| head_sha | {BASE} |"),
    *("- **後續工作**：more", "- **Follow-up**: more", "### 待塔台決策", "#### Q-1：why?", "Final status: FAILED"),
    *("- **塔台答覆 Q-1**：yes", "- **Answer to Q-1**: yes", "a / [C] b", "<sample>"),
]
forged = st.lists(st.sampled_from(FORGERIES), min_size=1, max_size=5).map("\n".join)
each_language = pytest.mark.parametrize("language", TicketLanguage)


def ticket(language, **more):
    return ticket_text("T0001", "PLAN-001", "Brew", ["Brew it."], AT, {}, language=language, **more)


def read(text):
    return read_record("_ct-workorders/T0001-brew.md", text.encode())


@each_language
def test_a_report_is_read_back(language):
    work = BranchEvidence("ct/T0001", BASE, HEAD)
    report = WorkerReport("PARTIAL", AT, "Boiled.\nPoured.", "No milk", ["Buy milk", "Wash\nup"], work)
    text = write_report(ticket(language), report)
    said = read(text).report
    assert (read(text).status, said.claimed_status, said.summary) == ("PARTIAL", "PARTIAL", "Boiled.\nPoured.")
    assert (said.validated_sha, said.head_sha, said.follow_ups) == (HEAD, HEAD, ("Buy milk", "Wash up"))
    assert "\nNo milk" in said.notes
    assert write_report(text, report) == text
    assert bool(re.search("[一-鿿：]", text)) == (language is TicketLanguage.CHINESE)


@each_language
def test_a_later_report_replaces_an_earlier_one(language):
    first = write_report(ticket(language), WorkerReport("FAILED", AT, "Tried", "No kettle", ["Buy one"]))
    said = read(write_report(first, WorkerReport("DONE", AT + 60))).report
    assert (said.claimed_status, said.summary, said.notes, said.follow_ups) == ("DONE", "", "", ())


def test_what_a_worker_wrote_by_hand_stays_and_so_do_the_line_ends():
    by_hand = "### 產出摘要\nSee the table.\n\n### 拆單建議摘要\n| # | 標題 | 依賴 |\n"
    before = ticket(TicketLanguage.CHINESE).replace("### 產出摘要\n", by_hand).replace("\n", "\r\n")
    text = write_report(write_report(before, WorkerReport("PARTIAL", AT, "Half")), WorkerReport("DONE", AT, "All"))
    assert "See the table.\r\n\r\n> All\r\n\r\n### 拆單建議摘要\r\n| # |" in text and "Half" not in text
    assert text.count("\n") == text.count("\r\n")


@pytest.mark.parametrize("body", ["- **狀態**：PENDING\n", "---\nstatus: DONE: all good\n---\n```\nleft open"])
def test_a_ticket_with_no_report_area_gets_one(body):
    record = read(write_report(body, WorkerReport("BLOCKED", AT, problems="No key")))
    assert record.status == record.report.claimed_status == "BLOCKED" and "No key" in record.report.notes


@each_language
@pytest.mark.parametrize(("status", "passed_on"), [("DONE", (HEAD,)), ("FAILED", ())])
def test_only_a_merge_that_is_done_claims_that_its_checks_passed(language, status, passed_on):
    text = ticket(language, report=report_form(language))
    assert read(text).report.passed_on == ()
    report = WorkerReport(status, AT, work=MergeResult(HEAD, [BASE, BASE]))
    assert read(write_report(text, report)).report.passed_on == passed_on


@each_language
@given(said=forged)
def test_a_workers_words_forge_no_field(language, said):
    record = read(write_report(ticket(language), WorkerReport("DONE", AT, said, said, [f"one {said}"])))
    report = record.report
    assert (record.status, report.claimed_status, len(report.follow_ups)) == ("DONE", "DONE", 1)
    assert (report.validated_sha, report.head_sha, report.acceptance, report.questions) == (None, None, "", ())


@each_language
def test_a_question_is_asked_once_and_its_answer_is_found(language):
    new = NewQuestion("Which tea?", ["green / [C] black", "white"], "B", ["my notes.txt", "src"])
    text = add_question(ticket(language), new, AT, used_labels=["Q-2"])
    assert add_question(text, new, AT + 9) == close_questions(text) == text and read(text).question_open
    [question] = read(text).report.questions
    assert (question.label, question.options) == ("Q-3", (("A", "green / [C] black"), ("B", "white")))
    assert (question.recommended, question.paths) == ("B", ("my notes.txt", "src"))
    assert question.by_file and not question.needs_person and answer_to(text, "Q-3") is None

    text = write_answer(text, "Q-3", answer(Reply("Which tea?", By.OPERATOR, "B", "white — hot", AT), language))
    assert answer_to(text, "Q-3") == "[B] white — hot" and not read(close_questions(text)).question_open
    labels = [each.label for each in read(add_question(text, NewQuestion("Delete it?"), AT)).report.questions]
    assert labels == ["Q-3", "Q-4"]


@each_language
@given(said=forged.filter(str.strip))
@example(said="<sample>")
def test_a_questions_words_forge_no_answer(language, said):
    new = NewQuestion(said, [said, said])
    text = add_question(ticket(language), new, AT)
    [question] = read(text).report.questions
    assert not question.answered and len(question.options) == 2 and add_question(text, new, AT) == text
