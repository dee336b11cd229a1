"""Which of the project's files a test command runs as scripts, directly or through one another."""

import json
import posixpath
import re
from collections.abc import Callable, Iterator
from itertools import pairwise

_WORD = re.compile(r"""[^\s"'`;&|()<>=,]+""")
_FILES_OF_PROGRAM = {
    "make": ("Makefile", "makefile", "GNUmakefile"),
    "just": ("justfile", "Justfile", ".justfile"),
    "task": ("Taskfile.yml", "Taskfile.yaml"),
    "rake": ("Rakefile",),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), ("package.json",)),
}
_SHELL_LIKE = re.compile(r"(^|/)((GNU)?makefile|\.?justfile|Taskfile\.ya?ml|[^./]+)$|\.(sh|bash|mk|bat|cmd|ps1)$", re.I)
_INTERPRETER = re.compile(r"(^|[/\\])(python[\d.]*|py|node|tsx|ruby|perl|php|run)(\.exe)?$")
_SETTINGS = re.compile(r"\.(ini|toml|cfg)$|config")
_ABOUT_TESTING = re.compile(r"test|check|verify|spec|lint|(^|[/_.-])ci([/_.-]|$)|\.mk$", re.I)
_CHECKER = re.compile(r"\b(ruff|mypy|flake8|pylint|black|eslint|tsc|prettier|shellcheck|py_compile|grep|cat)\b.*")
_NOT_TESTING = re.compile(r"(?m)^\s*#.*|\b(?:rm|ruff|mypy|flake8|pylint|black|eslint|prettier|shellcheck) [^;&|\n]*")


def scripts_of(command: str, read: Callable[[str], str | None]) -> frozenset[str]:
    """Follows the command through the files that it names. `read` gives None for a word that is no file.

    Either may as well name the code under test. So a file counts if its name speaks of testing, or if the command
    itself runs it or takes its settings from it.
    """
    found: set[str] = set()
    waiting = list(_named_in(command, is_the_command=True))
    while waiting:
        path = waiting.pop()
        if path not in found and (text := read(path)) is not None:
            found.add(path)
            waiting += _named_in(commands_in(path, text), is_the_command=False)
    return frozenset(found)


def words_run_by(text: str) -> list[str]:
    """The words of a command or a script, less its comments and what it only hands to a linter or the like."""
    return _WORD.findall(_NOT_TESTING.sub("", text))


def commands_in(path: str, text: str) -> str:
    if posixpath.basename(path) != "package.json":
        return text if _SHELL_LIKE.search(path) else ""
    try:
        scripts = json.loads(text.removeprefix("\ufeff"))["scripts"]
        return "\n".join(str(line) for name, line in scripts.items() if _ABOUT_TESTING.search(name))
    except (ValueError, KeyError, TypeError, AttributeError):
        return ""


def _named_in(text: str, is_the_command: bool) -> Iterator[str]:
    for step in re.split(r"&&|\n", text):
        for before, word in pairwise(["", *_WORD.findall(_CHECKER.sub("", step))]):
            path = posixpath.normpath(word.replace("\\", "/").lstrip("@/"))
            yield from _FILES_OF_PROGRAM.get(word, ())
            is_run = not before or _INTERPRETER.search(before) or _SHELL_LIKE.search(path) or _SETTINGS.search(path)
            if (is_the_command and is_run) or _ABOUT_TESTING.search(path):
                yield path
