"""Which flags a run goes on with after a restart."""

import pytest

from tests.end_to_end.office import python
from tower_tui.engine.startup import saved_flags

HOOK = "http://127.0.0.1:9/s3cret"


@pytest.fixture
def not_green(office):
    """T0001 was isolated by a flag, failed its proof, and is to be renewed."""
    office.plan("—", "1")
    office.put_under_git()
    tower = office.run_to_pause("--isolate", "--verify-cmd", python("raise SystemExit(1)"))
    office.answer(tower.asks("E", "not-green"), "D")
    return office


def test_a_start_that_names_no_plan_keeps_the_worker_the_isolation_and_the_proof(not_green):
    before = not_green.git("rev-parse", "main")
    tower = not_green.run_to_pause(plan=None, mode=None, scripted=False)
    tower.asks("E", "not-green")
    assert not_green.launched() == ["T0001", "T0001"] and not_green.git("rev-parse", "main") == before


def test_a_new_flag_outranks_a_kept_one_and_leaves_the_others(not_green):
    tower = not_green.run("--verify-cmd", python("pass"), plan=None, scripted=False)
    assert tower.tells("merged", ticket="T0002") and not_green.read("T0002.txt")


def test_a_start_that_names_the_plan_keeps_its_safeguards_until_they_are_named(not_green):
    tower = not_green.run_to_pause()
    not_green.answer(tower.asks("E", "not-green"), "D")
    assert "--isolate, --verify-cmd." in tower.tells("notice")["text"]
    tower = not_green.run("--no-isolate", "--verify-cmd", python("pass"))
    first, _, renewed, dependant = not_green.starts()
    assert renewed["cwd"] == first["cwd"] != dependant["cwd"] and "T0001.txt" in dependant["sees"]
    assert not_green.git("rev-parse", "main") == tower.tells("merged", ticket="T0001")["commit"]


def test_a_webhook_is_not_kept_and_its_loss_is_told(office):
    office.plan("—")
    office.do("pause")
    office.run_to_pause("--webhook", HOOK)
    assert not any(b"s3cret" in file[1] for file in office.contents().values() if file)
    assert "with --webhook," in office.run_to_pause(plan=None, scripted=False).tells("error")["text"]


@pytest.fixture
def began_with_a_file(office):
    office.plan("—")
    office.put_under_git()
    office.write("tower-tui.toml", 'overnight = true\nverify_cmd = "git status"\nallow = ["make"]\n')
    office.do("pause")
    office.run_to_pause(mode=None)
    return office.root / "tower-tui.toml"


def test_a_run_keeps_what_the_file_said_until_a_flag_or_a_named_start_changes_it(office, began_with_a_file):
    for text in ('verify_cmd = "git log"\nsetup_cmd = "git log"\nmode = "on"\n', "not toml", None):
        began_with_a_file.write_text(text) if text else began_with_a_file.unlink()
        settings, kept = saved_flags.for_start(office.root, None, {"repairs": 5})
        assert (settings.isolate, settings.verify_cmd, settings.setup_cmd) == (True, "git status", None)
        assert (settings.allow, settings.repairs, settings.mode) == (("make",), 5, None)
        assert "keeps the settings that it began with" in kept.notice
    assert "tower-tui.toml has changed" in office.run_to_pause(plan=None, mode=None).tells("notice")["text"]
    assert saved_flags.for_start(office.root, None, {})[0].verify_cmd == "git status"
    assert "with --overnight," in office.run_to_pause().tells("error")["text"]
