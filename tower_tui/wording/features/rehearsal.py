"""The rehearsal: its decision, its progress, and what it warns of."""

from collections.abc import Mapping, Sequence

from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.decisions import Action, Label
from tower_tui.model.rehearsal import Caveat, RehearsalCaveat, Rehearsed, Rehearsing, Scene
from tower_tui.model.row_status import RowState
from tower_tui.wording import Phrase, Worded
from tower_tui.wording.features import Feature, LogLine, Tone

TITLE = Phrase("Rehearsal", "預演")
BLIND = Phrase("The tests prove nothing: they pass on spoiled code too", "測試證明不了任何事：程式碼弄壞了也會通過")
_TAG = Phrase("rehearse", "預演")
_MOST_NAMED = 5

_SCENES = {
    Scene.WORKTREE: Phrase("making a fresh worktree ready", "正在準備全新的 worktree"),
    Scene.TESTS: Phrase("running the tests: {command}", "正在執行測試：{command}"),
    Scene.CHECKOUT: Phrase("running the tests in your checkout, to compare", "正在你的工作目錄執行測試，以便比較"),
    Scene.SPOILED: Phrase("checking that the tests notice broken code", "正在確認測試察覺得到壞掉的程式碼"),
}
_CAVEATS = {
    Caveat.PROVES_NOTHING: Phrase(
        "The tests prove nothing: they still pass when a worktree's code is spoiled.",
        "測試證明不了任何事：把 worktree 的程式碼弄壞，測試仍然通過。",
    ),
    Caveat.SKIPPED: Phrase(
        "These tests run in your checkout and skip in a worktree: {names}.{advice}",
        "這些測試在你的工作目錄會執行，在 worktree 卻被略過：{names}。{advice}",
    ),
    Caveat.UNCOMMITTED: Phrase(
        "These files are not committed, so workers lack them, and a merge that touches one waits: {names}.",
        "這些檔案尚未提交，Worker 拿不到，動到它們的合併也會等待：{names}。",
    ),
    Caveat.KNOWN_FAILURES: Phrase(
        "These tests already failed, and do not count against a ticket: {names}.",
        "這些測試原本就失敗，不會算在工單頭上：{names}。",
    ),
    Caveat.NOT_TESTED_YET: Phrase(
        "The test command already failed, so tickets land as not tested until it first passes.",
        "測試指令原本就失敗；在它第一次通過之前，工單會以「未測試」合併。",
    ),
    Caveat.UNTESTED: Phrase(
        "There is no test command, so all work is merged untested.", "沒有測試指令，所有成果都不經測試就合併。"
    ),
}
_NAME_THEM = Phrase(
    " They may need {files}: name that in .worktreeinclude.", "可能需要 {files}：請寫進 .worktreeinclude。"
)
_AND_MORE = Phrase("{names} and {count} more", "{names} 等，另有 {count} 個")
_PASSED = Phrase("the tests pass{counts}", "測試通過{counts}")
_FAILED = Phrase("the tests fail{counts}", "測試未通過{counts}")
_NOTHING_RAN = Phrase("there is no test command", "沒有測試指令")
_COUNTS = Phrase(
    " ({passed} passed, {failed} failed, {skipped} skipped)", "（{passed} 通過、{failed} 失敗、{skipped} 略過）"
)


def scene(fact: Rehearsing) -> Worded:
    return _SCENES[fact.step](command=fact.command)


def caveat(fact: RehearsalCaveat) -> Worded:
    advice = _NAME_THEM(files=some_of(fact.missing_files)) if fact.missing_files else ""
    return _CAVEATS[fact.about](names=some_of(fact.names), advice=advice)


def result(fact: Rehearsed) -> Worded:
    counts = _COUNTS(**vars(fact)) if fact.passed + fact.failed + fact.skipped else ""
    phrase = _NOTHING_RAN if fact.reason == Reason.NO_TESTS else _PASSED if fact.ok else _FAILED
    return phrase(counts=counts)


def some_of(names: Sequence[str]) -> str:
    first = ", ".join(names[:_MOST_NAMED])
    return _AND_MORE(names=first, count=len(names) - _MOST_NAMED) if len(names) > _MOST_NAMED else first


_AS_IT_IS = Phrase("{text}", "{text}")
_LOG: Mapping[type, LogLine] = {
    Rehearsing: LogLine(_TAG, _AS_IT_IS, Tone.BUSY, lambda fact: {"text": scene(fact)}),
    Rehearsed: LogLine(_TAG, _AS_IT_IS, Tone.PLAIN, lambda fact: {"text": result(fact)}),
    RehearsalCaveat: LogLine(_TAG, _AS_IT_IS, Tone.WARN, lambda fact: {"text": caveat(fact)}, in_the_morning=True),
}

WORDING = Feature(
    decisions={
        (DecisionKind.REHEARSAL, Reason.ENVIRONMENT): (
            Phrase("Worktrees do not work", "worktree 無法運作"),
            Phrase(
                "Your checkout has something that a fresh worktree lacks, so every ticket would fail there.",
                "全新的 worktree 缺少你的工作目錄才有的東西，每張工單都會在那裡失敗。",
            ),
        ),
        (DecisionKind.REHEARSAL, Reason.RED): (
            Phrase("Tests already fail", "測試原本就失敗"),
            Phrase(
                "The tests fail before any ticket has changed anything.", "還沒有任何工單動過程式碼，測試就已經失敗。"
            ),
        ),
        (DecisionKind.REHEARSAL, Reason.NO_TESTS): (
            Phrase("No test command", "沒有測試指令"),
            Phrase(
                "No test command was found in the project. To name one, start again with --verify-cmd.",
                "在專案裡找不到測試指令。要指定的話，請加上 --verify-cmd 重新啟動。",
            ),
        ),
    },
    options={
        Action.COPY_FILES: (
            Phrase("Copy the missing files", "複製缺少的檔案"),
            Phrase(
                "Copies them to every worktree, and rehearses again. Built code goes stale: build it in --verify-cmd.",
                "每個 worktree 都複製一份，再預演一次。建置產物會過時，請改在 --verify-cmd 中建置。",
            ),
        )
    },
    particular_options={
        (DecisionKind.REHEARSAL, Action.TRY_AGAIN): (
            Phrase("Rehearse again", "再預演一次"),
            Phrase("Choose this once the cause is put right and committed.", "排除原因並提交之後，再選這一項。"),
        ),
        (Reason.RED, Action.GO_ON): (
            Phrase("Go on", "繼續"),
            Phrase(
                "Only new failures count. If single tests cannot be told apart, tickets land as not tested until the "
                "tests first pass.",
                "只計算新的失敗。若分不出個別測試，在測試第一次通過之前，工單會以「未測試」合併。",
            ),
        ),
        (Reason.NO_TESTS, Action.GO_ON): (
            Phrase("Merge untested", "不測試就合併"),
            Phrase("Nothing checks the work, and the report says so.", "沒有任何東西檢查成果，報告會註明這一點。"),
        ),
    },
    labels={
        Label.TEST_COMMAND: Phrase("Test command", "測試指令"),
        Label.MISSING_PROGRAM: Phrase("Not found", "找不到的程式"),
        Label.MISSING_FILES: Phrase("Likely missing", "可能缺少"),
    },
    quoted_labels={
        Label.ALREADY_FAILING: Phrase("These tests fail", "失敗的測試"),
        Label.FAIL_IN_WORKTREE: Phrase("These pass in your checkout", "這些在你的工作目錄會通過"),
    },
    log=_LOG,
    states={
        RowState.REHEARSING: (
            Phrase("rehearsal first", "等預演"),
            Phrase("waits until the tests have been tried in a worktree", "要先在 worktree 試跑測試"),
        )
    },
)
