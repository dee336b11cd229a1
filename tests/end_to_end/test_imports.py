"""A command pays only for the libraries that it uses."""

import re

SCREEN_AND_NETWORK = {"textual", "rich", "httpx", "git"}


def imported_by(office, *words):
    office.env["PYTHONPROFILEIMPORTTIME"] = "1"
    return set(re.findall(r"(?m)\| +([\w.]+)\r?$", office.spawn(words).ends().errors))


def test_notify_imports_next_to_nothing(office):
    modules = imported_by(office, "notify", "T0001 完成")
    assert "tower_tui.engine.storage.inbox_writer" in modules
    assert not modules & {*SCREEN_AND_NETWORK, "yaml", "sqlite3", "argparse", "tower_tui.rules"}


def test_a_headless_run_without_isolation_imports_no_screen_network_or_git(office):
    office.plan("—")
    modules = imported_by(office, *office.run_words())
    assert "sqlite3" in modules and not modules & SCREEN_AND_NETWORK
