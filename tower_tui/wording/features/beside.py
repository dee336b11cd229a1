"""What was done to the repository beside the tickets' branches."""

from tower_tui.model.beside_log import CommittedToTarget, GitChangesTrusted
from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.decisions import Action, Label
from tower_tui.wording import Phrase
from tower_tui.wording.features import Feature, LogLine, Tone

_WHILE_RUNNING = Phrase(", while {tickets} ran", "，當時 {tickets} 正在執行")


def _of_commits(fact: CommittedToTarget) -> dict[str, object]:
    when = _WHILE_RUNNING(tickets=", ".join(fact.running)) if fact.running else ""
    return {"commits": "; ".join(fact.commits), "when": when}


WORDING = Feature(
    decisions={
        (DecisionKind.TARGET, Reason.GIT_CHANGED): (
            Phrase("Git's hooks or settings changed", "git 的 hook 或設定被改了"),
            Phrase(
                "These changed while a worker ran. They can run programs or name the author, so the tower has used "
                "none of them, and merges nothing meanwhile.",
                "這些在 Worker 執行期間被改了。它們能執行程式或決定作者，所以塔台一律沒有使用，也暫不合併。",
            ),
        )
    },
    particular_options={
        (Reason.GIT_CHANGED, Action.TRY_AGAIN): (
            Phrase("Look again", "再檢查一次"),
            Phrase("Put them back as they were first. The run then goes on.", "請先把它們改回原樣，之後就會繼續。"),
        ),
        (Reason.GIT_CHANGED, Action.GO_ON): (
            Phrase("Trust them", "信任這些變更"),
            Phrase("Git runs with them from now on.", "之後 git 會照這些 hook 與設定執行。"),
        ),
    },
    quoted_labels={
        Label.GIT_CHANGES: Phrase("Added (+), changed (~) or removed (-)", "新增（+）、修改（~）或移除（-）")
    },
    log={
        CommittedToTarget: LogLine(
            Phrase("outside", "外部"),
            Phrase("Committed straight to {target}{when}: {commits}", "有人直接 commit 到 {target}{when}：{commits}"),
            Tone.WARN,
            _of_commits,
            in_the_morning=True,
        ),
        GitChangesTrusted: LogLine(
            Phrase("trust", "信任"),
            Phrase("You trusted these changes to git: {changes}", "你信任了 git 的這些變更：{changes}"),
            values=lambda fact: {"changes": ", ".join(fact.changes)},
            in_the_morning=True,
        ),
    },
)
