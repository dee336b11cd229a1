"""Writing a worker's question into its ticket, for `ask`, and finding its answer there."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime
from string import ascii_uppercase

from tower_tui.model.frozen import frozen
from tower_tui.model.records import Question
from tower_tui.tickets.control_tower.edit_field import RecordText, remove_field, set_field
from tower_tui.tickets.control_tower.read_questions import answers_in_file, read_questions
from tower_tui.tickets.control_tower.read_report import report_heading, report_lines
from tower_tui.tickets.control_tower.write_report import sections_named, with_report_area
from tower_tui.tickets.markdown.escaping import code, one_line, timestamp
from tower_tui.tickets.wording import headings
from tower_tui.tickets.wording.bilingual import COLON, Bilingual
from tower_tui.tickets.wording.effects import without_grounds

_NUMBERED = re.compile(r"(?<![A-Za-z0-9])Q-([0-9]{1,6})")
_TIME = re.compile(r"(?m)^- (?:提問時間：|Asked at: )(\S+)")
_OPTION = re.compile(r"(?m)^  - \[[A-Z]\] (.*)")


@frozen
class NewQuestion:
    text: str
    options: Sequence[str] = ()
    recommended: str | None = None  # a letter
    files: Sequence[str] = ()
    needs_operator: bool = False

    @property
    def title(self) -> str:
        title = one_line(self.text)
        return code(title) if title.startswith("<") else title  # `<…>` would be read as a template's sample


def add_question(text: str, new: NewQuestion, at: float, used_labels: Collection[str] = ()) -> str:
    """Asks, unless the very same question stands in the ticket already."""
    text = with_report_area(text)
    asked = find_question(text, new)
    if asked and asked.answered:
        return text
    if asked is None:
        record = RecordText(text)
        number = max(map(int, _NUMBERED.findall(" ".join([text, *used_labels]))), default=0) + 1
        text = _with_block(record, _block(record, f"Q-{number}", new, at))
    return set_field(text, "tower_question", "open")


def find_question(text: str, new: NewQuestion) -> Question | None:
    wanted = (new.title, [one_line(option) for option in new.options])
    return next((each for each in _questions(text) if (each.text, _OPTION.findall(each.block)) == wanted), None)


def asked_at(question: Question) -> float | None:
    if written := _TIME.search(question.block):
        with suppress(ValueError):
            return datetime.fromisoformat(written[1]).timestamp()
    return None


def answer_to(text: str, label: str) -> str | None:
    line = answers_in_file(RecordText(text).lines).get(label)
    return None if line is None else without_grounds(line)


def close_questions(text: str) -> str:
    """Takes off the mark of an open question, once none is left."""
    return remove_field(text, "tower_question") if all(each.answered for each in _questions(text)) else text


def _questions(text: str) -> tuple[Question, ...]:
    lines = RecordText(text).lines
    return read_questions(report_lines(lines), lines)


def _block(record: RecordText, label: str, new: NewQuestion, at: float) -> list[str]:
    language, colon = record.language, COLON(record.language)

    def field(name: Bilingual, value: str = "", items: Sequence[str] = ()) -> list[str]:
        lines = [f"- {name(language)}{colon}{value}".rstrip(), *(f"  - {item}" for item in items)]
        return lines if value or items else []

    options = [f"[{letter}] {one_line(text)}" for letter, text in zip(ascii_uppercase, new.options, strict=False)]
    return [
        f"#### {label}{colon}{new.title}",
        *field(headings.ASKED_AT, timestamp(at)),
        *field(headings.OPTIONS, items=options),
        *field(headings.RECOMMENDED, f"[{new.recommended}]" if new.recommended else ""),
        *field(headings.AFFECTS, items=[code(path) for path in new.files]),
        *field(headings.NEEDS_OPERATOR, headings.YES(language) if new.needs_operator else ""),
        f"- **{headings.CHANNEL(language)}**{colon}{headings.BY_FILE(language)}",
    ]


def _with_block(record: RecordText, block: list[str]) -> str:
    if found := sections_named(record, headings.QUESTIONS):
        return record.with_changes(record.paragraph(record.after_content(record.end_of(found[-1])), block))
    area = report_heading(record.lines)
    assert area
    # Above the first section, so that no text at the top of the area ends up inside the question.
    first = record.after_content(record.end_of(area, level=6))
    return record.with_changes(record.paragraph(first, [f"### {headings.QUESTIONS(record.language)}", "", *block]))
