"""What the operator and the planner have settled about a plan file. Its PLAN keeps that, as one line of JSON."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import field, replace

from tower_tui.errors import TowerError
from tower_tui.model.frozen import frozen
from tower_tui.model.text_normalise import bare
from tower_tui.tickets.importing.planner.proposal import BadProposal, Proposal
from tower_tui.tickets.importing.source_plan import LeftOut, SourceTask
from tower_tui.wording.messages import about_plans as words


@frozen
class Choices:
    """Tasks are known by `names_of`, so that a choice outlasts their renumbering."""

    switches: Mapping[str, bool] = field(default_factory=dict)  # the tasks that were turned on or off
    answers: Mapping[str, str] = field(default_factory=dict)  # by question
    proposal: Proposal | None = None
    planned_for: str = ""  # the fingerprint of the file that the planner read
    for_person: tuple[str, ...] = ()  # by the planner; they stay a person's when the file changes

    @classmethod
    def parse(cls, text: str | None) -> "Choices":
        try:
            given = json.loads(text or "{}")
            return cls(
                dict(given.get("switches", {})),
                dict(given.get("answers", {})),
                Proposal.of(given["proposal"]) if given.get("proposal") else None,
                given.get("planned_for", ""),
                tuple(given.get("for_person", ())),
            )
        except (ValueError, TypeError, AttributeError, BadProposal):
            raise TowerError(words.BAD_CHOICES()) from None

    def text(self) -> str:
        fields = {
            "switches": self.switches,
            "answers": self.answers,
            "proposal": self.proposal and self.proposal.as_json(),
            "planned_for": self.planned_for,
            "for_person": self.for_person,
        }
        return json.dumps({name: value for name, value in fields.items() if value}, separators=(",", ":"))

    def applied_to(self, tasks: Sequence[SourceTask]) -> list[SourceTask]:
        if not (self.switches or self.for_person):
            return list(tasks)
        names = names_of(tasks)
        return [self._chosen(task, names[task.key]) for task in tasks]

    def _chosen(self, task: SourceTask, name: str) -> SourceTask:
        is_on = self.switches.get(name)
        if task.done or task.left_out in (LeftOut.CONTAINER, LeftOut.STEP):
            return task
        if is_on:
            return replace(task, left_out=None, insisted_on=True)
        if task.runs and name in self.for_person:
            return replace(task, left_out=LeftOut.PERSON)
        return replace(task, left_out=LeftOut.TURNED_OFF) if task.runs and is_on is False else task


def names_of(tasks: Sequence[SourceTask]) -> dict[str, str]:
    """Names each task, by its key. The name is its title, and says which one it is if several have that title."""
    seen: Counter[str] = Counter()
    names = {}
    for task in sorted(tasks, key=lambda task: (task.file_name, task.line)):
        title = " ".join(bare(task.title).casefold().split())[:200]
        seen[title] += 1
        names[task.key] = title if seen[title] == 1 else f"{title} #{seen[title]}"
    return names
