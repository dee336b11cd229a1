"""A pytest plugin that gives each run a JUnit report of its own."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pluggy import HookimplMarker

if TYPE_CHECKING:
    from .tower_tui_note import FOLDER, Note, is_inside_a_test
else:
    from tower_tui_note import FOLDER, Note, is_inside_a_test

_hook = HookimplMarker("pytest")


def attach(config_module: Any) -> None:
    if not hasattr(config_module, "default_plugins"):
        return
    config_module.default_plugins += (__name__,)
    # The option is there for a Python that never loads this plugin. Here it would displace the project's own.
    theirs = re.sub(rf'"--junitxml=[^"]*{FOLDER.name}[^"]*" ?', "", os.environ.pop("PYTEST_ADDOPTS", ""))
    if theirs:
        os.environ["PYTEST_ADDOPTS"] = theirs


@_hook(hookwrapper=True)
def pytest_cmdline_main(config: Any) -> Generator[None, Any, None]:
    if is_inside_a_test() or not hasattr(config.option, "xmlpath"):
        yield
        return
    note, theirs = Note("pytest"), config.option.xmlpath
    note.facts["folder"] = str(getattr(config, "rootpath", None) or config.rootdir)
    config.option.xmlpath = theirs or str(note.report)
    outcome = yield
    if theirs and (written := Path(os.path.expandvars(theirs)).expanduser()).is_file():
        shutil.copyfile(written, note.report)
    if outcome.excinfo:
        note.close(-1)
    else:
        outcome.force_result(note.close(int(outcome.get_result() or 0)))
