"""`finish`: a worker hands in its ticket, or a reviewer its verdict. It needs no running tower."""

import os
import sys
import time
from argparse import Namespace

from tower_tui.cli.own_ticket import OwnTicket, refuse_if_long
from tower_tui.cli.text import say
from tower_tui.errors import TowerError
from tower_tui.model.records import Record
from tower_tui.model.report_syntax import WORDS
from tower_tui.system.secrets import blank_within
from tower_tui.tickets.config import read_config
from tower_tui.tickets.control_tower.write_report import BranchEvidence, MergeResult, WorkerReport, write_report


def finish(arguments: Namespace) -> int:
    own, status = OwnTicket("finish", arguments.project), arguments.status.upper()
    refuse_if_long(arguments.summary, arguments.problems, *arguments.follow_ups, *arguments.hand_backs)
    if own.is_reviewer:
        return _give_verdict(own, arguments)
    own.refuse_if_superseded()
    record = own.record()
    work = _work(own, record, must_be_ready=status == "DONE")
    texts = arguments.summary, arguments.problems, arguments.follow_ups, arguments.hand_backs
    summary, problems, follow_ups, hand_backs = blank_within(texts)
    report = WorkerReport(status, time.time(), summary, problems, follow_ups, work)
    _post_cost(own, arguments.cost)
    own.edit(record, lambda text: write_report(_with_hand_backs(text, hand_backs), report))
    _commit_if_configured(own, record, status)
    own.report(next(word for word, statuses in WORDS.items() if status in statuses))
    say(f"{own.id} is handed in as {status}. Change nothing more, and end your turn.")
    return 0


def _with_hand_backs(text: str, remarks: list[str]) -> str:
    if not remarks:
        return text
    from tower_tui.tickets.importing.checklist import hand_back

    return hand_back(text, remarks)


def _give_verdict(own: OwnTicket, arguments: Namespace) -> int:
    approved = arguments.status == "done"
    findings = "\n".join(filter(None, [arguments.problems, arguments.summary, *arguments.follow_ups])).strip()
    if not (approved or findings):
        raise TowerError("Say with --problems what the worker has to put right, and run this again.")
    _post_cost(own, arguments.cost)
    own.post("Verdict", ticket=own.id, attempt=own.attempt, approved=approved, findings=findings)
    say(f"Your verdict on {own.id} is recorded: {'approved' if approved else 'sent back'}. End your turn.")
    return 0


def _post_cost(own: OwnTicket, cost: float | None) -> None:
    if cost is not None:
        own.post("Spent", ticket=own.id, attempt=own.attempt, cost_usd=cost)


def _work(own: OwnTicket, record: Record, must_be_ready: bool) -> BranchEvidence | MergeResult | None:
    """A worker in the operator's checkout has no commit of its own."""
    if not (record.merges or os.environ.get("CT_WORKTREE")):
        return None
    from tower_tui.cli.finish_work import work_of

    return work_of(own, record, must_be_ready)


def _commit_if_configured(own: OwnTicket, record: Record, status: str) -> None:
    """The report is the tower's edit, and so follows `auto_commit`."""
    config = read_config(own.root)
    if config.auto_commit:
        from tower_tui.repo.commit_edits import commit

        message = config.commit_format.format(description=f"report {status}", scope=own.id)
        try:
            commit(own.root, [own.root / record.path], message)
        except TowerError as error:
            print(f"tower-tui: the report is written, but not committed. {error}", file=sys.stderr)
