"""How a ticket points back at its row of a split table, and how it merely hints at one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from tower_tui.model.ids import PLAN
from tower_tui.model.plan_view import Clue, ClueKind
from tower_tui.model.records import Record
from tower_tui.model.text_normalise import bare

_NUMBER = r"([0-9]{1,4})(?![0-9])"
_MENTION = re.compile(rf"[工拆][單单] {{0,3}}#?{_NUMBER}|第 ?{_NUMBER} ?[列張张]")
_POINTER = re.compile(rf"工[單单] {{0,3}}{_NUMBER} {{0,3}}(?::|/ {{0,3}}[0-9])")
_PLAN = re.compile(PLAN)
_QUOTE_LENGTH = 200


def mentions_a_row(text: str) -> bool:
    return not text.isascii() and _MENTION.search(bare(text)) is not None


def number_in_title(title: str) -> int | None:
    """The number that a row calls itself by, as in `工單 2：…`. It outlasts a renumbering."""
    own = _POINTER.match(bare(title))
    return int(own[1]) if own else None


def clues_by_row(plan: str, tickets: Iterable[Record]) -> dict[int, list[Clue]]:
    """Maps each row's number to one POINTS_BACK or HINT for each ticket that speaks of that row."""
    clues = defaultdict(list)
    for ticket in tickets:
        best: dict[int, Clue] = {}
        for number, kind, text in _references(plan, ticket):
            if number not in best or (kind is ClueKind.POINTS_BACK and best[number].kind is ClueKind.HINT):
                best[number] = Clue(kind, ticket.id, text[:_QUOTE_LENGTH])
        for number, clue in best.items():
            clues[number].append(clue)
    return clues


def _references(plan: str, ticket: Record) -> Iterator[tuple[int, ClueKind, str]]:
    is_member = ticket.plan == plan
    for texts, is_own in ((ticket.self_labels, True), (ticket.row_mentions, False)):
        for text in texts:
            plain = bare(text)
            for about, start, end in _stretches(plain):
                if about != plan and (about or not is_member):
                    continue
                for mention in _MENTION.finditer(plain, start, end):
                    # In other metadata, 工單 2/5 may describe another ticket, unless it follows the PLAN's ID at once.
                    of_itself = is_own or (about is not None and mention.start() - start <= 2)
                    binds = is_member and of_itself and _POINTER.match(plain, mention.start())
                    yield int(mention[1] or mention[2]), ClueKind.POINTS_BACK if binds else ClueKind.HINT, text


def _stretches(text: str) -> Iterator[tuple[str | None, int, int]]:
    """The parts of `text`, each with the PLAN that was named last before it."""
    about, start = None, 0
    for named in _PLAN.finditer(text):
        yield about, start, named.start()
        about, start = named[0], named.end()
    yield about, start, len(text)
