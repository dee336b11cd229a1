"""The lines that a run puts under `## YOLO 歷程`: in Control Tower's own words, or in English for an English PLAN."""

from datetime import datetime

from tower_tui.model import merge_log, run_log
from tower_tui.model.counters import Counters
from tower_tui.model.decision_kinds import DecisionKind
from tower_tui.model.effects import FoldHistory
from tower_tui.model.log_entry import Fact, LogEntry
from tower_tui.model.modes import Hold
from tower_tui.model.records import TicketLanguage
from tower_tui.tickets.wording import history as words
from tower_tui.tickets.wording.bilingual import NOTHING
from tower_tui.tickets.wording.effects import DECIDED_BY

_MAX_QUOTE = 160


def entry(log_entry: LogEntry, language: TicketLanguage = TicketLanguage.CHINESE) -> str | None:
    """The line for a log entry, without its bullet, or None if it gets none."""
    fact = log_entry.fact
    if isinstance(fact, run_log.DecisionRaised) and not fact.again:
        tag, text = _decision(fact, language)
    elif line := words.ENTRIES.get(type(fact)):
        fields = {name: _shortened(str(value)) for name, value in vars(fact).items()}
        tag, text = line.tag(language), line.text(language, **fields | _worded_fields(fact, language))
    else:
        return None
    return f"[{tag}] {_time(log_entry.at)} — {text}".rstrip()


def counter_lines(counters: Counters, limit: int, language: TicketLanguage = TicketLanguage.CHINESE) -> list[str]:
    values = {
        "streak": len(counters.streak),
        "limit": limit,
        "tickets": ", ".join(counters.streak) or NOTHING(language),
        **_figures(counters, language),
    }
    return [line(language, **values) for line in words.COUNTERS]


def summary(plan: str, fold: FoldHistory, language: TicketLanguage) -> str:
    how = (words.COMPLETE if fold.complete else words.LEFT_YOLO)(language)
    text = words.SUMMARY(language, plan=plan, how=how, **_figures(fold.counters, language))
    return f"{_time(fold.began)} ~ {_time(fold.ended)} — {text}{words.SIGNATURE(language)}"


def is_summary(line: str) -> bool:
    """Whether the line sums up a run of tower-tui's, and so is not another tower's entry."""
    return line.endswith(words.SIGNATURE)


def _worded_fields(fact: Fact, language: TicketLanguage) -> dict[str, str]:
    match fact:
        case run_log.Dispatched():
            return {"row": words.ROW(language, row=fact.row) if fact.row else ""}
        case run_log.TakenIn():
            return {"cue": words.CUES[fact.cue](language) if fact.cue in words.CUES else ""}
        case run_log.Interrupted():
            put_aside = words.PUT_ASIDE(language, tickets=words.COMMA(language).join(fact.put_aside))
            hold = words.STOPPED if fact.hold == Hold.STOPPED else words.PAUSED
            return {"hold": hold(language), "put_aside": put_aside if fact.put_aside else ""}
        case run_log.PermissionAnswered():
            return {"verdict": words.ALLOWED[fact.allowed](language), "by": DECIDED_BY[fact.by](language)}
        case run_log.Tested():
            return {"verdict": words.PASSED[fact.passed](language)}
        case run_log.Reviewed():
            return {"verdict": words.PASSED[fact.approved](language)}
        case run_log.Renewed() | run_log.Answered() | merge_log.Merged():
            return {"by": DECIDED_BY[fact.by](language)}
    return {}


def _decision(fact: run_log.DecisionRaised, language: TicketLanguage) -> tuple[str, str]:
    kind, first_fact = fact.kind.value, _shortened(fact.text.partition("\n")[0].partition(": ")[2])
    subject = " ".join(filter(None, [fact.ticket, first_fact]))
    if fact.kind == DecisionKind.QUESTION:
        return words.QUESTION(language), words.AWAITS_OPERATOR(language, subject=subject)
    tag = words.BREAKPOINT(language, letter=kind[0]) if kind[0].isupper() else words.NOTE(language)
    return tag, words.DECISION(language, id=fact.id, kind=kind, reason=fact.reason.value, subject=subject)


def _figures(counters: Counters, language: TicketLanguage) -> dict[str, object]:
    counts = [*counters.breakpoints.items(), (words.INTERRUPTED(language), counters.interrupts)]
    stops = ", ".join(f"{name}×{count}" for name, count in counts)
    return {"dispatched": counters.dispatched, "stops": stops, "questions": counters.questions}


def _shortened(text: str) -> str:
    line = " ".join("".join(char if char.isprintable() else " " for char in text[: _MAX_QUOTE + 1]).split())
    return line + "…" if len(text) > _MAX_QUOTE else line


def _time(at: float) -> str:
    return f"{datetime.fromtimestamp(at):%Y-%m-%d %H:%M}"
