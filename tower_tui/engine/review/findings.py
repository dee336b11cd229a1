"""What an operator should know of a ticket before keeping it.

This is the one choice of facts: the review screen, `report`, `show` and their JSON only lay these out.
"""

from collections.abc import Iterator
from enum import StrEnum

from tower_tui.engine.review.summary import TicketSummary
from tower_tui.model.assumption_log import Confirmed
from tower_tui.model.frozen import frozen
from tower_tui.model.merge_log import Merged
from tower_tui.model.run_log import Answered, PermissionAnswered, Repaired
from tower_tui.wording import Phrase, Worded, history, joined, proofs
from tower_tui.wording import review as words
from tower_tui.wording.decisions import problem_message
from tower_tui.wording.features import Tone
from tower_tui.wording.log_sentences import about_its_ticket


class Topic(StrEnum):
    """The values are in the JSON."""

    ASSUMPTIONS = "assumptions"
    EXPECTATIONS = "expectations"  # what it did to tests that were there before
    TESTS = "tests"
    CHANGE = "change"  # what else bears on anyone who reads the diff
    WORK = "work"  # what happened on the way, which matters only to the operator
    DECIDED = "decided"  # by the tower, without asking


@frozen
class Finding:
    topic: Topic
    label: Phrase
    text: str = ""  # a message, or someone's own words
    names: tuple[str, ...] = ()  # of tests, files or commands
    tone: Tone = Tone.PLAIN
    mark: Phrase | None = None  # for the ticket's line in a list


def findings(summary: TicketSummary, *topics: Topic) -> list[Finding]:
    """Lists those of the given topics, or of all, with the greatest risk first."""
    found = (each for topic in topics or Topic for each in _FINDERS[topic](summary))
    return [each for each in found if each.text or each.names]


def marks(summary: TicketSummary) -> list[Phrase]:
    marked = [each.mark for each in findings(summary) if each.mark]
    return list(dict.fromkeys([*marked, words.SUGGESTS] if summary.suggestions else marked))


def _assumptions(summary: TicketSummary) -> Iterator[Finding]:
    for each in summary.assumptions:
        text = words.ASKED_AND_ANSWERED(asked=each.asked, answer=each.answer)
        if isinstance(each, Answered):
            yield Finding(Topic.ASSUMPTIONS, words.ASSUMED, text, tone=Tone.WARN, mark=words.ASSUMES)
        else:
            yield Finding(Topic.ASSUMPTIONS, words.CONFIRMED if isinstance(each, Confirmed) else words.OVERRULED, text)


def _expectations(summary: TicketSummary) -> Iterator[Finding]:
    for what, names in (
        (proofs.SWITCHES_OFF, [name for proof in summary.proofs for name in proof.switched_off]),
        (proofs.CHANGES_EXPECTATIONS, [name for proof in summary.proofs for name in proof.changed_expectations]),
        (proofs.REMOVES_AS_ASKED, [name for proof in summary.proofs for name in proof.removed_as_asked]),
    ):
        if names:
            yield Finding(Topic.EXPECTATIONS, words.OLD_TESTS, what(), tuple(dict.fromkeys(names)), Tone.WARN, what)


def _tests(summary: TicketSummary) -> Iterator[Finding]:
    if summary.has_test_result:
        yield _outcome(summary)
    if proof := summary.proof:
        if proof.verified is False:
            yield Finding(Topic.TESTS, words.FAILING, names=proof.failing_tests, tone=Tone.BAD)
        named_above = {*proof.switched_off, *proof.removed_as_asked}
        for label, names in (
            (words.REMOVED_TESTS, proof.removed_tests),
            (words.SKIPPED_TESTS, proof.newly_skipped_tests),
        ):
            yield Finding(Topic.TESTS, label, names=tuple(name for name in names if name not in named_above))
    if tried := summary.new_tests:
        tone, mark = (Tone.GOOD, None) if tried.fail_without_code else (Tone.WARN, words.WEAK_TESTS)
        yield Finding(Topic.TESTS, words.NEW_TESTS, proofs.without_its_code(tried), tried.passing_anyway, tone, mark)
    for flaky in summary.flaky:
        mark = words.MADE_FLAKY if flaky.own_tests else words.IS_FLAKY
        yield Finding(Topic.TESTS, words.FLAKY, proofs.flakiness(flaky), flaky.tests, Tone.WARN, mark)


def _outcome(summary: TicketSummary) -> Finding:
    proof, passed = summary.proof, summary.tests_passed
    text = joined([proofs.outcome(passed, proof), proofs.counts(proof) if proof else ""], " · ")
    if summary.tested_with:
        return Finding(Topic.TESTS, words.TESTS, text)
    tone = {True: Tone.GOOD, False: Tone.BAD, None: Tone.WARN}[passed]
    mark = {True: None, False: words.TESTS_FAIL, None: proofs.NOT_TESTED}[passed]
    # Work that has not landed says in its state what stops it.
    return Finding(Topic.TESTS, words.TESTS, text, tone=tone, mark=mark if summary.has_landed else None)


def _change(summary: TicketSummary) -> Iterator[Finding]:
    def files(label: Phrase, names: tuple[str, ...], mark: Phrase) -> Finding:
        return Finding(Topic.CHANGE, label, names=names, tone=Tone.WARN, mark=mark if summary.merges else None)

    yield files(words.PROTECTED_FILES, summary.protected_files, words.PROTECTED)
    extra = tuple(name for name in summary.extra_files if name not in summary.protected_files)
    yield files(words.EXTRA_FILES, extra, words.EXTRA)
    if not any(proof.ran_old_tests for proof in summary.proofs):  # or the old tests have had their own say
        yield files(words.EDITED_TESTS, summary.changed_tests, words.TESTS_EDITED)
    if verdict := summary.verdict:
        said = joined([history.VERDICTS[verdict.approved](), verdict.findings], " · ")
        yield Finding(Topic.CHANGE, words.REVIEWER, said, tone=Tone.PLAIN if verdict.approved else Tone.WARN)


def _work(summary: TicketSummary) -> Iterator[Finding]:
    for fact in summary.noted:
        yield Finding(Topic.WORK, words.NOTED, about_its_ticket(fact), tone=Tone.WARN, mark=words.SEE_NOTE)
    yield Finding(Topic.WORK, words.UNDONE, _how_undone(summary))
    if summary.changed_nothing:
        yield Finding(Topic.WORK, words.RESULT, words.WORKER_CHANGED_NOTHING(), tone=Tone.WARN, mark=words.NO_CHANGE)
    yield Finding(Topic.WORK, words.REPAIRS, joined(map(problem_message, summary.repairs), ", ", "、"))
    for limit in summary.limits[-1:]:
        yield Finding(Topic.WORK, words.LIMITS, about_its_ticket(limit))
    yield Finding(Topic.WORK, words.REFUSED, names=summary.refused, mark=words.WAS_REFUSED)
    for change in dict.fromkeys(summary.changes):
        what = words.WHILE_A_WORKER_RAN(what=history.CHANGES[change])
        yield Finding(Topic.WORK, words.ROW_CHANGED, what, mark=words.WAS_CHANGED)
    for kept in summary.kept_files:
        if kept.files:
            yield Finding(Topic.WORK, words.KEPT, words.KEPT_IN(folder=kept.folder), kept.files)
        if kept.too_large:
            yield Finding(Topic.WORK, words.KEPT, words.TOO_LARGE(), kept.too_large)
    if summary.ended_processes:
        yield Finding(Topic.WORK, words.ENDED, words.NOW_ENDED(), summary.ended_processes)


def _how_undone(summary: TicketSummary) -> Worded | str:
    if undone := summary.undone:
        because = history.BUILT_ON(ticket=undone.because) if undone.because else ""
        return joined([words.UNDONE_BY(commit=undone.commit, because=because), undone.text], ": ", "：")
    return words.REVERTED() if summary.reverted else ""


def _decided(summary: TicketSummary) -> Iterator[Finding]:
    """Leaves out the merges, repairs and refusals, which have places of their own."""
    for fact in dict.fromkeys(entry.fact for entry in summary.decided):
        is_refusal = isinstance(fact, PermissionAnswered) and not fact.allowed
        if not (is_refusal or isinstance(fact, Merged | Repaired)):
            yield Finding(Topic.DECIDED, words.DECIDED, about_its_ticket(fact))


_FINDERS = {
    Topic.ASSUMPTIONS: _assumptions,
    Topic.EXPECTATIONS: _expectations,
    Topic.TESTS: _tests,
    Topic.CHANGE: _change,
    Topic.WORK: _work,
    Topic.DECIDED: _decided,
}
