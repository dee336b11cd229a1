from tests.tickets.test_overview import cache, orders  # noqa: F401
from tower_tui.tickets import first_reading
from tower_tui.tickets.overview import Overview


def test_reading_on_several_cores_gives_the_same_as_reading_one_by_one(orders, cache, monkeypatch):  # noqa: F811
    monkeypatch.setattr(first_reading, "_FILES_WORTH_A_PROCESS", 1)
    monkeypatch.setattr(first_reading.os, "cpu_count", lambda: 2)
    for number, report in enumerate(["### 後續建議\n- 建議另開工單處理快取\n", "### 後續建議\n- 見 T0900\n", ""], 1):
        text = f"---\nid: T000{number}\nstatus: DONE\n---\n# Tea\n\n## 回報區\n{report}"
        (orders.root / f"_ct-workorders/T000{number}-tea.md").write_text(text, encoding="utf-8")

    def listed(overview):
        return [(record, overview.suggested_by(record, False)) for record in overview.all()]

    at_once = listed(Overview(orders.root, literal=False))
    assert at_once == listed(Overview(orders.root))
    assert [bool(suggested) for _, suggested in at_once] == [True, True, False]
