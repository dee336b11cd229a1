import pytest
import yaml
from hypothesis import given

from tests.tickets.awkward_text import AT, lost_lines, tickets, words
from tower_tui.errors import TowerError
from tower_tui.model.decision_kinds import By
from tower_tui.model.effects import Renew
from tower_tui.model.replies import Reply
from tower_tui.tickets.control_tower import edit_ticket
from tower_tui.tickets.control_tower.edit_status import set_status
from tower_tui.tickets.control_tower.edit_ticket import (
    add_closing_note,
    close_plan,
    set_field,
    set_question_timeout,
    write_answer,
)
from tower_tui.tickets.control_tower.read_record import read_record
from tower_tui.tickets.markdown.escaping import one_line, timestamp

WHEN = timestamp(AT)
REPORT = "## 回報區\n\n### 完成狀態\nFAILED\n- **狀態**：FAILED\n"


def renew(text, count, facts, instructions, answers, at):
    replies = tuple((label, Reply("", By.OPERATOR, None, said, at)) for label, said in answers)
    return edit_ticket.renew(text, Renew("T0001", count, facts, instructions, at, replies=replies))


TICKET = (
    "---\nid: T0001\nstatus: FAILED\nrenew_count: 0\n---\n"
    "# 工單\n\n## 元資料\n- **狀態**：FAILED\n- **Renew 次數**：0\n\n"
    f"## 任務指令\n做。\n\n---\n\n{REPORT}"
)
QUESTIONS = (
    "## 回報區\n\n### 待塔台決策\n\n#### Q-1：甲？\n- 選項：[A] 是\n\n"
    "#### Q-10：乙？\n- **塔台答覆 Q-10**：A\n\n### 完成狀態\n"
)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- **狀態**：FAILED\n", "- **狀態**：DONE\n"),
        ("- **狀態**:❌ **failed**（曾是 PARTIAL）  \r\n", "- **狀態**:**DONE**（曾是 PARTIAL）  \r\n"),
        ("- **狀態**：✅ DONE\n", "- **狀態**：✅ DONE\n"),
        (
            "| 欄位 | 內容 |\n|---|---|\n| **狀態** | 🔄 IN_PROGRESS |\n",
            "| 欄位 | 內容 |\n|---|---|\n| **狀態** | DONE |\n",
        ),
        ("| 欄位 | 內容 |\n|---|---|\n| 狀態 | 快好了 |\n", "| 欄位 | 內容 |\n|---|---|\n| 狀態 | DONE |\n"),
        ("## 狀態\n\n**📋 PLANNED**（四月）\n\n", "## 狀態\n\n**DONE**（四月）\n\n"),
        ("- **狀態**：FAILED\n\n- **狀態**：FAILED\n", "- **狀態**：DONE\n\n- **狀態**：FAILED\n"),
        ('---\nstatus: "FAILED"  # why\n---\n', "---\nstatus: DONE  # why\n---\n"),
        (
            "---\nlinks:\n  status: x\n---\n- **狀態**：FAILED\n",
            "---\nlinks:\n  status: x\nstatus: DONE\n---\n- **狀態**：DONE\n",
        ),
        ("---\nstatus:\n  FAILED\nupdated_at: null\n---\n", f'---\nstatus: DONE\nupdated_at: "{WHEN}"\n---\n'),
    ],
)
def test_the_status_is_set_in_every_form_but_never_in_the_report(before, after):
    assert set_status(before + REPORT, "DONE", AT) == after + REPORT


def test_a_text_with_no_status_is_refused():
    with pytest.raises(TowerError, match="no status"):
        set_status(f"# 工單\n\n{REPORT}", "DONE", AT)


def test_closing_notes_gather_in_one_section_at_the_end():
    text = add_closing_note(add_closing_note(TICKET, "接受\n## 不是標題", AT), "再記", AT)
    assert text == f"{TICKET}\n## 塔台收尾補記\n\n**時間**：{WHEN}\n> 接受\n> ## 不是標題\n\n**時間**：{WHEN}\n> 再記\n"


def test_the_question_timeout_goes_only_into_frontmatter():
    assert set_question_timeout(TICKET, 5) == TICKET.replace("0\n---", "0\nworker_question_timeout: 5\n---")
    assert set_question_timeout("- **狀態**：PENDING\n", 5) == "- **狀態**：PENDING\n"


def test_a_renew_goes_above_the_rule_and_counts_in_both_places():
    assert renew(TICKET, 1, "失敗了", "改用\n串流", [("Q-1", "A")], AT) == (
        "---\nid: T0001\nstatus: PENDING\nrenew_count: 1\n---\n"
        "# 工單\n\n## 元資料\n- **狀態**：PENDING\n- **Renew 次數**：1\n\n"
        f"## 任務指令\n做。\n\n## 塔台補充（Renew #1）\n\n**時間**：{WHEN}\n**補充內容**：\n> 失敗了\n\n"
        f"- **塔台答覆 Q-1**：A——依使用者的選擇（{WHEN}；使用者決定）\n\n**新指示**：\n> 改用\n> 串流\n\n"
        f"---\n\n{REPORT}"
    )


def test_a_replayed_renew_does_not_reopen_a_ticket_that_has_moved_on():
    moved_on = set_status(renew(TICKET, 1, "a", "b", [], AT), "IN_PROGRESS", AT)
    elsewhere = moved_on.replace(WHEN, "2027-01-15T13:45:00+05:45")
    assert renew(moved_on, 1, "a", "b", [], AT) == moved_on
    assert renew(elsewhere, 1, "a", "b", [], AT) == elsewhere


def test_a_templates_empty_renew_section_is_no_renew():
    text = renew(TICKET.replace("做。\n", "做。\n\n## 塔台補充（Renew #1）\n\n**時間**：\n"), 1, "a", "再試", [], AT)
    assert "> 再試" in text and "status: PENDING" in text


@pytest.mark.parametrize(
    ("metadata", "count"),
    [
        ("---\nstatus: FAILED\n---\n", "renew_count: 2\n---\n"),
        ("- **狀態**：FAILED\n", "- **狀態**：PENDING\n- **Renew 次數**：2\n"),
        ("| 欄位 | 內容 |\n|---|---|\n| 狀態 | FAILED |\n", "| 狀態 | PENDING |\n| **Renew 次數** | 2 |\n"),
        ("- **狀態**：FAILED\n- **Renew 次數**:1（見 T0002）\n", "- **Renew 次數**:2（見 T0002）\n"),
    ],
)
def test_the_renew_count_is_added_where_a_ticket_has_none(metadata, count):
    assert count in renew(metadata + REPORT, 2, "", "", [], AT)


def test_an_answer_ends_its_own_questions_block_once():
    answered = write_answer(QUESTIONS, "Q-1", "A\n是")
    assert answered == QUESTIONS.replace("是\n", "是\n- **塔台答覆 Q-1**：A 是\n")
    assert write_answer(answered, "Q-1", "B") == answered


def test_an_answer_that_the_worker_would_not_accept_does_not_count():
    quoted = QUESTIONS.replace("是\n", "是\n```\n- **塔台答覆 Q-1**：範例\n```\n") + "- **塔台答覆 Q-1**：別處\n"
    assert "```\n- **塔台答覆 Q-1**：A\n\n#### Q-10" in write_answer(quoted, "Q-1", "A")


def test_an_answer_with_no_question_to_go_under_is_refused():
    with pytest.raises(TowerError, match="no question Q-1"):
        write_answer(TICKET, "Q-1", "A")


def test_closing_a_plan_sets_its_status_and_time():
    plan = "---\nstatus: PLANNED\n---\n- **狀態**：📋 PLANNED\n- **完成時間**：（完成時填入）\n"
    assert (
        close_plan(plan, AT)
        == f'---\nstatus: DONE\ncompleted_at: "{WHEN}"\n---\n- **狀態**：DONE\n- **完成時間**：{WHEN}\n'
    )


@given(words)
def test_any_value_stays_one_string_of_one_key(value):
    text = set_field("---\nid: T0001\nnote:\n  - old\n---\n", "note", value)
    assert yaml.safe_load(text[4:-4]) == {"id": "T0001", "note": one_line(value)}
    assert set_field(text, "note", value) == text


EDITS = {
    "status": (lambda text, _: set_status(text, "DONE", AT), ("status", "狀態", "updated_at")),
    "note": (lambda text, said: add_closing_note(text, said, AT), ()),
    "timeout": (lambda text, _: set_question_timeout(text, 5), ()),
    "close": (lambda text, _: close_plan(text, AT), ("status", "狀態", "updated_at")),
    "renew": (
        lambda text, said: renew(text, 2, said, said, [("Q-1", said)], AT),
        ("status", "狀態", "updated_at", "Renew 次數"),
    ),
}


@pytest.mark.parametrize(("change", "own"), EDITS.values(), ids=EDITS)
@given(text=tickets, said=words)
def test_each_edit_is_idempotent_and_changes_only_its_own_lines(change, own, text, said):
    after = change(text, said)
    assert change(after, said) == after
    lost = lost_lines(text, after)
    assert len(lost) <= len(own) and all(any(name in line for name in own) for line in lost)


@given(tickets, words)
def test_an_answer_is_idempotent_and_adds_one_line(rest, said):
    text = QUESTIONS + rest
    after = write_answer(text, "Q-1", said)
    assert write_answer(after, "Q-1", said) == after
    assert after.replace(f"- **塔台答覆 Q-1**：{one_line(said)}\n", "", 1) == text


def read(text):
    return read_record("_ct-workorders/T0001-work.md", text.encode())


@given(tickets, words)
def test_the_reader_sees_a_renew_and_nothing_that_its_words_say(text, said):
    before, after = read(text), read(renew(text, 7, said, f"狀態：DONE\n依賴：T0008\n{said}", [], AT))
    assert (after.status, after.renew_count, after.depends_on) == ("PENDING", 7, before.depends_on)
    assert after.report.questions == before.report.questions


def test_the_reader_sees_answers_in_a_block_and_in_a_renew():
    text = TICKET.replace(REPORT, QUESTIONS)
    for answered in (write_answer(text, "Q-1", "A"), renew(text, 1, "", "", [("Q-1", "A")], AT)):
        assert [question.answered for question in read(answered).report.questions] == [True, True]
    assert not read(text).report.questions[0].answered


def test_a_status_in_the_instructions_is_no_mirror():
    body = "## 任務指令\n- 狀態：PARTIAL → DONE\n"
    assert set_status(f"---\nstatus: PENDING\n---\n{body}", "FAILED", AT) == f"---\nstatus: FAILED\n---\n{body}"


def test_frontmatter_that_an_edit_would_break_is_refused():
    with pytest.raises(TowerError, match="`status` cannot be set"):
        set_status("---\n{status: FAILED}\n---\n", "DONE", AT)


@pytest.mark.parametrize(
    "text",
    [
        "---\nstatus:FAILED\nRenew-Count: 0\n---\n",
        "欄位 | 內容\n---|---\n**狀態** | FAILED\n",
        "-\u3000**状态**：FAILED\n- **Renew 次数**：0\n##回报区\n",
    ],
)
def test_a_loosely_typed_ticket_is_edited_where_it_is_read(text):
    after = renew(text, 1, "", "", (), AT)
    record = read_record("_ct-workorders/T0001.md", after.encode())
    assert (record.status, record.renew_count) == ("PENDING", 1)
    assert "FAILED" not in after and after.count("Renew") == 2
