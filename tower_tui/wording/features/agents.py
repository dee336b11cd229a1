"""The quota's reserve, and faults of an agent's account or network."""

from tower_tui.model import run_log
from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.decisions import Action, Label
from tower_tui.wording import Phrase, quota
from tower_tui.wording.features import Feature, LogLine, Tone

WORDING = Feature(
    decisions={
        (DecisionKind.BUDGET, Reason.QUOTA): (
            Phrase("Reserve reached", "已達保留額度"),
            Phrase(
                "Another ticket would eat into the week's --reserve. Running work finishes and merges, but nothing new "
                "starts.",
                "再派發一張工單就會用到本週的 --reserve。執行中的工單會做完並合併，但不再派發新的。",
            ),
        ),
        (DecisionKind.AGENT, Reason.MODEL): (
            Phrase("Unknown model", "找不到模型"),
            Phrase(
                "The model does not exist, or the account may not use it. Correct --model, or the ticket's `model`.",
                "這個模型不存在，或帳號無權使用。請修正 --model 或工單的 `model`。",
            ),
        ),
    },
    particular_options={
        (Reason.QUOTA, Action.GO_ON): (
            Phrase("Use the reserve", "動用保留額度"),
            Phrase("Lifts --reserve for the rest of the run.", "這次執行不再受 --reserve 限制。"),
        )
    },
    labels={Label.QUOTA: quota.TITLE},
    log={
        run_log.Outage: LogLine(
            Phrase("offline", "斷線"),
            Phrase("{ticket}: {agent} cannot reach its service. {text}", "{ticket}：{agent} 連不上它的服務。{text}"),
            Tone.WARN,
            in_the_morning=True,
        )
    },
)
