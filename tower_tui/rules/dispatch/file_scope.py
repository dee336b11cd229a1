"""What `affects_files` covers: files, folders (`dir`, `dir/`, `dir/*`) and globs."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import takewhile

WORKORDERS = "_ct-workorders/"

_UNDECIDED = re.compile(r"\*+|待\s*worker.*", re.IGNORECASE)
_NOTHING = re.compile(r"[無无](?:寫入|写入)?(?:\s*[（(].*)?")


def is_known(scope: Sequence[str]) -> bool:
    return bool(scope) and not any(_UNDECIDED.fullmatch(entry) for entry in scope)


def outside(paths: Iterable[str], scope: Sequence[str]) -> tuple[str, ...]:
    entries = [_parts(entry) for entry in scope]
    return tuple(path for path in paths if not any(_covers(entry, _parts(path)) for entry in entries))


def overlap(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether two known scopes may share a file. Letter case is ignored, as it is on Windows."""
    ours, theirs = ([_parts(e.casefold()) for e in scope if not _NOTHING.fullmatch(e)] for scope in (one, other))
    return any(_may_meet(a, b) for a in ours for b in theirs)


def _parts(path: str) -> list[str]:
    return [part for part in path.replace("\\", "/").split("/") if part not in ("", ".")]


def _is_plain(part: str) -> bool:
    return "*" not in part and "?" not in part


def _matches(pattern: str, name: str) -> bool:
    # Brackets are names, as in `app/[id]/page.tsx`.
    return pattern == name if _is_plain(pattern) else fnmatchcase(name, pattern.replace("[", "[[]"))


def _covers(entry: list[str], path: list[str]) -> bool:
    """An entry covers what it matches and all that lies below."""
    if ".." in path:
        return False
    depths = {0}
    for part in entry:
        if part == "**":
            depths = set(range(min(depths), len(path) + 1))
        else:
            depths = {depth + 1 for depth in depths if depth < len(path) and _matches(part, path[depth])}
        if not depths:
            return False
    return True


def _may_meet(one: list[str], other: list[str]) -> bool:
    """Compares as deep as both are fixed. Two globs at one depth are taken to meet."""
    pairs = takewhile(lambda pair: "**" not in pair, zip(one, other, strict=False))
    return all(_matches(a, b) or _matches(b, a) or not (_is_plain(a) or _is_plain(b)) for a, b in pairs)
