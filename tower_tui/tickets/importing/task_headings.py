"""Which of a plan's headings start its tasks."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from tower_tui.model.text_normalise import narrow
from tower_tui.tickets.importing import fields
from tower_tui.tickets.importing.outline import Outline
from tower_tui.tickets.importing.section_kinds import is_background, is_log, names_the_work
from tower_tui.tickets.importing.section_tasks import says_done
from tower_tui.tickets.importing.task_index import index_of
from tower_tui.tickets.markdown.lines import Line, caption

_KEY = (
    r"(?P<key>[A-Z]{0,4}-?[0-9]{1,4}[A-Za-z]?(?:[.-][A-Z]?[0-9]{1,3}[a-z]?|\.[A-Za-z])*"
    r"|(?<![A-Za-z])[A-Z](?:\.[0-9]+)*(?= ?[:.)—–-])|[一二三四五六七八九十]{1,3})"
)
_TASK_WORD = "task|iteration|tarea|tarefa|tâche|aufgabe|задача|任[務务]|タスク|태스크|작업"
_STEP_WORD = "step|步[驟骤]?|paso|passo|étape|schritt|шаг|ステップ|pr|commit|slice"
_PHASE_WORD = "phase|stage|milestone|sprint|week|m|fase|faz|etapa|этап|фаза|階段|阶段|里程碑|フェーズ|단계"


def _form(start: str) -> re.Pattern[str]:
    return re.compile(rf"(?:\[[ xX]\]|\W)*+{start}(?![A-Za-z0-9])[*\]]*+\s*+[-–—:.)、]?[*\s]*+")


TASK = _form(rf"(?:[0-9.]+ )?(?:(?i:{_TASK_WORD})[ #-]*+{_KEY}|(?i:final task|task final|task(?=:)))")
ID = _form(r"(?P<key>(?:T|TASK|US|WP|STORY)-?[0-9]{1,4}[a-z]?(?:[.-][0-9]+)*)")
_SEVERAL = _form(r"Tasks (?P<key>[0-9]{1,3} ?[-–] ?[0-9]{1,3})")
# A number, with any one word before or after it: `Step 3`, `3.`, `F003`, `第三階段`.
_NUMBERED = _form(
    rf"(?:[0-9.]+ (?=\w+ [0-9]))?(?:第|(?P<word>[^\W\d_]{{2,15}}?)[ #]++|(?P<tight>階段|阶段|步[驟骤]|フェーズ))?{_KEY}"
    r"(?P<after> ?(?:階段|阶段|步|단계))?"
)
_RECAP = re.compile(r"(?i)summary|notes|progress|review|results|log\b|status|checklist|dependenc")
_OF_A_TASK = r"status|狀態|priority|depends on|dependencies|files?|effort|estimate"


class TaskHeading(NamedTuple):
    line: Line
    key: str  # empty if it has none
    title: str
    word: str = ""  # that its number goes with, such as "phase"

    @property
    def is_phase(self) -> bool:
        return re.fullmatch(_PHASE_WORD, self.word) is not None

    @property
    def is_step(self) -> bool:
        return re.fullmatch(_STEP_WORD, self.word) is not None


def found_sections(outline: Outline) -> tuple[list[TaskHeading], bool]:
    """Gives the headings that would be tasks, and whether they surely are."""
    if found := named(outline):
        return found, True
    series = sorted(_series(outline), key=lambda each: -sum(len(outline.section(one.line)) for one in each))
    sure = [each for each in series if _are_tasks(each, outline)]
    if not sure:
        return max(series, key=lambda each: (len(each), each[0].line.level), default=[]), False
    lines = {each.line for each in sure[0]}
    apart = [each for each in sure[1:] if lines.isdisjoint([each[0].line, *outline.above(each[0].line)])]
    has_rival = any(each[0].word and not each[0].is_phase for each in apart)
    return _finer(sure[0], outline) or sure[0], not has_rival


def named(outline: Outline) -> list[TaskHeading]:
    """Finds `Task 3: title`, or `T003 title`. A document with such a title and no such heading is one task."""
    found = max(matching(outline, ID), matching(outline, TASK), key=len)
    found = [each for each in found if not is_log(outline.above(each.line))]
    whole = [each for line in outline.headings[:1] if (each := heading(line, ID) or heading(line, TASK)) and each.key]
    kept: list[TaskHeading] = []
    for one in found:  # a summary at the end may list the tasks again
        is_recap = any(_RECAP.search(line.title) for line in outline.above(one.line) if line.level > 1)
        if not (is_recap and any(each.key == one.key for each in kept)):
            kept.append(one)
    if [each.key for each in kept] == [""] and len(outline.boxes_in(outline.section(kept[0].line))) > 1:
        return whole  # a lone `Task: title` is the subject of the list under it
    return sorted([*kept, *_ranges(kept, outline)]) or whole


def _ranges(tasks: Sequence[TaskHeading], outline: Outline) -> list[TaskHeading]:
    """Finds `Tasks 4-6: title`, where those have no headings of their own."""
    keys, levels = {each.key for each in tasks}, {each.line.level for each in tasks}
    found = (each for each in matching(outline, _SEVERAL) if each.line.level in levels)
    return [each for each in found if keys.isdisjoint(re.findall("[0-9]+", each.key))]


def _series(outline: Outline) -> list[list[TaskHeading]]:
    """Gives the sets of headings that are alike: of one level, and numbered with the same word or not at all."""
    alike: dict[object, list[TaskHeading]] = defaultdict(list)
    for line in outline.headings:
        one, above = heading(line, _NUMBERED) or TaskHeading(line, "", line.title), outline.above(line)
        is_staged = one.is_phase or one.is_step
        is_title = line == outline.title_line and not is_staged
        if not (is_title or is_log(above) or (is_background((*above, line)) and not is_staged)):
            under = None if one.word else next((each for each in above[::-1] if names_the_work(each)), None)
            alike[line.level, one.word, bool(one.key), under].append(one)
    return list(alike.values())


def _are_tasks(series: Sequence[TaskHeading], outline: Outline) -> bool:
    first, above = series[0], outline.above(series[0].line)
    if len(series) < 2:
        return False
    if first.is_phase or first.is_step:
        return len({each.key for each in series}) > len(series) / 2
    is_a_change = any("change" in caption(line).lower() and names_the_work(line) for line in above)
    if is_a_change or (first.key and any(map(names_the_work, above))):
        return True
    if first.key and (is_indexed(series, outline) or any(says_done(each.line) for each in series)):
        return True
    own = (takewhile(lambda line: not line.level, outline.section(each.line)) for each in series)
    return sum(any(fields.find(list(lines), _OF_A_TASK)) for lines in own) > len(series) / 2


def is_indexed(series: Sequence[TaskHeading], outline: Outline) -> bool:
    """Whether a checklist or a table elsewhere keeps the progress of all these sections."""
    return index_of([each.key for each in series], [each.line for each in series], outline) is not None


def _finer(series: Sequence[TaskHeading], outline: Outline) -> list[TaskHeading]:
    """Finds `### 2.1 title` in every phase. Numbers that start again in each are only its steps."""
    if not series[0].is_phase:
        return []
    below = ([line for line in outline.section(each.line) if line.level] for each in series)
    within = [matching(outline, _NUMBERED, lines) for lines in below]
    found = [each for some in within for each in some]
    return found if all(within) and max(Counter(each.key for each in found).values()) == 1 else []


def matching(outline: Outline, form: re.Pattern[str], among: Sequence[Line] | None = None) -> list[TaskHeading]:
    """Gives the outermost headings of this form. The document's own title is none of them."""
    found = [each for line in (outline.headings if among is None else among) if (each := heading(line, form))]
    if found and found[0].line.level == 1 and sum(each.line.level == 1 for each in found) == 1:
        del found[0]
    lines = {each.line for each in found}
    return [each for each in found if lines.isdisjoint(outline.above(each.line))]


@lru_cache(maxsize=1024)  # it is asked for every item under the heading
def phase_name(line: Line) -> str:
    """Gives `phase 2` for the heading of that phase, and nothing for a heading of another kind."""
    found = heading(line, _NUMBERED)
    return f"{found.word} {found.key}" if found and found.is_phase and line.level > 1 else ""


def heading(line: Line, form: re.Pattern[str]) -> TaskHeading | None:
    found = form.match(narrow(line.title))
    if not found:
        return None
    title, parts, key = line.title[found.end() :].strip(), found.groupdict(), found["key"] or ""
    word = parts.get("word") or parts.get("tight") or parts.get("after") or re.sub(r"-?[0-9].*|^.$", "", key)
    return TaskHeading(line, key, title.replace("**", "", title.count("**") % 2) or line.title, word.strip().lower())
