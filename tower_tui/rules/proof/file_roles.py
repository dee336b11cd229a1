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
_SNAPSHOT = re.compile(r"\.(snap|snapshot|ambr|golden|bats)$")
_MODULE = re.compile(r"\.(py|[cm]?[jt]sx?)$")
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


def is_only_named_like_a_test(path: str, text: str) -> bool:
    """Whether a module such as `ab_test.py` is code after all. To put it back with the tests would hide its change."""
    if _TEST_FOLDER.search(path) or not _MODULE.search(path):
        return False
    return not (any(definitions(path, text)) or checks(without_comments(text)))
