import os
from pathlib import Path

import pytest

from tests.tickets.orders import Orders
from tower_tui.tickets.files import change_stamp


@pytest.fixture
def orders(tmp_path):
    return Orders(tmp_path)


@pytest.fixture
def opened(monkeypatch):
    """The names of the files that are read."""
    names = []
    read_bytes = change_stamp.read_bytes
    monkeypatch.setattr(change_stamp, "read_bytes", lambda path: names.append(path.name) or read_bytes(path))
    return names


def ids(records):
    return [record.id for record in records]


def test_records_are_the_named_files_of_the_hot_zone_and_the_archive(orders):
    orders.tickets("CP-T0002")
    orders.plan()
    for name in ("_archive/workorders/T0001-a.md", "reports/T0003-a.md", "AGENTS.md", "_T0004.md", "T0005-a.md.bak"):
        orders.ticket("T0001", name=name)
    store = orders.store()
    assert {record.id: record.archived for record in store.all()} == {
        "T0001": True,
        "CP-T0002": False,
        "PLAN-007": False,
    }
    assert store.ids() == {"T0001", "CP-T0002", "PLAN-007"} and store.hot_tickets() == {"CP-T0002"}
    assert ids(store.plans()) == ["PLAN-007"]
    assert store.exists("T0001") and not store.exists("T0002") and store.find("T0003") is None


def test_a_file_is_read_only_when_needed_and_again_only_when_changed(orders, opened):
    for path in (orders.ticket("T0001"), orders.ticket("T0002")):
        os.utime(path, (1e9, 1e9))
    store = orders.store()
    first = store.find("T0001")
    store.recheck(["T0001"])
    store.refresh()
    store.refresh([orders.folder / "draft.tmp", orders.folder / "_tower-state.md", Path("elsewhere")])
    assert store.find("T0001") is first and opened == ["T0001-work.md"]


def test_a_second_write_within_one_tick_is_noticed(orders, monkeypatch):
    monkeypatch.setattr(change_stamp, "_stamp", lambda facts: 1)
    orders.ticket("T0001", "PENDING")
    store = orders.store()
    assert store.find("T0001").status == "PENDING"
    orders.ticket("T0001", "BLOCKED")
    store.recheck(["T0001"])
    assert store.find("T0001").status == "BLOCKED"


@pytest.mark.parametrize("notice", ["recheck", "refresh", "watcher"])
def test_a_ticket_that_is_archived_is_still_done(orders, notice):
    old = orders.ticket("T0001", "DONE")
    store = orders.store()
    assert not store.find("T0001").archived
    (orders.folder / "_archive/workorders").mkdir(parents=True)
    old.rename(orders.folder / "_archive/workorders" / old.name)
    if notice == "recheck":
        store.recheck(["T0001"])
    else:
        store.refresh([old, orders.folder / "_archive"] if notice == "watcher" else None)
    assert (store.find("T0001").status, store.find("T0001").archived) == ("DONE", True)
    assert store.hot_tickets() == set()


def test_a_file_that_vanishes_or_is_half_written_raises_nothing(orders):
    gone, half = orders.ticket("T0001"), orders.ticket("T0002")
    store = orders.store()
    gone.unlink()
    half.write_bytes(half.read_bytes()[:12])
    assert store.find("T0001") is None and store.find("T0002").status == "INVALID"
    for ticket in ("T0001", "T0002"):
        store.refresh([orders.ticket(ticket)])
        assert store.find(ticket).status == "PENDING"


def test_a_file_over_the_limit_is_named_and_hides_no_other(orders):
    orders.write("T0001-big.md", b"x" * (2 * 1024 * 1024 + 1))
    orders.ticket("T0002", report="x" * 100_000 + "end")
    big, other = orders.store().all()
    assert "2 MiB" in big.problem and other.report.text.endswith("end\n")


def test_an_id_that_several_files_claim_is_invalid_and_names_them(orders):
    orders.ticket("T0001")
    orders.ticket("T0001", name="T0001-work - Copy.md")
    record = orders.store().find("T0001")
    assert record.status == "INVALID"
    assert all(name in f"{record.path} {record.problem}" for name in ("T0001-work.md", "T0001-work - Copy.md"))


def test_sub_ids_and_attached_reports_do_not_collide_with_their_ticket(orders):
    orders.ticket("T0001")
    orders.write("T0001-pre-check.md", "# T0001-pre\n- **狀態**：DONE\n")
    orders.write("T0001-review-report.md", "# Findings\n\0")
    store = orders.store()
    assert (store.find("T0001").status, store.find("T0001-pre").status) == ("PENDING", "DONE")
    assert sorted(ids(store.all())) == ["T0001", "T0001-pre"]


def test_a_ticket_whose_id_is_not_its_files_cannot_be_dispatched(orders):
    orders.ticket("T0001", id="T0002")
    (member,) = orders.store().members("PLAN-007")
    assert (member.id, member.status) == ("T0001", "INVALID") and "T0002" in member.problem


def test_members_come_in_id_order_and_follow_changes_without_a_second_scan(orders, opened):
    orders.tickets("T10000", "T0002", "CP-T0003")
    orders.ticket("T0004", project="PLAN-008", brief="See PLAN-007.")
    store = orders.store()
    assert ids(store.members("PLAN-007")) == ["T0002", "CP-T0003", "T10000"]
    opened.clear()
    store.refresh([orders.ticket("T0004"), orders.ticket("T0001"), orders.ticket("T0002", project="shop")])
    assert ids(store.members("PLAN-007")) == ["T0001", "CP-T0003", "T0004", "T10000"]
    assert sorted(opened) == ["T0001-work.md", "T0002-work.md", "T0004-work.md"]


def test_a_full_refresh_finds_a_ticket_that_has_joined_the_plan(orders):
    os.utime(orders.ticket("T0001", project="shop"), (1e9, 1e9))
    store = orders.store()
    assert store.members("PLAN-007") == []
    orders.ticket("T0001")
    store.refresh()
    assert ids(store.members("PLAN-007")) == ["T0001"]


def test_tickets_are_grouped_by_plan(orders):
    orders.plan()
    orders.tickets("T0002", "T0001")
    orders.ticket("T0003", project="shop")
    grouped = orders.store().tickets_by_plan()
    assert {plan: ids(tickets) for plan, tickets in grouped.items()} == {
        "PLAN-007": ["T0001", "T0002"],
        None: ["T0003"],
    }


def test_only_ids_outside_the_plan_are_suggestions(orders):
    orders.plan(research="T0090")
    orders.tickets("T0002")
    for ticket in ("T0003", "T0004", "T0090"):
        orders.ticket(ticket, project="shop")
    orders.ticket("T0001", "DONE", report="### 後續建議\n見 PLAN-007、T0001、T0002、T0003、T0090\n也看 T0004\n")
    store = orders.store()
    assert store.suggestions(store.find("T0001"), {"T0003"}, literal=False) == ("也看 T0004",)
