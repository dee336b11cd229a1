"""What an alert says. It is read on a phone, so it names the task and leaves long output to the report."""

import time

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model import run_log
from tower_tui.model.decisions import Decision, Label, Option
from tower_tui.model.frozen import frozen
from tower_tui.model.log_entry import Fact
from tower_tui.model.world import World
from tower_tui.wording import Language, Phrase
from tower_tui.wording.decisions import decision_cause, decision_name
from tower_tui.wording.evidence import LABELS
from tower_tui.wording.messages import away as words
from tower_tui.wording.option_effects import option_name

_TOLD = frozenset(
    {
        *(Label.QUESTION, Label.RECOMMENDED, Label.REQUEST, Label.SUGGESTION, Label.EARLIER_TASK),
        *(Label.ERROR, Label.NOTES, Label.REVIEW, Label.SPENT, Label.DEADLINE, Label.RESETS),
        *(Label.PROTECTED, Label.OUT_OF_SCOPE, Label.CONFLICTS, Label.MISSING_PROGRAM),
    }
)
# In characters. Together they keep the options of any decision inside the smallest limit of a receiver.
_MOST_FACTS = 3
_LONGEST_FACT = 250
_LONGEST_NAME = 90


@frozen
class Button:
    label: str
    token: str  # what a press sends back


@frozen
class Alert:
    event: str
    plan: str
    text: str
    ticket: str | None = None
    buttons: tuple[Button, ...] = ()
    name: str = ""  # by which it can be withdrawn


def headline(language: Language, decision: Decision, snapshot: Snapshot) -> str:
    name = decision_name(language, decision.kind, decision.reason, decision.problem)
    return language.say(words.HEADLINE, name=name, task=_task(decision.ticket, snapshot)) if decision.ticket else name


def option_label(language: Language, decision: Decision, option: Option) -> str:
    return f"{option.letter}. {_short(language.explain(option_name(language, decision, option)), _LONGEST_NAME)}"


def about_decision(language: Language, decision: Decision, snapshot: Snapshot, has_buttons: bool) -> str:
    told = [fact for fact in decision.evidence if fact.label in _TOLD][:_MOST_FACTS]
    facts = (
        language.say(words.FACT, label=LABELS[fact.label], text=_short(language.explain(fact.text), _LONGEST_FACT))
        for fact in told
    )
    options = []
    for option in decision.options:
        label = option_label(language, decision, option)
        lacks_button = has_buttons and option not in decision.phone_options
        options.append(language.say(words.AT_THE_TOWER, option=label) if lacks_button else label)
    cause = decision_cause(language, decision, snapshot.state.jobs.get(decision.ticket or ""))
    command = f"tower-tui answer {decision.id} {'|'.join(option.letter for option in decision.options)}"
    return "\n".join([headline(language, decision, snapshot), cause, *facts, "", *options, command])


def about_fact(language: Language, fact: Fact, snapshot: Snapshot) -> Alert | None:
    plan = snapshot.state.plan
    match fact:
        case run_log.Waiting(ticket=ticket):
            text = language.say(words.WORKER_WAITS, task=_task(ticket, snapshot), tab=fact.title, reason=fact.reason)
            return Alert(fact.event, plan, text, ticket)
        case run_log.Outage(ticket=ticket):
            text = language.say(words.OUTAGE, agent=fact.agent, task=_task(ticket, snapshot))
            return Alert(fact.event, plan, text, ticket)
        case run_log.PlanComplete(again=False):
            return Alert(fact.event, plan, language.say(words.ALL_DONE))
    return None


def totals(language: Language, snapshot: Snapshot) -> Alert:
    from tower_tui.engine.review.build import build_review

    review = build_review(snapshot.state, World(time.time(), snapshot.view, snapshot.policy), snapshot.log)
    rows, cost = review.rows, review.usage.cost_usd
    hours, minutes = divmod(round(review.times.total / 60), 60)
    repairs, decisions = sum(len(row.repairs) for row in rows), len(review.decisions)
    text = language.say(
        words.TOTALS,
        ending=_ending(snapshot),
        done=sum(row.is_done for row in rows),
        rows=len(rows),
        merged=sum(bool(row.merges) for row in rows),
        repairs=repairs,
        repairs_s="s" * (repairs != 1),
        decisions=decisions,
        decisions_s="s" * (decisions != 1),
        hours=hours,
        minutes=minutes,
        cost="" if cost is None else words.COST(dollars=cost),
    )
    return Alert("totals", review.plan, text)


def _ending(snapshot: Snapshot) -> Phrase:
    if snapshot.failure:
        return words.FAILED
    if snapshot.state.run.complete:
        return words.COMPLETE
    return words.WAITS if snapshot.needs_person else words.INTERRUPTED


def _task(ticket: str, snapshot: Snapshot) -> str:
    record = snapshot.view.records.get(ticket)
    return f"{ticket} {_short(record.title, _LONGEST_NAME)}" if record else ticket


def _short(text: str, most: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[: most - 1]}…"
