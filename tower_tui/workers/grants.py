"""What a worker may do unasked, and whether a command keeps within that. The hook imports it, so it is kept light.

Where no sandbox confines an agent, this is all that stands between a request and the operator. It stops slips, and is
no boundary: a granted test command runs whatever code the worker has written.
"""

import json
import os
import re
import sys
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from tower_tui.workers.shell_syntax import UNKNOWN, SimpleCommand, Unreadable, simple_commands

VARIABLE = "TOWER_GRANTS"

_KEYWORDS = {"if", "then", "elif", "else", "fi", "while", "until", "do", "done", "!", "{", "}", "time"}
_TOUCH_NO_FILE = {"echo", "pwd", "true", "false", "test", "[", "sleep", "which", "basename", "dirname", "tr", "exit"}
_READERS = {"ls", "cat", "head", "tail", "wc", "grep", "rg", "diff", "cmp", "cut", "sort", "nl", "stat", "find", "du"}
_GIT_READERS = {"status", "diff", "log", "show", "ls-files", "ls-tree", "rev-parse", "rev-list", "blame", "merge-base"}
_WRITERS = {"mkdir", "touch", "cp", "mv", "rm", "rmdir", "tee"}
_MAKES_A_READER_ACT = re.compile(r"-(exec|ok|delete|fprint|fls|-output|-pre|-compress|-ext-diff|-hostname-bin)")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=")
_CHANGES_WHAT_RUNS = re.compile(r"(PATH|CDPATH|IFS|ENV|HOME|PAGER|(BASH|LD|DYLD|GIT|RIPGREP|TOWER|CT)_\w*)$")
_PRINTS_LINES = re.compile(r"[\d,$]+p")
_GUARDED_NAMES = (".git", ".tower", "tower-tui.toml")
_DEVICES = ("/dev/null", "/dev/stdout", "/dev/stderr")


class Grants(NamedTuple):
    commands: list[str]  # each may be followed by any arguments
    readable: list[str]  # folders
    writable: list[str]
    is_sandboxed: bool = False  # so any command may run

    @classmethod
    def from_environment(cls) -> "Grants":
        return cls(*json.loads(os.environ.get(VARIABLE) or "[[], [], []]"))

    def as_environment(self) -> dict[str, str]:
        return {VARIABLE: json.dumps(self)}

    def may_read(self, file: str, cwd: Path) -> bool:
        return any(map(_resolved(file, cwd).is_relative_to, map(os.path.realpath, self.readable)))

    def may_write(self, file: str, cwd: Path) -> bool:
        """`file` may hold wildcards. The files of git and of the tower are never writable."""
        path = _resolved(file, cwd)
        inside = (path.relative_to(top) for top in map(os.path.realpath, self.writable) if path.is_relative_to(top))
        parts = next(inside, Path()).parts
        is_guarded = any(fnmatchcase(name, part.lower()) for part in parts for name in _GUARDED_NAMES)
        return bool(parts) and not is_guarded and UNKNOWN not in file

    def may_run(self, line: str, cwd: Path) -> bool:
        if self.is_sandboxed:
            return True
        if sys.platform == "win32" and "\\" in line:  # PowerShell and Git Bash would read it differently
            return False
        try:
            commands = simple_commands(line)
        except (Unreadable, RecursionError):
            return False
        folders = [cwd]  # a `cd` may fail or be in a subshell, so each later command is judged in all of these
        for command in commands:
            if not all(self._allows(command, folder) for folder in folders):
                return False
            if "cd" in command.words:
                folders += [_resolved(command.words[-1], folder) for folder in folders[-4:]]
        return True

    def _allows(self, command: SimpleCommand, cwd: Path) -> bool:
        words = list(dropwhile(_KEYWORDS.__contains__, command.words))
        if words[:1] == ["for"]:
            words = [f"{name}=" for name in words[1:2]]
        program = list(dropwhile(_ASSIGNMENT.match, words))
        assigned = (word.partition("=")[0] for word in words[: len(words) - len(program)])
        if any(map(_CHANGES_WHAT_RUNS.match, assigned)) or not self._allows_redirections(command, cwd):
            return False
        return not program or self._is_granted(program) or self._is_harmless(program, cwd)

    def _allows_redirections(self, command: SimpleCommand, cwd: Path) -> bool:
        reads = (file for file in command.reads if file not in _DEVICES)
        writes = (file for file in command.writes if file not in _DEVICES)
        may_read_all = all(self.may_read(file, cwd) for file in reads)
        return may_read_all and all("{" not in file and self.may_write(file, cwd) for file in writes)

    def _is_granted(self, words: list[str]) -> bool:
        for granted in self.commands:
            with suppress(Unreadable):
                for step in simple_commands(granted):
                    prefix = list(dropwhile(_ASSIGNMENT.match, step.words))
                    prefix = prefix[:-1] if prefix[-1:] == ["*"] else prefix
                    if 0 < len(prefix) <= len(words) and all(map(_matches, words, prefix)):
                        return True
        return False

    def _is_harmless(self, words: list[str], cwd: Path) -> bool:
        """Whether the command only reads the project, or only changes plain files in the worker's own folder."""
        match words:
            case ["printf", form, *_]:
                return not form.startswith("-")
            case [program, *_] if program in _TOUCH_NO_FILE:
                return True
            case ["git", "branch", "--show-current"]:
                return True
            case ["cd", folder]:
                return folder != "-" and UNKNOWN not in folder and self.may_read(folder, cwd)
            case ["sed", "-n", script, *files] if _PRINTS_LINES.fullmatch(script):
                return all(not file.startswith("-") and self.may_read(file, cwd) for file in files)
            case ["git", verb, *arguments] if verb in _GIT_READERS:
                return self._only_reads(arguments, cwd)
            case ["sort", *arguments] if any(re.match(r"-\w*o", word) for word in arguments):
                return False
            case [program, *arguments] if program in _READERS:
                return self._only_reads(arguments, cwd)
            case [program, *arguments] if program in _WRITERS:
                files = [word for word in arguments if not re.fullmatch(r"-[A-Za-z]+", word)]
                return all(not re.search(r"^-|\{", file) and self.may_write(file, cwd) for file in files)
        return False

    def _only_reads(self, arguments: list[str], cwd: Path) -> bool:
        return all(not _MAKES_A_READER_ACT.match(word) and self.may_read(word, cwd) for word in arguments)


def _matches(word: str, pattern: str) -> bool:
    return UNKNOWN not in word and (word == pattern or ("*" in pattern and fnmatchcase(word, pattern)))


def _resolved(file: str, cwd: Path) -> Path:
    return Path(os.path.realpath(cwd / os.path.expanduser(file.replace(UNKNOWN, "_"))))  # noqa: PTH111 (a Path raises)
