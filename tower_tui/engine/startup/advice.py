"""What the operator should hear before a run starts, though none of it stops the run."""

from collections.abc import Iterator
from pathlib import Path

from tower_tui.engine.settings import Settings
from tower_tui.engine.startup import backend_factory
from tower_tui.wording.messages import about_tests


def commands(root: Path, settings: Settings) -> tuple[tuple[str, str], ...]:
    """All that a run executes besides its own workers, each with its role."""
    named = (
        ("fallback", settings.fallback),
        ("setup", settings.setup_cmd),
        ("verify", settings.verify_cmd),
        ("review", settings.reviews and (settings.review_cmd or backend_factory.describe_reviewer(root, settings))),
    )
    return tuple((role, command) for role, command in named if command)


def warnings(root: Path, settings: Settings) -> Iterator[str]:
    if settings.overnight and not settings.verify_cmd:
        yield about_tests.NONE_FOUND()
    if settings.verify_cmd and not settings.isolate and settings.parallel > 1:
        yield about_tests.CHECKOUT_IS_SHARED()
    if settings.budget is not None and (uncounted := backend_factory.who_states_no_cost(root, settings)):
        yield about_tests.COST_UNCOUNTED(why=uncounted)
