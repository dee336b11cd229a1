"""From the words in which a task names its dependencies to their keys."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tower_tui.model.text_normalise import bare, says_nothing, traditional, without_remarks
from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.importing.source_plan import LeftOut, SourceTask

_FILLER = re.compile(r"\b(?:tasks?|steps?|story|stories|items?|and|after|completed?|done)(?![a-z-])|任務|[#和與及]")
_SOMETHING_ELSE = re.compile(r"\b(?:phase|epic|wave|chunk|stage|group|spec|pr|issue)s? ?#?[\w.-]+")
_END = re.compile(r"[|(]|\b(?:blocks|parallel|unblocks)\b|\.\s| [—–] (?!\w*\d)")
_WORD = re.compile(r"[^\s,、;+/&:*_\[\]]+")


def with_unique_keys(tasks: Sequence[SourceTask], source: Source) -> list[SourceTask]:
    """A key that comes again gets `#2`. If the title is the same too, the task is run once at most."""
    counts: Counter[str] = Counter()
    running: set[tuple[str, str]] = set()
    unique = []
    for task in tasks:
        counts[task.key] += 1
        is_repeat = task.runs and (task.key, task.title) in running
        if task.runs:
            running.add((task.key, task.title))
        key = task.key if counts[task.key] == 1 else f"{task.key}#{counts[task.key]}"
        unique.append(replace(task, key=key, left_out=LeftOut.REPEATED if is_repeat else task.left_out))
    if repeated := [key for key, count in counts.items() if count > 1]:
        source.notes.append(f"Several tasks have the same ID: {', '.join(repeated[:10])}. Later ones end in #2, #3.")
    return unique


def with_stated_needs(
    tasks: Sequence[SourceTask], stated: Sequence[str | None], source: Source, *, adds_to_order: bool = False
) -> list[SourceTask]:
    """A statement that is wholly understood replaces the file's order. Of any other, the tasks that it names count."""
    titles = Counter(_plain(task.title) for task in tasks)
    places = {title: n for n, task in enumerate(tasks) if titles[title := _plain(task.title)] == 1}
    places |= {_plain(task.key): place for place, task in enumerate(tasks)}
    resolved = []
    for task, said in zip(tasks, stated, strict=True):
        if said is None:
            resolved.append(task)
            continue
        named, unknown = _named(said, places)
        needs = tuple(dict.fromkeys(tasks[place].key for place in named if tasks[place] is not task))
        if task.runs and unknown and not adds_to_order:
            if all(word.isdecimal() for word in unknown):
                source.problem(task.line, f"the dependency `{unknown[0][:40]}` is no task here; give a task's number")
            source.notes.append(f"Line {task.line}: `{' '.join(said.split())[:60]}` is not only tasks; order is kept.")
        resolved.append(replace(task, needs=needs, follows_order=adds_to_order or bool(unknown)))
    return resolved


def _plain(name: str) -> str:
    """`T007`, `t7` and `T-7` are one name."""
    return re.sub(r"(?<![0-9])0+(?=[0-9])|(?<=[a-z])-(?=[0-9])", "", bare(name).lower().strip(" ."))


def _named(said: str, places: Mapping[str, int]) -> tuple[list[int], list[str]]:
    named: list[int] = []
    unknown: list[str] = []
    for line in said.splitlines():
        text = _END.split(without_remarks(traditional(line)).lower())[0].strip(" _*")
        for part in [text] if _plain(text) in places else re.split("[,、;]", text):
            if _plain(part) in places:
                named.append(places[_plain(part)])
            elif not (says_nothing(part) or part.strip(" .") in ("nothing", "no dependencies", "なし")):
                unknown += _SOMETHING_ELSE.findall(part)
                words = " ".join(_FILLER.sub(" ", _SOMETHING_ELSE.sub(" ", part)).split())
                for word in _WORD.findall(re.sub(r" ?(?:[-~–]|\.\.+) ?| (?:through|to) ", "-", words)):
                    found = _one_or_range(word, places)
                    named += found
                    unknown += [] if found else [word]
    return named, unknown


def _one_or_range(word: str, places: Mapping[str, int]) -> list[int]:
    def place(name: str) -> int | None:
        plain = _plain(name)
        return next(
            (places[each] for each in (plain, f"t{plain}", re.sub("^t(?:ask)?", "", plain)) if each in places), None
        )

    if (only := place(word)) is not None:
        return [only]
    for dash in re.finditer("-", word[:60]):
        first, last = place(word[: dash.start()]), place(word[dash.end() :])
        if first is not None and last is not None:
            return list(range(first, last + 1))
    # Group 2 is its tasks 2.1, 2.2 and so on.
    return sorted({each for name, each in places.items() if word.isdecimal() and re.match(rf"{word}\.[0-9]", name)})


def with_known_needs(tasks: Sequence[SourceTask], source: Source) -> tuple[SourceTask, ...]:
    """Drops dependencies on archived or deleted tasks, which trackers go on naming. An ID used twice means both."""
    unique = with_unique_keys(tasks, source)
    keys: dict[str, list[str]] = {}
    for task, renamed in zip(tasks, unique, strict=True):
        keys.setdefault(task.key, []).append(renamed.key)
    if missing := [
        f"{need} (of {task.key})" for task in unique if task.runs for need in task.needs if need not in keys
    ]:
        source.notes.append(f"Dependencies that are not in it are taken as met: {', '.join(missing[:10])}.")
    return tuple(replace(task, needs=tuple(k for need in task.needs for k in keys.get(need, ()))) for task in unique)
