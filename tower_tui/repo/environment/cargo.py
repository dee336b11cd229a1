"""A build folder of its own for each worktree of a Rust project, which starts with the dependencies compiled.

Cargo tells a stale crate by the times of its files, so a folder that two trees shared would run the wrong tree's code.
"""

import os
import tomllib
from contextlib import suppress
from pathlib import Path

from tower_tui.repo.environment import copying
from tower_tui.repo.environment.mirror import Mirror

WARM_BYTES = 2 * 1024 * 1024 * 1024  # more than this is compiled afresh

_PARTS = (".fingerprint", "build", "deps")
_SHARED_BY = ("CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR")


def variables(root: Path, checkout: Path, mirror: Mirror) -> dict[str, str]:
    """Overrules a build folder that a variable or Cargo's settings put outside the tree."""
    home = _home(root, checkout)
    if not _is_set_elsewhere(root) or not (home or any(root.glob("*/Cargo.toml"))):
        return {}
    return dict.fromkeys(_SHARED_BY, str(mirror.path(home or root) / "target"))


def warm(root: Path, checkout: Path, mirror: Mirror) -> None:
    """Copies what was compiled from outside crates, and nothing that was compiled from the checkout's own code."""
    home = _home(root, checkout)
    if home is None or (target := mirror.path(home) / "target").exists():
        return
    built = home / os.environ.get("CARGO_TARGET_DIR", "target") / "debug"
    outside = _outside_crates(home)
    units = {
        each.name.rpartition("-")[2] for each in built.glob(".fingerprint/*") if each.name.rpartition("-")[0] in outside
    }
    parts = [each for part in _PARTS for each in built.glob(f"{part}/*") if _unit_of(each) in units]
    files = [file for each in parts for file in (each, *each.rglob("*")) if file.is_file()]
    if sum(file.stat().st_size for file in files) <= WARM_BYTES:
        for file in files:
            copying.copy_file(file, target / "debug" / file.relative_to(built), mirror)
    if files or _is_set_elsewhere(root):
        target.mkdir(exist_ok=True)
        copying.keep_out_of_git(target)


def _unit_of(path: Path) -> str:
    """The hash that Cargo puts in the name of everything that one compilation makes."""
    return path.name.partition(".")[0].rpartition("-")[2]


def _home(root: Path, checkout: Path) -> Path | None:
    """The outermost folder with a manifest, which is the workspace's."""
    folders = (each for each in (*reversed(root.parents), root) if each.is_relative_to(checkout))
    return next((each for each in folders if (each / "Cargo.toml").is_file()), None)


def _outside_crates(home: Path) -> set[str]:
    with suppress(OSError, ValueError, KeyError):
        packages = tomllib.loads((home / "Cargo.lock").read_text(encoding="utf-8"))["package"]
        return {each["name"] for each in packages} - {each["name"] for each in packages if "source" not in each}
    return set()


def _is_set_elsewhere(root: Path) -> bool:
    if any(name in os.environ for name in _SHARED_BY):
        return True
    cargo_home = Path(os.environ.get("CARGO_HOME") or os.path.expanduser("~/.cargo"))  # noqa: PTH111 (no home)
    for folder in (cargo_home, *(each / ".cargo" for each in (root, *root.parents))):
        for name in ("config.toml", "config"):
            with suppress(OSError, ValueError):
                build = tomllib.loads((folder / name).read_text(encoding="utf-8")).get("build", {})
                if "target-dir" in build or "build-dir" in build:
                    return True
    return False
