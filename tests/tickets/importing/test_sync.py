import pytest

from tower_tui.engine.plan_files.import_file import import_file
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.model.policy import Policy
from tower_tui.model.records import TicketLanguage
from tower_tui.model.state import Attempt, Job, State
from tower_tui.tickets.control_tower.edit_field import remove_field
from tower_tui.tickets.importing.goal import BadDraft, draft_plan
from tower_tui.tickets.importing.link import Link
from tower_tui.tickets.importing.record_texts import RecordTexts
from tower_tui.tickets.plan_reader import PlanReader
from tower_tui.tickets.store import TicketStore


def take(root, text, started=(), group=None):
    """Imports the text, and returns the tickets that changed."""
    (root / "tasks.md").write_text(text, encoding="utf-8")
    if started:
        TowerPaths(root).make()
        jobs = {ticket: Job(ticket, attempts=(Attempt(ticket, "process", 0),)) for ticket in started}
        with Journal.for_writing(TowerPaths(root).journal) as journal:
            journal.record(None, State("PLAN-001", "salt", jobs=jobs), [], set(), Policy())
    return sorted(import_file(root, Link("tasks.md", group=group or "task"), TicketLanguage.ENGLISH).changed)


def rows(root):
    view = PlanReader(TicketStore(root), "PLAN-001").view()
    return [(row.title, view.records[row.ticket].status, row.depends_on) for row in view.rows]


def path_of(root, ticket):
    return next(root.glob(f"_ct-workorders/{ticket}-*"))


def test_the_same_file_changes_nothing(tmp_path):
    text = '- [x] Oil: "chain"\n- [ ] Pump | tyres\n- [ ] Pump | tyres\n'
    assert take(tmp_path, text) == ["T0001", "T0002", "T0003"]
    before = {path: path.read_bytes() for path in tmp_path.glob("_ct-workorders/*")}
    assert take(tmp_path, text) == []
    assert {path: path.read_bytes() for path in tmp_path.glob("_ct-workorders/*")} == before


def test_added_ticked_reopened_and_removed_tasks_are_taken_in(tmp_path):
    take(tmp_path, "- [x] Oil\n- [ ] Pump\n- [ ] Wash\n- [ ] Paint\n")
    take(tmp_path, "- [ ] Oil\n- [ ] Bell\n- [x] Pump\n- [ ] Paint\n")
    assert rows(tmp_path) == [
        ("T0001 Oil", "PENDING", ()),
        ("T0005 Bell", "PENDING", (1,)),
        ("T0002 Pump", "DONE", (2,)),
        ("T0004 Paint", "PENDING", (2, 3)),
    ]
    assert TicketStore(tmp_path).find("T0003").status == "ABANDONED"


def test_a_started_ticket_follows_its_task_and_is_not_edited(tmp_path):
    take(tmp_path, "### Task 1: Oil the chain\n### Task 2: Pump the tyres\n")
    text = "### Task 1: Buy oil\n### Task 2: Oil the chain\n### Task 3: Pump the tyres\nHard.\n"
    assert take(tmp_path, text, started=["T0001", "T0002"]) == ["T0003"]
    assert [title for title, *_ in rows(tmp_path)] == ["T0003 Buy oil", "T0001 Oil the chain", "T0002 Pump the tyres"]


def test_a_new_plan_under_the_old_ids_gets_new_tickets(tmp_path):
    take(tmp_path, "### Task 1: Oil the chain\n")
    assert take(tmp_path, "### Task 1: Build a shed\n", started=["T0001"]) == ["T0002"]


def test_the_operators_edits_stay_until_the_task_itself_changes(tmp_path):
    take(tmp_path, "- Oil\n- Pump\n")
    ticket = path_of(tmp_path, "T0002")
    ticket.write_text(ticket.read_text(encoding="utf-8").replace("> Pump", "> Pump gently"), encoding="utf-8")
    take(tmp_path, "- Oil\n- Bell\n- Pump\n")
    assert "gently" in ticket.read_text(encoding="utf-8")
    take(tmp_path, "- Oil\n- Bell\n- Pump\n  To five bar.\n")
    assert "five bar" in ticket.read_text(encoding="utf-8")


def test_a_task_added_to_a_started_group_gets_a_ticket_of_its_own(tmp_path):
    take(tmp_path, "## Care\n- Oil\n- Pump\n## Looks\n- Wash\n- Paint\n", group="heading")
    take(tmp_path, "## Care\n- Oil\n- Bell\n- Pump\n## Looks\n- Wash\n- Paint\n", ["T0001"], "heading")
    assert [(title, needs) for title, _, needs in rows(tmp_path)] == [
        ("T0001 Care", ()),
        ("T0003 Bell", (1,)),
        ("T0002 Looks", (1,)),
    ]


def test_a_missing_ticket_is_made_again_only_if_it_never_started(tmp_path):
    take(tmp_path, "- Oil\n- Pump\n")
    path_of(tmp_path, "T0002").unlink()
    assert take(tmp_path, "- Oil\n- Pump\n") == ["T0002"]
    path_of(tmp_path, "T0002").unlink()
    with pytest.raises(TowerError, match="Row 2"):
        take(tmp_path, "- Oil\n- Pump\n", started=["T0002"])


def test_a_bad_draft_is_sent_back_once_with_its_problem():
    prompts, answers = [], ["### Task 1: a\nDepends on: 5\n", "Here:\n```markdown\n### Task 1: a\n```\n"]
    plan = draft_plan("Hire bikes", lambda prompt: prompts.append(prompt) or answers.pop(0))
    assert [task.title for task in plan.tasks] == ["a"] and "Hire bikes" in plan.background
    assert "the dependency `5`" in prompts[1] and "Depends on: 5" in prompts[1]
    with pytest.raises(BadDraft, match="no task found"):
        draft_plan("Hire bikes", lambda _: "I cannot say.")


def test_a_grouped_ticket_of_format_2_keeps_its_hand_edits_and_does_not_declare_what_it_mentions(tmp_path, monkeypatch):
    text = "## Phase 1: Wheels\n- [ ] T001 Pump\n- [ ] T002 Leave `ci/run.yml` alone\n"
    with monkeypatch.context() as earlier:
        earlier.setattr(RecordTexts, "instructions", RecordTexts.instructions_of_format_2)
        take(tmp_path, text, group="heading")
    ticket = path_of(tmp_path, "T0001")
    old = remove_field(remove_field(ticket.read_text(encoding="utf-8"), "tower_task_digests"), "mentioned_files")
    ticket.write_text(old.replace("in order:", "in order, and Pump hard:"), encoding="utf-8")
    take(tmp_path, text, group="heading")
    assert "Pump hard" in ticket.read_text(encoding="utf-8")
    assert TicketStore(tmp_path).find("T0001").mentioned_files == ("ci/run.yml",)


def test_a_plan_with_nothing_for_a_worker_says_so_and_writes_nothing(tmp_path):
    with pytest.raises(TowerError, match=r"nothing for a worker to do.*for a person.*Release"):
        take(tmp_path, "- [ ] Release\n")
    assert not list(tmp_path.glob("_ct-workorders/*.md"))
    assert take(tmp_path, "- [ ] Oil\n- [ ] Release\n") == ["T0001"]
