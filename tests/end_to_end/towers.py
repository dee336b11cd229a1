"""A headless tower in a process of its own."""

import json
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

LONGEST_WAIT = 180 if sys.platform == "win32" else 45  # Wine is slow to start a process


def until(check, what="the condition"):
    deadline = time.monotonic() + LONGEST_WAIT
    while not (result := check()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.02)
    return result


class Tower:
    def __init__(self, words, **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        self.process = subprocess.Popen([sys.executable, "-m", "tower_tui", *words], **pipes | options)
        self.events, self.errors = [], ""
        self._has_ended = False
        self._news = threading.Condition()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        with self.process.stdout as out, self.process.stderr as err, ThreadPoolExecutor(1) as pool:
            errors = pool.submit(err.read)  # meanwhile, or a full pipe would block the tower
            for line in out:
                with self._news:
                    self.events += [json.loads(line)] if line.endswith(b"\n") else []
                    self._news.notify_all()
            self.errors = errors.result().decode()
        with self._news:
            self._has_ended = True
            self._news.notify_all()

    def __repr__(self):
        return "\n".join(["a tower that printed:", *map(str, self.events), self.errors])

    def all(self, event, **keys):
        return [each for each in self.events if each["event"] == event and keys.items() <= each.items()]

    def tells(self, event, nth=1, **keys):
        """Waits for the event."""
        with self._news:
            self._news.wait_for(lambda: len(self.all(event, **keys)) >= nth or self._has_ended, LONGEST_WAIT)
        assert len(self.all(event, **keys)) >= nth, f"no {event} {keys} from {self}"
        return self.all(event, **keys)[nth - 1]

    def asks(self, kind, reason=None, **keys):
        return self.tells("decision", kind=kind, **keys, **({"reason": reason} if reason else {}))

    def decisions(self):
        return [each["kind"] for each in self.all("decision")]

    def type(self, line):
        self.process.stdin.write(line if isinstance(line, bytes) else f"{line}\n".encode())
        self.process.stdin.flush()

    def ends(self, code=0):
        self._reader.join(LONGEST_WAIT)
        assert self._has_ended, f"no end to {self}"
        assert self.process.wait() == code and "Traceback" not in self.errors, f"exit {self.process.poll()} of {self}"
        return self

    def quit(self):
        self.process.terminate()
        return self.ends(1 if sys.platform == "win32" else 0)  # Windows has no gentle way to end another process

    def kill(self):
        self.process.kill()
        self.process.wait()
        self._reader.join(LONGEST_WAIT)
        if self.process.stdin:
            with suppress(OSError):
                self.process.stdin.close()
