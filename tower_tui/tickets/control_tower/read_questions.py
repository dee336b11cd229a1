"""The questions that a worker has written into its ticket, and whether each has been answered."""

import re
from collections.abc import Iterable, Iterator, Sequence
from string import ascii_uppercase

from tower_tui.model.records import Question
from tower_tui.model.text_normalise import bare, narrow
from tower_tui.tickets.control_tower.question_risks import asks_for_files, cannot_be_assumed
from tower_tui.tickets.control_tower.question_topics import needs_person
from tower_tui.tickets.control_tower.read_fields import labelled
from tower_tui.tickets.markdown.lines import Line, caption, sections
from tower_tui.tickets.wording import headings

_LABEL = re.compile(r"\W*(Q-[0-9]+)[*\s]*[:：]?(.*)", re.IGNORECASE)
_ANSWER = re.compile(r"- \*\*(?:塔台答覆|Answer to) (Q-[0-9]+)\*\*[:： ]*(.*)")
_ANSWERS_COUNT_UNDER = re.compile(
    r"### (?:待塔台決策|Questions for the tower)|## (?:塔台補充（|From the tower \()Renew #[0-9]+[）)]"
)
_LOGGED = re.compile(r"(Q-[0-9]+) ?:")
_LOGGED_ANSWER = re.compile(r"(?:→|->) ?A ?\(塔台")
# An option's text may hold ` / ` and `[A]`, so a mark counts only where the next letter is due.
_MARK_ON_OWN_LINE = re.compile(r"(?m)^\**\[([A-Z])\]\**")
_MARK_AFTER_SEPARATOR = re.compile(r"(?:^|[\n/|;、]) {0,3}\**\[([A-Z])\]\**")
_MARK_ANYWHERE = re.compile(r"\[([A-Z])\]")
_BLANK_OPTION = re.compile(r"(?:其他|other)[\s:_.…]*", re.IGNORECASE)
_RECOMMENDED = re.compile(r"(?:選項|選|採用|採)? ?(?:\[([A-Z])\]|([A-Z])(?=$|[,.;:(。—]| [—-]))(?! ?(?:或|/|or) ?\[)")
_WORD = re.compile(r"[^\s,;:()\[\]`\"'、。「」]+")
_ONE_PATH = re.compile("`([^`]+)`")
_FILE_LIKE = re.compile(r"[/\\]|\.[A-Za-z]|^[A-Z][a-z]+file$|^(?:README|LICENSE|CHANGELOG)$")


def read_questions(area: Sequence[Line], ticket: Sequence[Line]) -> tuple[Question, ...]:
    """`area` is the report area. An answer may also stand in a Renew, elsewhere in the `ticket`."""
    blocks = [
        block
        for _, body in sections(area, lambda line: headings.QUESTIONS.leads(caption(line)))
        for block in sections(body, lambda line: _LABEL.match(line.title))
    ]
    answered = {*answers_in_file(ticket), *_answered_in_log(area)} if blocks else set()
    questions = (_question(heading, body, answered) for heading, body in blocks)
    return tuple({question.label: question for question in questions if question}.values())


def _question(heading: Line, body: Sequence[Line], answered: set[str]) -> Question | None:
    titled = _LABEL.match(heading.title)
    if not titled or re.fullmatch(r"<[^<>]*>", text := titled[2].strip()):  # the template's sample
        return None
    label = titled[1].upper()
    fields = {name: "\n".join(values) for name, values in reversed(labelled(body))}

    def field(*labels: str) -> str:
        return next((fields[name] for name in labels if name in fields), "")

    options = _options(field("選項", "options"))
    advice = _RECOMMENDED.match(bare(field("worker建議", "建議", "recommended")))
    block = "\n".join(line.text for line in (heading, *body)).rstrip()
    letter = (advice[1] or advice[2]) if advice else None
    paths = _paths(field("影響範圍", "affects"))
    is_marked = headings.YES.leads(bare(field("須由使用者決定", "needstheoperator")))
    is_for_files = bool(paths) and asks_for_files(text)
    return Question(
        label=label,
        text=text,
        options=options,
        recommended=letter if letter in dict(options) else None,
        paths=paths,
        block=block,
        by_file=headings.BY_FILE.leads(bare(field("通道", "channel"))),
        needs_person=needs_person(block),
        cannot_be_assumed=is_marked or cannot_be_assumed(block, paths, is_for_files),
        asks_for_files=is_for_files,
        answered=label in answered,
    )


def _options(text: str) -> tuple[tuple[str, str], ...]:
    marks = _marks_in_order(_MARK_ON_OWN_LINE, text)
    if len(marks) < 2 or len(marks) != len(text.splitlines()):
        marks = _marks_in_order(_MARK_AFTER_SEPARATOR, text)
    if len(marks) < 2:
        marks = _marks_in_order(_MARK_ANYWHERE, text)
    ends = [*(mark.start() for mark in marks[1:]), len(text)]
    options = ((mark[1], " ".join(text[mark.end() : end].split())) for mark, end in zip(marks, ends, strict=False))
    return tuple((letter, said) for letter, said in options if not _BLANK_OPTION.fullmatch(narrow(said)))


def _marks_in_order(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    marks: list[re.Match[str]] = []
    for mark in pattern.finditer(narrow(text)):
        if ascii_uppercase.index(mark[1]) == len(marks):
            marks.append(mark)
    return marks


def _paths(text: str) -> tuple[str, ...]:
    listed = [_ONE_PATH.fullmatch(line) for line in text.splitlines()]
    if listed and all(listed):
        return _normalised(path[1] for path in listed if path)
    words = (word.rstrip(".") for word in _WORD.findall(narrow(text)))
    named = (word for word in words if _FILE_LIKE.search(word) and re.search("[A-Za-z0-9]", word))
    return _normalised(named)


def _normalised(paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(path.replace("\\", "/").removeprefix("./") for path in paths))


def answers_in_file(ticket: Sequence[Line]) -> dict[str, str]:
    """Gives the answers by their question's label. It is as strict as the worker, which waits past any other line."""
    answers: dict[str, str] = {}
    renewed: dict[str, str] = {}  # an answer in a Renew overrules the one under the question
    counts, found = False, answers
    for line in ticket:
        if line.level in (2, 3):
            counts = _ANSWERS_COUNT_UNDER.match(line.text) is not None
            found = renewed if line.level == 2 else answers
        elif counts and not line.fenced and (answer := _ANSWER.match(line.text)):
            found[answer[1]] = answer[2]
    return answers | renewed


def _answered_in_log(area: Sequence[Line]) -> Iterator[str]:
    for _, body in sections(area, lambda line: caption(line).startswith("互動紀錄")):
        for text in (bare(line.text) for line in body):
            if (asked := _LOGGED.search(text)) and _LOGGED_ANSWER.search(text, asked.end()):
                yield asked[1]
