"""`format-1/` is a run as the first release stored it. It never changes: every later release has to open it.

The operator had stopped the run, renewed T0002 and left T0003's suggestion open. T0004's worker ended after the tower
had quit, so its report is still in the inbox.
"""

import shutil
from pathlib import Path

from tests.stored.shapes import stored_names

STORED = Path(__file__).with_name("format-1")


def test_the_stored_run_goes_on_where_it_was(office):
    shutil.copytree(STORED / "_ct-workorders", office.orders, dirs_exist_ok=True)
    shutil.copytree(STORED / "dot-tower", office.root / ".tower")
    status = office.status()
    assert (status["plan"], status["mode"], status["state"], status["inbox"]) == ("PLAN-001", "yolo", "stopped", 1)
    assert (status["counters"]["dispatched"], status["counters"]["interrupts"]) == (4, 1)
    [suggestion] = status["decisions"]
    assert (suggestion["kind"], suggestion["ticket"]) == ("C", "T0003")

    office.answer(suggestion, "C")
    office.do("resume")
    tower = office.run(plan=None, mode=None)
    assert tower.tells("taken_in", ticket="T0004")["cue"] == "report"
    assert "started with --webhook" in tower.tells("error")["text"]
    assert office.launched() == ["T0002", "T0005"]
    assert "Steep it longer" in office.read("_ct-workorders/T0002-brew.md")
    assert "派發 6" in office.history() and "[派發]" not in office.history()


def test_no_stored_name_has_gone_and_no_old_value_lacks_a_field():
    then, now = set((STORED / "names.txt").read_text(encoding="utf-8").splitlines()), stored_names()
    assert {name.rstrip("!") for name in then} <= {name.rstrip("!") for name in now}
    old_classes = {name.partition(".")[0] for name in then}
    assert {name for name in now if name.endswith("!") and name.partition(".")[0] in old_classes} <= then
