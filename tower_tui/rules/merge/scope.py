"""Which of a merge's files its ticket did not declare, and which of those always need the operator."""

import re
from collections.abc import Iterable, Sequence

from tower_tui.model.frozen import frozen
from tower_tui.model.policy import Policy
from tower_tui.rules.dispatch import file_scope

PROTECTED = (
    "tower-tui.toml",
    ".tower",
    "_tower-config.yaml",
    ".claude",
    ".codex",
    ".mcp.json",
    "opencode.json",
    "**/.github/workflows",
    "**/.github/actions",
    ".gitlab-ci.yml",
    ".circleci",
    "azure-pipelines.yml",
    "Jenkinsfile",
    ".env*",
)

_TEST_FILE = re.compile(
    r"(^|/)((?i:tests?|specs?|__tests__|e2e)/|test_[^/]*$|conftest\.py$)|([._-](test|spec)s?|[a-z0-9]Tests?)\.[^/]+$"
)


@frozen
class Undeclared:
    files: tuple[str, ...]
    protected: tuple[str, ...]  # those of them that `--extra-files flag` does not let through


def undeclared(changed: Sequence[str], scope: Sequence[str], policy: Policy, by_worker: bool = False) -> Undeclared:
    """A ticket's branch may not touch the tickets at all; in a merge worker's result they are not judged."""
    tickets = {path for path in changed if path.startswith(file_scope.WORKORDERS)}
    product = [path for path in changed if path not in tickets]
    # A scope such as `*` covers every file, but declares none.
    unnamed = file_scope.outside(product, scope if file_scope.is_known(scope) else ())
    globs = PROTECTED if policy.protected is None else policy.protected
    protected = _matching([*unnamed, *tickets], globs) | (set() if by_worker else tickets)
    outside = file_scope.outside(product, scope)
    extra = (set(outside) - _matching(outside, policy.always_allowed)) | protected
    return Undeclared(tuple(path for path in changed if path in extra), tuple(sorted(protected)))


def tests_among(paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(path for path in paths if _TEST_FILE.search(path))


def _matching(paths: Iterable[str], globs: Sequence[str]) -> set[str]:
    """As in `.gitignore`, a glob with no slash inside matches at any depth. Letter case is ignored, as on Windows."""
    folded = (glob.casefold().replace("\\", "/") for glob in globs)
    entries = [glob if "/" in glob.rstrip("/") else f"**/{glob}" for glob in folded]
    return {path for path in paths if not file_scope.outside([path.casefold().replace("../", "parent/")], entries)}
