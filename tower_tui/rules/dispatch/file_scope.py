"""What `affects_files` covers: files, folders (`dir`, `dir/`, `dir/*`) and globs."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import takewhile

from tower_tui.model.scope_syntax import NOTHING, UNDECIDED

WORKORDERS = "_ct-workorders/"


_CACHED = 1 << 16  # every step asks the same of the same scopes


def is_known(scope: Sequence[str]) -> bool:
    return bool(scope) and not any(map(_is_undecided, scope))


@lru_cache(_CACHED)
def _is_undecided(entry: str) -> bool:
    return UNDECIDED.fullmatch(entry) is not None


def outside(paths: Iterable[str], scope: Sequence[str]) -> tuple[str, ...]:
    entries = [_parts(entry) for entry in scope]
    return tuple(path for path in paths if not any(_covers(entry, _parts(path)) for entry in entries))


def overlap(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether two known scopes may share a file. Letter case is ignored, as it is on Windows."""
    return any(entries_overlap(a, b) for a in one for b in other)


@lru_cache(_CACHED)
def entries_overlap(one: str, other: str) -> bool:
    is_empty = NOTHING.fullmatch(one) or NOTHING.fullmatch(other)
    return not is_empty and _may_meet(_parts(one.casefold()), _parts(other.casefold()))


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
