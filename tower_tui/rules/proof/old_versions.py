"""The new version of a file, with the target's tests or test settings put back into it.

The rest stays new, because the new code may need it: a dependency that was added, or the code itself.
"""

import json
import posixpath
import re
import tomllib
from typing import Any

from tower_tui.rules.proof.file_roles import FileChange, Role

_NODE_RUNNERS = ("jest", "mocha", "ava", "vitest", "tap", "nyc", "c8", "workspaces")
_SECTION = re.compile(r"(?m)^(?=\[)")
_TEST_SECTION = re.compile(
    r"\[+\s*(tool[.:]\s*(pytest|tox|coverage|poe|taskipy|pdm\.scripts|hatch\.envs)|tox:|testenv|coverage:|test\s*\])"
)
_CARGO_SWITCH = re.compile(r"(?m)^\s*(test|doctest|autotests|harness|default-members)\s*=.*\n?")
_RUST_TESTS = re.compile(r"(?m)^#\[cfg\((?:all\()?test\b.*\s*(?:#\[.*\s*)*(?:pub\S* )?mod \w+\s*(?:;|\{)|^#\[test\]")
_RUST_BLOCK_END = re.compile(r"(?m)^\}[ \t]*\r?\n?")


def with_old_tests(change: FileChange) -> str | None:
    """The text that the file has while the target's tests judge the change. None if it is then absent."""
    if change.role is Role.CODE_WITH_TESTS:
        return _rust(change)
    if change.role is not Role.MANIFEST:
        return change.old
    if change.new is None:
        return None
    name = posixpath.basename(change.path)
    if name == "package.json":
        return _package_json(change.old, change.new)
    restored = _sections(change.old or "", change.new)
    if name == "Cargo.toml":
        return _cargo_switches(change.old or "", restored)
    if name == "pyproject.toml" and _pytest_settings(restored) != _pytest_settings(change.old or ""):
        return change.old  # they are set by dotted keys, outside a section of their own
    return restored


def rust_parts(text: str) -> tuple[str, str]:
    """A Rust file's code, and its test modules and test functions."""
    code, tests = "", ""
    while start := _RUST_TESTS.search(text):
        first_line_end = text.find("\n", start.end() + 1) + 1 or len(text)
        first_lines = text[start.start() : first_line_end]
        if start[0].endswith(";"):
            end = start.end()
        elif 0 < first_lines.count("{") == first_lines.count("}"):
            end = first_line_end
        else:
            closing = _RUST_BLOCK_END.search(text, start.end())
            end = closing.end() if closing else len(text)
        code, tests, text = code + text[: start.start()], f"{tests}{text[start.start() : end]}\n", text[end:]
    return code + text, tests


def _rust(change: FileChange) -> str | None:
    if change.old is None or change.new is None:
        return change.new
    (code, new_tests), old_tests = rust_parts(change.new), rust_parts(change.old)[1]
    return change.new if old_tests in ("", new_tests) else f"{code}\n{old_tests}"


def _package_json(old_text: str | None, new_text: str) -> str:
    try:
        old, new = (json.loads(text.removeprefix("\ufeff")) for text in (old_text or "{}", new_text))
        restored = {key: value for key, value in new.items() if key not in _NODE_RUNNERS}
        restored |= {key: old[key] for key in _NODE_RUNNERS if key in old}
        if old_text is not None and "scripts" in old | new:
            added = {name: line for name, line in new.get("scripts", {}).items() if not name.endswith("test")}
            restored["scripts"] = added | old.get("scripts", {})
    except (ValueError, TypeError, AttributeError):
        return new_text
    return new_text if restored == new else json.dumps(restored, indent=2)


def _sections(old: str, new: str) -> str:
    def test_sections(text: str) -> list[str]:
        return [section.strip() for section in _SECTION.split(text) if _TEST_SECTION.match(section)]

    if test_sections(old) == test_sections(new):
        return new
    others = "".join(section for section in _SECTION.split(new) if not _TEST_SECTION.match(section))
    return "\n".join([others, *test_sections(old), ""])


def _cargo_switches(old: str, new: str) -> str:
    had = {found[0].strip() for found in _CARGO_SWITCH.finditer(old)}
    return _CARGO_SWITCH.sub(lambda found: found[0] if found[0].strip() in had else "", new)


def _pytest_settings(text: str) -> Any:
    try:
        return tomllib.loads(text.removeprefix("\ufeff")).get("tool", {}).get("pytest")
    except (ValueError, AttributeError):
        return None
