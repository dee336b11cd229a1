"""What a change does to the tests and to what runs them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property
from pathlib import Path

from tower_tui.model.suite import Case
from tower_tui.repo.proof.changes import TEXT_BYTES, Changes, Version
from tower_tui.repo.repository import Repository, is_record
from tower_tui.rules.proof import file_roles, weakening
from tower_tui.rules.proof.case_files import CaseFinder, data_among
from tower_tui.rules.proof.file_roles import SOURCE, FileChange, Role, is_only_named_like_a_test, role_of
from tower_tui.rules.proof.old_versions import with_old_tests
from tower_tui.rules.proof.scripts import commands_in, scripts_of

_SIGN_OF_TESTS = r"assert|expect[(]|(^|[^.[:alnum:]_])(it|test|describe)[(]|def test|func Test|test]"
_GO_TEST = re.compile(r"\bTest[A-Z_]\w*")
_MAX_FILES_READ = 200  # of the code, and of unchanged tests
_DIFF_BYTES = 256 * 1024


class TouchedTests:
    """`folder` is the project's folder in a worktree, from which the files that did not change are read."""

    def __init__(self, repository: Repository, changes: Changes, command: Sequence[str], folder: Path) -> None:
        self._repository, self._changes, self._folder = repository, changes, folder
        typed = " ".join(command).replace(str(repository.root), ".")
        self._scripts = scripts_of(typed, self._old_text)
        self._removed = {path for path, entry in changes.files.items() if not entry.new.exists}
        self._cases = self._found_by_pattern(typed)
        self._roles = {path: self._role(path) for path in changes.files if not is_record(path)}

    def with_removed_data(self) -> "TouchedTests":
        """Takes the removed data files for tests too. Tests that have vanished may have been made from them."""
        wider = copy(self)
        removed = (path for path in data_among(self._removed) if self._roles.get(path) is Role.CODE)
        wider._roles = self._roles | dict.fromkeys(removed, Role.TESTS)
        vars(wider).pop("files", None)
        return wider

    @cached_property
    def files(self) -> list[FileChange]:
        """The changed files that are tests, hold tests or run them."""
        return [self._change(path) for path, role in self._roles.items() if role is not Role.CODE]

    @cached_property
    def _code(self) -> list[FileChange]:
        paths = [path for path, role in self._roles.items() if role is Role.CODE and SOURCE.search(path)]
        return [self._change(path) for path in paths[:_MAX_FILES_READ]]

    def may_weaken_the_tests(self) -> bool:
        """Whether the target's tests could say anything else of the new code than the change's own do."""
        return any(_may_weaken(each) for each in self.files if self._old_version(each) is not None)

    def gains_a_skip(self) -> bool:
        return any(map(weakening.skips_from_code, self._code))

    def gains_an_exit(self) -> bool:
        return bool(self._spoilt_exits())

    def with_old_tests(self, spoils_exits: bool) -> str | None:
        """Makes a commit of the new code and the target's tests. None if that would be the change itself."""
        versions = {each.path: version for each in self.files if (version := self._old_version(each)) is not None}
        versions |= self._spoilt_exits() if spoils_exits else {}
        return self._changes.scratch_commit(versions) if versions else None

    def without_new_code(self) -> str | None:
        """Makes a commit of the target's code and the new tests. None if the change has no code apart from tests."""
        code = [path for path, role in self._roles.items() if role is Role.CODE]
        is_mixed = any(each.role is Role.CODE_WITH_TESTS for each in self.files)
        if is_mixed or not any(map(SOURCE.search, code)):
            return None
        return self._changes.scratch_commit({path: self._changes.files[path].old for path in code})

    def with_sources_of(self, cases: Sequence[Case]) -> list[FileChange]:
        """The changed files, and the unchanged ones that hold these tests."""
        paths = {case.file for case in cases if case.file} | set(self._go_files(cases))
        texts = {path: self._old_text(path) for path in sorted(paths - self._roles.keys())[:_MAX_FILES_READ]}
        unchanged = (FileChange(path, role_of(path), text, text) for path, text in texts.items())
        return [*self.files, *self._code, *unchanged]

    def diff(self) -> str:
        paths = [each.path for each in self.files if self._old_version(each) is not None] + list(self._spoilt_exits())
        return self._changes.diff(paths or list(self._roles), _DIFF_BYTES)

    def _found_by_pattern(self, command: str) -> set[str]:
        texts = ((path, self._old_text(path) or "") for path in self._scripts)
        finder = CaseFinder(
            [command, *(commands_in(path, text) if path.endswith(".json") else text for path, text in texts)]
        )
        files, edited = self._changes.files, set(self._changes.altered()) - self._removed
        lost = {files[path].old.blob for path in self._removed}
        moved = (path for path, entry in files.items() if not entry.old.exists and entry.new.blob in lost)
        return finder.cases(self._removed, edited, moved)

    def _role(self, path: str) -> Role:
        role = role_of(path, self._scripts)
        if role is Role.CODE and path in self._cases:
            role = Role.TESTS
        is_judged_by_name = role is Role.TESTS and path not in self._scripts
        if not (is_judged_by_name and SOURCE.search(path) and self._is_product(path)):
            return role
        return Role.CODE_WITH_TESTS if path.endswith(".rs") else Role.CODE

    def _is_product(self, path: str) -> bool:
        """Whether a file only looks like one of the tests. To put it back with them would hide its change."""
        entry, changes = self._changes.files[path], self._changes
        version, commit = (entry.old, changes.base) if entry.old.exists else (entry.new, changes.commit)
        text = changes.text(version) or ""
        if entry.old.exists and text and is_only_named_like_a_test(path, text):
            return True
        if not file_roles.may_be_code(path, text):
            return False
        if folder := file_roles.inner_test_folder(path):
            place = entry.name.removesuffix(path[len(folder) :])
            if not self._files_with(_SIGN_OF_TESTS, commit, f":(top,literal){place}"):
                return True
        importers = self._files_with(file_roles.import_pattern(path), commit, ".")
        return any(SOURCE.search(each) and role_of(each, self._scripts) is Role.CODE for each in importers)

    def _files_with(self, pattern: str, commit: str, pathspec: str) -> tuple[str, ...]:
        listing = self._repository.git.ask("grep", "-lzIE", "-e", pattern, commit, "--", pathspec).out
        return self._repository.from_project(each.partition(":")[2] for each in listing.split("\0") if each)

    def _old_version(self, change: FileChange) -> Version | str | None:
        """Gives the version that the file has while the target's tests run. None if it stays as the change has it."""
        if change.role in (Role.TESTS, Role.RUNNER):
            return self._changes.files[change.path].old
        text = with_old_tests(change)
        if text == change.new:
            return None
        return self._changes.files[change.path].old if text is None else text

    def _spoilt_exits(self) -> dict[str, str]:
        texts = ((each, weakening.with_spoilt_exits(each.old, each.new)) for each in self._code if each.new)
        return {each.path: text for each, text in texts if text != each.new}

    def _go_files(self, cases: Sequence[Case]) -> Iterator[str]:
        """Go's report names no files."""
        found = (_GO_TEST.search(case.id) for case in cases if not case.file)
        if names := sorted({name[0] for name in found if name})[:50]:
            yield from self._files_with(f"func ({'|'.join(names)})[(]", self._changes.base, "*_test.go")

    def _change(self, path: str) -> FileChange:
        entry, text = self._changes.files[path], self._changes.text
        return FileChange(path, self._roles[path], text(entry.old), text(entry.new))

    def _old_text(self, path: str) -> str | None:
        if path in self._changes.files:
            return self._changes.text(self._changes.files[path].old)
        with suppress(OSError, ValueError):
            if (self._folder / path).is_file():
                with (self._folder / path).open("rb") as file:
                    return file.read(TEXT_BYTES).decode("utf-8", "replace")
        return None


def _may_weaken(change: FileChange) -> bool:
    if change.role is Role.TESTS and change.old is None:
        return weakening.silences_others(change)
    return change.role in (Role.RUNNER, Role.MANIFEST) or not weakening.only_adds_tests(change)
