"""Steps, usage and faults from the agents' events."""

import json
import time

import pytest

from tests.repo.waiting import until
from tests.workers.local_project import once_gone, python, seen
from tower_tui.model.quota import QuotaReading, Window
from tower_tui.model.workers import FaultKind, Usage
from tower_tui.workers.agents.claude_stream import ClaudeProgress
from tower_tui.workers.agents.codex_stream import CodexProgress
from tower_tui.workers.local import status

NOW = 1_800_000_000.0


def fed(kind, *events):
    progress = kind("/shop")
    for event in events:
        progress.feed(event if isinstance(event, str) else json.dumps(event))
    return progress


def says(*blocks, id="m1", **more):
    usage = {"input_tokens": 10, "cache_read_input_tokens": 80, "output_tokens": 10}
    return {"type": "assistant", "message": {"id": id, "content": blocks, "usage": usage}, **more}


def text(words):
    return {"type": "text", "text": words}


def result(words="", tokens=0, cost=0.0, **more):
    return {
        "type": "result",
        "result": words,
        "total_cost_usd": cost,
        "modelUsage": {"m": {"inputTokens": tokens}},
    } | more


def limit_event(**info):
    return {"type": "rate_limit_event", "rate_limit_info": {"status": "rejected", "resetsAt": NOW + 60, **info}}


def test_claudes_steps_are_a_line_each():
    edit = {"type": "tool_use", "id": "c1", "name": "Edit", "input": {"replace_all": False, "file_path": "/shop/a.py"}}
    push = {"type": "tool_use", "id": "c2", "name": "Bash", "input": {"command": "git push"}}
    progress = fed(
        ClaudeProgress,
        says(edit),
        says(push),
        {"type": "system", "subtype": "permission_denied", "tool_name": "Bash", "tool_use_id": "c2"},
        {"type": "assistant", "message": {"content": [None]}},
        {
            "type": "system",
            "subtype": "api_retry",
            "attempt": 1,
            "max_retries": 9,
            "error_status": 529,
            "error": "busy",
        },
    )
    lines = ["> Edit a.py", "> Bash git push", "! Refused: Bash git push", "! Retry 1 of 9: 529 busy"]
    assert list(progress.lines) == lines and progress.refused == ["Bash git push"] and progress.is_retrying
    assert progress.usage(Usage()) == Usage(100, None)  # one message came twice


@pytest.mark.parametrize(
    ("before", "own"),
    [(Usage(), Usage(500, 0.3)), (Usage(350, 0.1), Usage(150, 0.2)), (Usage(900, 1), Usage(500, 0.3))],
)
def test_an_attempt_is_charged_only_for_its_own_part_of_a_conversation(before, own):
    assert fed(ClaudeProgress, says(text("Done")), result("Done", 500, 0.3)).usage(before) == own


@pytest.mark.parametrize(
    ("words", "error", "before", "kind", "until"),
    [
        ("You've hit your monthly spend limit", "rate_limit", [limit_event()], FaultKind.LIMIT, NOW + 60),
        ("Something new", "overloaded", [limit_event(isUsingOverage=True)], FaultKind.PASSING, None),
        ("Something new", "authentication_failed", [limit_event(status="allowed")], FaultKind.LOGIN, None),
        ("Credit balance is too low", "unknown", [], FaultKind.BILLING, None),
        ("Prompt is too long", "invalid_request", [], None, None),
        ("You've hit your limit · resets 3am", None, [], None, None),
    ],
)
def test_claudes_events_outrank_its_words(words, error, before, kind, until):
    fault = fed(ClaudeProgress, *before, says(text(words), error=error), result(words, is_error=bool(error))).fault(NOW)
    assert (fault and fault.kind, fault and fault.until) == (kind, until)


def test_codexs_stream_gives_its_steps_and_its_transcript_what_was_refused():
    def call(command, output, *between):
        made = {"type": "custom_tool_call", "input": f"tools.exec_command({json.dumps({'cmd': command})})"}
        payloads = made, *between, {"type": "custom_tool_call_output", "output": [{"text": output}]}
        return [{"type": "response_item", "payload": payload} for payload in payloads]

    ran = {"type": "item_completed", "item": {"type": "CommandExecution", "command": ["cat"], "status": "completed"}}
    progress = fed(
        CodexProgress,
        "Reading additional input from stdin...",
        {"type": "thread.started", "thread_id": "t1"},
        {"type": "item.started", "item": {"type": "command_execution", "command": "/bin/bash -lc 'git status'"}},
        {"type": "item.completed", "item": {"type": "file_change", "changes": [{"path": "/shop/a.py"}]}},
        *call("cat notes", "Read-only file system", ran),
        *call("touch /x", "touch: Read-only file system"),
        {"type": "turn.completed", "usage": {"input_tokens": 90, "cached_input_tokens": 80, "output_tokens": 10}},
    )
    assert list(progress.lines)[:-1] == ["> Run git status", "> Edit a.py"]
    assert progress.refused == ["touch /x (touch: Read-only file system)"]
    assert (progress.session, progress.usage(Usage())) == ("t1", Usage(100, None))


def test_a_silent_codex_is_busy_but_not_for_ever(project, monkeypatch):
    project.agents.script("T0001", ["print", '{"type": "turn.started"}'], ["await", "go"])
    backend = project.backend(agent="codex")
    worker = project.launch(backend)
    until(lambda: seen(backend, worker).states_usage)
    spoke = time.time()
    until(lambda: seen(backend, worker).last_output > spoke)
    monkeypatch.setattr(status, "LONGEST_SILENT_STEP", 0)
    until(lambda: seen(backend, worker).last_output <= spoke)


@pytest.mark.parametrize(("then", "kind"), [("", FaultKind.LIMIT), ("All 3 tests passed", None)])
def test_the_last_words_of_any_command_are_read_for_a_fault(project, then, kind):
    backend = project.backend(command=python(f'print("You’ve hit your usage limit. Try again later.\\n{then}")'))
    fault = once_gone(backend, project.launch(backend)).fault
    assert (fault and fault.kind) == kind


def test_a_conversation_that_was_not_saved_gives_way_to_its_last_steps(project):
    project.agents.script("T0001", ["print", json.dumps(says(text("Half way"), session_id="s1"))])
    backend = project.backend(agent="claude")
    once_gone(backend, project.launch(backend, "a1"))
    once_gone(backend, project.launch(backend, "a2", continues="a1"))
    assert "--resume" not in project.agents.calls()[-1]["argv"]
    assert "| Half way" in (project.root / ".tower/workers/a2/prompt.md").read_text(encoding="utf-8")


def test_both_agents_state_how_full_their_windows_are():
    def claudes(used):
        windows = {"five_hour": {"utilization": used, "resetsAt": NOW}, "seven_day_opus": {}}
        return limit_event(status="allowed", unifiedWindows=windows)

    def codexs(used):
        week = {"used_percent": used, "window_minutes": 10080, "resets_at": NOW}
        return {"type": "event_msg", "payload": {"type": "token_count", "info": None, "rate_limits": {"primary": week}}}

    progress = fed(ClaudeProgress, claudes(0.1), claudes(0.42), claudes(float("nan")))
    assert list(progress.quota.values()) == [QuotaReading(Window.SHORT, 42, NOW, 10)]
    assert list(fed(CodexProgress, codexs(90), codexs(3)).quota.values()) == [QuotaReading(Window.WEEK, 3, NOW, 0)]


def test_codex_is_offline_only_until_it_does_something():
    waiting = {"type": "error", "message": "Reconnecting... waiting for network (Connection failed)"}
    working = {"type": "item.completed", "item": {"type": "agent_message", "text": "Back"}}
    assert fed(CodexProgress, waiting).offline_since and not fed(CodexProgress, waiting, working).offline_since


def test_a_conversation_that_has_overflowed_is_known_as_that_and_is_no_fault_of_the_service():
    progress = fed(ClaudeProgress, result("Prompt is too long · the request is ~1200000 tokens", is_error=True))
    assert progress.has_overflowed and not progress.fault(NOW)


def test_a_refusal_of_the_network_is_shown():
    call = {"type": "tool_use", "id": "c1", "name": "Bash", "input": {"command": "npm install"}}
    output = "failed\n<sandbox_violations>\ndeny network-outbound example.invalid:443\n</sandbox_violations>"
    answer = {"type": "user", "message": {"content": [{"tool_use_id": "c1", "content": output}]}}
    assert fed(ClaudeProgress, says(call), answer).refused == [
        "npm install (deny network-outbound example.invalid:443)"
    ]
