"""Entries in Control Tower's `_decision-log.md`. The file is never created: a project that wants it has it."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from tower_tui.model.decision_kinds import By
from tower_tui.model.effects import SettleItem
from tower_tui.model.merge_log import Merged
from tower_tui.model.plan_view import UserItem
from tower_tui.model.records import Question
from tower_tui.model.run_log import Answered
from tower_tui.tickets.control_tower.numbering import highest_decision, record_use
from tower_tui.tickets.files.atomic_edit import edit
from tower_tui.tickets.files.read import DECISION_LOG, FOLDER
from tower_tui.tickets.markdown.escaping import one_line, short_title
from tower_tui.tickets.markdown.line_editor import Document, Splice, insert, replace
from tower_tui.tickets.markdown.lines import caption
from tower_tui.tickets.markdown.tables import cells, is_ruler, tables
from tower_tui.tickets.wording.effects import DECIDED_BY

_USED = re.compile(r"(?m)^(?:\| *|#+ *)\**D([0-9]{1,9})(?![0-9])")
_INDEX = ["## 索引", "", "| ID | 日期 | 決策 | 相關工單 |", "|----|------|------|---------|"]
_DETAILS = "詳細紀錄"
_NO_ENTRIES = "（尚無紀錄）"


class LoggedDecision(NamedTuple):
    title: str  # it tells the entry from all others, so that it is added once
    at: float
    ticket: str
    background: str
    options: Sequence[str]
    choice: str
    by: By
    effect: str


def of_answer(fact: Answered, question: Question | None, at: float) -> LoggedDecision:
    options = [text for _, text in question.options] if question else []
    effect = "、".join(question.paths) if question and question.paths else f"{fact.ticket} 依答覆繼續"
    title, background = f"{fact.ticket} {fact.question} {fact.asked}", f"Worker 提問：{fact.asked}"
    return LoggedDecision(title, at, fact.ticket, background, options, fact.answer, fact.by, effect)


def of_merge(fact: Merged, at: float) -> LoggedDecision:
    title = f"合併 {fact.ticket} → {fact.target}（{fact.commit[:12]}）"
    background = f"{fact.ticket} 已在隔離分支完成" + ("，合併結果通過驗收" if fact.verified else "")
    options = [f"快轉 {fact.target}", "暫不合併"]
    effect = f"{fact.target} 前進到合併 commit {fact.commit}"
    return LoggedDecision(title, at, fact.ticket, background, options, f"[A] {options[0]}", fact.by, effect)


def of_item(settled: SettleItem, item: UserItem) -> LoggedDecision:
    background = item.summary or f"{settled.ticket} 等待使用者決定"
    options = [re.sub("^[A-Z] ", "", option) for option in item.options]
    title, effect = f"{settled.ticket} {item.id} 已由使用者決定", f"依賴 {settled.ticket} 的工單不再等待"
    return LoggedDecision(title, settled.at, settled.ticket, background, options, settled.answer, By.OPERATOR, effect)


def add(root: Path, decisions: Sequence[LoggedDecision]) -> None:
    """Adds those that the log lacks, if there is a log, and raises the state file's count."""
    path = root / FOLDER / DECISION_LOG
    if not (decisions and path.exists()):
        return
    counted = highest = highest_decision(root)

    def with_entries(text: str) -> str:
        nonlocal highest
        highest = max(counted, *map(int, _USED.findall(text)), 0)
        for decision in decisions:
            if f"| {_title(decision)} |" not in text:
                highest += 1
                text = _with_entry(text, f"D{highest:03}", decision)
        return text

    edit(path, with_entries)
    record_use(root, f"D{highest:03}")


def _title(decision: LoggedDecision) -> str:
    """BAT ends a cell at any bar, even an escaped one."""
    return re.sub("[|｜]", "／", short_title(decision.title))


def _with_entry(text: str, number: str, decision: LoggedDecision) -> str:
    date, title = f"{datetime.fromtimestamp(decision.at):%Y-%m-%d}", _title(decision)
    document = Document(text)
    document = Document(
        document.with_changes(_index_row(document, f"| {number} | {date} | {title} | {decision.ticket} |"))
    )
    options = [*decision.options, "其他", "暫不決定"][: max(len(decision.options), 2)]  # the format wants two or more
    entry = [
        f"### {number} {date} — {title}",
        "",
        f"- **背景**：{one_line(decision.background)}",
        "- **選項**：",
        *(f"  - [{letter}] {one_line(option)}" for letter, option in zip(ascii_uppercase, options, strict=False)),
        f"- **決定**：{one_line(decision.choice)}，理由：{DECIDED_BY[decision.by].chinese}（tower-tui）",
        f"- **影響**：{one_line(decision.effect)}",
        f"- **相關工單**：{decision.ticket}",
    ]
    return document.with_changes(_details(document, entry))


def _index_row(document: Document, row: str) -> Splice:
    """The newest comes first."""
    for header, *rows in tables(document.lines):
        if rows and is_ruler(rows[0]) and cells(header.text)[0].strip("* ").upper() in ("ID", "編號"):
            return insert(rows[0].number + 1, [row])
    first = document.heading(lambda line: line.level > 1)
    return document.paragraph(first.number if first else len(document.lines), [*_INDEX, row])


def _details(document: Document, entry: list[str]) -> Splice:
    if newest := document.heading(lambda line: re.match("D[0-9]", line.title)):
        return document.paragraph(newest.number, entry)
    section = document.heading(lambda line: caption(line).startswith(_DETAILS))
    if section is None:
        return document.paragraph(len(document.lines), [f"## {_DETAILS}（倒序）", "", *entry])
    body = document.lines[section.number : document.end_of(section)]
    if placeholder := next((line for line in body if line.text.strip() == _NO_ENTRIES), None):
        return replace(placeholder.number, *entry)
    return document.paragraph(document.after_content(document.end_of(section)), entry)
