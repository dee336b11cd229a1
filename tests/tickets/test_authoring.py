import pytest
from hypothesis import given

from tests.tickets.awkward_text import AT, words
from tower_tui.errors import TowerError
from tower_tui.model.effects import Renew
from tower_tui.model.plan_view import Row
from tower_tui.tickets.control_tower.edit_field import RecordText
from tower_tui.tickets.control_tower.new_records import (
    renew_merge_ticket,
    write_idea_plan,
    write_merge_ticket,
    write_ticket,
)
from tower_tui.tickets.files.atomic_edit import create_file, edit
from tower_tui.tickets.importing import new_plan as new_plan_module
from tower_tui.tickets.importing.new_plan import prepare
from tower_tui.tickets.importing.read_plan import read_plan
from tower_tui.tickets.importing.source_plan import SourcePlan
from tower_tui.tickets.plan_reader import PlanReader
from tower_tui.tickets.store import TicketStore
from tower_tui.tickets.table.write import write_table

STATE = "## 🔢 編號追蹤\r\n\r\n| 類型 | 最大編號 |\r\n|---|---|\r\n| 工單 | T0010（備註） |\r\n| PLAN | 無 |\r\n"
BASE, HEAD = "1" * 40, "b" * 40


def new_plan(root, title, source, at):
    made = prepare(root, title, read_plan(source) if source else SourcePlan(()), at)
    made.write(root)
    return made


def project(root, *records, state=None):
    folder = root / "_ct-workorders"
    for name in records:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(b"---\nstatus: DONE\n---\n")
    folder.mkdir(exist_ok=True)
    if state:
        (folder / "_tower-state.md").write_bytes(state.encode())
    return TicketStore(root)


def state_of(root):
    return (root / "_ct-workorders" / "_tower-state.md").read_bytes().decode()


def start(root, tasks, title="Export 匯出"):
    (root / "tasks.md").write_bytes(tasks.encode("utf-8", "replace"))
    return new_plan(root, title, root / "tasks.md", AT)


def order_merge(store, root, origin="merge-1"):
    facts = {"mode": "conflict", "target": "main", "base": BASE, "head": HEAD, "scope": ["*", "src/a b.py"]}
    merged = store.find("T0001")
    return write_merge_ticket(store, "PLAN-001", merged, **facts, worktree=root / "it's", origin=origin, at=AT)


def test_a_new_ticket_reads_back_and_names_its_repository(tmp_path):
    (tmp_path / ".git").mkdir()
    store = project(tmp_path, "T0001-a.md")
    written = write_ticket(store, "PLAN-001", 'Add "CSV": 匯出', "做。", AT, ["T0001"], ["src/a.py"])
    record = store.find("T0002")
    assert written.path.name == "T0002-add-csv.md"
    assert (record.status, record.title, record.plan) == ("PENDING", 'Add "CSV": 匯出', "PLAN-001")
    assert (record.depends_on, record.affects_files, record.repo) == (("T0001",), ("src/a.py",), tmp_path.name)
    assert record.report.claimed_status is None


def test_numbers_go_on_from_the_state_files_count_past_any_in_use(tmp_path):
    store = project(tmp_path, "CP-T0011-a.md", "_archive/workorders/T0012-b.md", "T9002-side.md", state=STATE)
    (tmp_path / "_ct-workorders" / "_tower-config.yaml").write_bytes(b"project-prefix: LB\n")
    assert write_ticket(store, "PLAN-001", "甲", "", AT).id == "LB-T0013"
    assert state_of(tmp_path) == STATE.replace("T0010", "LB-T0013")


@pytest.mark.parametrize("line", ["| **工單最大編號** | T0041 |", "- 工單最大編號：T0041"])
def test_the_count_is_found_in_its_older_forms(tmp_path, line):
    assert write_ticket(project(tmp_path, state=line), "PLAN-001", "甲", "", AT).id == "T0042"
    assert state_of(tmp_path) == line.replace("41", "42")


def test_an_idea_plan_quotes_its_suggestion_and_is_written_once(tmp_path):
    store = project(tmp_path, "_archive/plans/PLAN-004-old.md", state=STATE)
    written = write_idea_plan(store, "T0001", "- 建議另開工單\n## 拆單總表", "d-1", AT)
    assert write_idea_plan(TicketStore(tmp_path), "T0001", "- 建議另開工單\n## 拆單總表", "d-1", AT) == written
    assert (store.find("PLAN-005").status, store.find("PLAN-005").title) == ("IDEA", "建議另開工單")
    assert "> - 建議另開工單\n> ## 拆單總表\n" in written.path.read_text(encoding="utf-8")
    assert write_idea_plan(store, "T0001", "另一件事", "d-10", AT).id == "PLAN-006"
    assert "| PLAN | PLAN-006 |" in state_of(tmp_path)


def test_a_merge_ticket_is_written_once_and_states_no_result(tmp_path):
    store = project(tmp_path, "T0001-a.md")
    written = order_merge(store, tmp_path)
    assert order_merge(TicketStore(tmp_path), tmp_path) == written
    assert written.path.name == "T0002-merge-T0001.md"
    record, text = store.find("T0002"), written.path.read_text(encoding="utf-8")
    assert (record.merges, record.plan, record.isolated) == ("T0001", "PLAN-001", False)
    assert record.affects_files == ("*", "src/a b.py")
    assert (record.report.acceptance, record.report.claimed_status) == ("", None)
    assert RecordText(text).key("integration_worktree") == str(tmp_path / "it's")
    assert f'base_main_sha: "{BASE}"' in text and f"git merge --no-ff {HEAD}" in text


def test_a_renewed_merge_ticket_has_the_new_base_and_the_steps_of_its_new_mode(tmp_path):
    store = project(tmp_path, "T0001-a.md")
    path, base = order_merge(store, tmp_path).path, "c" * 40
    why = Renew("T0002", 1, "", "小心", AT)
    changes = [edit(path, lambda text: renew_merge_ticket(text, 1, "port", base, HEAD, AT, why)) for _ in range(2)]
    assert changes == [True, False]
    text = path.read_text(encoding="utf-8")
    metadata, renewal = text.partition("## 任務指令")[0], text.partition("（Renew #1）")[2]
    assert BASE not in metadata and "merge_mode: port" in metadata and "③ 等價移植" in metadata
    assert "> 小心" in renewal and f"git switch -c ct-merge/T0001 {base}" in renewal and "git merge" not in renewal
    assert TicketStore(tmp_path).find("T0002").renew_count == 1


def test_a_list_becomes_a_plan_with_an_approved_table(tmp_path):
    made = start(tmp_path, "\ufeff# Shop\r\nKeep it small.\r\n- [x] Parse\r\n- [ ] T0001 後續 | 二\r\n  Use csv.\r\n")
    view = PlanReader(TicketStore(tmp_path), "PLAN-001").view()
    assert (view.missing, view.proposal, view.plan.title) == (None, None, "Export 匯出")
    assert [(row.ticket, row.depends_on) for row in view.rows] == [("T0001", ()), ("T0002", (1,))]
    assert [view.records[ticket.id].status for ticket in made.tickets] == ["DONE", "PENDING"]
    assert "> Use csv." in made.tickets[1].path.read_text(encoding="utf-8")
    assert "> Keep it small." in made.plan.path.read_text(encoding="utf-8")


def test_a_second_plan_takes_the_next_numbers_and_may_wait_for_the_first(tmp_path):
    project(tmp_path, state=STATE)
    start(tmp_path, "- a\n")
    made = start(tmp_path, "| 任務 | 依賴 | 檔案 |\n|-|-|-|\n| 甲 | 2 | a.py |\n| 乙 | T0011 | |\n")
    view = PlanReader(TicketStore(tmp_path), made.plan.id).view()
    assert [(row.ticket, row.depends_on) for row in view.rows] == [("T0012", (2,)), ("T0013", ("T0011",))]
    assert (view.records["T0012"].depends_on, view.records["T0012"].affects_files) == (("T0013",), ("a.py",))
    assert state_of(tmp_path) == STATE.replace("T0010", "T0013").replace("無", "PLAN-002")


def test_a_plan_may_start_with_no_tasks(tmp_path):
    made = new_plan(tmp_path, "匯出", None, AT)
    assert (made.plan.path.name, made.tickets) == ("PLAN-001-plan.md", [])
    assert TicketStore(tmp_path).find("PLAN-001").status == "PLANNED"


@pytest.mark.parametrize("tasks", ["\n\n- ~~a~~\n", "| Task | Needs |\n|-|-|\n| a | T0099 |\n"])
def test_a_list_that_cannot_be_read_writes_nothing(tmp_path, tasks):
    with pytest.raises(TowerError, match=r"tasks\.md, line 3"):
        start(tmp_path, tasks)
    assert not (tmp_path / "_ct-workorders").exists()


def test_a_failure_half_way_takes_back_what_was_written(tmp_path, monkeypatch):
    def create_until_full(path, text):
        if path.name.startswith("T0002"):
            raise TowerError("disk full")
        create_file(path, text)

    monkeypatch.setattr(new_plan_module, "create_file", create_until_full)
    with pytest.raises(TowerError, match="disk full"):
        start(tmp_path, "- a\n- b\n")
    assert not (tmp_path / "_ct-workorders").exists()


@given(said=words)
def test_no_words_forge_a_field_or_bind_a_placeholder(tmp_path_factory, said):
    root = tmp_path_factory.mktemp("project")
    plan = new_plan(root, f"題 {said}", None, AT).plan
    store = TicketStore(root)
    first, second = (write_ticket(store, plan.id, f"題 {said}", said, AT).id for _ in range(2))
    rows = [Row(1, said, None, ()), Row(2, f"{said} {second}", None, (1,)), Row(3, said, first, (1, 2))]
    edit(plan.path, lambda text: write_table(text, rows))
    view = PlanReader(TicketStore(root), plan.id).view()
    assert [(row.ticket, row.depends_on) for row in view.rows] == [(row.ticket, row.depends_on) for row in rows]
    record = view.records[first]
    assert (record.status, record.plan, record.depends_on, record.renew_count) == ("PENDING", plan.id, (), 0)
    assert (record.report.claimed_status, record.report.questions) == (None, ())
