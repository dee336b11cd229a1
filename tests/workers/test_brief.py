from dataclasses import replace

from tower_tui.model.decision_kinds import Problem
from tower_tui.model.decisions import Evidence, Label
from tower_tui.model.effects import Repair
from tower_tui.model.suite import KnownFailures
from tower_tui.tickets.control_tower.addenda import task_and_addenda
from tower_tui.tickets.control_tower.edit_ticket import repair
from tower_tui.workers.agents.options import WorkerOptions
from tower_tui.workers.agents.prompt import full_brief
from tower_tui.workers.backend import Dependency, LaunchRequest, Worker
from tower_tui.workers.briefing import Briefing

TICKET = "---\nid: T0001\nstatus: DONE\n---\n# Tea\n\n## 任務指令\nBrew it.\n\n---\n\n## 回報區\nBrewed.\n"
NIGHT = WorkerOptions(verify_cmd="make test", extra_files="flag", question_policy="assume")


def brief(root, options=NIGHT, dependencies=(), **briefing):
    order = LaunchRequest(Worker("T0001", "a1"), root / "t.md", root, "yolo", True, dependencies=dependencies)
    return full_brief(root, replace(order, briefing=Briefing(**briefing)), options, None)


def repaired(text, count, cause=Problem.NOT_GREEN):
    output = Evidence(Label.TESTS, "\n".join(f"round {count} line {line}" for line in range(60)))
    return repair(text, Repair(ticket="T0001", count=count, cause=cause, evidence=(output,), at=1_800_000_000 + count))


def test_a_new_repair_folds_the_old_ones_output_unless_the_worker_was_only_cut_off():
    first = repaired(TICKET, 1)
    second = repaired(first, 2)
    assert "round 1 line 0" in second and "round 1 line 59" not in second and "round 2 line 59" in second
    assert repaired(second, 2) == second
    assert "round 1 line 59" in repaired(first, 2, Problem.USAGE_LIMIT)


def test_the_brief_gives_the_task_and_ends_with_the_cause_of_the_repair(tmp_path):
    task, additions = task_and_addenda(repaired(TICKET, 1))
    assert task == "# Tea\n\n## 任務指令\nBrew it."
    text = brief(tmp_path, task=task, additions=additions)
    assert text.index("| Brew it.") < text.index("round 1 line 59") and "Brewed" not in text


def test_only_rule_files_that_exist_are_named(tmp_path):
    (tmp_path / "AGENTS.md").touch()
    assert "AGENTS.md" in brief(tmp_path) and "CLAUDE.md" not in brief(tmp_path)


def test_the_brief_follows_the_runs_settings(tmp_path):
    night, day = (brief(tmp_path, options, files=("a.py",)) for options in (NIGHT, WorkerOptions()))
    for words in ("is a guide", "--needs-operator", "tower-tui test"):
        assert words in night and words not in day
    assert "Keep to a.py" in day


def test_it_tells_what_came_before(tmp_path):
    earlier = Dependency("T0000", "Pot", "Made it.", ("Which tea? → green",), ("Add a lid",), ("T2 Taste it",))
    text = brief(tmp_path, dependencies=(earlier,), failures_before=KnownFailures(("test_old",)))
    assert all(words in text for words in ("Which tea? → green", "Add a lid", "do not count: test_old"))
    assert "T2 Taste it. Hand back" in text


def test_a_summary_that_is_cut_says_so(tmp_path):
    whole, cut = (Dependency("T0000", "Pot", "word " * count) for count in (300, 3000))
    assert "cut short" not in brief(tmp_path, dependencies=(whole,))
    assert "cut short" in brief(tmp_path, dependencies=(cut,))


def test_however_much_there_is_to_say_it_fits_a_command_line_on_windows(tmp_path):
    long, names = "word " * 20_000, tuple(f"name{number}" for number in range(5000))
    earlier = (Dependency("T0000", "Pot", long, (long,), (long,)),) * 30
    known = KnownFailures(names)
    lists = dict.fromkeys(("files", "task_keys", "earlier_answers"), names)
    text = brief(tmp_path, NIGHT, earlier, task=long, additions=(long, long), failures_before=known, **lists)
    assert len(text) < 31_000
