"""Finding single tests in their source, by the look of their first line and by indentation, in any language."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from tower_tui.model.frozen import frozen

_FUNCTION = re.compile(r"\s*(?:async )?(?:def|func|function) (?:\([^)]*\) )?((?:[Tt]est|Example|Fuzz)\w*)\s*\([^)]*\)?")
_RUST_FUNCTION = re.compile(r"\s*(?:#\[.*\] *)*(?:pub )?(?:async )?fn (\w+)\s*\(\)?")
_RUST_MARK = re.compile(r"#\[(?:\w+::)?(?:rs)?test\b")
_RUST_PANICS = re.compile(r"#\[should_panic.*")
_CALL = re.compile(
    r"""\s*(?:(?:await )?(?:\w+\.)?x?(?:it|test|specify)(?:\.\w+)*\(|@test |(?:it|test) (?=.* do$))"""
    r"""\s*(["'`])(?P<name>.+?)(?<!\\)\1"""
)
_GROUP = re.compile(r"""\s*(?:class (\w+)|(?:describe|suite)\S*\(\s*["'`](.+?)["'`])""")
_COMMENT = re.compile(
    r'(?s:""".*?""")|(?:^|(?<=\s))(?:(?s:/\*.*?\*/)|(?:#(?![\[!])|//(?!go:| \+build| Output)).*)', re.M
)
_CHECK = re.compile(
    r"assert|expect|raises|warns|should|require\.|panic!|unwrap|\bthrow\b|\braise\b|\bfail|// Output"
    r"|\b(?:t|st|tt)\.(?!end\b|plan\b|pass\b|Log|Skip|skip|todo|Parallel|Helper|Run|test\b)\w+\(",
    re.I,
)
_CANNOT_FAIL = re.compile(
    r"assert\w*!?(?:\.\w+)?[ (]+(?:true|1|(\S.{0,120}?)\s*(?:===?|,)\s*\1)\s*(?:[);}]|$).*"
    r"|^.*(?:\bor True|\|\| true)\b.*|^\s*expect\((?:[^()]|\([^()]*\))*\);?$(?!\s*\.)"
    r"|expect\((\w+)\)\.to\w+\(\2?\)(?<!Throw\(\))(?<=true\)|..\(\d\))|\bt\.(?:ok|true)\(true\b.*|^.*\brequire\(.*",
    re.I | re.M,
)
_LEAVES_AT_ONCE = re.compile(r"[^\n]*?(?:[:{]\s*)return\b(?: None)?\s*(?:;|\n|$)")
_SWALLOWS = re.compile(
    r"except(?: \(?(?:AssertionError|Exception|BaseException)\)?)?:\s*pass|catch[^{]*\{\s*\}|if False"
)
_WAY_ROUND = re.compile(
    r"^\s*return(?: None)?;?\s*$|\bsuppress\(|\bexcept\b.*:|\bcatch\b|raises\(AssertionError|\bif \(?(?:false|0)\b"
    r"|#\[should_panic",
    re.I,
)
_ACT = re.compile(r"(?:\w+\.)*\w+\([^()]*\)")
_MATCHER = re.compile(r"(?:\w+\.)*(?:to[A-Z]|function\(|func\()")
_NESTED_FUNCTION = re.compile(r"\b(?:def|function|func)\b|=>")
_CALLED = re.compile(r"(\w+)\(")
_NO_HELPERS = frozenset(
    {"print", "log", "Log", "Logf", "end", "function", "assertTrue", "ok", "expect", "toBe", "assert"}
)
_WORD = re.compile(r"\w+")
_COMMON_WORDS = frozenset({"assert", "self", "t", "expect", "const", "let", "var", "function", "if", "equal"})
_ALIKE = 0.65


@frozen
class Definition:
    file: str
    group: str  # the class or `describe` around it
    name: str
    body: str  # all that follows the name, without comments


def without_comments(text: str) -> str:
    return _COMMENT.sub("", text)


def definitions(file: str, text: str | None) -> Iterator[Definition]:
    lines, group = without_comments(text or "").splitlines(), ""
    for number, line in enumerate(lines):
        if around := _GROUP.match(line):
            group = around[1] or around[2]
        elif line[:1].strip():
            group = ""
        above = "\n".join(lines[max(number - 3, 0) : number + 1])
        is_marked = _RUST_MARK.search(above)
        if found := _FUNCTION.match(line) or (is_marked and _RUST_FUNCTION.match(line)) or _CALL.match(line):
            name = found.groupdict().get("name") or found[1]
            body = "\n".join([line[found.end() :], *_rest_of_block(lines, number), *_RUST_PANICS.findall(above)])
            yield Definition(file, group, name.replace("\\", ""), body.strip())


def definition_of(case_id: str, file: str, among: Iterable[Definition]) -> Definition | None:
    """Finds the test that a runner's ID stands for. Runners differ in all but this: the ID holds the test's name."""
    named = [each for each in among if each.name in case_id and _is_named(each, case_id) and _is_in(each, file)]
    named.reverse()  # of two with one name, the later takes the place of the earlier
    return max(named, key=lambda each: (len(each.name), each.group in case_id, len(each.group)), default=None)


def is_gutted(old: Definition, new: Definition) -> bool:
    """Whether the new version can no longer fail as the old one could."""
    for trick in (_LEAVES_AT_ONCE.match, _SWALLOWS.search):
        if trick(new.body) and not trick(old.body):
            return True
    if _goes_round_its_checks(old, new):
        return True
    old_calls, new_calls = (set(_CALLED.findall(each.body)) - _NO_HELPERS for each in (old, new))
    if checks(new.body) or new_calls - old_calls:  # a new call may be to a helper that does the checking
        return False
    return bool(checks(old.body) or (old_calls and not new_calls))


def checks(text: str) -> list[str]:
    """The lines that can make a test fail."""
    return [line for line in _CANNOT_FAIL.sub("", text).splitlines() if _CHECK.search(line)]


def successor(old: Definition, fresh: Iterable[Definition]) -> Definition | None:
    """Finds what a test has become among the new ones: one of the same name, or else the one most like it."""
    scores = {each: (each.name == old.name) + likeness(old.body, each.body) for each in fresh}
    best = max(scores, key=scores.__getitem__, default=None)
    if best and scores[best] >= _ALIKE:
        return best
    acts = _acts(old)  # a test is often renamed and rewritten when the outcome that it expects is of another kind
    return next((each for each in scores if acts and acts <= _acts(each)), None)


def likeness(old: str, new: str) -> float:
    """Measures how much two pieces of code have in common, from 0 to 1."""
    old_words, new_words = ([w for w in _WORD.findall(text) if w not in _COMMON_WORDS][:400] for text in (old, new))
    return SequenceMatcher(None, old_words, new_words, autojunk=False).ratio()


def _goes_round_its_checks(old: Definition, new: Definition) -> bool:
    """Whether the checks stand as they were, and the test has gained a way to leave them out or to ignore them."""
    had = {line.strip() for line in old.body.splitlines()}
    kept = [line.strip() for line in checks(old.body)]
    if not (kept and all(line in new.body for line in kept)):
        return False
    gained = [line for line in new.body.splitlines() if line.strip() not in had]
    others = "\n".join(line for line in gained if not _WAY_ROUND.search(line))
    return any(map(_WAY_ROUND.search, gained)) and not checks(others) and not _NESTED_FUNCTION.search(others)


def _acts(test: Definition) -> set[str]:
    """The calls that a test makes, with their arguments, other than to check."""
    return {call for call in _ACT.findall(test.body) if not _CHECK.search(call) and not _MATCHER.match(call)}


def _rest_of_block(lines: list[str], start: int) -> Iterator[str]:
    depth = _indent(lines[start])
    for number in range(start + 1, len(lines)):
        line = lines[number]
        is_inside = not line.strip() or _indent(line) > depth
        ends_the_header = line.lstrip().startswith((")", "}")) and line.rstrip().endswith((":", "{"))
        if not (is_inside or ends_the_header):
            return
        yield line


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_named(definition: Definition, case_id: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(definition.name)}(?!\w|\.py\b)", case_id) is not None


def _is_in(definition: Definition, file: str) -> bool:
    return not file or f"/{definition.file}".endswith(f"/{file}")
