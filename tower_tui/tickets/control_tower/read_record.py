"""Turns the bytes of one file into a `Record`. What cannot be read becomes an INVALID one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tower_tui.model.ids import PLAN, Kind, ids_in, is_ticket, kind_of
from tower_tui.model.records import INVALID, Record, Report, TicketLanguage
from tower_tui.model.text_normalise import bare, says_nothing, without_remarks
from tower_tui.system.secrets import blank
from tower_tui.tickets.control_tower.read_fields import H1, STATUS_LABELS, read_fields
from tower_tui.tickets.control_tower.read_report import above_report, mended_lines, read_report
from tower_tui.tickets.control_tower.statuses import status_in
from tower_tui.tickets.files.names import declared_id, id_in_name
from tower_tui.tickets.files.read import FOLDER, Unreadable, decode
from tower_tui.tickets.markdown import frontmatter
from tower_tui.tickets.markdown.frontmatter import BadFrontmatter, Fields
from tower_tui.tickets.markdown.lines import scan
from tower_tui.tickets.table.row_references import mentions_a_row
from tower_tui.wording.messages import about_tickets

LANGUAGE_KEY = "tower_language"
ARCHIVE = f"{FOLDER}/_archive"

_ID_LABELS = ("id", "工單編號", "編號", "bug編號", "報修編號", "計劃編號", "實驗編號", "plan編號", "票號", H1)
_TITLE_LABELS = ("title", "任務名稱", "標題")
_PLAN_LABELS = ("project", "plan_id", "關聯plan")
_RESEARCH_LABELS = ("links.research_workorder", "research_workorder", "關聯研究")
_NEEDS_LABELS = ("depends_on", "依賴", "前置工單")

_PLAN_LINK = re.compile(rf"\W*({PLAN})(?![A-Z0-9])")
_RAW_PLAN_LINK = re.compile(rf"(?m)^(?:project:|plan_id:|[^\n]{{0,20}} PLAN\*\*)[^\nP]{{0,8}}({PLAN})".encode())
_ID_RANGE = re.compile(r"(?<![A-Z0-9-])T([0-9]{1,6}) ?[-~–] ?T([0-9]{1,6})")
_LONGEST_RANGE = 100
_MOST_RANGES = 100
_LONGEST_QUESTION_TIMEOUT = 120


def read_record(path: str, content: bytes, modified: float = 0, *, with_report: bool = True) -> Record:
    """`path` is relative to the project, and its name starts with an ID."""
    try:
        text = decode(Path(path), content)
        head, body = frontmatter.split(text)
    except Unreadable as error:
        return unreadable(path, error.problem, modified, content)
    except BadFrontmatter as error:
        return unreadable(path, str(error), modified, content)
    fields = read_fields(above_report(scan(body)))
    report = read_report(mended_lines(blank(body))) if with_report and "#" in body else Report()
    return _record(path, modified, head, fields, report)


def language_of(head: Fields) -> TicketLanguage:
    return (
        TicketLanguage.ENGLISH
        if frontmatter.first(head, LANGUAGE_KEY).lower() == TicketLanguage.ENGLISH
        else TicketLanguage.CHINESE
    )


def unreadable(path: str, problem: str, modified: float = 0, content: bytes = b"") -> Record:
    """Makes the record of an unreadable file. It keeps its PLAN if possible, so the PLAN cannot close without it."""
    record_id = id_in_name(path.rpartition("/")[2]) or path
    link = _RAW_PLAN_LINK.search(content)
    return Record(
        record_id,
        kind_of(record_id),
        path,
        INVALID,
        problem=problem,
        archived=path.startswith(f"{ARCHIVE}/"),
        modified=modified,
        plan=link[1].decode() if link else None,
    )


def _record(path: str, modified: float, head: Fields, body: Fields, report: Report) -> Record:
    def given(*labels: str) -> list[str]:
        """The values under these labels, the frontmatter's first."""
        return [value for fields in (head, body) for label in labels for value in fields.get(label, ())]

    def listed(*labels: str) -> list[str]:
        """An empty list in the frontmatter also outranks the body."""
        return next((fields[label] for fields in (head, body) for label in labels if label in fields), [])

    def key(name: str) -> str:
        return frontmatter.first(head, name)

    blank = unreadable(path, "", modified)
    name = path.rpartition("/")[2]
    status, problem = _status(head, body, blank.kind)
    record_id = blank.id if problem else _own_id(blank.id, name, head, given(*_ID_LABELS))
    plans = (_PLAN_LINK.match(value.upper()) for value in map(bare, given(*_PLAN_LABELS)))
    own_labels = (*_TITLE_LABELS, H1, *_PLAN_LABELS)
    other_labels = [label for label in head | body if label not in (*own_labels, *_NEEDS_LABELS)]
    timeout = _number([key("worker_question_timeout")])
    return replace(
        blank,
        id=record_id,
        status=status,
        problem=problem,
        language=language_of(head),
        title=" ".join(next(iter(given(*_TITLE_LABELS)), _title_in_heading(given(H1), name, record_id)).split()),
        plan=next((link[1] for link in plans if link), None),
        research=next(filter(is_ticket, _ids(given(*_RESEARCH_LABELS))), None),
        is_research=name.startswith(f"{record_id}-research-")
        or any(bare(value).lower().startswith(("research", "研究")) for value in given("type", "類型")[:1]),
        depends_on=tuple(dict.fromkeys(_ids(listed(*_NEEDS_LABELS)))),
        renew_count=_number(given("renew_count", "renew次數")) or 0,
        mentioned_files=tuple(head.get("mentioned_files", ())),
        affects_files=tuple(head["affects_files"] if "affects_files" in head else _paths(listed("affects_files"))),
        isolated=key("isolation").lower() == "worktree",
        merge_target=key("merge_target") or None,
        merges=next(_ids(head.get("merges", ())), None),
        repo=key("repo") or None,
        agent=key("agent").lower() or None,
        model=key("model") or None,
        waiting_user=bare(key("waiting_user")).upper() or None,
        doubt=key("tower_doubt") or None,
        may_repeat=key("tower_may_repeat") or None,
        question_open=key("tower_question").lower() == "open",
        question_timeout=timeout if timeout is not None and timeout <= _LONGEST_QUESTION_TIMEOUT else None,
        report=report,
        self_labels=tuple(filter(mentions_a_row, given(*own_labels))),
        row_mentions=tuple(filter(mentions_a_row, given(*other_labels))),
    )


def _status(head: Fields, body: Fields, kind: Kind) -> tuple[str, str | None]:
    """The status, or INVALID and why."""
    in_body = next((values for label, values in body.items() if label in STATUS_LABELS), [])
    written = head.get("status") or in_body[:1]
    statuses = {status_in(text, kind) for text in written}
    isolation = [value for value in head.get("isolation", ()) if value.lower() != "worktree"]
    if not written:
        return INVALID, about_tickets.NO_STATUS()
    if len(statuses) > 1:
        return INVALID, about_tickets.TWO_STATUSES()
    if not (status := statuses.pop()):
        return INVALID, about_tickets.UNKNOWN_STATUS(status=written[0][:40])
    if isolation:
        return INVALID, about_tickets.BAD_ISOLATION(value=isolation[0][:40])
    return status, None


def _own_id(by_name: str, file_name: str, head: Fields, declared: Sequence[str]) -> str:
    """The frontmatter may give any ID. The body can only add a sub-ID to the one in the file's name."""
    own = next(filter(None, (declared_id(text, file_name) for text in declared)), by_name)
    return own if head.get("id") or own.startswith(f"{by_name}-") else by_name


def _title_in_heading(headings: Sequence[str], file_name: str, record_id: str) -> str:
    titles = (text.split(record_id, 1)[-1].lstrip(" -—–:：") for text in (*headings, file_name[: -len(".md")]))
    return next(filter(None, titles), "")


def _ids(values: Sequence[str]) -> Iterator[str]:
    """The IDs that the values name, but not those in remarks: `無（與 T0010 平行）` names none."""
    naming = "\n".join(text for text in map(without_remarks, values) if not text.startswith(("無", "无")))
    yield from ids_in(_ID_RANGE.sub(_spelled_out, naming.upper(), _MOST_RANGES))


def _spelled_out(span: re.Match[str]) -> str:
    numbers = range(int(span[1]), int(span[2]) + 1)
    return " ".join(f"T{n:0{len(span[1])}}" for n in numbers) if 0 < len(numbers) <= _LONGEST_RANGE else span[0]


def _number(values: Sequence[str]) -> int | None:
    numbers = (re.match(r"[0-9]{1,9}(?![0-9.])", bare(value)) for value in values)
    return next((int(number[0]) for number in numbers if number), None)


def _paths(values: Sequence[str]) -> Iterator[str]:
    for value in values:
        named = re.findall(r"`([^`]+)`", value) or re.split(r"[,、]", without_remarks(value).strip("[]"))
        yield from (path.strip() for path in named if not says_nothing(path))
