"""Settling on the command line how a plan's file is read: a choice among its readings, and the planner."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import redirect_stdout
from itertools import zip_longest
from pathlib import Path
from shutil import get_terminal_size

from rich.cells import set_cell_size

from tower_tui.cli.text import say
from tower_tui.engine import settings
from tower_tui.engine.plan_choices import Revision
from tower_tui.engine.plan_files import choosing
from tower_tui.model.records import TicketLanguage
from tower_tui.tickets.importing.link import Link
from tower_tui.tickets.importing.readings import Reading, UnclearPlan
from tower_tui.tickets.markdown.escaping import one_line
from tower_tui.wording import Language
from tower_tui.wording.messages import about_plans as words

_SHOWN = 8  # tasks of each reading
_GAP = " │ "


def settled(root: Path, link: Link, arguments: Namespace, spoken: TicketLanguage) -> Link:
    """Gives the link with its reading settled. With nobody at the terminal, reading an unclear file will fail."""
    language = Language(spoken.value)
    has_dialog = "targets" in arguments and not arguments.flags.get("detach")  # where open questions are answered
    if arguments.planner and arguments.group not in (None, "auto"):
        arguments.usage_error("--planner chooses which tasks share a ticket; leave out --group")
    can_ask = sys.stdin.isatty() and sys.stderr.isatty() and not arguments.flags.get("headless")
    with redirect_stdout(sys.stderr):  # standard output may be JSON
        if can_ask and not arguments.planner:
            try:
                link.read(root)
            except UnclearPlan as unclear:
                if chosen := _chosen(Path(link.source).name, unclear, language):
                    return link._replace(format=chosen)
                return _planned(root, link, arguments, language, asks=not has_dialog)
        return _planned(root, link, arguments, language, can_ask and not has_dialog) if arguments.planner else link


def _planned(root: Path, link: Link, arguments: Namespace, language: Language, asks: bool) -> Link:
    given = settings.load(root, arguments.flags)
    if choosing.needs_planner(root, link):
        say(language.say(words.PLANNER_READS))
        link = choosing.with_planner(root, link, given)
    answers = {}
    for question, answer in link.read(root).questions:
        if asks and not answer:
            say(language.say(words.LEFT_OPEN, question=question))
            answers[question] = _typed(language.say(words.YOUR_ANSWER))
    link = choosing.revised(root, link, Revision(answers=answers), given)
    for note in choosing.planner_notes(root, link, link.read(root)):
        say(language.explain(note))
    return link


def _chosen(name: str, unclear: UnclearPlan, language: Language) -> str | None:
    """Gives the format of the reading that the operator takes, or None for the planner."""
    say(language.say(words.CHOOSE_A_READING, name=name) + "\n")
    say("\n".join(side_by_side(unclear.readings, language, get_terminal_size().columns - 1)) + "\n")
    formats = {str(number): each.format for number, each in enumerate(unclear.readings, 1)}
    while typed := _typed(language.say(words.WHICH_READING)).lower():
        if typed in formats or typed == "p":
            return formats.get(typed)
    raise unclear


def side_by_side(readings: Sequence[Reading], language: Language, width: int) -> list[str]:
    each_width = (width - len(_GAP) * (len(readings) - 1)) // len(readings)
    columns = [
        [
            language.say(words.READINGS[each.format], number=number, count=len(each.tasks)),
            "─" * each_width,
            *(part for line, title in each.tasks[:_SHOWN] for part in _task_lines(line.number + 1, title, each_width)),
            *["…"] * (len(each.tasks) > _SHOWN),
        ]
        for number, each in enumerate(readings, 1)
    ]
    rows = zip_longest(*columns, fillvalue="")
    return [_GAP.join(set_cell_size(text, each_width) for text in row).rstrip() for row in rows]


def _task_lines(line_number: int, title: str, width: int) -> list[str]:
    """The line's number has a letter before it, so that it is not taken for one of the choices."""
    from rich.console import Console
    from rich.text import Text

    lead = f"L{line_number}".ljust(len("L999 "))
    room = max(width - len(lead), 2)
    first, *rest = (part.plain for part in Text(one_line(title)).wrap(Console(), room))
    second = Text(" ".join(part.strip() for part in rest))
    second.truncate(room, overflow="ellipsis")
    return [lead + first, " " * len(lead) + second.plain] if rest else [lead + first]


def _typed(prompt: str) -> str:
    print(prompt, end="", flush=True)
    return sys.stdin.readline().strip()
