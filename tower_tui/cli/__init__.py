"""The `tower-tui` command."""

import io
import os
import sys

from tower_tui.errors import TowerError
from tower_tui.system.os_errors import explain


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # a pipe on Windows has the legacy code page
    try:
        # Every worker runs `notify`, so it does without the parser and all that the parser imports.
        if len(words) == 2 and words[0] == "notify" and words[1] not in ("-h", "--help"):
            from tower_tui.cli.notify import notify

            return notify(None, words[1])
        from tower_tui.system import startup_gc

        with startup_gc.held_back():
            from tower_tui.cli.arguments import run_command

            return run_command(words)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush fails too
        return 1
    except (TowerError, OSError) as error:
        print(f"tower-tui: {explain(error) if isinstance(error, OSError) else error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
