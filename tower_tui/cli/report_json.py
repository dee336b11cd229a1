"""The JSON of `report` and `show`. Its keys are public: they are added to, and never renamed or removed."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

from tower_tui.cli.status import counters_json, decision_json, limits_json
from tower_tui.engine.review.findings import findings, marks
from tower_tui.engine.review.kept_worktrees import LeftWorktree
from tower_tui.engine.review.morning import by_risk
from tower_tui.engine.review.standing import standing
from tower_tui.engine.review.summary import PlanReview, TicketSummary
from tower_tui.model.log_entry import Fact
from tower_tui.model.run_log import Answered
from tower_tui.tickets.markdown.escaping import timestamp
from tower_tui.wording import Language
from tower_tui.wording.log_sentences import about_its_ticket, sentence


def review_json(review: PlanReview, worktrees: Sequence[LeftWorktree]) -> dict[str, object]:
    run, times = review.run, review.times
    return {
        "plan": review.plan,
        "title": review.title,
        "mode": run.mode,
        "hold": run.hold,
        "complete": review.is_complete,
        "began": timestamp(times.began),
        "by_risk": _by_risk_json(review),
        "noted": [{"event": fact.event, **vars(fact), "what": sentence(Language.EN, fact)} for fact in review.noted],
        "for_person": [
            {"key": it.key, "title": it.title, "ticket": it.ticket, "reason": it.reason} for it in review.for_person
        ],
        "after_person": [{"key": it.key, "title": it.title} for it in review.after_person],
        "rows": [ticket_json(row) for row in review.rows],
        "dropped": [ticket_json(row) for row in review.dropped],
        "decisions": [decision_json(each) for each in review.decisions],
        "decided_by_tower": decided_json(review.tickets),
        "kept_worktrees": [asdict(each) for each in worktrees],
        "ended_processes": review.ended_processes,
        "limits": limits_json(run),
        "quota": [asdict(each) for each in run.quotas],
        "counters": counters_json(run.counters),
        "tokens": review.usage.tokens,
        "cost_usd": review.usage.cost_usd,
        "seconds": {
            "total": round(times.total, 1),
            "working": round(times.working, 1),
            "waiting": round(times.waiting, 1),
            "critical_path": round(times.critical, 1),
        },
        "critical_path": times.critical_path,
    }


def _by_risk_json(review: PlanReview) -> dict[str, object]:
    morning = by_risk(review)
    return {
        "needs_you": [each.id for each in morning.needs_you],
        "assumptions": [each.id for each in morning.assumptions],
        "changed_expectations": [each.ticket for each in morning.changed_expectations],
        "unproved": [each.ticket for each in morning.unproved],
    }


def ticket_json(row: TicketSummary) -> dict[str, object]:
    verdict, undone = row.verdict, row.undone
    return {
        "number": row.number,
        "ticket": row.ticket,
        "title": row.title,
        "status": row.status,
        "standing": " ".join([row.row_status.place, *row.row_status.about]),
        "state": standing(Language.EN, row),
        "settled": row.is_settled,
        "skipped": row.skipped,
        "seen": row.seen,
        "commit": row.commit,
        "commits": [merged.commit for merged in row.merges],
        "undone": undone and {"commit": undone.commit, "because": undone.because, "text": undone.text},
        "changed_nothing": row.changed_nothing,
        "attempts": row.attempts,
        "seconds": round(row.seconds, 1),
        "tokens": row.usage.tokens,
        "cost_usd": row.usage.cost_usd,
        "summary": row.summary,
        "notes": row.notes,
        "suggestions": row.suggestions,
        "tasks": [{"key": it.key, "title": it.title, "handed_back": it.handed_back} for it in row.tasks],
        "diffstat": row.diffstat,
        "tests_passed": row.tests_passed,
        "assumptions": [
            {"question": it.question, "asked": it.asked, "answer": it.answer, "state": _state_of(it)}
            for it in row.assumptions
        ],
        "proof": row.proof and vars(row.proof),
        "flaky": [vars(each) for each in row.flaky],
        "new_tests": row.new_tests and vars(row.new_tests),
        "marks": [each.en for each in marks(row)],
        "findings": [
            {"topic": each.topic, "label": each.label.en, "text": each.text, "names": each.names}
            for each in findings(row)
        ],
        "review": verdict and {"approved": verdict.approved, "findings": verdict.findings},
        "extra_files": row.extra_files,
        "protected_files": row.protected_files,
        "changed_tests": row.changed_tests,
        "repairs": row.repairs,
        "limits": [{"agent": each.agent, "until": each.until, "text": each.text} for each in row.limits],
        "refused": row.refused,
        "changed": row.changes,
        "kept_files": [{"folder": it.folder, "files": it.files, "too_large": it.too_large} for it in row.kept_files],
        "ended_processes": row.ended_processes,
    }


def _state_of(assumption: Fact) -> str:
    return "assumed" if isinstance(assumption, Answered) else assumption.event


def decided_json(rows: Iterable[TicketSummary]) -> list[dict[str, object]]:
    entries = sorted((entry for row in rows for entry in row.decided), key=lambda entry: entry.at)
    return [
        {
            "at": timestamp(entry.at),
            "event": entry.fact.event,
            "ticket": entry.data["ticket"],
            "what": about_its_ticket(entry.fact),
        }
        for entry in entries
    ]
