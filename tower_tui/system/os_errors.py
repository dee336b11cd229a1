"""Words for what the system refuses."""

import errno
import sys


def is_closed_pipe(error: OSError) -> bool:
    """Whether the reader of our output has gone, as `head` does."""
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        try:  # Windows calls that an invalid argument, as it does much else, so one more write has to tell
            print(flush=True)
        except OSError:
            return True
    return isinstance(error, BrokenPipeError)


def explain(error: OSError) -> str:
    cause = ": ".join(str(part) for part in (error.filename, error.strerror or error) if part)
    return f"{cause}. Check the disk's free space, and that the project's folders exist and may be written."
