"""The commands and their flags."""

import argparse
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn, Protocol

from tower_tui import __version__

_EXAMPLES = """examples:
  tower-tui demo                                  see it at work; needs no agent
  tower-tui run specs/003-export/tasks.md --overnight
                                                  run the plan that you have
  tower-tui new "CSV export" --from tasks.md      make a PLAN to edit and commit
  tower-tui check PLAN-007                        what would stop a run?
  tower-tui run PLAN-007 --mode yolo              run it on the dashboard
  tower-tui report                                the morning's summary

exit codes: 0 complete or quit, 1 error, 2 wrong usage, 3 the run waits for you"""
_ABOUT_SETTINGS = """Each setting is also a key in tower-tui.toml, with _ for -.
A switch is turned off with no-, as in --no-tick."""
_FOR_WORKERS = ("finish", "ask", "test")
_SCREEN_FLAGS = ["lang", "theme"]
_DRAFT_FLAGS = ["lang", "agent", "agent_args", "model", "acp_cmd", "worker_cmd"]
_FREE_TEXT_FLAGS = (
    *("--agent-args", "--merge-message", "--goal"),
    *("--text", "--summary", "--problems", "--follow-up", "--hand-back", "--option"),
)
_FREE_TEXT_COMMANDS = ("ask", "tell")
_NOT_A_FLAG = "\0"  # no argument of a process can hold it
PLAN_FORMATS = (
    *("spec-kit", "kiro", "openspec", "bmad", "bmad-story", "headings"),
    *("taskmaster", "ralph", "backlog", "beads", "todo", "table"),
    *("gsd", "cursor", "conductor", "agent-os", "execplan", "prp"),
)


class _Parser(argparse.ArgumentParser):
    groups_its_help = False

    def format_help(self) -> str:
        if not self.groups_its_help:
            return super().format_help()
        from tower_tui.cli.run_help import grouped_help

        return grouped_help(self, self._actions)

    def has_flag(self, word: str) -> bool:
        return any(word.partition("=")[0] in action.option_strings for action in self._actions)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"tower-tui: {message}\nSee `{self.prog} --help`.\n".replace(_NOT_A_FLAG, ""))


class _AddCommand(Protocol):
    def __call__(
        self, name: str, handler: str, purpose: str, flags: Iterable[str] = (), json: bool = False
    ) -> _Parser: ...


def run_command(words: list[str]) -> int:
    parser, commands = _parsers(words)
    arguments = parser.parse_args(_with_free_text(_glued(_command_first(words, commands), commands), commands))
    arguments.flags = {name: value for name, value in vars(arguments).items() if name in arguments.setting_names}
    arguments.usage_error = commands[arguments.command].error
    module, function = arguments.handler.split(":")
    handler: Callable[[argparse.Namespace], int] = getattr(import_module(f"tower_tui.cli.{module}"), function)
    return handler(arguments)


def _parsers(words: list[str]) -> tuple[_Parser, dict[str, _Parser]]:
    shape: dict[str, Any] = {"allow_abbrev": False, "formatter_class": argparse.RawDescriptionHelpFormatter}
    about = "Runs a PLAN of Markdown tickets through coding agents. With no command, opens the dashboard."
    parser = _Parser(prog="tower-tui", description=about, epilog=_EXAMPLES, **shape)
    parser.add_argument("--version", action="version", version=f"tower-tui {__version__}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def add(name: str, handler: str, purpose: str, flags: Iterable[str] = (), json: bool = False) -> _Parser:
        command = subparsers.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.", **shape)
        command.set_defaults(handler=handler, setting_names=flags)
        command.add_argument("--project", metavar="DIR", help="the folder that holds _ct-workorders/")
        if json:
            command.add_argument("--json", action="store_true", help="print JSON")
        if flags and name in (*words, "run"):  # there are many, and adding them to every command would slow each start
            from tower_tui.cli.setting_flags import add_settings

            add_settings(command, flags)
        return command

    is_a_workers = bool(words) and words[0] in _FOR_WORKERS
    for_the_operator = () if is_a_workers else (_add_running, _add_planning, _add_reviewing, _add_controlling)
    for add_some in (*for_the_operator, _add_for_workers):
        add_some(add)
    return parser, dict(subparsers.choices)


def _add_running(add: _AddCommand) -> None:
    from tower_tui.cli.setting_flags import RUN_FLAGS

    run = add("run", "run:run", "run a plan, on the dashboard or headless", RUN_FLAGS)
    run.epilog = f"{_ABOUT_SETTINGS}\n\n{_EXAMPLES}"
    run.add_argument("targets", nargs="*", metavar="WHAT", help="a plan file, PLANs to run in turn, or loose tickets")
    _add_reading(run)
    check = add("check", "check:check", "say what would stop a run", RUN_FLAGS)
    check.add_argument("--verify", action="store_true", help="also run the setup and the tests on the base commit")
    check.add_argument("plan", nargs="?", metavar="WHAT", help="a PLAN or a plan file")
    _add_reading(check, can_plan=False)
    check.epilog = _ABOUT_SETTINGS
    run.groups_its_help = check.groups_its_help = True
    watch = add("watch", "run:watch", "the dashboard, read-only, beside another tower", _SCREEN_FLAGS)
    watch.add_argument("plan", nargs="?", metavar="PLAN")
    add("attach", "detach:attach", "the dashboard of a tower that runs in the background", _SCREEN_FLAGS)
    add("shutdown", "detach:shutdown", "end the tower that runs in the background; its workers go on")
    phone = add("phone", "phone:phone", "make an ntfy topic for alerts, or test one", ["webhook", "lang"])
    phone.add_argument("--server", metavar="URL", help="your own ntfy server")
    add("demo", "run:demo", "run a sample project with scripted workers", [*_SCREEN_FLAGS, "headless"])


def _add_planning(add: _AddCommand) -> None:
    new = add("new", "new:new", "start a PLAN from a plan file or a goal", _DRAFT_FLAGS, json=True)
    new.add_argument("title", metavar="TITLE")
    origin = new.add_mutually_exclusive_group()
    origin.add_argument("--from", dest="source", metavar="FILE", help="a plan, list or table of tasks")
    origin.add_argument("--goal", metavar="TEXT", help="have the agent study the repository and draft the tasks")
    new.add_argument("--dry-run", action="store_true", help="show what was understood, and write nothing")
    _add_reading(new)
    records = add("list", "records:list_records", "list all records, archived ones too", ["scope_rule"], json=True)
    records.add_argument("--plan", metavar="PLAN", help="only this PLAN's")
    records.add_argument("--status", metavar="STATUS", help="only those with this status")
    records.add_argument("--kind", metavar="KIND", help="only this kind of record, such as ticket or plan")
    plan = add("plan", "records:plan", "show a table, its problem and the proposal", json=True)
    plan.add_argument("plan", metavar="PLAN")


def _add_reading(command: _Parser, can_plan: bool = True) -> None:
    command.set_defaults(planner=False)
    if can_plan:
        command.add_argument("--planner", action="store_true", help="have the agent read the plan and propose tickets")
    names = ", ".join(PLAN_FORMATS)
    command.add_argument("--format", type=str.lower, choices=PLAN_FORMATS, metavar="NAME", help=f"one of {names}")
    command.add_argument(
        "--group", type=str.lower, choices=["auto", "task", "heading"], help="which tasks share a ticket"
    )
    command.add_argument("--only", metavar="NAME", help="read one Task Master tag, or one epic of beads or BMAD")


def _add_reviewing(add: _AddCommand) -> None:
    add("status", "status:status", "show the open run, or else the last one", json=True)
    report = add("report", "report:report", "sum up a run in Markdown", json=True)
    report.add_argument("plan", nargs="?", metavar="PLAN", help="default: the open run, or else the last one")
    report.add_argument("--pr", action="store_true", help="print the text of a pull request")
    add("show", "show:show", "show a ticket's result and its diff", json=True).add_argument("ticket", metavar="ID")
    undo = add("undo", "control:undo", "take back a merged ticket and what was built on it")
    undo.add_argument("ticket", metavar="ID")
    undo.add_argument("--text", default="", help="renew the ticket with this comment")
    undo.add_argument("--alone", action="store_true", help="leave the later tickets in place, if the tests allow it")
    for command in (undo, add("clean", "clean:clean", "remove merged branches, spare worktrees and old logs")):
        command.add_argument("--yes", action="store_true", help="do not ask first")


def _add_controlling(add: _AddCommand) -> None:
    answer = add("answer", "control:answer", "answer a decision")
    answer.add_argument("decision", metavar="DECISION", help="its number, as `status` shows it")
    answer.add_argument("option", metavar="OPTION", help="a letter")
    answer.add_argument("--text", default="", help="instructions for a Renew, or a free answer to a question")
    answer.add_argument("--ticket", metavar="ID", help="which ticket to accept, if several are running")
    for command in (
        add("dispatch", "control:dispatch", "dispatch a row by hand"),
        add("kill", "control:kill", "end a ticket's worker, and leave a decision"),
        add("skip", "control:skip", "abandon a row"),
        renew := add("renew", "control:renew", "have a ticket done again"),
        tell := add("tell", "control:tell", "pass a message to a running worker"),
    ):
        command.add_argument("ticket", metavar="ID")
    renew.add_argument("--text", default="", help="what to do differently")
    renew.add_argument("--yes", action="store_true", help="end its worker, if one is running, without asking")
    tell.add_argument("text", nargs="+", type=_free_text, metavar="TEXT")
    add("pause", "control:interrupt", "hold new launches")
    add("stop", "control:interrupt", "hold launches, merges, Renews and automatic answers")
    add("resume", "control:interrupt", "go on after a pause or a stop")


def _add_for_workers(add: _AddCommand) -> None:
    finish = add("finish", "finish:finish", "in a worker: write the ticket's status and report, and hand it in")
    finish.add_argument("status", type=str.lower, choices=["done", "partial", "failed", "blocked"])
    finish.add_argument("--summary", default="", metavar="TEXT", help="what was done")
    finish.add_argument("--problems", default="", metavar="TEXT", help="what went wrong or is missing")
    finish.add_argument(
        "--follow-up", dest="follow_ups", action="append", default=[], metavar="TEXT", help="work outside the PLAN"
    )
    finish.add_argument(
        "--hand-back", dest="hand_backs", action="append", default=[], metavar="'KEY: WHY'", help="a task for a person"
    )
    finish.add_argument("--cost", type=_dollars, metavar="USD", help="what this attempt cost")
    ask = add("ask", "ask:ask", "in a worker: ask the operator, and wait for the answer")
    ask.add_argument("question", type=_free_text, metavar="QUESTION")
    ask.add_argument("--option", dest="options", action="append", default=[], metavar="TEXT", help="A, then B, ...")
    ask.add_argument("--recommend", metavar="LETTER", help="the option that you would choose")
    ask.add_argument("--files", nargs="+", action="extend", default=[], metavar="PATH", help="the files concerned")
    ask.add_argument(
        "--needs-operator",
        action="store_true",
        help="an option deletes data, acts outside the repository, spends money or widens the plan: never assume it",
    )
    add("test", "worker_tests:test", "in a worker: run the set-up if it is due, and the tests, as the tower will")
    add("notify", "control:notify", "hand in a worker's report").add_argument("text", nargs="+", metavar="TEXT")


def _dollars(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (amount := float(text.removeprefix("$"))) < 1e9:
            return amount
    raise argparse.ArgumentTypeError("must be a number of dollars, 0 or more")


def _free_text(word: str) -> str:
    return word.removeprefix(_NOT_A_FLAG)


def _with_free_text(words: list[str], commands: dict[str, _Parser]) -> list[str]:
    """Marks the words of a question or message that start with a dash, so that argparse takes them as text."""
    if not words or words[0] not in _FREE_TEXT_COMMANDS:
        return words
    if words[0] == "tell":
        return _with_message(words)
    is_flag = commands[words[0]].has_flag
    if "--" in words:
        return words
    # A question comes first. After it, a mistyped flag is an error.
    marked = [_NOT_A_FLAG + word if word.startswith("-") and not is_flag(word) else word for word in words[:2]]
    return marked + words[2:]


def _with_message(words: list[str]) -> list[str]:
    """All that follows the ticket of `tell` is its message, except for a `--project` at either end of it."""
    start = 1 + _project_words(words[1:])  # where the ticket is
    start += 1 + _project_words(words[start + 1 :])
    if "--" in words[1 : start + 1]:
        return words
    end = next((at for at in (len(words) - 2, len(words) - 1) if at + _project_words(words[at:]) == len(words)), None)
    message = [_NOT_A_FLAG + word for word in words[start:end]]
    if message in ([_NOT_A_FLAG + "-h"], [_NOT_A_FLAG + "--help"]):
        return words
    return words[:start] + message + words[start + len(message) :]


def _project_words(words: list[str]) -> int:
    """Counts the words at the start that make up a `--project` flag."""
    if words[:1] == ["--project"]:
        return 2
    return 1 if words and words[0].startswith("--project=") else 0


def _glued(words: list[str], commands: dict[str, _Parser]) -> list[str]:
    """Joins a flag to a value that may start with a dash, which argparse would take for another flag."""
    if not words or words[0] not in commands:
        return words
    own_flags = set(filter(commands[words[0]].has_flag, _FREE_TEXT_FLAGS))
    rest = iter(words)
    return [f"{word}={next(rest, '')}" if word in own_flags else word for word in rest]


def _command_first(words: list[str], commands: Iterable[str]) -> list[str]:
    """`run` may be left out, and `--project` may come before the command."""
    start = _project_words(words)
    first = words[start] if start < len(words) else "--"
    if first in commands:
        return [first, *words[:start], *words[start + 1 :]]
    is_run = (
        first.upper().startswith("PLAN-")
        or first.endswith((".md", ".json", ".jsonl"))
        or (first.startswith("-") and first not in ("-h", "--help", "--version"))
    )
    return ["run", *words] if is_run else words
