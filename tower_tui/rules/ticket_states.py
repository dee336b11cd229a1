"""The states of a ticket, and every move between them.

A ticket that the tower has not touched is IDLE. These are the usual moves:

    IDLE ───launch──┐              ┌─ finish ───────────────────────────> DONE
                    ├─> RUNNING ───┼─ finish_in_place ─> TESTING ─pass──> DONE
    QUEUED ─launch──┘              ├─ finish_isolated ─> MERGING ─land──> DONE
                                   ├─ fall_short ──────> UNFINISHED ─queue─> QUEUED
                                   └─ lose ────────────> LOST ───────queue─> QUEUED

The ticket's file is the truth, and people edit it at any time. So most moves may begin in states other than the
picture's: a final status that appears in the file is taken in wherever the ticket stands, and a Renew or a repair
queues it from anywhere.

`StepContext.move` is the only code that changes a `Phase`, and it goes by the table below. Two smaller machines run
inside a state: a merge's `Stage` while MERGING (`merge/stages.py`), and the worker of the last `Attempt`, which is
alive, then told to end (`closing` once it has finished, `evicted` if it has not), then `gone`. A ticket gets no new
worker until the last one is gone, whatever its state.
"""

from enum import Enum, auto

from tower_tui.model.state import Phase


class Move(Enum):
    QUEUE = auto()  # by a Renew, a repair, a usage limit or the operator
    RESET = auto()  # it was taken out of the queue, or its file is PENDING again
    LAUNCH = auto()  # it gets a new worker
    FOLLOW = auto()  # a worker has it already: someone else's, or its last one has taken it up again
    LOSE = auto()  # the worker is gone, or never started, and the status is not final
    FIND = auto()  # a final status has appeared after all
    FALL_SHORT = auto()  # taken in as FAILED, BLOCKED or PARTIAL
    FINISH = auto()  # taken in as finished with nothing to prove or merge, or as ABANDONED
    FINISH_IN_PLACE = auto()  # taken in as finished in the checkout, where its work has yet to be proved
    FINISH_ISOLATED = auto()  # taken in as finished, with work on its branch
    PASS = auto()  # the tests passed, or the operator accepted it without
    LAND = auto()  # its work is on the target, or it had none
    MERGE_AGAIN = auto()  # its branch has more work, its merge has left the target, or it is to be undone


_ANY = frozenset(Phase)

TRANSITIONS: dict[Move, tuple[frozenset[Phase], Phase]] = {
    Move.QUEUE: (_ANY, Phase.QUEUED),
    Move.RESET: (_ANY, Phase.IDLE),
    Move.LAUNCH: (frozenset({Phase.IDLE, Phase.QUEUED}), Phase.RUNNING),
    Move.FOLLOW: (_ANY - {Phase.RUNNING, Phase.LOST}, Phase.RUNNING),
    Move.LOSE: (frozenset({Phase.RUNNING}), Phase.LOST),
    Move.FIND: (frozenset({Phase.LOST}), Phase.RUNNING),
    Move.FALL_SHORT: (_ANY, Phase.UNFINISHED),
    Move.FINISH: (_ANY, Phase.DONE),
    Move.FINISH_IN_PLACE: (_ANY - {Phase.TESTING}, Phase.TESTING),
    Move.FINISH_ISOLATED: (_ANY - {Phase.TESTING, Phase.MERGING}, Phase.MERGING),
    Move.PASS: (frozenset({Phase.TESTING}), Phase.DONE),
    Move.LAND: (frozenset({Phase.MERGING}), Phase.DONE),
    Move.MERGE_AGAIN: (frozenset({Phase.DONE}), Phase.MERGING),
}


class IllegalMove(AssertionError):
    """A fault in the rules. The step is not journalled, so nothing comes of it."""


def after(move: Move, phase: Phase) -> Phase:
    sources, target = TRANSITIONS[move]
    if phase not in sources:
        raise IllegalMove(f"{move.name} from {phase.name}")
    return target
