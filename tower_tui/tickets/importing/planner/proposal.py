"""What the planner hands in, and whether a file is still the one that it read."""

import json
import re
from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from tower_tui.errors import TowerError
from tower_tui.tickets.importing.json_places import listed, text_of
from tower_tui.tickets.importing.status_words import ANY_STATUS
from tower_tui.tickets.markdown.escaping import one_line
from tower_tui.tickets.markdown.lines import split_lines

_WHAT_A_TICK_CHANGES = re.compile(rf"\[.?\]|\b(?:{ANY_STATUS}|for dev|true|false)\b")


class BadProposal(TowerError):
    """A proposal that cannot be used. The message also goes to the planner, which gets one chance to mend it."""


class ProposedTicket(NamedTuple):
    name: str
    title: str
    tasks: list[str]
    after: list[str]  # other tickets' names, and tasks that are a person's
    files: list[str]


class Proposal(NamedTuple):
    """A task is named by its key in the plain reading, as `T001..T004`, or by its lines, as `L12` or `L12-30`."""

    tickets: list[ProposedTicket]
    done: list[str]
    for_person: list[str]
    set_aside: list[str]
    not_tasks: list[str]
    questions: list[str]

    @classmethod
    def of(cls, given: Any) -> "Proposal":
        if not isinstance(given, dict) or not all(isinstance(each, dict) for each in listed(given.get("tickets"))):
            raise BadProposal('"tickets" must be a list of objects')
        tickets = [
            ProposedTicket(
                text_of(each.get("name")) or str(place),
                one_line(text_of(each.get("title"))),
                *(_texts(each.get(name)) for name in ("tasks", "after", "files")),
            )
            for place, each in enumerate(listed(given.get("tickets")), 1)
        ]
        return cls(tickets, *(_texts(given.get(name)) for name in cls._fields[1:]))

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"tickets": [each._asdict() for each in self.tickets]}


def proposal_in(answer: str) -> Proposal:
    """Takes the last object that has `tickets`, whatever an agent says around it."""
    found = [each for each in _objects(answer) if "tickets" in each]
    if not found:
        raise BadProposal('no valid JSON object with "tickets" was handed in')
    return Proposal.of(found[-1])


def _objects(text: str) -> Iterator[dict[str, Any]]:
    decoder, end = json.JSONDecoder(strict=False), 0
    for start in (found.start() for found in re.finditer(r'\{\s*"', text)):
        if start >= end:
            try:
                value, end = decoder.raw_decode(text, start)
            except (ValueError, RecursionError):
                continue
            yield value


def _texts(value: object) -> list[str]:
    return [text for each in listed(value) if (text := one_line(text_of(each)))]


def fingerprint(path: Path, texts: Mapping[Path, str]) -> str:
    """Changes with the words of any line of the plan, but not with a tick, a status, or the kind of line ends."""
    text = "\n".join(texts[each] for each in sorted(texts) if each == path or path in each.parents)
    lines = (re.sub(r"[\s_-]+", " ", line.lower()) for line in split_lines(text.rstrip()))
    words = (re.sub(r"\W+", "", _WHAT_A_TICK_CHANGES.sub("", line)) for line in lines)
    return sha256("\n".join(words).encode(errors="replace")).hexdigest()[:16]
