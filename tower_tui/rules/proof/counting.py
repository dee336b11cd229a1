"""The figures of a proof: what ran before and after a change, and which tests the change brought."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tower_tui.model.proof import MAX_NAMES, NewTestsTried, Proof
from tower_tui.model.suite import Case, CaseOutcome, SuiteRun
from tower_tui.rules.proof.definitions import definition_of, definitions
from tower_tui.rules.proof.file_roles import FileChange


def counted(proof: Proof, before: SuiteRun | None, after: SuiteRun) -> Proof:
    if not after.cases:
        return proof
    passed, failed, skipped = (after.having(outcome) for outcome in CaseOutcome)
    proof = replace(proof, passed=len(passed), failed=len(failed), skipped=len(skipped), failing_tests=names(failed))
    if not (before and before.cases):
        return proof
    passed, failed, skipped_before = (before.having(outcome) for outcome in CaseOutcome)
    added, removed = lacking(after.cases, before.cases), lacking(before.cases, after.cases)
    return replace(
        proof,
        passed_before=len(passed),
        failed_before=len(failed),
        skipped_before=len(skipped_before),
        added=len(added),
        removed=len(removed),
        added_tests=names(added),
        removed_tests=names(removed),
        newly_skipped_tests=names(lacking(skipped, skipped_before)),
    )


def tried_without_code(ticket: str, tests: Sequence[str], run: SuiteRun) -> NewTestsTried | None:
    """Reads a run of new tests on the old code. None if it shows neither that they fail nor that they pass."""
    failed = run.having(CaseOutcome.FAILED)
    broken_files = {case.file for case in failed if case.did_not_load}
    passed = {case.id for case in run.having(CaseOutcome.PASSED) if case.file not in broken_files}
    passing = tuple(name for name in tests if name in passed)
    if len(passing) < len(tests):
        return NewTestsTried(ticket, True, passing) if run.cases and not run.ok else None
    # A type error or a stray exception fails the run, and leaves each test reported as passed.
    is_unexplained = not run.ok and (not failed or bool(broken_files))
    return None if is_unexplained else NewTestsTried(ticket, False, passing)


def written_by(changes: Sequence[FileChange], cases: Iterable[Case]) -> list[Case]:
    """Picks the tests whose definition these changes have added or edited."""
    old = {found for each in changes for found in definitions(each.path, each.old)}
    new = [found for each in changes for found in definitions(each.path, each.new)]
    return [case for case in cases if (found := definition_of(case.id, case.file, new)) and found not in old]


def lacking(cases: Iterable[Case], others: Iterable[Case]) -> list[Case]:
    """Picks the cases that are not among the others."""
    known = {case.id for case in others}
    return [case for case in cases if case.id not in known]


def names(cases: Sequence[Case]) -> tuple[str, ...]:
    return tuple(case.id for case in cases[:MAX_NAMES])
