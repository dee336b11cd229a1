"""All records at one moment: the cache behind `list`, and the picker's counts."""

import pytest

from tests.tickets.orders import Orders, table
from tower_tui.model.plan_view import ClueKind
from tower_tui.tickets import overview
from tower_tui.tickets.files import change_stamp, summary_cache
from tower_tui.tickets.overview import Overview, progress_by_plan


@pytest.fixture
def cache(tmp_path_factory, monkeypatch):
    file = tmp_path_factory.mktemp("cache") / "records.json"
    monkeypatch.setattr(summary_cache, "_file", lambda _: file)
    monkeypatch.setattr(overview, "_FEWEST_WORTH_A_CACHE", 1)
    return file


@pytest.fixture
def orders(tmp_path):
    return Orders(tmp_path)


def listed(orders):
    records = Overview(orders.root)
    found = {record.id: (record, records.suggested_by(record, literal=False)) for record in records.all()}
    records.save()
    return found


def test_a_repeated_call_parses_only_what_has_changed(orders, cache, monkeypatch):
    orders.tickets("T0001", "T0002")
    first, parsed, parse = listed(orders), [], change_stamp.read_record
    monkeypatch.setattr(change_stamp, "read_record", lambda path, *a, **k: parsed.append(path) or parse(path, *a, **k))
    assert listed(orders) == first and parsed == []
    orders.ticket("T0002", "DONE")
    assert listed(orders)["T0002"][0].status == "DONE" and set(parsed) == {"_ct-workorders/T0002-work.md"}


def test_a_cached_suggestion_follows_the_record_that_it_names(orders, cache):
    orders.ticket("T0001", "DONE", report="見 T0777\n")
    assert listed(orders)["T0001"][1] == ["見 T0777"]
    orders.ticket("T0777")
    assert listed(orders)["T0001"][1] == []


@pytest.mark.parametrize("damage", ['[["0.0"], {}]', '[["0.1', "null"])
def test_a_damaged_cache_is_built_anew(orders, cache, damage):
    orders.tickets("T0001")
    cache.write_text(damage)
    assert list(listed(orders)) == ["T0001"] and cache.read_text() != damage


def test_the_picker_counts_the_rows_of_the_table_or_of_the_proposal(orders, cache):
    orders.approved(("T0001 a", "—"), ("no ticket yet", "1"))
    orders.plan("## 拆解\n\n" + table("| T0003 | c |", header="| 工單 | 主題 |"), plan="PLAN-008")
    orders.plan(plan="PLAN-009")
    orders.ticket("T0001", "DONE")
    orders.ticket("T0002", "DONE")
    orders.ticket("T0003", "DONE", project="null")
    counts = progress_by_plan(orders.root, may_write=False)
    assert counts == {"PLAN-007": (1, 2), "PLAN-008": (1, 1), "PLAN-009": (0, 0)} and not cache.exists()


def test_tickets_that_only_mention_a_plan_are_offered_as_hints(orders):
    orders.plan()
    orders.ticket("T0001", project="null", brief="After PLAN-007, perhaps.")
    orders.ticket("T0002", project="null", title="Second part of PLAN-007")
    orders.ticket("T0003", project="null", brief="PLAN-0071 is another.")
    rows = orders.view().proposal
    hints = [(row.ticket, clue.kind, clue.ticket) for row in rows for clue in row.clues]
    assert hints == [(None, ClueKind.HINT, "T0002"), (None, ClueKind.HINT, "T0001")]
