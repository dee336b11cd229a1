"""Agents that speak the Agent Client Protocol, played by a stand-in. See also tests/real_agents/."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from tests.repo.waiting import until
from tests.workers.local_project import once_gone, seen
from tower_tui.errors import TowerError
from tower_tui.model.workers import FaultKind, Usage
from tower_tui.workers.acp.tool_calls import ToolCall
from tower_tui.workers.agents.consult import consult
from tower_tui.workers.backend import WorkToReview
from tower_tui.workers.grants import Grants
from tower_tui.workers.local.process_backend import ProcessBackend

STAND_IN = Path(__file__).with_name("acp_stand_in.py")


@pytest.fixture
def heard(tmp_path, monkeypatch):
    monkeypatch.setenv("HEARD", str(file := tmp_path / "heard"))
    return lambda: [json.loads(line) for line in file.read_bytes().splitlines()]


def playing(project, *turns):
    words = [sys.executable, "-I", "-S", "-X", "utf8", str(STAND_IN), json.dumps(turns).encode().hex()]
    return project.programs(acp_cmd=shlex.join(words))


def backend_of(project, *turns):
    project.backends.append(ProcessBackend(project.root, playing(project, *turns), project.wake))
    return project.backends[-1]


def runs(command):
    return ["call", {"kind": "execute", "rawInput": {"command": command}}]


def prompts(heard):
    return [each["params"]["prompt"][0]["text"] for each in heard() if each.get("method") == "session/prompt"]


def answers(heard):
    return [each["result"]["outcome"].get("optionId") for each in heard() if "result" in each]


def costs(amount):
    return ["update", "usage_update", {"used": 9999, "size": 99999, "cost": {"amount": amount, "currency": "USD"}}]


def test_requests_messages_and_the_conversation_outlast_the_tower(project, heard):
    turns = [runs("git add -A"), runs("git push")], [["await", "go"], runs("ls")], [costs(0.25), ["say", "Done."]]
    worker = project.launch(first := backend_of(project, *turns))
    until(lambda: seen(first, worker).permissions)
    backend = backend_of(project, [costs(1.0)])
    backend.follow(worker)
    (request,) = seen(backend, worker).permissions
    assert (request.subject, request.like) == ("Bash: git push", "Bash: git push *")
    backend.answer_permission(worker, request.id, False, "Not tonight")
    until(lambda: len(prompts(heard)) == 2)
    assert backend.tell(worker, "用分號", "1")
    project.let_go()
    assert once_gone(backend, worker).usage == Usage(300, 0.25)
    brief, refusal, message = prompts(heard)
    assert "worker for ticket T0001" in brief and "Not tonight" in refusal and message.endswith("operator: 用分號")
    assert answers(heard) == ["allow_once", "reject_once", None]
    assert backend.output(worker) == [
        "> Run git add -A",
        "> Run git push",
        "! Refused: Run git push",
        "> Run ls",
        "Done.",
    ]

    again = project.launch(backend, "a2", continues="a1")
    assert once_gone(backend, again).usage == Usage(100, 0.75)
    assert [each["params"]["sessionId"] for each in heard() if each.get("method") == "session/load"] == ["s1"]


def test_a_reviewer_is_refused_without_asking_and_an_error_is_read_for_its_cause(project, heard):
    edit = ["call", {"kind": "edit", "locations": [{"path": str(project.root / "a.py")}]}]
    backend = backend_of(project, [runs("git log"), edit], [["error", -32000, "Run `agent login`"]])
    ended = once_gone(backend, project.launch(backend, review=WorkToReview("abc", "", None, "")))
    assert answers(heard) == ["allow_once", "reject_once"] and ended.refused == ("Edit a.py",)
    assert ended.fault.kind is FaultKind.LOGIN and "agent login" in ended.words


def test_a_consulted_agent_may_only_read_and_its_last_message_is_the_answer(project, heard):
    program = playing(project, [["say", "Let me see."], runs("touch a")], [["say", "- 匯出"]]).default
    assert consult(program, "Plan it").strip() == "- 匯出" and answers(heard) == ["reject_once"]


def test_an_agent_that_dies_is_quoted(project, heard):
    with pytest.raises(TowerError, match=r"has ended\.\s+No such profile"):
        consult(playing(project, [["die", "No such profile"]]).default, "Plan it")


@pytest.mark.parametrize(
    ("updates", "title_is_command", "is_granted"),
    [
        ([{"kind": "execute", "title": "ls"}], True, True),
        ([{"kind": "execute", "title": "ls"}], False, False),
        ([{"kind": "execute", "rawInput": {"command": "touch a", "workdir": "/"}}], False, False),
        ([{"kind": "other", "rawInput": {"command": "ls"}}], False, False),
        ([{"kind": "edit", "rawInput": {"filePath": "a.py"}}], False, True),
        ([{"kind": "edit", "rawInput": {"path": "../shop/a.py"}}, {"kind": "read"}], False, False),
        ([{"kind": "read", "rawInput": {"path": "../shop/a.py"}}, {"kind": "other"}], False, True),
        ([{"kind": "edit", "content": [{"path": "a.py"}, {"path": ".git/config"}]}], False, False),
        ([{"kind": "edit"}], False, False),
    ],
)
def test_only_what_is_known_to_keep_within_the_grants_is_allowed(tmp_path, updates, title_is_command, is_granted):
    call = ToolCall(title_is_command)
    for each in updates:
        call.update(each)
    assert call.is_granted(Grants([], [str(tmp_path)], [str(tmp_path / "tree")]), tmp_path / "tree") == is_granted


def test_installing_another_agent_does_not_change_the_default(project, monkeypatch):
    monkeypatch.setenv("PATH", str(project.agents.bin))
    project.agents.install("gemini")
    assert project.program().agent == "gemini"
    project.agents.install("claude")
    assert project.program().agent == "claude"


def test_an_agent_is_made_to_ask_unless_the_operator_sets_its_rules_and_a_reviewer_always_is(project, tmp_path):
    project.agents.install("qwen")

    def words(args, **order):
        argv = project.program(agent="qwen", args=args, model="big").prepare(project.order(**order), tmp_path).argv
        return " ".join(argv[argv.index("--") + 2 :])

    assert words("") == words("--yolo", review=WorkToReview("a", "", None, ""))
    assert (words(""), words("--yolo")) == ("--acp --approval-mode default --model big", "--acp --yolo --model big")
