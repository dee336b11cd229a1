"""What the operator should hear before a run starts, though none of it stops the run."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tower_tui.engine.settings import Settings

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


def commands(settings: Settings) -> tuple[tuple[str, str], ...]:
    """The operator's own commands that a run executes besides its workers, each with its purpose."""
    named = (("setup", settings.setup_cmd), ("verify", settings.verify_cmd), ("review", settings.review_cmd))
    return tuple((purpose, command) for purpose, command in named if command)


def warnings(root: Path, settings: Settings, backend: str) -> Iterator[str]:
    """`settings.agent` has to be the agent that was chosen, even if it was not named."""
    if settings.overnight and not settings.verify_cmd:
        suggestion = test_command(root)
        remedy = f'This project suggests --verify-cmd "{suggestion}".' if suggestion else "Give it your tests' command."
        yield f"There is no --verify-cmd, so the night's work is merged without running any test. {remedy}"
    if settings.verify_cmd and not settings.isolate and settings.parallel > 1:
        yield (
            "Without --isolate, --verify-cmd cannot run while other workers share the checkout. It waits for them, "
            "and a failure cannot be pinned on one ticket. Add --isolate."
        )
    if settings.budget is not None and (uncounted := _states_no_cost(settings, backend)):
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


def _states_no_cost(settings: Settings, backend: str) -> str | None:
    if backend == "bat":
        return "a worker in BAT states no cost"
    if settings.worker_cmd:
        return "a --worker-cmd states no cost unless it passes --cost to `tower-tui finish`"
    if "codex" in (settings.agent, settings.fallback, settings.review_agent):
        return "Codex states no cost"
    return "Claude Code states no cost in a terminal (with --backend process it does)" if backend == "tmux" else None
