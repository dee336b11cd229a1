"""Parts a record's YAML frontmatter from its body, and reads it with every scalar as a string."""

import re
from typing import NamedTuple

from tower_tui.errors import TowerError
from tower_tui.tickets.markdown.yaml_values import BadYaml, read_values
from tower_tui.wording.messages import about_tickets

Fields = dict[str, list[str]]

_OPENING = re.compile(r"\s*---(?=[^\S\r\n]*[\r\n])")
_CLOSING = re.compile(r"(?<=[\r\n])(?:---|\.\.\.)[^\S\r\n]*(?![^\r\n])")
# `key：value` and `key:value`, as people type them, are no mapping to YAML. Indented, the second may be part of a text.
_LOOSE_KEY = re.compile(r"([\r\n](?: *+[A-Za-z_-]++(?=：)|[A-Za-z_][\w-]*+))(?:：|:(?![ \r\n/]))[\xa0\u3000]*")
_WIDE_BLANKS_AT_END = re.compile(r"(?<![\xa0\u3000])[\xa0\u3000]++(?=[\r\n])")
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})


class BadFrontmatter(TowerError):
    pass


class Parts(NamedTuple):
    frontmatter: Fields  # by `Value.path`; a null has no values
    body: str


def split(text: str) -> Parts:
    opening = _OPENING.match(text)
    if not opening:
        return Parts({}, text)
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        raise BadFrontmatter(about_tickets.UNCLOSED_FRONTMATTER())
    # The opening stays, so that YAML's line numbers are the file's.
    source = _WIDE_BLANKS_AT_END.sub("", _LOOSE_KEY.sub(r"\1: ", text[: closing.start()]))
    try:
        values = read_values(source)
    except BadYaml as error:
        raise BadFrontmatter(about_tickets.BAD_FRONTMATTER(line=error.line, why=error.cause)) from error
    fields: Fields = {}
    for value in values:
        texts = fields.setdefault(value.path, [])
        if (written := (value.text or "").strip()) not in _NULLS:
            texts.append(written)
    return Parts(fields, text[closing.end() :])


def first(fields: Fields, key: str) -> str:
    return next(iter(fields.get(key, ())), "")
