"""The text and file names of new tickets and PLANs, in Control Tower's format or in English."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

from tower_tui.model.records import TicketLanguage
from tower_tui.tickets.control_tower.read_record import LANGUAGE_KEY
from tower_tui.tickets.files.read import FOLDER
from tower_tui.tickets.markdown.escaping import one_line, timestamp, yaml_lines
from tower_tui.tickets.wording import headings

Keys = Mapping[str, str | int | Sequence[str] | None]

_REPORT_SECTIONS = {
    TicketLanguage.CHINESE: ("完成狀態", "產出摘要", "互動紀錄", "Renew 歷程", "遭遇問題", "回報時間"),
    TicketLanguage.ENGLISH: (headings.STATUS.english, headings.SUMMARY.english, headings.PROBLEMS.english),
}


def record_path(root: Path, record_id: str, title: str, otherwise: str) -> Path:
    """Names the file by the title's English words, if it has any."""
    words = re.findall(
        "[a-z0-9]+", unicodedata.normalize("NFKD", title[:200]).encode("ascii", "ignore").decode().lower()
    )
    return root / FOLDER / f"{record_id}-{'-'.join(words[:6])[:48].rstrip('-') or otherwise}.md"


def repo_name(root: Path) -> str | None:
    """The folder name of the git top level, which a worker checks before it writes anything."""
    root = root.resolve()
    return next((folder.name for folder in (root, *root.parents) if (folder / ".git").exists()), None)


def repo_key(root: Path) -> str | None:
    """A new ticket's `repo`, or None for a project in a subfolder of its repository.

    `ct-exec` compares it with the project's folder when isolated and with the top level otherwise, so none fits there.
    """
    return root.resolve().name if (root / ".git").exists() else None


def ticket_text(
    ticket: str,
    plan: str,
    title: str,
    instructions: Sequence[str],
    at: float,
    keys: Keys,
    *,
    status: str = "PENDING",
    labels: Mapping[str, str] | None = None,
    report: Sequence[str] = (),
    language: TicketLanguage = TicketLanguage.CHINESE,
) -> str:
    """`instructions` and `report` are lines of Markdown, and are trusted."""
    head: Keys = {"type": "impl", "project": plan, **keys, "renew_count": 0}
    facts = {
        "工單編號": ticket,
        "任務名稱": title,
        "狀態": status,
        "關聯 PLAN": plan,
        "Renew 次數": "0",
        **(labels or {}),
    }
    sections = [line for section in _REPORT_SECTIONS[language] for line in ("", f"### {section}")]
    return _joined(
        *_frontmatter("workorder", ticket, title, status, at, head, language),
        f"# {'' if language is TicketLanguage.ENGLISH else '工單 '}{ticket} — {one_line(title)}",
        *_metadata(facts, language),
        *("", f"## {headings.TASK(language)}", "", *instructions),
        *("", "---", "", f"## {headings.REPORT(language)}", *sections[:2], *report, *sections[2:]),
    )


def plan_text(
    plan: str,
    title: str,
    status: str,
    description: Sequence[str],
    at: float,
    keys: Keys,
    *,
    language: TicketLanguage = TicketLanguage.CHINESE,
) -> str:
    """`description` is lines of Markdown, and is trusted."""
    facts = {"編號": plan, "標題": title, "狀態": status, "建立時間": timestamp(at), "完成時間": "（完成時填入）"}
    return _joined(
        *_frontmatter("plan", plan, title, status, at, {"priority": "medium", **keys}, language),
        f"# {plan} — {one_line(title)}",
        *_metadata(facts, language),
        *("", f"## {headings.DESCRIPTION(language)}", "", *description),
    )


def _frontmatter(
    kind: str, record_id: str, title: str, status: str, at: float, keys: Keys, language: TicketLanguage
) -> list[str]:
    common: Keys = {"schema_version": 1, "schema_kind": kind, "id": record_id, "title": title, "status": status}
    marked: Keys = {LANGUAGE_KEY: language.value if language is TicketLanguage.ENGLISH else None}
    lines = ["---"]
    for key, value in {**common, "created_at": timestamp(at), **marked, **keys}.items():
        if value or isinstance(value, str | int):
            first, *items = yaml_lines(value)
            lines += [f"{key}:{first}", *items]
    return [*lines, "---"]


def _metadata(facts: Mapping[str, str], language: TicketLanguage) -> list[str]:
    """Control Tower repeats the frontmatter in the body. An English record says each thing once."""
    if language is TicketLanguage.ENGLISH:
        return []
    return ["", "## 元資料", *(f"- **{label}**：{one_line(value)}" for label, value in facts.items())]


def _joined(*lines: str) -> str:
    return "\n".join(lines).rstrip() + "\n"
