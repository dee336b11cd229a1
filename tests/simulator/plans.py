"""Random PLANs and settings."""

from dataclasses import replace

from tower_tui.model.ids import Kind
from tower_tui.model.modes import Mode
from tower_tui.model.plan_view import Row
from tower_tui.model.policy import Policy
from tower_tui.model.records import INVALID, Record

PLAN = "PLAN-001"
OTHER_PLAN = "PLAN-002"


def random_policy(dice):
    policy = _control_towers_policy(dice)
    if dice.chance(0.2):
        return _for_a_busy_night(dice, policy)
    return _for_a_night(dice, policy) if dice.chance(0.5) else policy


def _for_a_busy_night(dice, policy):
    """What `--overnight --parallel 4` stands for, under which merges pile up and are proved in batches."""
    night = _for_a_night(dice, policy)
    return replace(night, overnight=True, unattended=True, isolate=True, verifies=True, parallel=4, merge_batch=4)


def _for_a_night(dice, policy):
    return replace(
        policy,
        unattended=dice.chance(0.7),
        isolate=dice.chance(0.6),
        agent="claude",
        fallback=dice.pick("", "", "codex"),
        repairs=dice.pick(0, 1, 2, 2),
        tries_all_new_tests=True,
        limit_wait=dice.pick(0, 3600, 3600),
        ticket_timeout=dice.pick(0, 900),
        budget=dice.pick(None, None, None, 1.5),
        notes_suggestions=dice.chance(0.5),
        reviews=dice.chance(0.35),
        flags_extra_files=dice.chance(0.5),
        parallel=dice.pick(1, 2, 3, 3),
        merge_batch=dice.pick(1, 3, 3),
        overnight=dice.chance(0.5),
        rehearses=dice.chance(0.5),
        assumes=dice.chance(0.6),
    )


def _control_towers_policy(dice):
    return Policy(
        backend=dice.pick("process", "process", "bat"),
        parallel=dice.pick(1, 1, 2, 3),
        countdown=dice.pick(0, 0, 1.5),
        report_grace=dice.pick(20, 120),
        max_retries=dice.pick(0, 1, 2, 3),
        question_minutes=dice.pick(0, 5, 30, 30),
        settles_questions=dice.chance(0.8),
        auto_renew=dice.chance(0.3),
        unattended=dice.chance(0.3),
        isolate=dice.chance(0.15),
        verifies=dice.chance(0.5),
        close_after=dice.pick(None, 10),
    )


def random_mode(dice):
    return Mode.YOLO if dice.chance(0.85) else dice.pick(Mode.OFF, Mode.ASK, Mode.ON)


def random_table(dice, is_wide=False):
    """The rows, and the records that they name."""
    size = dice.pick(1, 1, 1, 2, 2, 2, 2, 3) if dice.chance(0.9) else dice.randint(4, 7)
    size = dice.randint(3, 5) if is_wide else size
    isolation = dice.pick(0, 0, 0.5, 1)
    rows, records = [], [Record(OTHER_PLAN, Kind.PLAN, f"{OTHER_PLAN}.md", dice.pick("DONE", "PLANNED"))]
    for number in range(1, size + 1):
        ticket = None if dice.mishap(0.04) else ticket_id(number)
        rows.append(Row(number, f"Row {number}", ticket, _random_needs(dice, number, size, 0.15 if is_wide else 0.4)))
        if ticket:
            records.append(
                new_ticket(ticket, _random_status(dice), _random_scope(dice, number), dice.chance(isolation))
            )
    return tuple(rows), records


def ticket_id(number):
    return f"T{number:04}"


def new_ticket(ticket, status="PENDING", scope=("src/new.py",), isolated=False, merges=None):
    return Record(ticket, Kind.TICKET, f"{ticket}.md", status, affects_files=scope, isolated=isolated, merges=merges)


def _random_needs(dice, number, size, density):
    if dice.mishap(0.03):
        return None
    needs = [earlier for earlier in range(1, number) if dice.chance(density)]
    if number < size and dice.mishap(0.04):
        needs.append(size)  # often makes a cycle
    return (*needs, OTHER_PLAN) if dice.mishap(0.03) else tuple(needs)


def _random_status(dice):
    if dice.mishap(0.12):
        return dice.pick("DONE", "DONE", "FIXED", "FAILED", "BLOCKED", "PARTIAL", "ABANDONED", "PAUSED", INVALID)
    return dice.pick("PENDING", "PENDING", "URGENT")


def _random_scope(dice, number):
    own = (f"src/{number}.py",)
    return dice.pick(own, own, own, own, (*own, "src/common.py"), ("src/",), ())
