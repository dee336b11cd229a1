"""Reads a record's YAML frontmatter, with every scalar as a string."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from tower_tui.errors import TowerError

Fields = dict[str, list[str]]

_MAX_DEPTH = 20
_OPENING = re.compile(r"\s*---[ \t]*(?=[\r\n])")
_CLOSING = re.compile(r"(?<=[\r\n])(?:---|\.\.\.)[ \t]*(?![^\r\n])")
_WIDE_COLON = re.compile(r"(?<=[\r\n])( *[A-Za-z_]+)：")
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})


class BadFrontmatter(TowerError):
    pass


class Parts(NamedTuple):
    frontmatter: Fields  # keys in lower case, nested ones joined by dots; a null has no values
    body: str


def split(text: str) -> Parts:
    opening = _OPENING.match(text)
    if not opening:
        return Parts({}, text)
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        raise BadFrontmatter("has frontmatter that is never closed; end it with a line of ---")
    # The opening stays, so that YAML's line numbers are the file's.
    source = _WIDE_COLON.sub(r"\1: ", text[: closing.start()])
    return Parts(_load(source), text[closing.end() :])


def _load(source: str) -> Fields:
    import yaml

    fields: Fields = {}
    events = yaml.parse(source, Loader=yaml.CBaseLoader)
    try:
        for event in events:
            if isinstance(event, yaml.MappingStartEvent):
                _collect(event, events, "", fields, 0)
            elif isinstance(event, yaml.NodeEvent) and getattr(event, "value", None) != "":
                raise BadFrontmatter("has frontmatter that is not made of `key: value` lines")
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "simple key" in (error.context or "") else error.problem_mark
        line = f" at line {mark.line + 1}" if mark else ""
        raise BadFrontmatter(f"has frontmatter that is not valid YAML{line} ({error.problem})") from error
    except yaml.YAMLError as error:
        raise BadFrontmatter("has a control character in its frontmatter; remove it") from error
    return fields


def _collect(event: Any, events: Iterator[Any], key: str, fields: Fields, depth: int) -> None:
    """Adds to `fields` the scalars of the node that starts with `event`. Nothing is built, so nothing can expand."""
    import yaml

    if isinstance(event, yaml.ScalarEvent):
        values = fields.setdefault(key, [])
        if event.value.strip() not in _NULLS:
            values.append(event.value.strip())
    elif isinstance(event, yaml.AliasEvent):
        raise BadFrontmatter("uses a YAML alias, and aliases are refused; write the value out, or quote it")
    elif depth > _MAX_DEPTH:
        raise BadFrontmatter(f"has frontmatter that is nested deeper than the limit of {_MAX_DEPTH}")
    else:
        fields.setdefault(key, [])
        while not isinstance(child := next(events), yaml.CollectionEndEvent):
            child_key = key
            if isinstance(event, yaml.MappingStartEvent):
                name: Fields = {}
                _collect(child, events, "", name, depth + 1)
                child_key = f"{key}.{''.join(name[''])[:80].lower()}".removeprefix(".")
                child = next(events)
            _collect(child, events, child_key, fields, depth + 1)
