"""`new`: a PLAN and its tickets, from a plan file or a goal."""

import os
import sys
import time
from argparse import Namespace
from functools import partial
from pathlib import Path

from tower_tui.cli.plan_reading import settled
from tower_tui.cli.text import print_json, print_table, say
from tower_tui.engine import settings
from tower_tui.engine.storage.paths import find_project
from tower_tui.errors import TowerError
from tower_tui.model.records import TicketLanguage
from tower_tui.repo.ticket_branches import branches_of
from tower_tui.system.real_path import real_path
from tower_tui.tickets.importing.grouping import AUTO
from tower_tui.tickets.importing.link import Link
from tower_tui.tickets.importing.new_plan import NewPlan, prepare
from tower_tui.tickets.importing.read_plan import plan_file
from tower_tui.tickets.importing.source_plan import LeftOut, SourcePlan, SourceTask
from tower_tui.tickets.markdown.escaping import one_line


def new(arguments: Namespace) -> int:
    try:
        root = find_project(arguments.project)
    except TowerError:
        root = real_path(Path(arguments.project or os.environ.get("TOWER_PROJECT") or "."))
    if not one_line(arguments.title):
        raise TowerError("A PLAN needs a title")
    source = _source(root, arguments)
    group = arguments.group or (AUTO if source.is_planned else None)
    language = TicketLanguage(arguments.flags.get("lang", TicketLanguage.CHINESE))
    made = prepare(root, arguments.title, source, time.time(), group, language)
    if not arguments.dry_run:
        made.write(root)
        branches_of(root).begin([each.id for each in made.tickets])
    if arguments.json:
        written = {"plan": made.plan.id, "tickets": [each.id for each in made.tickets]}
        outcome = {"tickets": _tickets_json(made)} if arguments.dry_run else written
        asked = {"questions": [question for question, _ in source.questions]} if source.is_planned else {}
        print_json({"format": source.format, "tasks": list(map(_task_json, source.tasks)), **outcome, **asked})
        print(*source.notes, sep="\n", end="\n" * bool(source.notes), file=sys.stderr)
        return 0
    if source.tasks:
        say("\n  ".join([source.summary, *source.notes]))
        _print_rows(source, made)
    if arguments.dry_run:
        say("Nothing was written.")
    else:
        _print_written(root, made, source, arguments.project is not None)
    return 0


def _source(root: Path, arguments: Namespace) -> SourcePlan:
    if arguments.source is not None:
        link = Link(str(plan_file(Path(arguments.source))), arguments.format, arguments.only)
        return settled(root, link, arguments, TicketLanguage(arguments.flags.get("lang", "en"))).read(root)
    if arguments.planner:
        arguments.usage_error("--planner goes with --from")
    if arguments.goal is None:
        if arguments.format or arguments.group or arguments.only:
            arguments.usage_error("--format, --group and --only go with --from")
        return SourcePlan(())
    if not arguments.goal.strip():
        arguments.usage_error("--goal needs some text")
    from tower_tui.engine.startup.backend_factory import consult
    from tower_tui.tickets.importing.goal import BadDraft, draft_plan

    print("The agent is studying the repository. This may take some minutes.", file=sys.stderr)
    try:
        return draft_plan(
            arguments.goal, partial(consult, root, settings.load(root, arguments.flags)), arguments.format
        )
    except BadDraft as bad:
        say(bad.draft)
        advice = "It is printed above. Save it to a file, correct it, and use --from."
        raise TowerError(f"The agent's second draft cannot be used either. {advice}\n{bad}") from None


def _task_json(task: SourceTask) -> dict[str, object]:
    return {
        "key": task.key,
        "title": task.title,
        "done": task.done or task.left_out is LeftOut.FOUND_DONE,
        "line": task.line,
        "run": task.runs,
        "for_person": task.for_person,
        "depends_on": [*task.needs, *task.outside_needs],
        "files": task.files,
    }


def _tickets_json(made: NewPlan) -> list[dict[str, object]]:
    """Gives the tickets that have work to do."""
    drafts = {ticket: draft for ticket, draft in made.drafts.items() if not draft.done}
    places = {ticket: place for place, ticket in enumerate(drafts, 1)}
    return [
        {
            "tasks": [task.key for task in draft.tasks],
            "depends_on": [places[need] for need in made.needs[ticket] if need in places],
            "files": draft.files,
        }
        for ticket, draft in drafts.items()
    ]


def _print_rows(plan: SourcePlan, made: NewPlan) -> None:
    table: list[tuple[object, ...]] = [("TASK", "TICKET", "STATE", "NEEDS", "FILES", "TITLE")]
    for task in plan.tasks:
        if not (task.done and plan.done_command):  # a tracker is mostly closed issues
            needs = " ".join([*task.needs[:5], *task.outside_needs, *["…"] * (len(task.needs) > 5)])
            ticket = made.ticket_of.get(task.key)
            table.append((task.key, ticket, task.state, needs or None, len(task.files) or None, task.title))
    say()
    print_table(table)
    say()


def _print_written(root: Path, made: NewPlan, source: SourcePlan, names_project: bool) -> None:
    for written in (made.plan, *made.tickets):
        say(f"Wrote {written.path.relative_to(root).as_posix()}")
    if source.tasks and not any(task.runs for task in source.tasks):
        say("\nNothing in it is left to run.")
        return
    say(
        "\nCheck the rows, and run it with:"
        if made.tickets
        else "\nIt has no tickets yet. Add them on the dashboard, with `e`:"
    )
    where = f' --project "{root}"' if names_project else ""
    say(f"  tower-tui run {made.plan.id} --mode yolo{where}")
