"""Whether a line proposes work that has no ticket yet."""

import re

_QUOTED = re.compile(r"`[^`]{0,200}`|「[^」]{0,200}」|^\s*- \[ \].*")
_PROPOSAL = re.compile(
    r"(?<![不未已])(?<!不需)(?:另開|新開|開新|另派|建議派|需新)[^,。;]{0,16}(?:單|研究|PLAN|BUG)|另案"
)


def proposes_work(line: str) -> bool:
    return _PROPOSAL.search(_QUOTED.sub(" ", line)) is not None
