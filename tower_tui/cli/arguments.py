"""The commands and their flags."""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import fields
from importlib import import_module
from typing import Any, NoReturn

from tower_tui import __version__
from tower_tui.engine.settings import FORMS, SWITCH, TABLE, Form, Settings, flag_of

_EXAMPLES = """examples:
  tower-tui demo                                  see it at work; needs no agent
  tower-tui new "CSV export" --from tasks.md      make a PLAN from a list of tasks
  tower-tui check PLAN-007                        what would stop a run?
  tower-tui run PLAN-007 --mode yolo              run it on the dashboard
  tower-tui run PLAN-007 --mode yolo --parallel 4 --isolate --unattended \\
      --verify-cmd "pytest -q"                    overnight, in worktrees
  tower-tui report                                the morning's summary

exit codes: 0 complete or quit, 1 error, 2 wrong usage, 3 the run waits for you"""
_RUN_FLAGS = [name for name, form in FORMS.items() if form is not TABLE]
_SCREEN_FLAGS = ["lang", "theme"]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"tower-tui: {message}\nSee `{self.prog} --help`.\n")


def run_command(words: list[str]) -> int:
    parser, commands = _parsers()
    arguments = parser.parse_args(_command_first(_glued(words), commands))
    arguments.flags = {name: value for name, value in vars(arguments).items() if name in FORMS}
    arguments.usage_error = commands[arguments.command].error
    module, function = arguments.handler.split(":")
    handler: Callable[[argparse.Namespace], int] = getattr(import_module(f"tower_tui.cli.{module}"), function)
    return handler(arguments)


def _parsers() -> tuple[_Parser, dict[str, _Parser]]:
    shape: dict[str, Any] = {"allow_abbrev": False, "formatter_class": argparse.RawDescriptionHelpFormatter}
    about = "Runs a PLAN of Markdown tickets through coding agents. With no command, opens the dashboard."
    parser = _Parser(prog="tower-tui", description=about, epilog=_EXAMPLES, **shape)
    parser.add_argument("--version", action="version", version=f"tower-tui {__version__}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def add(name: str, handler: str, purpose: str, flags: Iterable[str] = (), json: bool = False) -> _Parser:
        command = subparsers.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.", **shape)
        command.set_defaults(handler=handler)
        command.add_argument("--project", metavar="DIR", help="the folder that holds _ct-workorders/")
        if json:
            command.add_argument("--json", action="store_true", help="print JSON")
        _add_settings(command, flags)
        return command

    for command in (
        add("run", "run:run", "be the tower, on the dashboard or headless", _RUN_FLAGS),
        add("watch", "run:watch", "the dashboard, read-only, beside another tower", _SCREEN_FLAGS),
        add("check", "check:check", "say what would stop a run", _RUN_FLAGS),
    ):
        command.add_argument("plan", nargs="?", metavar="PLAN")
    subparsers.choices["run"].epilog = f"Each flag is also a key in tower-tui.toml, with _ for -.\n\n{_EXAMPLES}"
    add("demo", "run:demo", "run a sample project with scripted workers", [*_SCREEN_FLAGS, "headless"])
    new = add("new", "records:new", "start a PLAN from a list of tasks")
    new.add_argument("title", metavar="TITLE")
    new.add_argument("--from", dest="source", metavar="FILE", help="a Markdown list, checklist or table of tasks")
    add("list", "records:list_records", "list all records, archived ones too", ["scope_rule"], json=True)
    add("plan", "records:plan", "show a table, its problem and the proposal", json=True).add_argument(
        "plan", metavar="PLAN"
    )
    add("status", "status:status", "show the open run, or else the last one", json=True)
    add("report", "report:report", "sum up the run in Markdown", json=True)
    add("notify", "control:notify", "hand in a worker's report").add_argument("text", nargs="+", metavar="TEXT")
    answer = add("answer", "control:answer", "answer a decision")
    answer.add_argument("decision", metavar="DECISION", help="its number, as `status` shows it")
    answer.add_argument("option", metavar="OPTION", help="a letter")
    answer.add_argument("--text", default="", help="instructions for a Renew, or a free answer to a question")
    answer.add_argument("--ticket", metavar="ID", help="which ticket to accept, if several are running")
    add("dispatch", "control:dispatch", "dispatch a row by hand").add_argument("ticket", metavar="ID")
    add("pause", "control:interrupt", "hold new launches")
    add("stop", "control:interrupt", "hold launches, merges, Renews and automatic answers")
    add("resume", "control:interrupt", "go on after a pause or a stop")
    return parser, dict(subparsers.choices)


def _add_settings(command: _Parser, names: Iterable[str]) -> None:
    for setting in (each for each in fields(Settings) if each.name in names):
        form, flag, purpose = FORMS[setting.name], flag_of(setting.name), setting.metadata["purpose"]
        if form is SWITCH:
            command.add_argument(flag, action=argparse.BooleanOptionalAction, default=argparse.SUPPRESS, help=purpose)
        else:
            purpose += f" (default: {setting.default})" if setting.default else ""
            command.add_argument(flag, type=_reader(form), metavar=form.name, default=argparse.SUPPRESS, help=purpose)


def _reader(form: Form) -> Callable[[str], object]:
    def read(text: str) -> object:
        try:
            return form.read(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return read


def _glued(words: list[str]) -> list[str]:
    """The value of these flags may well start with a dash, which argparse would take for another flag."""
    rest = iter(words)
    return [f"{word}={next(rest, '')}" if word in ("--agent-args", "--text") else word for word in rest]


def _command_first(words: list[str], commands: Iterable[str]) -> list[str]:
    """`run` may be left out, and `--project` may come before the command."""
    start = 2 if words[:1] == ["--project"] else 1 if words and words[0].startswith("--project=") else 0
    first = words[start] if start < len(words) else "--"
    if first in commands:
        return [first, *words[:start], *words[start + 1 :]]
    is_run = first.upper().startswith("PLAN-") or (first.startswith("-") and first not in ("-h", "--help", "--version"))
    return ["run", *words] if is_run else words
