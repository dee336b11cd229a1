"""The questions about a task that may be done already."""

from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.decisions import Action, Label
from tower_tui.wording import Phrase
from tower_tui.wording.features import Feature

WORDING = Feature(
    decisions={
        (DecisionKind.UNSURE, Reason.LOOKS_DONE): (
            Phrase("Is this task new?", "這是新任務嗎？"),
            Phrase(
                "The plan file has changed, and this task may be an earlier one again.",
                "計畫檔改過了，這個任務可能就是先前的任務。",
            ),
        ),
        (DecisionKind.UNSURE, Reason.NOT_ON_TARGET): (
            Phrase("Done on another branch", "已在別的分支完成"),
            Phrase(
                "This task was done on another branch, and this branch does not have that work.",
                "這個任務已在別的分支完成，但目前的分支沒有那些成果。",
            ),
        ),
        (DecisionKind.UNSURE, Reason.TICKED_UNSEEN): (
            Phrase("Who ticked this task?", "這個任務是誰勾的？"),
            Phrase(
                "Its box was ticked while a worker was busy with another task.",
                "它被勾選時，有 Worker 正在做別的任務。",
            ),
        ),
    },
    options={
        Action.RUN_IT: (Phrase("Run it", "執行它"), Phrase("{ticket} goes to a worker.", "把 {ticket} 交給 Worker。")),
        Action.IS_DONE: (
            Phrase("Count it as done", "算作已完成"),
            Phrase("{ticket} is not run, and --tick marks it.", "不執行 {ticket}，--tick 會勾選它。"),
        ),
        Action.RUN_ALL: (
            Phrase("Run them all", "全部執行"),
            Phrase("Every task that is asked about is run.", "執行每一個被問到的任務。"),
        ),
        Action.ALL_ARE_DONE: (
            Phrase("Count them all as done", "全部算作已完成"),
            Phrase("No task that is asked about is run.", "被問到的任務都不執行。"),
        ),
    },
    labels={Label.TASK: Phrase("Task", "任務"), Label.EARLIER_TASK: Phrase("Earlier task", "先前的任務")},
)
