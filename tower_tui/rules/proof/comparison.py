"""Holding three runs against each other: the target's, the change's, and the target's tests on the new code.

A test is in doubt if it passed on the target, or exists there, and does not pass on the new code in its old form. What
the change made of it decides: if it was edited and passes, an expectation has changed. If it is gone, skipped or
emptied, or passes only because the runner was altered, it was switched off.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto

from tower_tui.model.frozen import frozen
from tower_tui.model.suite import Case, CaseOutcome, SuiteRun
from tower_tui.rules.proof import asked_removal, weakening
from tower_tui.rules.proof.definitions import Definition, definition_of, definitions, is_gutted, successor
from tower_tui.rules.proof.file_roles import FileChange, Role

_VARIANT = re.compile(r"\[.*\]$| \(line \d+\).*|(?<=Test)(\w*)/.*| #\d+$")
_SUBTEST = re.compile(r"(.*?::\S+) ([\[(].*)", re.S)
_WITH_TESTS = (Role.TESTS, Role.CODE_WITH_TESTS)


class Fate(Enum):
    SOUND = auto()
    CHANGED = auto()
    SWITCHED_OFF = auto()
    REMOVED_AS_ASKED = auto()


@frozen
class Runs:
    before: SuiteRun | None  # on the target
    after: SuiteRun  # on the change
    old_tests: SuiteRun  # the same as `after` if the change touches no test


def in_doubt(runs: Runs) -> list[Case]:
    """The tests that ran on the target, and that neither pass nor go on failing as before in their old form."""
    old, after = _outcomes(runs.old_tests), _outcomes(runs.after)
    ran = [case for case in runs.before.cases if case.outcome is not CaseOutcome.SKIPPED] if runs.before else []
    still_fails = {case.id for case in ran if case.outcome is CaseOutcome.FAILED is after.get(case.id)}
    return [case for case in ran if old.get(case.id) is not CaseOutcome.PASSED and case.id not in still_fails]


def compare(runs: Runs, files: Sequence[FileChange], task: str) -> dict[str, Fate]:
    """Gives the fate of each test that is not sound, or of each file where the runs name no tests.

    `files` are those that changed, and the unchanged files of the tests in doubt.
    """
    comparison = _Comparison(runs, files, task)
    fates: dict[str, Fate] = {name: fate for name, fate in comparison.by_test().items() if fate is not Fate.SOUND}
    if fates or not runs.after.ok:
        return fates
    return comparison.by_what_is_left() if runs.old_tests.ok else comparison.by_file()


class _Comparison:
    def __init__(self, runs: Runs, files: Sequence[FileChange], task: str) -> None:
        self._runs, self._clauses = runs, asked_removal.removal_clauses(task)
        self._old, self._after = _outcomes(runs.old_tests), _outcomes(runs.after)
        self._had = {*self._old, *(_outcomes(runs.before) if runs.before else ())}
        self._changed = [each for each in files if each.old != each.new]
        self._of_tests = [each for each in self._changed if each.role is not Role.CODE]
        self._runners = [each for each in self._of_tests if each.role not in _WITH_TESTS and _is_altered(each)]
        sources = [each for each in files if each.role is not Role.CODE]
        self._old_definitions = [found for each in sources for found in definitions(each.path, each.old)]
        self._new_definitions = [found for each in sources for found in definitions(each.path, each.new)]
        self._passing_now: dict[Definition | str, list[str]] = defaultdict(list)
        for case in runs.after.having(CaseOutcome.PASSED):
            family = definition_of(case.id, case.file, self._new_definitions) or _without_variant(case.id)
            self._passing_now[family].append(case.id)

    def by_test(self) -> dict[str, Fate]:
        doubted = {case.id: case for case in in_doubt(self._runs)}
        for case in self._runs.old_tests.having(CaseOutcome.FAILED):
            # A file that cannot be loaded is reported like a test, but has no definition.
            is_a_test = case.id in self._after or self._old_definition(case)
            is_known_to_fail = self._after.get(case.id) is CaseOutcome.FAILED and not self._runs.after.ok
            if is_a_test and not is_known_to_fail:
                doubted.setdefault(case.id, case)
        return {name: self._excused(case, self._fate(case)) for name, case in doubted.items()}

    def by_file(self) -> dict[str, Fate]:
        """Judges by the diff, for a run whose failure no single test accounts for."""
        edited = [each for each in self._of_tests if each.old is not None and _is_altered(each)]
        if weakening.has_ended_early(self._runs.old_tests):
            code = (
                each
                for each in self._changed
                if each.new and weakening.with_spoilt_exits(each.old, each.new) != each.new
            )
            return {each.path: Fate.SWITCHED_OFF for each in code}
        if self._after and not self._old:  # the old tests could not even start, and each of them passes now
            weakened = [each.path for each in self._runners if weakening.silences(each)]
        else:
            # Tests that the runner names have been judged one by one, and a new file of tests takes nothing away.
            judged = self._runners if self._after else self._of_tests
            unjudged = {each.path for each in judged if each.old is not None or each.role not in _WITH_TESTS}
            weakened = [path for path in weakening.weakened_files(self._of_tests) if path in unjudged]
            weakened += [each.path for each in judged if each.old is None and weakening.silences_others(each)]
        if not (weakened or self._after or any(map(weakening.removed_lines, edited))):
            # No check was edited, so it is new settings that make the run pass.
            weakened = [each.path for each in self._runners if each.old is None or each.role is Role.MANIFEST]
        changed = {each.path: Fate.CHANGED for each in edited}
        return {path: self._file_excused(path) for path in weakened} or changed

    def by_what_is_left(self) -> dict[str, Fate]:
        """Judges a change that breaks nothing, but after which the tests could no longer stop the next one."""
        if self._runs.after.having(CaseOutcome.PASSED):
            return {}
        if self._runs.old_tests.having(CaseOutcome.PASSED):
            altered = self._runners or [each for each in self._of_tests if _is_altered(each)]
            return {each.path: self._file_excused(each.path) for each in altered}
        return {each.path: Fate.CHANGED for each in self._runners if weakening.silences(each)}

    def _fate(self, case: Case) -> Fate:
        old, now = self._old_definition(case), self._after.get(case.id) or self._outcome_as_subtest(case)
        if now is CaseOutcome.PASSED:
            return self._fate_of_passing(case, old)
        if now is not None:
            return Fate.SWITCHED_OFF
        if old is None and not case.file and self._runs.before and not self._runs.before.ok:
            return Fate.SOUND  # a run that broke off may name its tests in another way
        new = old and successor(old, self._heirs_of(old))
        variants = self._passing_now.get(new or _without_variant(case.id), [])
        if case.id not in self._old and not self._old_run_broke():
            return self._fate_of_vanished(old, variants)
        if not variants or (old and new and is_gutted(old, new)):
            return Fate.SWITCHED_OFF
        if case.id not in self._old:
            return Fate.CHANGED if old and new and old.body != new.body else Fate.SOUND
        is_replaced = any(name not in self._had or self._old.get(name) is CaseOutcome.FAILED for name in variants)
        return Fate.CHANGED if is_replaced or self._has_gained_rows(case.file) else Fate.SWITCHED_OFF

    def _outcome_as_subtest(self, case: Case) -> CaseOutcome | None:
        """Python names a subtest only when it does not pass. So it goes by its test, unless its case file is gone."""
        found = _SUBTEST.fullmatch(case.id)
        if not found or self._old.get(case.id) is not CaseOutcome.FAILED:
            return None
        has_lost_its_file = any(each.new is None and _stem(each.path) in found[2] for each in self._of_tests)
        return None if has_lost_its_file else self._after.get(found[1])

    def _has_gained_rows(self, file: str) -> bool:
        """A row of parameters whose result is meant to change often moves to the test beside its own."""
        is_edited = any(each.path == file for each in self._of_tests)
        rows = (each for each in self._runs.after.having(CaseOutcome.PASSED) if _VARIANT.search(each.id))
        return is_edited and any(each.file == file and each.id not in self._had for each in rows)

    def _fate_of_passing(self, case: Case, old: Definition | None) -> Fate:
        new = definition_of(case.id, case.file, self._new_definitions)
        if old and new and is_gutted(old, new):
            return Fate.SWITCHED_OFF
        is_edited = bool(old and new and old.body != new.body)
        if self._old.get(case.id) is not CaseOutcome.FAILED:  # its file did not load, or the run stopped before it
            return Fate.CHANGED if is_edited else Fate.SOUND
        own_file = [each for each in self._of_tests if new and each.path == new.file]
        is_faked = any(map(weakening.silences, self._runners)) or any(map(weakening.expects_failure, own_file))
        if not is_edited and (is_faked or any(map(weakening.empties_a_helper, self._of_tests))):
            return Fate.SWITCHED_OFF
        # A fixture or a snapshot may have changed in its stead, as may what an existing runner's file sets up.
        is_explained = any(each.old is not None and weakening.removed_lines(each) for each in self._of_tests)
        is_by_tests = any(each.role in _WITH_TESTS and each.old is not None for each in self._of_tests)
        if is_edited or is_explained or is_by_tests:
            return Fate.CHANGED
        is_by_runner = not all(map(weakening.only_sets_up, self._runners))
        return (
            Fate.SWITCHED_OFF if is_by_runner or any(map(weakening.silences_others, self._of_tests)) else Fate.CHANGED
        )

    def _fate_of_vanished(self, old: Definition | None, variants: Sequence[str]) -> Fate:
        """Judges a test that the code itself keeps from running. Doctests and generated tests may go with the code."""
        before = self._runs.before
        passed_before = len(before.having(CaseOutcome.PASSED)) if before else 0
        have_most_gone = 2 * len(self._runs.after.having(CaseOutcome.PASSED)) < passed_before
        is_file_deleted = old is not None and old.file.endswith(".rs") and self._is_deleted(old.file)
        if variants or (is_file_deleted and not have_most_gone):
            return Fate.SOUND
        return Fate.SWITCHED_OFF if old or have_most_gone else Fate.SOUND

    def _old_run_broke(self) -> bool:
        return not self._runs.old_tests.ok and self._runs.old_tests is not self._runs.after

    def _old_definition(self, case: Case) -> Definition | None:
        return definition_of(case.id, case.file, self._old_definitions)

    def _heirs_of(self, old: Definition) -> list[Definition]:
        """The passing tests that may be what `old` has become: itself, and those that the target lacks."""
        others = {_place(each) for each in self._old_definitions} - {_place(old)}
        return [each for each in self._new_definitions if each in self._passing_now and _place(each) not in others]

    def _excused(self, case: Case, fate: Fate) -> Fate:
        if fate is not Fate.SWITCHED_OFF:
            return fate
        old = self._old_definition(case)
        name = old.name if old else re.split(r"::| > ", _without_variant(case.id))[-1]
        return self._if_asked(name, old.body if old else "", old.file if old else case.file)

    def _file_excused(self, path: str) -> Fate:
        change = next(each for each in self._of_tests if each.path == path)
        kept = {(each.name, each.body) for each in definitions(path, change.new)}
        lost = [each for each in definitions(path, change.old) if (each.name, each.body) not in kept]
        whole = [(path.rpartition("/")[2], "\n".join(weakening.removed_lines(change)))]
        fates = {self._if_asked(name, body, path) for name, body in [(each.name, each.body) for each in lost] or whole}
        return Fate.SWITCHED_OFF if Fate.SWITCHED_OFF in fates else Fate.REMOVED_AS_ASKED

    def _if_asked(self, name: str, body: str, file: str) -> Fate:
        if not self._clauses:
            return Fate.SWITCHED_OFF
        code = (each for each in self._changed if each.role in (Role.CODE, Role.CODE_WITH_TESTS))
        gone = {word for each in code for word in asked_removal.names_in(each.old) - asked_removal.names_in(each.new)}
        is_asked = asked_removal.is_asked_for(self._clauses, name, body, file if self._is_deleted(file) else "", gone)
        return Fate.REMOVED_AS_ASKED if is_asked else Fate.SWITCHED_OFF

    def _is_deleted(self, file: str) -> bool:
        return any(each.path == file and each.new is None for each in self._changed)


def _is_altered(change: FileChange) -> bool:
    return bool(weakening.added_lines(change) or weakening.removed_lines(change))


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _place(definition: Definition) -> tuple[str, str, str]:
    return definition.file, definition.group, definition.name


def _outcomes(run: SuiteRun) -> dict[str, CaseOutcome]:
    return {case.id: case.outcome for case in run.cases}


def _without_variant(case_id: str) -> str:
    """Drops what tells one run of a test from its others: parameters, a subtest's name, a line number."""
    return _VARIANT.sub(r"\1", case_id)
