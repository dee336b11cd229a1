"""What the rules make of changes to git's hooks, and of commits straight to the target."""

from dataclasses import replace

from tests.rules.rig import Rig, apart
from tower_tui.model.git_facts import RepoFacts, TargetMove
from tower_tui.model.merge_effects import InspectBranch, SurveyTarget


def git_is(rig, **facts):
    rig.world = replace(rig.world, repo=RepoFacts("main", **facts))
    rig.send()


def test_nothing_runs_git_while_a_changed_hook_is_in_question_and_putting_it_back_settles_it():
    rig = Rig(*apart(2, isolated=True))
    git_is(rig, git_changes=("+ hook post-merge",), git_changes_digest="one")
    rig.finish("T0001")
    assert rig.open == ["target git-changed"] and "post-merge" in rig.decision("target").text
    assert not rig.effects(InspectBranch) and rig.launched == ["T0001"] and rig.last.needs_person
    git_is(rig)
    assert rig.open == [] and rig.effects(InspectBranch)


def test_trust_covers_only_what_was_shown():
    rig = Rig(*apart(1))
    git_is(rig, git_changes=("+ hook post-merge",), git_changes_digest="one")
    rig.world = replace(rig.world, repo=RepoFacts("main", git_changes=("~ user.name",), git_changes_digest="two"))
    rig.answer("target", "B")
    assert rig.state.targets.trusted_changes != "two" and "user.name" in rig.decision("target").text


def test_a_commit_straight_to_the_target_is_logged_with_who_was_running():
    rig = Rig(*apart(1, isolated=True))
    git_is(rig, tips={"main": "old"})
    git_is(rig, tips={"main": "new"})
    rig.succeed(SurveyTarget, TargetMove(True, commits=("abc123 Worker: Shortcut",)))
    [fact] = (each.fact for each in rig.log if each.fact.event == "committed_to_target")
    assert (fact.commits, fact.running) == (("abc123 Worker: Shortcut",), ("T0001",))
