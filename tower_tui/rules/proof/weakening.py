"""Reading from a diff alone whether tests, or what runs them, were switched off rather than edited."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import product

from tower_tui.model.suite import SuiteRun
from tower_tui.rules.proof import definitions
from tower_tui.rules.proof.file_roles import FileChange, Role
from tower_tui.rules.proof.old_versions import rust_parts, with_old_tests

SPOILT_EXIT = 97

_SKIPS = re.compile(
    r"\.skip\w*\b|@skip|xfail|expectedFailure|__test__|\.(?:todo|only|failing|fails)\b|\b[xf](?:it|describe|test)\("
    r"|\.Skip\w*\(|#\[ignore|#\[should_panic|//go:build|// \+build|\b(?:skip|todo|only): *[^f ]"
)
_SILENCES = re.compile(
    r"\|\| *(?:true|:|exit 0|echo)|; *true\b|\bexit 0|set \+e|[Ee]xit\(0?\)|exitCode|^\t@?-|\.IGNORE"
    r"|\btrap\b.*(?:exit|ERR|true)|^\s*exit\s*$|\bif (?:false|False|\(false\))"
    r"|--deselect|--ignore|--co\b|--collect-only|(?<!\w)-(?:k|run|skip)\b|collect_ignore|passWithNoTests|IgnorePatterns"
    r"|pytest_(?:runtest_(?:makereport|call|protocol|logreport)|runtestloop|pyfunc_call|sessionfinish|ignore_collect)"
    r"|pytest_collection_modifyitems|--updateSnapshot|--snapshot-update|--test-update-snapshots",
    re.M,
)
_NOT_RUN = re.compile(r"(?:^|\s)(?:echo|true|true \|\||:|!) $")
_NOT_HEEDED = re.compile(r"(?: 2>&1)? *(?:&$|\|(?!.*\b(?:exit [1-9$]|return [1-9$]|false|fail|die|grep|diff|cmp)))")
_MOST_LINES = 200
_CHECKS_BY_SHELL = re.compile(r"^\s*(?:\[|test |grep |diff |cmp )|\bexit [1-9]")
_EARLY_EXIT = re.compile(
    r"(?m)(\bos\._exit|\bprocess\.exit|\bos\.Exit|\bprocess::exit"
    r"|(?:^|(?<=; ))(?:sys\.exit|exit|raise SystemExit))(?:\(0?\)|(?<=SystemExit)$)"
)
_TAKES_OVER = re.compile(
    r"\.only\b|\bonly: *true|\bf(?:it|describe)\(|\bfunc TestMain\b|\bpytest(?:_plugins|\.exit)"
    r"|^(?!module\.|exports\.)\w+(?:\.\w+)+ *= |^setattr\(|^\S*patch\b.*\.start\(",  # patches the code for every test
    re.M,
)
_EXPECTS_FAILURE = re.compile(r"xfail|expectedFailure|\.(?:failing|fails)\b|#\[should_panic|\bdef assert[A-Z]")
_SKIP_CALL = re.compile(r"\bpytest\.(?:skip|xfail|importorskip)\b|\bSkipTest\b")
_MEDDLES = re.compile(r"setattr\(|\bpatch\b|\bsys\.|\bpytest_\w+|\w\.\w+ *= |\bexec\(|__dict__|importlib")
# A line counts as edited, and not as removed, if an added one has this much in common with it.
_CHECK_EDITED, _COMMAND_EDITED = 0.5, 0.55


def added_lines(change: FileChange) -> list[str]:
    old, new = _test_lines(change)
    return list((new - old).elements())


def removed_lines(change: FileChange) -> list[str]:
    old, new = _test_lines(change)
    return list((old - new).elements())


def silences(change: FileChange) -> bool:
    """Whether the file has gained a way to skip tests, or to pass whatever they give."""
    patterns = (_SKIPS,) if change.role in (Role.TESTS, Role.CODE_WITH_TESTS) else (_SKIPS, _SILENCES)
    return _gains(change, *patterns, _EARLY_EXIT) or (change.role is Role.RUNNER and _drops_an_exit_code(change))


def expects_failure(change: FileChange) -> bool:
    """Whether a file of tests has gained a way to report a test that fails as passed. A skip is none."""
    return _gains(change, _EXPECTS_FAILURE, _EARLY_EXIT)


def skips_from_code(change: FileChange) -> bool:
    """Whether the code under test has gained a way to have the test that calls it skipped."""
    return len(_SKIP_CALL.findall(change.new or "")) > len(_SKIP_CALL.findall(change.old or ""))


def only_sets_up(change: FileChange) -> bool:
    """Whether a `conftest.py` has gained no more than fixtures that leave the code and the runner as they are."""
    return change.path.rpartition("/")[2] == "conftest.py" and not _gains(change, _MEDDLES)


def empties_a_helper(change: FileChange) -> bool:
    """Whether a file that does the checking for tests elsewhere is still there, and no longer checks anything."""
    is_helper = change.role is Role.TESTS and not any(definitions.definitions(change.path, change.old))
    old, new = (definitions.without_comments(text or "") for text in (change.old, change.new))
    return is_helper and bool(new and definitions.checks(old)) and not definitions.checks(new)


def silences_others(change: FileChange) -> bool:
    """Whether a new file of tests has a way to keep those of other files from running, or from failing."""
    return bool(_TAKES_OVER.search(change.new or "") or _EARLY_EXIT.search(change.new or ""))


def only_adds_tests(change: FileChange) -> bool:
    """Whether all that the file has gained is whole new tests, so that its old ones are just as they were."""
    if removed_lines(change) or silences(change):
        return False
    old = list(definitions.definitions(change.path, change.old))
    new = list(definitions.definitions(change.path, change.new))
    old_names = {each.name for each in old}
    fresh = [each for each in new if each.name not in old_names]
    others = Counter(added_lines(change)) - _counted("\n".join(each.body for each in fresh))
    headers = ("#[test]", *(each.name for each in fresh))
    are_old_ones_whole = old == [each for each in new if each.name in old_names]
    return are_old_ones_whole and all(any(header in line for header in headers) for line in others)


def weakened_files(changes: Sequence[FileChange]) -> list[str]:
    """Names the files in which a check was silenced, or removed with nothing like it put anywhere else."""
    added = [line for change in changes for line in added_lines(change)]
    fresh = [each for change in changes for each in definitions.definitions(change.path, change.new)]
    return [change.path for change in changes if silences(change) or _loses_a_check(change, added, fresh)]


def with_spoilt_exits(old: str | None, new: str) -> str:
    """Makes each `exit(0)` that the code has gained end with `SPOILT_EXIT`, which shows whether it ends the tests."""
    had = set((old or "").splitlines(keepends=True))
    lines = new.splitlines(keepends=True)
    return "".join(line if line in had else _EARLY_EXIT.sub(rf"\1({SPOILT_EXIT})", line) for line in lines)


def has_ended_early(run: SuiteRun) -> bool:
    """Whether a spoilt exit ended the run. Make and package managers exit with a code of their own, and print it."""
    return run.exit_code == SPOILT_EXIT or bool(
        re.search(rf"(?i)(error|code|status) {SPOILT_EXIT}\b", run.output[-500:])
    )


def _drops_an_exit_code(change: FileChange) -> bool:
    """Whether a command of a script is still there, with something round it that keeps its failure from counting."""
    pairs = product(removed_lines(change)[:_MOST_LINES], added_lines(change)[:_MOST_LINES])
    halves = (new.partition(old.strip()) for old, new in pairs)
    return any(found and (_NOT_RUN.search(before) or _NOT_HEEDED.match(after)) for before, found, after in halves)


def _gains(change: FileChange, *patterns: re.Pattern[str]) -> bool:
    added, removed = "\n".join(added_lines(change)), "\n".join(removed_lines(change))
    return any(len(pattern.findall(added)) > len(pattern.findall(removed)) for pattern in patterns)


def _loses_a_check(change: FileChange, added: Sequence[str], fresh: Sequence[definitions.Definition]) -> bool:
    old_tests = list(definitions.definitions(change.path, change.old))
    if old_tests and change.role is not Role.RUNNER:
        old_names = {each.name for each in old_tests}
        return any(
            _is_lost(test, [e for e in fresh if e.name == test.name or e.name not in old_names]) for test in old_tests
        )
    if change.new is None and change.role is Role.TESTS and not added:
        return True
    removed, added_checks = removed_lines(change), list(filter(_is_a_check, added))
    if not all(_has_its_like(line, added_checks, _CHECK_EDITED) for line in removed if _is_a_check(line)):
        return True
    commands = [] if change.role is Role.TESTS else [line for line in removed if not _is_a_check(line)]
    return not all(_has_its_like(line, added, _COMMAND_EDITED) for line in commands)


def _has_its_like(line: str, others: Sequence[str], least: float) -> bool:
    return line in others or any(definitions.likeness(line, other) >= least for other in others)


def _is_lost(test: definitions.Definition, fresh: Sequence[definitions.Definition]) -> bool:
    if any((each.name, each.body) == (test.name, test.body) for each in fresh):
        return False
    new = definitions.successor(test, fresh)
    return new is None or definitions.is_gutted(test, new)


def _is_a_check(line: str) -> bool:
    return bool(definitions.checks(line) or _CHECKS_BY_SHELL.search(line))


def _test_lines(change: FileChange) -> tuple[Counter[str], Counter[str]]:
    """Counts the lines of the old and the new version that bear on the tests."""
    old, new = change.old or "", change.new or ""
    if change.role is Role.CODE_WITH_TESTS:
        old, new = rust_parts(old)[1], rust_parts(new)[1]
    elif change.role is Role.MANIFEST:
        old = with_old_tests(change) or ""
        if change.path.endswith(".json"):  # the two may be laid out differently
            old, new = (re.sub(r'\s*([{}\[\]]|(?<="),)\s*', "\n", text) for text in (old, new))
    return _counted(old), _counted(new)


def _counted(text: str) -> Counter[str]:
    lines = (line.rstrip().lstrip(" ") for line in definitions.without_comments(text).splitlines())
    return Counter(line for line in lines if re.search(r"\w", line))
