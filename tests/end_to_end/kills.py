"""Kills towers at random moments, and checks that nothing was done twice and nothing was lost.

python -m tests.end_to_end.kills --runs 200 [--overnight]
"""

import argparse
import os
import random
import sys
import tempfile
import time
import traceback
from collections import Counter
from functools import partial
from pathlib import Path

from tests.end_to_end.office import PLAN, Office, python
from tower_tui.engine.storage.journal import Journal

_MOST_KILLS = 5
_TESTS = "import pathlib, sys; sys.exit(any('broken' in each.read_text() for each in pathlib.Path().glob('*.txt')))"


def run_one(office, seed):
    """Returns a count of the kills, and of the effects that were pending at each. Odd seeds are isolated."""
    chance, is_isolated = random.Random(seed), seed % 2
    tickets, flags = _lay_out(office, chance, is_isolated)
    tally = _run_with_kills(office, chance, flags, is_isolated, most_events=8)
    _check(office, tickets, is_isolated)
    return tally


def run_one_night(office, seed):
    """The same with --overnight, and with workers that slip up to twice before they succeed."""
    chance = random.Random(seed)
    slips = {ticket: chance.choices(_slips(ticket), k=chance.randint(0, 2)) for ticket in _random_plan(office, chance)}
    for ticket, own in slips.items():
        office.cast(ticket, *own, {"says": chance.choice([None, None, "", "all done!"])})
    office.configure(auto_commit=chance.choice(["on", "off"]))
    office.put_under_git()
    flags = ["--overnight", "--parallel", str(chance.randint(1, 3)), "--verify-cmd", python(_TESTS)]
    tally = _run_with_kills(office, chance, flags, is_isolated=True, most_events=12)
    _check_night(office, slips)
    return tally


def _slips(ticket):
    return [{"status": None}, {"status": "PARTIAL"}, {"status": "FAILED"}, {"writes": {f"{ticket}.txt": "broken"}}]


def _run_with_kills(office, chance, flags, is_isolated, most_events):
    tally = Counter()
    for _ in range(chance.randint(1, _MOST_KILLS)):
        tower = office.start("--exit-on-pause", *flags)
        _await_a_random_moment(tower, chance, is_isolated, most_events)
        is_over = tower.process.poll() is not None
        tower.kill()
        assert not tower.errors, tower
        if is_over:
            break
        with Journal.for_reading(office.journal) as journal:
            state = journal.current()
        tally.update(["kills", *{type(task.effect).__name__ for task in (state.outbox if state else ())}])
    office.run(*flags)
    return tally


def _random_plan(office, chance):
    needs = [str(chance.randint(1, n)) if n and chance.random() < 0.6 else "—" for n in range(chance.randint(2, 4))]
    return office.plan(*needs)


def _lay_out(office, chance, is_isolated):
    tickets = _random_plan(office, chance)
    for ticket in tickets:
        office.cast(ticket, asks=chance.choice([None, None, "Which shelf?"]), says=chance.choice([None, None, ""]))
    flags = ["--parallel", str(chance.randint(1, 2))]
    if is_isolated:
        office.configure(auto_commit=chance.choice(["on", "off"]))
        office.put_under_git()
        # With no verify command, a merge onto a target that has moved goes through a merge ticket.
        flags += ["--isolate", *chance.choice([[], ["--verify-cmd", python("pass")]])]
    return tickets, flags


def _await_a_random_moment(tower, chance, is_isolated, most_events):
    """Counted from an event, so that the moments fall within the run however slow the machine is."""
    events = chance.randint(0, most_events)
    while len(tower.events) < events and tower.process.poll() is None:
        time.sleep(0.001)
    time.sleep(chance.random() ** 2 * (0.4 if is_isolated or not events else 0.1))


def _check(office, tickets, is_isolated):
    merge_tickets = [path.name[:5] for path in office.orders.glob("*-merge-*.md")]
    everything = sorted([*tickets, *merge_tickets])
    assert sorted(office.launched()) == everything, f"launched {office.launched()}"
    assert len({office.file(ticket).key("merges") for ticket in merge_tickets}) == len(merge_tickets)
    log = _log(office)
    told = partial(_told, log)
    assert told("dispatched") == told("taken_in") == everything, log
    assert told("decision", "kind") == ["close-plan"] and not told("error"), log
    assert told("merged") == (tickets if is_isolated else []), log
    assert office.status()["counters"]["dispatched"] == len(everything)
    assert office.history().count("所有工單完成") == 1 and "[派發]" not in office.history(), office.history()
    assert not list(office.orders.glob(".*")), "a draft was left behind"
    for ticket in tickets:
        text = office.file(ticket).read()
        assert office.read(f"{ticket}.txt") == "attempt 1\n" and text.count("塔台答覆") == text.count("#### Q-1")
    if is_isolated:
        subjects = office.git("log", "--format=%s", "main").splitlines()
        assert [subjects.count(f"Work on {ticket}") for ticket in tickets] == [1] * len(tickets), subjects
        assert len(office.git("worktree", "list").splitlines()) == 2, "more than the integration worktree is left"


def _check_night(office, slips):
    log, tickets = _log(office), sorted(slips)
    told = partial(_told, log)
    attempts = sorted(ticket for ticket, own in slips.items() for _ in range(len(own) + 1))
    repairs = sorted(ticket for ticket, own in slips.items() for slip in own if slip != {"status": "FAILED"})
    assert sorted(office.launched()) == told("dispatched") == attempts, f"launched {office.launched()} for {slips}"
    assert told("repaired") == repairs and told("merged") == tickets, log
    assert told("decision", "kind") == ["close-plan"] and not told("error"), log
    for ticket, own in slips.items():
        assert office.git("show", f"main:{ticket}.txt") == f"attempt {len(own) + 1}"
    on_main = office.git("log", "--first-parent", "--diff-merges=first-parent", "--patch", "main", "--", "*.txt")
    assert "+broken" not in on_main, "main held work that fails its tests"
    assert len(office.git("rev-list", "--first-parent", "main", "--", "*.txt").split()) == len(tickets), on_main


def _log(office):
    with Journal.for_reading(office.journal) as journal:
        return journal.log(journal.state(PLAN))


def _told(log, event, key="ticket"):
    return sorted(each.data[key] for each in log if each.fact.event == event and not each.data.get("again"))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--overnight", action="store_true", help="with repairs, and workers that need them")
    arguments = parser.parse_args()
    tally, failed = Counter(), []
    with tempfile.TemporaryDirectory() as scratch:
        _leave_the_users_settings_out(Path(scratch))
        for seed in range(arguments.first_seed, arguments.first_seed + arguments.runs):
            office = Office(Path(scratch) / str(seed))
            try:
                tally += (run_one_night if arguments.overnight else run_one)(office, seed)
            except AssertionError:
                failed.append(seed)
                print(f"Seed {seed}: {traceback.format_exc()}", *office.towers, sep="\n", flush=True)
            finally:
                office.close()
    print(f"{arguments.runs} runs, {tally.pop('kills', 0)} kills, {len(failed)} failed", *failed)
    print("Pending at a kill:", ", ".join(f"{effect} {count}" for effect, count in tally.most_common()))
    return 1 if failed else 0


def _leave_the_users_settings_out(scratch):
    for name in [name for name in os.environ if name.startswith(("BAT_", "CT_", "TOWER_", "TMUX", "GIT_"))]:
        del os.environ[name]
    os.environ |= dict.fromkeys(["HOME", "USERPROFILE", "CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME"], str(scratch))
    (scratch / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n", encoding="utf-8")


if __name__ == "__main__":
    sys.exit(main())
