"""Words a decision's options, each with what it will do as things stand."""

from textual.content import Content

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.decision_kinds import Problem
from tower_tui.model.decisions import LOSS_REASONS, Action, Decision, Label, Option
from tower_tui.ui.dialogs.choices import Choice
from tower_tui.ui.text.layout import cell
from tower_tui.ui.themes import GOOD
from tower_tui.ui.wording import Language, Phrase
from tower_tui.ui.wording import options as words
from tower_tui.ui.wording.decisions import is_about_the_checkout

_LIKELY_AFTER_A_LOSS = (Action.WAIT_FOR_LIMIT, Action.DISPATCH_AGAIN)


def listed_options(decision: Decision) -> list[Option]:
    """After a lost worker the likely options come first. Their letters stay as they are."""
    if decision.reason not in LOSS_REASONS:
        return list(decision.options)
    likely = [option for action in _LIKELY_AFTER_A_LOSS for option in decision.options if option.action is action]
    return likely + [option for option in decision.options if option not in likely]


def tickets_concerned(decision: Decision) -> tuple[str, ...]:
    return (decision.ticket,) if decision.ticket else decision.candidates


def fact(decision: Decision, label: Label) -> str:
    return "\n".join(each.text for each in decision.evidence if each.label is label)


def word_option(language: Language, snapshot: Snapshot, decision: Decision, option: Option) -> Choice:
    letter = option.letter.lower()
    name = Content(words.option_name(language, option.action))
    if option.action is Action.FREE_TEXT:
        return Choice(letter, name)
    if option.action in (Action.CHOOSE, Action.SETTLE):
        name = cell(option.text) or name
        if fact(decision, Label.RECOMMENDED) == option.letter:
            name += Content.styled(f"  {language.say(words.RECOMMENDED)}", GOOD)
        return Choice(letter, name)
    tickets = tickets_concerned(decision)
    if option.action in (Action.ACCEPT_DONE, Action.ACCEPT_FAILED) and not tickets:
        refusal = language.say(words.NOTHING_TO_ACCEPT)
        return Choice(letter, name, Content(refusal), refusal)
    effect = language.say(
        _effect(snapshot, decision, option.action),
        ticket=tickets[0] if len(tickets) == 1 else language.say(words.A_TICKET),
        plan=snapshot.view.plan.id,
        target=fact(decision, Label.TARGET).partition(" ")[0]
        or snapshot.state.run.target
        or language.say(words.THE_TARGET),
    )
    return Choice(letter, name, cell(effect))


def _effect(snapshot: Snapshot, decision: Decision, action: Action) -> Phrase:
    if action is Action.ACCEPT_DONE and any(_is_isolated(snapshot, each) for each in tickets_concerned(decision)):
        return words.ACCEPT_AND_MERGE
    if action is Action.END_AND_RENEW and snapshot.policy.backend == "bat":
        return words.END_IN_BAT
    if action is Action.REVALIDATE and decision.problem is Problem.UNCOMMITTED:
        return words.COMMIT_IT
    if action is Action.NOT_NOW and is_about_the_checkout(decision, snapshot.state.jobs.get(decision.ticket or "")):
        return words.NOT_NOW_IN_PLACE
    particular = words.PARTICULAR_EFFECTS
    return particular.get((decision.reason, action)) or particular.get((decision.kind, action)) or words.EFFECTS[action]


def _is_isolated(snapshot: Snapshot, ticket: str) -> bool:
    job = snapshot.state.jobs.get(ticket)
    if job and job.attempt:
        return bool(job.attempt.target or job.merges)
    return ticket in snapshot.view.records and snapshot.view.records[ticket].isolated
