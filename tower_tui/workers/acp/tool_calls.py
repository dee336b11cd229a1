"""What an agent's tool call would do, pieced together from all that the agent has said of it."""

import re
import shlex
from pathlib import Path
from typing import Any

from tower_tui.workers.grants import Grants

_PATH_KEYS = ("file_path", "filePath", "filepath", "fileName", "path", "absolute_path")
_FOLDER_KEYS = ("workdir", "directory", "dir_path", "cwd")
_TOOL_NAMES = {"edit": "Edit", "delete": "Edit", "move": "Edit", "read": "Read", "search": "Read"}
_PROGRAM_AND_VERB = re.compile(r"[\w./-]+ [a-z][a-z-]*(?= |$)")


class ToolCall:
    def __init__(self, title_is_command: bool) -> None:
        self._title_is_command = title_is_command  # other agents' titles are the model's own description
        self._given: dict[str, Any] = {}
        self._files: dict[str, None] = {}
        self.kind, self.title = "other", ""

    def update(self, said: dict[str, Any]) -> None:
        """Agents ask about any use of an outside folder as `read` or `other`, so those never replace a known kind."""
        if self.kind == "other" or said.get("kind") in ("execute", "edit", "delete", "move"):
            self.kind = said.get("kind") or self.kind
        self.title = said.get("title") or self.title
        if isinstance(given := said.get("rawInput"), dict):
            self._given |= given
        places = [*(said.get("locations") or []), *(said.get("content") or [])]
        named = [*(self._given.get(key) for key in _PATH_KEYS), *(place.get("path") for place in places)]
        self._files |= dict.fromkeys(each for each in named if isinstance(each, str) and each)

    @property
    def command(self) -> str:
        """Empty if this is no command, or the agent does not say which."""
        if self.kind != "execute":
            return ""
        command = self._given.get("command") or (self.title if self._title_is_command else "")
        return shlex.join(map(str, command)) if isinstance(command, list) else str(command)

    @property
    def is_known(self) -> bool:
        """Agents announce a call before the model has written its arguments."""
        return bool(self.command if self.kind == "execute" else self._files or self._given)

    @property
    def step(self) -> str:
        if self.command:
            return f"Run {self.command}"
        is_about_files = self.kind in _TOOL_NAMES and self._files
        return f"{self.kind.capitalize()} {next(iter(self._files))}" if is_about_files else self.title

    def is_granted(self, grants: Grants, cwd: Path) -> bool:
        if self.command:
            folder = next((str(self._given[key]) for key in _FOLDER_KEYS if self._given.get(key)), ".")
            return grants.may_read(folder, cwd) and grants.may_run(self.command, cwd / folder)
        if tool := _TOOL_NAMES.get(self.kind):
            allows = grants.may_write if tool == "Edit" else grants.may_read
            return bool(self._files) and all(allows(file, cwd) for file in self._files)
        return self.kind == "think"

    def as_hook_payload(self, cwd: Path) -> dict[str, Any]:
        """The request in the form that Claude Code gives to the hook, so that the operator sees no difference."""
        payload: dict[str, Any] = {"hook_event_name": "PermissionRequest", "cwd": str(cwd)}
        if self.command:
            like = _PROGRAM_AND_VERB.match(self.command)
            rules = [{"toolName": "Bash", "ruleContent": f"{like[0]} *"}] if like else []
            payload |= {"tool_name": "Bash", "tool_input": {"command": self.command}}
            return payload | {"permission_suggestions": [{"rules": rules}]}
        # A folder that only holds the file is no second file.
        files = [each for each in self._files if not any(Path(other).parent == Path(each) for other in self._files)]
        if self.kind in _TOOL_NAMES and len(files) == 1:
            return payload | {"tool_name": _TOOL_NAMES[self.kind], "tool_input": {"file_path": files[0]}}
        given = {"files": files} if self.kind in _TOOL_NAMES and files else self._given
        return payload | {"tool_name": self.title or self.kind, "tool_input": {"url": given.get("url"), "with": given}}
