"""The tower's edits of tickets and PLANs. Each changes only its own lines, and changes nothing a second time."""

import re
from collections.abc import Sequence

from tower_tui.errors import TowerError
from tower_tui.workorders.document import Document, insert, is_rule, replace
from tower_tui.workorders.field_edits import find_label, has_frontmatter, report_heading, set_field, set_label
from tower_tui.workorders.literal import one_line, quotation, timestamp
from tower_tui.workorders.markdown import Line

_CLOSING = "塔台收尾補記"
_RENEW_LABEL = "Renew 次數"
_STATUS_VALUE = re.compile(r"(\W*+)(IN[ _-]PROGRESS|[A-Z_]+)(.*)", re.IGNORECASE)


def set_status(text: str, status: str, at: float) -> str:
    if not has_frontmatter(text) and not find_label(Document(text), "狀態"):
        raise TowerError("no status to change; give it a line `- **狀態**：PENDING`")
    text = set_field(text, "status", status)
    text = set_field(text, "updated_at", timestamp(at), add=False)
    return set_label(text, "狀態", lambda value: _with_status(value, status))


def _with_status(value: str, status: str) -> str:
    """Keeps bold marks and remarks, but not the old status's emoji."""
    old = _STATUS_VALUE.match(value)
    if old is None:
        return status
    return value if old[2] == status else re.sub(r"[^*`\[(（]", "", old[1]) + status + old[3]


def add_closing_note(text: str, note: str, at: float) -> str:
    document = Document(text)
    lines = [f"**時間**：{timestamp(at)}", *quotation(note)]
    if "\n".join(lines) in "\n".join(line.text for line in document.lines if not line.fenced):
        return text
    last = next((heading for heading in reversed(document.headings) if heading.level <= 2), None)
    heading = [] if last and last.title.startswith(_CLOSING) else [f"## {_CLOSING}", ""]
    return document.with_changes(document.paragraph(len(document.lines), [*heading, *lines]))


def set_question_timeout(text: str, minutes: int) -> str:
    return set_field(text, "worker_question_timeout", minutes)


def close_plan(text: str, at: float) -> str:
    text = set_field(set_status(text, "DONE", at), "completed_at", timestamp(at))
    return set_label(text, "完成時間", lambda _: timestamp(at))


def renew(text: str, count: int, facts: str, instructions: str, answers: Sequence[tuple[str, str]], at: float) -> str:
    """Adds the section of Renew number `count`, sets the count and makes the ticket PENDING."""
    time = f"**時間**：{timestamp(at)}"
    section = [f"## 塔台補充（Renew #{count}）", "", time, "**補充內容**：", *quotation(facts or "無"), ""]
    if answers:
        section += [*(_answer_line(label, line) for label, line in answers), ""]
    section += ["**新指示**：", *quotation(instructions or "無")]
    document = Document(text)
    # The heading alone proves nothing: the research template comes with an empty Renew #1.
    for heading in document.headings:
        if [line.text for line in document.lines[heading.number : heading.number + 3]] == section[:3]:
            return text
    text = document.with_changes(document.paragraph(_place_for_addendum(document), section))
    return _set_renew_count(set_status(text, "PENDING", at), count)


def _place_for_addendum(document: Document) -> int:
    """Above the report area, and above the rule and any notice that lead up to it."""
    report = report_heading(document)
    if report is None:
        return len(document.lines)
    above = [line for line in document.lines[: report.number] if line.text.strip()]
    after_heading = any(line.level for line in above)  # else the rule is the end of the frontmatter
    return above[-1].number if after_heading and is_rule(above[-1]) else report.number


def _set_renew_count(text: str, count: int) -> str:
    document = Document(text)
    if has_frontmatter(text) or find_label(document, _RENEW_LABEL):
        text = set_field(text, "renew_count", count)
        return set_label(text, _RENEW_LABEL, lambda value: _with_count(value, count))
    status = find_label(document, "狀態")
    assert status, "set_status has found it"
    line = status[0]
    if line.text.lstrip().startswith(("|", "｜")):
        return document.with_changes(insert(line.number + 1, [f"| **{_RENEW_LABEL}** | {count} |"]))
    return document.with_changes(replace(line.number, line.text, f"- **{_RENEW_LABEL}**：{count}"))


def _with_count(value: str, count: int) -> str:
    old = re.match(r"([*`]*)\d+(.*)", value)
    return f"{old[1]}{count}{old[2]}" if old else str(count)


def write_answer(text: str, label: str, line: str) -> str:
    """Ends the block of question `label` with its answer, unless it has one.

    A question that was asked only through BAT has no block; its answer still goes where the worker looks for it.
    """
    document = Document(text)
    answer = _answer_line(label, line)
    sections = [
        heading for heading in document.headings if heading.level == 3 and heading.title.startswith("待塔台決策")
    ]
    lines = [each for section in sections for each in document.lines[section.number : document.end_of(section)]]
    if any(each.text.startswith(_answer_line(label, "").rstrip("：")) and not each.fenced for each in lines):
        return text
    if asked := [each for each in lines if _asks(each, label)]:
        stop = document.end_of(asked[-1], 4)
    elif sections:
        stop = document.end_of(sections[-1])
    else:
        raise TowerError(f"no question {label} under `### 待塔台決策`; give the answer in a Renew")
    return document.with_changes(insert(document.after_content(stop), [answer]))


def _asks(line: Line, label: str) -> bool:
    found = re.match(r"\W*Q[-－ ]?(\d{1,9})", line.title, re.IGNORECASE)
    return found is not None and f"Q-{int(found[1])}" == label


def _answer_line(label: str, line: str) -> str:
    return f"- **塔台答覆 {one_line(label)}**：{one_line(line)}"
