"""Puts an entry of the run's log into a sentence."""

from datetime import datetime

from tower_tui.model import merge_log, run_log
from tower_tui.model.decision_kinds import By
from tower_tui.model.log_entry import Fact
from tower_tui.wording import Language, Worded, history, row_status, status
from tower_tui.wording.decisions import decision_name, problem_name
from tower_tui.wording.figures import duration, time_of_day
from tower_tui.wording.option_effects import action_name


def about_its_ticket(fact: Fact) -> Worded:
    """Words an entry for a list under its ticket's name, in which all was decided by the tower."""
    en, zh = (sentence(language, fact, decider="") for language in (Language.EN, Language.ZH))
    ticket = f"{vars(fact).get('ticket')} "
    return Worded.of(en.removeprefix(ticket), zh.removeprefix(ticket))


def sentence(language: Language, fact: Fact, **given: str) -> str:
    fields, line = vars(fact), history.ENTRIES.get(type(fact), history.UNWORDED)
    values = {
        **fields,
        "event": fact.event,
        "ticket": fields.get("ticket") or "",
        "row": language.say(history.IN_ROW, row=fields["row"]) if fields.get("row") else "",
        "by": language.say(history.BY_YOU) if fields.get("by") is By.OPERATOR else "",
        "decider": language.say(history.YOU_DECIDED if fields.get("by") is By.OPERATOR else history.TOWER_DECIDED),
        **_of_decision(language, fact),
        **_of_worker(language, fact),
        **_of_run(language, fact),
        **line.values(fact),
        **given,
    }
    return language.say(line.sentence, **values).strip()


# These give the fields that cannot stand in a sentence as they are.


def _of_decision(language: Language, fact: Fact) -> dict[str, str]:
    say = language.say
    match fact:
        case run_log.DecisionRaised():
            return {"name": decision_name(language, fact.kind, fact.reason, fact.problem)}
        case run_log.Resolved():
            return {
                "name": decision_name(language, fact.kind, fact.reason),
                "action": action_name(language, fact.action, fact.kind, fact.reason),
            }
        case run_log.Withdrawn():
            return {"name": decision_name(language, fact.kind, fact.reason)}
        case run_log.Answered():
            decider = {"decider": say(history.ASSUMED)} if fact.assumed else {}
            return {"asked": " ".join(fact.asked.split())[:80], **decider}
        case run_log.PermissionAnswered():
            return {"outcome": say(history.ALLOWED[fact.allowed])}
        case run_log.Seen():
            return {"outcome": say(history.SEEN[fact.seen])}
        case run_log.RequestRefused():
            return {"refusal": say(history.REFUSALS[fact.reason], about=fact.about)}
    return {}


def _of_worker(language: Language, fact: Fact) -> dict[str, str]:
    say = language.say
    match fact:
        case run_log.TakenIn():
            return {"cue": say(history.CUES[fact.cue]) if fact.cue in history.CUES else ""}
        case run_log.Repaired():
            return {"cause": problem_name(language, fact.cause)}
        case run_log.Limited():
            until = time_of_day(datetime.fromisoformat(fact.until).timestamp())
            return {"agent": fact.agent or say(history.THE_AGENT), "until": until}
        case run_log.Waiting():
            return {
                "title": fact.title or fact.ticket,
                "wait": language.term(row_status.WAITS, fact.reason),
            }
        case run_log.Tested():
            return {"outcome": say(history.PASSED[fact.passed])}
        case run_log.Reviewed():
            return {"outcome": say(history.VERDICTS[fact.approved])}
        case run_log.Told():
            return {"outcome": say(history.TOLD[fact.accepted])}
        case run_log.Slow():
            return {"seconds": duration(fact.seconds), "usual": duration(fact.usual)}
        case run_log.TimedOut():
            return {"seconds": duration(fact.seconds)}
        case run_log.ProcessesEnded():
            return {"commands": "; ".join(fact.commands)}
    return {}


def _of_run(language: Language, fact: Fact) -> dict[str, str]:
    say = language.say
    match fact:
        case run_log.Changed():
            return {"what": say(history.CHANGES[fact.what])}
        case run_log.Interrupted():
            aside = f" · {say(status.PUT_ASIDE, tickets=' '.join(fact.put_aside))}"
            return {"hold": say(history.HOLDS[fact.hold]), "put_aside": aside if fact.put_aside else ""}
        case merge_log.MergeOrdered():
            return {"mode": language.term(history.MERGE_MODES, fact.mode)}
        case merge_log.Merged():
            return {"extra": say(history.EXTRA_FILES, files=" ".join(fact.extra_files)) if fact.extra_files else ""}
        case merge_log.TargetMoved():
            return {"outcome": "" if fact.verified is None else say(history.TARGET_TESTS[fact.verified])}
        case merge_log.Undone():
            return {"because": say(history.BUILT_ON, ticket=fact.because) if fact.because else ""}
        case merge_log.FilesKept():
            too_large = say(history.TOO_LARGE, files=" ".join(fact.too_large)) if fact.too_large else ""
            return {"files": " ".join(fact.files), "too_large": too_large}
    return {}
