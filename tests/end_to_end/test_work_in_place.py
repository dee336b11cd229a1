"""Workers that share the operator's checkout, and leave its branch."""

import pytest

from tests.end_to_end.office import python

# No double quotes: a command line on Windows cannot hold them inside a word.
WORKER = """
import os, subprocess, sys
ticket, git = os.environ['TOWER_TICKET'], lambda *words: subprocess.run(['git', *words], check=True)
strays = ticket == 'T0001'
strays and git('switch', *{away!r})
open(ticket + '.txt', 'w').close()
git('add', ticket + '.txt')
git('commit', '-m', ticket)
strays and git('switch', 'main')
strays and {merges} and git('merge', 'side')
subprocess.run(['tower-tui', 'finish', 'done'])
"""


def straying(office, away, merges=False):
    office.plan("—", "1")
    office.put_under_git()
    office.worker_cmd = python(WORKER.format(away=away, merges=merges))


@pytest.mark.parametrize("away", [["-c", "side"], ["--detach"]])
def test_commits_that_were_left_behind_hold_the_dependants_until_they_are_moved(office, away):
    straying(office, away)
    decision = office.start("--exit-on-pause").ends(3).tells("decision", reason="work-elsewhere")
    commit = office.git("rev-parse", "HEAD@{1}")
    assert commit[:12] in decision["text"] and not (office.root / "T0002.txt").exists()
    office.git("cherry-pick", commit)
    office.answer(decision, "A")
    office.run()
    assert (office.root / "T0002.txt").exists()


def test_a_side_branch_that_the_worker_merged_is_no_alarm(office):
    straying(office, ["-c", "side"], merges=True)
    office.run()
    assert (office.root / "T0002.txt").exists()
