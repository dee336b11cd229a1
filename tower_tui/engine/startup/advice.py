"""What the operator should hear before a run starts, though none of it stops the run."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tower_tui.engine.settings import Settings
from tower_tui.engine.startup import backend_factory

# The first file that exists decides.
_TEST_COMMANDS = {
    "Cargo.toml": "cargo test",
    "go.mod": "go test ./...",
    "pytest.ini": "pytest -q",
    "pyproject.toml": "pytest -q",
    "setup.py": "pytest -q",
    "tox.ini": "tox",
    "pom.xml": "mvn -q test",
    "gradlew": "./gradlew test",
    "*.sln": "dotnet test",
    "mix.exs": "mix test",
    "Rakefile": "bundle exec rake test",
    "tests/test_*.py": "pytest -q",
    "test_*.py": "pytest -q",
}
_NODE_LOCK_FILES = {"pnpm-lock.yaml": "pnpm test", "yarn.lock": "yarn test", "bun.lock*": "bun run test"}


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
        suggestion = test_command(root)
        remedy = f'This project suggests --verify-cmd "{suggestion}".' if suggestion else "Give it your tests' command."
        yield f"There is no --verify-cmd, so the night's work is merged without running any test. {remedy}"
    if settings.verify_cmd and not settings.isolate and settings.parallel > 1:
        yield (
            "Without --isolate, --verify-cmd cannot run while other workers share the checkout. It waits for them, "
            "and a failure cannot be pinned on one ticket. Add --isolate."
        )
    if settings.budget is not None and (uncounted := backend_factory.who_states_no_cost(root, settings)):
        yield f"--budget counts only costs that are stated, and {uncounted}. Use --until to bound the run."


def test_command(root: Path) -> str | None:
    """What the project's files suggest. It is only ever shown, never run."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        if "no test specified" not in json.loads((root / "package.json").read_bytes())["scripts"]["test"]:
            return _first_match(root, _NODE_LOCK_FILES) or "npm test"
    with suppress(OSError):
        if any(line.startswith(b"test:") for line in (root / "Makefile").read_bytes().splitlines()):
            return "make test"
    command = _first_match(root, _TEST_COMMANDS)
    return f"uv run {command}" if command == "pytest -q" and (root / "uv.lock").exists() else command


def _first_match(root: Path, commands_by_glob: dict[str, str]) -> str | None:
    return next((command for pattern, command in commands_by_glob.items() if any(root.glob(pattern))), None)
