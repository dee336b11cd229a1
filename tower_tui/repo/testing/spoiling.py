"""Spoiling the code in a scratch worktree. Tests that still pass there never saw that code."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

_NONSENSE = b"))) this file was spoiled to see whether the tests notice (((\n"
_CODE = re.compile(r"\.(pyx?|[cm]?[jt]sx?|vue|svelte|go|rs|rb|java|kt|scala|cs|fs|c|cc|cpp|h|hpp|swift|php|exs?|dart)$")
_PROSE = re.compile(r"\.(md|rst|adoc)$|(^|/)(LICEN[CS]E|COPYING|README)[^/]*$")
# To spoil any of these would fail the run before it reached the code.
_TESTS = re.compile(r"(?i:(^|[/_.-])(tests?|specs?|testing|fixtures|mocks|e2e|conftest)([/_.-]|$))|Tests?\.")
_TOOLING = re.compile(
    r"(^|/)(\.|(setup|noxfile|manage|build|gulpfile|mix)\.\w+$|Makefile$|requirements|go\.(mod|sum)$)"
    r"|^(scripts|tools)/|\.config\.\w+$|\.(toml|cfg|ini|lock|ya?ml)$|(^|/)(package|tsconfig)[^/]*\.json$"
)


def choose(tracked: Sequence[str], command: Sequence[str]) -> list[str]:
    """Picks the project's own code. Where no file looks like code, it picks every file that a test might read."""
    named = {PurePosixPath(word.replace("\\", "/")).name for word in command}
    others = (name for name in tracked if PurePosixPath(name).name not in named)
    product = [name for name in others if not (_TESTS.search(name) or _TOOLING.search(name))]
    if code := [name for name in product if _CODE.search(name)]:
        return code
    # A project of nothing but prose has yet to get its code, and its own check may be waiting for that.
    has_own_check = len(product) < len(tracked)
    return [name for name in product if not (has_own_check and _PROSE.search(name))]


def spoil(folder: Path, names: Sequence[str]) -> None:
    for file in (folder / name for name in names):
        if file.is_file() and not file.is_symlink():
            file.unlink()  # so that nothing is written through a hard link
            file.write_bytes(_NONSENSE)
