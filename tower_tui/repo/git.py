"""Running git in one folder: never a prompt, an editor or a needless lock."""

import logging
import os
import re
import subprocess
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tower_tui.errors import TowerError
from tower_tui.model.frozen import frozen
from tower_tui.repo.git_guard import safe_options
from tower_tui.system import awake_time, secrets
from tower_tui.system.child_output import OutputTail
from tower_tui.system.command_line import join_command
from tower_tui.system.retry import tries

if TYPE_CHECKING:
    import git

LIMIT_SECONDS = 600.0  # only a hook that hangs takes this long

_log = logging.getLogger(__name__)
_SETTINGS = ("-c", "core.longpaths=true", "-c", "core.quotepath=false", "-c", "maintenance.auto=false")
_ENVIRONMENT = {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "GIT_EDITOR": ":"}
# The last is what git says on meeting a worktree that another git is still making.
_CONTENDED = re.compile(r"\.lock': |cannot lock ref|could not lock|Unable to write index|/commondir: ")
_starting = threading.Lock()  # on Windows, GitPython edits os.environ while it starts git


@frozen
class GitResult:
    code: int
    out: str
    err: str

    @property
    def contended(self) -> bool:
        """Whether it failed only because somebody else was using the repository."""
        return self.code != 0 and _CONTENDED.search(self.err) is not None

    @property
    def last_words(self) -> str:
        said = secrets.blank(self.err or self.out)  # a hook may print anything
        lines = [line for line in said.splitlines() if line.strip() and not line.startswith("hint:")]
        return "\n".join(lines[-8:])[-2000:] or f"exit code {self.code}"


class Git:
    """Runs in `folder` for the project in `project`, whose name marks the process as a tower's."""

    def __init__(self, folder: Path, project: Path) -> None:
        self.folder = folder
        self._project = project
        self._mark = ("-c", f"tower.project={project}")
        self._variables: dict[str, str] = {}

    def with_index(self, file: Path) -> "Git":
        """The same, with an index of its own in which a tree can be put together."""
        other = self.at(self.folder)
        other._variables = {"GIT_INDEX_FILE": str(file)}
        return other

    def at(self, folder: Path) -> "Git":
        return Git(folder, self._project)

    def __call__(self, *arguments: str) -> str:
        """The output of a command that has to succeed."""
        return self.ask(*arguments, answers=(0,)).out

    def ask(self, *arguments: str, answers: tuple[int, ...] = (0, 1)) -> GitResult:
        """The reply of a command that answers with its exit code."""
        reply = self.attempt(*arguments)
        if reply.code not in answers:
            raise TowerError(f"git {arguments[0]} failed in {self.folder}: {reply.last_words}")
        return reply

    def attempt(self, *arguments: str) -> GitResult:
        """Tries again for a few seconds while somebody else holds a lock."""
        for _ in tries():
            reply = self.once(*arguments)
            if not reply.contended:
                break
        return reply

    def once(self, *arguments: str) -> GitResult:
        process = self._start(arguments)
        assert process.proc and process.proc.stderr
        # Hooks write to stderr, and `communicate` would wait for whatever they leave running in the background.
        err, process.proc.stderr = OutputTail(process.proc.stderr), None
        for step in awake_time.steps(LIMIT_SECONDS):
            with suppress(subprocess.TimeoutExpired):
                out, _ = process.communicate(timeout=step)
                break
        else:
            _end(process.pid)
            return GitResult(-1, "", f"It was ended after {LIMIT_SECONDS:g} s. Look for a git hook that hangs.")
        err.drain()
        if process.returncode:
            _log.debug("git %s exited with %s: %s", arguments[0], process.returncode, err.text.strip())
        return GitResult(process.returncode, _text(out).removesuffix("\n"), err.text)

    def names(self, *arguments: str) -> list[str]:
        """The entries that a command with `-z` prints."""
        return self(*arguments).split("\0")[:-1]

    def beginning(self, size: int, *arguments: str) -> tuple[str, bool]:
        """Gives at most `size` bytes of a command's output, and whether there was more."""
        process = self._start(arguments)
        out = process.stdout.read(size + 1)
        if len(out) > size:
            _end(process.pid)
        _, err = process.communicate()
        if process.returncode and len(out) <= size:
            raise TowerError(f"git {arguments[0]} failed in {self.folder}: {_text(err).strip()}")
        return _text(out[:size]), len(out) > size

    def wait_for_earlier_tower(self) -> None:
        from tower_tui.system.process_tree import wait_for_orphans

        wait_for_orphans(self._mark, LIMIT_SECONDS)

    def _start(self, arguments: tuple[str, ...]) -> "git.Git.AutoInterrupt":
        try:
            import git
        except ImportError as error:  # GitPython looks for git as it is imported
            raise TowerError("git was not found. Install git 2.38 or later, and put it on PATH.") from error
        _log.debug("git %s (in %s)", join_command(arguments), self.folder)
        command = [git.Git.GIT_PYTHON_GIT_EXECUTABLE, *self._options(), *arguments]
        try:
            # In a session of its own, git finishes its step when the terminal closes, and has no terminal to ask on.
            with _starting:
                env = self._environment()
                return git.Git().execute(command, as_process=True, env=env, start_new_session=True)
        except (git.GitCommandNotFound, OSError) as error:
            raise TowerError(f"git could not be started: {error.__cause__ or error}") from error

    def _options(self) -> list[str]:
        """Gives every command's options. -C makes a missing folder an error, where GitPython would use ours."""
        return [*self._mark, *_SETTINGS, "-C", str(self.folder), *safe_options(self._project)]

    def _environment(self) -> dict[str, str]:
        """Hooks inherit it, and must not see BAT's token. GitPython can overwrite a variable, but not remove it."""
        return {name: "" for name in os.environ if name.startswith("BAT_")} | _ENVIRONMENT | self._variables


def _text(output: bytes) -> str:
    return output.decode("utf-8", "replace")


def _end(pid: int) -> None:
    from tower_tui.system.process_tree import end_family  # late, since psutil would slow every worker's `finish`

    end_family(pid)
