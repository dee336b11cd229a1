"""Splits a line of POSIX shell into the simple commands that it would run. The hook imports it, so it is kept light.

It reads the forms that agents commonly type, and raises `Unreadable` for any other, which is then never allowed
unasked.
"""

import re
from typing import NamedTuple

UNKNOWN = "\0"  # stands in a word for the value of a variable or the output of a command

_SEPARATOR = re.compile(r"&&|\|\||[;|\n()]|&(?!>)")
_REDIRECTION = re.compile(r"\d*(<<<|<<-?|[<>]&(?:\d+|-)(?![^\s;|&)])|&>>?|>>?|<)")
_BLANK = re.compile(r"(?:[ \t]|\\\n)+|#[^\n]*")
_VARIABLE = re.compile(r"\$(?:(\w+|[?!$#@*])|\{(\w+)(?:\[\d+\])?\})")
_ENDS_A_WORD = " \t\n;|&()<>"


class Unreadable(ValueError):
    pass


class SimpleCommand(NamedTuple):
    words: list[str]
    reads: list[str]  # the files of its `<`
    writes: list[str]  # the files of its `>` and `>>`


def simple_commands(text: str) -> list[SimpleCommand]:
    """Lists the simple commands in the text, including those inside `$(...)`."""
    if UNKNOWN in text:
        raise Unreadable
    scanner = _Scanner(text)
    scanner.commands(is_nested=False)
    return [each for each in scanner.found if any(each)]


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0
        self._documents: list[tuple[str, bool]] = []  # the here-documents that begin at the next line: end, is quoted
        self.found: list[SimpleCommand] = []

    def _take(self, form: re.Pattern[str]) -> re.Match[str] | None:
        if found := form.match(self._text, self._at):
            self._at = found.end()
        return found

    def commands(self, is_nested: bool) -> None:
        """Reads to the end of the text or, if nested, to the `)` that closes the `$(`."""
        command, depth = SimpleCommand([], [], []), 0
        while self._at < len(self._text):
            if self._take(_BLANK):
                continue
            if redirection := self._take(_REDIRECTION):
                self._redirect(command, redirection[1])
            elif separator := self._take(_SEPARATOR):
                self.found.append(command)
                command = SimpleCommand([], [], [])
                depth += {"(": 1, ")": -1}.get(separator[0], 0)
                if depth < 0 and is_nested:
                    return
                if separator[0] == "\n":
                    self._skip_documents()
            else:
                command.words.append(self._word())
        if is_nested or depth or self._documents:
            raise Unreadable
        self.found.append(command)

    def _redirect(self, command: SimpleCommand, operator: str) -> None:
        if operator[1:2] == "&":  # one descriptor is joined to another
            return
        self._take(_BLANK)
        start, target = self._at, self._word()
        if operator in ("<<", "<<-"):
            self._documents.append((target, target != self._text[start : self._at]))
        elif operator != "<<<":
            (command.reads if operator == "<" else command.writes).append(target)

    def _skip_documents(self) -> None:
        for end, is_quoted in self._documents:
            found = self._take(re.compile(rf"(.*?)^\t*{re.escape(end)}(?:\n|\Z)", re.DOTALL | re.MULTILINE))
            if not found or (not is_quoted and re.search(r"`|\$[({\[]", found[1])):
                raise Unreadable
        self._documents.clear()

    def _word(self) -> str:
        start, parts, is_quoted = self._at, [], False
        while self._at < len(self._text) and (is_quoted or self._text[self._at] not in _ENDS_A_WORD):
            letter = self._text[self._at]
            if letter == '"':
                is_quoted, self._at = not is_quoted, self._at + 1
            elif letter == "'" and not is_quoted:
                parts.append(self._single_quoted())
            elif letter in "$`":
                parts.append(self._expansion())
            else:
                self._at += 1 + (letter == "\\")
                parts.append(self._text[self._at - 1 : self._at])
        if is_quoted or self._at == start:
            raise Unreadable
        return "".join(parts)

    def _single_quoted(self) -> str:
        start, end = self._at + 1, self._text.find("'", self._at + 1)
        if end < 0:
            raise Unreadable
        self._at = end + 1
        return self._text[start:end]

    def _expansion(self) -> str:
        opening = self._text[self._at : self._at + 3]
        if variable := self._take(_VARIABLE):
            return "~" if "HOME" in variable.groups() else UNKNOWN
        if opening.startswith("$(") and opening != "$((":
            self._at += 2
            self.commands(is_nested=True)
            return UNKNOWN
        if opening.startswith(("`", "$(", "${", "$[", "$'")):
            raise Unreadable
        self._at += 1
        return "$"
