"""Answers that the tower has assumed, and undoing a ticket alone."""

from tower_tui.model.assumption_log import Confirmed, Overruled
from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.decisions import Action, Label
from tower_tui.model.run_log import Refusal
from tower_tui.wording import Phrase
from tower_tui.wording.features import Feature, LogLine, Tone

_DOES_IT_AGAIN = Phrase(
    "Undoes {ticket} and what was built on it, and does them again with this answer.",
    "撤回 {ticket} 與建立在它之上的工單，改用這個答案重做。",
)
OVERRULE_WAITS = Phrase(
    "{ticket} will be undone once the tickets that build on it have stopped. No more of those start. Kill one to be "
    "done sooner.",
    "等依賴 {ticket} 的工單都停下後就會撤回它，這段期間不再啟動這類工單。終止它們可以提早開始。",
)

WORDING = Feature(
    decisions={
        (DecisionKind.ASSUMPTION, Reason.ASSUMED): (
            Phrase("Assumed answer", "假設的答覆"),
            Phrase(
                "The worker asked, and the tower took its recommendation. Nothing waits for you to check it.",
                "Worker 提問後，塔台先採用了它的建議。沒有任何工作在等你確認。",
            ),
        ),
    },
    options={
        Action.CONFIRM: (
            Phrase("Confirm", "確認"),
            Phrase("This was assumed. Confirms it, and changes nothing.", "這是先前假設的答案。確認它，不做任何變更。"),
        ),
        Action.OVERRULE: (Phrase("Overrule", "推翻"), _DOES_IT_AGAIN),
        Action.UNDO_ALL: (
            Phrase("Take the later tickets back too", "連同後續工單一起撤回"),
            Phrase(
                "Reverts {ticket} with what was built on it. Those run again once it is done again.",
                "連同建立在 {ticket} 之上的工單一起撤回，等它重做完再重跑。",
            ),
        ),
    },
    particular_options={
        (DecisionKind.ASSUMPTION, Action.FREE_TEXT): (Phrase("Another answer…", "其他答案…"), _DOES_IT_AGAIN),
    },
    labels={Label.ASSUMED: Phrase("Assumed", "假設"), Label.STAYING: Phrase("Built on it", "依賴它的")},
    log={
        Confirmed: LogLine(
            Phrase("confirmed", "確認"),
            Phrase("{ticket} {question}: you confirmed {answer}", "{ticket} {question}：你確認了 {answer}"),
            Tone.GOOD,
        ),
        Overruled: LogLine(
            Phrase("overruled", "推翻"),
            Phrase(
                "{ticket} {question}: you chose {answer} in place of {replaces}",
                "{ticket} {question}：你以 {answer} 取代 {replaces}",
            ),
            Tone.WARN,
        ),
    },
    refusals={
        Refusal.CANNOT_OVERRULE_YET: Phrase(
            "#{about} stays open: its ticket is being tested or merged. Answer again when that is over.",
            "#{about} 仍待處理：它的工單正在測試或合併。請等結束後再回答。",
        ),
        Refusal.DEPENDANT_UNDER_WAY: Phrase(
            "#{about} stays open: a ticket that builds on this one is under way. Wait, or kill it.",
            "#{about} 仍待處理：依賴此工單的工單還在進行中。請稍候，或先終止它。",
        ),
    },
)
