"""Tasks that are a person's or are set aside, and those that a worker hands back."""

import pytest

from tests.tickets.importing.reading import read, states
from tower_tui.engine.plan_files.import_file import import_file
from tower_tui.engine.plan_files.ticks import plan_file_of
from tower_tui.errors import TowerError
from tower_tui.model.records import TicketLanguage
from tower_tui.tickets.control_tower.edit_status import set_status
from tower_tui.tickets.files.atomic_edit import edit
from tower_tui.tickets.importing import checklist
from tower_tui.tickets.importing.link import Link
from tower_tui.tickets.importing.new_plan import prepare
from tower_tui.tickets.store import TicketStore

PERSONS = [
    "Deploy to production",
    "Build and deploy to staging",
    "Publish the package to PyPI",
    "Tag release v1.2.0",
    "Push the branch",
    "Open a pull request",
    "Run the migration on production",
    "Get sign-off from legal",
    "Manually try the buttons",
    "Manual testing of the error pages",
    "Test the camera on a real iPhone",
    "[manual] Rotate the keys",
    "部署到正式環境",
    "发布新版本",
    "手動測試登入流程",
    "在真机上测试",
]
WORK = [
    "Write the deploy script",
    "Deploy script should retry",
    "Add a manual override switch",
    "Document how to publish a release",
    "Publish an OrderCreated event to the queue",
    "Push notifications for new orders",
    "Push changes to connected clients",
    "Release the lock on error",
    "Create a pull request template",
    "Create PR summary component",
    "Test that a user can manually refresh",
    "Get API key from the environment",
    "Notify the user when the export ends",
    "Register the routes",
    "撰寫部署腳本",
    "新增手動同步按鈕",
    "部署文件要加上環境變數",
    "發布訂閱模組加上重試",
]


@pytest.mark.parametrize("title", PERSONS + WORK)
def test_doing_it_is_a_persons_and_writing_code_about_it_is_not(title):
    assert read(f"- [ ] {title}\n").tasks[0].for_person == (title in PERSONS)


@pytest.mark.parametrize(
    ("heading", "state"),
    [
        ("## Rejected ideas", "set aside"),
        ("## 7. Future enhancements (post-MVP)", "set aside"),
        ("**Nice to have:**", "set aside"),
        ("## 未來規劃", "set aside"),
        ("## Manual verification", "for a person"),
        ("## Future-proof the API", "run"),
        ("## Rejected payments", "run"),
    ],
)
def test_a_heading_may_set_its_tasks_aside(heading, state):
    assert states(read(f"# Future work\n- [ ] Buy\n\n{heading}\n- [ ] Boil\n", "TODO.md")) == {"1": "run", "2": state}


def test_the_checklist_has_the_plans_own_and_those_handed_back(tmp_path):
    made = prepare(tmp_path, "Tea", read("- [ ] T001 Buy\n- [ ] T002 Taste\n- [ ] T003 Deploy it\n"), 0, "auto")
    made.write(tmp_path)
    path = made.tickets[0].path
    with pytest.raises(TowerError, match="T001, T002"):
        checklist.hand_back(path.read_text(encoding="utf-8"), ["T0021: no tongue"])
    path.write_text(checklist.hand_back(path.read_text(encoding="utf-8"), ["t002: no | tongue"]), encoding="utf-8")
    store = TicketStore(tmp_path)
    assert checklist.for_person(tmp_path, store.find("PLAN-001"), store.members("PLAN-001")) == [
        ("T002", "Taste", "no | tongue", "T0001"),
        ("T003", "Deploy it", "", None),
    ]
    assert checklist.tasks_of(tmp_path, store.find("T0001")) == [("T001", "Buy", False), ("T002", "Taste", True)]


def test_a_handed_back_task_and_its_parent_stay_unticked_and_it_is_not_run_again(tmp_path):
    text = "- [ ] 1. Tea\n  - [ ] 1.1 Buy\n  - [ ] 1.2 Taste\n"
    (tmp_path / "tasks.md").write_text(text, encoding="utf-8")
    plan, ticket = import_file(tmp_path, Link("tasks.md"), TicketLanguage.ENGLISH).records
    edit(ticket.path, lambda old: set_status(checklist.hand_back(old, ["1.2: no tongue"]), "DONE", 0))
    plan_file_of(TicketStore(tmp_path), plan.id).tick([ticket.id])
    assert (tmp_path / "tasks.md").read_text(encoding="utf-8") == text.replace("[ ] 1.1", "[x] 1.1")
    assert not import_file(tmp_path, Link("tasks.md"), TicketLanguage.ENGLISH).new
