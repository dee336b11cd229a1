"""Says what the tests have shown about a change, and no more than they have."""

from tower_tui.model.proof import Flaky, NewTestsTried, Proof
from tower_tui.wording import Phrase, Worded, joined

PASSED = Phrase("passed", "通過")
PASSED_BUT_KNOWN = Phrase("passed, apart from those that failed before", "通過（原本就失敗的除外）")
FAILED = Phrase("failed", "未通過")
FAILED_AS_THEY_WERE = Phrase("failed as they stood before it changed them", "依它修改之前的版本執行則未通過")
NOT_TESTED = Phrase("not tested", "未經測試")
PROVE_NOTHING = Phrase("not tested: the tests ran, but prove nothing", "未經測試：測試有執行，但證明不了什麼")
IN_A_BATCH = Phrase(
    "not tested by itself, only together with the tickets up to {ticket}",
    "沒有單獨測試，只與到 {ticket} 為止的工單一起測過",
)

CHANGES_EXPECTATIONS = Phrase("changes what a test expects", "改了測試的預期")
REMOVES_AS_ASKED = Phrase("removes tests, as its task asks", "依任務要求移除了測試")
SWITCHES_OFF = Phrase("switches off tests that would fail", "關掉了會失敗的測試")
FLAKY = Phrase("failed, and then passed on the same commit", "先失敗，在同一個 commit 重跑後通過")
MADE_FLAKY = Phrase("its own tests failed, and then passed", "它自己的測試先失敗，重跑後才通過")
FAIL_WITHOUT = Phrase("fail without its code", "少了它的程式碼就會失敗")
SOME_PASS_WITHOUT = Phrase("fail without its code, except", "少了它的程式碼就會失敗，但這些除外")
PASS_WITHOUT = Phrase("also pass without its code, so they prove nothing of it", "少了它的程式碼也會通過，證明不了它")

_COUNTS = {
    "passed": Phrase("{count} passed", "{count} 項通過"),
    "failed": Phrase("{count} failed", "{count} 項失敗"),
    "skipped": Phrase("{count} skipped", "{count} 項略過"),
    "added": Phrase("{count} added", "新增 {count} 項"),
    "removed": Phrase("{count} removed", "移除 {count} 項"),
}


def outcome(passed: bool | None, proof: Proof | None) -> Worded:
    if passed and proof and proof.tested_with:
        return IN_A_BATCH(ticket=proof.tested_with)
    if passed is None:
        return PROVE_NOTHING() if proof and proof.output_file else NOT_TESTED()
    if passed:
        return PASSED_BUT_KNOWN() if proof and proof.failed else PASSED()
    return FAILED_AS_THEY_WERE() if proof and proof.switched_off and not proof.failed else FAILED()


def counts(proof: Proof) -> Worded:
    """Gives `24 → 26 passed, 2 added`, and is empty where the runner names no single tests."""
    parts = []
    for name, phrase in _COUNTS.items():
        now, before = getattr(proof, name), getattr(proof, f"{name}_before", None)
        if now is not None and (now or before or name == "passed"):
            parts.append(phrase(count=now if before in (None, now) else f"{before} → {now}"))
    return joined(parts, ", ", "、")


def flakiness(flaky: Flaky) -> Worded:
    return MADE_FLAKY() if flaky.own_tests else FLAKY()


def without_its_code(tried: NewTestsTried) -> Worded:
    if not tried.fail_without_code:
        return PASS_WITHOUT()
    return SOME_PASS_WITHOUT() if tried.passing_anyway else FAIL_WITHOUT()
