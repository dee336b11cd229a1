"""The client's half of one conversation: it notes what the agent does, and answers what it asks."""

import asyncio
import os
from collections import defaultdict
from pathlib import Path
from typing import Any

from acp.schema import AllowedOutcome, DeniedOutcome, RequestPermissionResponse

from tower_tui.workers import hook
from tower_tui.workers.acp.tool_calls import ToolCall
from tower_tui.workers.grants import Grants

_READ_ONLY = "You may only read here."
_LONGEST_NOTE = 2000


class Session:
    """One conversation. With no `folder` there is no attempt or operator, and only the last message is kept."""

    def __init__(self, folder: Path | None, asks_operator: bool, title_is_command: bool) -> None:
        self._folder, self._asks_operator = folder, asks_operator
        self._grants, self._cwd = Grants.from_environment(), Path.cwd()
        self._calls: dict[str, ToolCall] = defaultdict(lambda: ToolCall(title_is_command))
        self._announced: set[str] = set()  # the calls that are under way
        self._allowed: set[tuple[str, str]] = set()  # by the operator: an agent may ask twice about one call
        self._chunks: list[str] = []
        self._refusal = ""  # of the latest request
        self._messages: list[str] = []
        self._has_reported = False
        self.agent: Any = None
        self.is_live = False  # until then, updates replay an earlier conversation
        self.last_message = ""

    def note(self, kind: str, **facts: object) -> None:
        """Leaves a note for `agents/acp_stream.py` among the hooks' notes, since a terminal's output is not kept."""
        if self._folder and self._folder.exists():
            hook.note(self._folder, {"acp": kind, **facts})
        if self._folder and (text := facts.get("text")):
            print(text, flush=True)

    def end_message(self) -> None:
        if text := "".join(self._chunks).strip():
            self.last_message = text
            self.note("said", text=text[-_LONGEST_NOTE:])
        self._chunks.clear()

    def next_prompt(self) -> str:
        """Gives whatever the agent has yet to hear. A refusal ends most agents' turn, and carries no reason."""
        if self._folder and not self._has_reported:
            self._messages += hook.take_messages(self._folder)
        parts = [self._refusal, *map(hook.from_operator, self._messages)]
        self._refusal, self._messages = "", []
        return "\n\n".join(filter(None, parts))

    async def session_update(self, session_id: str, update: Any, **_: Any) -> None:
        if not self.is_live:
            return
        match said := _as_json(update):
            case {"sessionUpdate": "agent_message_chunk", "content": content}:
                self._chunks.append(content.get("text", ""))
                if tokens := said.get("_meta", {}).get("usage", {}).get("totalTokens"):  # Qwen Code, for each call
                    self.note("tokens", count=tokens)
            case {"sessionUpdate": "tool_call" | "tool_call_update", "toolCallId": name}:
                self._follow(name, said)
            case {"sessionUpdate": "usage_update"}:  # its `used` is how full the context is, and not what was spent
                cost, counts = said.get("cost", {}), said.get("cumulativeUsage", {})
                dollars = cost.get("amount") if cost.get("currency") == "USD" else None
                self.note("totals", cost=dollars, tokens=counts.get("totalTokens"))

    def _follow(self, name: str, said: dict[str, Any]) -> ToolCall:
        self.end_message()
        call = self._calls[name]
        call.update(said)
        has_ended = said.get("status") in ("completed", "failed")
        is_due = call.is_known or has_ended or said.get("status") == "in_progress"
        if is_due and name not in self._announced:
            self._announced.add(name)
            self.note("began", text=self._in_short(call))
        if has_ended:
            self._announced.discard(name)
            self._has_reported |= said["status"] == "completed" and bool(hook.FINISH.search(call.command))
            self.note("ended")
            del self._calls[name]
        return call

    def _in_short(self, call: ToolCall) -> str:
        return call.step.replace(f"{self._cwd}{os.sep}", "")[:_LONGEST_NOTE]

    async def request_permission(self, session_id: str, tool_call: Any, options: list[Any], **_: Any) -> Any:
        call = self._follow(tool_call.tool_call_id, _as_json(tool_call))
        if self._folder and (messages := hook.take_messages(self._folder)):
            # The protocol has no way into a turn. Nothing runs at this moment, so the turn can be cut short.
            self._messages += messages
            self._refusal = f"This was not done, so that you could first read what follows: {call.step}"
            await self.agent.cancel(session_id=session_id)
            return _CANCELLED
        why_not = await self._judge(tool_call.tool_call_id, call)
        self._refusal = why_not and f"This was refused: {call.step}\n{why_not}\nGo on as your instructions say."
        # Never `allow_always`, which the agent would write into its own settings.
        wanted = "reject_once" if why_not else "allow_once"
        chosen = next((each.option_id for each in options if each.kind == wanted), None)
        if chosen is None:
            return _CANCELLED
        return RequestPermissionResponse(outcome=AllowedOutcome(outcome="selected", option_id=chosen))

    async def _judge(self, name: str, call: ToolCall) -> str:
        """Gives the reason for refusing the call, or an empty text if it is allowed."""
        if (name, call.step) in self._allowed or call.is_granted(self._grants, self._cwd):
            return ""
        if not (self._folder and self._asks_operator):
            self.note("refused", text=self._in_short(call))
            return _READ_ONLY
        answer: Any = await asyncio.to_thread(hook.ask_operator, self._folder, call.as_hook_payload(self._cwd))
        if answer["decision"]["behavior"] == "allow":
            self._allowed.add((name, call.step))
            return ""
        self.note("warning", text=f"Refused: {self._in_short(call)}")
        return str(answer["decision"].get("message") or "The operator gave no reason.")


_CANCELLED = RequestPermissionResponse(outcome=DeniedOutcome(outcome="cancelled"))


def _as_json(model: Any) -> dict[str, Any]:
    return dict(model.model_dump(mode="json", by_alias=True, exclude_none=True))
