"""What may be merged, how, and what breakpoint E has against it."""

from tower_tui.model.decision_kinds import Reason
from tower_tui.model.git_facts import BranchFacts, Candidate
from tower_tui.model.merge import Merge, MergeMode
from tower_tui.model.policy import Policy
from tower_tui.model.records import Report
from tower_tui.rules.dispatch import file_scope
from tower_tui.rules.merge.scope import Undeclared


def is_validated(report: Report, head: str | None) -> bool:
    """Whether the worker's checks ran on what the branch holds now."""
    return _names(report.validated_sha, head) and (report.head_sha is None or _names(report.head_sha, head))


def choose_mode(facts: BranchFacts, verifies: bool) -> MergeMode:
    """Chooses how to merge. If the target has moved and the tower has no tests, only a worker can vouch for it."""
    if facts.conflicts:
        return MergeMode.CONFLICT
    if all(path.startswith(file_scope.WORKORDERS) for path in facts.changed_on_target):
        return MergeMode.MECHANICAL
    return MergeMode.CLEAN if verifies else MergeMode.CONFLICT


def is_by_worker(merge: Merge) -> bool:
    return merge.mode in (MergeMode.CONFLICT, MergeMode.PORT)


def resolution_of(merge: Merge) -> str:
    """The merge worker's commit that the candidate is, or is built from. Empty if git made the merge by itself."""
    if not is_by_worker(merge):
        return ""
    return merge.resolution or (merge.candidate.commit if merge.candidate else "")


def files_to_ask_about(merge: Merge, extra: Undeclared, policy: Policy) -> list[str]:
    doubtful = extra.protected if policy.flags_extra_files else extra.files
    return [path for path in doubtful if path not in merge.approved_files]


def objections(
    merge: Merge, candidate: Candidate, extra: Undeclared, report: Report, policy: Policy, in_yolo: bool
) -> list[Reason]:
    """The reasons of breakpoint E that apply, the gravest first. `report` is the merge worker's."""
    is_port = merge.mode == MergeMode.PORT
    rests_on_both = candidate.on_base if is_port else candidate.parents == (merge.base, merge.resolution or merge.head)
    applies = {
        Reason.SHA_MISMATCH: not rests_on_both or candidate.head != merge.head,
        Reason.WORK_ELSEWHERE: bool(candidate.dropped) and not is_port,
        Reason.CONFLICT: bool(candidate.markers),
        Reason.NOT_GREEN: not _is_green(merge, candidate, report, policy),
        Reason.PORT: is_port,
        Reason.OUT_OF_SCOPE: bool(files_to_ask_about(merge, extra, policy)),
        Reason.NOT_YOLO: not in_yolo,
    }
    return [reason for reason, holds in applies.items() if holds]


def _is_green(merge: Merge, candidate: Candidate, report: Report, policy: Policy) -> bool:
    """Whether the candidate passed. If the tower has no tests, a merge worker's checks of this very commit count."""
    if candidate.verified is not None:
        return candidate.verified
    if is_by_worker(merge) and not policy.verifies:
        return any(_names(sha, candidate.commit) for sha in report.passed_on)
    return True


def _names(written: str | None, commit: str | None) -> bool:
    return bool(written and commit and len(written) >= 7 and commit.startswith(written.lower()))
