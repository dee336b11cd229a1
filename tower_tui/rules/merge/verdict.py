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


def choose_mode(facts: BranchFacts, extra: Undeclared, verifies: bool) -> MergeMode:
    if facts.conflicts:
        return MergeMode.CONFLICT
    is_mechanical = (
        all(path.startswith(file_scope.WORKORDERS) for path in facts.changed_on_target)
        and not extra.files
        and facts.has_worktree
        and not facts.dirty_in_worktree
        and set(facts.dirty_in_checkout).isdisjoint(facts.changed)
    )
    return MergeMode.MECHANICAL if is_mechanical else MergeMode.CLEAN if verifies else MergeMode.CONFLICT


def is_by_worker(merge: Merge) -> bool:
    return merge.mode in (MergeMode.CONFLICT, MergeMode.PORT)


def files_to_ask_about(merge: Merge, extra: Undeclared, policy: Policy, is_proved: bool) -> list[str]:
    doubtful = extra.protected if policy.flags_extra_files and is_proved else extra.files
    return [path for path in doubtful if path not in merge.approved_files]


def objections(
    merge: Merge, candidate: Candidate, extra: Undeclared, report: Report, policy: Policy, in_yolo: bool
) -> list[Reason]:
    """The reasons of breakpoint E that apply, the gravest first. `report` is the merge worker's."""
    is_port = merge.mode == MergeMode.PORT
    rests_on_both = candidate.on_base if is_port else candidate.parents == (merge.base, merge.resolution or merge.head)
    if candidate.verified is None:
        is_proved = is_by_worker(merge) and any(_names(sha, candidate.commit) for sha in report.passed_on)
        is_green = is_proved or not is_by_worker(merge)
    else:
        is_proved = is_green = candidate.verified
    applies = {
        Reason.SHA_MISMATCH: not rests_on_both or candidate.head != merge.head,
        Reason.WORK_ELSEWHERE: bool(candidate.dropped) and not is_port,
        Reason.NOT_GREEN: not is_green,
        Reason.PORT: is_port,
        Reason.OUT_OF_SCOPE: bool(files_to_ask_about(merge, extra, policy, is_proved)),
        Reason.NOT_YOLO: not in_yolo,
    }
    return [reason for reason, holds in applies.items() if holds]


def _names(written: str | None, commit: str | None) -> bool:
    return bool(written and commit and len(written) >= 7 and commit.startswith(written.lower()))
