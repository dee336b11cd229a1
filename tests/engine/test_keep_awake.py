import os
import sys

import pytest

from tests.end_to_end.towers import until
from tower_tui.engine import keep_awake

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stand-in is for systemd")
# As over SSH, it may hold off only idle sleep.
INHIBIT = '#!/bin/sh\n[ "$1" = --what=idle ] || exit 1\ntouch "$0.held"; shift 3; "$@"; rm "$0.held"\n'


@pytest.fixture
def program(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    (tmp_path / "systemd-inhibit").touch(0o755)
    keep_awake._working_command.cache_clear()
    yield tmp_path / "systemd-inhibit"
    keep_awake._working_command.cache_clear()


def test_the_machine_is_held_awake_only_while_that_is_wanted(program):
    program.write_text(INHIBIT)
    assert keep_awake.warning() is None
    awake, held = keep_awake.KeepAwake(), program.with_suffix(".held")
    for is_wanted in (True, False, True):
        awake.want(is_wanted)
        until(lambda wanted=is_wanted: held.exists() == wanted)
    awake.close()
    assert not held.exists()


def test_a_refusal_is_told(program):
    program.write_text("#!/bin/sh\nexit 1\n")
    assert "cannot be kept awake: systemd-inhibit was refused" in keep_awake.warning()
