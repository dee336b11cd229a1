"""The lines above the footer: first what needs the operator, then the work in hand and the next row."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from textual.content import Content

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.backends import backend_kind
from tower_tui.model.decision_kinds import DecisionKind
from tower_tui.model.decisions import Decision, is_only_noted, pauses
from tower_tui.model.modes import Hold, Mode
from tower_tui.model.rehearsal import last_scene
from tower_tui.model.row_status import SETTLED, RowState, RowStatus
from tower_tui.model.run_log import Interrupted, Resumed
from tower_tui.model.state import Countdown
from tower_tui.ui.panes import row_status
from tower_tui.ui.panes.counters import streak
from tower_tui.ui.text.layout import STRONG, cell, clickable, gauge, joined, padded, spread, wrapped
from tower_tui.ui.text.sanitise import one_line
from tower_tui.ui.text.translator import Translator
from tower_tui.ui.themes import BUSY, GOOD, KEY, MUTED, WARN
from tower_tui.wording import Language, main_screen
from tower_tui.wording import status as words
from tower_tui.wording.decisions import decision_name, decision_title
from tower_tui.wording.features import rehearsal
from tower_tui.wording.row_status import WAITS

_MOST_NOTICES = 3
_AFTER_WORK = (RowState.TESTING, RowState.REVIEWING, RowState.MERGING, RowState.UNDOING)
_NEARLY_READY = (RowState.LIMITED, RowState.OVER_BUDGET, RowState.TARGET_UNPROVED, RowState.MERGE_BACKLOG)
_AT_WORK_ELSEWHERE = RowStatus(RowState.ELSEWHERE, ("IN_PROGRESS",))


class StatusLine(NamedTuple):
    headline: str
    detail: str = ""
    hint: str = ""
    action: str = ""  # the binding id that a click on it runs
    level: str = "warning"  # a colour of the theme


def headline(translator: Translator, snapshot: Snapshot, decision: Decision) -> str:
    job = snapshot.state.jobs.get(decision.ticket or "")
    return decision_title(translator.language, decision, snapshot.state.in_yolo, snapshot.policy, job)


def waiting(translator: Translator, snapshot: Snapshot, title: str) -> str:
    return translator.say(
        words.WAITING if snapshot.state.in_yolo else words.WAITING_BY_HAND, title=one_line(title)[:60]
    )


def completion(language: Language, snapshot: Snapshot) -> str:
    in_yolo = snapshot.state.run.mode is Mode.YOLO
    return language.say(words.COMPLETE if in_yolo else words.COMPLETE_BY_HAND, plan=snapshot.state.plan)


def pressing_decisions(snapshot: Snapshot) -> list[Decision]:
    """The most pressing first. A suggestion that is kept for the morning holds nothing, and is left out."""
    waiting = (each for each in snapshot.state.decisions if not is_only_noted(each))
    return sorted(
        waiting,
        key=lambda each: (not pauses(each, snapshot.policy), each.kind is not DecisionKind.PERMISSION, each.parked),
    )


def notices(translator: Translator, snapshot: Snapshot) -> Iterator[StatusLine]:
    """All that needs the operator, the most pressing first."""
    state = snapshot.state
    if state.run.hold:
        yield _hold(translator, snapshot)
    if state.run.complete:
        yield StatusLine(
            completion(translator.language, snapshot), "", translator.say(words.TO_REVIEW), "review", "success"
        )
    if state.rehearsal.is_due and (scene := last_scene(snapshot.log)):
        title, step = translator.say(rehearsal.TITLE), translator.language.explain(rehearsal.scene(scene))
        yield StatusLine(title, step, level="primary")
    if decisions := pressing_decisions(snapshot):
        first, more = decisions[0], len(decisions) - 1
        title, name = (
            headline(translator, snapshot, first),
            decision_name(translator.language, first.kind, first.reason, first.problem),
        )
        parts = (first.ticket, name, translator.say(words.MORE_DECISIONS, count=more) if more else "")
        detail = " · ".join(part for part in parts if part and part not in title)
        yield StatusLine(title, detail, translator.hint(words.TO_DECIDE), "decisions")
    asking = {each.ticket for each in state.decisions if each.kind is DecisionKind.PERMISSION}
    for job in state.jobs.values():
        worker = row_status.live_worker(snapshot, job)
        if worker and worker.wait and job.ticket not in asking:
            what = translator.language.explain(worker.words) or translator.language.term(WAITS, worker.wait.reason)
            hint = translator.hint(words.TO_ENTER) if backend_kind(snapshot.policy.backend).has_windows else ""
            yield StatusLine(waiting(translator, snapshot, worker.title or job.ticket), what, hint)
    for row, status in zip(snapshot.view.rows, snapshot.row_statuses, strict=True):
        if status.place is RowState.OTHER_BRANCH:
            why = row_status.reason(translator.language, snapshot, row_status.TableItem(row.ticket, status, row))
            yield StatusLine(translator.say(words.OTHER_BRANCH), f"{row.ticket} {why}")
            break
    for task in state.outbox:
        if task.failures:
            yield StatusLine(
                translator.say(words.FAILING, count=task.failures), translator.language.explain(task.why), level="error"
            )
    if state.rehearsal.trial and state.rehearsal.trial.is_blind and not state.run.complete:
        yield StatusLine(translator.say(rehearsal.BLIND))
    if not snapshot.backend_status.link_up:
        yield StatusLine(translator.say(words.LINK_DOWN, backend=snapshot.policy.backend))


def _hold(translator: Translator, snapshot: Snapshot) -> StatusLine:
    detail = translator.say(words.STOPPED if snapshot.state.run.hold is Hold.STOPPED else words.PAUSED)
    last = next((each.fact for each in reversed(snapshot.log) if isinstance(each.fact, Interrupted | Resumed)), None)
    if isinstance(last, Interrupted) and last.put_aside:
        detail = translator.say(words.PUT_ASIDE, tickets=" ".join(last.put_aside))
    title = words.INTERRUPTED if snapshot.state.in_yolo else words.INTERRUPTED_BY_HAND
    return StatusLine(translator.say(title), detail, translator.hint(words.TO_CONTINUE), "resume", "error")


def lines(
    translator: Translator, snapshot: Snapshot, commands: Mapping[str, str], now: float, width: int
) -> list[Content]:
    """`commands` holds, by ticket, what the operator is to run in mode `off`."""
    found = list(notices(translator, snapshot))
    for ticket, command in commands.items():
        found.append(
            StatusLine(
                translator.say(words.COMMAND, ticket=ticket), command, translator.hint(words.TO_COPY), "copy", "primary"
            )
        )
    shown = [line for notice in found[:_MOST_NOTICES] for line in _drawn(notice, width)]
    more = translator.say(words.MORE, count=len(found) - _MOST_NOTICES) if len(found) > _MOST_NOTICES else ""
    if countdown := snapshot.state.run.countdown:
        return [*shown, _countdown(translator, snapshot, countdown, now, width)]
    if snapshot.state.run.complete:
        return shown
    return [*shown, (" " + joined((more, *_outlook(translator, snapshot, bool(found))))).truncate(width, ellipsis=True)]


def _drawn(notice: StatusLine, width: int) -> list[Content]:
    title = cell(notice.headline, f"bold $text-{notice.level}")
    hint = Content.styled(f"{notice.hint} ", KEY)
    detail = cell(notice.detail)
    whole = Content.assemble(" ", title, "  ", detail)
    if whole.cell_length + hint.cell_length < width:
        drawn = [spread(whole, hint, width)]
    else:
        drawn = [spread(" " + title, hint, width), *(wrapped(detail, width - 1, Content("   ")) if detail else ())]
    tinted = [padded(line, width).stylize_before(f"on ${notice.level} 15%") for line in drawn]
    return [clickable(line, f"screen.{notice.action}") if notice.action else line for line in tinted]


def _countdown(translator: Translator, snapshot: Snapshot, countdown: Countdown, now: float, width: int) -> Content:
    last, seconds = snapshot.state.run.last_intake, snapshot.policy.countdown
    left = min(max(countdown.since + seconds - now, 0), seconds)
    news = translator.say(
        words.COUNTDOWN, after=f"{' '.join(last)} " if last else "", ticket=_first_few(list(countdown.tickets))
    )
    line = Content.assemble(" ", (news, STRONG), f"  {left:.1f}s")
    if width >= 100:
        line += " " + gauge(1 - left / (seconds or 1), 10, BUSY)
    row = next((row.number for row in snapshot.view.rows if row.ticket == countdown.ticket), None)
    record = snapshot.view.records.get(countdown.ticket)
    for part in (
        cell(translator.say(main_screen.ROW, number=row) if row and not countdown.others else "", MUTED),
        cell(f"Renew {record.renew_count if record else 0}" if width >= 100 else "", MUTED),
        cell(f"FAILED {streak(snapshot)}", MUTED),
        cell(translator.hint(words.TO_PAUSE), KEY),
    ):
        if (longer := joined((line, part))).cell_length <= width:
            line = longer
    return line


def _outlook(translator: Translator, snapshot: Snapshot, needed: bool) -> Iterator[Content | str]:
    live = [job for job in snapshot.state.jobs.values() if row_status.live_attempt(job)]
    running = [job.ticket for job in live]
    rows = list(zip(snapshot.view.rows, snapshot.row_statuses, strict=True))
    running += [row.ticket for row, status in rows if status == _AT_WORK_ELSEWHERE and row.ticket]
    ahead = [(row, status) for row, status in rows if status.place in row_status.NOT_BEGUN]
    ready = [(row, status) for row, status in ahead if status.place in (RowState.READY, RowState.NO_SLOT)]
    operator_dispatches = not (snapshot.state.in_yolo or translator.read_only)
    is_quiet = not (needed or running)
    your_turn = operator_dispatches and is_quiet and ready
    if rows and translator.read_only and all(status.place in SETTLED for _, status in rows):
        yield cell(translator.say(words.COMPLETE_BY_HAND, plan=snapshot.state.plan), f"bold {GOOD}")
    elif your_turn:
        yield Content.styled(translator.say(words.YOUR_TURN), STRONG)
        yield Content.styled(translator.say(words.TO_DISPATCH), KEY)
    else:
        if not needed and (running or not translator.read_only) and not snapshot.needs_person:
            yield Content.styled(translator.say(words.ALL_WELL), f"bold {GOOD}")
        if slow := [job.ticket for job in live if job.attempts[-1].announced_slow]:
            yield cell(translator.say(words.SLOW, tickets=" ".join(slow)), WARN)
        checked = [row.ticket for row, status in rows if status.place in _AFTER_WORK and row.ticket]
        if running:
            yield translator.say(words.RUNNING, tickets=_first_few(running))
        elif checked and not (snapshot.pausing or snapshot.state.run.hold is Hold.STOPPED):
            yield translator.say(words.FINISHING, tickets=_first_few(checked))
        else:
            yield translator.say(words.NOTHING_RUNS)
    nearly_ready = [(row, status) for row, status in ahead if status.place in _NEARLY_READY]
    for row, status in (ready or nearly_ready or ahead)[:1]:
        item = row_status.TableItem(row.ticket, status, row)
        yield translator.say(words.NEXT, name=item.name(translator), why=_why_not_yet(translator, snapshot, item))
    if snapshot.queued:
        yield translator.say(words.QUEUED, plans=" ".join(snapshot.queued))


def _first_few(tickets: Sequence[str]) -> str:
    return " ".join(tickets[:3]) + (f" +{len(tickets) - 3}" if len(tickets) > 3 else "")


def _why_not_yet(translator: Translator, snapshot: Snapshot, item: row_status.TableItem) -> str:
    status = item.status
    if status.place is RowState.READY and (snapshot.pausing or snapshot.state.run.hold):
        return translator.say(words.AFTER_PAUSE)
    if status.place is RowState.NO_TICKET and snapshot.view.proposal:
        return translator.say(words.AFTER_APPROVAL)
    return row_status.reason(translator.language, snapshot, item)
