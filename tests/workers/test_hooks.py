"""Breakpoint D and the end of a turn, from the agents' hooks."""

import pytest

from tests.repo.waiting import until
from tests.workers.yard import needs_tmux, seen
from tower_tui.model.workers import Presence
from tower_tui.workers import hook
from tower_tui.workers.agents.hook_events import follow_events
from tower_tui.workers.local import status as worker_status


def event(name, **payload):
    return {"hook_event_name": name, **payload}


def after(*payloads):
    return follow_events({**hook.summary(payload), "mark": str(n)} for n, payload in enumerate(payloads))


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
def test_a_wait_is_seen_across_a_restart_and_ends_with_the_turn(yard, agent):
    yard.agents.script(
        "T0001",
        ["hook", "SessionStart", {}],
        ["hook", "PermissionRequest", {"tool_name": "Bash", "tool_input": {"command": "echo s3cret"}}],
        ["await", "granted"],
        ["hook", "Stop", {"last_assistant_message": "Shall I go on?"}],
    )
    backend = yard.backend("tmux", agent=agent)
    assert ("waiting" in backend.status().unavailable) == (agent == "codex")
    worker = yard.launch(backend)
    wait = until(lambda: seen(backend, worker).wait)
    assert wait.reason == "permission" and not backend.status().unavailable
    restarted = yard.backend("tmux")
    restarted.follow(worker)
    assert seen(restarted, worker).wait == wait
    yard.agents.release("granted")
    until(lambda: seen(backend, worker).turn_over)
    ended = seen(backend, worker)
    assert (ended.presence, ended.wait, ended.words) == (Presence.ALIVE, None, "Shall I go on?")
    assert not any(b"s3cret" in file.read_bytes() for file in yard.root.glob(".tower/workers/*/*"))


@needs_tmux
def test_a_rate_limit_is_given_in_the_agents_own_words(yard):
    error = {"error": "rate_limit", "last_assistant_message": "You have hit your limit. It resets at 3am."}
    yard.agents.script("T0001", ["hook", "StopFailure", error])
    backend = yard.backend("tmux", agent="claude")
    worker = yard.launch(backend)
    assert until(lambda: seen(backend, worker).words) == error["last_assistant_message"]


@needs_tmux
def test_no_session_start_is_a_wait_and_the_screen_changes_nothing(yard, monkeypatch):
    monkeypatch.setattr(worker_status, "SECONDS_TO_START_SESSION", 0)
    screen = "Do you want to proceed? T0001 完成"
    yard.agents.script("T0001", ["await", "trusted"], ["print", screen], ["hook", "SessionStart", {}])
    backend = yard.backend("tmux", agent="claude")
    worker = yard.launch(backend)
    assert until(lambda: seen(backend, worker).wait).reason == "input"
    yard.agents.release("trusted")
    until(lambda: backend.output(worker) == [screen] and not seen(backend, worker).wait)
    assert not seen(backend, worker).turn_over


@needs_tmux
def test_codex_without_trust_has_no_waits_but_tells_when_its_own_turn_is_over(yard, monkeypatch):
    monkeypatch.setattr(worker_status, "SECONDS_TO_START_SESSION", 0)
    yard.agents.script(
        "T0001",
        ["notify", {"input-messages": ["a task for a subagent"]}],
        ["print", "halfway"],
        ["await", "go"],
        ["notify", {"last-assistant-message": "I gave up."}],
    )
    backend = yard.backend("tmux", agent="codex")
    worker = yard.launch(backend)
    until(lambda: backend.output(worker))
    backend.follow(worker)
    assert not seen(backend, worker).turn_over
    yard.agents.release("go")
    until(lambda: seen(backend, worker).turn_over)
    assert seen(backend, worker).wait is None and "/hooks" in backend.status().unavailable["waiting"]
