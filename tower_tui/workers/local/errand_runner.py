"""The launcher's side of `workers/errands.py`."""

import json
import shutil
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO

from tower_tui.workers import errands

_OUR_PROGRAM = (sys.executable, "-P", "-m", "tower_tui")  # -P: nothing is imported from the worker's folder
_SECONDS_BETWEEN_SIGNS = 0.5
_LONGEST_REQUEST = 1024 * 1024


class ErrandRunner:
    """Runs one worker's errands. Each gets the folder and the variables of the launch, and not the worker's own."""

    def __init__(self, folder: str, cwd: str, env: Mapping[str, str]) -> None:
        self._folder, self._cwd, self._env = Path(folder), cwd, env
        self._has_ended = threading.Event()
        self._threads = [threading.Thread(target=self._take_requests, daemon=True)]

    def __enter__(self) -> None:
        self._threads[0].start()

    def __exit__(self, *_: object) -> None:
        self._has_ended.set()
        for thread in self._threads:
            thread.join(4 * _SECONDS_BETWEEN_SIGNS)
        shutil.rmtree(self._folder, ignore_errors=True)

    def _take_requests(self) -> None:
        while not self._has_ended.wait(errands.SECONDS_BETWEEN_LOOKS):
            with suppress(OSError):
                for request in self._folder.glob("*.request"):
                    taken = request.replace(request.with_suffix(".taken"))
                    self._threads.append(thread := threading.Thread(target=self._answer, args=(taken,), daemon=True))
                    thread.start()

    def _answer(self, taken: Path) -> None:
        """Files are opened with mode `x`, which follows no link that the worker may have put there."""
        with suppress(OSError), taken.with_suffix(".exit").open("xb", buffering=0) as signs:
            code = 1
            with suppress(OSError, ValueError, RecursionError), taken.open("rb") as request:
                if errands.is_errand(words := json.loads(request.read(_LONGEST_REQUEST))):
                    code = self._wait(self._start(taken, words), signs)
            signs.write(b"%d\n" % code)

    def _start(self, taken: Path, words: list[str]) -> subprocess.Popen[bytes]:
        with taken.with_suffix(".out").open("xb") as out, taken.with_suffix(".err").open("xb") as err:
            return subprocess.Popen(
                [*_OUR_PROGRAM, *words], cwd=self._cwd, env=self._env, stdin=subprocess.DEVNULL, stdout=out, stderr=err
            )

    def _wait(self, process: subprocess.Popen[bytes], signs: IO[bytes]) -> int:
        while not self._has_ended.is_set():
            signs.write(errands.ALIVE)
            with suppress(subprocess.TimeoutExpired):
                return process.wait(_SECONDS_BETWEEN_SIGNS)
        process.terminate()
        return process.wait()
