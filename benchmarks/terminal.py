"""A program in a real terminal, on a tmux server of its own."""

import itertools
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_SERVERS = itertools.count()


class Terminal:
    """Talks to tmux in control mode, so that no process has to start while a key is being timed."""

    def __init__(self, client: "subprocess.Popen[str]") -> None:
        assert client.stdin and client.stdout
        self._requests, self._replies = client.stdin, client.stdout
        self._reply()

    @property
    def pid(self) -> int:
        return int(self.ask("display -p '#{pane_pid}'"))

    def ask(self, command: str) -> str:
        print(command, file=self._requests, flush=True)
        return self._reply()

    def _reply(self) -> str:
        lines: list[str] = []
        for line in self._replies:
            if line.startswith("%begin"):
                lines = []
            elif line.startswith(("%end", "%error")):
                return "".join(lines)
            else:
                lines.append(line)
        sys.exit("The program under test has ended.")

    def wait_for(self, text: str) -> None:
        deadline = time.monotonic() + 120
        while text not in (screen := self.ask("capture-pane -p")):
            if time.monotonic() > deadline:
                sys.exit(f"{text!r} did not appear in:\n{screen}")
            time.sleep(0.002)


@contextmanager
def terminal_with(root: Path, *program: str) -> Iterator[Terminal]:
    tmux = ["tmux", "-u", "-f", os.devnull, "-S", str(root.parent / f"tmux{next(_SERVERS)}")]
    subprocess.run([*tmux, "new", "-d", "-x", "160", "-y", "45", "-c", str(root), *program], check=True)
    control = [*tmux, "-C", "attach", "-f", "no-output,ignore-size"]
    with subprocess.Popen(control, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as client:
        try:
            yield Terminal(client)
        finally:
            client.communicate()  # a server that is killed with this client attached waits for it for ever
            subprocess.run([*tmux, "kill-server"], check=False, capture_output=True)
