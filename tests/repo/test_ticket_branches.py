import subprocess

import pytest

from tower_tui.model.ids import Kind
from tower_tui.repo.ticket_branches import TicketBranches, branches_of
from tower_tui.tickets.control_tower.numbering import free_ids, record_use


@pytest.fixture
def top(tmp_path):
    for words in (["init", "-q"], ["-c", "user.name=t", "-c", "user.email=t@t", "commit", "-qm.", "--allow-empty"]):
        subprocess.run(["git", *words], cwd=tmp_path, check=True)
    return tmp_path


def test_the_first_project_to_use_an_id_keeps_the_plain_name(top):
    assert TicketBranches(top / "web", top / ".git").claim("T0001") == "T0001"
    name = TicketBranches(top / "api", top / ".git").claim("T0001")
    web, api = (TicketBranches(top / folder, top / ".git") for folder in ("web", "api"))
    assert name.startswith("T0001-")
    assert (web.work("T0001"), api.work("T0001"), api.work("T0002")) == ("ct/T0001", f"ct/{name}", "ct/T0002")
    assert [api.ticket_named(each) for each in (name, "T0001")] == ["T0001", None]
    assert [web.ticket_named(each) for each in (name, "T0001")] == [None, "T0001"]


def test_a_new_ticket_does_not_take_over_a_branch_that_was_there_before_it(top):
    for ticket in ("T0001", "T0002"):
        subprocess.run(["git", "branch", f"ct/{ticket}"], cwd=top, check=True)
    branches_of(top).begin(["T0002", "T0003"])
    branches = TicketBranches(top, top / ".git")
    assert [branches.name(ticket) == ticket for ticket in ("T0001", "T0002", "T0003")] == [True, False, True]


def test_a_number_is_not_given_out_again_once_its_file_is_gone(top):
    record_use(top, "PLAN-002", "T0007", "T0003", "D012")
    assert [next(free_ids(top, kind, [])) for kind in (Kind.PLAN, Kind.TICKET)] == ["PLAN-003", "T0008"]
