"""The facts that several decisions show."""

from tower_tui.model.decisions import Evidence, Label
from tower_tui.rules.step_context import StepContext
from tower_tui.wording.messages import about_tickets

_MAX_QUOTE = 4000


def quote(label: Label, text: str) -> Evidence:
    return Evidence(label, text if len(text) <= _MAX_QUOTE else text[:_MAX_QUOTE] + "…")


def about_ticket(ctx: StepContext, ticket: str) -> list[Evidence]:
    """Quotes what the ticket's file and its last worker say."""
    record = ctx.record(ticket)
    if record is None:
        return [Evidence(Label.ERROR, about_tickets.NO_FILE(ticket=ticket))]
    seen = ctx.worker_status(ctx.job(ticket).attempt)
    claimed = record.report.claimed_status or record.status
    return [
        Evidence(Label.FILE, record.path),
        Evidence(Label.STATUS, f"{record.status}: {record.problem}" if record.problem else record.status),
        Evidence(Label.CLAIMED, claimed if claimed != record.status else ""),
        quote(Label.WORKER, seen.words),
        quote(Label.SANDBOX, "\n".join(seen.refused)),
        quote(Label.NOTES, record.report.notes),
    ]
