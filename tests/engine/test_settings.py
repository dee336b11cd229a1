import pytest

from tower_tui.engine import settings
from tower_tui.engine.settings import Settings
from tower_tui.errors import TowerError
from tower_tui.tickets.config import Config

CLEAN = 'mode = "yolo"\nparallel = 3\nauto_renew = true\n'


def load(root, content, **flags):
    (root / settings.FILE).write_bytes(content if isinstance(content, bytes) else content.encode())
    return settings.load(root, flags)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        '# Ours\n\nMode = " YOLO"\nparallel = "3"\nauto-renew = true',
    ],
)
def test_a_file_as_people_save_it_gives_the_same_settings(tmp_path, text):
    assert load(tmp_path, text) == Settings(mode="yolo", parallel=3, auto_renew=True)


def test_a_flag_outranks_the_file(tmp_path):
    loaded = load(tmp_path, CLEAN + 'worker_cmd = "mine"', parallel=2, auto_renew=False, agent="codex")
    assert loaded == Settings(mode="yolo", parallel=2, agent="codex")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("paralel = 2", "Did you mean `parallel`"),
        ("colour = 2", "no setting `colour`"),
        ("yolo_max_retries = 2", "_tower-config.yaml"),
        ("parallel = 0", "whole number, 1 or more"),
        ("parallel = true", "whole number"),
        ("countdown = nan", "0 or more"),
        ('isolate = "yes"', "true or false"),
        ("mode = 1", "one of off, ask, on, yolo"),
        ('verify_cmd = "make \'test"', "quot"),
        ("auto_renew = true\nauto-renew = false", "set twice"),
        ("\nmode ＝ “yolo”", "line 2"),
        ("parallel = " + "9" * 5000, "not TOML"),
        ("keys = " + "[" * 5000, "not TOML"),
        ("# 設定".encode("big5"), "not UTF-8"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, content, cause):
    with pytest.raises(TowerError, match=rf"tower-tui\.toml.*{cause}"):
        load(tmp_path, content)


@pytest.mark.parametrize("url", ["hooks.invalid/s3cret", "https://[s3cret", "http://a:s3cret/"])
def test_a_bad_webhook_is_refused_without_being_repeated(tmp_path, url):
    with pytest.raises(TowerError, match="must be a URL") as refused:
        load(tmp_path, f'webhook = "{url}"')
    assert "s3cret" not in str(refused.value) + repr(Settings(webhook=url))


def test_the_policy_joins_our_settings_with_control_towers():
    ours = Settings(question_policy="ask", verify_cmd="make")
    policy = ours.policy(Config(max_retries=5, auto_close=True, close_delay=7), "tmux")
    assert (policy.settles_questions, policy.verifies, policy.max_retries, policy.close_after) == (False, True, 5, 7)
    assert [ours.policy(Config(), backend).close_after for backend in ("tmux", "bat")] == [0, None]
    assert Settings(keep_finished=True).policy(Config(auto_close=True), "tmux").close_after is None


def test_overnight_stands_for_its_settings_and_whatever_is_given_outranks_it(tmp_path):
    night = load(tmp_path, "parallel = 4\nrepairs = 0", overnight=True, isolate=False)
    assert (night.mode, night.unattended, night.auto_renew, night.merge_batch) == ("yolo", True, True, 4)
    assert (night.limit_wait, night.ticket_timeout, night.extra_files, night.suggestions) == (
        28800,
        7200,
        "flag",
        "note",
    )
    assert (night.repairs, night.isolate) == (0, False)
    assert load(tmp_path, "overnight = true", overnight=False) == Settings()


def test_a_reviewer_that_a_flag_names_or_turns_off_replaces_the_files(tmp_path):
    assert load(tmp_path, 'review_cmd = "mine"', review_agent="codex") == Settings(review_agent="codex")
    assert not load(tmp_path, 'review_cmd = "mine"', review=False).reviews


@pytest.mark.parametrize("written", ['"7:30"', '"０７：３０"', "07:30:00"])
def test_a_time_of_day_is_read_however_it_is_written(tmp_path, written):
    assert load(tmp_path, f"until = {written}").until == "07:30"
