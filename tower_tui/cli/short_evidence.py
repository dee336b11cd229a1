"""A decision's evidence at a length that leaves its options on the screen."""

from dataclasses import replace

from tower_tui.model.decisions import Decision, Evidence, Label
from tower_tui.wording.option_effects import fact

_LINES_OF_OUTPUT = 12


def with_short_output(decision: Decision) -> Decision:
    """Test output leads with the failures, and is cut only where a file has the rest."""
    if not fact(decision, Label.WHOLE_OUTPUT):
        return decision
    return replace(decision, evidence=tuple(map(_shortened, decision.evidence)))


def _shortened(evidence: Evidence) -> Evidence:
    lines = evidence.text.strip("\n").splitlines()
    if evidence.label is not Label.TESTS or len(lines) <= _LINES_OF_OUTPUT:
        return evidence
    return replace(evidence, text="\n".join([*lines[:_LINES_OF_OUTPUT], "…"]))
