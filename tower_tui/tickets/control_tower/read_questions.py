"""The questions that a worker has written into its ticket, and whether each has been answered."""

import re
from collections.abc import Iterator, Sequence
from string import ascii_uppercase

from tower_tui.model.records import Question
from tower_tui.model.text_normalise import bare, narrow
from tower_tui.tickets.control_tower.read_fields import labelled
from tower_tui.tickets.markdown.lines import Line, caption, sections

_SECTION = "待塔台決策"
_LABEL = re.compile(r"\W*(Q-[0-9]+)[*\s]*[:：]?(.*)", re.IGNORECASE)
_ANSWER = re.compile(r"- \*\*塔台答覆 (Q-[0-9]+)\*\*")
_ANSWERS_COUNT_UNDER = re.compile(rf"### {_SECTION}|## 塔台補充（Renew #[0-9]+）")
_LOGGED = re.compile(r"(Q-[0-9]+) ?:")
_LOGGED_ANSWER = re.compile(r"(?:→|->) ?A ?\(塔台")
# An option's text may hold ` / ` and `[A]`, so a mark counts only where the next letter is due.
_MARK_AFTER_SEPARATOR = re.compile(r"(?:^|[\n/|;、]) {0,3}\**\[([A-Z])\]\**")
_MARK_ANYWHERE = re.compile(r"\[([A-Z])\]")
_BLANK_OPTION = re.compile(r"(?:其他|other)[\s:_.…]*", re.IGNORECASE)
_RECOMMENDED = re.compile(r"(?:選項|選|採用|採)? ?(?:\[([A-Z])\]|([A-Z])(?=$|[,.;:(。—]| [—-]))(?! ?(?:或|/|or) ?\[)")
_WORD = re.compile(r"[^\s,;:()\[\]`\"'、。「」]+")
_FILE_LIKE = re.compile(r"[/\\]|\.[A-Za-z]|^[A-Z][a-z]+file$|^(?:README|LICENSE|CHANGELOG)$")


def read_questions(area: Sequence[Line], ticket: Sequence[Line]) -> tuple[Question, ...]:
    """`area` is the report area. An answer may also stand in a Renew, elsewhere in the `ticket`."""
    blocks = [
        block
        for _, body in sections(area, lambda line: caption(line).startswith(_SECTION))
        for block in sections(body, lambda line: _LABEL.match(line.title))
    ]
    answered = {*_answered_in_file(ticket), *_answered_in_log(area)} if blocks else set()
    questions = (_question(heading, body, answered) for heading, body in blocks)
    return tuple({question.label: question for question in questions if question}.values())


def _question(heading: Line, body: Sequence[Line], answered: set[str]) -> Question | None:
    titled = _LABEL.match(heading.title)
    if not titled or re.fullmatch(r"<[^<>]*>", text := titled[2].strip()):  # the template's sample
        return None
    label = titled[1].upper()
    fields = {name: "\n".join(values) for name, values in reversed(labelled(body))}
    options = _options(fields.get("選項", ""))
    advice = _RECOMMENDED.match(bare(fields.get("worker建議", fields.get("建議", ""))))
    letter = (advice[1] or advice[2]) if advice else None
    return Question(
        label=label,
        text=text,
        options=options,
        recommended=letter if letter in dict(options) else None,
        paths=_paths(fields.get("影響範圍", "")),
        block="\n".join(line.text for line in (heading, *body)).rstrip(),
        by_file=bare(fields.get("通道", "")).startswith("工單"),
        answered=label in answered,
    )


def _options(text: str) -> tuple[tuple[str, str], ...]:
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
    words = (word.rstrip(".") for word in _WORD.findall(narrow(text)))
    named = (word for word in words if _FILE_LIKE.search(word) and re.search("[A-Za-z0-9]", word))
    return tuple(dict.fromkeys(word.replace("\\", "/").removeprefix("./") for word in named))


def _answered_in_file(ticket: Sequence[Line]) -> Iterator[str]:
    """As strict as the worker is: it goes on waiting past any other line."""
    counts = False
    for line in ticket:
        if line.level in (2, 3):
            counts = _ANSWERS_COUNT_UNDER.match(line.text) is not None
        elif counts and not line.fenced and (answer := _ANSWER.match(line.text)):
            yield answer[1]


def _answered_in_log(area: Sequence[Line]) -> Iterator[str]:
    for _, body in sections(area, lambda line: caption(line).startswith("互動紀錄")):
        for text in (bare(line.text) for line in body):
            if (asked := _LOGGED.search(text)) and _LOGGED_ANSWER.search(text, asked.end()):
                yield asked[1]
