"""Filling in the project's own test command where a night is given none."""

from dataclasses import replace
from pathlib import Path

from tower_tui.engine.settings import Settings


def with_test_command(root: Path, settings: Settings) -> Settings:
    if settings.verify_cmd or not (settings.overnight or settings.rehearse):
        return settings
    from tower_tui.repo.testing.find_command import find_test_command

    return replace(settings, verify_cmd=find_test_command(root))
