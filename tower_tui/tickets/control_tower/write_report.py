"""Writing a worker's report into its ticket, for `finish`. Whatever else the report area holds stays."""

from collections.abc import Sequence
from typing import NamedTuple

from tower_tui.model.frozen import frozen
from tower_tui.model.records import TicketLanguage
from tower_tui.tickets.control_tower.edit_field import RecordText, remove_field, set_field
from tower_tui.tickets.control_tower.edit_status import set_status
from tower_tui.tickets.control_tower.mend_ticket import mended
from tower_tui.tickets.control_tower.merge_instructions import RESULT_LABELS
from tower_tui.tickets.control_tower.read_report import FOLLOW_UP, report_heading, report_lines
from tower_tui.tickets.markdown.escaping import code, one_line, plain_quotation, timestamp
from tower_tui.tickets.markdown.line_editor import Splice, is_filler
from tower_tui.tickets.markdown.lines import Line, caption
from tower_tui.tickets.wording import headings
from tower_tui.tickets.wording.bilingual import COLON, NOTHING, Bilingual


class BranchEvidence(NamedTuple):
    branch: str
    base: str
    head: str


class MergeResult(NamedTuple):
    commit: str
    parents: Sequence[str]


@frozen
class WorkerReport:
    status: str
    at: float
    summary: str = ""
    problems: str = ""
    follow_ups: Sequence[str] = ()
    work: BranchEvidence | MergeResult | None = None


def write_report(text: str, report: WorkerReport) -> str:
    text = with_report_area(set_status(mended(text), report.status, report.at))
    if report.status != "BLOCKED":  # the open questions of a blocked ticket are answered in a Renew
        text = remove_field(text, "tower_question")
    if report.status == "DONE":
        text = set_field(text, "completed_at", timestamp(report.at))
    language = RecordText(text).language
    lead = f"- **{headings.FOLLOW_UP(language)}**{COLON(language)}"
    follow_ups = [lead + line for line in map(one_line, report.follow_ups) if line]

    text = _set_section(text, headings.STATUS, [report.status])
    text = _set_words(text, headings.SUMMARY, plain_quotation(report.summary), otherwise=[NOTHING(language)])
    text = _set_words(text, headings.PROBLEMS, plain_quotation(report.problems), otherwise=[NOTHING(language)])
    text = _set_words(text, headings.FOLLOW_UPS, follow_ups, otherwise=[])
    if isinstance(report.work, BranchEvidence):
        text = _set_section(text, headings.BRANCH_EVIDENCE, _branch_lines(report.work, language))
    elif report.work:
        text = _set_section(text, headings.MERGE_RESULT, _merge_lines(report.work, report.status, language))
    return _set_section(text, headings.REPORTED_AT, [timestamp(report.at)])


def with_report_area(text: str) -> str:
    record = RecordText(text)
    if report_heading(record.lines):
        return text
    heading = f"## {headings.REPORT(record.language)}"
    return record.with_changes(record.paragraph(len(record.lines), ["---", "", heading]))


def sections_named(record: RecordText, name: Bilingual) -> list[Line]:
    return [line for line in report_lines(record.lines) if line.level > 2 and name.leads(caption(line))]


def _branch_lines(work: BranchEvidence, language: TicketLanguage) -> list[str]:
    values = {"branch": work.branch, "base_sha": work.base, "validated_sha": work.head, "head_sha": work.head}
    return [f"- {label}{COLON(language)}{code(value)}" for label, value in values.items()]


def _merge_lines(work: MergeResult, status: str, language: TicketLanguage) -> list[str]:
    verdict = "PASS" if status == "DONE" else "FAIL"
    values = (code(work.commit), " / ".join(map(code, work.parents)), f"{verdict} {code(work.commit)}")
    return [f"- {label(language)}{COLON(language)}{value}" for label, value in zip(RESULT_LABELS, values, strict=True)]


def _set_words(text: str, name: Bilingual, lines: Sequence[str], otherwise: Sequence[str]) -> str:
    """Replaces what an earlier `finish` wrote in the section. What a worker wrote there by hand stays, above ours."""
    record = RecordText(text)
    found = sections_named(record, name)[-1:]
    body = [line for heading in found for line in record.lines[heading.number + 1 : record.end_of(heading)]]
    if all(is_filler(line) or _is_ours(line) for line in body):
        return _set_section(text, name, lines or otherwise)
    while is_filler(body[-1]) or _is_ours(body[-1]):
        body.pop()
    by_hand = "\n".join(line.text for line in body).split("\n")
    return _set_section(text, name, [*by_hand, "", *lines] if lines else by_hand)


def _is_ours(line: Line) -> bool:
    return not line.fenced and (line.text.startswith(">") or line.text in NOTHING or bool(FOLLOW_UP.match(line.text)))


def _set_section(text: str, name: Bilingual, lines: Sequence[str]) -> str:
    """Rewrites the last section of that name, which is the one that is read. With no lines, removes it."""
    record = RecordText(text)
    found = sections_named(record, name)
    if found:
        start, stop = found[-1].number, record.end_of(found[-1])
        if not lines:
            return record.with_changes(Splice(start, stop))
        title = f"{'#' * found[-1].level} {name(record.language)}"
        return record.with_changes(Splice(start, record.after_content(stop), [title, *lines]))
    if not lines:
        return text
    area = report_heading(record.lines)
    assert area
    time = sections_named(record, headings.REPORTED_AT)  # it comes last
    at = time[-1].number if time else record.after_content(record.end_of(area))
    return record.with_changes(record.paragraph(at, [f"### {name(record.language)}", *lines]))
