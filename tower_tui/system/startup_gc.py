"""Keeps Python's cycle collector out of the start, which it would slow by a tenth."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def held_back() -> Iterator[None]:
    """A command that runs for long must call `release` once it is under way."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def release() -> None:
    if not gc.isenabled():
        gc.freeze()  # what the start has built lasts to the end, so no collection need walk it
        gc.enable()
