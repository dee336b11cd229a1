"""The plain statements in a plan's section of dependencies, such as `T008 blocks T009, T010`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tower_tui.model.text_normalise import without_remarks
from tower_tui.tickets.importing.outline import Outline
from tower_tui.tickets.importing.source_plan import SourceTask
from tower_tui.tickets.markdown.lines import Line

_HEADING = re.compile(r"(?i)^(?!\W*phase ?[0-9]).*(?:dependenc|execution order|依[賴赖存]|相依)")
_ID = r"T[0-9]{3}[a-z]?"
_IDS = rf"{_ID}(?:(?:, ?|,? and | ?[-–+&/] ?){_ID})*+"
# The IDs must lead the clause, so that `not T1 before T2` and `only the docs of T1 before T2` say nothing.
_STATEMENT = re.compile(
    rf"(?:^\W*|[:;.] )({_IDS}) +(?:(?:must )?(?:be )?(?:(?:complete|done|finish|run|come)[sd]? )?)"
    rf"(?:(before|blocks?)|after|depends? on|requires?) +({_IDS})"
)


def with_noted_needs(tasks: Sequence[SourceTask], outline: Outline) -> list[SourceTask]:
    """Adds the dependencies that notes state. They only keep parallel neighbours apart: the file's order holds."""
    places = {task.key: place for place, task in enumerate(tasks)}
    needs: dict[int, set[int]] = defaultdict(set)
    for line in (line for line in about_dependencies(outline) if not line.fenced):
        for left, is_first, right in _STATEMENT.findall(" ".join(without_remarks(line.text[:1000]).split())):
            earlier, later = (_places(ids, places) for ids in ((left, right) if is_first else (right, left)))
            for place in later:
                needs[place].update(n for n in earlier if n < place and _are_neighbours(tasks[n], tasks[place]))
    return [
        replace(task, noted_needs=tuple(tasks[each].key for each in sorted(needs[place])))
        for place, task in enumerate(tasks)
    ]


def about_dependencies(outline: Outline) -> list[Line]:
    """Gives the lines of the sections that speak of dependencies."""
    headings = (line for line in outline.headings if _HEADING.search(line.title) and line != outline.title_line)
    return sorted({line for heading in headings for line in outline.section(heading)})


def _are_neighbours(one: SourceTask, other: SourceTask) -> bool:
    return one.parallel and other.parallel and one.section == other.section


def _places(ids: str, places: dict[str, int]) -> list[int]:
    spans = ((first, last or first) for first, last in re.findall(rf"({_ID})(?: ?[-–] ?({_ID}))?", ids))
    known = ((places[first], places[last]) for first, last in spans if first in places and last in places)
    return [place for first, last in known for place in range(first, last + 1)]
