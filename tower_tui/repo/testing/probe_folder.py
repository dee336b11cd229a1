"""The temporary folder through which runners are asked for their reports, wherever in a script they are started."""

import json
import os
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from tower_tui.model.frozen import frozen
from tower_tui.system.command_chain import steps_of

_PROBES = Path(__file__).with_name("probes")
_INSIDE = "TOWER_INSIDE_TESTS"
_WRAPPER = """\
#!/bin/sh
here={here}
case "$PATH" in *"$here":*) PATH="${{PATH%%"$here":*}}${{PATH#*"$here":}}";; esac
case " $* " in *" test "*) exec {python} -E -S {wrapper} {name} "$@";; esac
exec {name} "$@"
"""


@frozen
class Note:
    """One start of a test runner."""

    runner: str
    folder: Path  # the one that its report's paths count from
    report: Path
    exit_code: int | None  # None if it died, or if nothing watched it
    stopped: bool = False  # it was told to stop at the first failure

    @property
    def has_died(self) -> bool:
        return self.exit_code is None and self.report.suffix == ".report"


class ProbeFolder:
    def __init__(self, path: Path, is_lenient: bool) -> None:
        """A lenient runner exits with 0 though tests fail, so that the steps after it are still run."""
        self.path = path.resolve()
        self._unwatched = self.path / "pytest.xml"
        self._additions = {
            "PYTHONPATH": str(self.path),
            "NODE_OPTIONS": f"--require {json.dumps(str(self.path / 'preload.cjs'), ensure_ascii=False)}",
            # This serves a script that sets PYTHONPATH itself, and so drops the probe for pytest.
            "PYTEST_ADDOPTS": f'"--junitxml={self._unwatched.as_posix()}"',
        }
        for probe in _PROBES.glob("[!_]*"):
            shutil.copyfile(probe, self.path / probe.name)
        (self.path / "bin").mkdir()
        if is_lenient:
            (self.path / "lenient").touch()

    def variables(self, environment: Mapping[str, str]) -> dict[str, str]:
        """Returns the variables to lay over a command's environment."""
        variables = {name: self._put_first(name, environment.get(name, "")) for name in self._additions}
        if self._write_wrappers(search_path := environment.get("PATH", "")):
            variables["PATH"] = f"{self.path / 'bin'}{os.pathsep}{search_path}"
        return variables | {_INSIDE: ""}

    def kept_in(self, words: Sequence[str]) -> list[str]:
        """Returns the command with the probes added to each variable that it sets, as in `PYTHONPATH=src pytest`."""
        assigned = {
            f"{name}={value}": f"{name}={self._put_first(name, value)}"
            for step in steps_of(words)
            for name, value in step.variables.items()
            if name in self._additions and name not in value
        }
        return [assigned.get(word, word) for word in words]

    def _put_first(self, name: str, value: str) -> str:
        separator = os.pathsep if name == "PYTHONPATH" else " "
        return separator.join(filter(None, [self._additions[name], value]))

    def notes(self, folder: Path) -> list[Note]:
        """Lists the runners in the order in which they started. `folder` is the one that the command ran in."""
        notes = []
        for file in sorted(self.path.glob("*.json")):
            try:
                facts = json.loads(file.read_bytes())
            except ValueError:  # the runner was killed as it wrote
                facts = {"runner": "", "folder": folder}
            report, stopped = file.with_suffix(".report"), facts.get("stopped", False)
            notes.append(Note(facts["runner"], Path(facts["folder"]), report, facts.get("exit"), stopped))
        if self._unwatched.exists():
            notes.append(Note("pytest", folder, self._unwatched, None))
        return notes

    def _write_wrappers(self, search_path: str) -> bool:
        names = [name for name in ("go", "cargo") if sys.platform != "win32" and shutil.which(name, path=search_path)]
        places = {"here": self.path / "bin", "python": sys.executable, "wrapper": self.path / "tower_tui_wrapper.py"}
        for name in names:
            script = _WRAPPER.format(name=name, **{key: shlex.quote(str(place)) for key, place in places.items()})
            (self.path / "bin" / name).write_text(script, encoding="utf-8")
            (self.path / "bin" / name).chmod(0o700)
        return bool(names)
