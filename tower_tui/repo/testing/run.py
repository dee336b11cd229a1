"""The one way to run the project's tests."""

import re
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from tower_tui.model.suite import KnownFailures, SuiteRun
from tower_tui.repo.environment.workspace import Workspace
from tower_tui.repo.testing.probe_folder import ProbeFolder
from tower_tui.repo.testing.results import suite_run
from tower_tui.repo.verify_commands import Outcome

_PREFIX = "tower-tests-"
_WHERE_THE_REPORT_IS = re.compile(rf"^(-* ?generated xml file|Test results written|JSON report).*{_PREFIX}.*\n", re.M)


def run_suite(workspace: Workspace, known: KnownFailures) -> SuiteRun:
    """Runs the set-up if it is due, and then the test command. The result is for `judge`, with the same `known`."""
    return run_tests(workspace, goes_past_failures=bool(known.tests))[0]


def run_tests(
    workspace: Workspace, goes_past_failures: bool, variables: Mapping[str, str] | None = None
) -> tuple[SuiteRun, Outcome]:
    """Gives the tests' results, and the command's own outcome, which tells a missing program or a failed set-up.

    With `goes_past_failures`, failed tests do not stop the steps after them. Only so can it be seen whether those
    steps, a linter for one, would fail as well.
    """
    assert workspace.commands.verify
    with TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as scratch:
        probes = ProbeFolder(Path(scratch), is_lenient=goes_past_failures)
        added = {**(variables or {}), **probes.variables(workspace.environment())}
        outcome = workspace.run(probes.kept_in(workspace.commands.verify), added)
        output = _WHERE_THE_REPORT_IS.sub("", outcome.whole)
        return suite_run(outcome.code, output, probes.notes(workspace.folder), workspace.folder), outcome
