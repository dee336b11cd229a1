from types import SimpleNamespace

import pytest
from rich.cells import cell_len

from tower_tui.cli.plan_reading import side_by_side
from tower_tui.tickets.importing.readings import Reading
from tower_tui.wording import Language


@pytest.mark.parametrize("language", Language)
def test_readings_fit_the_terminal_and_say_where_a_title_is_cut(language):
    titles = {"todo": "Rename the private helpers", "headings": "匯出統計資料" * 9, "table": ""}
    readings = [Reading(name, [(SimpleNamespace(number=9), title)]) for name, title in titles.items()]
    lines = side_by_side(readings, language, 79)
    assert max(map(cell_len, lines)) <= 79
    assert "[2]" in lines[0] and "L10" in lines[2]
    assert "helpers" in lines[3] and lines[3].count("…") == 1
