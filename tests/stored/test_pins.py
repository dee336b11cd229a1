import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tower_tui
from tests.stored import pins

PACKAGE = Path(tower_tui.__file__).parent
CHANGES = {
    "a default": ("model/state.py", "mode: Mode = Mode.ASK", "mode: Mode = Mode.YOLO", 'Run.mode = "ask"'),
    "a field": ("model/state.py", "snoozed:", "dozed:", "Attempt.snoozed"),
    "a field without a default": ("model/state.py", "    key: str", "    host: str\n    key: str", "Attempt.host"),
    "a class": ("model/events.py", "Pause", "Halt", "request Pause"),
    "a kind": ("model/decision_kinds.py", '"stalled"', '"staled"', "DecisionKind value stalled"),
    "a reason": ("model/decision_kinds.py", '"out-of-scope"', '"extra"', "decision E out-of-scope"),
    "an enum's value": ("model/state.py", '"merging"', '"joining"', "Phase value merging"),
    "an event": ("model/run_log.py", 'event="taken_in"', 'event="accepted"', "log taken_in"),
    "a log key": ("model/run_log.py", "    cue: Cue", "    trigger: Cue", "log taken_in.cue"),
    "a setting": ("engine/settings.py", "    setup_cmd:", "    prepare_cmd:", "Settings.setup_cmd"),
}


def test_nothing_that_is_stored_has_changed():
    assert pins.breaches() == []


@pytest.mark.skipif(not pins.LATEST.exists(), reason="the latest format has not been pinned yet")
def test_everything_that_is_stored_is_pinned():
    assert not pins.current() - pins.pinned(), "add these with `python -m tests.stored`"


def test_the_files_that_running_workers_call_by_path_have_not_moved():
    assert all((PACKAGE / "workers" / name).is_file() for name in ("hook.py", "bat-notify.mjs"))


def test_each_kind_of_change_to_the_source_is_caught(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "tower_tui", ignore=shutil.ignore_patterns("ui", "__pycache__"))
    for change, (name, old, new, _) in CHANGES.items():
        file = tmp_path / "tower_tui" / name
        source = file.read_text(encoding="utf-8")
        assert old in source, change
        file.write_text(source.replace(old, new), encoding="utf-8")
    code = f"import runpy; print(*runpy.run_path({pins.__file__!r})['breaches'](), sep='\\n')"
    found = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True
    ).stdout
    assert [change for change, (*_, pin) in CHANGES.items() if f": {pin}" not in found] == []
