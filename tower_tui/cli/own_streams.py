"""The encoding of tower-tui's standard streams. It is settled before the first byte, and never guessed from the bytes.

JSON, Markdown, diffs and what an agent reads are UTF-8. Plain text is in the system's encoding, which is what its
shell speaks in a pipe, unless that has no Chinese: then it is UTF-8 too.
"""

import io
import sys

_READ_BY_PROGRAMS = ("--json", "--headless", "report", "show", "ask", "finish", "test", "notify")
_PROTOCOL_WORDS = "完成失敗需要協助提問停"


def set_output_encoding(words: list[str]) -> None:
    """`words` is the command line."""
    is_plain_text = not any(word in _READ_BY_PROGRAMS for word in words)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = _plain_text_encoding(stream.encoding) if is_plain_text else "utf-8"
            stream.reconfigure(encoding=encoding, errors="replace")


def decode_input(line: bytes) -> str:
    """A line from standard input."""
    return line.decode(_plain_text_encoding(sys.stdin.encoding), "replace").removeprefix("\ufeff")


def _plain_text_encoding(system_encoding: str) -> str:
    """`system_encoding` is Python's choice for the stream, which PYTHONUTF8 and PYTHONIOENCODING override."""
    try:
        _PROTOCOL_WORDS.encode(system_encoding)
    except UnicodeEncodeError:
        return "utf-8"
    return system_encoding
