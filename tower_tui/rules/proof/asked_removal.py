"""Whether a ticket's own task asks for a test to go, either by name or with the feature that it tests."""

import posixpath
import re
from collections.abc import Collection, Iterator
from itertools import pairwise

_CLAUSE_END = re.compile(r"(?<=[.!?;])\s|[。！？；]|\n\s*>?\s*(?:\n|[-*#] |\d+\. )|\bbut\b")
_REMOVES = re.compile(
    r"\b(?:remov|delet|drop|skip|disabl|retir|revert|deprecat|replac|xfail|prun|purg|eliminat)\w*"
    r"|\b(?:rm|get rid of|take out|rip out|no longer)\b|移除|刪除|删除|刪掉|拿掉|跳過|略過|停用|廢除|取代",
    re.I,
)
_FORBIDS = re.compile(r"\b(?:not|never|without|no(?! longer)|nor|avoid)\b|n['’]t\b|不[要得可能准]|[別勿]|禁止", re.I)
_KEEPS = re.compile(
    r"(?:\b(?:keep|leave|make sure|ensure|so that|must|should|fix|update|with (?:unit )?tests|and test"
    r"|(?:add|write|run|include) (?:(?:a|the|all|new|more|unit|regression) )*tests?)\b|保留|補上|新增).*",
    re.I | re.S,
)
_SAYS_TESTS = re.compile(r"\b(?:tests?|specs?)\b|測試", re.I)
_POINTS_BACK = re.compile(r" (?:it|them|th(?:at|is|ose|ese) tests?)\b", re.I)
_NAME = re.compile(r"[A-Za-z_]\w+", re.A)
_WORD_PART = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])")
_PLAIN_WORDS = frozenset({"test", "the", "and", "for", "with", "from", "that", "not", "when", "should", "spec", "it"})


def removal_clauses(task: str) -> list[str]:
    """The parts of a task that ask for something to be removed. One that forbids it is not among them."""
    return list(_asking(_CLAUSE_END.split(task)))


def is_asked_for(clauses: Collection[str], name: str, body: str, deleted_file: str, gone: Collection[str]) -> bool:
    """Judges one test. `deleted_file` is its file if that went too, and `gone` holds the names that left the code."""
    lost_subjects = " ".join(word for word in _NAME.findall(body) if word in gone)
    subject = _word_parts(f"{name} {posixpath.basename(deleted_file)} {lost_subjects}")
    for clause in clauses:
        if any(_mentions(clause, each) for each in (name, posixpath.basename(deleted_file)) if each):
            return True
        signs = (_SAYS_TESTS.search(clause), lost_subjects, subject & _word_parts(clause))
        if sum(map(bool, signs)) >= 2:
            return True
    return False


def names_in(text: str | None) -> set[str]:
    return set(_NAME.findall(text or ""))


def _asking(clauses: list[str]) -> Iterator[str]:
    for previous, clause in pairwise(["", *clauses]):
        verb = _REMOVES.search(clause)
        if verb and not _FORBIDS.search(clause, 0, verb.start()):
            if not clause[: verb.start()].strip() and _POINTS_BACK.match(clause, verb.end()):
                yield previous
            request = _KEEPS.sub("", clause[verb.start() :])
            forbidden = _FORBIDS.search(request, len(verb[0]))
            yield _KEEPS.sub("", clause[: verb.start()]) + request[: forbidden.start() if forbidden else None]


def _mentions(clause: str, name: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(name)}(?!\w)", clause, re.A) is not None


def _word_parts(text: str) -> set[str]:
    return {part.lower().removesuffix("s") for part in _WORD_PART.findall(text)} - _PLAIN_WORDS
