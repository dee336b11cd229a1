"""`new --goal`: an agent drafts the plan, and the draft is read like any other."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.tickets.files.read import MAX_BYTES
from tower_tui.tickets.importing.read_plan import read_plan
from tower_tui.tickets.importing.source_plan import SourcePlan

_DRAFT = Path("the draft")
_PROMPT = """\
Study this repository and draft a plan for the goal below. Change nothing: only read.

The goal:
{goal}

Each task will go to a coding agent that sees only the plan and the repository, and tasks that do not depend on each
other may run at once. Make each one a change that can be committed by itself and leaves the tests passing.

Answer with the plan alone, in Markdown, in exactly this form:

# Title of the plan

What every task needs to know: the design, the conventions, how to run the tests.

### Task 1: Short title
Depends on: none
Files: `path/to/change.py`, `tests/test_change.py`

What to do, and how.

Acceptance checks:
- [ ] Something that can be checked

### Task 2: Short title
Depends on: 1
...

List under Files every file that the task will create, change or delete, relative to the repository's root.
"""
_AGAIN = """{prompt}
An earlier draft could not be used:
{problems}

Here it is. Answer with the whole plan again, corrected.

{draft}
"""
_SHOWN = 20_000  # of a bad draft, since the prompt may have to fit on a command line
_WRAPPER = re.compile(r"(?s)(?:[^`#]*\n)?(`{3,})(?:markdown|md)?[ \t]*\r?\n(.*)\n\1[^`#]*")


class BadDraft(TowerError):
    def __init__(self, problems: str, draft: str) -> None:
        super().__init__(problems)
        self.draft = draft


def draft_plan(goal: str, ask: Callable[[str], str], format_name: str | None = None) -> SourcePlan:
    """`ask` gives a fresh agent's answer to a prompt. An invalid draft is sent back once."""
    prompt = _PROMPT.format(goal=goal)
    try:
        plan = _read(ask(prompt), format_name)
    except BadDraft as bad:
        plan = _read(ask(_AGAIN.format(prompt=prompt, problems=bad, draft=bad.draft[:_SHOWN])), format_name)
    return replace(plan, background=f"The goal: {goal}\n\n{plan.background}".strip(), companions=())


def _read(answer: str, format_name: str | None) -> SourcePlan:
    if len(answer) > MAX_BYTES:
        raise BadDraft("the draft is over the limit of 2 MiB", answer)
    wrapped = _WRAPPER.fullmatch(answer)
    try:
        plan = read_plan(_DRAFT, format_name, texts={_DRAFT: wrapped[2] if wrapped else answer})
    except TowerError as error:
        raise BadDraft(str(error), answer) from None
    if not any(task.runs for task in plan.tasks):
        raise BadDraft("the draft has no open task; leave every box unticked", answer)
    return plan
