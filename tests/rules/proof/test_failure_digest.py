from tower_tui.model.suite import Case, CaseOutcome
from tower_tui.rules.proof.failure_digest import digest


def test_every_failure_is_named_before_any_traceback():
    failed = [Case(name, CaseOutcome.FAILED, message=f"no {name}\nin {name}.py") for name in ("tea", "milk")]
    lines = digest("the end", failed).splitlines()
    assert lines[:4] == ["FAILED tea", "    no tea", "FAILED milk", "    no milk"]
    assert {"    in tea.py", "    in milk.py", "the end"} <= set(lines[4:])
