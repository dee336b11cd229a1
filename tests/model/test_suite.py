import pytest

from tower_tui.model.suite import Case, CaseOutcome, Colour, KnownFailures, SuiteRun, failures_of, judge


def ran(passed="", failed="", code=1, explained=True):
    cases = [Case(name, CaseOutcome.PASSED) for name in passed] + [Case(name, CaseOutcome.FAILED) for name in failed]
    return SuiteRun(code, "", tuple(cases), explained and bool(failed))


NOTHING = KnownFailures()
OLD = failures_of(ran("ab", "x"))
NO_TESTS_YET = failures_of(ran(code=5))
LINTER = failures_of(ran("ab"))


@pytest.mark.parametrize(
    ("run", "known", "colour"),
    [
        (ran(code=0), NOTHING, Colour.GREEN),
        (ran(), NOTHING, Colour.RED),
        (ran(code=None), OLD, Colour.RED),
        (ran("ab", "x"), NOTHING, Colour.RED),
        (ran("ab", "x"), OLD, Colour.GREEN),
        (ran("a", "bx"), OLD, Colour.RED),
        (ran("ab", "x", explained=False), OLD, Colour.RED),
        (ran("", "x"), OLD, Colour.NOT_TESTED),
        (ran(), NO_TESTS_YET, Colour.NOT_TESTED),
        (ran("a", "b"), NO_TESTS_YET, Colour.NOT_TESTED),
        (ran("ab"), LINTER, Colour.NOT_TESTED),
        (ran("a", "b"), LINTER, Colour.RED),
        (ran(), LINTER, Colour.RED),
    ],
)
def test_a_run_is_judged_against_what_failed_before(run, known, colour):
    assert judge(run, known).colour is colour


def test_new_failures_are_named_apart_from_known_ones():
    judgement = judge(ran("a", "bx"), OLD)
    assert [case.id for case in judgement.failed] == ["b"]
    assert [case.id for case in judgement.excused] == ["x"]


@pytest.mark.parametrize("known", [OLD, NO_TESTS_YET])
def test_a_failure_that_has_passed_once_is_never_excused_again(known):
    later = judge(ran("abx", code=0), known).still_known
    assert judge(ran("ab", "x"), later).colour is Colour.RED
