"""The packages of a Node workspace that others import as built files, which git does not hold.

A worktree lacks those files, and a copy of them would be the checkout's old code. So they are built before the tests.
"""

from collections.abc import Iterator
from pathlib import Path

from tower_tui.repo.current_branch import ask_git
from tower_tui.repo.environment.node_modules import MANIFEST, MODULES, read_manifest


def built_packages(root: Path, top: Path) -> list[str]:
    """Names those that the packages under `root` need and that the checkout has built, each after its own needs."""
    seen: set[Path] = set()

    def needed_by(package: Path) -> Iterator[Path]:
        for linked in _linked_from(package, top):
            if linked not in seen:
                seen.add(linked)
                yield from needed_by(linked)
                yield linked

    manifests = (ask_git(root, "ls-files", "-z", "--", f":(glob)**/{MANIFEST}") or "").split("\0")
    needed = (each for name in manifests if name for each in needed_by((root / name).parent))
    return [read_manifest(each / MANIFEST)["name"] for each in needed if _is_built(each)]


def _linked_from(package: Path, top: Path) -> Iterator[Path]:
    manifest = read_manifest(package / MANIFEST)
    tables = (manifest.get(field) for field in ("dependencies", "devDependencies", "peerDependencies"))
    folders = [each / MODULES for each in (package, *package.parents) if each.is_relative_to(top)]
    for name in (name for table in tables if isinstance(table, dict) for name in table):
        found = next(((each / name).resolve() for each in folders if (each / name).is_dir()), None)
        if found and found.is_relative_to(top) and MODULES not in found.relative_to(top).parts:
            yield found


def _is_built(package: Path) -> bool:
    manifest = read_manifest(package / MANIFEST)
    scripts = manifest.get("scripts")
    if not (isinstance(manifest.get("name"), str) and isinstance(scripts, dict) and "build" in scripts):
        return False
    entries = [each for each in _entries([manifest.get("main"), manifest.get("exports")]) if (package / each).is_file()]
    return bool(entries and ask_git(package, "check-ignore", "--", *entries))


def _entries(value: object) -> Iterator[str]:
    """The files that an import may lead to when the code is run."""
    if isinstance(value, dict):
        value = [each for condition, each in value.items() if condition != "types"]
    if isinstance(value, list):
        yield from (entry for each in value for entry in _entries(each))
    elif isinstance(value, str):
        yield value
