"""Bringing lock files in line with the manifests that a ticket has changed.

An install will not do for this: `npm ci` and `go test` refuse a stale lock file, and leave it stale.
"""

import json
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from tower_tui.repo.environment import node_modules
from tower_tui.repo.environment.python_requirements import PYPROJECT
from tower_tui.repo.environment.stores import files_named
from tower_tui.repo.git import Git
from tower_tui.system.command_chain import AND, CHANGE_FOLDER

_NPM = ("npm", "install", "--package-lock-only", "--ignore-scripts", "--no-audit", "--no-fund")
# For each manifest, the files that may lock it, each with the command that changes no more of it than it has to.
_LOCKED_BY: dict[str, dict[str, Sequence[str]]] = {
    node_modules.MANIFEST: {
        "package-lock.json": _NPM,
        "npm-shrinkwrap.json": _NPM,
        "pnpm-lock.yaml": ("pnpm", "install", "--lockfile-only", "--no-frozen-lockfile", "--ignore-scripts"),
        "yarn.lock": node_modules.INSTALL["yarn"],  # Yarn 1 cannot lock without installing
        "bun.lock": ("bun", "install", "--lockfile-only"),
    },
    PYPROJECT: {"uv.lock": ("uv", "lock"), "poetry.lock": ("poetry", "lock", "--no-interaction")},
    "Cargo.toml": {"Cargo.lock": ("cargo", "update", "--workspace")},
    "go.mod": {"go.mod": ("go", "mod", "tidy"), "vendor/modules.txt": ("go", "mod", "vendor")},
}


def commands_due(tree: Git, base: str) -> Iterator[list[str]]:
    """Gives a chain for each lock file whose manifest asks for something else than it did in the commit `base`."""
    locks = set(files_named(tree, (lock for each in _LOCKED_BY.values() for lock in each)))
    changed = tree.names("diff", "--name-only", "--no-renames", "-z", base, "--")
    new = tree.names("ls-files", "-z", "--others", "--exclude-standard")
    due: dict[tuple[PurePosixPath, Sequence[str]], None] = {}
    for manifest in map(PurePosixPath, (*changed, *new)):
        if (lockers := _LOCKED_BY.get(manifest.name)) and _asks_for_other_things(tree, base, manifest):
            found = [(home, lock) for home in manifest.parents for lock in lockers if str(home / lock) in locks]
            due |= {(home, lockers[lock]): None for home, lock in found if home == found[0][0]}
    return ([CHANGE_FOLDER, str(tree.folder / home), AND, *command] for home, command in due)


def _asks_for_other_things(tree: Git, base: str, manifest: PurePosixPath) -> bool:
    """Another version of a tool may rewrite much of a lock file, so a changed script or setting must not start one."""
    file = tree.folder / manifest
    now = file.read_text(encoding="utf-8-sig", errors="replace") if file.is_file() else ""
    before = tree.attempt("show", f"{base}:{manifest}").out.removeprefix("\ufeff")
    return _locked_part(manifest.name, now) != _locked_part(manifest.name, before)


def _locked_part(name: str, text: str) -> object:
    with suppress(ValueError, AttributeError):
        if name == node_modules.MANIFEST:
            return node_modules.needs_of(json.loads(text))
        if name == PYPROJECT:
            content = tomllib.loads(text)
            tools = content.get("tool", {})
            return content.get("project"), content.get("dependency-groups"), tools.get("uv"), tools.get("poetry")
    return text.split()
