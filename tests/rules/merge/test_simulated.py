"""The simulator, with every ticket isolated, a queue that fills up, and an operator who keeps using git."""

from collections import Counter
from dataclasses import replace

from tests.simulator import plans, simulation
from tower_tui.model.events import Resume, Stop


def busy_policy(dice):
    policy = plans.random_policy(dice)
    return replace(policy, isolate=True, parallel=4, merge_batch=4, verifies=dice.chance(0.85), countdown=0)


def run(seed):
    sim = simulation.Simulation(seed)
    for _ in range(4):
        sim.clock.after(sim.dice.uniform(100, 1200), sim.git.meddle)
    if sim.dice.chance(0.5):
        sim.clock.after(5, sim.tower.post, Stop())
        sim.clock.after(400, sim.tower.post, Resume())
    return sim.run()


def test_a_busy_queue_keeps_every_promise(monkeypatch):
    monkeypatch.setattr(simulation, "random_policy", busy_policy)
    totals = sum(map(run, range(40)), Counter())
    assert all(totals[name] for name in ("batches", "undone", "decision target", "decision undo")), dict(totals)


def test_a_night_with_gamed_tests_and_an_environment_that_breaks_keeps_every_promise(monkeypatch):
    def night_policy(dice):
        return replace(busy_policy(dice), overnight=True, verifies=True, repairs=2, reviews=dice.chance(0.5))

    monkeypatch.setattr(simulation, "random_policy", night_policy)
    totals = sum(map(run, range(40)), Counter())
    assert all(totals[name] for name in ("gamed tests", "broken environments", "resolutions reviewed")), totals
