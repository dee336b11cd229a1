"""The target branch: a line of commits, each with the work that it holds."""

from dataclasses import dataclass, replace
from itertools import pairwise


@dataclass(frozen=True)
class Contents:
    product: str  # the last commit that changed more than tickets
    work: frozenset = frozenset()  # (ticket, the tip of its branch)
    is_sound: bool = True  # false while the last such commit is a broken one by other hands


class Target:
    def __init__(self, new_sha):
        self._new_sha = new_sha
        self.tip = new_sha()
        self._commits = {self.tip: Contents(self.tip)}

    @property
    def now(self):
        return self._commits[self.tip]

    def holds(self, sha):
        return sha in self._commits

    def work(self, sha):
        return self._commits[sha].work

    def all_work(self, sha):
        """The tips that have arrived up to this commit, whether or not they were reverted since."""
        return {head for each in self._up_to(sha) for _, head in self.work(each)}

    def arrival(self, work, sha):
        """The commit before the one that last brought this work, and that one."""
        line = self._up_to(sha)
        return [(old, new) for old, new in pairwise(line) if work in self.work(new) - self.work(old)][-1]

    def is_sound(self, sha):
        return self._commits[sha].is_sound

    def product_of(self, sha):
        return self._commits[sha].product

    def is_same_product(self, one, other):
        return self.product_of(one) == self.product_of(other)

    def commit_tickets(self):
        self._add(self._new_sha(), self.now)

    def commit_product(self, sha=None, *, work=None, adding=None, without=None, is_sound=True):
        sha, work = sha or self._new_sha(), self.now.work if work is None else work
        work = frozenset(each for each in (*work, adding) if each and each[0] != without)
        self._add(sha, replace(self.now, product=sha, work=work, is_sound=is_sound))

    def _add(self, sha, contents):
        self._commits[sha], self.tip = contents, sha

    def _up_to(self, sha):
        line = list(self._commits)
        return line[: line.index(sha) + 1]
