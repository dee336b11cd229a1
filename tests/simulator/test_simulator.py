from itertools import count, islice

from tests.simulator.batch import run_batch
from tests.simulator.simulation import Simulation, sweep
from tower_tui.model.decision_kinds import DecisionKind


def test_random_plans_keep_every_promise():
    totals, failures = run_batch(range(250))
    assert not failures, failures[0]
    # A simulator that had stopped reaching these would pass for nothing.
    unreached = {DecisionKind.UNSURE, DecisionKind.WAITING_USER}
    assert all(totals[f"decision {kind}"] for kind in set(DecisionKind) - unreached)
    assert all(totals[name] > 5 for name in ("repairs", "limits", "reviews", "undone"))
    assert all(totals[name] > 5 for name in ("assumptions", "overruled", "rehearsals"))
    assert totals["batches"]
    assert all(totals[name] > 100 for name in ("crashes", "launches", "merges", "ending complete"))


def is_short_and_merges(seed):
    """A sweep's cost grows with the square of a run's length, and any change to the simulator changes each run."""
    calm = Simulation(seed, crash_at=0)
    return calm.run()["merges"] and calm.tower.crash_points <= 100


def test_a_crash_at_any_one_point_breaks_no_promise():
    for seed in islice(filter(is_short_and_merges, count()), 3):
        totals = sweep(seed)
        assert totals["crashes"] == totals["plans"] - 1 > 20


def test_a_seed_repeats_its_run_exactly():
    first, second = Simulation(7), Simulation(7)
    assert first.run() == second.run()
    assert first.trace() == second.trace()
