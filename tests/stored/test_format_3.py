"""`format-3/` is the run that `python -m tests.stored` plays. Every later release has to open it."""

import pytest

from tests.stored import pins
from tests.stored.runs import install

pytestmark = pytest.mark.skipif(not (pins.HERE / "format-3").exists(), reason="format 3 has not been pinned yet")


def test_the_stored_run_goes_on_where_it_was(office):
    install(office, "format-3")
    decisions = {decision["ticket"]: decision for decision in office.status()["decisions"]}
    assert (decisions["T0001"]["kind"], decisions["T0002"]["reason"]) == ("assumption", "worker-lost")

    office.answer(decisions["T0001"], "A")
    office.answer(decisions["T0002"], "D")
    tower = office.run(plan=None, mode=None)
    assert tower.tells("overruled", ticket="T0001") and tower.tells("skipped", ticket="T0003")
    assert sorted(office.launched()) == ["T0001", "T0002", "T0004"]
