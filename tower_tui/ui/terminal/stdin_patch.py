"""Keeps a byte that is not UTF-8 from ending the app.

Textual's POSIX driver decodes stdin strictly and has no setting for it: one Big5 byte kills its input thread.
"""

import codecs
import sys
from functools import partial


def replace_undecodable_input() -> None:
    if sys.platform != "win32":  # the Windows driver reads characters, not bytes
        from textual.drivers import linux_driver

        linux_driver.getincrementaldecoder = lambda encoding: partial(  # type: ignore[attr-defined]
            codecs.getincrementaldecoder(encoding), errors="replace"
        )
