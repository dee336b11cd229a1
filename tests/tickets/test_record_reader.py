import pytest
from hypothesis import given
from hypothesis import strategies as st

from tower_tui.tickets.control_tower.read_record import read_record


def read(content, name="T0001-export.md"):
    return read_record(f"_ct-workorders/{name}", content if isinstance(content, bytes) else content.encode())


WITH_FRONTMATTER = """---
id: T0001
title: "Export: CSV"
status: IN_PROGRESS
type: research
repo: shop
project: PLAN-007
depends_on: [T0002, PLAN-003]
affects_files:
  - src/a.py
  - "*"
renew_count: 2
isolation: worktree
tower_question: open
worker_question_timeout: 15
merges:
  - CP-T0009
merge_target: 0123
---
## 元資料
- **狀態**：DONE
- **關聯研究**：T0040（第二節）

## 回報區
### 完成狀態
PARTIAL
"""


def test_frontmatter_gives_every_field_and_outranks_the_body():
    record = read(WITH_FRONTMATTER)
    assert (record.id, record.title, record.status, record.repo) == ("T0001", "Export: CSV", "IN_PROGRESS", "shop")
    assert (record.plan, record.research, record.depends_on) == ("PLAN-007", "T0040", ("T0002", "PLAN-003"))
    assert (record.affects_files, record.renew_count, record.question_timeout) == (("src/a.py", "*"), 2, 15)
    assert (record.merges, record.merge_target, record.report.claimed_status) == ("CP-T0009", "0123", "PARTIAL")
    assert record.isolated and record.question_open and record.is_research


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "  \n"),
        lambda text: text.replace("status: IN_PROGRESS", "Status：in progress"),
        lambda text: text.replace("PLAN-007", "plan-007").replace("worktree", "Worktree"),
        lambda text: text.replace("\n", "\u3000\n"),
        lambda text: text.replace("status: ", "status:").replace("repo: ", "repo:\xa0").replace("_on: ", "_on:\u3000"),
        lambda text: text.replace("depends_on", "depends-on").replace("renew_count", "Renew-Count"),
        lambda text: text.replace("元資料", "元资料").replace("狀態", "状态").replace("關聯", "关联"),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(save):
    assert read(save(WITH_FRONTMATTER)).status == "IN_PROGRESS"
    fields = ("title", "plan", "research", "depends_on", "affects_files", "isolated", "renew_count")
    assert all(getattr(read(save(WITH_FRONTMATTER)), name) == getattr(read(WITH_FRONTMATTER), name) for name in fields)


@pytest.mark.parametrize(
    "text",
    [
        "## 元資料\n- **狀態**：DONE",
        "## 基本資訊\n* **狀態**: done",
        "# T0001\n**狀態：** ✅ **DONE**",
        "## Metadata\n| 欄位 | 內容 |\n|---|---|\n| **狀態** | ✅ DONE |",
        "｜ 狀態 ｜ ＤＯＮＥ ｜",
        "欄位 | 內容\n---|---\n**狀態** | DONE",
        "-\u3000状态：DONE",
        "-**狀態**：DONE",
        "## 狀態\n\n**✅ DONE**（T0002 收尾）",
        "- **狀態**：DONE（PARTIAL → DONE）\n\n## 附錄\n- **狀態**：FAILED",
        "- **狀態**：~~BLOCKED~~ DONE",
        "```\n- **狀態**：PENDING\n```\n- **狀態**：DONE\x01",
        "---\ntitle: x\n---\n- **狀態**：DONE",
    ],
)
def test_the_status_is_found_in_every_form_of_metadata(text):
    assert read(text).status == "DONE"


@pytest.mark.parametrize("heading", ["## 回报区", "##回報區", "##\xa0回報區"])
def test_a_report_is_found_under_a_loosely_typed_heading(heading):
    report = read(f"- **狀態**：DONE\n{heading}\n- 完成状态：PARTIAL\n### 遭遇问题\n缓存太慢\n").report
    assert report.claimed_status == "PARTIAL" and "缓存太慢" in report.notes


def test_a_text_in_the_frontmatter_keeps_its_colons():
    assert read("---\nstatus: DONE\ntitle: See\n  issue:12\nmade: {{date}}\n---\n").title == "See issue:12"


def test_todo_is_pending():
    assert read("- **狀態**：📋 TODO").status == "PENDING"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("- **狀態**：SOON（原為 PENDING）", "SOON"),
        ("- **狀態**：NOT DONE", "NOT DONE"),
        ("- **狀態**：PENDING / DONE", "unknown status"),
        ("- **狀態**：CLOSED", "CLOSED"),
        ("## 回報區\n- **狀態**：DONE", "no status"),
        ("", "no status"),
        ("- **狀態**：完成".encode("big5"), "UTF-8"),
        ("- **狀態**：DONE".encode("utf-16"), "UTF-8"),
        ("---\nstatus: DONE\nstatus: PENDING\n---\n", "more than once"),
        ("---\nstatus: PENDING\nisolation: branch\n---\n", "isolation"),
        ("---\nstatus: PENDING\n", "never closed"),
        ("---\nstatus: PENDING\ntitle: a: b\n---\n", "line 3"),
        ("---\nstatus: PENDING\ntitle: \x01\n---\n", "control character"),
        ("---\n- PENDING\n---\n", "key: value"),
        ("---\na: &a [x]\nstatus: *a\n---\n", "alias"),
        pytest.param("---\nstatus: PENDING\na: " + "[" * 200_000 + "\n---\n", "nest", id="deep"),
    ],
)
def test_what_cannot_be_trusted_is_invalid_and_says_why(content, cause):
    record = read(content)
    assert (record.id, record.status) == ("T0001", "INVALID")
    assert cause in record.problem


def test_an_unreadable_ticket_still_belongs_to_its_plan():
    assert read("---\nproject: PLAN-007\ntitle: 匯出\n---\n".encode("big5")).plan == "PLAN-007"


@pytest.mark.parametrize(
    ("name", "heading", "expected", "kind"),
    [
        ("CT-T001-sync.md", "工單 CT-T001-sync", "CT-T001", "ticket"),
        ("CP-T0113-merge-T0008.md", "Merge", "CP-T0113", "ticket"),
        ("T0005-old-name.md", "T0005-new-name", "T0005", "ticket"),
        ("T0005-pre-check.md", "T0005-pre", "T0005-pre", "ticket"),
        ("T0005-beta-audio.md", "T0005-β — audio", "T0005-β", "ticket"),
        ("T0005.5-notes.md", "T0005.5", "T0005.5", "ticket"),
        ("T0005-fix.md", "BUG-002 again", "T0005", "ticket"),
        ("EXP-VITE7-001-try.md", "EXP-VITE7-001", "EXP-VITE7-001", "exp"),
        ("PLAN-007.md", "Shop", "PLAN-007", "plan"),
    ],
)
def test_ids_keep_their_prefix_and_sub_id_but_not_their_slug(name, heading, expected, kind):
    record = read(f"# {heading}\n- **狀態**：DONE", name)
    assert (record.id, record.kind) == (expected, kind)


@pytest.mark.parametrize(
    ("field", "plan"),
    [
        ("- **關聯 PLAN**：PLAN-020（工單 1/5）", "PLAN-020"),
        ("| **關聯PLAN** | `PLAN-020` |", "PLAN-020"),
        ("- **關聯 PLAN**：無（與 PLAN-020 無關）", None),
        ("- **相關**：PLAN-020", None),
    ],
)
def test_only_a_link_makes_a_ticket_part_of_a_plan(field, plan):
    assert read(f"---\nstatus: DONE\nproject: BUG-170\nplan_id: null\n---\n## 元資料\n{field}").plan == plan


@pytest.mark.parametrize(
    ("value", "needs"),
    [
        ("T0002 ✅ DONE（沿用 T0009）", ("T0002",)),
        ("無（與 T0010 平行）", ()),
        ("\n  - ✅ T0002\n  - CT-T003 完成", ("T0002", "CT-T003")),
        ("T0008~T0010", ("T0008", "T0009", "T0010")),
    ],
)
def test_remarks_name_no_dependencies(value, needs):
    assert read(f"- **狀態**：DONE\n- **依賴**：{value}\n- **風險**：T0077").depends_on == needs


def test_the_body_gives_files_and_renews_but_the_instructions_give_nothing():
    record = read(
        "## 元資料\n- **狀態**：DONE\n- **affects_files**：\n  - `src/a b.py`（新檔）\n  - docs/\n"
        "## 跨專案協調\n- **Renew 次數**：2（#1: 13:55）\n## 任務指令\n- **依賴**：T0009\n"
    )
    assert (record.affects_files, record.renew_count, record.depends_on) == (("src/a b.py", "docs/"), 2, ())


PIECES = [
    *("---\n", "\n", "\r", "status: ", "DONE", "- ", "**狀態**：", "## 回報區\n", "### 待塔台決策\n", "#### Q-1："),
    *("```", "|", "[A]", "- 選項：", "? ", "{", "[", ": ", "&a ", "!!x ", "# ", "id: ", "T0001", "（", "..."),
    *("  ", '"\\U'),
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join) | st.binary())
def test_any_content_gives_a_record_that_is_invalid_exactly_when_it_has_a_problem(content):
    record = read(content)
    assert (record.status == "INVALID") == (record.problem is not None)
