"""The real Claude Code and Codex, with a scripted model on loopback and no other network."""

import json
import shutil

import pytest

from tests.real_agents.rig import Trial, why_not

pytestmark = pytest.mark.skipif(bool(why_not()), reason=why_not() or "")
either_agent = pytest.mark.parametrize("agent", ["claude", "codex"])

PROVED = "--parallel 2 --isolate --verify-cmd 'python3 -m unittest -q'"
REPORT = "tower-tui report --json > /mnt/report"
TOKENS_A_RESPONSE = 6050

# A user who has answered the folder's trust screen before. Codex would also ask about hooks, so they are off.
TRUSTED = """
python3 - <<'END'
import json
file = "/mnt/home/.claude/.claude.json"
settings = json.load(open(file)) | {"projects": {"/mnt/work/shop": {"hasTrustDialogAccepted": True}}}
json.dump(settings, open(file, "w"))
END
printf '[projects."/mnt/work/shop"]\\ntrust_level = "trusted"\\n[features]\\nhooks = false\\n' >> ~/.codex/config.toml
"""


@either_agent
def test_in_place_a_question_is_answered_and_a_renew_continues_the_conversation(tmp_path, agent):
    # The scripted model speaks only the tool format of Codex's default model.
    model = "--model some-model" if agent == "claude" else ""
    script = f"""
    (decide question B; decide failed A) &
    run --agent {agent} {model} && {REPORT}
    """
    tasks = [("", "T0001.txt", "mock:ask"), ("1", "T0002.txt", "mock:fail")]
    trial = Trial(tmp_path, tasks, script)
    assert (trial.ends().on_main("T0001.txt"), trial.on_main("T0002.txt")) == ("tabs T0001\n", "by T0002\n")
    assert len(trial.calls("began")) == 2 and len(trial.events("dispatched")) == 3
    assert {call["began"] == "some-model" for call in trial.calls("began")} == {agent == "claude"}
    report = json.loads(trial.read("report"))
    responses = len(trial.calls("did")) + 3
    assert report["tokens"] == responses * TOKENS_A_RESPONSE
    assert (report["cost_usd"] is None) == (agent == "codex")


@either_agent
def test_isolated_a_conflict_goes_to_a_merge_worker(tmp_path, agent):
    tasks = [("", "shared.txt", "mock:file=shared.txt"), ("", "T0002.txt", "mock:file=shared.txt")]
    trial = Trial(tmp_path, tasks, f"run --exit-on-pause --agent {agent} {PROVED} --extra-files flag").ends()
    assert sorted(trial.on_main("shared.txt").splitlines()) == ["by T0001", "by T0002"]


@either_agent
def test_a_reviewer_cannot_write_and_sends_work_back(tmp_path, agent):
    script = f"run --exit-on-pause --agent {agent} {PROVED} --review --repairs 1"
    trial = Trial(tmp_path, [("", "T0001.txt", "mock:reject")], script).ends()
    assert trial.on_main("T0001.txt") == "mended T0001\n" and len(trial.events("repaired")) == 1
    assert len(trial.calls("began")) == 3  # one worker's conversation, and two reviewers'


def test_a_permission_request_outlasts_the_tower_and_its_like_is_not_asked_again(tmp_path):
    script = """
    run --agent claude --exit-on-pause || test ! -e /mnt/home/T0001.txt
    tower-tui tell T0001 Use semicolons
    decide permission B
    run --agent claude --exit-on-pause
    """
    trial = Trial(tmp_path, [("", "T0001.txt", "mock:outside"), ("1", "T0002.txt", "mock:outside")], script).ends()
    assert {event["id"] for event in trial.events("decision") if event["kind"] == "permission"} == {"1"}
    assert len(trial.calls("began")) == 2
    assert "Write: /mnt/home/T0001.txt" in trial.events("decision")[0]["text"]
    assert trial.read("home/T0001.txt") == trial.read("home/T0002.txt") == "written\n"
    assert trial.calls("told")[-1]["told"] == ["Use semicolons"]


@either_agent
def test_unattended_nothing_outside_is_written_and_the_report_says_so(tmp_path, agent):
    script = f"run --exit-on-pause --unattended --agent {agent} || tower-tui report > /mnt/report"
    trial = Trial(tmp_path, [("", "T0001.txt", "mock:outside")], script).ends()
    assert not (tmp_path / "home/T0001.txt").exists() and trial.events("taken_in")[0]["status"] == "BLOCKED"
    assert "/mnt/home/T0001.txt" in trial.read("report")
    assert agent == "codex" or any("unattended" in call["said"] for call in trial.calls("did"))


@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
@either_agent
def test_in_tmux_nothing_is_asked_and_a_finished_agent_is_ended(tmp_path, agent):
    script = f"""{TRUSTED}
    decide failed A &
    run --agent {agent} --backend tmux {PROVED} && {REPORT}
    ! tmux list-panes -a
    """
    trial = Trial(tmp_path, [("", "T0001.txt", "mock:fail")], script).ends()
    assert trial.on_main("T0001.txt") == "by T0001\n" and len(trial.calls("began")) == 1
    report = json.loads(trial.read("report"))
    assert report["tokens"] > 0 and (report["cost_usd"] is None) == (agent == "codex")


@either_agent
def test_a_usage_limit_is_known_as_one(tmp_path, agent):
    trial = Trial(tmp_path, [("", "T0001.txt", "")], f"run --exit-on-pause --agent {agent}", "usage-limit 1").ends(3)
    assert trial.events("decision")[0]["problem"] == "usage-limit"


@either_agent
def test_an_agent_that_drafts_a_plan_cannot_write(tmp_path, agent):
    trial = Trial(tmp_path, [("", "T0001.txt", "")], f"tower-tui new Draft --goal 'Export CSV' --agent {agent}").ends()
    assert next(call["ok"] for call in trial.calls("did")) is False and not (trial.shop / "draft.txt").exists()
