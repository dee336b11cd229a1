"""Words for what the system refuses."""

import errno
import sys


def is_closed_pipe(error: OSError) -> bool:
    """Whether the reader of our output has gone, as `head` does. Windows calls that an invalid argument."""
    is_nameless_einval = error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and is_nameless_einval)


def explain(error: OSError) -> str:
    cause = ": ".join(str(part) for part in (error.filename, error.strerror or error) if part)
    return f"{cause}. Check the disk's free space, and that the project's folders exist and may be written."
