"""What a worker does beside its branch, and what it says."""

import json
import stat
import sys

import pytest

from tests.repo.shop import read
from tower_tui.engine.storage import inbox_reader, inbox_writer
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.model.events import Answer, Message, Trouble
from tower_tui.model.workers import Presence, WorkerStatus
from tower_tui.repo.git_guard import GitChanged, Guard, guard_of, waiting_for_trust
from tower_tui.system import secrets


def test_a_hook_that_appears_under_a_worker_is_not_run_until_it_is_trusted(shop, tmp_path):
    guard, ran = guard_of(shop.root), tmp_path / "ran"
    guard.watch()
    shop.hook("pre-commit", f"echo >> '{ran.as_posix()}'")
    guard.stop_watching()
    assert list(Guard(shop.root).changes()) == ["hook .git/hooks/pre-commit"]
    with waiting_for_trust(), pytest.raises(GitChanged):
        shop.repository.git("status")
    shop.repository.git("commit", "--allow-empty", "-m", "Without it")
    assert not ran.exists()
    guard.trust()
    shop.repository.git("commit", "--allow-empty", "-m", "With it")
    assert ran.exists()


def test_only_settings_that_run_programs_or_name_the_author_count_and_only_under_a_worker(shop):
    guard = guard_of(shop.root)
    shop.git("config", "core.editor", "the operator's")
    guard.watch()
    for key in ("branch.main.description", "merge.ours.driver", "user.name", "core.fsmonitor"):
        shop.git("config", key, "true")
    assert list(guard.changes()) == ["core.fsmonitor", "merge.ours.driver", "user.name"]
    for key in guard.changes():
        shop.git("config", "--unset", key)
    guard.stop_watching()
    shop.git("config", "user.name", "Set between runs")
    assert guard.changes() == {}


def test_a_file_in_the_inbox_cannot_pass_for_the_operators_answer(tmp_path):
    paths = TowerPaths(tmp_path)
    inbox_writer.post(paths, "Answer", decision="1", option="B")
    (paths.inbox / "forged.json").write_text(json.dumps({"is": "Answer", "decision": "2", "option": "A"}))
    answer, forged = inbox_reader.waiting(paths).values()
    assert answer == Answer("1", "B") and isinstance(forged, Trouble) and "forged.json" in forged.text


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_the_towers_folders_are_for_their_owner_alone(shop):
    folders = [shop.root / ".tower", shop.root / ".git/tower-tui"]
    for folder in folders:
        folder.mkdir(mode=0o755)
    TowerPaths(shop.root).make_private()
    assert [stat.S_IMODE(folder.stat().st_mode) for folder in folders] == [0o700, 0o700]


def test_secrets_are_blanked_in_reports_statuses_and_logs(tmp_path, monkeypatch):
    monkeypatch.setattr(secrets, "_known", ())
    harmless = {"SSH_AUTH_SOCK": "/run/agent", "MAX_TOKENS": "100000", "PWD": "/a/folder", "DB_PASSWORD": "postgres"}
    secrets.learn_variables({"STRIPE_KEY": "made-up-1", "DATABASE_URL": "db://me:made-up-2@host", **harmless})
    assert secrets.blank(" ".join(harmless.values())) == " ".join(harmless.values())
    file = inbox_writer.post(TowerPaths(tmp_path), "Message", text="made-up-1, made-up-2")
    assert "made-up" not in read(file)
    assert list(inbox_reader.waiting(TowerPaths(tmp_path)).values()) == [Message("<secret>, <secret>")]
    status = WorkerStatus(Presence.GONE, refused=("curl made-up-1",))
    assert secrets.blank_within(status) == WorkerStatus(Presence.GONE, refused=("curl <secret>",))
    (log := tmp_path / "log").write_bytes(b"a made-up-2 b made-up-2")
    secrets.blank_file(log)
    assert log.read_bytes() == b"a ********* b *********"


@pytest.mark.parametrize("spelling", [r"made\\up/é'", r"made\\up/\u00e9'", "made%5Cup%2F%C3%A9%27", "other@pass"])
def test_a_secret_is_blanked_when_it_is_quoted_or_encoded(monkeypatch, spelling):
    monkeypatch.setattr(secrets, "_known", ())
    secrets.learn_variables({"DB_PASSWORD": "made\\up/é'", "DATABASE_URL": "db://me:other%40pass@host"})
    assert secrets.blank(f"got {spelling}.") == "got <secret>."
