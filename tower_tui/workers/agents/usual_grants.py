"""What each level of --permissions grants, whichever agent it is for."""

from pathlib import Path

from tower_tui.workers.agents.environment import tower_command
from tower_tui.workers.agents.options import Permissions, WorkerOptions
from tower_tui.workers.agents.program import Assignment
from tower_tui.workers.errands import VERBS
from tower_tui.workers.grants import Grants

_COMMITTING = ("git add", "git commit", "git mv", "git rm", "git restore")
_MERGING = ("git switch -c", "git merge", "git checkout --ours", "git checkout --theirs")
_USUAL_CHECKS = (
    *("pytest", "ruff check", "ruff format", "mypy", "uv run pytest", "poetry run pytest"),
    *(f"{python} -m {module}" for python in ("python", "python3", "py") for module in ("pytest", "unittest")),
    *(f"{tool} test" for tool in ("npm", "pnpm", "yarn", "bun", "cargo", "go", "make", "dotnet", "mvn", "./gradlew")),
    *(f"{tool} run {script}" for tool in ("npm", "pnpm", "yarn") for script in ("test", "lint", "build", "typecheck")),
    *("cargo check", "cargo build", "cargo clippy", "go build", "go vet", "make check", "dotnet build"),
)
_SKILL_HELPER = 'node "$BAT_HELPER_DIR/bat-notify.mjs"'


def reporting_commands(assignment: Assignment) -> list[str]:
    commands = [f"{tower} {verb}" for tower in (tower_command(), "tower-tui") for verb in VERBS]
    return [*commands, _SKILL_HELPER] if assignment.uses_skill else commands


def usual_grants(root: Path, options: WorkerOptions, permissions: Permissions, assignment: Assignment) -> Grants:
    commands, cwd = reporting_commands(assignment), str(assignment.order.cwd)
    if permissions is not Permissions.READ_ONLY:
        commands += options.allow
    if permissions is not Permissions.WORKSPACE:
        return Grants(commands, [str(root), cwd], [])
    commands += [*_COMMITTING, *_USUAL_CHECKS, *filter(None, [options.verify_cmd, options.setup_cmd])]
    commands += _MERGING if assignment.order.is_merge else ()
    return Grants(commands, [str(root), cwd], [cwd])
