"""What the operator and the workers do to the target, and what the tower makes of it."""

from tests.end_to_end.office import python
from tests.end_to_end.test_merges import PASSES, held_before_its_end, isolated

FAILS_IF_BROKEN = python("import glob, sys; sys.exit(' '.join(glob.glob('broken*')) or None)")


def test_a_broken_commit_on_the_target_is_named_and_its_mending_lets_the_run_go_on(office):
    isolated(office, "—", "1")
    tower = held_before_its_end(office, "--verify-cmd", FAILS_IF_BROKEN)
    office.commit("broken.txt", "")
    office.cue("go")
    alarm = tower.asks("target", "not-green")
    assert "Change broken.txt" in alarm["text"] and "running then: T0001" in alarm["text"]
    office.git("rm", "broken.txt")
    office.git("commit", "-m", "Mend it")
    tower.ends()
    assert tower.decisions() == ["target", "close-plan"] and office.launched() == ["T0001", "T0002"]


def test_a_merge_that_the_operator_reverted_is_put_back_before_its_dependant_starts(office):
    isolated(office, "—", "1")
    tower = held_before_its_end(office)
    office.do("pause")
    office.cue("go")
    office.git("revert", "--no-edit", "-m", "1", tower.tells("merged")["commit"])
    office.do("resume")
    office.answer(tower.asks("target", "merge-gone", ticket="T0001"), "A")
    tower.ends()
    assert office.git("show", "ct/T0002:T0001.txt") == "attempt 1" and office.launched() == ["T0001", "T0002"]


def test_an_undo_with_no_comment_reverts_the_dependants_too_and_waits(office):
    isolated(office, "—", "1")
    office.run("--verify-cmd", PASSES)
    office.do("undo", "T0001", "--yes")
    tower = office.run_to_pause("--verify-cmd", PASSES)
    assert office.read("T0001.txt") == "at first\n" and not (office.root / "T0002.txt").exists()
    assert len(office.launched()) == 2
    office.answer(tower.asks("undo", "undone"), "A", "--text", "Stronger")
    office.run("--verify-cmd", PASSES)
    assert office.read("T0002.txt") == "attempt 2\n" and "Stronger" in office.file("T0001").read()


def test_a_batch_lands_the_innocent_on_a_new_branch_and_asks_about_the_culprit(office):
    isolated(office, "—", "—", "—")
    office.ticket("T0002", isolation="worktree", affects_files="[broken.txt]")
    main = office.git("rev-parse", "main")
    assert "cannot be the name" in office.refuses(*office.run_words("--branch", "a..b"))
    for ticket in ("T0001", "T0002", "T0003"):
        office.cast(ticket, before_end="go", writes={"broken.txt": ""} if ticket == "T0002" else None)
    flags = ("--parallel", "3", "--merge-batch", "3", "--unattended", "--verify-cmd", FAILS_IF_BROKEN)
    tower = office.start(*flags, "--branch", "night")
    tower.tells("dispatched", nth=3)
    office.do("stop")
    tower.tells("interrupted")
    office.cue("go")
    tower.tells("taken_in", nth=3)
    office.do("resume")
    assert tower.asks("E", "not-green")["ticket"] == "T0002" and tower.tells("merged", nth=2)["target"] == "night"
    assert tower.decisions() == ["E"] and office.git("rev-parse", "main") == main
    assert office.git("log", "--first-parent", "--format=%H", "night", "--", "broken.txt") == ""


def test_a_worker_that_reverts_a_merged_ticket_is_noticed(office):
    office.plan("—", "1", "1, 2", isolation="worktree", affects_files="[T0001.txt]")
    office.put_under_git()
    office.worker_cmd = python(
        "import os, subprocess; run = subprocess.run; first = os.environ['TOWER_TICKET'] == 'T0001'; "
        "open('T0001.txt', 'a').close(); run(['git', 'add', '.']); "
        "run(['git', 'commit', '-m', 'Add'] if first else ['git', 'revert', '--no-edit', 'ct/T0001']); "
        "run(['tower-tui', 'finish', 'done'])"
    )
    tower = office.start("--exit-on-pause").ends(3)
    assert tower.tells("decision", reason="merge-gone")["ticket"] == "T0001"
    assert not tower.all("dispatched", ticket="T0003")
