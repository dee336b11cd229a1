"""Turning paths that name the checkout into the same places in a worktree."""

import os
import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

_ABSOLUTE_PATH = re.compile(r"""(?<![\w.~-])/[^\s'"`:;,=\0]+""")
_ABOUT_THE_TERMINAL = re.compile(r"(?:TOWER|CT|GIT|BAT|DIRENV)_.*|HOME|USERPROFILE|PWD|OLDPWD|_")


class Mirror:
    """`moved` gives the copy of each folder that has no place in the worktree, such as a venv outside the checkout."""

    def __init__(self, checkout: Path, top: Path, moved: Mapping[Path, Path] | None = None) -> None:
        self.checkout, self.top = checkout, top
        pairs = {checkout: top, **(moved or {})}
        self._pairs = pairs | {copy: copy for copy in pairs.values()}  # a copy may lie in the checkout's git folder
        self._spellings = _spelt(self._pairs)

    def path(self, path: Path) -> Path:
        """A path outside the mirrored folders stays as it is."""
        for folder in (path, *path.parents):
            if copy := self._pairs.get(folder) or self._pairs.get(Path(os.path.realpath(folder))):
                return copy / path.relative_to(folder)
        return path

    def text(self, text: str) -> str:
        """Replaces every mention of a mirrored folder, also one that reaches it through a link."""
        folders = (each for mention in _ABSOLUTE_PATH.findall(text) for each in _reached_by_links(mention))
        spellings = self._spellings | _spelt({link: self._pairs[real] for link, real in folders if real in self._pairs})
        if not any(spelling in text for spelling in spellings):
            return text
        any_of_them = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
        return re.sub(rf"(?<![\w.~-])(?:{any_of_them})(?![\w.@+-])", lambda found: spellings[found[0]], text)

    def value(self, value: str) -> str:
        """Mirrors a variable's value or a command's word, which may be a list of paths."""
        if os.sep not in value:
            return value
        return os.pathsep.join(map(self._entry, value.split(os.pathsep)))

    def variables(self, environment: Mapping[str, str]) -> dict[str, str]:
        """The variables whose values have to change."""
        ours = {name: value for name, value in environment.items() if not _ABOUT_THE_TERMINAL.fullmatch(name)}
        return {name: mirrored for name, value in ours.items() if (mirrored := self.value(value)) != value}

    def _entry(self, entry: str) -> str:
        mirrored = self.text(entry)
        return entry if mirrored != entry and self._is_a_local_tool(entry, mirrored) else mirrored

    def _is_a_local_tool(self, entry: str, mirrored: str) -> bool:
        """Whether only the checkout has it, and it is no code: a single file such as a key, or in a hidden folder."""
        if os.path.lexists(mirrored) or not Path(mirrored).is_relative_to(self.top):
            return False
        is_hidden = any(part.startswith(".") for part in Path(mirrored).relative_to(self.top).parts)
        return is_hidden or Path(entry).is_file() or (Path(entry).parent / "conda-meta").is_dir()


@lru_cache(maxsize=4096)
def _reached_by_links(path: str) -> list[tuple[Path, Path]]:
    """Lists the path's folders that lead through a link, each with where it really is."""
    pairs = ((each, Path(os.path.realpath(each))) for each in (Path(path), *Path(path).parents))
    return [(written, real) for written, real in pairs if written != real]


def _spelt(pairs: Mapping[Path, Path]) -> dict[str, str]:
    return {old: new for pair in pairs.items() for old, new in zip(*map(_spellings, pair), strict=True)}


def _spellings(folder: Path) -> tuple[str, ...]:
    """The folder as a URL, in a string literal, with forward slashes and as the system writes it."""
    return folder.as_uri(), str(folder).replace("\\", "\\\\"), folder.as_posix(), str(folder)
