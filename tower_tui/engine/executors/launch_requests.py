"""Gathers what a backend needs in order to start a worker or a reviewer."""

from pathlib import Path

from tower_tui.engine.executors.git_effects import GitEffects
from tower_tui.engine.executors.ticket_effects import TicketEffects
from tower_tui.errors import TowerError
from tower_tui.model.backends import backend_kind
from tower_tui.model.effects import Launch, StartReview
from tower_tui.model.modes import Mode
from tower_tui.model.plan_view import PlanView
from tower_tui.model.records import FRESH, Record
from tower_tui.model.state import Phase, State
from tower_tui.repo.current_branch import current_branch
from tower_tui.rules.dispatch import file_scope
from tower_tui.tickets.control_tower.addenda import task_and_addenda
from tower_tui.tickets.control_tower.write_question import answer_to
from tower_tui.tickets.files.read import read_text
from tower_tui.tickets.importing.checklist import tasks_of
from tower_tui.workers.backend import Backend, Dependency, LaunchRequest, TryLater, Worker, WorkToReview
from tower_tui.workers.briefing import Briefing


class LaunchRequests:
    def __init__(self, root: Path, backend: Backend, ticket_effects: TicketEffects, git_effects: GitEffects) -> None:
        self._root, self._backend, self._ticket_effects, self._git_effects = root, backend, ticket_effects, git_effects

    def for_worker(self, launch: Launch, state: State, view: PlanView) -> LaunchRequest:
        record, job = self._ticket_effects.find(launch.ticket), state.jobs[launch.ticket]
        if record.status not in FRESH:
            raise TryLater(f"{record.id} is now {record.status}", 0)
        if launch.mode == Mode.YOLO:
            self._ticket_effects.set_question_timeout(record)
        cwd, env = self._root, {}
        if launch.target is not None and not self._backend.makes_worktrees:
            worktree = self._git_effects.worktree(launch.ticket, launch.target)
            cwd, env = worktree.path, dict(worktree.env)
        elif launch.target is not None and current_branch(self._root) != launch.target:
            raise TryLater(f"BAT branches from what is checked out; check out {launch.target or 'a branch'}", 2)
        elif job.merge_ticket_for and backend_kind(self._backend.name).is_local:
            top, cwd = self._integration_tree()
            env = self._git_effects.variables(top)
        elif backend_kind(self._backend.name).is_local:
            env = self._git_effects.variables_in_checkout(launch.ticket, state)
        running = (each for each in state.jobs.values() if each.phase is Phase.RUNNING)
        is_fallback = launch.agent and launch.agent != (record.agent or "").lower()
        return LaunchRequest(
            Worker(launch.ticket, launch.attempt),
            self._root / record.path,
            cwd,
            launch.mode,
            isolated=launch.target is not None,
            worktree_env=env,
            is_merge=record.merges is not None,
            at_work=frozenset(each.attempts[-1].key for each in running),
            agent=launch.agent,
            model="" if is_fallback else record.model or "",
            earlier=next((each.key for each in reversed(job.attempts) if each.key != launch.attempt), None),
            continues=launch.continues,
            dependencies=_dependencies(self._root, record, state, view),
            briefing=self._briefing(record, state, view),
        )

    def _briefing(self, record: Record, state: State, view: PlanView) -> Briefing:
        task, additions = task_and_addenda(read_text(self._root / record.path))
        keys = tuple(each.key for each in tasks_of(self._root, record))
        files = record.affects_files if file_scope.is_known(record.affects_files) else ()
        known = state.rehearsal.known if state.rehearsal.is_settled else None
        return Briefing(task, additions, files, keys, known, _earlier_answers(self._root, record, state, view))

    def for_reviewer(self, review: StartReview, state: State) -> LaunchRequest:
        from tower_tui.repo.repository import Repository

        repository = Repository(self._root)
        tree = repository.integration_tree() if review.of_resolution else repository.tree_of(review.ticket)
        if not tree:
            raise TowerError(f"{review.ticket} has no worktree to review in. Renew it, or merge it without a review.")
        diff = repository.diff(review.ticket, review.target)
        variables = self._git_effects.variables(tree.path)
        return LaunchRequest(
            Worker(review.ticket, review.attempt),
            self._root / self._ticket_effects.find(review.ticket).path,
            repository.own_changes(tree).folder,
            state.run.mode,
            isolated=True,
            worktree_env={**variables, "CT_HOME": str(self._root), "CT_WORKTREE": str(tree.path)},
            review=WorkToReview(review.head, diff, review.verified, review.test_output),
        )

    def _integration_tree(self) -> tuple[Path, Path]:
        """The top of the integration worktree, and the project's folder in it."""
        from tower_tui.repo.repository import Repository

        repository = Repository(self._root)
        top = repository.integration_place
        return top, top / repository.root.relative_to(repository.checkout.path)


class _Needs:
    """Tells which tickets one depends on, by its frontmatter and by its row of the table."""

    def __init__(self, view: PlanView) -> None:
        self._records = view.records
        self._by_number = {row.number: row.ticket for row in view.rows}
        self._rows = {row.ticket: row for row in view.rows}

    def of(self, record: Record) -> list[Record]:
        in_table = self._rows[record.id].depends_on if record.id in self._rows else None
        by_row = (self._by_number.get(need) if isinstance(need, int) else need for need in in_table or ())
        named = dict.fromkeys([*record.depends_on, *by_row])
        return [self._records[ticket] for ticket in named if ticket and ticket in self._records]


def _dependencies(root: Path, record: Record, state: State, view: PlanView) -> tuple[Dependency, ...]:
    return tuple(
        Dependency(
            each.id,
            each.title,
            each.report.summary,
            _answers(root, each, state),
            each.report.follow_ups,
            tuple(f"{task.key} {task.title}" for task in tasks_of(root, each) if task.handed_back),
        )
        for each in _Needs(view).of(record)
    )


def _earlier_answers(root: Path, record: Record, state: State, view: PlanView) -> tuple[str, ...]:
    """Collects the answers given to the tickets that this one builds on, however far back in the chain."""
    if not any(each.report.questions for each in view.records.values()):
        return ()
    needs = _Needs(view)
    reached = needs.of(record)
    answers: list[str] = []
    seen = {each.id for each in reached}
    for ticket in reached:  # the list grows as it is walked
        for need in needs.of(ticket):
            if need.id not in seen:
                seen.add(need.id)
                reached.append(need)
                answers += _answers(root, need, state)
    return tuple(answers)


def _answers(root: Path, record: Record, state: State) -> tuple[str, ...]:
    """The state has only the last attempt's. The file has the earlier ones, and those that overrule them."""
    job, questions = state.jobs.get(record.id), record.report.questions
    text = read_text(root / record.path) if questions else ""
    answers = {each.text: answer_to(text, each.label) for each in questions}
    answers |= {reply.asked: reply.text for reply in (job.replies.values() if job else ()) if reply}
    return tuple(f"{asked} → {answer}" for asked, answer in answers.items() if answer)
