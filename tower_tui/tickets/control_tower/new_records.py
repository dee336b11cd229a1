"""Writing new tickets and PLANs under the next free numbers."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tower_tui.errors import TowerError
from tower_tui.model.effects import Renew, Repair
from tower_tui.model.ids import Kind, ids_in
from tower_tui.model.records import Record, TicketLanguage
from tower_tui.tickets.control_tower.edit_field import RecordText, set_field, set_label
from tower_tui.tickets.control_tower.edit_ticket import renew
from tower_tui.tickets.control_tower.merge_instructions import MODE_NAMES, merge_steps, report_form
from tower_tui.tickets.control_tower.numbering import free_ids, record_use
from tower_tui.tickets.control_tower.templates import Keys, plan_text, record_path, repo_key, ticket_text
from tower_tui.tickets.files.atomic_edit import create_file
from tower_tui.tickets.files.read import FOLDER, read_text
from tower_tui.tickets.markdown.escaping import code, one_line, quotation, short_title
from tower_tui.tickets.store import TicketStore
from tower_tui.tickets.wording import effects as words
from tower_tui.tickets.wording.bilingual import Bilingual
from tower_tui.wording.messages import about_tickets

_ORIGIN = "tower_origin"
_SUGGESTED_BY = Bilingual("{ticket} 的回報建議：", "The report of {ticket} suggests:")
_MERGE_TITLE = Bilingual("合併 {ticket} → {target}", "Merge {ticket} into {target}")


class Written(NamedTuple):
    id: str
    path: Path


def write_ticket(
    store: TicketStore,
    plan: str,
    title: str,
    instructions: str,
    at: float,
    depends_on: Sequence[str] = (),
    files: Sequence[str] = (),
) -> Written:
    if not one_line(title):
        raise TowerError(about_tickets.NO_TITLE())
    ticket = _next_id(store, Kind.TICKET)
    keys: Keys = {"repo": repo_key(store.root), "depends_on": depends_on, "affects_files": files}
    task = quotation(f"{title}\n\n{instructions}")
    text = ticket_text(ticket, plan, short_title(title), task, at, keys, language=_language_of(store, plan))
    return _write(store, Written(ticket, record_path(store.root, ticket, title, "task")), text)


def write_idea_plan(store: TicketStore, ticket: str, suggestion: str, origin: str, at: float) -> Written:
    if earlier := _written_before(store, "PLAN-*.md", origin):
        return earlier
    plan = _next_id(store, Kind.PLAN)
    title = short_title(suggestion.strip().partition("\n")[0].lstrip("-*+> "))
    language = _language_of(store, ticket)
    description = [_SUGGESTED_BY(language, ticket=ticket), "", *quotation(suggestion)]
    text = plan_text(plan, title, "IDEA", description, at, {_ORIGIN: origin}, language=language)
    return _write(store, Written(plan, record_path(store.root, plan, title, "idea")), text)


def write_merge_ticket(
    store: TicketStore,
    plan: str,
    merged: Record,
    *,
    mode: str,
    target: str,
    base: str,
    head: str,
    scope: Sequence[str],
    worktree: Path,
    origin: str,
    at: float,
    branch_name: str = "",
) -> Written:
    name = f"-merge-{merged.id}.md"
    if earlier := _written_before(store, f"*{name}", origin):
        return earlier
    ticket = _next_id(store, Kind.TICKET)
    keys: Keys = {
        "type": "chore",
        "repo": repo_key(store.root),
        "kind": "merge",
        "merges": [merged.id],
        "merge_mode": mode,
        "integration_worktree": str(worktree),
        "base_main_sha": base,
        "merge_target": target,
        "affects_files": scope,
        _ORIGIN: origin,
    }
    labels = {
        "intervention_type": "decision-requiring",
        "合併模式": MODE_NAMES[mode],
        "整合 worktree": code(str(worktree)),
        "base_main_sha": code(base),
    }
    instructions = [
        f"The ticket of {merged.id} is {code(merged.path)}. If this one has been renewed, follow the steps of its "
        "last Renew in place of these.",
        "",
        *merge_steps(merged.id, branch_name or merged.id, mode, base, head, merged.language),
    ]
    title, form = _MERGE_TITLE(merged.language, ticket=merged.id, target=target), report_form(merged.language)
    text = ticket_text(
        ticket, plan, title, instructions, at, keys, labels=labels, report=form, language=merged.language
    )
    return _write(store, Written(ticket, store.root / FOLDER / f"{ticket}{name}"), text)


def renew_merge_ticket(
    text: str,
    count: int,
    mode: str,
    base: str,
    head: str,
    at: float,
    why: Renew | Repair | None = None,
    branch_name: str = "",
) -> str:
    """`why` is what the ticket would be told, were it no merge ticket."""
    record = RecordText(text)
    merged, language = ids_in(record.key("merges")), record.language
    if not merged:
        raise TowerError("its frontmatter no longer names the merged ticket; put `merges` back")
    text = set_field(set_field(text, "merge_mode", mode), "base_main_sha", base)
    text = set_label(text, ["合併模式"], lambda _: MODE_NAMES[mode])
    text = set_label(text, ["base_main_sha"], lambda _: code(base))
    facts = "The last attempt was not landed. Start again with the steps below, and write the report anew."
    told = words.Addendum("", "")
    if why:
        told = words.renewal(why, language) if isinstance(why, Renew) else words.repair(why, language)
    steps = "\n".join(
        [
            told.instructions,
            "",
            *merge_steps(merged[0], branch_name or merged[0], mode, base, head, language),
        ]
    )
    replies = why.replies if isinstance(why, Renew) else ()
    return renew(text, Renew(record.key("id"), count, f"{facts}\n\n{told.facts}", steps, at, replies=replies))


def is_control_tower_project(store: TicketStore) -> bool:
    """Whether its PLANs are in Control Tower's own format, or else its tickets if it has no PLAN."""
    records = store.plans() or store.find_each(sorted(store.hot_tickets())[:1]).values()
    return any(record.language is TicketLanguage.CHINESE and not record.problem for record in records)


def _language_of(store: TicketStore, record_id: str) -> TicketLanguage:
    record = store.find(record_id)
    return record.language if record else TicketLanguage.CHINESE


def _next_id(store: TicketStore, kind: Kind) -> str:
    store.refresh()
    return next(free_ids(store.root, kind, store.ids()))


def _write(store: TicketStore, written: Written, text: str) -> Written:
    create_file(written.path, text)
    return _register(store, written)


def _register(store: TicketStore, written: Written) -> Written:
    store.refresh([written.path])
    record_use(store.root, written.id)
    return written


def _written_before(store: TicketStore, pattern: str, origin: str) -> Written | None:
    """The file that the same effect wrote before a crash, which may have come before its number was recorded."""
    for path in (store.root / FOLDER).glob(pattern):
        try:
            record = RecordText(read_text(path))
        except TowerError:
            continue
        if record.key(_ORIGIN) == one_line(origin):
            return _register(store, Written(record.key("id"), path))
    return None
