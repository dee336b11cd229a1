"""Reads tasks from Markdown tables, which may also give their dependencies and files."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import dropwhile
from typing import NamedTuple

from tower_tui.model.dependency_cell import MAX_ROWS
from tower_tui.model.ids import PLAN, TICKET
from tower_tui.model.text_normalise import bare, says_nothing, traditional, without_remarks
from tower_tui.tickets.importing.fields import checked_agent
from tower_tui.tickets.importing.file_names import OUTSIDE
from tower_tui.tickets.importing.item_tasks import section_of
from tower_tui.tickets.importing.outline import Outline
from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.importing.source_plan import LeftOut, SourcePlan, SourceTask, Tick
from tower_tui.tickets.importing.status_words import with_status
from tower_tui.tickets.markdown.lines import Line
from tower_tui.tickets.markdown.tables import cells, is_empty, is_framed, is_ruler, tables

_COLUMNS = {
    "label": r"#|no\.?|n|id|num(?:ber)?|step|[編序]號|項次|步驟",
    "title": r"(?:tasks?|tickets?)(?:name|title)?|title|name|summary|item|todo|what"
    r"|標題|(?:任務|工單|工作)(?:名稱|主題|項目)?|名稱|項目|事項",
    "text": r"description|details?|instructions?|說明|描述|內容|指令|指示",
    "needs": r"deps?|depends?(?:on|upon)?|dependenc(?:y|ies)|needs|requires|after|blockedby|prerequisites?"
    r"|[依相][賴依](?:於|關係)?|前置(?:條件|任務|工單)?",
    "files": r"(?:affect(?:s|ed))?(?:files?|paths?)|(?:影響|相關|修改)?(?:檔案|文件)|路徑|影響範圍",
    "status": r"status|state|done\??|狀態|完成",
    "agent": r"agent|代理",
    "model": r"model|模型",
}
_DONE = re.compile(r"\W*+(?:done|fixed|completed?|finished|yes|已?完成|是)\W*|\[?[xv✓✔✅☑]\ufe0f?\]?")
_OPEN = re.compile(r"\W*+(?:pending|todo|open|new|no|notstarted|待[辦處]理?|未(?:完成|開始)|否)?\W*")
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_ROW_WORD = re.compile(r"(?:^|(?<=[\s,、;+/&~–-]))(?:#|tasks?|rows?|steps?|after|and\b|工[單单]|任[務务])|[和與及]")


class _Row(NamedTuple):
    line: int
    cells: Mapping[str, str]  # by the keys of `_COLUMNS`
    extras: list[str]  # the other columns, as `header: cell`
    section: str
    ticks: tuple[Tick, ...]


def read(outline: Outline) -> SourcePlan:
    source, found = outline.source, all_tables(outline)
    if any(map(has_tasks, found)):
        others = (table[0].number + 1 for table in found if not has_tasks(table))
        source.notes += [f"The table on line {line} has no column of tasks, and is not read." for line in others]
        found = list(filter(has_tasks, found))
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
            _with_needs(task, _needs(row, places, source), keys, source) for task, row in zip(tasks, rows, strict=True)
        ]
    background = outline.text_without({line for table in found for line in table})
    return SourcePlan(tuple(tasks), background, outline.title, has_ids=has_ids)


def all_tables(outline: Outline) -> list[list[Line]]:
    """The rows of each table. An indented table below the first list item is an item's text."""
    first_item = outline.items[0].line.number if outline.items else None
    found: list[list[Line]] = []
    for run in tables(outline.lines):
        # With neither outer bars nor a ruler, a line is prose that happens to hold a bar.
        rows = run if any(map(is_ruler, run[1:2])) else list(dropwhile(lambda line: not is_framed(line), run))
        if rows and not (
            rows[0].text.startswith(("  ", "\t")) and first_item is not None and rows[0].number > first_item
        ):
            found.append(rows)
    return found


def has_tasks(table: list[Line]) -> bool:
    return any("title" in _columns(cells(header.text)) for header in _filled(table)[:1])


def statuses(table: list[Line], outline: Outline) -> Iterator[tuple[str, str, tuple[Tick, ...]]]:
    """Each row's name, status and tick, if the table has a column of statuses."""
    for header in _filled(table)[:1]:
        columns = _columns(cells(header.text))
        name, status = columns.get("label", columns.get("title", 0)), columns.get("status")
        for line in _filled(table)[1:]:
            if status is not None and max(name, status) < len(row := cells(line.text)):
                yield row[name], row[status], _ticks(line, status, outline)


def _with_needs(task: SourceTask, needs: tuple[int | str, ...], keys: list[str], source: Source) -> SourceTask:
    inside = tuple(keys[need - 1] for need in needs if isinstance(need, int))
    if task.key in inside:
        source.problem(task.line, "this task waits for itself; remove the dependency")
    return replace(task, needs=inside, outside_needs=tuple(need for need in needs if isinstance(need, str)))


def _folded(text: str) -> str:
    return bare(text).lower()


def _key(text: str) -> str:
    return re.sub(r"[\s_]", "", _folded(text))


def _columns(header: list[str]) -> dict[str, int]:
    names = [_key(traditional(without_remarks(cell))).replace("-", "") for cell in header]
    found = {key: [n for n, name in enumerate(names) if re.fullmatch(form, name)] for key, form in _COLUMNS.items()}
    # In `| 工單 | 標題 |` the first numbers the rows; in `| # | Description |` the description is the title.
    if len(found["title"]) > 1 and not found["label"] and names[0] in ("工單", "ticket", "task", "item"):
        found["label"].append(found["title"].pop(0))
    if not found["title"]:
        found["title"], found["text"] = found["text"][:1], found["text"][1:]
    return {key: places[0] for key, places in found.items() if places}


def _filled(table: list[Line]) -> list[Line]:
    filled = [line for line in table if not is_empty(line.text)][: MAX_ROWS + 3]
    while len(filled) > 1 and sum(map(bool, cells(filled[0].text))) == 1 < len(cells(filled[1].text)):
        del filled[0]  # a title above the header
    return filled


def _rows(table: list[Line], outline: Outline) -> Iterator[_Row]:
    source, filled = outline.source, _filled(table)
    section = section_of([line for line in outline.headings if line.number < table[0].number])
    header = cells(filled[0].text) if filled else []
    columns = _columns(header)
    if "title" not in columns:
        source.problem(table[0].number + 1, "this table has no column of tasks; head one Task, Title, 任務 or 標題")
        return
    for line in filled[1:]:
        row = cells(line.text)
        if any(row[len(header) :]):
            source.problem(line.number + 1, "more cells than the header has; write a | inside a cell as \\|")
        known = {key: "".join(row[n : n + 1]) for key, n in columns.items()}
        pairs = enumerate(zip(header, row, strict=False))
        extras = [f"{name}: {cell}" for n, (name, cell) in pairs if cell and n not in columns.values()]
        if row != header:
            ticks = _ticks(line, columns["status"], outline) if "status" in columns else ()
            yield _Row(line.number + 1, known, extras, section, ticks)


def _ticks(line: Line, column: int, outline: Outline) -> tuple[Tick, ...]:
    bars = [bar.start() for bar in re.finditer(r"(?<!\\)[|｜]", line.text)]
    edges = bars if line.text.lstrip()[0] in "|｜" else [-1, *bars]
    spans = list(zip(edges, [*edges[1:], len(line.text)], strict=True))
    if column >= len(spans):
        return ()
    start, stop = spans[column][0] + 1, spans[column][1]
    written = line.text[start:stop].strip()
    start = line.text.index(written, start) if written else min(start + 1, stop)
    texts = ("[x]", "[ ]") if written.lower() in ("[ ]", "[x]") else ("done", "todo")
    return (outline.edit(line, (start, start + len(written)), *texts),)


def _task(row: _Row, key: str, source: Source) -> SourceTask:
    title, status = row.cells["title"], _key(traditional(row.cells.get("status", "")))
    agent, model = (bare(row.cells.get(name, "")) for name in ("agent", "model"))
    task = SourceTask(
        key,
        title,
        row.line,
        _BREAK.sub("\n", "\n".join([row.cells.get("text", ""), *row.extras])).strip(),
        done=_DONE.fullmatch(status) is not None,
        section=row.section,
        files=_files(row, source),
        agent=None if says_nothing(agent) else checked_agent(agent.lower(), row.line, source),
        model=None if says_nothing(model) else model,
        ticks=row.ticks,
    )
    if not task.done and not _OPEN.fullmatch(status):
        task = with_status(task, row.cells["status"], source)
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
    """What a dependency may call each row: its label or else its place, and its title if no other row has it."""
    titles = Counter(_key(row.cells["title"]) for row in rows)
    places = {title: n for n, row in enumerate(rows, 1) if titles[title := _key(row.cells["title"])] == 1}
    labels: dict[str, int] = {}
    for place, row in enumerate(rows, 1):
        label = _label(_ROW_WORD.sub("", _folded(row.cells.get("label", "")))) or str(place)
        if labels.setdefault(label, place) != place:
            source.problem(row.line, f"line {rows[labels[label] - 1].line} is also number {label[:40]}; renumber one")
    return places | labels


def _label(text: str) -> str:
    label = _key(text).rstrip(".")
    return label.lstrip("0") or label[:1]


def _needs(row: _Row, places: Mapping[str, int], source: Source) -> tuple[int | str, ...]:
    cell = _folded(_BREAK.sub(",", row.cells.get("needs", "")))
    needs: list[int | str] = []
    for part in [cell] if _key(cell) in places else re.split("[,、;]", without_remarks(cell)):
        if _key(part) in places:
            needs.append(places[_key(part)])
        elif not says_nothing(part):
            words = re.sub(r" ?[-~–] ?", "-", " ".join(_ROW_WORD.sub(" ", part).split()))
            named = [_named(word, places) for word in dict.fromkeys(re.findall(r"[^\s+/&]+", words))]
            if not named or not all(named):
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
