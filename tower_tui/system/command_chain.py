"""Commands joined as people type them, `A && B` and `VAR=x A`, read with no shell."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from tower_tui.errors import TowerError
from tower_tui.system.command_line import join_command, split_command, split_words

AND = "&&"
CHANGE_FOLDER = "cd"

_QUOTED_OR_AND = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|&&""")
_BACKSLASH = re.compile(r"\\[;&|<>]?")
_ASSIGNMENT = re.compile(r"[A-Za-z_][A-Za-z0-9_]*=")
_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)\}")
_NEEDS_A_SHELL = re.compile(r"\|\|?|;|&|[12&]?>>?|<|2>&1|[12]?>/dev/null")
_ACTIVATE = re.compile(r"(.*?)[/\\]?(?:bin|Scripts)[/\\]activate(?:\.\w+)?", re.IGNORECASE)


class Step(NamedTuple):
    """One command of a chain. A step with no words sets its variables for all the later ones."""

    words: tuple[str, ...]
    variables: Mapping[str, str]

    @property
    def activates(self) -> str | None:
        """The virtual environment that this step turns on, as `source .venv/bin/activate` does."""
        script = self.words[1:] if self.words[:1] in (("source",), (".",)) else self.words
        found = _ACTIVATE.fullmatch(script[0]) if len(script) == 1 else None
        return (found[1] or ".") if found else None

    @property
    def program(self) -> str | None:
        """The program that this step starts. There is none if it only sets the scene for later steps."""
        only_sets_the_scene = not self.words or self.words[0] == CHANGE_FOLDER or self.activates
        return None if only_sets_the_scene else self.words[0]


def split_chain(text: str) -> list[str]:
    """Splits a typed command into words, of which each `&&` is one. Raises TowerError if it needs a shell."""
    spaced = _QUOTED_OR_AND.sub(lambda found: f" {AND} " if found[0] == AND else found[0], text)
    words = split_command(spaced)
    unquoted = _unquoted_words(text)
    if joint := next((word for word in unquoted if _NEEDS_A_SHELL.fullmatch(word) or word.endswith(";")), None):
        joint = ";" if joint.endswith(";") else joint
        raise TowerError(f"It runs without a shell, so it cannot hold `{joint}`. Join steps with && or use a script.")
    steps = steps_of(words)
    if len(steps) != words.count(AND) + 1 or not steps[-1].program:
        raise TowerError(f"`{text}` lacks a program to run. Put one at the end, and one on each side of &&.")
    return words


def _unquoted_words(text: str) -> list[str]:
    """Splits the command with `_` in place of all that is quoted or escaped, such as the `\\;` of `find -exec`."""
    masked = _QUOTED_OR_AND.sub(lambda found: " " if found[0] == AND else "_", text)
    return split_words(_BACKSLASH.sub("_", masked))


def steps_of(words: Sequence[str]) -> list[Step]:
    steps = []
    for is_joint, group in groupby(words, key=AND.__eq__):
        if not is_joint:
            typed = tuple(group)
            typed = typed[1:] if typed[0] == "export" else typed
            assignments = tuple(takewhile(_ASSIGNMENT.match, typed))
            variables = {name: value for name, _, value in (each.partition("=") for each in assignments)}
            steps.append(Step(typed[len(assignments) :], variables))
    return steps


def join_chain(words: Sequence[str]) -> str:
    """The chain as a person would type it."""
    return " ".join(AND if word == AND else _joined(word) for word in words)


def _joined(word: str) -> str:
    name = found[0] if (found := _ASSIGNMENT.match(word)) else ""
    return word if name and _VARIABLE.search(word) else name + join_command([word.removeprefix(name)])


def expand(value: str, environment: Mapping[str, str]) -> str:
    """Fills in `$NAME` in the value of an assignment, as in `PORT=$TOWER_PORT`."""
    return _VARIABLE.sub(lambda found: environment.get(found[1] or found[2], ""), value)
