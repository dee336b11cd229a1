"""The log's entries about what the tests have shown."""

from tower_tui.model.proof import Flaky, NewTestsTried, Proof
from tower_tui.wording import Phrase, joined, proofs
from tower_tui.wording.features import Feature, LogLine, Tone

_TESTS = Phrase("tests", "測試")


def _named(words: str, tests: tuple[str, ...]) -> str:
    return joined([words, ", ".join(tests)], ": ", "：")


def _of_proof(proof: Proof) -> dict[str, str]:
    marked = proofs.CHANGES_EXPECTATIONS() if proof.changed_expectations else ""
    return {"outcome": joined([proofs.outcome(proof.verified, proof), proofs.counts(proof), marked], " · ")}


WORDING = Feature(
    log={
        Proof: LogLine(_TESTS, Phrase("{ticket} {outcome}", "{ticket} {outcome}"), values=_of_proof),
        Flaky: LogLine(
            Phrase("flaky", "不穩定"),
            Phrase("{ticket} flaky tests: {outcome}", "{ticket} 測試不穩定：{outcome}"),
            Tone.WARN,
            lambda flaky: {"outcome": _named(proofs.flakiness(flaky), flaky.tests)},
        ),
        NewTestsTried: LogLine(
            _TESTS,
            Phrase("{ticket} its new tests {outcome}", "{ticket} 的新測試{outcome}"),
            values=lambda tried: {"outcome": _named(proofs.without_its_code(tried), tried.passing_anyway)},
        ),
    }
)
