"""Files that git shows as modified though nobody has touched them, as when CRLF was committed under `eol=lf`."""

import hashlib
from pathlib import Path

from tower_tui.repo.git import Git, GitResult

_REGULAR_FILES = ("100644", "100755")


def false_changes(git: Git) -> set[str]:
    """Finds the changed files whose bytes and mode are those of the index. `git` runs at the top of its tree."""
    listing = git.names("diff-files", "--raw", "--no-abbrev", "--diff-filter=M", "-z")
    found = set()
    for facts, name in zip(listing[::2], listing[1::2], strict=True):
        mode, mode_now, blob, *_ = facts.removeprefix(":").split()
        if mode == mode_now and mode in _REGULAR_FILES and _is_blob(git.folder / name, blob):
            found.add(name)
    return found


def attempt_despite_false_changes(git: Git, *arguments: str) -> GitResult:
    """Runs a switch or a merge. Git refuses to overwrite such a file, but not to write one that is missing."""
    reply = git.attempt(*arguments)
    in_the_way = false_changes(git) if reply.code and "would be overwritten" in reply.err else ()
    if not in_the_way:
        return reply
    try:
        for name in in_the_way:
            (git.folder / name).unlink()
        return git.attempt(*arguments)
    finally:
        for name in in_the_way:
            if not (git.folder / name).exists():
                git.attempt("checkout-index", "--quiet", "--", name)  # it fails for one that the command has deleted


def _is_blob(file: Path, blob: str) -> bool:
    try:
        with file.open("rb") as content:
            header = b"blob %d\0" % file.stat().st_size
            algorithm = "sha1" if len(blob) == 40 else "sha256"
            return hashlib.file_digest(content, lambda: hashlib.new(algorithm, header)).hexdigest() == blob
    except OSError:
        return False
