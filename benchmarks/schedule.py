"""A PLAN's wall time beside the same schedule with no overhead, and one isolated merge beside bare git."""

import heapq
import random
import shlex
import statistics
import time

from sample import PROGRAM, chain, sample, show

ROWS, MERGES = 40, 15
FINISH = 'sed -i s/PENDING/DONE/ "$1"\n'
COMMIT = 'echo work > "$2.py"; git add .; git commit -qm "$2"; echo "- validated_sha：$(git rev-parse HEAD)" >> "$1"\n'


def ideal_seconds(needs: list[list[int]], seconds: list[float], slots: int) -> float:
    """Fills each free slot at once with the first row that is ready, as the tower does."""
    now, done, waiting = 0.0, set(), list(range(1, len(needs) + 1))
    running: list[tuple[float, int]] = []
    while waiting or running:
        for row in [row for row in waiting if done.issuperset(needs[row - 1])][: slots - len(running)]:
            waiting.remove(row)
            heapq.heappush(running, (now + seconds[row - 1], row))
        now, row = heapq.heappop(running)
        done.add(row)
    return now


def schedules() -> None:
    chance = random.Random(1)
    needs = [chance.sample(range(1, row), min(row - 1, chance.randint(0, 2))) for row in range(1, ROWS + 1)]
    seconds = [round(chance.uniform(1, 3), 2) for _ in needs]
    naps = "".join(f"T{row:04}) sleep {nap};;\n" for row, nap in enumerate(seconds, 1))
    for slots in (1, 4, 8):
        with sample(needs) as project:
            began = time.perf_counter()
            project.run(f'case "$2" in\n{naps}esac\n{FINISH}', "--parallel", str(slots))
            wall, ideal = time.perf_counter() - began, ideal_seconds(needs, seconds, slots)
        show(parallel=slots, wall_s=wall, ideal_s=ideal, over_percent=(wall / ideal - 1) * 100)


def short_night() -> None:
    """Twelve tickets of 2 s in four chains, under --overnight: a rehearsal, worktrees and tested merges."""
    needs = [[row - 4] if row > 4 else [] for row in range(1, 13)]
    work = f'sleep 2; echo work > "$2.py"; git add "$2.py"; git commit -qm "$2"; {shlex.quote(PROGRAM)} finish done\n'
    with sample(needs) as project:
        project.commit()
        began = time.perf_counter()
        project.run(work, "--overnight", "--no-keep-awake", "--parallel", "4", "--verify-cmd", "true")
        wall, ideal = time.perf_counter() - began, ideal_seconds(needs, [2.0] * len(needs), 4)
    show(overnight=True, wall_s=wall, ideal_s=ideal, over_percent=(wall / ideal - 1) * 100)


def merges() -> None:
    """From intake to the moved target."""
    with sample(chain(MERGES)) as project:
        project.commit()
        events = project.run(COMMIT + FINISH, "--isolate")
        at = {(event["event"], event.get("ticket")): event["at"] for event in events}
        ours = [time - at["taken_in", ticket] for (event, ticket), time in at.items() if event == "merged"]

        integration, bare = project.root.parent / "integration", []
        project.git("worktree", "add", "--detach", str(integration))
        for number in range(MERGES):
            project.git("switch", "-c", f"work/{number}", "main", inside=integration)
            (integration / f"bare{number}.py").write_text("work", encoding="utf-8")
            project.git("add", ".", inside=integration)
            project.git("commit", "-m", "work", inside=integration)
            began = time.perf_counter()
            project.git("switch", "-c", f"merge/{number}", "main", inside=integration)
            project.git("merge", "--no-ff", "-m", "merge", f"work/{number}", inside=integration)
            project.git("merge", "--ff-only", f"merge/{number}")
            project.git("switch", "--detach", inside=integration)
            bare.append(time.perf_counter() - began)
    show(merges=len(ours), merge_ms=statistics.median(ours) * 1000, bare_git_ms=statistics.median(bare) * 1000)


if __name__ == "__main__":
    schedules()
    short_night()
    merges()
