"""The `tower-tui` command."""

import gc
import os
import sys

from tower_tui.cli.own_streams import set_output_encoding
from tower_tui.errors import TowerError
from tower_tui.system.os_errors import explain, is_closed_pipe


def main(argv: list[str] | None = None) -> int:
    try:
        code = _run(sys.argv[1:] if argv is None else argv)
        print(end="", flush=True)  # a closed pipe is noticed here, and not as Python exits
        if argv is None:
            gc.freeze()  # the process is about to end, and Python would first walk all that was imported
        return code
    except TowerError as error:
        print(f"tower-tui: {error}", file=sys.stderr)
    except OSError as error:
        if is_closed_pipe(error):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush fails too
        else:
            print(f"tower-tui: {explain(error)}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1


def _run(words: list[str]) -> int:
    set_output_encoding(words)
    if "TOWER_ERRANDS" in os.environ:  # a sandboxed worker's launcher runs the command for it
        from tower_tui.workers.errands import send

        if (code := send(words)) is not None:
            return code
    # Every worker runs `notify`, so it does without the parser and all that the parser imports.
    if len(words) == 2 and words[0] == "notify" and words[1] not in ("-h", "--help"):
        from tower_tui.cli.notify import notify

        return notify(None, words[1])
    from tower_tui.system import startup_gc

    with startup_gc.held_back():
        from tower_tui.cli.arguments import run_command

        return run_command(words)
