import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tower_tui.tickets.config import Config, read_config


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "home")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    return tmp_path / "home"


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


def read(root, content):
    save(root / "_ct-workorders" / "_tower-config.yaml", content)
    return read_config(root)


def test_no_file_and_an_empty_one_give_the_defaults(tmp_path):
    assert read_config(tmp_path) == read(tmp_path, "# nothing\n") == read(tmp_path, "---\n") == Config()


def test_every_key_is_read(tmp_path):
    text = (
        "auto-session: off\nproject-prefix: NO\nyolo_max_retries: 0\nworker_question_timeout: 120\n"
        "worker_auto_close: done\nworker_close_delay: 5\nauto_commit: on\nauto_commit_format: '塔台：{description}'\n"
    )
    assert read(tmp_path, text) == Config("off", "NO", 0, 120, True, 5, True, "塔台：{description}")


@pytest.mark.parametrize(
    "text",
    [
        "control-tower:\n  auto-session: on\n  yolo_max_retries: 2\n",
        "auto-session: on\nother: {auto-session: off}\nlist: [a, {b: c}]\ncontrol-tower: {yolo_max_retries: 2}\n",
        "\ufeff# 設定\r\n\r\nAuto-Session: ON  # now\r\nyolo-max-retries: '2'\r\n",
        "control-tower：\n　auto-session：on\n　yolo_max_retries:２\n",
        "auto_session: true\ryolo_max_retries：2\r",
    ],
)
def test_both_shapes_are_read_as_people_type_them(tmp_path, text):
    assert read(tmp_path, text) == Config(mode="on", max_retries=2)


def test_the_project_outranks_the_global_file_key_by_key(tmp_path, home):
    save(home / ".claude" / "control-tower-config.yaml", "worker_close_delay: 1\n")
    assert read_config(tmp_path) == Config(close_delay=1)
    save(
        Path(os.environ["CLAUDE_CONFIG_DIR"], "control-tower-data", "config.yaml"), "auto-session: on\nauto_commit: on"
    )
    assert read(tmp_path, "auto-session: yolo\n") == Config(mode="yolo", auto_commit=True)


def test_a_nested_key_outranks_a_flat_one_with_a_warning(tmp_path):
    config = read(tmp_path, "control-tower:\n  auto-session: ask\nauto-session: yolo\n")
    assert config.mode == "ask"
    assert "_tower-config.yaml:2: auto-session is also set on line 3" in config.warnings[0]


@pytest.mark.parametrize(
    "line",
    ["yolo_max_retries: 11", "yolo_max_retries: [1]", "project-prefix: TOOLONG", "auto_commit_format: 'a {b}'"],
)
def test_a_bad_value_is_named_by_line_and_the_rest_is_read(tmp_path, line):
    config = read(tmp_path, f"auto-session: yolo\n{line}\n")
    [warning] = config.warnings
    assert f"_tower-config.yaml:2: {line.partition(':')[0]} must be" in warning
    assert config == Config(mode="yolo", warnings=config.warnings)


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        (b"a: &a [x]\nb: *a\n", ":3: YAML aliases"),
        (b"a: b: c\n", ":2: bad YAML"),
        (b"a: " + b"[" * 40 + b"]" * 40, ":2: YAML is nested"),
        ("a: 塔".encode("big5"), "not UTF-8"),
        (b"a: \x00", "control character"),
    ],
    ids=["alias", "syntax", "depth", "big5", "nul"],
)
def test_an_unreadable_file_is_named_and_ignored(tmp_path, rest, cause):
    config = read(tmp_path, b"auto-session: yolo\n" + rest)
    assert config.mode is None
    assert cause in config.warnings[0]


@given(st.lists(st.sampled_from(["control-tower:", "auto-session: ", "yolo", "\n", "  ", "- ", "? ", *"[]{},&*!'"])))
def test_no_text_crashes_the_reader(tmp_path, pieces):
    assert read(tmp_path, "".join(pieces)).mode in (None, "yolo")
