"""GSD: a `NN-MM-PLAN.md` of `<task>` tags, or a phase's folder of them. Each file is sized for one conversation."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tower_tui.tickets.importing.file_names import listed_files
from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.importing.source_plan import LeftOut, SourcePlan, SourceTask
from tower_tui.tickets.markdown.frontmatter import Fields, first
from tower_tui.tickets.markdown.lines import split_lines

_OPENING = re.compile(r"(?<![^\r\n])[ \t]*<task(?=[\s>])([^<>]*)>")
_NAMES = ("name", "title", "what-built", "decision", "action")


class _File(NamedTuple):
    name: str  # such as `02-01`
    fields: Fields
    tasks: list[SourceTask]
    background: str

    @property
    def wave(self) -> int | None:
        wave = first(self.fields, "wave")
        return int(wave) if wave.isdecimal() else None


def is_plan(source: Source) -> bool:
    if source.path.is_dir():
        return bool(_plan_files(source.path))
    return bool(re.search(r"(?<![^\r\n])<tasks>", source.text) and _OPENING.search(source.text))


def read(source: Source) -> SourcePlan:
    paths = _plan_files(source.path) if source.path.is_dir() else [source.path]
    files = sorted((_read_file(path, source, len(paths) > 1) for path in paths), key=lambda file: file.wave or 0)
    tasks: list[SourceTask] = []
    for place, file in enumerate(files):
        after = tuple(task.key for other in files[:place] if _comes_before(other, file) for task in other.tasks)
        tasks += [replace(task, lane=file.name, after=after) for task in file.tasks]
    if len(files) == 1 and (others := files[0].fields.get("depends_on")):
        source.notes.append(f"It depends on {', '.join(others)}, which is taken as done. Give the folder to run all.")
    background = "\n\n".join(f"{file.name}:\n{file.background}" for file in files)
    return SourcePlan(tuple(tasks), background, first(files[0].fields, "phase") if files else "")


def _plan_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9]*-PLAN.md"))


def _comes_before(other: _File, file: _File) -> bool:
    number = other.name.rpartition("-")[2].lstrip("0")
    named = (re.findall("[0-9]+", need)[-1:] for need in file.fields.get("depends_on", ()))
    is_named = any(last.lstrip("0") == number for numbers in named for last in numbers)
    return is_named or file.wave is None or other.wave != file.wave


def _read_file(path: Path, source: Source, is_one_of_several: bool) -> _File:
    text, name = source.read(path), path.stem.removesuffix("-PLAN")
    fields, _ = source.frontmatter(path)
    is_done = path.with_name(f"{name.removesuffix('PLAN')}-SUMMARY.md".lstrip("-")).is_file()
    tasks, background, end = [], "", 0
    for place, (opening, body, stop) in enumerate(_tags(text, path, source), 1):
        title = next(filter(None, (_inside(tag, body) for tag in _NAMES)), body.strip()).partition("\n")[0]
        listed = re.split(r"[,\n]", _inside("files", body))
        files = [path for each in listed for path in listed_files(each)] or fields.get("files_modified", [])
        task = SourceTask(
            f"{name}.{place}" if is_one_of_several else str(place),
            re.sub(r"^Task [0-9]+\w?[:.] *", "", title.strip()),
            len(split_lines(text[: opening.end()])),
            body.strip(),
            done=is_done,
            left_out=LeftOut.PERSON if "checkpoint" in opening[1] and not is_done else None,
            follows_order=True,
            section=name,
            phase=name,
            files=tuple(dict.fromkeys(files)),
            file_name=path.name,
        )
        tasks.append(task)
        background, end = background + text[end : opening.start()], stop
    return _File(name, fields, tasks, re.sub(r"(?:\r?\n){3,}", "\n\n", background + text[end:]).strip())


def _tags(text: str, path: Path, source: Source) -> Iterator[tuple[re.Match[str], str, int]]:
    """Gives each task's opening tag, what it holds, and where it ends. The body is not XML: code stands in it raw."""
    openings = list(_OPENING.finditer(text))
    for opening, limit in zip(openings, [*(each.start() for each in openings[1:]), len(text)], strict=False):
        end = text.find("</task>", opening.end(), limit)
        if end < 0:
            source.refuse(len(split_lines(text[: opening.end()])), "this <task> is never closed; close it", path.name)
        yield opening, text[opening.end() : end], end + len("</task>")


def _inside(tag: str, body: str) -> str:
    return body.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()
