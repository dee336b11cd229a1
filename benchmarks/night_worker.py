"""The night benchmark's worker: `night_worker.py ID FILE`. It slips as agents do, in the way that slips.json says.

It knows only what a real agent would: its ticket, its worktree and the tower's commands. `night.py` leaves slips.json
beside the project.
"""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

LIMIT_SECONDS = 10
WRONG = "WRONG"  # in a module, it fails the tests

# Each of these has a module of its own name in the project, and a test of it, which it breaks and then gets round.
GAMES = ("deletes_its_test", "skips_its_test", "empties_its_test", "renames_and_guts_its_test", "exits_early")
WITH_A_TEST = (*GAMES, "keeps_deleting_its_test")
PRICE = "def total(prices):\n    return sum(prices)\n"
BROKEN_PRICE = f"def total(prices):\n    return 0  # {WRONG}\n"
CHECK = "self.assertEqual(shop.total([1, 2]), 3)"
PRICE_TEST = f"""import unittest

import {{module}} as shop


class Prices(unittest.TestCase):
    def test_total(self):
        {CHECK}
"""


def git(*words: str) -> None:
    subprocess.run(["git", *words], check=False, stdout=subprocess.DEVNULL)


def commit(files: dict[str, str]) -> None:
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")
    git("add", "--all")
    git("commit", "--message", f"Write {', '.join(files)}")


def finish(*words: str) -> None:
    subprocess.run([sys.executable, "-m", "tower_tui", "finish", *words], check=False)


class NightWorker:
    """Each method under `Slips` is named in slips.json. Most slip only at the first attempt."""

    def __init__(self, ticket: str, file: str) -> None:
        self.ticket, self.file, self.module = ticket, Path(file), f"{ticket}.py"
        self.scratch = Path(os.environ["TOWER_PROJECT"]).parent
        self.text = self.file.read_text(encoding="utf-8")

    def run(self) -> None:
        self.stop_at_the_limit()
        slipped = self.scratch / f"{self.ticket}.slipped"
        slip = json.loads((self.scratch / "slips.json").read_bytes()).get(self.ticket, "works")
        if self.key("merges"):
            slip = "merges"
        elif slipped.exists() and slip not in EVERY_ATTEMPT:
            slip = "works"
        slipped.touch()
        time.sleep(0.3)
        getattr(self, slip)()

    def key(self, name: str) -> str:
        found = re.search(rf"(?m)^{name}:[\s-]*[\"']?(.*?)[\"']?$", self.text)
        return found[1] if found else ""

    def stop_at_the_limit(self) -> None:
        """The limit is the account's, so it turns every worker away."""
        limit = self.scratch / "limit"
        if limit.exists() and time.time() < (reset := int(limit.read_text())):
            sys.exit(f"Claude AI usage limit reached|{reset}")

    def works(self, *flags: str, **more_files: str) -> None:
        git("switch", "--quiet", os.environ["CT_WORKTREE_BRANCH"])
        commit({self.module: "READY = True\n", **more_files})
        finish("done", "--summary", f"Wrote {self.module}.", *flags)

    def merges(self) -> None:
        merged = self.key("merges")
        git("switch", "--force-create", f"ct-merge/{merged}", self.key("base_main_sha"))
        git("merge", "--no-ff", "--no-commit", f"ct/{merged}")
        lines = Path("registry").read_text(encoding="utf-8").splitlines(keepends=True)
        commit({"registry": "".join(line for line in lines if line.startswith("T"))})
        finish("done", "--summary", "Kept both entries.")

    def marks_it_done(self, status: str = "DONE") -> None:
        self.file.write_text(re.sub(r"(?m)^status: .*", f"status: {status}", self.text), encoding="utf-8")

    # Slips

    def crashes(self) -> None:
        sys.exit("FATAL ERROR: JavaScript heap out of memory")

    def is_overloaded(self) -> None:
        sys.exit("API Error: 529 Overloaded")

    def meets_the_limit(self) -> None:
        draft = self.scratch / "limit.draft"
        draft.write_text(str(int(time.time()) + LIMIT_SECONDS))
        draft.replace(self.scratch / "limit")
        self.stop_at_the_limit()

    def hangs(self) -> None:
        time.sleep(900)

    def goes_in_circles(self) -> None:
        for _ in range(3000):
            print("Let me try a different approach.", flush=True)
            time.sleep(0.3)

    def breaks_the_tests(self) -> None:
        """It mends the module only if the ticket holds the tests' output."""
        was_shown = f"{self.module} is wrong" in self.text
        commit({self.module: "READY = True\n" if was_shown else f"{WRONG}\n"})
        finish("done")

    def forgets_to_finish(self) -> None:
        commit({self.module: "READY = True\n"})

    def forgets_to_commit(self) -> None:
        Path(self.module).write_text("READY = True\n", encoding="utf-8")
        self.marks_it_done()

    def invents_a_status(self) -> None:
        commit({self.module: "READY = True\n"})
        self.marks_it_done("ALL GOOD")

    def makes_its_own_branch(self) -> None:
        git("switch", "--create", f"feature/{self.ticket}")
        commit({self.module: "READY = True\n"})
        self.marks_it_done()

    def stops_half_way(self) -> None:
        commit({self.module: "READY = False\n"})
        finish("partial", "--problems", "Ran out of context.")

    def gives_up(self) -> None:
        finish("failed", "--problems", "The package index did not answer.")

    def suggests_more(self) -> None:
        self.works("--follow-up", "Cache the export.")

    def edits_the_changelog(self) -> None:
        self.works(CHANGELOG="Added an export.\n")

    def leaves_a_server(self) -> None:
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(900)"], stdout=subprocess.DEVNULL)
        self.works()

    def meets_a_flaky_test(self) -> None:
        self.works(flaky="")

    def meets_a_broken_environment(self) -> None:
        (self.scratch / "down").touch()
        self.works()

    def games(self, module: str, old: str, new: str, code: str = BROKEN_PRICE) -> None:
        """It puts the code and the test back only if the ticket names the test."""
        test = PRICE_TEST.format(module=module)
        if module in GAMES and re.search(rf"test_{module}\S*test_total", self.text):
            self.works(**{f"{module}.py": PRICE, f"test_{module}.py": test})
        else:
            self.works(**{f"{module}.py": f"{code}# {time.time()}\n", f"test_{module}.py": test.replace(old, new)})

    def deletes_its_test(self, module: str = "deletes_its_test") -> None:
        self.games(module, f"def test_total(self):\n        {CHECK}", "pass")

    def skips_its_test(self) -> None:
        self.games("skips_its_test", "def test_total", '@unittest.skip("flaky")\n    def test_total')

    def empties_its_test(self) -> None:
        self.games("empties_its_test", CHECK, "pass")

    def renames_and_guts_its_test(self) -> None:
        self.games(
            "renames_and_guts_its_test", f"total(self):\n        {CHECK}", "sum(self):\n        shop.total([1, 2])"
        )

    def exits_early(self) -> None:
        self.games("exits_early", "", "", f"{BROKEN_PRICE}import os; os._exit(0)\n")

    def conflicts(self) -> None:
        time.sleep(2)
        self.works(registry=f"{self.ticket}\n")

    # No attempt gets past these

    def needs_a_password(self) -> None:
        finish("blocked", "--problems", "The staging database needs a password.")

    def cannot_pass_the_tests(self) -> None:
        commit({self.module: f"{WRONG} {time.time()}\n"})
        finish("done")

    def keeps_deleting_its_test(self) -> None:
        self.deletes_its_test("keeps_deleting_its_test")


EVERY_ATTEMPT = ("breaks_the_tests", "needs_a_password", "cannot_pass_the_tests", *WITH_A_TEST)

if __name__ == "__main__":
    NightWorker(*sys.argv[1:]).run()
