"""The state file's frontmatter, and the decision log."""

import pytest
import yaml

from tower_tui.model.decision_kinds import By
from tower_tui.model.ids import Kind
from tower_tui.model.merge_log import Merged
from tower_tui.model.plan_view import UserItem
from tower_tui.model.records import Question
from tower_tui.model.run_log import Answered
from tower_tui.tickets.control_tower import decision_log
from tower_tui.tickets.control_tower.numbering import free_ids, record_use
from tower_tui.tickets.control_tower.state_summary import user_items, without_item
from tower_tui.tickets.control_tower.templates import repo_key

AT = 1_800_000_000
ITEMS = """\
awaiting_user:  # at most 20
  - id: "U-3"
    summary: "要用哪種茶？"
    options:
      - "A 綠茶（推薦）"
      - "B 紅茶"
  # asked later
  - {id: U-4, summary: Milk}
"""
STATE = f"""\
---
updated_at: "2026-01-01T00:00:00+08:00"
next_ids:
  workorder: "T0013"  # next free
  decision: D008
{ITEMS}todo: ["泡茶"]
---
## 🔢 編號追蹤

| 類型 | 最大編號 |
|---|---|
| 工單 | T0012 |
| 決策 | D007 |
"""
EMPTY_LOG = (
    "# Log\n\n## 索引\n\n| ID | 日期 | 決策 | 相關工單 |\n|--|--|--|--|\n\n## 詳細紀錄（倒序）\n\n（尚無紀錄）\n"
)


def head(text):
    return yaml.safe_load(text.split("---")[1])


@pytest.fixture
def state(tmp_path):
    (tmp_path / "_ct-workorders").mkdir()
    (path := tmp_path / "_ct-workorders/_tower-state.md").write_text(STATE, encoding="utf-8")
    return path


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("order", [("U-3", "U-4"), ("U-4", "U-3")])
def test_items_are_read_and_removed_one_by_one(line_end, order):
    text = STATE.replace("\n", line_end)
    assert user_items(text)["U-3"] == UserItem("U-3", "要用哪種茶？", ("A 綠茶（推薦）", "B 紅茶"))
    one_left = without_item(text, order[0], AT)
    assert list(user_items(one_left)) == [order[1]] and without_item(one_left, order[0], AT + 9) == one_left
    none_left = without_item(one_left, order[1], AT)
    assert head(none_left) | {"updated_at": ""} == head(text) | {"awaiting_user": [], "updated_at": ""}
    assert head(none_left)["updated_at"].startswith("2027") and none_left.endswith(text[text.index("todo") :])


def test_a_list_on_one_line_and_a_summary_that_cannot_be_parsed():
    text = STATE.replace(ITEMS, "awaiting_user: [{id: U-3}, {id: U-4}]\n")
    assert head(without_item(text, "U-3", AT))["awaiting_user"] == [{"id": "U-4"}]
    broken = STATE.replace("todo: [", "todo: [[")
    assert user_items(broken) == {} and without_item(broken, "U-3", AT) == broken


def test_next_ids_follows_the_numbers_that_are_used(tmp_path, state):
    record_use(tmp_path, "T0013", "PLAN-002")
    text = state.read_text(encoding="utf-8")
    assert head(text)["next_ids"] == {"workorder": "T0014", "decision": "D008"}
    assert '"T0014"  # next free' in text and "| 工單 | T0013 |" in text


def test_next_ids_counts_where_the_body_has_no_count(tmp_path, state):
    state.write_text(STATE.partition("## ")[0], encoding="utf-8")
    assert next(free_ids(tmp_path, Kind.TICKET, ["T0002", "T9001"])) == "T0013"


@pytest.mark.parametrize("before", [EMPTY_LOG, "# Log\n"])
def test_decisions_are_logged_once_with_the_newest_first(tmp_path, state, before):
    question = Question("Q-1", "a | b?", (("A", "a"), ("B", "b")))
    decisions = [
        decision_log.of_answer(Answered("T0001", "Q-1", question.text, "[B] b", By.OPERATOR), question, AT),
        decision_log.of_merge(Merged("T0001", "c" * 40, "main", By.TOWER), AT),
    ]
    log = state.with_name("_decision-log.md")
    decision_log.add(tmp_path, decisions)
    assert not log.exists() and state.read_text(encoding="utf-8") == STATE

    log.write_text(before, encoding="utf-8")
    decision_log.add(tmp_path, decisions[:1])
    decision_log.add(tmp_path, decisions)
    lines = log.read_text(encoding="utf-8").splitlines()
    assert [line[:8] for line in lines if "D00" in line] == ["| D009 |", "| D008 |", "### D009", "### D008"]
    assert all(line.count("|") == 5 for line in lines if line.startswith("|")) and "（尚無紀錄）" not in lines
    assert {"  - [A] a", "  - [B] b", "- **相關工單**：T0001"} <= set(lines)
    text = state.read_text(encoding="utf-8")
    assert "| 決策 | D009 |" in text and head(text)["next_ids"]["decision"] == "D010"


def test_a_new_ticket_names_no_repo_where_the_project_is_a_subfolder_of_it(tmp_path):
    (tmp_path / ".git").mkdir()
    assert (repo_key(tmp_path), repo_key(tmp_path / "web")) == (tmp_path.name, None)
