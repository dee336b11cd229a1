"""What git says of a merge, whatever the tests say: what it changes, and what its commits would bring with them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from tower_tui.model.frozen import frozen
from tower_tui.model.git_facts import Candidate
from tower_tui.repo.proof.changes import Changes
from tower_tui.repo.refs import PLAIN_LOG
from tower_tui.repo.repository import Repository

_LOG = (
    "log",
    *PLAIN_LOG,
    "--no-renames",
    "--no-relative",
    "--no-ext-diff",
    "--no-textconv",
    "--text",
    "--full-history",
)
_MARKER = "^(<{7}|>{7})( |\r?$)"
_PRIVATE_KEY = "-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----"
_WHOLE_KEY = re.compile(rf"{_PRIVATE_KEY}(?:\\[rn]|[\s\"'+,]|[\w-]+: .*)*[A-Za-z0-9+/]{{16}}")
_ADDED_MARKER = re.compile(r"(?m)^\+(?:<{7}|>{7})(?: |\r?$)")
_CONFLICT = re.compile(r"(?ms)^<{7} [^\n]*\n(.*?)^(?:\|{7} .*?^)??={7}\n(.*?)^>{7} ")
_REVERTS = re.compile(r"This reverts commit ([0-9a-f]{7,})")
_PATCH_BYTES = 4 * 1024 * 1024


@frozen
class _Commit:
    parents: tuple[str, ...]
    message: str
    files: tuple[str, ...]  # for a merge, those that differ from all its parents, and so are its own doing


def describe(repository: Repository, ticket: str, changes: Changes) -> Candidate:
    return describe_stack(repository, {ticket: changes})[ticket]


def describe_stack(repository: Repository, stack: Mapping[str, Changes]) -> dict[str, Candidate]:
    """Describes merges that are built one on another, asking git once for all of them."""
    steps, work = list(stack.values()), repository.branches.work
    tips = repository.history.tips(*map(work, stack))
    unclaimed = _commits(repository, steps[0].base, steps[-1].commit)
    suspects = _files_with_markers_or_keys(repository, steps[0].base, steps[-1].commit)
    return {
        ticket: _candidate(repository, changes, tips.commit(work(ticket)), _claim(unclaimed, changes.commit), suspects)
        for ticket, changes in stack.items()
    }


def _candidate(
    repository: Repository, changes: Changes, head: str | None, commits: Sequence[_Commit], suspects: Sequence[str]
) -> Candidate:
    base, commit, from_project = changes.base, changes.commit, repository.from_project
    parents = commits[0].parents if commits else ()
    touched = from_project(name for each in commits for name in each.files)
    return Candidate(
        commit,
        parents,
        base,
        head,
        on_base=base in parents or repository.history.holds(commit, base),
        changed=tuple(changes.files),
        diffstat=changes.diffstat,
        altered=changes.altered(),
        reverts=any(_is_in(repository, base, named) for each in commits for named in _REVERTS.findall(each.message)),
        only_in_history=tuple(sorted(set(touched) - changes.files.keys())),
        private_keys=from_project(name for name in suspects if _gains_a_key(repository, changes, name)),
        markers=from_project(name for name in suspects if _gains_markers(repository, changes, head, name)),
    )


def _commits(repository: Repository, base: str, tip: str) -> dict[str, _Commit]:
    listing = repository.git(*_LOG, "-c", "--name-only", "-z", "--format=%x00/%H %P%x00 %B", f"{base}..{tip}", "--")
    commits = {}
    for entry in listing.split("\0/")[1:]:  # no file's name starts with a slash, and no message does here
        ids, message, *names = entry.split("\0")
        commit, *parents = ids.split()
        commits[commit] = _Commit(tuple(parents), message, tuple(filter(None, (name.lstrip("\n") for name in names))))
    return commits


def _claim(unclaimed: dict[str, _Commit], tip: str) -> list[_Commit]:
    """Takes out the tip, and then all that it descends from."""
    claimed, waiting = [], [tip]
    while waiting:
        if commit := unclaimed.pop(waiting.pop(), None):
            claimed.append(commit)
            waiting += commit.parents
    return claimed


def _files_with_markers_or_keys(repository: Repository, base: str, commit: str) -> list[str]:
    search = ("-m", "--format=", "--name-only", "-z", "-G", f"{_MARKER}|{_PRIVATE_KEY}")
    return sorted(
        {name.lstrip("\n") for name in repository.git.names(*_LOG, *search, f"{base}..{commit}", "--")} - {""}
    )


def _gains_a_key(repository: Repository, changes: Changes, name: str) -> bool:
    """Code that only looks for a key's first line has no key."""
    patch = _patch(repository, name, "-c", f"{changes.base}..{changes.commit}")
    return bool(_WHOLE_KEY.search("\n".join(line.lstrip("+") for line in patch.split("\n") if line.startswith("+"))))


def _gains_markers(repository: Repository, changes: Changes, head: str | None, name: str) -> bool:
    """Whether a merge left them. Those that a plain commit of the ticket wrote, as in a manual of git, are its work."""
    entry = changes.files.get(repository.from_project([name])[0])
    if entry is None:
        return False
    old_text, new_text = changes.text(entry.old) or "", changes.text(entry.new) or ""
    old, new = _markers_in(old_text), _markers_in(new_text)
    if new - old and _has_a_side_from(old_text, new_text):
        return True
    written = _patch(repository, name, "--no-merges", f"{changes.base}..{head}") if head else ""
    return (new - old).total() > len(_ADDED_MARKER.findall(written))


def _has_a_side_from(old: str, new: str) -> bool:
    """Whether a new conflict has the target's own lines for a side, as when a rebase left it in a plain commit."""
    old, new = old.replace("\r\n", "\n"), new.replace("\r\n", "\n")
    conflicts = (found for found in _CONFLICT.finditer(new) if found[0] not in old)
    return any(side.strip() and f"\n{side}" in f"\n{old}\n" for found in conflicts for side in found.groups())


def _markers_in(text: str) -> Counter[str]:
    return Counter(line for line in text.split("\n") if re.match(_MARKER, line))


def _patch(repository: Repository, name: str, *commits: str) -> str:
    return repository.git.beginning(_PATCH_BYTES, *_LOG, "--format=", "-p", *commits, "--", f":(top,literal){name}")[0]


def _is_in(repository: Repository, base: str, named: str) -> bool:
    """Whether the base holds the commit that a message names, which may not exist at all."""
    return repository.git.attempt("merge-base", "--is-ancestor", named, base).code == 0
