"""Draws the review: the totals, a line for each decision and ticket, and all that is known of one ticket."""

import re
import time
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from textual.content import Content

from tower_tui.engine.review.findings import Finding, Topic, findings, marks
from tower_tui.engine.review.morning import by_risk
from tower_tui.engine.review.summary import PlanReview, Task, TicketSummary
from tower_tui.engine.review.tasks import task_name, ticket_checklist, why_yours
from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.decision_kinds import AboutAssumption, DecisionKind, Reason
from tower_tui.model.decisions import TABLE_REASONS, Decision, Label
from tower_tui.model.log_entry import Fact
from tower_tui.model.row_status import RowState
from tower_tui.model.workers import Usage
from tower_tui.ui.dialogs.evidence import cause_lines, diffstat, evidence_lines
from tower_tui.ui.panes import row_status
from tower_tui.ui.panes.log_entries import TONES
from tower_tui.ui.text.layout import (
    BLANK,
    GAP,
    cell,
    columns,
    cut_short,
    facts,
    fit,
    hang,
    joined,
    notes,
    spread,
    widths_for,
    wrap,
)
from tower_tui.ui.themes import BAD, GOOD, KEY, MUTED, WARN
from tower_tui.ui.widgets.page import Drawn
from tower_tui.wording import Language, Phrase, figures, main_screen, quota
from tower_tui.wording import review as words
from tower_tui.wording.decisions import name_phrase
from tower_tui.wording.features import Tone
from tower_tui.wording.log_sentences import sentence
from tower_tui.wording.option_effects import fact

_LINES_CHANGED = re.compile(r"(\d+) (insertion|deletion)s?\([+-]\)")
_ENDING_WIDTH = len("✓ merged +999 -99 $99.99")  # of most rows, which then line up
_TITLE_LINES = 3
_MOST_LINES = 40  # of one fact; the ticket and the diff have the rest
_SAME_FACTS = {
    Label.NOTES: words.NOTES,
    Label.SUGGESTION: words.SUGGESTIONS,
    Label.OUT_OF_SCOPE: words.EXTRA_FILES,
    Label.PROTECTED: words.PROTECTED_FILES,
    Label.REVIEW: words.REVIEWER,
}


class ReviewLines:
    def __init__(self, language: Language, snapshot: Snapshot, review: PlanReview) -> None:
        self._language, self._say = language, language.say
        self._snapshot, self._review = snapshot, review
        self._ticket_of_row = {str(each.number): each.ticket for each in review.rows}
        self._ticket_width = max((len(each.ticket or "—") for each in review.tickets), default=1)

    def totals(self) -> list[Content]:
        review, say = self._review, self._say
        done, repairs = sum(each.is_done for each in review.rows), sum(len(each.repairs) for each in review.tickets)
        morning = by_risk(review)
        waiting, assumed = sum(not each.parked for each in morning.needs_you), len(morning.assumptions)
        parts = (
            cell(say(words.DONE_COUNT, done=done, total=len(review.rows)), f"bold {GOOD}"),
            cell(say(words.NEED_YOU_COUNT, count=waiting) if waiting else "", f"bold {WARN}"),
            cell(say(words.ASSUMED_COUNT, count=assumed) if assumed else "", WARN),
            cell(say(words.REPAIR_COUNT, count=repairs) if repairs else ""),
            *self._used(review.times.total, review.usage),
            cell(self._language.explain(quota.in_short(review.run.quotas, time.time(), has_room=True)), MUTED),
        )
        return [part for part in parts if part]

    def _used(self, seconds: float, usage: Usage) -> tuple[Content, ...]:
        count = figures.tokens(usage)
        tokens = self._say(main_screen.TOKEN_COUNT, count=count) if count else ""
        return cell(figures.duration(seconds) if seconds else ""), cell(tokens), cell(figures.cost(usage))

    def _line(self, width: int, mark: Content, ticket: str | None, text: Content, ending: Content) -> Content:
        """The ending is never cut: the text gets what that leaves."""
        name = Content.assemble(fit(mark, 1), " ", (ticket or "—", "bold"))
        return columns((name, text, ending), widths_for(width, 2 + self._ticket_width, None, ending.cell_length))

    def decision_line(self, decision: Decision, width: int) -> Content:
        about = self._snapshot.view.records.get(decision.ticket or "", self._snapshot.view.plan)
        tone = MUTED if decision.parked else WARN
        mark, name = cell("◇" if decision.parked else "◆", tone), cell(self._say(name_phrase(decision)), tone)
        text = joined((name, cell(fact(decision, Label.SUGGESTION) or about.title)))
        return self._line(width, mark, decision.ticket, text, cell(figures.time_of_day(decision.raised), MUTED))

    def assumption_lines(self, ticket: str | None, assumption: AboutAssumption, width: int) -> list[Content]:
        """Shows both the question and the answer, since one key confirms them."""
        lead = Content.assemble(("?", WARN), " ", fit(cell(ticket or "—", "bold"), self._ticket_width + GAP))
        answer = hang(Content.blank(lead.cell_length), cell(f"→ {assumption.choice}", WARN), width)
        return [*cut_short(hang(lead, cell(assumption.question), width), 2, width), *cut_short(answer, 2, width)]

    def assumption_details(
        self, assumption: AboutAssumption, summary: TicketSummary | None, width: int
    ) -> list[Content]:
        others = [f"[{letter}] {text}" for letter, text in assumption.options if letter != assumption.letter]
        pairs = [(words.ASSUMED, cell(assumption.choice, WARN)), (words.OTHER_OPTIONS, self._listed(others))]
        answers = facts([(self._say(label), value) for label, value in pairs if value], width)
        of_ticket = [BLANK, *self.details(summary, width, less={words.ASSUMED})] if summary else []
        return [*wrap(cell(assumption.question, "bold"), width), *answers, *of_ticket]

    def ticket_lines(self, summary: TicketSummary, width: int) -> Sequence[Content]:
        """Gives a ticket's line, which is drawn only when seen, and then its marks, so that none is cut off."""
        marked = cell(", ".join(map(self._say, marks(summary))), WARN)
        below = hang(Content.blank(2 + self._ticket_width + GAP), marked, width) if marked else []
        return Drawn(1 + len(below), lambda index: below[index - 1] if index else self._ticket_line(summary, width))

    def _ticket_line(self, summary: TicketSummary, width: int) -> Content:
        is_new = summary.has_work and not summary.seen
        state = row_status.state(self._language, self._snapshot, self._item(summary))
        spent = figures.cost(summary.usage) or (figures.duration(summary.seconds) if summary.attempts else "")
        title = cell(summary.title, "" if is_new else MUTED)
        state = joined((state, *_counts(summary)), " ")
        ending_width = min(max(state.cell_length + 1 + len(spent), _ENDING_WIDTH), width * 3 // 5)
        ending = spread(state, cell(spent, MUTED), ending_width)
        return self._line(width, cell("•" if is_new else "", KEY), summary.ticket, title, ending)

    def task_line(self, task: Task) -> Content:
        return cell("☐", WARN) + cell(task_name(task)).pad_left(1)

    def task_details(self, task: Task, width: int) -> list[Content]:
        usual = words.WAITS_FOR_PERSON if task in self._review.after_person else words.FROM_THE_PLAN
        why = self._language.explain(why_yours(task)) or self._say(usual)
        return [*wrap(cell(task_name(task), "bold"), width), *wrap(cell(why), width)]

    def noted(self, noted: Fact, width: int) -> list[Content]:
        return hang(Content.styled("! ", WARN), cell(sentence(self._language, noted)), width)

    def details(self, summary: TicketSummary, width: int, less: Container[Phrase] = ()) -> list[Content]:
        name = hang(cell(summary.ticket or "—", "bold").pad_right(GAP), cell(summary.title, "bold"), width)
        return [*cut_short(name, _TITLE_LINES, width), *self._fact_lines(summary, width, less)]

    def decision_details(self, decision: Decision, summary: TicketSummary | None, width: int) -> list[Content]:
        """Shows what is wrong, then the rest of the ticket. A small screen has eight lines, so nothing is repeated."""
        language, view = self._language, self._snapshot.view
        cause = cause_lines(language, decision, self._snapshot, width)
        if summary is None or decision.reason in TABLE_REASONS:
            return cause + evidence_lines(language, decision, view, width)
        evidence = evidence_lines(language, decision, view, width, _left_to_the_dialog(decision, summary))
        said = {name for label, name in _SAME_FACTS.items() if fact(decision, label)}
        said |= set() if decision.parked else {words.NOW}
        return [*cause, *evidence, BLANK, *self._fact_lines(summary, width, said)]

    def _fact_lines(self, summary: TicketSummary, width: int, less: Container[Phrase] = ()) -> list[Content]:
        shown = ((label, value) for label, value in self._facts(summary) if value and label not in less)
        return facts([(self._say(label), value) for label, value in shown], width)

    def _facts(self, summary: TicketSummary) -> Iterator[tuple[Phrase, Content]]:
        yield words.NOW, cell(self._now(summary))
        yield from map(self._finding, findings(summary, Topic.ASSUMPTIONS, Topic.EXPECTATIONS))
        yield words.SUMMARY, notes(summary.summary)
        yield from map(self._finding, findings(summary, Topic.TESTS, Topic.CHANGE, Topic.WORK))
        tasks = ticket_checklist(summary)
        yield (
            words.TASKS,
            self._listed([f"{'✓' if done else '☐'} {self._language.explain(name)}" for done, name in tasks]),
        )
        yield words.CHANGES, diffstat("\n".join(line.strip() for line in summary.diffstat.splitlines()))
        attempts = self._say(words.ATTEMPTS, count=summary.attempts) if summary.attempts > 1 else ""
        yield words.USED, joined((*self._used(summary.seconds, summary.usage), attempts))
        yield words.SUGGESTIONS, self._listed(summary.suggestions)
        yield from map(self._finding, findings(summary, Topic.DECIDED))
        yield words.NOTES, notes(summary.other_notes)

    def _finding(self, finding: Finding) -> tuple[Phrase, Content]:
        tone = "" if finding.tone is Tone.PLAIN else TONES[finding.tone]
        text = notes(self._language.explain(finding.text)).stylize(tone)
        names = self._listed(finding.names)
        return finding.label, joined((text, names if text else names.stylize(tone)), "\n")

    def _listed(self, lines: Sequence[str]) -> Content:
        more = self._say(words.AND_MORE, count=len(lines) - _MOST_LINES) if len(lines) > _MOST_LINES else ""
        return joined(map(cell, (*lines[:_MOST_LINES], more)), "\n")

    def _item(self, summary: TicketSummary) -> row_status.TableItem:
        """The review shows no row numbers, so what a row waits for is named by its ticket."""
        status = summary.row_status
        if status.place is RowState.NEEDS:
            status = replace(status, about=tuple(self._ticket_of_row.get(each) or each for each in status.about))
        return row_status.TableItem(summary.ticket, status)

    def _now(self, summary: TicketSummary) -> str:
        if summary.can_undo:
            return self._say(words.MERGED_AS, **vars(summary.merges[-1]))
        return row_status.reason(self._language, self._snapshot, self._item(summary))


def _left_to_the_dialog(decision: Decision, summary: TicketSummary) -> set[Label]:
    """The evidence that does not say what is wrong."""
    is_merge = decision.kind is DecisionKind.E
    has_workers_words = fact(decision, Label.NOTES) or fact(decision, Label.WORKER)
    left = {
        Label.TARGET: is_merge,
        Label.COMMIT: is_merge,
        Label.PARENTS: is_merge,
        Label.HEAD: is_merge and decision.reason is not Reason.SHA_MISMATCH,
        Label.DIFFSTAT: is_merge and summary.diffstat,
        Label.TESTS: is_merge and summary.tests_passed,
        Label.FILE: has_workers_words,
        Label.STATUS: has_workers_words and decision.reason is not Reason.STATUS_MISMATCH,
    }
    return {label for label, is_left in left.items() if is_left}


def _counts(summary: TicketSummary) -> Iterator[Content]:
    changed = {"insertion": 0, "deletion": 0}
    for count, kind in _LINES_CHANGED.findall(summary.diffstat):
        changed[kind] += int(count)
    yield cell(f"+{changed['insertion']}" if changed["insertion"] else "", GOOD)
    yield cell(f"-{changed['deletion']}" if changed["deletion"] else "", BAD)
    yield cell(f"↻{len(summary.repairs)}" if summary.repairs else "", MUTED)
