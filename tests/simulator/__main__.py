"""python -m tests.simulator --plans N --first-seed S [--jobs J] [--sweep]"""

import argparse
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from tests.simulator.batch import run_batch


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulator", description="Runs random PLANs, with faults.")
    parser.add_argument("--plans", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--sweep", action="store_true", help="run each PLAN again for every point it could crash at")
    options = parser.parse_args()

    began, seeds, jobs = time.monotonic(), range(options.first_seed, options.first_seed + options.plans), options.jobs
    totals, failures = Counter(), []
    with ProcessPoolExecutor(jobs) as pool:
        for counted, failed in pool.map(run_batch, [seeds[job::jobs] for job in range(jobs)], [options.sweep] * jobs):
            totals.update(counted)
            failures += failed
    if failures:
        print(failures[0], *(failure.partition("\n")[0] for failure in failures[1:]), sep="\n")
    for name, count in sorted(totals.items(), key=lambda item: (" " in item[0], item[0])):
        print(f"{count:12,} {name}")
    print(f"{len(failures):12,} failures\n{time.monotonic() - began:12,.0f} seconds")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
