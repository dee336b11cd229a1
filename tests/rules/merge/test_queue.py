"""Batches, extra files, and a target that other hands move."""

from dataclasses import replace

from tests.rules.rig import BASE, HEAD, MERGED, Rig, apart, ticket
from tests.rules.test_merges import GREEN, SOUND, delegate, pending
from tower_tui.model import events as ev
from tower_tui.model import merge_effects as fx
from tower_tui.model.git_facts import (
    Batch,
    BranchFacts,
    Candidate,
    Conflicted,
    Landed,
    Outdated,
    Replayed,
    RepoFacts,
    TargetMove,
    TargetProof,
    TicketCandidate,
)
from tower_tui.model.suite import KnownFailures
from tower_tui.rules.dispatch.readiness import row_statuses

MOVED = "30fe" * 10


def look(rig, tip=None, branch="main"):
    rig.world = replace(rig.world, repo=RepoFacts(branch, {"main": tip} if tip else {}))
    rig.send()


def isolated_chain(**policy):
    rig = Rig(ticket("T0001", isolated=True), ticket("T0002", (1,), isolated=True), verifies=True, **policy)
    look(rig, BASE)
    return rig


def land(rig, name="T0001", **candidate):
    rig.finish(name)
    rig.build(name, verified=True, **candidate)
    look(rig, MERGED)
    rig.succeed(fx.FastForward, Landed(MERGED))
    rig.succeed(fx.RemoveWorktree)


def move_target(rig, **proof):
    look(rig, MOVED)
    rig.succeed(fx.SurveyTarget, TargetMove(changes_product=True))
    rig.succeed(fx.ProveTarget, TargetProof(**proof))


def places(rig):
    world = replace(rig.world, view=replace(rig.view, records=rig.records))
    return [status.place for status in row_statuses(rig.state, world)]


def test_a_move_that_git_fails_to_look_at_is_asked_about_even_after_the_plan_is_complete():
    rig = Rig(ticket("T0001", isolated=True), verifies=True)
    look(rig, BASE)
    land(rig)
    assert rig.state.run.complete
    look(rig, MOVED)
    rig.succeed(fx.SurveyTarget, TargetMove(changes_product=True))
    rig.send(ev.Failed(rig.pending.pop().id, "bad object"))
    assert "bad object" in rig.decision("target").text
    rig.answer("target", "A")
    rig.succeed(fx.ProveTarget, TargetProof(gone=("T0001",)))
    assert "target merge-gone" in rig.open


def test_green_extra_files_are_listed_with_the_changed_tests():
    rig = isolated_chain(flags_extra_files=True)
    land(rig, changed=("CHANGELOG.md", "tests/a.py", "src/T0001.py"), altered=("tests/a.py", "src/T0001.py"))
    assert rig.told("merged", "extra_files") == [("CHANGELOG.md", "tests/a.py")]
    assert rig.told("merged", "changed_tests") == [("tests/a.py",)]


def test_a_protected_file_asks_and_a_yes_stands_for_just_those_files():
    rig = isolated_chain(flags_extra_files=True)
    rig.finish("T0001")
    rig.build(verified=True, changed=(".env",))
    assert rig.decision("E").problem == "protected-files"
    rig.answer("E", "A")
    rig.succeed(fx.FastForward, Outdated())
    rig.build(verified=True, changed=(".env",))
    rig.succeed(fx.FastForward, Outdated())
    rig.build(verified=True, changed=(".env", "tower-tui.toml"))
    assert rig.open == ["E out-of-scope"] and rig.counters.breakpoints["E"] == 2


def test_a_merge_worker_that_committed_nothing_is_repaired():
    rig = isolated_chain(repairs=1)
    rig.finish("T0001")
    delegate(rig).finish("T0009", report=GREEN)
    rig.succeed(fx.ExamineMerge, None)
    assert rig.told("repaired", "ticket") == ["T0009"] and not rig.open
    assert isinstance(rig.pending[0].effect, fx.InspectBranch)


def test_a_resolution_is_merged_onto_a_moved_target_and_resolved_again_only_if_that_conflicts():
    rig = isolated_chain()
    rig.finish("T0001")
    delegate(rig).finish("T0009", report=GREEN)
    rig.succeed(fx.ExamineMerge, replace(SOUND, verified=True))
    rig.succeed(fx.FastForward, Outdated())
    rig.succeed(fx.InspectBranch, BranchFacts(HEAD, MOVED, 1, conflicts=("src/T0001.py",)))
    assert rig.pending[0].effect.head == MERGED
    rig.succeed(fx.BuildMerge, None)
    assert pending(rig) == [fx.OrderMerge]


def test_the_merge_ticket_of_a_merge_that_is_being_undone_is_not_renewed():
    rig = isolated_chain()
    rig.finish("T0001")
    delegate(rig).finish("T0009", report=GREEN)
    rig.succeed(fx.ExamineMerge, replace(SOUND, verified=True))
    look(rig, MERGED)
    rig.succeed(fx.FastForward, Landed(MERGED))
    rig.succeed(fx.RemoveWorktree)
    land(rig, "T0002")
    rig.send(ev.Undo("T0001"))
    rig.send(ev.RenewTicket("T0009"))
    assert rig.told("refused", "about") == ["T0009"] and fx.BuildReplay in pending(rig)


def test_a_batch_lands_what_it_proved_and_tries_its_suspect_alone():
    rig = Rig(*apart(4, isolated=True), parallel=4, merge_batch=4, verifies=True)
    rig.send(ev.Stop())
    for name in rig.launched:
        rig.finish(name)
    rig.send(ev.Resume())

    def inspect_all():
        tasks, rig.pending = [t for t in rig.pending if isinstance(t.effect, fx.InspectBranch)], []
        rig.send(*(ev.Succeeded(task.id, BranchFacts(HEAD, BASE, 1)) for task in tasks))

    inspect_all()
    proved = tuple(TicketCandidate(name, replace(SOUND, changed=(), verified=True)) for name in ("T0001", "T0002"))
    rig.succeed(fx.BuildBatch, Batch(proved, ("T0003",)))
    rig.succeed(fx.FastForward, Landed(MERGED))
    assert (rig.told("merged"), rig.open) == (["T0001", "T0002"], [])
    inspect_all()
    assert [(type(task.effect), task.effect.ticket) for task in rig.pending] == [(fx.BuildMerge, "T0003")]


def test_launches_wait_behind_a_slow_queue():
    rig = Rig(*apart(9, isolated=True), parallel=2)
    for name in ("T0001", "T0002", "T0003", "T0004", "T0005"):
        rig.finish(name)
    assert len(rig.launched) == 5 and places(rig)[5] == "merge-backlog"


def test_a_commit_to_tickets_alone_is_not_tested():
    rig = isolated_chain()
    look(rig, MOVED)
    rig.finish("T0001")
    rig.succeed(fx.SurveyTarget, TargetMove(changes_product=False))
    assert [(type(task.effect), task.effect.base) for task in rig.pending] == [(fx.InspectBranch, MOVED)]


def test_a_red_target_names_the_commits_and_who_ran_and_is_proved_again_once_it_moves():
    rig = isolated_chain()
    move_target(rig, commits="abc oops", verified=False)
    rig.finish("T0001")
    assert "commits: abc oops\nrunning then: T0001" in rig.decision("target").text and pending(rig) == []
    look(rig, MERGED)
    rig.succeed(fx.SurveyTarget, TargetMove(changes_product=True))
    assert (rig.open, pending(rig)) == ([], [fx.ProveTarget])


def test_a_merge_that_left_the_target_holds_its_dependants_until_it_is_put_back():
    rig = isolated_chain()
    rig.send(ev.Pause())
    land(rig)
    move_target(rig, gone=("T0001",), verified=True)
    rig.send(ev.Resume())
    assert (rig.open, rig.launched) == (["target merge-gone"], ["T0001"])
    rig.answer("target", "A")
    rig.succeed(fx.BuildReplay, Replayed(Candidate(HEAD, (MOVED,), MOVED, HEAD, verified=True), (HEAD,)))
    look(rig, HEAD)
    rig.succeed(fx.LandReplay, Landed(HEAD))
    assert rig.launched == ["T0001", "T0002"]


def test_an_undo_waits_for_no_running_dependant_and_a_conflict_can_be_cancelled():
    rig = isolated_chain()
    land(rig)
    rig.send(ev.Undo("T0001"), ev.Undo("T0002"))
    assert rig.told("refused", "reason") == ["under-way", "not-merged"]
    land(rig, "T0002")
    rig.send(ev.Undo("T0001"))
    assert [change.ticket for change in rig.pending[0].effect.changes] == ["T0002", "T0001"]
    rig.succeed(fx.BuildReplay, Conflicted("T0001", ("a.txt",)))
    assert (rig.open, places(rig)[1]) == (["undo conflict"], "undoing")
    rig.answer("undo", "B")
    assert places(rig) == ["merged", "merged"]


def test_a_revert_by_hand_after_an_undo_has_failed_is_not_shown_as_merged():
    rig = isolated_chain()
    land(rig)
    land(rig, "T0002")
    rig.send(ev.Undo("T0001"))
    rig.succeed(fx.BuildReplay, Conflicted("T0001", ("a.txt",)))
    move_target(rig, gone=("T0001", "T0002"), verified=True)
    assert rig.open == ["target merge-gone"] * 2


def test_after_an_undo_with_no_comment_nothing_runs_until_the_operator_renews():
    rig = isolated_chain()
    land(rig)
    land(rig, "T0002")
    rig.send(ev.Undo("T0001"))
    rig.succeed(fx.BuildReplay, Replayed(replace(SOUND, verified=True), (HEAD, MERGED)))
    rig.succeed(fx.LandReplay, Landed(MERGED))
    assert (rig.open, len(rig.launched), rig.status("T0001")) == (["undo undone"], 2, "PENDING")
    rig.send(ev.RenewTicket("T0001", "with tabs"))
    assert (rig.open, rig.launched[2:]) == ([], ["T0001"])


def test_an_isolated_ticket_waits_for_the_runs_branch_unless_its_own_target_is_checked_out():
    rig = Rig(*apart(2, isolated=True), ticket("T0003", isolated=True, merge_target="next"))
    look(rig, branch="next")
    rig.finish("T0001", "FAILED")
    assert rig.launched == ["T0001", "T0003"] and "target other-branch" in rig.open


def test_nothing_runs_in_a_checkout_that_has_left_the_runs_branch():
    rig = Rig(*apart(3))
    look(rig, branch="mine")
    assert rig.open == []
    rig.finish("T0001")
    assert (rig.open, rig.launched, places(rig)[1]) == (["target other-branch"], ["T0001"], "other-branch")
    look(rig)
    assert (rig.open, rig.launched) == ([], ["T0001", "T0002"])
    look(rig, branch="mine")
    rig.finish("T0002")
    rig.answer("target", "B")
    assert (rig.state.run.target, rig.launched[-1]) == ("mine", "T0003")


def test_the_failures_that_an_undo_brings_back_are_known_again():
    rig, known = isolated_chain(), KnownFailures(("test_add",))
    land(rig)
    land(rig, "T0002")
    rig.send(ev.Undo("T0001"))
    rig.succeed(fx.BuildReplay, Replayed(replace(SOUND, verified=True, still_known=known), (HEAD, MERGED)))
    rig.succeed(fx.LandReplay, Landed(MERGED))
    assert rig.state.rehearsal.known == known
