"""Writing new tickets and PLANs under the next free numbers."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tower_tui.errors import TowerError
from tower_tui.model.ids import Kind, ids_in
from tower_tui.model.records import Record
from tower_tui.tickets.control_tower.edit_field import RecordText, set_field, set_label
from tower_tui.tickets.control_tower.edit_ticket import renew
from tower_tui.tickets.control_tower.merge_instructions import MODE_NAMES, REPORT_FORM, merge_steps
from tower_tui.tickets.control_tower.numbering import free_ids, record_use
from tower_tui.tickets.control_tower.templates import Keys, plan_text, record_path, repo_name, ticket_text
from tower_tui.tickets.files.atomic_edit import create_file
from tower_tui.tickets.files.read import FOLDER, read_text
from tower_tui.tickets.markdown.escaping import code, one_line, quotation, short_title
from tower_tui.tickets.store import TicketStore

_ORIGIN = "tower_origin"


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
        raise TowerError("A ticket needs a title")
    ticket = _next_id(store, Kind.TICKET)
    keys: Keys = {"repo": repo_name(store.root), "depends_on": depends_on, "affects_files": files}
    text = ticket_text(ticket, plan, short_title(title), quotation(f"{title}\n\n{instructions}"), at, keys)
    return _write(store, Written(ticket, record_path(store.root, ticket, title, "task")), text)


def write_idea_plan(store: TicketStore, ticket: str, suggestion: str, origin: str, at: float) -> Written:
    if earlier := _written_before(store, "PLAN-*.md", origin):
        return earlier
    plan = _next_id(store, Kind.PLAN)
    title = short_title(suggestion.strip().partition("\n")[0].lstrip("-*+> "))
    description = [f"{ticket} 的回報建議：", "", *quotation(suggestion)]
    text = plan_text(plan, title, "IDEA", description, at, {_ORIGIN: origin})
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
) -> Written:
    name = f"-merge-{merged.id}.md"
    if earlier := _written_before(store, f"*{name}", origin):
        return earlier
    ticket = _next_id(store, Kind.TICKET)
    keys: Keys = {
        "type": "chore",
        "repo": repo_name(store.root),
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
        *merge_steps(merged.id, mode, base, head),
    ]
    title = f"合併 {merged.id} → {target}"
    text = ticket_text(ticket, plan, title, instructions, at, keys, labels=labels, report=REPORT_FORM)
    return _write(store, Written(ticket, store.root / FOLDER / f"{ticket}{name}"), text)


def renew_merge_ticket(text: str, count: int, mode: str, base: str, head: str, instructions: str, at: float) -> str:
    merged = ids_in(RecordText(text).key("merges"))
    if not merged:
        raise TowerError("its frontmatter no longer names the merged ticket; put `merges` back")
    text = set_field(set_field(text, "merge_mode", mode), "base_main_sha", base)
    text = set_label(text, ["合併模式"], lambda _: MODE_NAMES[mode])
    text = set_label(text, ["base_main_sha"], lambda _: code(base))
    facts = "The last attempt was not landed. Start again with the steps below, and write the report anew."
    steps = "\n".join([instructions.strip(), "", *merge_steps(merged[0], mode, base, head)])
    return renew(text, count, facts, steps, (), at)


def _next_id(store: TicketStore, kind: Kind) -> str:
    store.refresh()
    return next(free_ids(store.root, kind, store.ids()))


def _write(store: TicketStore, written: Written, text: str) -> Written:
    create_file(written.path, text)
    return _announce(store, written)


def _announce(store: TicketStore, written: Written) -> Written:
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
            return _announce(store, Written(record.key("id"), path))
    return None
