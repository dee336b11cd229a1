"""`format-2-plan-file/` is a spec-kit file as the second release left it, half run. It never changes.

T0002 has merged and its tick is uncommitted. T0003 is blocked, with work on its branch. T0004 and T0005 have not begun.
"""

import shutil
from pathlib import Path

from tests.stored.runs import install

STORED = Path(__file__).with_name("format-2-plan-file")


def test_it_is_finished_with_the_same_tickets_and_branches(office):
    office.git("init", "--initial-branch=main", "--template=")
    office.git("fetch", "--update-head-ok", str(STORED / "repo.bundle"), "refs/heads/*:refs/heads/*")
    office.git("reset", "--hard")
    install(office, STORED.name)
    shutil.copy(STORED / "tasks.md", office.root)
    office.answer(office.status()["decisions"][0], "A")

    office.run("--tick", "--extra-files", "flag", plan="tasks.md")
    assert office.launched() == ["T0003", "T0004", "T0005"] and len(list(office.orders.glob("[PT]*"))) == 6
    assert office.read("old-T0003.txt") and "[ ]" not in office.read("tasks.md")
