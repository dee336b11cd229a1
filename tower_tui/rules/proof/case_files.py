"""Test cases that are files outside any test folder, which a script finds by a pattern such as `cases/*.in`."""

import posixpath
import re
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase

from tower_tui.rules.proof.file_roles import SOURCE
from tower_tui.rules.proof.scripts import words_run_by

_UP_TO_A_VARIABLE = re.compile(r".*\$[^/]*/|^(\.{0,2}/)+")
_COMPILED = re.compile(r"\.([ch](c|pp|xx)?|mm?|java|kt|scala|cs|swift|zig|go|rs)$")
_NAMED_FOR_CASES = re.compile(r"(^|[/_-])((test)?cases?|checks|golden|expected)/|\.(in|out|t)$", re.I)


class CaseFinder:
    """`scripts` are the test command and the texts of the scripts that it runs."""

    def __init__(self, scripts: Iterable[str]) -> None:
        words = {_UP_TO_A_VARIABLE.sub("", word).rstrip("/") for text in scripts for word in words_run_by(text)}
        self._patterns = {word.replace("**/", "*") for word in words if "*" in word and re.search(r"\w", word)}
        self._words = words

    def cases(self, removed: Collection[str], edited: Iterable[str], moved: Iterable[str]) -> set[str]:
        """Picks the cases from a change's files. `moved` are new ones with the text of a removed one.

        A pattern may as well find the product, and to put that back would hide its change. So an edited file also has
        to be named like a case.
        """
        found = set(filter(self._finds, [*removed, *moved]))
        results = data_among(removed) if found else set()  # a case's expected output goes with it
        return found | results | {path for path in edited if _NAMED_FOR_CASES.search(path) and self._is_near(path)}

    def _finds(self, path: str) -> bool:
        is_listed = posixpath.dirname(path) in self._words and not SOURCE.search(path)
        is_matched = any(fnmatchcase(f"/{path}", f"*/{pattern}") for pattern in self._patterns)
        return (is_listed or is_matched) and not _COMPILED.search(path)

    def _is_near(self, path: str) -> bool:
        folders = {posixpath.dirname(pattern) for pattern in self._patterns} - {""}
        return self._finds(path) or (posixpath.dirname(path) in folders and bool(data_among([path])))


def data_among(paths: Iterable[str]) -> set[str]:
    return {path for path in paths if not (SOURCE.search(path) or _COMPILED.search(path))}
