"""What an agent's hooks say it is doing. The screen's text is never consulted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tower_tui.model.workers import PermissionRequest, Wait
from tower_tui.workers import hook

NOTIFIED_WAITS = {
    "permission_prompt": "permission",
    "elicitation_dialog": "elicitation",
    "elicitation_url_dialog": "elicitation",
    "idle_prompt": "input",
}
_CODEX_NOTIFY = "agent-turn-complete"
_ENDS_OF_TURN = ("Stop", "StopFailure", _CODEX_NOTIFY)


@dataclass
class Activity:
    has_hooks: bool = False  # Codex's `notify` is no hook, and tells of no wait
    turn_over: bool = False
    will_wake: bool = False  # background work will start another turn
    words: str = ""
    error_code: str | None = None  # set if the turn ended with an error of the agent's service
    transcript: Path | None = None
    waits: dict[str | None, Wait] = field(default_factory=dict)  # by subagent; None is the agent itself
    requests: dict[PermissionRequest, object] = field(default_factory=dict)  # each with a digest of its tool call

    @property
    def wait(self) -> Wait | None:
        return next(iter(self.waits.values()), None)

    def read(self, event: Mapping[str, Any]) -> None:
        """Takes one line of the hooks' file. A worker can write there too, so any other form is passed over."""
        match event:
            case {"event": hook.REQUEST_CLOSED, "mark": str(mark)}:
                self.requests = {each: call for each, call in self.requests.items() if each.id != mark}
                self.waits = {who: wait for who, wait in self.waits.items() if wait.mark != mark}
            case {
                "event": str(name),
                "detail": str() | None,
                "subagent": str() | None,
                "will_wake": bool(),
                "words": str(),
                "mark": str(),
            }:
                is_hook = name != _CODEX_NOTIFY
                self.has_hooks |= is_hook
                if is_hook or not self.has_hooks:  # where hooks work, `notify` only repeats them
                    self._follow_turn(event)
                    self._follow_requests(event)
                if isinstance(transcript := event.get("transcript"), str) and not event["subagent"]:
                    self.transcript = Path(transcript)

    def _follow_turn(self, event: Mapping[str, Any]) -> None:
        name, detail, subagent = event["event"], event["detail"], event["subagent"]
        if name == "Notification":
            # It comes seconds late, so it may repeat a wait that is already known.
            reason = NOTIFIED_WAITS.get(detail)
            if reason and not self.waits and not (reason == "input" and self.will_wake):
                self.waits[subagent] = Wait(reason, event["mark"])
        elif reason := _reason_to_wait(name, detail):
            known = self.waits.get(subagent)
            if not (known and known.reason == reason == "question"):  # one question fires two hooks
                self.waits[subagent] = Wait(reason, event["mark"])
        elif subagent or name == "SubagentStop":
            self.waits.pop(subagent or "", None)
        elif (name, detail) != ("SessionStart", "compact"):
            has_ended = name in _ENDS_OF_TURN
            self.will_wake = has_ended and event["will_wake"]
            self.turn_over = has_ended and not self.will_wake
            self.words = event["words"] if self.turn_over else ""
            self.error_code = (detail or "unknown") if name == "StopFailure" else None
            self.waits.pop(None, None)
            if self.turn_over or name == "UserPromptSubmit":
                self.waits.clear()
                self.requests.clear()

    def _follow_requests(self, event: Mapping[str, Any]) -> None:
        match event:
            case {"request": {"subject": str(subject), "like": str(like)}, "mark": mark} if mark.isdecimal():
                self.requests[PermissionRequest(mark, subject, like)] = event.get("call")
            case {"event": "PostToolUse" | "PostToolUseFailure", "call": done}:  # it was allowed in the terminal
                self.requests = {each: call for each, call in self.requests.items() if call != done}


def _reason_to_wait(name: str, tool: str | None) -> str | None:
    if name in ("PreToolUse", "PermissionRequest") and tool in hook.QUESTION_TOOLS:
        return "question"
    return {"PermissionRequest": "permission", "Elicitation": "elicitation", "Interrupt": "input"}.get(name)
