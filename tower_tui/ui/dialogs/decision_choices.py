"""Words a decision's options, each with what it will do as things stand."""

from textual.content import Content

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.decisions import LOSS_REASONS, Action, Decision, Label, Option
from tower_tui.ui.dialogs.choices import Choice
from tower_tui.ui.text.layout import cell
from tower_tui.ui.themes import GOOD
from tower_tui.wording import Language
from tower_tui.wording import options as words
from tower_tui.wording.option_effects import fact, option_effect, option_name, tickets_concerned

_LIKELY_AFTER_A_LOSS = (Action.WAIT_FOR_LIMIT, Action.DISPATCH_AGAIN)


def listed_options(decision: Decision) -> list[Option]:
    """Orders the options. After a lost worker the likely ones come first, and keep their letters."""
    if decision.reason not in LOSS_REASONS:
        return list(decision.options)
    likely = [option for action in _LIKELY_AFTER_A_LOSS for option in decision.options if option.action is action]
    return likely + [option for option in decision.options if option not in likely]


def word_option(language: Language, snapshot: Snapshot, decision: Decision, option: Option) -> Choice:
    letter, name = option.letter.lower(), cell(option_name(language, decision, option))
    if fact(decision, Label.RECOMMENDED) == option.letter:
        name += Content.styled(f"  {language.say(words.RECOMMENDED)}", GOOD)
    if option.action in (Action.ACCEPT_DONE, Action.ACCEPT_FAILED) and not tickets_concerned(decision):
        refusal = language.say(words.NOTHING_TO_ACCEPT)
        return Choice(letter, name, Content(refusal), refusal)
    effect = option_effect(language, decision, option, snapshot.state, snapshot.view, snapshot.policy)
    return Choice(letter, name, cell(effect)) if effect else Choice(letter, name)
