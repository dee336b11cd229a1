"""The stages of a merge, and every move between them.

    WAITING ─> inspect ─> READY ─> build ─> BUILT ─> fast-forward ─> LANDED ─> TIDIED
                  │         └─> order ─> DELEGATED ─> examine ─> BUILT ─> REVIEWING ─> BUILT
                  └─> REVIEWING ─> WAITING

Each step in lower case is an effect on git, during which the stage is WORKING. An objection at any step leads to
ASKING. Whenever a branch has moved, the merge goes back to WAITING and is judged anew. A merged ticket is UNDOING or
RESTORING until the commits for that have landed.
"""

from dataclasses import replace
from typing import TypedDict, Unpack

from tower_tui.model.decision_kinds import Reason
from tower_tui.model.git_facts import Candidate
from tower_tui.model.merge import Merge, MergeMode, Stage
from tower_tui.model.retry_effects import Renew, Repair
from tower_tui.model.state import Job, Phase
from tower_tui.rules.step_context import StepContext
from tower_tui.rules.ticket_states import IllegalMove

MOVES: dict[Stage, set[Stage]] = {
    Stage.WAITING: {Stage.WORKING, Stage.DELEGATED},
    Stage.WORKING: {
        Stage.WAITING,
        Stage.REVIEWING,
        Stage.READY,
        Stage.DELEGATED,
        Stage.ASKING,
        Stage.BUILT,
        Stage.LANDED,
    },
    Stage.REVIEWING: {Stage.WAITING, Stage.ASKING, Stage.BUILT},
    Stage.READY: {Stage.WAITING, Stage.WORKING},
    Stage.DELEGATED: {Stage.WAITING, Stage.WORKING},
    Stage.ASKING: {Stage.WAITING, Stage.BUILT},
    Stage.BUILT: {Stage.WAITING, Stage.WORKING, Stage.ASKING, Stage.REVIEWING},
    Stage.LANDED: {Stage.TIDIED, Stage.UNDOING, Stage.RESTORING},
    Stage.TIDIED: {Stage.UNDOING, Stage.RESTORING},
    Stage.UNDOING: {Stage.LANDED},
    Stage.RESTORING: {Stage.LANDED},
}


class MergeChanges(TypedDict, total=False):
    """The fields that a rule may change. `stage` is not among them."""

    mode: MergeMode
    base: str
    head: str
    candidate: Candidate | None
    merge_ticket: str | None
    undo_comment: str
    waived: tuple[Reason, ...]
    kept: str | None
    why_again: Renew | Repair | None
    approved_files: tuple[str, ...]
    resolution: str
    alone: bool
    undone_with: str
    cleared: tuple[str, ...]


def merge_of(ctx: StepContext, ticket: str) -> Merge:
    merge = ctx.jobs[ticket].merge
    assert merge is not None, f"{ticket} is not being merged"
    return merge


def is_at(job: Job, *stages: Stage) -> bool:
    return job.phase is Phase.MERGING and job.merge is not None and job.merge.stage in stages


def set_merge(ctx: StepContext, ticket: str, /, **changes: Unpack[MergeChanges]) -> Merge:
    merge = replace(merge_of(ctx, ticket), **changes)
    ctx.set_job(ticket, merge=merge)
    return merge


def move(ctx: StepContext, ticket: str, stage: Stage, /, **changes: Unpack[MergeChanges]) -> Merge:
    before = merge_of(ctx, ticket)
    if stage is not before.stage and stage not in MOVES[before.stage]:
        raise IllegalMove(f"the merge of {ticket} from {before.stage.name} to {stage.name}")
    merge = replace(before, stage=stage, **changes)
    ctx.set_job(ticket, merge=merge)
    return merge


def start_over(ctx: StepContext, ticket: str, why: Renew | Repair | None, is_port: bool = False) -> None:
    """Drops what the merge worker has made, so that the queue gives its ticket another attempt."""
    mode = MergeMode.PORT if is_port else merge_of(ctx, ticket).mode
    move(ctx, ticket, Stage.WAITING, mode=mode, candidate=None, resolution="", why_again=why, waived=())
