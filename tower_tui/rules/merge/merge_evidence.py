"""The facts that breakpoint E and a repair show about a merge."""

from tower_tui.model.decisions import Evidence, Label
from tower_tui.model.git_facts import Candidate
from tower_tui.model.merge import Merge
from tower_tui.model.proof import Proof
from tower_tui.model.records import Report
from tower_tui.rules.evidence import quote
from tower_tui.rules.merge.scope import Undeclared
from tower_tui.wording import joined
from tower_tui.wording.messages import about_merges


def about_merge(merge: Merge, extra: Undeclared, report: Report) -> list[Evidence]:
    """Leads with the tests if they are what failed. `report` is the merge worker's."""
    branches = [Evidence(Label.TARGET, f"{merge.target} {merge.base}".strip()), Evidence(Label.HEAD, merge.head)]
    candidate = merge.candidate
    if candidate is None:
        return branches
    facts, tests = [*branches, *_about_files(candidate, extra)], _about_tests(candidate, report)
    return [*tests, *facts] if candidate.verified is False else [*facts, *tests]


def test_output(digest: str, output_file: str) -> list[Evidence]:
    return [Evidence(Label.TESTS, digest), Evidence(Label.WHOLE_OUTPUT, output_file)]


def _about_tests(candidate: Candidate, report: Report) -> list[Evidence]:
    proof = candidate.proof or Proof("", "")
    return [
        quote(Label.SWITCHED_OFF, "\n".join(proof.switched_off)),
        *test_output(candidate.test_output or report.acceptance, proof.output_file),
        Evidence(Label.TEST_CHANGES, proof.changes_file),
    ]


def _about_files(candidate: Candidate, extra: Undeclared) -> list[Evidence]:
    left_out = (about_merges.LEFT_OUT_BY_MERGE(path=path) for path in candidate.dropped)
    return [
        Evidence(Label.COMMIT, candidate.commit),
        Evidence(Label.PARENTS, "\n".join(candidate.parents)),
        quote(Label.WORK_AT, joined(left_out, "\n")),
        quote(Label.MARKERS, "\n".join(candidate.markers)),
        quote(Label.PROTECTED, "\n".join(extra.protected)),
        quote(Label.ONLY_IN_HISTORY, "\n".join(path for path in extra.protected if path not in candidate.changed)),
        quote(Label.OUT_OF_SCOPE, "\n".join(extra.files)),
        quote(Label.DIFFSTAT, candidate.diffstat),
    ]
