"""The morning's commands where a plan file meets a queue, a secret or `git clean`."""

import sys

from tower_tui.engine.plan_files.import_file import import_file
from tower_tui.engine.plan_files.ticks import plan_file_of
from tower_tui.model.records import TicketLanguage
from tower_tui.system import secrets
from tower_tui.system.command_line import join_command
from tower_tui.tickets.importing.link import Link
from tower_tui.tickets.store import TicketStore

WORK = (
    "import os, subprocess; from tower_tui.cli import main; open(os.environ['TOWER_TICKET'], 'w').close(); "
    "subprocess.run(['git', 'add', '.']); subprocess.run(['git', 'commit', '-m', 'Work']); main(['finish', 'done'])"
)


def test_a_secret_in_a_hand_back_is_blanked(office, monkeypatch):
    office.write("tasks.md", "- [ ] Boil\n")
    _, ticket = import_file(office.root, Link("tasks.md"), TicketLanguage.ENGLISH).records
    monkeypatch.setattr(secrets, "_known", ())
    monkeypatch.setenv("KETTLE_KEY", "made-up-1")
    monkeypatch.setenv("TOWER_TICKET", ticket.id)
    office.do("finish", "done", "--hand-back", "1: made-up-1 has expired")
    assert "<secret> has expired" in ticket.path.read_text(encoding="utf-8")


def test_the_morning_after_a_queue_has_each_plan_even_after_git_clean(office):
    office.orders.rmdir()
    office.write("a.md", "- [ ] Boil\n")
    office.write("b.md", "- [ ] Pour\n")
    office.put_under_git()
    office.worker_cmd = join_command([sys.executable, "-c", WORK])
    words = office.run_words("--exit-on-pause", "--isolate", "--extra-files", "flag", plan="a.md")
    office.spawn([*words[:2], "b.md", *words[2:]]).ends(0)
    office.git("clean", "-ffdx")
    assert "# T0001 Boil" in office.do("show", "T0001")
    assert "`tower-tui report PLAN-001`" in office.do("report")
    text = office.do("report", "--pr")
    assert "**T0001** Boil" in text and "**T0002** Pour" in text and "has changed" not in text
    assert "`tower-tui run PLAN-001`" in office.refuses("answer", "1", "A")
    assert "Boil" not in office.do("report", "PLAN-002", "--pr")
    assert not office.git("status", "--porcelain")


def test_ticks_are_set_aside_for_a_merge_in_a_file_with_a_byte_order_mark(office):
    office.write("tasks.md", "\ufeff- [ ] Boil\n- [ ] Pour\n")
    office.put_under_git()
    plan, *tickets = import_file(office.root, Link("tasks.md"), TicketLanguage.ENGLISH).records
    file = plan_file_of(TicketStore(office.root), plan.id)
    file.tick([tickets[0].id])
    with file.landing("HEAD", "HEAD", ["tasks.md"], sets_aside=True):
        assert not office.git("diff")
    assert (office.root / "tasks.md").read_bytes().startswith(b"\xef\xbb\xbf- [x] Boil")
