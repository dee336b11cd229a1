"""Picking the project's files out of a task's words."""

import re

from tower_tui.model.text_normalise import narrow

_EXTENSIONS = (
    "astro bat c cc cfg cjs cmake conf cpp cs csproj css csv dart env erb ex exs go gradle graphql h hpp html ini "
    "ipynb java js json jsonc jsx kt kts lock lua md mdx mjs mod php plist prisma properties proto ps1 py rb rs rst "
    "scala scss sh sln sql svelte svg swift tf toml ts tsx txt vue xml yaml yml zig"
)
_KNOWN = re.compile(rf"\.(?:{'|'.join(_EXTENSIONS.split())})$|^(?:Makefile|Dockerfile|LICENSE|Gemfile)$")
_DOT_FILE = re.compile(r"\.(?:env[\w.]*|[a-z]+(?:ignore|rc|config|attributes|-(?:format|tidy|version)))")
_WORD = re.compile(r"(?:[A-Za-z0-9_.@$*~+/\\:{}\[\]-]|(?<=/)\([\w.-]+\)(?=/))++")
_LINES = re.compile(r":(?:[~L]?[0-9]|:|[A-Za-z_]\w*$).*")
_PRODUCT = re.compile(r"(?i:node|next|nuxt|vue|react|express|three|chart|d3|nest|alpine|auth)\.js|[A-Z]\w*\.js")
_SPECIFICATIONS = re.compile(
    r"(?:(?:\.kiro/)?specs/[^/]+/)?(?:spec|plan|tasks|research|data-model|quickstart|requirements|design|proposal)\.md"
)
_PACKAGE = re.compile(r"@[\w-]*/")
OUTSIDE = re.compile(r"^[/~]|^[A-Za-z]+:|(?:^|/)\.\.+(?:/|$)")


def listed_files(entry: str) -> list[str]:
    """Gives the paths in one entry of a list of files, such as ``Modify: `a.py:10-24` (the parser)``."""
    if re.match(r"(?i)\W*(?:read|references?|ref|see|none|no)\b[^/.]*?(?::|$|\s)", entry):
        return []
    listed = re.split(r"\s[—–-]\s", re.sub(r"\s\([^()]*\)(?!/)", " ", entry))[0]  # less the remarks
    quoted = [_cleaned(span) for span in re.findall(r"`([^`]+)`", listed)]
    paths = [path for path in quoted if _is_file(path) or re.fullmatch(r"[\w.*/-]+/[\w.*/-]*", path)]
    if not paths and quoted and re.fullmatch(r"[\w.-]*\.[a-z]\w{0,11}|[A-Z][a-z]+file", quoted[0]):
        return quoted[:1]  # of a kind that is not known here
    return [path for path in paths if not OUTSIDE.search(path)] or _paths_in(listed)


def files_in_prose(text: str) -> list[str]:
    """Gives the paths in a sentence, less the specifications and packages, which tasks cite and do not change."""
    return [path for path in _paths_in(text) if not (_SPECIFICATIONS.fullmatch(path) or _PACKAGE.match(path))]


def _paths_in(text: str) -> list[str]:
    unlinked = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", narrow(text))
    paths = (_cleaned(word) for word in _WORD.findall(re.sub(r"(?<![/\w])\*\*|\*\*(?![/\w])(?<!/\*\*)", " ", unlinked)))
    found = (path for path in paths if len(path) < 300 and (_is_file(path) or re.fullmatch(r"[\w./-]*\w/\**", path)))
    return list(dict.fromkeys(path for path in found if not OUTSIDE.search(path)))


def _cleaned(word: str) -> str:
    path = word.strip().replace("\\_", "_").replace("\\", "/").rstrip(".:")
    return re.sub(r"\{[^{}]*\}", "*", _LINES.sub("", path)).removeprefix("./")


def _is_file(path: str) -> bool:
    name = path.rpartition("/")[2]
    if _DOT_FILE.fullmatch(name):
        return True
    if "/" in path:
        return bool(_KNOWN.search(name) or re.search(r"[\w*\]]\.[a-z]{1,10}$", name)) and not re.search("[{}]", path)
    return bool(_KNOWN.search(name)) and not (name.startswith(".") or " " in name or _PRODUCT.fullmatch(name))
