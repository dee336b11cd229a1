"""What spec-kit's section of dependencies says of its user stories: which may be built side by side.

A story leaves the file's order only on a statement that is about it, or about all the stories. It then waits for the
phases before it that are no stories, and for every story, phase and task that it is said to need.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from tower_tui.model.text_normalise import bare, traditional
from tower_tui.tickets.importing import fields
from tower_tui.tickets.importing.dependency_notes import about_dependencies
from tower_tui.tickets.importing.outline import Outline
from tower_tui.tickets.importing.source_plan import SourceTask

_NUMBERS = r"[0-9]+(?:\.[0-9]+)?(?:(?: ?[-–+&/、,] ?|,? and | ?[和與及] ?)[0-9]+(?:\.[0-9]+)?)*"
_STORY = rf"(?:\bUS-?|(?:user )?stor(?:y|ies) ?|(?:使用者|用戶)?故事 ?|ユーザーストーリー ?)(?P<story>{_NUMBERS})"
_NAME = re.compile(rf"(?i){_STORY}|(?:phases?|階段) ?(?P<phase>{_NUMBERS})|\b(?P<task>T[0-9]{{3}}[a-z]?)")
_SUBJECT_END = re.compile(
    r"(?i):|(?<=\S) ?\||\b(?:can|may|must|depends?|requires?|needs?|blocks?|is|are|starts?)\b|依賴|可|均|都"
)
_CLAUSE_END = re.compile(r"(?i)[;。]|\. | [-–—]+ |,(?! ?(?:and )?(?:US|T|phase )?[0-9])|\bbut\b|但")
_NO_NEED = re.compile(
    r"(?i)(?:\b(?:no|not|without|independent(?:ly)? (?:of|from)|parallel(?:ly)? (?:with|to)|alongside|may integrate)\b"
    r"|^\W*(?:US[0-9]+(?:,| and| )+){2,}(?:can|may) (?:\w+ ){1,2}in parallel"
    r"|無|不依賴|獨立於|可[與和])(?:(?!\b(?:after|once|beyond|except|other than)\b).)*"
)
_GIVES_A_START = re.compile(
    r"(?i)foundation|set-?up|independent|parallel|no (?:\w+ )?dependenc|基[礎础]|無|獨立|[並平]行"
)
_NEEDS_THE_REST = re.compile(
    r"(?i)\b(?:all(?! depend| require)|previous|prior|earlier|other|any|one)\b.{0,20}(?:stor|phase)|所有|前面|其他"
)
_ALL_IN_PARALLEL = re.compile(
    r"(?i)\bstories(?: |\)?(?: \([^()]*\))?:[^.:]* )(?:can|may|are)\b(?! not)[^.:]{0,40}(?:parallel|independent)"
    r"|故事[^。:]{0,8}(?:[平並]行|互相獨立)"
)
_REVERSED = re.compile(r"(?i)\bblocks?\b|\bbefore\b|阻塞")
_ARROW = re.compile(r"-+>|→")


@dataclass(eq=False)
class _Phase:
    tasks: list[SourceTask]
    names: set[tuple[str, str]]  # such as ("phase", "3") and ("story", "1")
    needs: list[SourceTask] = field(default_factory=list)
    is_free: bool = False  # a statement says what it starts after
    keeps_order: bool = False  # a statement needs more than can be named

    @property
    def is_story(self) -> bool:
        return any(kind == "story" for kind, _ in self.names) or "user stor" in self.tasks[0].section.lower()


def with_story_lanes(tasks: Sequence[SourceTask], outline: Outline) -> list[SourceTask]:
    phases = [_Phase(list(own), set(_names(title))) for title, own in groupby(tasks, lambda task: task.section)]
    lines = [_plain(line.text) for line in about_dependencies(outline)]
    for line in lines:
        _take_statement(line, phases)
    by_title = {bare(line.title): line for line in outline.headings}
    for phase in phases:
        if heading := by_title.get(phase.tasks[0].section):
            introduction = [line for line in outline.section(heading) if line.number + 1 < phase.tasks[0].line]
            _take_needs([phase], _plain(fields.stated_needs("", introduction) or ""), phases)
    all_are_free = any(map(_ALL_IN_PARALLEL.search, lines))
    laid_out: list[SourceTask] = []
    for place, phase in enumerate(phases):
        if phase.is_story and (phase.is_free or all_are_free) and not phase.keeps_order:
            shared = [task for earlier in phases[:place] if not earlier.is_story for task in earlier.tasks]
            after = tuple(task.key for task in (*shared, *phase.needs))
            laid_out += [replace(task, lane=str(place), after=after) for task in phase.tasks]
        else:
            laid_out += phase.tasks
    return laid_out


def _take_statement(line: str, phases: list[_Phase]) -> None:
    if _ARROW.search(line) and not re.search(r"(?i)sequential|priority|優先|依序", line):
        for left, right in pairwise(_ARROW.split(line)):
            for phase in _phases_in(right, phases):
                phase.needs += _tasks_in(left, phases)
    end = _SUBJECT_END.search(line)
    subjects = _phases_in(line[: end.start()], phases) if end else []
    if not end or not subjects:
        return
    clauses = [_REVERSED.split(clause, maxsplit=1) for clause in _CLAUSE_END.split(line[end.start() :])]
    for blocked in (phase for clause in clauses for words in clause[1:] for phase in _phases_in(words, phases)):
        blocked.needs += [task for phase in subjects for task in phase.tasks]
    is_about_a_range = len(subjects) > 1 and not re.search(f"(?i){_STORY}", line[: end.start()])
    if not is_about_a_range:
        _take_needs(subjects, "; ".join(clause[0] for clause in clauses), phases)


def _take_needs(subjects: list[_Phase], words: str, phases: list[_Phase]) -> None:
    needed = "; ".join(_NO_NEED.sub("", clause) for clause in _CLAUSE_END.split(words))
    named = _tasks_in(needed, phases)
    for phase in subjects:
        phase.needs += named
        phase.is_free |= bool(named or _GIVES_A_START.search(words))
        phase.keeps_order |= _NEEDS_THE_REST.search(needed) is not None


def _phases_in(words: str, phases: list[_Phase]) -> list[_Phase]:
    names = set(_names(words))
    return [phase for phase in phases if not names.isdisjoint(phase.names)]


def _tasks_in(words: str, phases: list[_Phase]) -> list[SourceTask]:
    keys, whole = {key for kind, key in _names(words) if kind == "task"}, _phases_in(words, phases)
    return [task for phase in phases for task in phase.tasks if phase in whole or task.key.upper() in keys]


def _names(words: str) -> Iterator[tuple[str, str]]:
    for found in _NAME.finditer(_plain(words)):
        kind = next(kind for kind, value in found.groupdict().items() if value)
        if kind == "task":
            yield kind, found[kind].upper()
            continue
        yield from ((kind, number) for number in re.findall(r"[0-9.]+", found[kind]))
        for first, last in re.findall(r"\b([0-9]{1,2}) ?[-–] ?([0-9]{1,2})\b", found[kind]):
            yield from ((kind, str(number)) for number in range(int(first), int(last)))


def _plain(text: str) -> str:
    """Normalises text for matching. `US1` is set apart from the Chinese before it, so that it starts a word."""
    return re.sub(r"(?<=[^\x00-\x7f])(?=[A-Za-z])", " ", traditional(bare(text[:1000])))
