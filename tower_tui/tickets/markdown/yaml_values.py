"""Reads YAML as a flat list of values, for frontmatter and settings alike.

It goes by the parser's events: those have line numbers, expand nothing, and leave `on` and `0123` as they are written.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from tower_tui.wording.messages import about_tickets

_DEEPEST = 20
_LONGEST_KEY = 80


class BadYaml(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line, self.cause = line, cause


class Value(NamedTuple):
    path: str  # the keys that lead to it, each `canonical`, joined by dots
    key: str  # the last of them as it is written; empty for an item of a list
    line: int  # from 1
    text: str | None  # None for a list or a mapping, whose own values follow


def canonical(key: str) -> str:
    return key[:_LONGEST_KEY].lower().replace("-", "_")


def read_values(source: str) -> list[Value]:
    found: list[Value] = []
    events = yaml.parse(source, Loader=yaml.CBaseLoader)
    try:
        for event in events:
            if isinstance(event, yaml.MappingStartEvent):
                _collect(event, events, "", "", found, 0)
            elif isinstance(event, yaml.NodeEvent) and getattr(event, "value", None) != "":
                raise BadYaml(_line(event), about_tickets.NO_MAPPING())
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "simple key" in (error.context or "") else error.problem_mark
        raise BadYaml(mark.line + 1 if mark else 1, f"bad YAML ({error.problem})") from error
    except yaml.YAMLError as error:
        raise BadYaml(1, about_tickets.CONTROL_CHARACTER()) from error
    return found


def _collect(event: Any, events: Iterator[Any], path: str, key: str, found: list[Value], depth: int) -> None:
    """Adds to `found` the node that starts with `event`, and all that it holds."""
    found.append(Value(path, key, _line(event), getattr(event, "value", None)))
    if isinstance(event, yaml.ScalarEvent):
        return
    if isinstance(event, yaml.AliasEvent):
        raise BadYaml(_line(event), about_tickets.NO_ALIASES())
    if depth > _DEEPEST:
        raise BadYaml(_line(event), about_tickets.TOO_DEEP(most=_DEEPEST))
    while not isinstance(child := next(events), yaml.CollectionEndEvent):
        if isinstance(event, yaml.SequenceStartEvent):
            _collect(child, events, path, "", found, depth + 1)
            continue
        if not isinstance(child, yaml.ScalarEvent):
            _collect(child, events, "", "", [], depth + 1)  # a key that is no word, as in a template's `{{date}}`
        name = getattr(child, "value", "?")
        _collect(next(events), events, f"{path}.{canonical(name)}".removeprefix("."), name, found, depth + 1)


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1
