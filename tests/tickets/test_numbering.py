import pytest
from hypothesis import given

from tests.tickets.awkward_text import documents, lost_lines
from tests.tickets.orders import Orders
from tower_tui.model.ids import Kind
from tower_tui.tickets.control_tower.numbering import free_ids, record_use
from tower_tui.tickets.files.read import STATE_FILE


@pytest.fixture
def orders(tmp_path):
    return Orders(tmp_path)


@pytest.mark.parametrize(
    ("form", "highest"),
    [
        ("## 編號追蹤\n| 工單 | {} |\n", "t0040"),
        ("## 编号追踪\r\n｜工单｜{}｜\r\n", "Ｔ００４０"),
        ("-\xa0**工單最大編號**：`{}`（下一張加一）", "T0040"),
    ],
)
def test_the_count_is_read_and_raised_as_people_type_it(orders, form, highest):
    state = orders.write(STATE_FILE, form.format(highest))
    assert next(free_ids(orders.root, Kind.TICKET, ["T0002"])) == "T0041"
    record_use(orders.root, "T0041")
    assert state.read_bytes().decode() == form.format("T0041")


@given(documents)
def test_raising_the_count_changes_only_its_own_line(orders, rest):
    before = f"## 編號追蹤\n| 工單 | T0040 |\n{rest}"
    state = orders.write(STATE_FILE, before)
    record_use(orders.root, "T0050")
    assert lost_lines(before, state.read_bytes().decode()) == ["| 工單 | T0040 |\n"]
    assert next(free_ids(orders.root, Kind.TICKET, [])) == "T0051"
