"""The tower's edits of tickets and PLANs. Each changes only its own lines, and changes nothing a second time."""

import re
from itertools import takewhile

from tower_tui.errors import TowerError
from tower_tui.model.decision_kinds import Problem
from tower_tui.model.effects import Renew, RenewCause, Repair
from tower_tui.model.records import TicketLanguage
from tower_tui.tickets.control_tower.addenda import fold_repairs
from tower_tui.tickets.control_tower.edit_field import RecordText, find_label, set_field, set_label
from tower_tui.tickets.control_tower.edit_status import set_status
from tower_tui.tickets.control_tower.mend_ticket import mended
from tower_tui.tickets.control_tower.read_fields import STATUS_LABELS
from tower_tui.tickets.control_tower.read_report import report_heading
from tower_tui.tickets.markdown.escaping import is_time, one_line, quotation, timestamp
from tower_tui.tickets.markdown.line_editor import insert, is_rule
from tower_tui.tickets.markdown.lines import caption, sections
from tower_tui.tickets.wording import effects as words
from tower_tui.tickets.wording import headings
from tower_tui.tickets.wording.bilingual import COLON, NOTHING, Bilingual

_RENEW = Bilingual("## 塔台補充（Renew #{count}）", "## From the tower (Renew #{count})")
_REPAIR = Bilingual("## 塔台補充（修復 #{count}）", "## From the tower (repair #{count})")
_FACTS = Bilingual("**補充內容**：", "**What happened**:")
_INSTRUCTIONS = Bilingual("**新指示**：", "**What to do**:")
_RENEW_LABELS = ("renew次數",)
_INTERRUPTIONS = (Problem.WORKER_LOST, Problem.LAUNCH_FAILED, Problem.STALLED, Problem.TIMED_OUT, Problem.USAGE_LIMIT)


def add_closing_note(text: str, note: str, at: float) -> str:
    record = RecordText(text)
    said = quotation(note)
    if any([line.text for line in record.lines[n + 1 : n + 1 + len(said)]] == said for n in _dated(record, at)):
        return text
    last = next((heading for heading in reversed(record.headings) if heading.level <= 2), None)
    heading = [] if last and headings.CLOSING.leads(last.title) else [f"## {headings.CLOSING(record.language)}", ""]
    dated = headings.TIME(record.language) + timestamp(at)
    return record.with_changes(record.paragraph(len(record.lines), [*heading, dated, *said]))


def _dated(record: RecordText, at: float) -> list[int]:
    """The lines that date a note or an addendum of ours to `at`."""
    label = headings.TIME(record.language)
    times = (line for line in record.lines if line.text.startswith(label))
    return [line.number for line in times if is_time(line.text.removeprefix(label), at)]


def set_question_timeout(text: str, minutes: int) -> str:
    return set_field(text, "worker_question_timeout", minutes)


def close_plan(text: str, at: float) -> str:
    text = set_field(set_status(text, "DONE", at), "completed_at", timestamp(at))
    return set_label(text, ["完成時間"], lambda _: timestamp(at))


def renew(text: str, effect: Renew) -> str:
    """Adds the Renew's section, sets the count and makes the ticket PENDING."""
    record = RecordText(text)
    heading, addendum = _RENEW(record.language, count=effect.count), words.renewal(effect, record.language)
    renewed = _with_addendum(record, heading, addendum, effect.at, effect.cause is not RenewCause.ANSWERED)
    return text if renewed == text else _set_renew_count(renewed, effect.count)


def repair(text: str, effect: Repair, last_good: str | None = None) -> str:
    """Adds the repair's section, and makes the ticket PENDING. `last_good` is the ticket as it could last be read."""
    record = RecordText(mended(text, last_good))
    heading = _REPAIR(record.language, count=effect.count)
    # A worker that was only cut off has yet to deal with the last repair's output.
    folds = effect.cause not in _INTERRUPTIONS
    return _with_addendum(record, heading, words.repair(effect, record.language), effect.at, folds)


def _with_addendum(record: RecordText, heading: str, addendum: words.Addendum, at: float, folds: bool) -> str:
    # The heading alone proves nothing: the research template comes with an empty Renew #1.
    if any(number > 1 and record.lines[number - 2].text == heading for number in _dated(record, at)):
        return record.text
    language = record.language
    facts, instructions = (
        quotation(said.strip() or NOTHING(language)) for said in (addendum.facts, addendum.instructions)
    )
    section = [heading, "", headings.TIME(language) + timestamp(at), _FACTS(language), *facts, ""]
    if addendum.answers:
        section += [*(_answer_line(label, line, language) for label, line in addendum.answers), ""]
    section += [_INSTRUCTIONS(language), *instructions]
    record = RecordText(set_status(fold_repairs(record.text) if folds else record.text, "PENDING", at))
    return record.with_changes(record.paragraph(_place_for_addendum(record), section))


def _place_for_addendum(record: RecordText) -> int:
    """Above the report area and the rule that leads up to it."""
    report = report_heading(record.lines)
    if report is None:
        return len(record.lines)
    above = [line for line in record.lines[: report.number] if line.text.strip()]
    return above[-1].number if above and is_rule(above[-1]) else report.number


def _set_renew_count(text: str, count: int) -> str:
    record = RecordText(text)
    status = find_label(record, STATUS_LABELS)
    if record.body_start or status is None or find_label(record, _RENEW_LABELS):
        return set_label(set_field(text, "renew_count", count), _RENEW_LABELS, lambda old: _with_count(old, count))
    field = f"| **Renew 次數** | {count} |" if status.in_table else f"- **Renew 次數**：{count}"
    below = record.lines[status.line.number + 1 :]
    remarks = list(takewhile(lambda line: line.text.startswith((" ", "\t")) and not line.fenced, below))
    return record.with_changes(insert(status.line.number + 1 + len(remarks), [field]))


def _with_count(value: str, count: int) -> str:
    old = re.match(r"([*`]*+)\d++(?![.．])(.*)", value)
    return f"{old[1]}{count}{old[2]}" if old else str(count)


def write_answer(text: str, label: str, line: str) -> str:
    """Ends the block of question `label` with its answer, unless it has one there."""
    record = RecordText(text)
    areas = sections(record.lines, lambda heading: headings.QUESTIONS.leads(caption(heading)))
    lines = [each for _, body in areas for each in body]
    leads = tuple(_answer_lead(label, language) for language in TicketLanguage)
    if any(each.text.startswith(leads) and not each.fenced for each in lines):
        return text
    asked = [each for each in lines if re.match(rf"\W*{re.escape(label)}(?![0-9])", each.title, re.IGNORECASE)]
    if not asked:
        section = headings.QUESTIONS(record.language)
        raise TowerError(f"no question {label} under `### {section}`; give the answer in a Renew")
    at = record.after_content(record.end_of(asked[-1]))
    return record.with_changes(insert(at, [_answer_line(label, line, record.language)]))


def _answer_lead(label: str, language: TicketLanguage) -> str:
    return f"- **{headings.ANSWER(language)} {one_line(label)}**"


def _answer_line(label: str, line: str, language: TicketLanguage) -> str:
    return _answer_lead(label, language) + COLON(language) + one_line(line)
