"""Carries out a rehearsal, unless one with the same commit, commands and environment has been held.

The last rehearsal that let a run go on is kept in a file, so that it also serves the next PLAN in a queue, and a run
that follows `check --verify`.
"""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tower_tui.engine.settings import Settings
from tower_tui.engine.storage import codec
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.model.log_entry import Fact
from tower_tui.model.rehearsal import Rehearsal, Rehearse, Rehearsed, Trial
from tower_tui.model.state import State
from tower_tui.repo.current_branch import ask_git
from tower_tui.system.command_chain import split_chain

if TYPE_CHECKING:
    from tower_tui.repo.environment.workspace import Commands, Workspace


class Rehearser:
    def __init__(self, root: Path, plan: str | None, settings: Settings, announce: Callable[[Fact], None]) -> None:
        self._root, self._plan, self._settings, self._announce = root, plan, settings, announce
        self._file = TowerPaths(root).folder / "rehearsal.json"
        self._has_begun = False

    def perform(self, effect: Rehearse) -> Rehearsal:
        from tower_tui.repo.environment.missing import always_copy

        self._has_begun = True
        if effect.copy_first:
            always_copy(self._checkout(), effect.copy_first)
        commit = self._commit(effect.target)
        if effect.earlier and (held := self._held_before(effect.earlier, commit, effect.is_under_way)):
            return held
        trial = self._try(commit)
        counts = trial.passed, len(trial.failures.tests), trial.skipped
        self._announce(Rehearsed(trial.fault is None, trial.fault, commit, trial.command, *counts, trial.seconds))
        rehearsal = Rehearsal(trial=trial, is_settled=trial.fault is None)
        self._keep(rehearsal)
        return rehearsal

    def close(self, state: State) -> None:
        """Ends a rehearsal's command, and leaves word of what is known about the target as the run leaves it."""
        if self._has_begun:
            from tower_tui.repo.verify_commands import cancel_all

            cancel_all()
        rehearsal, target = state.rehearsal, state.targets.get(state.run.target or "")
        if rehearsal.is_settled and rehearsal.trial and target and not target.moved_to:
            self._keep(replace(rehearsal, is_due=False, trial=replace(rehearsal.trial, commit=target.tip)))

    def _checkout(self) -> "Workspace":
        """Each call looks at the checkout afresh, since a run of the tests there may change its ignored files."""
        from tower_tui.repo.environment.workspace import Workspace

        return Workspace(self._root, commands_of(self._settings))

    def _commit(self, target: str | None) -> str:
        ref = f"refs/heads/{target}" if target else "HEAD"
        return ask_git(self._root, "rev-parse", "--verify", "--quiet", ref)

    def _held_before(self, earlier: Rehearsal, commit: str, is_under_way: bool) -> Rehearsal | None:
        if not (earlier.trial or self._file.exists()):
            return None
        setting = self._setting()
        trial, covers_later_commits = earlier.trial, earlier.is_settled and is_under_way
        if trial and trial.setting == setting and (trial.commit == commit or covers_later_commits):
            return earlier
        with suppress(OSError, *codec.DAMAGE):
            kept: Rehearsal = codec.decode(Rehearsal, json.loads(self._file.read_bytes()))
            is_same = kept.trial and kept.trial.setting == setting and self._has_same_code(kept.trial.commit, commit)
            if kept.trial and is_same and kept.is_settled:
                return replace(kept, trial=replace(kept.trial, commit=commit, uncommitted=self.uncommitted()))
        return None

    def _has_same_code(self, old: str, new: str) -> bool:
        if not (old and new):
            return False
        if old == new:
            return True
        if not ask_git(self._root, "rev-parse", "--verify", "--quiet", f"{old}^{{commit}}"):
            return False
        return not ask_git(self._root, "diff", "--name-only", old, new, "--", ":/", ":(exclude)_ct-workorders")

    def _try(self, commit: str) -> Trial:
        from tower_tui.repo.repository import Repository
        from tower_tui.repo.testing.stage import Stage

        stage = Stage(self._checkout(), self._announce)
        trial = stage.in_worktree(Repository(self._root), commit) if self._settings.isolate else stage.in_checkout()
        return replace(trial, commit=commit, setting=self._setting(), uncommitted=self.uncommitted())

    def _setting(self) -> str:
        """Gives a digest of everything but the commit that a rehearsal's result depends on."""
        settings = self._settings
        environment = self._checkout().fingerprint() if settings.isolate else ""
        facts = [settings.verify_cmd, settings.setup_cmd, settings.isolate, environment]
        return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]

    def uncommitted(self) -> tuple[str, ...]:
        """Lists what isolated workers will lack. The plan's own file reaches them as tickets, and is left out."""
        from tower_tui.engine.plan_files.ticks import ticked_files
        from tower_tui.repo.repository import Repository, is_record
        from tower_tui.repo.worktrees.status import folded, real_changes

        if not self._settings.isolate:
            return ()
        repository = Repository(self._root)
        changes = real_changes(repository.git)
        pairs = zip(repository.from_project(changes), changes, strict=True)
        names = {seen: name for seen, name in pairs if not is_record(seen)}
        plan_files = ticked_files(self._root, self._plan) if self._plan and names else frozenset()
        top, copied = repository.git.folder, self._checkout().copied_folders() if names else []
        inside_copies = tuple(f"{each.relative_to(top).as_posix()}/" for each in copied if each.is_relative_to(top))
        lacking = (name for seen, name in names.items() if not (seen in plan_files or name.startswith(inside_copies)))
        return repository.from_project(folded(repository.git, lacking))

    def _keep(self, rehearsal: Rehearsal) -> None:
        with suppress(OSError):  # the worst that follows is one more rehearsal
            self._file.touch(mode=0o600)
            self._file.write_text(json.dumps(codec.encode(rehearsal)), encoding="utf-8")


def commands_of(settings: Settings) -> "Commands":
    from tower_tui.repo.environment.workspace import Commands

    verify, setup = (split_chain(text) if text else None for text in (settings.verify_cmd, settings.setup_cmd))
    return Commands(verify, setup, settings.verify_timeout)
