"""The settings of `run`. Each is a flag, and a key of the same name in `tower-tui.toml`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from tower_tui.engine.settings_forms import (
    AGENT,
    CHAIN,
    COMMAND,
    COMMANDS,
    GLOBS,
    PERCENT,
    SWITCH,
    TABLE,
    TIME_OF_DAY,
    URL,
    Form,
    number,
    one_of,
    text,
)
from tower_tui.errors import TowerError
from tower_tui.model.backends import BACKENDS, backend_kind
from tower_tui.model.policy import Policy
from tower_tui.system.command_line import split_words
from tower_tui.tickets.config import Config, is_setting
from tower_tui.tickets.files.read import CONFIG_FILE, FOLDER, read_text

FILE = "tower-tui.toml"
TOO_QUICK = "must be at least 1, except with --headless"
OVERNIGHT: Mapping[str, object] = {
    "mode": "yolo",
    "isolate": True,
    "rehearse": True,
    "unattended": True,
    "keep_awake": True,
    "auto_renew": True,
    "repairs": 2,
    "limit_wait": 28800,
    "ticket_timeout": 7200,
    "extra_files": "flag",
    "suggestions": "note",
    "question_policy": "assume",
}
# To name one of these is also to set aside the other, where it comes from a lower layer.
_REPLACES = {
    "agent": ("worker_cmd", "acp_cmd"),
    "acp_cmd": ("worker_cmd",),
    "review_agent": ("review_cmd",),
    "review_cmd": ("review_agent",),
}


def _setting(default: Any, form: Form, purpose: str) -> Any:
    return field(default=default, metadata={"form": form, "purpose": purpose})


@dataclass(frozen=True, repr=False)
class Settings:
    mode: str | None = _setting(None, one_of("off", "ask", "on", "yolo"), "default: the open run's, else auto-session")
    backend: str = _setting("auto", one_of("auto", *BACKENDS), "where workers run")
    agent: str | None = _setting(None, AGENT, "default: the one that is installed")
    agent_args: str = _setting("", text("ARGS", split_words), "more arguments for the agent")
    worker_cmd: str | None = _setting(None, COMMAND, "any other worker; {id}, {file} and {prompt} are filled in")
    acp_cmd: str | None = _setting(None, COMMAND, "starts any other agent that speaks the Agent Client Protocol")
    parallel: int = _setting(1, number("N", int, 1), "tickets that may run at once")
    isolate: bool = _setting(False, SWITCH, "give every ticket a git worktree of its own")
    auto_renew: bool = _setting(False, SWITCH, "renew a FAILED ticket without asking")
    unattended: bool = _setting(False, SWITCH, "let C, B-1, E and questions hold only their own ticket")
    overnight: bool = _setting(False, SWITCH, "yolo, isolated and unattended, with repairs and waits for limits")
    permissions: str | None = _setting(None, one_of("workspace", "ask", "agent"), "what a worker may do unasked")
    allow: tuple[str, ...] = _setting((), COMMANDS, "more commands that a worker may run")
    model: str | None = _setting(None, text("NAME"), "the agent's model, unless a ticket names one")
    keep_finished: bool = _setting(False, SWITCH, "leave a finished agent running in its tmux window")
    repairs: int = _setting(0, number("N", int, 0), "more attempts for a ticket whose worker slips")
    limit_wait: float = _setting(0, number("SECONDS", float, 0), "the longest wait for a usage limit")
    fallback: str | None = _setting(None, AGENT, "takes new tickets while the agent is at its limit")
    ticket_timeout: float = _setting(0, number("SECONDS", float, 0), "end an attempt that takes longer")
    budget: float | None = _setting(None, number("USD", float, 0), "launch nothing more once this is spent")
    reserve: float = _setting(0, PERCENT, "leave this much of the agent's quota unused")
    until: str | None = _setting(None, TIME_OF_DAY, "launch nothing more after this time")
    extra_files: str = _setting("ask", one_of("ask", "flag"), "for a green change outside the ticket's files")
    always_allowed: tuple[str, ...] = _setting((), GLOBS, "files that are never extra")
    protected: tuple[str, ...] | None = _setting(None, GLOBS, "files that always ask, unless a ticket declares them")
    suggestions: str = _setting("ask", one_of("ask", "note"), "whether breakpoint C holds anything")
    review: bool = _setting(False, SWITCH, "have a fresh conversation review each ticket before its merge")
    review_agent: str | None = _setting(None, AGENT, "the reviewer, if not the same agent")
    review_cmd: str | None = _setting(None, COMMAND, "any other reviewer")
    merge_batch: int = _setting(1, number("N", int, 1), "waiting merges that are proved together")
    try_new_tests: bool = _setting(False, SWITCH, "after every merge, run its new tests without its code")
    merge_message: str | None = _setting(None, text("TEMPLATE"), "of merge commits; {id} and {title} are filled in")
    branch: str | None = _setting(None, text("NAME"), "merge into this new branch")
    tick: bool = _setting(False, SWITCH, "mark each merged task as done in the plan's own file")
    detach: bool = _setting(False, SWITCH, "run in the background; `attach` shows it")
    webhook_format: str = _setting("auto", one_of("auto", "slack", "ntfy"), "the webhook's body")
    webhook_answers: bool = _setting(False, SWITCH, "with ntfy, make the options of an alert buttons")
    keep_awake: bool = _setting(False, SWITCH, "keep the machine from sleeping while there is work")
    verify_cmd: str | None = _setting(None, CHAIN, "must pass on each merge commit")
    setup_cmd: str | None = _setting(None, CHAIN, "prepares each new worktree")
    rehearse: bool = _setting(False, SWITCH, "try the tests in a fresh worktree before the first launch")
    verify_timeout: float = _setting(1800, number("SECONDS", float, 0.1), "limit of each verify and setup command")
    stall_after: float = _setting(1200, number("SECONDS", float, 0.1), "silence after which a worker has stalled")
    adopt: bool = _setting(False, SWITCH, "approve a complete proposal at the start")
    countdown: float = _setting(1.5, number("SECONDS", float, 0), "before each launch; at least 1 on a screen")
    report_grace: float = _setting(120, number("SECONDS", float, 0), "wait for a finished ticket's report")
    scope_rule: str = _setting("refined", one_of("refined", "literal"), "what raises breakpoint C")
    question_policy: str = _setting(
        "recommended", one_of("recommended", "assume", "ask"), "who answers a worker's questions"
    )
    webhook: str | None = _setting(None, URL, "POST each decision, wait and finished PLAN")
    lang: str | None = _setting(None, one_of("zh-TW", "en"), "of the screen; default: from the locale")
    theme: str | None = _setting(None, text("NAME"), "dark, light or one of Textual's themes")
    headless: bool = _setting(False, SWITCH, "no screen: JSON events on stdout, reports on stdin")
    exit_on_pause: bool = _setting(False, SWITCH, "with --headless, exit 3 once a person is needed")
    keys: Mapping[str, str] | None = _setting(None, TABLE, "other keys for the dashboard's actions")

    @property
    def is_too_quick_to_stop(self) -> bool:
        return self.countdown < 1 and not (self.headless or self.detach)

    @property
    def reviews(self) -> bool:
        return bool(self.review or self.review_agent or self.review_cmd)

    def policy(self, config: Config, backend: str) -> Policy:
        return Policy(
            backend=backend,
            parallel=self.parallel,
            countdown=self.countdown,
            report_grace=self.report_grace,
            stall_after=self.stall_after,
            max_retries=config.max_retries,
            question_minutes=config.question_minutes,
            settles_questions=self.question_policy != "ask",
            assumes=self.question_policy == "assume",
            auto_renew=self.auto_renew,
            unattended=self.unattended,
            isolate=self.isolate,
            verifies=self.verify_cmd is not None,
            rehearses=self.rehearse,
            close_after=self._close_after(config, backend),
            reviewer=self.review_agent or "",
            fallback=self.fallback or "",
            repairs=self.repairs,
            limit_wait=self.limit_wait,
            ticket_timeout=self.ticket_timeout,
            budget=self.budget,
            reserve=self.reserve,
            until=self.until,
            flags_extra_files=self.extra_files == "flag",
            always_allowed=self.always_allowed,
            protected=self.protected,
            notes_suggestions=self.suggestions == "note",
            reviews=self.reviews,
            merge_batch=self.merge_batch,
            overnight=self.overnight,
            tries_all_new_tests=self.try_new_tests,
        )

    def _close_after(self, config: Config, backend: str) -> float | None:
        if backend_kind(backend).has_windows and self.keep_finished:
            return None
        if config.auto_close:
            return config.close_delay
        return 0 if backend_kind(backend).has_windows else None  # an idle agent holds about 200 MB


FORMS: dict[str, Form] = {each.name: each.metadata["form"] for each in fields(Settings)}


def load(root: Path, flags: Mapping[str, Any]) -> Settings:
    return combined(overlaid(read_file(root), flags))


def combined(given: Mapping[str, Any]) -> Settings:
    """Fills in what `overnight` stands for, beneath all that is given."""
    implied = {**OVERNIGHT, "merge_batch": given.get("parallel", 1)} if given.get("overnight") else {}
    if implied and (given.get("headless") or given.get("detach")):
        implied["countdown"] = 0  # nobody could see it
    return Settings(**{**implied, **given})


def overlaid(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    set_aside = {other for name in over for other in _REPLACES.get(name, ())}
    if over.get("review") is False:
        set_aside |= {"review_agent", "review_cmd"}
    return {name: value for name, value in under.items() if name not in set_aside} | dict(over)


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def read_file(root: Path) -> dict[str, Any]:
    path = root / FILE
    if not path.exists():
        return {}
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
