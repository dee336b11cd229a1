"""Which of the checkout's ignored files a worktree gets."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.repo.git import Git
from tower_tui.repo.worktrees.ignored import Ignored
from tower_tui.system.checkouts import git_dir_of
from tower_tui.system.spare_copies import FOLDER
from tower_tui.wording.messages import worktrees as say

INCLUDE_FILE = ".worktreeinclude"
LOOSE_BYTES = 50 * 1024 * 1024  # for all the files that are copied without being named

_TOWERS_OWN = re.compile(r"(?:^|/)(?:\.tower|_ct-workorders)/")
_ENV_FILE = re.compile(r"(?:^|/)(?:\.env[^/]*|[^/]*\.env|\.dev\.vars|\.flaskenv)$", re.IGNORECASE)
_PRIVATE = re.compile(
    r"\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|age|tfvars|tfvars\.json|tfstate|tfstate\.backup|ovpn)$"
    r"|(?:^|/)(?:id_(?:rsa|dsa|ecdsa|ed25519)|[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.htpasswd|auth\.json|kubeconfig)"
    r"|secret|credential|password|(?:^|[/._-])(?:api[_-]?)?(?:keys?|tokens?)(?:\.(?:json|txt|ya?ml|toml))?$"
    r"|service[_-]?account|(?:^|/)\.(?:claude|codex|gemini|aws|ssh)/|(?:^|/)\.mcp\.json$",
    re.IGNORECASE,
)
_PRIVATE_KEY = b"PRIVATE KEY-----"
_BYTES_SEARCHED = 16 * 1024
# A file by which a folder shows that it holds installed dependencies or their metadata, and nothing that was built.
_INSTALLED = {"vendor": ("modules.txt", "autoload.php", "bundle"), ".egg-info": ("PKG-INFO",)}


def to_copy(git: Git, root: Path, ignored: Ignored, stores: Collection[str]) -> list[str]:
    """The files that are named, that are loose, or that make up the commit hooks. `stores` are copied separately."""
    if all(map(is_ours, ignored.files | ignored.folders | ignored.caches)):
        return []
    folders = [*_hooks_folder(git), *(each for each in ignored.folders if _is_installed(git.folder / each))]
    whole = (name for folder in folders for name in _files_in(git.folder, folder))
    wanted = {*_named(git, root), *whole, *_loose(git.folder, ignored.files)}
    # A folder that is ignored by a file inside it needs that file in the worktree too.
    wanted |= {f"{each}/.gitignore" for name in wanted if (each := ignored.folder_of(name)) in ignored.self_ignoring}
    inside_stores = tuple(f"{store}/" for store in stores)
    return sorted(
        name for name in wanted if ignored.holds(name) and not name.startswith(inside_stores) and not is_ours(name)
    )


def is_ours(name: str) -> bool:
    """Whether it is a ticket or another of the tower's files, of which there must be no second copy."""
    return _TOWERS_OWN.search(f"{name}/") is not None


def is_env_file(name: str) -> bool:
    return _ENV_FILE.search(name) is not None


def always_copy(checkout: Path, names: Iterable[str]) -> None:
    """Adds files or folders, given from the top of the checkout, to what every worktree gets."""
    file = _own_list(checkout)
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("a", encoding="utf-8", newline="\n") as lines:
        lines.writelines("/" + re.sub(r"[\\*?\[ ]", r"\\\g<0>", name.strip("/")) + "\n" for name in names)


def _own_list(checkout: Path) -> Path:
    return (git_dir_of(checkout) or checkout / ".git") / FOLDER / INCLUDE_FILE.removeprefix(".")


def _named(git: Git, root: Path) -> list[str]:
    lists = [file for file in (git.folder / INCLUDE_FILE, root / INCLUDE_FILE) if file.is_file()]
    if unreadable := next((file for file in lists if b"\0" in file.read_bytes()), None):
        raise TowerError(say.NOT_UTF8(file=unreadable))
    options = [f"--exclude-per-directory={INCLUDE_FILE}"] if lists else []
    if (own := _own_list(git.folder)).is_file():
        options.append(f"--exclude-from={own}")
    listed = git.names("ls-files", "-z", "--others", "--ignored", *options) if options else []
    # Git lists a repository inside the checkout as one entry.
    return [name for each in listed for name in (_files_in(git.folder, each) if each.endswith("/") else [each])]


def _loose(checkout: Path, names: Iterable[str]) -> Iterator[str]:
    """The smallest come first, as far as the limit allows."""
    room = LOOSE_BYTES
    public = (name for name in names if not (is_ours(name) or is_env_file(name) or _PRIVATE.search(name)))
    readable = (name for name in public if os.access(checkout / name, os.R_OK))
    for size, name in sorted(((checkout / name).stat().st_size, name) for name in readable):
        if (room := room - size) < 0:
            return
        with (checkout / name).open("rb") as file:
            if _PRIVATE_KEY not in file.read(_BYTES_SEARCHED):
                yield name


def _hooks_folder(git: Git) -> list[str]:
    """Git looks for a relative `core.hooksPath` in each worktree, and husky keeps that folder out of git."""
    folder = posixpath.normpath(git.ask("config", "core.hooksPath").out)
    return [] if folder == "." or folder.startswith(("..", "~", ".git/")) or Path(folder).is_absolute() else [folder]


def _is_installed(folder: Path) -> bool:
    return any((folder / sign).exists() for sign in _INSTALLED.get(folder.suffix or folder.name, ()))


def _files_in(checkout: Path, folder: str) -> Iterator[str]:
    for file in (checkout / folder).rglob("*"):
        name = file.relative_to(checkout)
        if (file.is_symlink() or file.is_file()) and ".git" not in name.parts:
            yield name.as_posix()
