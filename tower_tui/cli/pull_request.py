"""A pull request's text, for those who did not run it: what is on the branch, what was proved, and what is missing."""

import re
from collections.abc import Iterator, Sequence

from tower_tui.cli.markdown_text import inline, quoted, section
from tower_tui.cli.report_findings import by_ticket, checklist, named, quotations, tasks_of
from tower_tui.cli.report_markdown import count_done, unchecked_targets
from tower_tui.engine.review.findings import Topic
from tower_tui.engine.review.standing import standing
from tower_tui.engine.review.summary import PlanReview, TicketSummary
from tower_tui.model.rehearsal import Caveat, RehearsalCaveat
from tower_tui.wording import Language
from tower_tui.wording import review as words
from tower_tui.wording.features.rehearsal import caveat

_MENTION = re.compile(r"(`[^`]+`)|(?<!\w)@(?=\w)")
_PASSED = "The tests passed for"


def pull_request(review: PlanReview) -> list[str]:
    done = [row.as_landed for row in review.tickets if _is_on_the_branch(row)]
    changed = [row for row in done if row.merges or not row.changed_nothing]
    missing = [row for row in review.rows if not _is_on_the_branch(row)]
    lines = [
        f"{inline(review.title or review.plan)}: {count_done(review)} ({review.plan}).",
        *unchecked_targets(review),
        *section("Changes", [line for row in done for line in _change(row, review.run.target)], "None yet."),
        *section("Assumptions", by_ticket(done, Topic.ASSUMPTIONS)),
        *section(words.CHANGED_EXPECTATIONS.en, by_ticket(done, Topic.EXPECTATIONS)),
        *section(
            "Tests", [*_claims(changed), *_caveats(review), *by_ticket(filter(_has_more_to_say, changed), Topic.TESTS)]
        ),
        *section("For the reviewer", by_ticket(done, Topic.CHANGE)),
        *section(
            "Not in this pull request", [f"- {named(row)}: {inline(standing(Language.EN, row))}" for row in missing]
        ),
        *section("Left for a person", checklist(review.for_person)),
        *section(words.AFTER_YOU.en, checklist(review.after_person)),
        *section("Follow-ups", quotations((row.ticket, "\n".join(row.suggestions)) for row in done)),
    ]
    # A zero-width space keeps a worker's `@name` from notifying anyone.
    return [_MENTION.sub(lambda found: found[1] or "@\u200b", line) for line in lines]


def _is_on_the_branch(row: TicketSummary) -> bool:
    return bool(row.merges or (row.is_done and row.number))


def _change(row: TicketSummary, branch: str | None) -> list[str]:
    """An earlier run may have merged on another branch, which has perhaps had its own pull request."""
    merges = (
        each.commit[:10] + ("" if branch in (None, each.target) else f", merged on {inline(each.target)}")
        for each in row.merges
    )
    commits = ", ".join(merges) or (words.NO_CHANGE.en * row.changed_nothing)
    return [f"- {named(row)}" + (f" ({commits})" if commits else ""), *quoted(row.summary, "  "), *tasks_of(row)]


def _claims(changed: Sequence[TicketSummary]) -> Iterator[str]:
    tickets: dict[str, list[str]] = {}
    for row in changed:
        tickets.setdefault(_claim(row), []).append(row.ticket or "")
    for claim, named_here in tickets.items():
        is_all = claim == _PASSED and len(tickets) == 1
        yield f"- {claim} {'every change' if is_all else ', '.join(named_here)}."


def _caveats(review: PlanReview) -> Iterator[str]:
    for fact in review.noted:
        if isinstance(fact, RehearsalCaveat) and fact.about is not Caveat.UNCOMMITTED:  # which is about the checkout
            yield f"- {inline(caveat(fact))}"


def _claim(row: TicketSummary) -> str:
    """A plain pass is claimed only where nothing that is known takes away from it."""
    if row.tested_with:
        return f"Tested only together with the changes up to {row.tested_with}:"
    if row.tests_passed is None:
        return "Not tested:"
    if not row.tests_passed:
        return "The tests FAILED for"
    if any(each.switched_off or each.removed_as_asked or each.changed_expectations for each in row.proofs):
        return "The tests passed only as changed by"
    if row.flaky:
        return "The tests passed only at a second try for"
    if row.proof and row.proof.failed:
        return "The tests passed, apart from those that failed before, for"
    return _PASSED


def _has_more_to_say(row: TicketSummary) -> bool:
    has_counts = row.proof is not None and row.proof.passed is not None
    return bool(has_counts or row.flaky or row.new_tests)
