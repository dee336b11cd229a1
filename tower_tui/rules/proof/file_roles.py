"""What a file is to the tests: a test, something that tests use, something that runs them, or the code under test."""

import posixpath
import re
from collections.abc import Collection
from enum import Enum, auto

from tower_tui.model.frozen import frozen
from tower_tui.rules.proof.definitions import checks, definitions, without_comments


class Role(Enum):
    TESTS = auto()  # also their helpers, fixtures and snapshots
    RUNNER = auto()  # a script or a settings file that decides which tests run, and what counts as passing
    MANIFEST = auto()  # it has the runner's settings among others, such as the dependencies
    CODE_WITH_TESTS = auto()  # Rust keeps unit tests at the end of the file that they test
    CODE = auto()


@frozen
class FileChange:
    """A file before and after a change. A text is None where the file does not exist."""

    path: str
    role: Role
    old: str | None
    new: str | None


_TEST_FOLDER = re.compile(
    r"(^|/)(tests?|specs?|__tests__|__mocks__|__snapshots__|__fixtures__|snapshots|fixtures|testdata|e2e)/", re.I
)
_TEST_NAME = re.compile(r"^(test[_-].*|tests?\.\w+|conftest\.py)$|([._-](test|spec)s?|[a-z0-9]Tests?)\.[^/]+$")
_SNAPSHOT = re.compile(r"\.(snap|snapshot|ambr|golden|bats|expected)$|^expected([._-]\w+)?\.(txt|out|json)$")
_MODULE = re.compile(r"\.(py|[cm]?[jt]sx?)$")
SOURCE = re.compile(r"\.(py|[cm]?[jt]sx?|go|rs)$")
_SURELY_OF_TESTS = re.compile(r"(^|/)(__\w+__|testdata)/|_test\.go$|\.(test|spec)[.-]")
_PROSE = re.compile(r"(^|/)specs?/.*\.md$|(^|/)README[^/]*$", re.I)
_RUNNER = re.compile(
    r"conftest\.py|\.?pytest\.(ini|toml)|tox\.(ini|toml)|noxfile\.py|(site|user)customize\.py|\.coveragerc"
    r"|(jest|vitest|vite|ava|karma|playwright)\.(config|conf|workspace|setup)\.\w+|setupTests\.\w+"
    r"|\.mocharc(\.\w+)?|\.taprc|\.nycrc(\.\w+)?|\.c8rc(\.\w+)?|\.npmrc|\.rspec|phpunit\.xml(\.dist)?|nextest\.toml"
)
_CARGO_SETTINGS = re.compile(r"(^|/)\.cargo/config(\.toml)?$")
# `python -m pytest` takes a module of that name in the project for the runner.
_RUNNERS_DOUBLE = re.compile(r"(pytest|unittest)(\.py|/__(init|main)__\.py)")
_MANIFESTS = ("package.json", "pyproject.toml", "setup.cfg", "Cargo.toml")


def is_test_file(path: str) -> bool:
    name = posixpath.basename(path)
    is_named_so = _TEST_FOLDER.search(path) or _TEST_NAME.search(name) or _SNAPSHOT.search(name)
    return bool(is_named_so) and not _PROSE.search(path)


def role_of(path: str, scripts: Collection[str] = ()) -> Role:
    """Says what a file is, by its name. `scripts` are those that the test command runs."""
    name = posixpath.basename(path)
    if name in _MANIFESTS:
        return Role.MANIFEST
    if _RUNNER.fullmatch(name) or _CARGO_SETTINGS.search(path) or _RUNNERS_DOUBLE.fullmatch(path):
        return Role.RUNNER
    if path in scripts and name.endswith((".sh", ".bash")):
        return Role.RUNNER
    if is_test_file(path):
        return Role.TESTS
    if path in scripts:
        return Role.RUNNER
    return Role.CODE_WITH_TESTS if name.endswith(".rs") else Role.CODE


def may_be_code(path: str, text: str) -> bool:
    """Whether a file that is named or placed like a test is a module with no test in it: a helper, or the product."""
    return bool(SOURCE.search(path)) and not _SURELY_OF_TESTS.search(path) and not any(definitions(path, text))


def inner_test_folder(path: str) -> str:
    """Gives the `shop/spec/` of `shop/spec/parse.py`, which may be part of the product. Empty for one at the top."""
    found = _TEST_FOLDER.search(path)
    return path[: found.end()] if found and found.start() else ""


def import_pattern(path: str) -> str:
    """A pattern for `git grep -E` that finds the lines which import a module from outside its folder."""
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    if name in ("__init__", "index") or path.endswith(".go"):
        folder, name = posixpath.split(folder)
    folder, name = (re.sub(r"\W", ".", word) for word in (posixpath.basename(folder), name))
    place = f"{folder}([./]| import (.*[ (])?)" if folder and _TEST_FOLDER.search(path) else ""
    return f"(import|require|from)(.*[^[:alnum:]_])?{place}{name}([^[:alnum:]_]|$)"


def is_only_named_like_a_test(path: str, text: str) -> bool:
    """Whether a module such as `ab_test.py` is code after all. To put it back with the tests would hide its change."""
    if _TEST_FOLDER.search(path) or not _MODULE.search(path):
        return False
    return not (any(definitions(path, text)) or checks(without_comments(text)))
