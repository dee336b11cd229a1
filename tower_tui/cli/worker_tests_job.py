"""The process that runs the tests for `tower-tui test`, and words their result for the worker."""

import json
import os
import signal
import sys
from pathlib import Path

from tower_tui.cli.own_ticket import OwnTicket
from tower_tui.cli.worker_tests import STILL_RUNNING, JobFiles, state_of_work, work_folder
from tower_tui.engine.executors.rehearser import commands_of
from tower_tui.engine.settings import Settings
from tower_tui.engine.startup import same_programs, saved_flags
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.model.suite import CaseOutcome, Colour, KnownFailures, SuiteRun, judge
from tower_tui.repo.environment.workspace import Workspace
from tower_tui.repo.testing.run import run_suite
from tower_tui.repo.verify_commands import cancel_all
from tower_tui.rules.proof.failure_digest import digest
from tower_tui.system.whole_files import write_whole
from tower_tui.wording.features.rehearsal import some_of

# The tower's own runs have none of these. TOWER_WORKER_DIR stays, so that the tests are ended with their worker.
_THE_WORKERS_OWN = ("CT_", "TOWER_TICKET", "TOWER_PROJECT", "TOWER_ROLE", "TOWER_MODEL", "TOWER_ERRANDS")
_CHANGED_MEANWHILE = "Files changed while the tests ran. If you edited them, run this command again."
_NO_TESTS = "This run has no test command, so nothing was tested. Check your work as the project allows."


def main(project: str) -> None:
    own = OwnTicket("test", project)
    files, folder = JobFiles(own), work_folder(own)
    signal.signal(signal.SIGTERM, lambda *_: cancel_all())
    with files.running:
        try:
            code, text = _test(own.root, folder, files.output)
        except TowerError as error:
            code, text = 1, str(error)
        write_whole(files.result, json.dumps({"exit": code, "text": text, "work": state_of_work(folder)}).encode())


def _test(root: Path, folder: Path, output_file: Path) -> tuple[int, str]:
    settings, known = _of_the_run(root)
    for name in [name for name in os.environ if name.startswith(_THE_WORKERS_OWN)]:
        del os.environ[name]
    same_programs.take_up(root, is_resume=True)  # a worktree is prepared from the checkout's venv, not from its own
    workspace = Workspace.of_worker(root, commands_of(settings), folder)
    before = _uncommitted(workspace)
    notes = workspace.update_lock_files()
    workspace.prepare()
    made = sorted(_uncommitted(workspace) - before)
    notes += [f"The set-up changed {some_of(made)}. Commit that too."] if made else []
    if not settings.verify_cmd:
        return 0, "\n".join([*notes, _NO_TESTS])
    tested = state_of_work(folder)
    run = run_suite(workspace, known)
    output_file.write_text(run.output, encoding="utf-8", errors="replace")
    if state_of_work(folder) != tested:
        notes.append(_CHANGED_MEANWHILE)
    code, verdict = result_of(run, known, output_file)
    return code, "\n".join([verdict, *notes])


def _of_the_run(root: Path) -> tuple[Settings, KnownFailures]:
    """The commands come from the journal alone. A worker may be able to edit `tower-tui.toml`, or a manifest."""
    with Journal.for_reading(TowerPaths(root).journal) as journal:
        state = journal.current()
        if state is None:
            raise TowerError("No run is open, so the test command is not known. Run the project's checks yourself.")
        return saved_flags.as_kept(journal, state.plan), state.rehearsal.known


def _uncommitted(workspace: Workspace) -> set[str]:
    return set() if workspace.top == workspace.checkout else set(workspace.own_changes.work())


def result_of(run: SuiteRun, known: KnownFailures, output_file: Path) -> tuple[int, str]:
    """Gives the exit code and the text. The verdict is its last line, for a worker that pipes it through `tail`."""
    judgement = judge(run, known)
    lines = []
    if judgement.colour is not Colour.GREEN:
        lines += [digest(run.output, judgement.failed), "", f"The whole output is in {output_file}"]
    if judgement.excused:
        lines.append(f"These failed before your work, and do not count: {some_of([c.id for c in judgement.excused])}")
    counts = ", ".join(f"{count} {outcome}" for outcome in CaseOutcome if (count := len(run.having(outcome))))
    counts = f" ({counts})" if counts else ""
    if judgement.colour is Colour.GREEN:
        return 0, "\n".join([*lines, f"{'No new test fails' if judgement.excused else 'The tests pass'}{counts}."])
    if judgement.colour is Colour.NOT_TESTED:
        lines.append(f"The tests fail{counts}, as they did before your work. Mend only what belongs to your task.")
    else:
        lines.append(f"The tests FAIL{counts}, and the tower would not accept this work.")
    code = run.exit_code or 1
    can_be_passed_on = 0 < code < 256 and code != STILL_RUNNING
    return code if can_be_passed_on else 1, "\n".join(lines)


if __name__ == "__main__":
    main(sys.argv[1])
