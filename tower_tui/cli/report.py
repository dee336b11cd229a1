"""`report`: the morning's summary of a PLAN, over all its runs."""

from argparse import Namespace

from tower_tui.cli.markdown_text import print_markdown
from tower_tui.cli.pull_request import pull_request
from tower_tui.cli.report_json import review_json
from tower_tui.cli.report_markdown import morning_report
from tower_tui.cli.text import print_json, say, typed_id
from tower_tui.engine.plan_files.finding import restore_plan_of
from tower_tui.engine.review.kept_worktrees import left_worktrees
from tower_tui.engine.review.load import last_queue, load_review, plans_that_ran
from tower_tui.engine.storage.paths import find_project
from tower_tui.errors import TowerError
from tower_tui.tickets.store import TicketStore

_NO_RUN = "No PLAN has been run here, so there is nothing to report."


def report(arguments: Namespace) -> int:
    if arguments.pr and arguments.json:
        arguments.usage_error("--pr prints Markdown, and does not go with --json")
    root, plan = find_project(arguments.project), arguments.plan and typed_id(arguments.plan)
    store, plans = TicketStore(root), [plan] if plan else last_queue(root)
    for each in plans:
        restore_plan_of(store, each)
    review, earlier = load_review(store, plan), list(filter(store.exists, plans[:-1]))
    if review is None:
        if plan or arguments.pr:
            others = ", ".join(plans_that_ran(root))
            raise TowerError(f"{plan} has not been run here. These have: {others}." if others else _NO_RUN)
        if arguments.json:
            print_json({"plan": None})
        else:
            say(_NO_RUN)
    elif arguments.pr:
        queued = filter(None, (load_review(store, each) for each in earlier))
        on_the_branch = [each for each in (*queued, review) if each.run.target == review.run.target]
        texts = ("\n".join(pull_request(each)) for each in on_the_branch)
        say("\n\n---\n\n".join(texts))  # never rendered: it is there to be copied
    elif arguments.json:
        print_json(review_json(review, left_worktrees(root, review)))
    else:
        print_markdown(morning_report(review, left_worktrees(root, review), earlier))
    return 0
