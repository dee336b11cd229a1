"""Copying from the checkout, so that no link in the copy leads back to it. Hard links are never used."""

import os
import shutil
import stat
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tower_tui.repo.environment.mirror import Mirror

# Where the file system can, these share the blocks until one side writes, which costs neither time nor disk.
_CLONE = {"linux": ("cp", "-a", "--reflink=auto"), "darwin": ("/bin/cp", "-cRp")}
_LARGEST_SCRIPT = 1024 * 1024


def copy_folder(source: Path, copy: Path, mirror: Mirror) -> None:
    """Replaces `copy`. Its links point at the mirrored places."""
    source = source.resolve()
    remove(copy)
    copy.parent.mkdir(parents=True, exist_ok=True)
    links = set(_links_in(source))
    if not _clone(source, copy):
        remove(copy)
        shutil.copytree(source, copy, ignore=lambda folder, names: [n for n in names if Path(folder, n) in links])
    for link in links:
        _copy_link(link, copy / link.relative_to(source), mirror)


def copy_file(source: Path, copy: Path, mirror: Mirror) -> None:
    copy.parent.mkdir(parents=True, exist_ok=True)
    if source.is_symlink():
        _copy_link(source, copy, mirror)
    else:
        copy.unlink(missing_ok=True)
        shutil.copy2(source, copy)


def keep_out_of_git(folder: Path) -> None:
    """Has git ignore the folder, even where the project's own rules do not."""
    if folder.is_dir() and not (folder / ".gitignore").exists():
        (folder / ".gitignore").write_text("*\n", encoding="utf-8")


def rewrite(file: Path, mirror: Mirror) -> None:
    """Mirrors the paths in a copied script or settings file. Links, folders and compiled programs are left alone."""
    with suppress(FileNotFoundError):
        facts = file.lstat()
        if not stat.S_ISREG(facts.st_mode) or facts.st_size > _LARGEST_SCRIPT or b"\0" in (old := file.read_bytes()):
            return
        text = old.decode("utf-8", "surrogateescape")
        if (mirrored := mirror.text(text)) != text:
            file.unlink()  # it may be read-only, or share its content with another file of the copy
            file.write_bytes(_with_usable_shebang(text, mirrored).encode("utf-8", "surrogateescape"))
            file.chmod(facts.st_mode)


def remove(path: Path) -> None:
    """Removes a copy. If somebody has put a link in its place, only the link goes."""
    if _is_link(path) or path.is_file():
        path.unlink()
    elif path.exists():
        shutil.rmtree(path)


def _with_usable_shebang(old: str, new: str) -> str:
    """The kernel cuts a `#!` line at a space and at 127 bytes, so such a Python is started through sh, as pip does."""
    old_line, (line, _, rest) = old.partition("\n")[0], new.partition("\n")
    is_cut = " " in line or len(line.encode("utf-8", "surrogateescape")) > 127
    if line.startswith("#!") and line != old_line and " " not in old_line and is_cut:
        return f"#!/bin/sh\n'''exec' \"{line[2:]}\" \"$0\" \"$@\"\n' '''\n{rest}"
    return new


def _clone(source: Path, copy: Path) -> bool:
    command = _CLONE.get(sys.platform)
    return bool(command and subprocess.run([*command, source, copy], capture_output=True).returncode == 0)


def _links_in(folder: Path | str) -> Iterator[Path]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_symlink() or (sys.platform == "win32" and _is_link(Path(entry))):
                yield Path(entry)
            elif entry.is_dir():
                yield from _links_in(entry.path)


def _is_link(path: Path) -> bool:
    """Whether the path is a link. Unlike `is_symlink`, this counts the junctions that npm and pnpm use on Windows."""
    try:
        path.readlink()
    except (OSError, ValueError):
        return False
    return True


def _copy_link(link: Path, copy: Path, mirror: Mirror) -> None:
    written = str(link.readlink()).removeprefix("\\\\?\\")
    target = mirror.path(Path(os.path.normpath(link.parent / written)))
    stays_right = Path(os.path.normpath(copy.parent / written)) == target
    if stays_right and copy.is_symlink() and str(copy.readlink()) == written:
        return
    copy.unlink(missing_ok=True)
    if sys.platform == "win32" and link.is_dir():
        import _winapi

        target.mkdir(parents=True, exist_ok=True)
        _winapi.CreateJunction(str(target), str(copy))  # a symbolic link would need a privilege
    else:
        copy.symlink_to(written if stays_right else target)
