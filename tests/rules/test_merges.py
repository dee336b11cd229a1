from dataclasses import replace

import pytest

from tests.rules.rig import BASE, HEAD, MERGED, QUESTION, Rig, ticket
from tower_tui.model import effects, merge_effects
from tower_tui.model import events as ev
from tower_tui.model.git_facts import BranchFacts, Candidate, Landed, Outdated, Refused
from tower_tui.model.merge import Merge
from tower_tui.model.modes import Mode
from tower_tui.model.policy import Policy
from tower_tui.model.records import Report
from tower_tui.rules.merge import scope, verdict

SOUND = Candidate(MERGED, (BASE, HEAD), BASE, HEAD, changed=("src/T0001.py",))
GREEN = Report(passed_on=(MERGED[:7],))


def finished(**policy):
    rig = Rig(ticket("T0001", isolated=True), ticket("T0002", (1,)), ticket("T0003"), **policy)
    rig.finish("T0001")
    return rig


def delegate(rig):
    rig.succeed(merge_effects.InspectBranch, BranchFacts(HEAD, BASE, 1, conflicts=("src/T0001.py",)))
    rig.records["T0009"] = ticket("T0009", merges="T0001")[0]
    rig.succeed(merge_effects.OrderMerge, "T0009")
    return rig


def pending(rig):
    return [type(task.effect) for task in rig.pending]


@pytest.mark.parametrize(
    ("facts", "verifies", "mode"),
    [
        ({}, False, "mechanical"),
        ({"changed_on_target": ("_ct-workorders/T0001.md",)}, False, "mechanical"),
        ({"changed_on_target": ("src/b.py",)}, True, "clean"),
        ({"changed_on_target": ("src/b.py",)}, False, "conflict"),
        ({"changed": ("README.md",)}, False, "mechanical"),
        ({"dirty_in_worktree": ("src/a.py",)}, False, "mechanical"),
        ({"conflicts": ("src/a.py",)}, True, "conflict"),
    ],
)
def test_a_merge_worker_is_needed_for_a_conflict_or_for_a_moved_target_with_no_tests(facts, verifies, mode):
    branch = replace(BranchFacts(HEAD, BASE, 1, ("src/a.py",)), **facts)
    assert verdict.choose_mode(branch, verifies) == mode


@pytest.mark.parametrize(
    ("mode", "candidate", "report", "reasons"),
    [
        ("mechanical", {}, Report(), []),
        ("mechanical", {"verified": False}, Report(), ["not-green"]),
        ("mechanical", {"head": "moved"}, Report(), ["sha-mismatch"]),
        ("clean", {"changed": ("_ct-workorders/T0001.md",)}, Report(), ["out-of-scope"]),
        ("conflict", {}, GREEN, []),
        ("conflict", {}, Report(), ["not-green"]),
        ("conflict", {}, Report(passed_on=(HEAD,)), ["not-green"]),
        ("conflict", {"verified": False}, GREEN, ["not-green"]),
        ("conflict", {"changed": ("README.md",)}, GREEN, ["out-of-scope"]),
        ("conflict", {"parents": (BASE,)}, GREEN, ["sha-mismatch"]),
        ("conflict", {"markers": ("src/T0001.py",)}, GREEN, ["conflict"]),
        ("port", {"parents": (BASE,)}, GREEN, ["port"]),
    ],
)
def test_what_breakpoint_e_has_against_a_merge(mode, candidate, report, reasons):
    merge, made = Merge("main", mode=mode, base=BASE, head=HEAD), replace(SOUND, **candidate)
    extra = scope.undeclared(
        scope.Touched(made.changed), scope.Declared(("src/",)), Policy(), verdict.is_by_worker(merge)
    )
    assert verdict.objections(merge, made, extra, report, Policy(), in_yolo=True) == reasons
    assert verdict.objections(merge, made, extra, report, Policy(), in_yolo=False) == [*reasons, "not-yolo"]


def test_a_dependant_starts_only_from_the_merged_target():
    rig = finished()
    rig.build()
    assert rig.launched == ["T0001"]
    rig.succeed(merge_effects.FastForward, Landed(MERGED))
    assert (rig.launched, pending(rig)) == (["T0001", "T0002"], [merge_effects.RemoveWorktree])


@pytest.mark.parametrize(
    ("letter", "next_up", "launched", "still_open"),
    [
        ("A", [merge_effects.FastForward], [], []),
        ("B", [], ["T0003"], ["E not-green"]),
        ("C", [], [], ["E not-green"]),
        ("D", [], ["T0001"], []),
    ],
)
def test_failing_tests_can_be_overruled_parked_or_sent_back(letter, next_up, launched, still_open):
    rig = finished(verifies=True)
    rig.build(verified=False, test_output="1 failed")
    rig.answer("E", letter)
    assert (pending(rig), rig.launched[1:], rig.open) == (next_up, launched, still_open)
    assert all("1 failed" in renew.facts for renew in rig.effects(effects.Renew))


def test_a_branch_that_moved_after_validation_can_only_be_validated_again():
    rig = finished()
    rig.succeed(merge_effects.InspectBranch, BranchFacts("f" * 40, BASE, 2))
    rig.answer("E", "A")
    assert rig.told("refused", "reason") == ["no-such-option"]
    rig.answer("E", "D")
    assert rig.launched == ["T0001", "T0001"]


def test_a_refused_fast_forward_names_the_files_holds_dependants_and_can_be_tried_again():
    rig = finished(unattended=True)
    rig.build()
    rig.succeed(merge_effects.FastForward, Refused(("src/T0001.py",)))
    assert "uncommitted: src/T0001.py" in rig.decision("E").text
    assert (rig.launched, rig.counters.streak) == (["T0001", "T0003"], ())
    rig.answer("E", "A")
    assert pending(rig) == [merge_effects.FastForward]


def test_a_merge_whose_target_has_moved_is_built_again():
    rig = finished()
    rig.build()
    rig.succeed(merge_effects.FastForward, Outdated())
    assert (pending(rig), rig.open) == ([merge_effects.InspectBranch], [])


@pytest.mark.parametrize(("request_", "next_up"), [(ev.Pause(), [merge_effects.InspectBranch]), (ev.Stop(), [])])
def test_only_a_stop_holds_a_merge(request_, next_up):
    rig = Rig(ticket("T0001", isolated=True))
    rig.send(request_)
    rig.finish("T0001")
    assert pending(rig) == next_up


def test_a_fast_forward_cut_short_needs_a_yes_once_yolo_has_ended():
    rig = finished()
    rig.build()
    rig.restart(ev.SetMode(Mode.ASK))
    assert (pending(rig), rig.open) == ([], ["E not-yolo"])


def test_a_merge_goes_on_as_soon_as_the_question_that_paused_it_is_withdrawn():
    rig = Rig(ticket("T0001", isolated=True), ticket("T0002"), parallel=2)
    rig.write("T0002", status="IN_PROGRESS", question_open=True, report=Report(questions=(QUESTION,)))
    rig.finish("T0001")
    assert (pending(rig), rig.open) == ([], ["question asked"])
    rig.write("T0002", question_open=False)
    rig.send()
    assert pending(rig) == [merge_effects.InspectBranch]


def test_a_conflict_goes_to_a_merge_ticket_ahead_of_the_rows():
    rig = delegate(finished())
    assert rig.launched == ["T0001", "T0009"]
    rig.finish("T0009", report=GREEN)
    rig.succeed(merge_effects.ExamineMerge, SOUND)
    assert pending(rig) == [merge_effects.FastForward]


def test_a_merge_ticket_does_not_wait_for_a_merge_that_waits_for_it():
    rig = Rig(*(ticket(name, isolated=True, report=Report(validated_sha=HEAD)) for name in ("T0001", "T0002")))
    rig.send(ev.Dispatch("T0002"))
    rig.finish("T0001")
    rig.finish("T0002")
    assert delegate(rig).launched[-1] == "T0009"


def test_a_failed_merge_ticket_can_become_a_port():
    rig = delegate(finished())
    rig.finish("T0009", "FAILED")
    rig.answer("failed", "E")
    rig.succeed(merge_effects.InspectBranch, BranchFacts(HEAD, BASE, 1))
    order = rig.effects(merge_effects.OrderMerge)[-1]
    assert (order.mode, order.merge_ticket, order.count) == ("port", "T0009", 1)


def test_an_abandoned_ticket_finished_while_the_tower_was_down_is_merged_before_the_plan_is_complete():
    rig = Rig(ticket("T0001", isolated=True))
    rig.finish("T0001", "FAILED")
    rig.answer("failed", "D")
    rig.write("T0001", status="DONE")
    rig.send(ev.Started(Mode.YOLO, target="main", unmerged=frozenset({"T0001"})))
    assert (rig.state.run.complete, pending(rig)) == (False, [merge_effects.InspectBranch])


def test_what_a_worker_commits_after_its_ticket_was_accepted_is_not_left_behind():
    rig = Rig(ticket("T0001", isolated=True), ticket("T0002"))
    rig.slow = effects.CloseWorker
    rig.send(ev.Message("搞定了"))
    rig.answer("A", "A")
    rig.answer("A", "A")
    rig.wait(5)
    rig.succeed(merge_effects.InspectBranch, BranchFacts(BASE, BASE))
    rig.succeed(effects.CloseWorker)
    rig.finish("T0001")
    assert pending(rig) == [merge_effects.InspectBranch]


def test_abandoning_a_merge_ticket_abandons_its_row():
    rig = delegate(finished())
    rig.finish("T0009", "FAILED")
    rig.answer("failed", "D")
    assert (rig.status("T0001"), rig.effects(merge_effects.FastForward)) == ("ABANDONED", [])
