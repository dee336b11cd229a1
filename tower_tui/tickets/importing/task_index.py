"""A plan may keep its progress apart from the tasks' sections, in a checklist or a table that lists them again."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tower_tui.model.text_normalise import bare
from tower_tui.tickets.importing import task_tables
from tower_tui.tickets.importing.outline import Outline
from tower_tui.tickets.importing.source_plan import LeftOut, SourceTask, Tick
from tower_tui.tickets.importing.status_words import meaning
from tower_tui.tickets.markdown.lines import Line

_LEAD = re.compile(r"(?i)\W*(?P<word>(?:task|story|step|phase)[ #-]*)?(?P<key>[a-z]{0,5}-?[0-9][\w.-]*?)[.:)]*(?:\s|$)")


class _Entry(NamedTuple):
    done: bool
    left_out: LeftOut | None
    ticks: tuple[Tick, ...]


def with_listed_status(tasks: Sequence[SourceTask], sections: Sequence[Line], outline: Outline) -> list[SourceTask]:
    """`sections` are the tasks' headings."""
    index = index_of([task.key for task in tasks], sections, outline)
    if index is None:
        return list(tasks)
    return [
        replace(
            task,
            done=task.done or entry.done,
            left_out=task.left_out or entry.left_out,
            ticks=(*task.ticks, *entry.ticks),
        )
        for task in tasks
        for entry in [index[task.key.lower()]]
    ]


def index_of(keys: Sequence[str], sections: Sequence[Line], outline: Outline) -> dict[str, _Entry] | None:
    """A list of other things may use the same numbers, so an index must name every one of the keys."""
    wanted = {key.lower() for key in keys}
    if len(wanted) < 2:
        return None
    own = {line for heading in sections for line in (heading, *outline.section(heading))}
    lists = (*_checklists(own, _word(_LEAD.match(bare(sections[0].title))), outline), *_tables(own, outline))
    return next((each for each in lists if each.keys() >= wanted), None)


def _checklists(sections: Collection[Line], word: str, outline: Outline) -> Iterator[dict[str, _Entry]]:
    """Finds lists of boxes or ticked bullets that use the tasks' own `word`: `Phase 1` says nothing of `Task 1`."""
    leads = ((item, _LEAD.match(bare(item.text))) for item in outline.items if item.line not in sections)
    named = [
        (item, lead["key"].lower())
        for item, lead in leads
        if lead and (lead["word"] or lead["key"][0].isalpha()) and (not word or _word(lead) in ("", word))
    ]
    yield {key: _Entry(item.is_ticked, None, outline.ticks([item])) for item, key in named if item.box is not None}
    ticked = {key for item, key in named if item.box is None and item.text.startswith("✅")}
    yield {key: _Entry(key in ticked, None, ()) for _, key in named if ticked}


def _word(lead: re.Match[str] | None) -> str:
    return (lead["word"] or "").strip(" #-").lower() if lead else ""


def _tables(sections: Collection[Line], outline: Outline) -> Iterator[dict[str, _Entry]]:
    for table in (table for table in task_tables.all_tables(outline) if table.lines[0] not in sections):
        yield {
            lead["key"].lower(): _Entry(*(meaning(status) or (False, None)), ticks)
            for name, status, ticks in table.statuses(outline)
            if (lead := _LEAD.match(bare(name)))
        }
