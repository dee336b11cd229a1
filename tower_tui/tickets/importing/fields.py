"""The fields that a task may have in its text, such as `Depends on:` and `Files:`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tower_tui.model.agents import AGENTS
from tower_tui.model.text_normalise import narrow, traditional
from tower_tui.tickets.importing.file_names import listed_files
from tower_tui.tickets.importing.outline import indent_of, is_item
from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.importing.source_plan import SourceTask
from tower_tui.tickets.markdown.lines import Line

_NEEDS = (
    r"depends(?: on| upon)?|dependenc(?:y|ies)|deps|blocked by|prerequisites?|[依相][賴依]於?|依存|前置(?:任務|條件)?"
)
_FILES = (
    r"(?:(?:affected|target|new|modified|key|changed) )?(?:files?|file\(s\))(?:/\w+)?"
    r"(?: (?:to )?(?:create|modif[yi]|change|touch|edit|update|delete|affect|involved)[a-z/ ]{0,20})?(?: ?\(.*\))?"
    r"|(?:涉及|影響|相關|修改)?(?:檔案|文件)|ファイル|file ?path|location|ar[cq][hu]ivos?|fichiers?"
)
_LABEL = re.compile(r"[\s>#]*+(?:[-*+•]\s++)?[*_]{0,2}+([^\W\d_][\w ()/]{0,40}?)[*_]{0,2}\s*+(?::[*_]{0,2}\s*+|$)")
_NEEDS_IN_TITLE = re.compile(
    rf"[(\[]\s*(?:[^()\[\]]{{0,80}}?[,;] ?)?(?:{_NEEDS}|after(?= t))\s*:?([^()\[\]]+)[)\]]", re.I
)
_NEEDS_IN_PROSE = re.compile(
    r"(?i)(?:\b(?:depends(?: on)?|needs|requires|blocked by|depende de)|依[賴赖][於于]?):? ?"
    r"(T[0-9]\w*(?:(?:, ?|,? and | ?[-–+&/、] ?)T[0-9]\w*)*)"
)


class Field(NamedTuple):
    line: Line
    span: tuple[int, int]  # of the value in that line
    values: list[str]  # the rest of the line, and the list under it


def find(lines: Sequence[Line], label: str) -> Iterator[Field]:
    for place, line in enumerate(lines):
        found = None if line.fenced else _LABEL.match(traditional(narrow(line.text)))
        if found and re.fullmatch(label, found[1].strip(), re.IGNORECASE):
            value = line.text[found.end() :].rstrip()
            later = lines[place + 1 : place + 200]
            is_remark = value.startswith("(") or value.endswith(":")  # and the list is still to come
            values = [value, *_carried_on(value, later)] if value else []
            values += _listed_under(line, later) if is_remark or not value else []
            yield Field(line, (found.end(), found.end() + len(value)), values)


def stated_needs(title: str, lines: Sequence[Line]) -> str | None:
    """Gives what the task says that it depends on, in its own words, or None if it does not say."""
    said = [found[1] for found in _NEEDS_IN_TITLE.finditer(traditional(narrow(title)))]
    said = said or _NEEDS_IN_PROSE.findall(title)
    said += [value for field in find(lines, _NEEDS) for value in field.values]
    return "\n".join(said) if said else None


def with_fields(task: SourceTask, lines: Sequence[Line]) -> SourceTask:
    """Adds the files, agent and model that `lines` give. Other tools' plans name agents that are not ours to start."""
    files = (path for field in find(lines, _FILES) for value in field.values for path in listed_files(value))
    agent = _word(lines, "agent").lower()
    model = _word(lines, "model")  # in most plans it is a data model
    is_ours = agent in AGENTS or re.match(r"(?i)claude-|gpt-|o[0-9]|(?:opus|sonnet|haiku)\b", model)
    return replace(
        task,
        files=tuple(dict.fromkeys([*task.files, *files])),
        agent=agent if agent in AGENTS else None,
        model=model if is_ours and model else None,
    )


def checked_agent(name: str, line: int, source: Source) -> str | None:
    if name and name not in AGENTS:
        source.problem(line, f"the agent `{name[:40]}` is unknown; write {' or '.join(AGENTS)}, or leave it empty")
    return name or None


def _word(lines: Sequence[Line], label: str) -> str:
    values = (value.strip("`* ") for field in find(lines, label) for value in field.values[:1])
    return next((value for value in values if re.fullmatch(r"[\w.:/\[\]-]+", value)), "")


def _carried_on(value: str, later: Sequence[Line]) -> Iterator[str]:
    for line in later:
        if not value.endswith((",", " and")) or is_item(line):
            return
        yield (value := line.text.strip())


def _listed_under(label: Line, later: Sequence[Line]) -> list[str]:
    values: list[str] = []
    for line in later:
        if not line.text.strip():
            if values:
                break
            continue
        if values and not is_item(line) and not line.fenced and indent_of(line.text) > indent_of(label.text):
            values[-1] += f" {line.text.strip()}"
            continue
        is_sibling = is_item(label) and indent_of(line.text) <= indent_of(label.text)
        if not is_item(line) or is_sibling or re.match(r"\W*\[[ xX]\]", line.text):
            break
        values.append(re.sub(r"^\s*(?:[-*+•]|\d+[.)])\s*", "", line.text))
    return values
