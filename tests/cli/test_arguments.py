"""How the words of a command line are read, and how `run --help` lists the flags."""

import re

import pytest

from tower_tui.cli import control, main
from tower_tui.cli.arguments import run_command
from tower_tui.engine.settings import FORMS, flag_of


@pytest.mark.parametrize(
    ("line", "message", "project"),
    [
        ("tell T1 drop the --summary flag", "drop the --summary flag", None),
        ("tell T1 add --help and -h -- and --project to it", "add --help and -h -- and --project to it", None),
        ("--project here tell T1 --text is gone", "--text is gone", "here"),
        ("tell T1 use --goal x --project here", "use --goal x", "here"),
        ("tell T1 --project=here -v", "-v", "here"),
        ("tell T1 -- --project x", "--project x", None),
    ],
)
def test_a_message_for_a_worker_arrives_word_for_word(line, message, project, monkeypatch):
    monkeypatch.setattr(control, "tell", lambda read: (read.ticket, " ".join(read.text), read.project))
    assert run_command(line.split()) == ("T1", message, project)


def test_the_help_of_run_leads_with_a_few_flags_and_puts_each_of_the_others_in_a_group(capsys):
    with pytest.raises(SystemExit):
        main(["run", "--help"])
    flags = re.findall(r"(?m)^  (--[\w-]+)", capsys.readouterr().out)
    assert flags[:3] == ["--overnight", "--verify-cmd", "--parallel"]
    assert set(flags) >= {flag_of(name) for name in FORMS if name != "keys"}
