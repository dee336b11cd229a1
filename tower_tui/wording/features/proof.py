"""What stops a merge although its own tests pass: tests that were switched off, and conflict markers."""

from tower_tui.model.decision_kinds import DecisionKind, Problem, Reason
from tower_tui.model.decisions import Action, Label
from tower_tui.wording import Phrase
from tower_tui.wording.features import Feature

_MARKERS = (
    Phrase("Conflict markers", "留有衝突標記"),
    Phrase("A merge has left conflict markers in these files.", "合併之後，這些檔案裡還留有衝突標記。"),
)

WORDING = Feature(
    decisions={(DecisionKind.E, Reason.CONFLICT): _MARKERS},
    problems={
        Problem.CONFLICT_MARKERS: _MARKERS,
        Problem.TESTS_SWITCHED_OFF: (
            Phrase("Tests switched off", "測試被關掉"),
            Phrase(
                "Its tests pass only because it removes, skips or silences some that would fail.",
                "測試之所以通過，是因為它刪除、略過或壓下了原本會失敗的測試。",
            ),
        ),
    },
    particular_options={
        (Reason.NOT_GREEN, Action.TRY_AGAIN): (
            Phrase("Test again", "重跑測試"),
            Phrase("Runs the tests again, with no new worker.", "重跑測試，不派新的 Worker。"),
        ),
        (Reason.CONFLICT, Action.FAST_FORWARD): (
            Phrase("Merge anyway", "仍然合併"),
            Phrase("Puts the files on {target} with the markers in them.", "連同衝突標記一起併入 {target}。"),
        ),
        (Reason.CONFLICT, Action.RENEW_WITH_OUTPUT): (
            Phrase("Send it back", "退回"),
            Phrase("A worker is told which files to put right.", "派 Worker 修正這些檔案。"),
        ),
    },
    labels={
        Label.SWITCHED_OFF: Phrase("Switched off", "被關掉的測試"),
        Label.MARKERS: Phrase("Markers in", "留有標記"),
        Label.ONLY_IN_HISTORY: Phrase("In its commits only", "只在 commit 歷史中"),
        Label.TEST_CHANGES: Phrase("Old and new tests", "測試的新舊版本"),
        Label.WHOLE_OUTPUT: Phrase("Whole output", "完整輸出"),
    },
)
