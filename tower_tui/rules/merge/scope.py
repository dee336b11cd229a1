"""Which of a merge's files its ticket did not declare, and which of those always need the operator."""

from collections.abc import Iterable, Sequence

from tower_tui.model.frozen import frozen
from tower_tui.model.policy import Policy
from tower_tui.rules.dispatch import file_scope
from tower_tui.rules.proof.file_roles import is_test_file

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
    ".worktreeinclude",
    *(".husky", ".githooks", "lefthook.y*ml"),
    *("*.pem", "*.key", "*.p12", "*.pfx", "*.jks", "*.keystore", "*.ppk"),
    *("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"),
)


@frozen
class Declared:
    """The files that a ticket was dispatched with."""

    scope: tuple[str, ...] = ()
    mentioned: tuple[str, ...] = ()  # those of them that its task only speaks of, perhaps to forbid them

    @property
    def stated(self) -> list[str]:
        """A scope such as `*` covers every file, but states none."""
        return [entry for entry in self.scope if entry not in self.mentioned] if file_scope.is_known(self.scope) else []


@frozen
class Touched:
    """The files that a merge would bring to its target, or to its history."""

    changed: Sequence[str] = ()
    only_in_history: Sequence[str] = ()
    private_keys: Sequence[str] = ()


@frozen
class Undeclared:
    files: tuple[str, ...]
    protected: tuple[str, ...]  # those of them that `--extra-files flag` does not let through


def undeclared(touched: Touched, declared: Declared, policy: Policy, by_worker: bool = False) -> Undeclared:
    """Finds the extra and the protected files. Tickets count as protected, except in a merge worker's result."""
    tickets = {path for path in touched.changed if path.startswith(file_scope.WORKORDERS)}
    product = [path for path in touched.changed if path not in tickets]
    unstated = file_scope.outside([*product, *touched.only_in_history], declared.stated)
    globs = PROTECTED if policy.protected is None else policy.protected
    protected = _matching([*unstated, *tickets], globs) | (set() if by_worker else tickets)
    # A task that lists a source file has not thereby asked for a key in it.
    key_files = _matching(touched.private_keys, PROTECTED) - set(unstated)
    protected |= set(touched.private_keys) - key_files
    # Where a list is only a guide, a ticket that states none has nothing to stray from.
    is_unbounded = policy.flags_extra_files and not declared.stated
    outside = () if is_unbounded else file_scope.outside(product, declared.scope)
    extra = (set(outside) - _matching(outside, policy.always_allowed)) | protected
    files = (path for path in (*touched.changed, *touched.only_in_history) if path in extra)
    return Undeclared(tuple(files), tuple(sorted(protected)))


def tests_among(paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(is_test_file, paths))


def _matching(paths: Iterable[str], globs: Sequence[str]) -> set[str]:
    """Picks the paths that match, in any letter case. As in `.gitignore`, a glob with no slash fits any depth."""
    folded = (glob.casefold().replace("\\", "/") for glob in globs)
    entries = [glob if "/" in glob.rstrip("/") else f"**/{glob}" for glob in folded]
    return {path for path in paths if not file_scope.outside([path.casefold().replace("../", "parent/")], entries)}
