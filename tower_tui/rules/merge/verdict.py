"""What may be merged, how, and what breakpoint E has against it."""

import re
from collections.abc import Sequence

from tower_tui.model.decision_kinds import Reason
from tower_tui.model.git_facts import BranchFacts, Candidate
from tower_tui.model.merge import Merge
from tower_tui.model.records import Report
from tower_tui.rules.dispatch import file_scope

_GREEN = re.compile(r"[\s*`✅]*(?:全綠|全部通過|PASS)")
_SHA = re.compile(r"(?<![0-9a-f])[0-9a-f]{7,64}(?![0-9a-f])")


def is_validated(report: Report, head: str | None) -> bool:
    """Whether the worker's checks ran on what the branch holds now."""
    return _names(report.validated_sha, head) and (report.head_sha is None or _names(report.head_sha, head))


def choose_mode(facts: BranchFacts, scope: Sequence[str], verifies: bool) -> str:
    """`mechanical` needs no proof, `clean` is proved by the verify command, and `conflict` needs a worker."""
    if facts.conflicts:
        return "conflict"
    is_mechanical = (
        all(path.startswith(file_scope.WORKORDERS) for path in facts.changed_on_target)
        and not out_of_scope(facts.changed, scope, by_worker=False)
        and facts.has_worktree
        and not facts.dirty_in_worktree
        and set(facts.dirty_in_checkout).isdisjoint(facts.changed)
    )
    return "mechanical" if is_mechanical else "clean" if verifies else "conflict"


def is_by_worker(merge: Merge) -> bool:
    return merge.mode in ("conflict", "port")


def out_of_scope(changed: Sequence[str], scope: Sequence[str], by_worker: bool) -> tuple[str, ...]:
    """A ticket's branch may not touch the tickets at all; in a merge worker's result they are not judged."""
    tickets = tuple(path for path in changed if path.startswith(file_scope.WORKORDERS))
    product = file_scope.outside((path for path in changed if not path.startswith(file_scope.WORKORDERS)), scope)
    return product if by_worker else product + tickets


def objections(
    merge: Merge, candidate: Candidate, scope: Sequence[str], acceptance: str, in_yolo: bool
) -> list[Reason]:
    """The reasons of breakpoint E that apply, the gravest first."""
    by_worker = is_by_worker(merge)
    rests_on_both = candidate.on_base if merge.mode == "port" else candidate.parents == (merge.base, merge.head)
    if candidate.verified is None:
        is_green = not by_worker or _claims_green(acceptance, candidate.commit)
    else:
        is_green = candidate.verified
    applies = {
        Reason.SHA_MISMATCH: not rests_on_both or candidate.head != merge.head,
        Reason.NOT_GREEN: not is_green,
        Reason.PORT: merge.mode == "port",
        Reason.OUT_OF_SCOPE: bool(out_of_scope(candidate.changed, scope, by_worker)),
        Reason.NOT_YOLO: not in_yolo,
    }
    return [reason for reason, holds in applies.items() if holds]


def _names(written: str | None, commit: str | None) -> bool:
    return bool(written and commit and len(written) >= 7 and commit.startswith(written.lower()))


def _claims_green(acceptance: str, commit: str) -> bool:
    return bool(_GREEN.match(acceptance)) and any(_names(sha, commit) for sha in _SHA.findall(acceptance))
