"""Breakpoint D and the end of a turn, from the agents' hooks."""

import json

import pytest

from tests.repo.waiting import until
from tests.workers.local_project import needs_tmux, seen
from tower_tui.model.workers import FaultKind, Presence
from tower_tui.workers import hook
from tower_tui.workers.agents.hook_events import Activity
from tower_tui.workers.local import status as worker_status
from tower_tui.workers.local.attempt_folder import LaunchRecord, WorkerFolder
from tower_tui.workers.local.attempt_reader import AttemptReader


def event(name, **payload):
    return {"hook_event_name": name, **payload}


def after(*payloads):
    activity = Activity()
    for number, payload in enumerate(payloads):
        activity.read({**hook.summary(payload), "mark": str(number)})
    return activity


PERMISSION, STOP = event("PermissionRequest", tool_name="Bash"), event("Stop")
IDLE = event("Notification", notification_type="idle_prompt")
BUSY_STOP = event("Stop", background_tasks=[{"id": "1"}])


@pytest.mark.parametrize(
    ("payloads", "reason", "turn_over"),
    [
        ([PERMISSION], "permission", False),
        ([PERMISSION, event("PostToolUse")], None, False),
        ([PERMISSION, event("PostToolUse", agent_id="sub")], "permission", False),
        ([PERMISSION, event("SubagentStop")], "permission", False),
        ([{**PERMISSION, "agent_id": "sub"}, event("PostToolUse")], "permission", False),
        ([{**PERMISSION, "agent_id": "sub"}, event("SubagentStop", agent_id="sub")], None, False),
        ([event("PreToolUse", tool_name="AskUserQuestion")], "question", False),
        ([event("Elicitation")], "elicitation", False),
        ([event("Elicitation"), event("ElicitationResult")], None, False),
        ([event("Interrupt")], "input", False),
        ([PERMISSION, STOP], None, True),
        ([STOP, IDLE], "input", True),
        ([STOP, event("SessionStart", source="compact")], None, True),
        ([STOP, IDLE, event("UserPromptSubmit")], None, False),
        ([BUSY_STOP, IDLE], None, False),
        ([BUSY_STOP, STOP], None, True),
        ([event("Stop", session_crons=[{"id": "1"}])], None, False),
        ([event("StopFailure", agent_id="sub")], None, False),
    ],
)
def test_hooks_tell_what_the_agent_is_doing(payloads, reason, turn_over):
    activity = after(*payloads)
    assert (activity.wait and activity.wait.reason, activity.turn_over) == (reason, turn_over)


def test_one_wait_keeps_its_mark_and_the_next_gets_another():
    late = event("Notification", notification_type="permission_prompt")
    question = [event(name, tool_name="AskUserQuestion") for name in ("PreToolUse", "PermissionRequest")]
    assert after(PERMISSION).wait == after(PERMISSION, late).wait != after(PERMISSION, PERMISSION).wait
    assert after(question[0]).wait == after(*question, late).wait


@needs_tmux
@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_wait_is_seen_across_a_restart_and_ends_with_the_turn(project, agent):
    project.agents.script(
        "T0001",
        ["hook", "SessionStart", {}],
        ["hook", "PermissionRequest", {"tool_name": "Bash", "tool_input": {"command": "echo s3cret"}}],
        ["await", "granted"],
        ["hook", "Stop", {"last_assistant_message": "Shall I go on?"}],
    )
    backend = project.backend("tmux", agent=agent, permissions="agent")
    assert ("waiting" in backend.status().unavailable) == (agent == "codex")
    worker = project.launch(backend)
    wait = until(lambda: seen(backend, worker).wait)
    assert wait.reason == "permission" and not backend.status().unavailable
    restarted = project.backend("tmux")
    restarted.follow(worker)
    assert seen(restarted, worker).wait == wait
    project.agents.release("granted")
    until(lambda: seen(backend, worker).turn_over)
    ended = seen(backend, worker)
    assert (ended.presence, ended.wait, ended.words) == (Presence.ALIVE, None, "Shall I go on?")
    assert not any(b"s3cret" in file.read_bytes() for file in project.root.glob(".tower/workers/*/*"))


@needs_tmux
def test_a_rate_limit_is_given_in_the_agents_own_words(project):
    error = {"error": "rate_limit", "last_assistant_message": "You have hit your limit. It resets at 3am."}
    project.agents.script("T0001", ["hook", "StopFailure", error])
    backend = project.backend("tmux", agent="claude")
    worker = project.launch(backend)
    assert until(lambda: seen(backend, worker).words) == error["last_assistant_message"]
    assert seen(backend, worker).fault.kind is FaultKind.PASSING  # by its code, since the words are of no known form


@needs_tmux
def test_an_agent_that_waits_out_a_limit_has_not_stopped(project):
    words = "Usage limit reached · continuing automatically at 7pm · esc or type to cancel"
    project.agents.script("T0001", ["hook", "StopFailure", {"error": "rate_limit", "last_assistant_message": words}])
    backend = project.backend("tmux", agent="claude")
    worker = project.launch(backend)
    until(lambda: seen(backend, worker).waits_for_limit)
    assert not seen(backend, worker).turn_over and not seen(backend, worker).fault


@pytest.mark.parametrize(
    "stray",
    ["{}", "[1]", "7", '{"event": "Stop"}', '{"event": [], "detail": {}, "mark": 1}', "{broken", "[" * 99_999],
    ids=range(7),
)
def test_a_stray_line_among_the_hooks_notes_is_passed_over(tmp_path, stray):
    reader = AttemptReader(WorkerFolder(tmp_path, "a1"))
    reader.folder.path.mkdir(parents=True)
    (reader.folder.path / hook.EVENTS).write_text(f"{json.dumps(hook.summary(PERMISSION))}\n{stray}\n")
    reader.update(LaunchRecord(), is_alive=True)
    assert reader.activity.wait.reason == "permission"


@needs_tmux
def test_no_session_start_is_a_wait_and_the_screen_changes_nothing(project, monkeypatch):
    monkeypatch.setattr(worker_status, "SECONDS_TO_START_SESSION", 0)
    screen = "Do you want to proceed? T0001 完成"
    project.agents.script("T0001", ["await", "trusted"], ["print", screen], ["hook", "SessionStart", {}])
    backend = project.backend("tmux", agent="claude")
    worker = project.launch(backend)
    assert until(lambda: seen(backend, worker).wait).reason == "input"
    project.agents.release("trusted")
    until(lambda: backend.output(worker) == [screen] and not seen(backend, worker).wait)
    assert not seen(backend, worker).turn_over


@needs_tmux
def test_codex_without_trusted_hooks_waits_until_it_begins_and_tells_when_its_own_turn_is_over(project, monkeypatch):
    monkeypatch.setattr(worker_status, "SECONDS_TO_START_SESSION", 0)
    project.agents.script(
        "T0001",
        ["notify", {"input-messages": ["a task for a subagent"]}],
        ["print", "halfway"],
        ["await", "go"],
        ["notify", {"last-assistant-message": "I gave up."}],
    )
    backend = project.backend("tmux", agent="codex")
    worker = project.launch(backend)
    until(lambda: backend.output(worker))
    backend.follow(worker)
    assert not seen(backend, worker).turn_over and "trust" in seen(backend, worker).words
    project.agents.release("go")
    until(lambda: seen(backend, worker).turn_over)
    assert seen(backend, worker).wait is None and "does not trust" in backend.status().unavailable["waiting"]
