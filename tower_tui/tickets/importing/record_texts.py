"""The text of the PLAN and the tickets that are made from a plan's tasks."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from tower_tui.model.frozen import frozen
from tower_tui.model.records import TicketLanguage
from tower_tui.system.real_path import real_path
from tower_tui.tickets.control_tower.new_records import Written
from tower_tui.tickets.control_tower.templates import Keys, plan_text, repo_key, ticket_text
from tower_tui.tickets.importing.checklist import TASKS, entry
from tower_tui.tickets.importing.drafts import TicketDraft
from tower_tui.tickets.importing.ordering import ancestors
from tower_tui.tickets.importing.source_plan import SourcePlan, SourceTask
from tower_tui.tickets.importing.task_kinds import is_meant_to_fail, writes_tests
from tower_tui.tickets.markdown.escaping import code, quotation, short_title
from tower_tui.tickets.wording import headings

_CRITERIA = (
    "- [ ] The task is done as described, and the PLAN's other tasks are left to their own tickets",
    "- [ ] The project's tests, if it has any, pass",
)
_ONE_PART = "It is one part of this:"
_TESTS_END_GREEN = (
    "The plan may want tests to be written first, and to fail. The code that they need is in this ticket or in those "
    "before it, so they must pass when you finish."
)


@frozen
class RecordTexts:
    root: Path
    plan: Written
    title: str
    source_plan: SourcePlan
    language: TicketLanguage
    at: float
    linked_source: Path | None = None  # set if the tickets stay out of git, and so out of the workers' worktrees

    def of_plan(self, keys: Keys) -> str:
        description = quotation(f"{self.title}\n\n{self.source_plan.background}")
        title = short_title(self.title)
        return plan_text(self.plan.id, title, "PLANNED", description, self.at, keys, language=self.language)

    def of_ticket(self, ticket: str, draft: TicketDraft, needs: Sequence[str], keys: Keys) -> str:
        first = draft.tasks[0]
        own: Keys = {
            "repo": self._repo,
            "depends_on": needs,
            "affects_files": draft.files,
            "mentioned_files": draft.mentioned_files,
            TASKS: [entry(task.key, task.title) for task in draft.tasks],
        }
        return ticket_text(
            ticket,
            self.plan.id,
            short_title(draft.title),
            self.instructions(draft),
            self.at,
            {**own, "agent": first.agent, "model": first.model, **keys},
            status="DONE" if draft.done else "PENDING",
            language=self.language,
        )

    def instructions(self, draft: TicketDraft) -> list[str]:
        texts = [_in_full(task) for task in draft.tasks]
        if len(texts) > 1:
            keyed = (f"- Task {task.key}: {task.title}\n\n{task.text}".strip() for task in draft.tasks)
            texts = [f"{draft.title}. Do all of these, in order:", *(each.replace("\n", "\n  ") for each in keyed)]
        parts: dict[SourceTask, list[str]] = {}
        for task in draft.tasks:
            for parent in (each for each in ancestors(task, self._tasks) if each not in draft.tasks):
                parts.setdefault(parent, []).append(task.key)
        leads = {parent: f"The plan has {', '.join(keys)} under this:" for parent, keys in parts.items()}
        context = self._context(draft, leads if draft.tasks[1:] else dict.fromkeys(parts, _ONE_PART))
        return self._framed(
            texts, "part" if draft.tasks[1:] else "one task", [*context, *self._advice(draft), *self._answers()]
        )

    def instructions_of_format_2(self, draft: TicketDraft) -> list[str]:
        """Never written. A ticket of that format has the digest of these for as long as its tasks are unchanged."""
        texts = [_in_full(task) for task in draft.tasks]
        if len(texts) > 1:
            steps = (f"{step}. " + text.replace("\n", "\n   ") for step, text in enumerate(texts, 1))
            texts = [f"{draft.title}. Do all of these, in order:", *steps]
        parents = dict.fromkeys(ancestors(draft.tasks[0], self._tasks), _ONE_PART)
        return self._framed(texts, "one task", [*self._context(draft, parents), *self._answers()])

    def _framed(self, texts: Sequence[str], share: str, context: Sequence[str]) -> list[str]:
        return [
            *quotation("\n\n".join(texts)),
            "",
            f"### {headings.CONTEXT(self.language)}",
            f"This is {share} of {self.plan.id}, {code(short_title(self.title))}. Read {self._path(self.plan.path)} "
            "for the background and the other tasks, and the reports of any tickets in `depends_on` for what is done.",
            *context,
            "",
            f"### {headings.CRITERIA(self.language)}",
            *_CRITERIA,
        ]

    def _context(self, draft: TicketDraft, parents: Mapping[SourceTask, str]) -> list[str]:
        plan, first = self.source_plan, draft.tasks[0]
        lines = []
        if self.linked_source:
            keys = f", as {', '.join(code(task.key) for task in draft.tasks)}" * plan.has_ids
            lines += ["", f"It comes from {self._path(self.linked_source)}{keys}. Do not mark it as done there."]
        if plan.companions:
            lines += ["", f"The specification is in {', '.join(map(self._path, plan.companions))}."]
        if first.section and len(draft.tasks) == 1 and not first.parent and plan.format not in ("todo", "table"):
            lines += ["", f"It stands under {code(first.section)}."] * (first.section != draft.title)
        for parent, lead in parents.items():
            lines += ["", lead, "", *quotation(f"{parent.label or parent.title}\n\n{parent.text}")]
        return lines

    def _advice(self, draft: TicketDraft) -> list[str]:
        has_red_test = any(writes_tests(task) and is_meant_to_fail(task) for task in draft.tasks)
        return ["", _TESTS_END_GREEN] if draft.tasks[1:] and has_red_test else []

    def _answers(self) -> list[str]:
        answers = "\n\n".join(
            f"{question}\nAnswer: {answer}" for question, answer in self.source_plan.questions if answer
        )
        return ["", "The operator has settled what the plan left open:", "", *quotation(answers)] if answers else []

    def _path(self, path: Path) -> str:
        return code(real_path(path).as_posix() if self.linked_source else shown_path(self.root, path))

    @cached_property
    def _tasks(self) -> Mapping[str, SourceTask]:
        return {task.key: task for task in self.source_plan.tasks}

    @cached_property
    def _repo(self) -> str | None:
        return repo_key(self.root)


def _in_full(task: SourceTask) -> str:
    return f"{task.label or task.title}\n\n{task.text}".strip()


def shown_path(root: Path, path: Path) -> str:
    """Gives the path relative to the project, if it is inside it."""
    root, path = real_path(root), real_path(path.parent) / path.name
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
