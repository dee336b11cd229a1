"""A plan's tables: what their columns hold, and which of them list its tasks."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cached_property
from itertools import dropwhile

from tower_tui.model.dependency_cell import MAX_ROWS
from tower_tui.model.frozen import frozen
from tower_tui.model.text_normalise import bare, traditional, without_remarks
from tower_tui.tickets.importing.outline import Outline
from tower_tui.tickets.importing.section_kinds import is_log
from tower_tui.tickets.importing.source_plan import Tick
from tower_tui.tickets.markdown.lines import Line
from tower_tui.tickets.markdown.tables import cells, is_empty, is_framed, is_ruler, tables

_COLUMNS = {
    "label": r"#|no\.?|n|(?:task)?id|num(?:ber)?|step|[編序]號|項次|步驟",
    "title": r"(?:sub)?(?:tasks?|tickets?)(?:name|title|description)?|title|name|summary|item|todo|what"
    r"|標題|(?:任務|工單|工作)(?:名稱|主題|項目)?|名稱|項目|事項",
    "text": r"description|details?|instructions?|說明|描述|內容|指令|指示",
    "needs": r"deps?|depends?(?:on|upon)?|dependenc(?:y|ies)|needs|requires|after|blockedby|prerequisites?"
    r"|[依相][賴依](?:於|關係)?|前置(?:條件|任務|工單)?",
    "files": r"(?:affect(?:s|ed))?(?:files?|paths?)|(?:影響|相關|修改)?(?:檔案|文件)|路徑|影響範圍",
    "status": r"status|state|done\??|狀態|完成",
    "agent": r"agent|代理",
    "model": r"model|模型",
}
_TASKS = re.compile(r"(?:sub)?(?:tasks?|tickets?)(?:name|title|description)?|todo|(?:任務|工單)(?:名稱|主題|項目)?")
_OTHER_WORK = re.compile(r"phase|milestone|feature|story|slice|work(?:item)?|action|deliverable|change")
_ID = re.compile(r"[A-Za-z]{1,8}-?[0-9][\w.-]{0,8}")


@frozen
class Table:
    lines: tuple[Line, ...]
    headings: tuple[Line, ...]  # that it stands under, outermost first

    @cached_property
    def _filled(self) -> list[Line]:
        filled = [line for line in self.lines if not is_empty(line.text)][: MAX_ROWS + 3]
        while len(filled) > 1 and sum(map(bool, cells(filled[0].text))) == 1 < len(cells(filled[1].text)):
            del filled[0]  # a title above the header
        return filled

    @cached_property
    def header(self) -> list[str]:
        return cells(self._filled[0].text) if self._filled else []

    @cached_property
    def rows(self) -> dict[Line, list[str]]:
        return {line: row for line in self._filled[1:] if (row := cells(line.text)) != self.header}

    @cached_property
    def _names(self) -> list[str]:
        return [squeezed(traditional(without_remarks(cell))).replace("-", "") for cell in self.header]

    @cached_property
    def columns(self) -> dict[str, int]:
        """Gives the place of each column, by the keys of `_COLUMNS`."""
        names = self._names
        found = {key: [n for n, name in enumerate(names) if re.fullmatch(form, name)] for key, form in _COLUMNS.items()}
        # In `| 工單 | 標題 |` the first numbers the rows; in `| # | Description |` the description is the title.
        if len(found["title"]) > 1 and not found["label"] and names[0] in ("工單", "ticket", "task", "item"):
            found["label"].append(found["title"].pop(0))
        if not found["label"] and self._starts_with_ids and (found["text"] or found["title"] != [0]):
            found["label"], found["title"] = [0], [n for n in found["title"] if n]
        if not found["title"] and found["label"] and (found["status"] or found["needs"]):
            found["title"] = [n for n, name in enumerate(names) if _OTHER_WORK.fullmatch(name)][-1:]
        if not found["title"]:
            found["title"], found["text"] = found["text"][:1], found["text"][1:]
        return {key: places[0] for key, places in found.items() if places}

    @property
    def _starts_with_ids(self) -> bool:
        firsts = [bare("".join(row[:1])) for row in self.rows.values()]
        return len(set(firsts)) == len(firsts) > 1 and all(map(_ID.fullmatch, firsts))

    @property
    def names_tasks(self) -> bool:
        """A column Name or Description may as well list anything else."""
        return any(map(_TASKS.fullmatch, self._names))

    @property
    def tracks_work(self) -> bool:
        return (self.names_tasks or "label" in self.columns) and not self.columns.keys().isdisjoint(("status", "needs"))

    def cell(self, line: Line, column: str) -> str:
        place = self.columns.get(column)
        return "" if place is None else "".join(self.rows[line][place : place + 1])

    def statuses(self, outline: Outline) -> Iterator[tuple[str, str, tuple[Tick, ...]]]:
        """Gives each row's name, status and tick, if the table has a column of statuses."""
        name, status = self.columns.get("label", self.columns.get("title", 0)), self.columns.get("status")
        for line, row in self.rows.items():
            if status is not None and max(name, status) < len(row):
                yield row[name], row[status], status_ticks(line, status, outline)


def all_tables(outline: Outline) -> list[Table]:
    """An indented table below the first list item is an item's text."""
    first_item = outline.items[0].line.number if outline.items else None
    found: list[Table] = []
    for run in tables(outline.lines):
        # With neither outer bars nor a ruler, a line is prose that happens to hold a bar.
        rows = run if any(map(is_ruler, run[1:2])) else list(dropwhile(lambda line: not is_framed(line), run))
        if rows and not (
            rows[0].text.startswith(("  ", "\t")) and first_item is not None and rows[0].number > first_item
        ):
            place = bisect(outline.headings, rows[0].number, key=lambda line: line.number)
            last = outline.headings[place - 1] if place else None
            found.append(Table(tuple(rows), (*outline.above(last), last) if last else ()))
    return found


def of_tasks(outline: Outline) -> list[Table]:
    """Gives the tables with a column of tasks. Beside one that surely lists them, a log or another is not read."""
    found = [table for table in all_tables(outline) if "title" in table.columns]
    found = [table for table in found if not is_log(table.headings)] or found
    if not any(table.names_tasks and table.tracks_work for table in found):
        return found
    return [table for table in found if table.names_tasks or ("label" in table.columns and table.tracks_work)]


def status_ticks(line: Line, column: int, outline: Outline) -> tuple[Tick, ...]:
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


def folded(text: str) -> str:
    return bare(text).lower()


def squeezed(text: str) -> str:
    return re.sub(r"[\s_]", "", folded(text))
