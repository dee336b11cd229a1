"""Telling the tasks that write tests, and those that only run them, from the rest."""

import re

from tower_tui.model.text_normalise import traditional
from tower_tui.rules.merge.scope import tests_among
from tower_tui.tickets.importing.not_for_workers import opening
from tower_tui.tickets.importing.source_plan import SourceTask

_WRITES_TESTS = re.compile(
    r"(?i)(?:(?:write|add|create|implement|extend|update) (?:(?!(?:with|and|for|to|in) )[\w/-]+ ){0,4}?"
    r"|(?:(?:unit|contract|integration|e2e|end-to-end|property|component|failing|acceptance|api|ui) )*)"
    r"tests?\b(?! (?:helper|fixture|util|config|runner|framework|infra|setup|data|dir|env|target|project))"
    r"|(?:verify|confirm|ensure|run)\b.{0,60}\btests?\b.{0,40}\bfail|red\b ?[:-]"
    r"|(?:撰寫|編寫|新增|添加|建立|創建|寫|為).{0,40}?測試|.{0,6}測試[: ]"
)
_OF_TESTS = re.compile(r"(?i)\W*(?:(?:phase )?[0-9][0-9.]*\W+)?(?:\w+ )?tests?\b|.{0,20}測試")
_BEFORE_THE_CODE = re.compile(
    r"(?i)\b(?:(?:must|should|to|they|will|it|tests?) (?:initially )?fail(?:s\b|\b(?! (?:when|if|on invalid|with|for)))"
    r"|failing (?:\w+ )?tests?|tests?[ -]first|write (?:these |tests )?first|tdd|red phase|before implement)"
    r"|^\W*red\b|先[寫行]|[須應會].{0,3}失[敗败]|失[敗败]的?測試"
)
_CHECKPOINT = re.compile(
    r"(?i)(?:final )?checkpoint\b(?! (?:sav|load|file|stor|manag))|(?:最終)?[檢检]查[點点]|チェックポイント"
    r"|(?:re-?)?run (?:(?:all|the|full|entire|existing|complete|unit|integration|and|\w+) ){0,4}?"
    r"(?:tests?|test suite|pytest|lint(?:er|ers|ing)?|type ?check\w*|checks|build|mypy|ruff)\b"
    r"|(?:ensure|verify|confirm|make sure|check) (?:that )?(?:[\w/-]+ ){0,3}(?:tests?|suite|build) (?:\w+ )?pass"
    r"|(?:執行|[運运]行|跑).{0,8}測試|[確确][保認认].{0,8}測試.{0,2}通過"
)


def writes_tests(task: SourceTask) -> bool:
    names_only_tests = bool(task.files) and tests_among(task.files) == task.files
    is_among_tests = any(map(_OF_TESTS.match, map(traditional, task.under[-2:])))
    return bool(_WRITES_TESTS.match(traditional(opening(task.title)))) or (names_only_tests and is_among_tests)


def is_meant_to_fail(test: SourceTask) -> bool:
    """Whether the task, or what stands above it, says that its tests come before their code."""
    return any(_BEFORE_THE_CODE.search(traditional(text)) for text in (test.title, test.text[:2000], *test.under))


def is_checkpoint(task: SourceTask) -> bool:
    """Whether it only asks to run the tests, which the tower does for every ticket anyway."""
    return _CHECKPOINT.match(traditional(opening(task.title))) is not None and not writes_tests(task)
