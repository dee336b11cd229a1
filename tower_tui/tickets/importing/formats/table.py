"""Reads tasks from Markdown tables, which may also give their dependencies and files."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from tower_tui.model.ids import PLAN, TICKET
from tower_tui.model.text_normalise import bare, says_nothing, traditional, without_remarks
from tower_tui.tickets.importing.fields import checked_agent
from tower_tui.tickets.importing.file_names import OUTSIDE
from tower_tui.tickets.importing.item_tasks import section_of, titles_above
from tower_tui.tickets.importing.outline import Outline
from tower_tui.tickets.importing.section_tasks import are_done
from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.importing.source_plan import LeftOut, SourcePlan, SourceTask, Tick
from tower_tui.tickets.importing.status_words import with_status
from tower_tui.tickets.importing.task_tables import Table, all_tables, folded, of_tasks, squeezed, status_ticks

_DONE = re.compile(r"\W*+(?:done|fixed|completed?|finished|yes|已?完成|是)\W*|\[?[xv✓✔✅☑]\ufe0f?\]?")
_OPEN = re.compile(r"\W*+(?:no|否|notstarted|todo)\W*")
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_ROW_WORD = re.compile(r"(?:^|(?<=[\s,、;+/&~–-]))(?:#|tasks?|rows?|steps?|after|and\b|工[單单]|任[務务])|[和與及]")


class _Row(NamedTuple):
    line: int
    cells: Mapping[str, str]  # by the keys of `Table.columns`
    extras: list[str]  # the other columns, as `header: cell`
    section: str
    under: tuple[str, ...]
    ticks: tuple[Tick, ...]


def read(outline: Outline) -> SourcePlan:
    source, every = outline.source, all_tables(outline)
    found = of_tasks(outline) or every
    read_lines = {line for table in found for line in table.lines}
    others = (table.lines[0].number + 1 for table in every if table.lines[0] not in read_lines)
    source.notes += [f"The table on line {line} lists no tasks, and is not read." for line in others]
    outline.note_passed_over("List items taken as background", [item for item in outline.items if not item.parent])
    rows = [row for table in found for row in _rows(table, outline)]
    source.check_count([row.line for row in rows])
    has_needs = any("needs" in row.cells for row in rows)
    labels = [bare(row.cells.get("label", "")) or str(place) for place, row in enumerate(rows, 1)]
    has_ids = len(set(labels)) == len(rows) and any("label" in row.cells for row in rows)
    keys = labels if has_ids else [str(place) for place in range(1, len(rows) + 1)]
    tasks = [replace(_task(row, key, source), follows_order=not has_needs) for row, key in zip(rows, keys, strict=True)]
    if has_needs:
        places = _places(rows, source)
        tasks = [
            _with_needs(task, _needs(row, place, places, source if task.runs else None), keys, source)
            for place, (task, row) in enumerate(zip(tasks, rows, strict=True), 1)
        ]
    background = outline.text_without(read_lines)
    return SourcePlan(tuple(tasks), background, outline.title, has_ids=has_ids)


def _with_needs(task: SourceTask, needs: tuple[int | str, ...], keys: list[str], source: Source) -> SourceTask:
    inside = tuple(keys[need - 1] for need in needs if isinstance(need, int))
    if task.key in inside:
        source.problem(task.line, "this task waits for itself; remove the dependency")
    return replace(task, needs=inside, outside_needs=tuple(need for need in needs if isinstance(need, str)))


def _rows(table: Table, outline: Outline) -> Iterator[_Row]:
    source, header, columns = outline.source, table.header, table.columns
    if "title" not in columns:
        remedy = "head one Task, Title, 任務 or 標題"
        source.problem(table.lines[0].number + 1, f"this table has no column of tasks; {remedy}")
        return
    under = titles_above(table.headings, outline)
    for line, row in table.rows.items():
        if any(row[len(header) :]):
            source.problem(line.number + 1, "more cells than the header has; write a | inside a cell as \\|")
        known = {key: table.cell(line, key) for key in columns}
        pairs = enumerate(zip(header, row, strict=False))
        extras = [f"{name}: {cell}" for n, (name, cell) in pairs if cell and n not in columns.values()]
        if "status" not in columns and are_done(table.headings):
            known["status"] = "done"
        ticks = status_ticks(line, columns["status"], outline) if "status" in columns else ()
        yield _Row(line.number + 1, known, extras, section_of(table.headings), under, ticks)


def _task(row: _Row, key: str, source: Source) -> SourceTask:
    title, status = row.cells["title"], squeezed(traditional(row.cells.get("status", "")))
    agent, model = (bare(row.cells.get(name, "")) for name in ("agent", "model"))
    task = SourceTask(
        key,
        title,
        row.line,
        _BREAK.sub("\n", "\n".join([row.cells.get("text", ""), *row.extras])).strip(),
        done=_DONE.fullmatch(status) is not None,
        section=row.section,
        under=row.under,
        files=_files(row, source),
        agent=None if says_nothing(agent) else checked_agent(agent.lower(), row.line, source),
        model=None if says_nothing(model) else model,
        ticks=row.ticks,
    )
    if not task.done and not _OPEN.fullmatch(status):
        task = with_status(task, row.cells.get("status", ""), source)
    return replace(task, left_out=LeftOut.CANCELLED) if re.fullmatch("~~.+~~", title) else task


def _files(row: _Row, source: Source) -> tuple[str, ...]:
    paths: list[str] = []
    for part in dict.fromkeys(re.split(r"[,，、;；`]", _BREAK.sub(",", row.cells.get("files", "")))):
        words = part.replace("\\", "/").split()
        apart = all(re.search(r"\.\w+$|[/*]$", word) for word in words)  # else it is one name with spaces
        paths += words if apart else [" ".join(words)]
    paths = [path.removeprefix("./") for path in paths if not says_nothing(path)]
    for path in paths:
        if OUTSIDE.search(path):
            source.problem(
                row.line, f"`{path[:80]}` is not inside the project; write it relative to the project's root"
            )
    return tuple(dict.fromkeys(paths))


def _places(rows: list[_Row], source: Source) -> dict[str, int]:
    """Gives the names that a dependency may use for each row: its label or place, and its title if that is unique."""
    titles = Counter(squeezed(row.cells["title"]) for row in rows)
    places = {title: n for n, row in enumerate(rows, 1) if titles[title := squeezed(row.cells["title"])] == 1}
    labels: dict[str, int] = {}
    for place, row in enumerate(rows, 1):
        label = _label(_ROW_WORD.sub("", folded(row.cells.get("label", "")))) or str(place)
        if labels.setdefault(label, place) != place:
            source.problem(row.line, f"line {rows[labels[label] - 1].line} is also number {label[:40]}; renumber one")
    return places | labels


def _label(text: str) -> str:
    label = squeezed(text).rstrip(".")
    return label.lstrip("0") or label[:1]


def _needs(row: _Row, place: int, places: Mapping[str, int], source: Source | None) -> tuple[int | str, ...]:
    """Reads a row's dependencies. With no `source` the row will not run, so words that name no row are let pass."""
    cell = folded(_BREAK.sub(",", row.cells.get("needs", "")))
    needs: list[int | str] = []
    for part in [cell] if squeezed(cell) in places else re.split("[,、;]", without_remarks(cell)):
        if squeezed(part) in places:
            needs.append(places[squeezed(part)])
        elif re.fullmatch(r"all(?: (?:of the )?(?:above|previous|prior))?(?: tasks)?", part.strip()):
            needs += range(1, place)
        elif not says_nothing(part):
            words = re.sub(r" ?[-~–] ?", "-", " ".join(_ROW_WORD.sub(" ", part).split()))
            named = [_named(word, places) for word in dict.fromkeys(re.findall(r"[^\s+/&]+", words))]
            is_remark = named and named[0] and not re.search("[0-9]", words.partition(" ")[2])  # `3 approved`
            if source and not (is_remark or (named and all(named))):
                source.problem(
                    row.line, f"the dependency `{part.strip()[:40]}` is no row of the table; give its number"
                )
                return ()
            needs += [need for some in named for need in some]
    return tuple(dict.fromkeys(needs))


def _named(word: str, places: Mapping[str, int]) -> list[int | str]:
    if _label(word) in places:
        return [places[_label(word)]]
    first, last = (places.get(_label(end), 0) for end in word.partition("-")[::2])
    if 0 < first <= last:
        return list(range(first, last + 1))
    return [word.upper()] if re.fullmatch(f"{TICKET}|{PLAN}", word.upper()) else []
