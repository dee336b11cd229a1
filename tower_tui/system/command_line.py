"""Command lines as the operator types them: split once and filled in. No shell is involved."""

import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from tower_tui.errors import TowerError

_WINDOWS_WORD = re.compile(r"""'[^']*'?|(?:"[^"]*"?|[^\s"])+""")
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_NEVER_SAFE_IN_CMD = re.compile(r'["%\r\n]')
_SAFE_IN_CMD_IF_QUOTED = re.compile(r"[&|<>^]")


def split_words(text: str) -> list[str]:
    try:
        return _split_for_windows(text) if sys.platform == "win32" else shlex.split(text)
    except ValueError as error:
        raise TowerError(f"Cannot read `{text}`: {str(error).lower()}. Check its quotes and backslashes.") from None


def _split_for_windows(text: str) -> list[str]:
    """A backslash, or an apostrophe inside a word, is part of a path there."""
    words = []
    for word in _WINDOWS_WORD.findall(text):
        is_single_quoted = word.startswith("'")
        if word.count("'" if is_single_quoted else '"') % 2:
            raise ValueError("No closing quotation")
        words.append(word[1:-1] if is_single_quoted else word.replace('"', ""))
    return words


def split_command(text: str) -> list[str]:
    words = split_words(text)
    if not words or not words[0]:
        raise TowerError("The command is empty. Give a program and its arguments, or leave the setting out.")
    return words


def join_command(words: Sequence[str]) -> str:
    """The words as a person would type them. For display only."""
    if sys.platform == "win32":
        return " ".join(f'"{word}"' if re.search(r"[\s$&|<>^]|^$", word) else word for word in words)
    return " ".join(word if _PLACEHOLDER.fullmatch(word) else shlex.quote(word) for word in words)


def fill(words: Sequence[str], values: Mapping[str, str]) -> list[str]:
    """Fills in each `{name}` in one pass, so that braces in a value, and unknown names, stay as they are."""
    return [_PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), word) for word in words]


def is_batch_file(program: str) -> bool:
    return program.lower().endswith((".cmd", ".bat"))


def refuse_what_cmd_would_run(program: str, arguments: Sequence[str], cwd: PurePath | None = None) -> None:
    """Raises TowerError if `program` is a batch file, and cmd.exe would not run it as it is given.

    Windows hands the command line to cmd.exe, quoting only the words that hold a space.
    """
    if not is_batch_file(program):
        return
    if cwd and cwd.drive.startswith("\\\\"):
        raise TowerError(
            f"`{program}` is a batch file, and cmd.exe cannot work in the network folder {cwd}. "
            "Give the share a drive letter with `net use`, or run the program that the batch file starts."
        )
    for word in (program, *arguments):
        if _NEVER_SAFE_IN_CMD.search(word) or (" " not in word and _SAFE_IN_CMD_IF_QUOTED.search(word)):
            raise TowerError(
                f"`{program}` is a batch file, and cmd.exe would misread `{word}`. "
                'Take " % & | < > ^ out of that argument or path, or run the program that the batch file starts.'
            )
