"""The settings of `run`. Each is a flag, and a key of the same name in `tower-tui.toml`."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from tower_tui.errors import TowerError
from tower_tui.model.policy import Policy
from tower_tui.system.command_line import split_command, split_words
from tower_tui.tickets.config import Config, is_setting
from tower_tui.tickets.files.read import CONFIG_FILE, FOLDER, read_text

FILE = "tower-tui.toml"
TOO_QUICK = "must be at least 1, except with --headless"


class Form(NamedTuple):
    """What a setting may be. `read` takes a flag's text or a TOML value, and raises ValueError if it is no such."""

    name: str
    read: Callable[[Any], object]


def _one_of(*words: str) -> Form:
    def read(value: Any) -> str:
        for word in words:
            if isinstance(value, str) and value.strip().lower().replace("_", "-") == word.lower():
                return word
        raise ValueError(f"must be one of {', '.join(words)}")

    return Form("|".join(words), read)


def _number(name: str, kind: type[int | float], least: float) -> Form:
    def read(value: Any) -> float:
        try:
            number = kind(str(value))
        except ValueError:
            number = math.nan
        if not least <= number < 1e9:
            raise ValueError(f"must be a {'whole ' if kind is int else ''}number, {least:g} or more")
        return number

    return Form(name, read)


def _text(name: str, check: Callable[[str], object] = str) -> Form:
    def read(value: Any) -> str:
        if not isinstance(value, str):
            raise ValueError("must be text in quotes")
        try:
            check(value)
        except TowerError as error:
            raise ValueError(f"is wrong. {error}".removesuffix(".")) from None
        return value

    return Form(name, read)


def _check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        is_url = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_url = False
    if not is_url:  # the message must not repeat it: it is a secret
        raise ValueError("must be a URL that starts with https:// or http://")


def _check_one_step(command: str) -> None:
    """`npm ci && npm test` would pass without running a test."""
    if joint := next((word for word in split_command(command) if word in ("&&", "||", "|")), None):
        raise ValueError(f"runs without a shell, so it cannot hold `{joint}`. Put the steps in a script")


def _read_switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("must be true or false, without quotes")
    return value


def _read_keys(value: Any) -> dict[str, str]:
    if not isinstance(value, dict) or not all(isinstance(key, str) for key in value.values()):
        raise ValueError('must be a table such as [keys] with pause = "x"')
    return value


def _read_list(value: Any) -> tuple[str, ...]:
    """A flag separates the entries with commas."""
    entries = value.split(",") if isinstance(value, str) else value
    if not isinstance(entries, list | tuple) or not all(isinstance(entry, str) for entry in entries):
        raise ValueError('must be a list such as ["one", "two"]')
    return tuple(entry.strip() for entry in entries if entry.strip())


def _check_time(text: str) -> None:
    if not re.fullmatch(r"([01]?[0-9]|2[0-3]):[0-5][0-9]", text):
        raise ValueError("must be a time of day such as 07:30")


SWITCH = Form("", _read_switch)
TABLE = Form("", _read_keys)
_AGENT = _one_of("claude", "codex")
_GLOBS = Form("GLOB,...", _read_list)
_COMMAND = _text("CMD", split_command)
_ONE_STEP = _text("CMD", _check_one_step)


def _setting(default: Any, form: Form, purpose: str) -> Any:
    return field(default=default, metadata={"form": form, "purpose": purpose})


@dataclass(frozen=True, repr=False)
class Settings:
    mode: str | None = _setting(None, _one_of("off", "ask", "on", "yolo"), "default: the open run's, else auto-session")
    backend: str = _setting("auto", _one_of("auto", "bat", "tmux", "process"), "where workers run")
    agent: str | None = _setting(None, _AGENT, "default: the one that is installed")
    agent_args: str = _setting("", _text("ARGS", split_words), "more arguments for the agent")
    worker_cmd: str | None = _setting(None, _COMMAND, "any other worker; {id}, {file} and {prompt} are filled in")
    parallel: int = _setting(1, _number("N", int, 1), "tickets that may run at once")
    isolate: bool = _setting(False, SWITCH, "give every ticket a git worktree of its own")
    auto_renew: bool = _setting(False, SWITCH, "renew a FAILED ticket without asking")
    unattended: bool = _setting(False, SWITCH, "let C, B-1, E and questions hold only their own ticket")
    overnight: bool = _setting(False, SWITCH, "yolo, isolated and unattended, with repairs and waits for limits")
    permissions: str | None = _setting(None, _one_of("workspace", "ask", "agent"), "what a worker may do unasked")
    allow: tuple[str, ...] = _setting((), Form("CMD,...", _read_list), "more commands that a worker may run")
    model: str | None = _setting(None, _text("NAME"), "the agent's model, unless a ticket names one")
    keep_finished: bool = _setting(False, SWITCH, "leave a finished agent running in its tmux window")
    repairs: int = _setting(0, _number("N", int, 0), "more attempts for a ticket whose worker slips")
    limit_wait: float = _setting(0, _number("SECONDS", float, 0), "the longest wait for a usage limit")
    fallback: str | None = _setting(None, _AGENT, "takes new tickets while the agent is at its limit")
    ticket_timeout: float = _setting(0, _number("SECONDS", float, 0), "end an attempt that takes longer")
    budget: float | None = _setting(None, _number("USD", float, 0), "launch nothing more once this is spent")
    until: str | None = _setting(None, _text("HH:MM", _check_time), "launch nothing more after this time")
    extra_files: str = _setting("ask", _one_of("ask", "flag"), "for a green change outside the ticket's files")
    always_allowed: tuple[str, ...] = _setting((), _GLOBS, "files that are never extra")
    protected: tuple[str, ...] | None = _setting(None, _GLOBS, "files that always ask, unless a ticket declares them")
    suggestions: str = _setting("ask", _one_of("ask", "note"), "whether breakpoint C holds anything")
    review: bool = _setting(False, SWITCH, "have a fresh conversation review each ticket before its merge")
    review_agent: str | None = _setting(None, _AGENT, "the reviewer, if not the same agent")
    review_cmd: str | None = _setting(None, _COMMAND, "any other reviewer")
    merge_batch: int = _setting(1, _number("N", int, 1), "waiting merges that are proved together")
    merge_message: str | None = _setting(None, _text("TEMPLATE"), "of merge commits; {id} and {title} are filled in")
    branch: str | None = _setting(None, _text("NAME"), "merge into this new branch")
    tick: bool = _setting(False, SWITCH, "mark each merged task as done in the plan's own file")
    detach: bool = _setting(False, SWITCH, "run in the background; `attach` shows it")
    webhook_format: str = _setting("auto", _one_of("auto", "slack", "ntfy"), "the webhook's body")
    verify_cmd: str | None = _setting(None, _ONE_STEP, "must pass on each merge commit")
    setup_cmd: str | None = _setting(None, _ONE_STEP, "prepares each new worktree")
    verify_timeout: float = _setting(1800, _number("SECONDS", float, 0.1), "limit of each verify and setup command")
    stall_after: float = _setting(1200, _number("SECONDS", float, 0.1), "silence after which a worker has stalled")
    adopt: bool = _setting(False, SWITCH, "approve a complete proposal at the start")
    countdown: float = _setting(1.5, _number("SECONDS", float, 0), "before each launch; at least 1 on a screen")
    report_grace: float = _setting(120, _number("SECONDS", float, 0), "wait for a finished ticket's report")
    scope_rule: str = _setting("refined", _one_of("refined", "literal"), "what raises breakpoint C")
    question_policy: str = _setting("recommended", _one_of("recommended", "ask"), "who answers small questions")
    webhook: str | None = _setting(None, _text("URL", _check_url), "POST each decision, wait and finished PLAN")
    lang: str | None = _setting(None, _one_of("zh-TW", "en"), "of the screen; default: from the locale")
    theme: str | None = _setting(None, _text("NAME"), "dark, light or one of Textual's themes")
    headless: bool = _setting(False, SWITCH, "no screen: JSON events on stdout, reports on stdin")
    exit_on_pause: bool = _setting(False, SWITCH, "with --headless, exit 3 once a person is needed")
    keys: Mapping[str, str] | None = _setting(None, TABLE, "other keys for the dashboard's actions")

    @property
    def is_too_quick_to_stop(self) -> bool:
        return self.countdown < 1 and not self.headless

    def policy(self, config: Config, backend: str) -> Policy:
        return Policy(
            backend=backend,
            parallel=self.parallel,
            countdown=self.countdown,
            report_grace=self.report_grace,
            stall_after=self.stall_after,
            max_retries=config.max_retries,
            question_minutes=config.question_minutes,
            settles_questions=self.question_policy == "recommended",
            auto_renew=self.auto_renew,
            unattended=self.unattended,
            isolate=self.isolate,
            verifies=self.verify_cmd is not None,
            close_after=config.close_delay if config.auto_close else None,
            fallback=self.fallback or "",
            repairs=self.repairs,
            limit_wait=self.limit_wait,
            ticket_timeout=self.ticket_timeout,
            budget=self.budget,
            until=self.until,
            flags_extra_files=self.extra_files == "flag",
            always_allowed=self.always_allowed,
            protected=self.protected,
            notes_suggestions=self.suggestions == "note",
            reviews=bool(self.review or self.review_agent or self.review_cmd),
            merge_batch=self.merge_batch,
        )


FORMS: dict[str, Form] = {each.name: each.metadata["form"] for each in fields(Settings)}


def load(root: Path, flags: Mapping[str, Any]) -> Settings:
    stored = _read_file(root / FILE) if (root / FILE).exists() else {}
    return Settings(**overlaid(stored, flags))


def overlaid(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """To name an agent is also to set aside the worker command beneath."""
    return {name: value for name, value in under.items() if name != "worker_cmd" or "agent" not in over} | dict(over)


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _read_file(path: Path) -> dict[str, object]:
    import tomllib

    try:
        table = tomllib.loads(re.sub(r"\r\n?", "\n", read_text(path)))
    except (ValueError, RecursionError) as error:
        raise TowerError(f'{FILE} is not TOML: {error}. Write each setting like mode = "yolo".') from None
    values: dict[str, object] = {}
    for written, value in table.items():
        key = written.lower().replace("-", "_")
        if key not in FORMS:
            raise TowerError(f"{FILE}: there is no setting `{written}`. {_advice(key)}")
        if key in values:
            raise TowerError(f"{FILE}: `{key}` is set twice. Remove one.")
        try:
            values[key] = FORMS[key].read(value)
        except ValueError as error:
            raise TowerError(f"{FILE}: `{written}` {error}.") from None
    return values


def _advice(key: str) -> str:
    from difflib import get_close_matches

    if is_setting(key):
        return f"It is Control Tower's own: move it to {FOLDER}/{CONFIG_FILE}."
    near = get_close_matches(key, FORMS, n=1)
    return f"Did you mean `{near[0]}`?" if near else "Its keys are the flags in `tower-tui run --help`."
