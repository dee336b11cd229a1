"""What a repair and the operator read of a red run: first what failed and why, then how the output ends."""

import re
from collections.abc import Sequence

from tower_tui.model.suite import Case

TAIL_LINES = 60

_TESTS_EXPLAINED = 8
_TESTS_NAMED = 40
_MESSAGE_LINES = 12
_LINE_LENGTH = 300
_TAIL_AFTER_FAILURES = 25
_SOUNDS_LIKE_FAILURE = re.compile(r"^\s*not ok\b|\bFAIL(ED|URE)?\b|\b\w*(Error|ERROR)\b|^\s*error\b|panic|^\s*[✖✗×]")


def digest(output: str, failed: Sequence[Case] = ()) -> str:
    """Shortens a failed run's output. The failed tests lead, or else the lines that sound like a failure."""
    lines = output.splitlines()
    if failed:
        lead, tail = _explained(failed), lines[-_TAIL_AFTER_FAILURES:]
    else:
        lead = [line for line in lines[:-TAIL_LINES] if _SOUNDS_LIKE_FAILURE.search(line)][:_TESTS_NAMED]
        tail = lines[-TAIL_LINES:]
    return "\n".join(line[:_LINE_LENGTH] for line in ([*lead, "…", *tail] if lead else tail))


def tail_of(output: str) -> str:
    return "\n".join(line[:_LINE_LENGTH] for line in output.splitlines()[-TAIL_LINES:])


def _explained(failed: Sequence[Case]) -> list[str]:
    """Names them all before it goes into any, so that one long traceback does not hide the others."""
    named, details = [], []
    for number, case in enumerate(failed[:_TESTS_NAMED]):
        message = case.message.strip().splitlines()[:_MESSAGE_LINES] if number < _TESTS_EXPLAINED else []
        indented = [f"    {line}" for line in message]
        named += [f"FAILED {case.id}", *indented[:1]]
        details += ["", f"{case.id}:", *indented[1:]] if indented[1:] else []
    more = [f"(+{len(failed) - _TESTS_NAMED})"] if len(failed) > _TESTS_NAMED else []
    return [*named, *more, *details]
