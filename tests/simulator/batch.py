"""Many seeds in one process."""

from collections import Counter

from tests.simulator.simulation import Failure, Simulation, sweep


def run_batch(seeds, sweeps=False):
    """The totals of the runs that kept every promise, and the text of each failure."""
    totals, failures = Counter(), []
    for seed in seeds:
        try:
            totals.update(sweep(seed) if sweeps else Simulation(seed).run())
        except Failure as failure:
            failures.append(str(failure))
    return totals, failures
