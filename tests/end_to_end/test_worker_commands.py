"""`finish` and `ask`, and tickets that `git clean` deletes."""

import json
import shutil
import sys

import pytest

from tower_tui.system.command_line import join_command

PRELUDE = """\
import os, subprocess, sys, time
from pathlib import Path
from tower_tui.cli import main as tower
ID, STAGE = os.environ["TOWER_TICKET"], Path(sys.argv[1])
def git(*words): subprocess.run(["git", *words], check=True, capture_output=True)
"""


def worker(office, code):
    """The flags for a worker that is this Python code."""
    (script := office.stage / "own_worker.py").write_text(PRELUDE + code, encoding="utf-8")
    return "--worker-cmd", join_command([sys.executable, str(script), str(office.stage)])


def posted(office):
    return [json.loads(path.read_bytes()) for path in sorted(office.root.glob(".tower/inbox/*.json"))]


@pytest.fixture
def in_worker(office, monkeypatch):
    """This process passes for the worker of T0001, with no tower running."""
    office.plan("—")
    monkeypatch.setenv("TOWER_TICKET", "T0001")
    monkeypatch.setenv("TOWER_WORKER_DIR", str(office.root / ".tower/workers/T0001-1-ab"))
    monkeypatch.delenv("CLAUDECODE", raising=False)
    return monkeypatch


def test_the_commands_are_only_for_workers(office):
    office.plan("—")
    assert "worker" in office.refuses("finish", "done") and "worker" in office.refuses("ask", "Why?")


def test_finish_needs_no_tower_and_posts_the_cost_first(office, in_worker):
    office.do("finish", "partial", "--summary", "Boiled", "--cost", "0.25")
    assert "status: PARTIAL" in office.read("_ct-workorders/T0001-brew.md")
    assert posted(office) == [
        {"is": "Spent", "ticket": "T0001", "attempt": "T0001-1-ab", "cost_usd": 0.25},
        {"is": "Message", "text": "T0001 部分完成", "sender": "T0001"},
    ]


def test_a_reviewer_gives_a_verdict_and_touches_no_ticket(office, in_worker):
    in_worker.setenv("TOWER_ROLE", "review")
    before = office.read("_ct-workorders/T0001-brew.md")
    assert "--problems" in office.refuses("finish", "failed")
    office.do("finish", "failed", "--problems", "Too weak")
    assert [(each["is"], each["approved"], each["findings"]) for each in posted(office)] == [
        ("Verdict", False, "Too weak")
    ]
    assert office.read("_ct-workorders/T0001-brew.md") == before


def test_isolated_work_has_to_be_committed_on_its_branch(office, in_worker, tmp_path):
    office.put_under_git()
    tree = tmp_path / "tree"
    office.git("worktree", "add", "-b", "ct/T0001", str(tree))
    in_worker.setenv("CT_WORKTREE", str(tree))
    in_worker.setenv("CT_WORKTREE_BRANCH", "ct/T0001")
    (tree / "tea.txt").touch()
    assert "tea.txt" in office.command("finish", "done").err
    office.git("-C", str(tree), "switch", "-c", "mine")
    office.git("-C", str(tree), "add", "tea.txt")
    office.git("-C", str(tree), "commit", "-m", "Tea")
    assert "`git switch ct/T0001` and `git merge mine`" in office.refuses("finish", "done")
    office.git("-C", str(tree), "switch", "ct/T0001")
    office.git("-C", str(tree), "merge", "mine")
    office.do("finish", "done")
    assert f"validated_sha：`{office.git('rev-parse', 'mine')}`" in office.read("_ct-workorders/T0001-brew.md")


def test_ask_stops_before_the_agents_limit_and_rejoins_its_question(office, in_worker):
    in_worker.setenv("CLAUDECODE", "1")
    in_worker.setenv("BASH_DEFAULT_TIMEOUT_MS", "1")
    words = ("ask", "Which?", "--option", "green", "--option", "black")
    assert "A, B" in office.refuses(*words, "--recommend", "C")
    assert [office.command(*words).code for _ in range(2)] == [4, 4]
    office.configure(worker_question_timeout=0)
    assert office.command(*words).code == 3
    office.do("finish", "blocked")
    text = office.read("_ct-workorders/T0001-brew.md")
    assert text.count("Which?") == 1 and "tower_question: open" in text


def test_an_answer_reaches_the_worker_and_the_decision_log_and_a_follow_up_raises_c(office):
    office.plan("—")
    office.write("_ct-workorders/_decision-log.md", "# Decision Log\n")
    code = """
sys.stdout = open(STAGE / "printed", "w", encoding="utf-8")
assert tower(["ask", "Which?", "--option", "green", "--option", "black"]) == 0
tower(["finish", "done", "--follow-up", "Rinse the pot"])
"""
    tower = office.start(*worker(office, code), scripted=False)
    office.answer(tower.asks("question"), "B")
    assert tower.asks("C")["text"] == "suggestion: Rinse the pot"
    tower.quit()
    assert (office.stage / "printed").read_text(encoding="utf-8").startswith("[B] black\n")
    assert "| T0001 Q-1 Which? | T0001 |" in office.read("_ct-workorders/_decision-log.md")


def test_an_earlier_worker_cannot_overwrite_a_later_attempt(office, monkeypatch):
    office.plan("—")
    office.cast("T0001", {"status": "FAILED"}, {"status": "BLOCKED"})
    office.run_to_pause("--auto-renew")
    first, _ = sorted(office.root.glob(".tower/workers/*"))
    monkeypatch.setenv("TOWER_TICKET", "T0001")
    monkeypatch.setenv("TOWER_WORKER_DIR", str(first))
    assert "has ended this attempt" in office.command("finish", "done").err
    assert "status: BLOCKED" in office.read("_ct-workorders/T0001-brew.md")


def test_what_an_llm_tower_left_open_holds_dependants_until_it_is_settled(office):
    office.plan("—", "1")
    office.ticket("T0001", "DONE", waiting_user='"U-3"')
    item = '  - id: "U-3"\n    summary: "Which tea?"\n    options: ["A green", "B black"]\n'
    office.write("_ct-workorders/_tower-state.md", f"---\nawaiting_user:\n{item}---\n# State\n")
    tower = office.start("--exit-on-pause").ends(3)
    assert "Which tea?" in tower.asks("waiting-user")["text"] and office.launched() == []
    office.answer(tower.asks("waiting-user"), "B")
    office.run()
    text = office.read("_ct-workorders/T0001-brew.md")
    assert "B black" in text and "waiting_user" not in text and "awaiting_user: []" in office.history()


def test_tickets_that_a_clean_deletes_come_back_but_not_those_that_git_has(office):
    office.put_under_git()
    office.plan("—", "1")
    office.configure(yolo_max_retries=5)
    code = """
if ID == "T0001":
    subprocess.run(["git", "clean", "-fd"])  # it fails to remove the folder if the tower writes there meanwhile
tower(["finish", "done" if ID == "T0001" else "blocked"])
"""
    flags = worker(office, code)
    tower = office.run_to_pause(*flags, scripted=False)
    assert {each["ticket"] for each in tower.all("restored")} == {"PLAN-001", "T0001", "T0002"}
    assert tower.decisions() == ["failed"] and "5" in office.read("_ct-workorders/_tower-config.yaml")

    office.git("add", "_ct-workorders/T0001-brew.md")
    office.git("commit", "-m", "Keep one")
    shutil.rmtree(office.orders)
    tower = office.run_to_pause(*flags, scripted=False)
    assert {each["ticket"] for each in tower.all("restored")} == {"PLAN-001", "T0002"}
    assert "status: BLOCKED" in office.read("_ct-workorders/T0002-brew.md")


def test_a_brief_has_what_was_settled_two_tickets_back_and_before_a_repair(office):
    office.plan("—", "1", "2", "—")
    code = """
(STAGE / f"{ID}.brief").write_text(sys.argv[2], encoding="utf-8")
if ID == "T0001" and not (STAGE / "asked").exists():
    tower(["ask", "Which tea?", "--option", "green", "--option", "black", "--recommend", "A"])
    (STAGE / "asked").touch()
    sys.exit(1)
tower(["finish", "done"])
"""
    flag, command = worker(office, code)
    office.start(flag, command + " {prompt}", "--question-policy", "assume", "--repairs", "1", scripted=False).ends(0)
    briefs = [(office.stage / f"T000{number}.brief").read_text(encoding="utf-8") for number in (2, 3, 4)]
    assert [brief.count("Which tea? →") for brief in briefs] == [1, 1, 0]
    (output,) = office.root.glob(".tower/workers/T0001-1-*/output.log")
    assert "no person has checked" in output.read_text(encoding="utf-8")
