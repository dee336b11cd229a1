import pytest

from tests.tickets.orders import Orders, table
from tower_tui.errors import TowerError
from tower_tui.tickets.plan_reader import PlanReader


@pytest.fixture
def orders(tmp_path):
    made = Orders(tmp_path)
    made.tickets("T0001", "T0002")
    made.approved(("T0001 甲", "—"), ("T0002 乙", "1"))
    return made


@pytest.fixture
def store(orders):
    return orders.store()


@pytest.fixture
def reader(store):
    made = PlanReader(store, "PLAN-007")
    made.view()
    return made


@pytest.mark.parametrize("typed", ["PLAN-007", "plan-7", "7", "007"])
def test_a_plan_may_be_named_loosely(store, typed):
    assert PlanReader(store, typed).plan_id == "PLAN-007"


def test_an_unknown_or_ambiguous_plan_is_an_error_that_names_the_plans(orders):
    with pytest.raises(TowerError, match=r"PLAN-009.*PLAN-007"):
        PlanReader(orders.store(), "PLAN-009")
    orders.plan(plan="PLAN-07")
    with pytest.raises(TowerError, match="PLAN-007 or PLAN-07"):
        PlanReader(orders.store(), "7")


def test_the_view_is_the_same_object_until_something_in_it_changes(orders, store, reader):
    first = reader.view()
    store.refresh([orders.write("BUG-001-slow.md", "- **狀態**：OPEN")])
    store.recheck(["T0001", "PLAN-007"])
    assert reader.view() is first
    store.refresh([orders.ticket("T0001", "DONE", title="Renamed")])
    assert reader.view().records["T0001"].status == "DONE" and reader.view().rows is first.rows


def test_an_edited_table_and_a_new_ticket_show_at_once(orders, store, reader):
    store.refresh([orders.approved(("T0001 甲", "—"), ("T0003 丙", "1"))])
    assert reader.view().rows[1].ticket is None
    store.refresh([orders.ticket("T0003")])
    assert reader.view().rows[1].ticket == "T0003"


def test_a_sound_table_reads_no_other_ticket_until_its_end(orders, monkeypatch):
    orders.ticket("T0003")
    orders.ticket("T0004", merges="[T0001]")
    orders.research("### 拆單建議摘要\n" + table(("甲", "—")))
    store = orders.store()
    reader = PlanReader(store, "PLAN-007")
    with monkeypatch.context() as patch:
        patch.setattr(store, "related", lambda plan: pytest.fail("every ticket was read"))
        assert reader.view().unlisted == ()
    store.refresh([orders.ticket("T0001", "FIXED"), orders.ticket("T0002", "ABANDONED")])
    assert [ticket.id for ticket in reader.view().unlisted] == ["T0003"]


def test_suggestions_are_given_for_followed_tickets_with_a_final_status(orders, store, reader):
    report = "### 遭遇問題\n建議另開工單處理快取\n"
    tickets = {"T0001": "DONE", "T0002": "IN_PROGRESS", "T0009": "FAILED"}
    store.refresh([orders.ticket(ticket, status, report=report) for ticket, status in tickets.items()])
    assert reader.view().suggestions == {}
    view = reader.view(set(tickets))
    assert view.suggestions == dict.fromkeys(["T0001", "T0009"], ("建議另開工單處理快取",)) and "T0009" in view.records


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"\xff")])
def test_a_plan_that_is_lost_during_a_run_is_a_table_problem_until_it_is_back(orders, store, reader, damage):
    path = orders.folder / "PLAN-007-shop.md"
    content = path.read_bytes()
    damage(path)
    store.refresh([path])
    view = reader.view({"T0001"})
    assert (view.missing, view.proposal) == ("bad-table", None)
    assert path.name in view.detail and "T0001" in view.records
    store.refresh([orders.write(path.name, content)])
    assert len(reader.view().rows) == 2


def test_a_half_written_plan_never_lets_the_research_table_through(orders):
    orders.research("### 拆單建議摘要\n" + table(("T0002 乙", "—")))
    reader = PlanReader(orders.store(), "PLAN-007")
    orders.write("PLAN-007-shop.md", "")
    assert (reader.view().rows, reader.view().missing) == ((), "bad-table")
