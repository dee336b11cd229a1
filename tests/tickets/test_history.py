import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tickets.awkward_text import AT, documents, lost_lines, words
from tower_tui.tickets.control_tower.yolo_history import entries, fold_session, write_session
from tower_tui.tickets.markdown.escaping import one_line, timestamp

STATE = "# 塔台狀態快照\n\n## 🔍 環境快照\n\n- 不動  \n"
EMPTY_STATE = "# 塔台狀態快照 _tower-state.md\n"
LINES = ["[啟動] 開始", "[派發] T0001", "[派發] T0001"]
COUNTERS = ["連續 FAILED／BLOCKED: 0 / 3", "合併: 0"]
FOREIGN = "[派工] 別的塔台派了 T0007"


def texts(state):
    return [entry.text for entry in entries(state)]


@pytest.mark.parametrize(
    ("section", "expected"),
    [
        (
            "> 註：[斷點 C] 只取狹義\n### 當前 Session（下午）\n- [派發] ~16:12 — 甲\n  - 細節\n"
            "### 上個 Session\n- [完成] 乙\n"
            "### 計數器\n- 連續 FAILED: 0 / 1\n- 學習: 2\n### 歷史 Session（摘要）\n- 上午：三張\n",
            ["[派發] ~16:12 — 甲", "[完成] 乙", "上午：三張"],
        ),
        ("* [聯合複驗] T0001 ∥ T0002\n- **Footnote**：[斷點 C] 不算\n", ["[聯合複驗] T0001 ∥ T0002"]),
        (
            "### 計數器（第一段）\n- **派發**：4\n### 當前 Session\n- 11:42 派 T0003\n- 收 T0003\n"
            "### 計數器（第二段）\n- 派發：5\n",
            ["11:42 派 T0003", "收 T0003"],
        ),
        (
            "### 當前 Session（一）\n- [派工] 甲\n- 連續 FAILED／BLOCKED：0／3\n### 當前 Session（二）\n- [收單] 乙\n",
            ["[派工] 甲", "[收單] 乙"],
        ),
        ("### 歷史 Session\n#### 四月\n- 舊事\n```\n- [派發] 範例\n```\n## 其他\n- [派發] 不算\n", ["舊事"]),
    ],
)
def test_events_are_read_in_every_dialect(section, expected):
    assert texts(f"{STATE}\n## 🤖 Yolo 歷程\n{section}") == expected


def test_the_first_session_adds_the_section_at_the_end():
    when = timestamp(AT)
    assert write_session(STATE, AT, LINES[:1], COUNTERS[:1]) == (
        f"{STATE}\n## YOLO 歷程\n\n### 當前 Session（{when}，tower-tui）\n\n- [啟動] 開始\n\n"
        f"### 計數器（{when}，tower-tui）\n\n- 連續 FAILED／BLOCKED: 0 / 3\n"
        "<!-- tower-tui rewrites the counters above -->\n"
    )


def test_writing_entry_by_entry_equals_writing_all_at_once():
    state = EMPTY_STATE
    for count in range(4):
        state = write_session(state, AT, LINES[:count], [f"派發: {count}"])
    assert state == write_session(EMPTY_STATE, AT, LINES, ["派發: 3"])
    assert texts(state) == LINES


def test_our_block_is_found_from_another_time_zone():
    state = write_session(STATE, AT, LINES[:1], COUNTERS).replace(timestamp(AT), "2027-01-15T13:45:00+05:45")
    state = write_session(state, AT, LINES, COUNTERS)
    assert (state.count("當前 Session"), state.count("### 計數器"), texts(state)) == (1, 1, LINES)


def test_a_deleted_entry_comes_back_in_its_place():
    state = write_session(STATE, AT, LINES, COUNTERS)
    assert write_session(state.replace("- [啟動] 開始\n", ""), AT, LINES, COUNTERS) == state


@pytest.mark.parametrize("after", ["- [啟動] 開始\n", "- 合併: 0\n", "-->\n"])
def test_another_towers_entry_is_kept_through_writing_and_folding(after):
    state = write_session(STATE, AT, LINES[:1], COUNTERS).replace(after, f"{after}- {FOREIGN}\n")
    state = write_session(state, AT, LINES, ["合併: 1"])
    assert sorted(texts(state)) == sorted([*LINES, FOREIGN])
    state = fold_session(state, AT, set(LINES), "摘要")
    assert texts(state) == [FOREIGN, "摘要"]
    assert "tower-tui" not in state and "合併" not in state


def test_folding_leaves_one_line_for_each_run():
    state = STATE
    for began in (AT, AT + 60):
        state = fold_session(write_session(state, began, LINES, COUNTERS), began, set(LINES), "PLAN-001 完成")
    assert state == f"{STATE}\n## YOLO 歷程\n\n### 歷史 Session（摘要）\n\n- PLAN-001 完成\n- PLAN-001 完成\n"


def test_a_section_in_the_middle_of_a_windows_file_keeps_its_neighbours():
    head, tail = "## YOLO 歷程\r\n\r\n### 歷史 Session（摘要）\r\n- 舊\r\n", "\r\n---\r\n\r\n## 其他\r\n"
    state = write_session(head + tail, AT, LINES, COUNTERS)
    assert state.startswith(head) and state.endswith(tail) and not re.search("(?<!\r)\n", state)
    assert fold_session(state, AT, set(LINES), "新") == f"{head}- 新\r\n{tail}"


tagged = st.lists(words.map(lambda text: f"[補充] {text}"), max_size=4)


@given(documents, tagged, st.lists(words, max_size=2))
def test_writing_is_idempotent_and_only_adds_our_entries(state, lines, counters):
    after = write_session(state, AT, lines, counters)
    assert write_session(after, AT, lines, counters) == after
    assert lost_lines(state, after) == []
    assert [text for text in texts(after) if text.startswith("[補充]")] == [one_line(line) for line in lines]


@given(documents, tagged, words)
def test_folding_is_idempotent_and_keeps_everything_else(state, lines, summary):
    summary = f"[摘要] {summary}"
    after = fold_session(write_session(state, AT, lines, COUNTERS), AT, set(lines), summary)
    assert fold_session(after, AT, set(lines), summary) == after
    assert lost_lines(state, after) == []
    assert sorted(texts(after)) == sorted([*texts(state), one_line(summary)])
