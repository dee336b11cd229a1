"""What a reader is given: the file, and a place for what it has to say about it."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NoReturn

from tower_tui.errors import TowerError
from tower_tui.model.dependency_cell import MAX_ROWS
from tower_tui.tickets.files.read import Unreadable, decode, read_text
from tower_tui.tickets.markdown.escaping import one_line
from tower_tui.tickets.markdown.frontmatter import BadFrontmatter, Parts, split

_SHOWN = 10
_MAX_TRACKER_BYTES = 32 * 1024 * 1024


@dataclass
class Source:
    path: Path
    only: str | None = None  # the one tag or epic to read
    texts: dict[Path, str] = field(default_factory=dict)  # each file is read once, unless its text is here already
    notes: list[str] = field(default_factory=list)
    _problems: list[tuple[str, int, str]] = field(default_factory=list)

    @cached_property
    def text(self) -> str:
        return self.read(self.path)

    def read(self, path: Path) -> str:
        if path not in self.texts:
            self.texts[path] = _read_export(path) if path.suffix == ".jsonl" and path.is_file() else read_text(path)
        return self.texts[path]

    def frontmatter(self, path: Path) -> Parts:
        try:
            return split(self.read(path))
        except BadFrontmatter as error:
            self.notes.append(f"{path.name} {error}. That part is not read.")
            return Parts({}, self.read(path))

    def beside(self, *names: str) -> tuple[Path, ...]:
        return tuple(path for name in names if (path := self.path.parent / name).exists())

    def problem(self, line: int, text: str, file_name: str = "") -> None:
        """Problems are gathered, so that one message names every line."""
        self._problems.append((file_name or self.path.name, line, text))

    def refuse(self, line: int, text: str, file_name: str = "") -> NoReturn:
        self.problem(line, text, file_name)
        raise self._error()

    def raise_problems(self) -> None:
        if self._problems:
            raise self._error()

    def check_count(self, lines: list[int]) -> None:
        if len(lines) > MAX_ROWS:
            self.refuse(lines[MAX_ROWS], f"over the limit of {MAX_ROWS:,} tasks; split the list into several PLANs")

    def _error(self) -> TowerError:
        found = sorted(set(self._problems))
        lines = [f"{name}, line {line}: {one_line(text)}" for name, line, text in found[:_SHOWN]]
        more = [f"… and {len(found) - _SHOWN} more"] if len(found) > _SHOWN else []
        return TowerError("\n".join(lines + more))


def _read_export(path: Path) -> str:
    """An export of a whole tracker outgrows the usual limit."""
    if path.stat().st_size > _MAX_TRACKER_BYTES:
        raise Unreadable(path, "is over the limit of 32 MiB; export only the open issues")
    return decode(path, path.read_bytes())
