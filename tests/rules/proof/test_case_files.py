"""Telling the case files that a script finds by a pattern from the product's own files."""

import pytest

from tower_tui.rules.proof.case_files import CaseFinder


@pytest.mark.parametrize(
    "script", ['for f in "$here"/data/*.in; do', "find . -name '*.in'", "os.listdir('data')", "run ./data/**/*.in"]
)
def test_a_removed_case_is_found_with_its_expected_output(script):
    assert CaseFinder([script]).cases(["data/a.in", "want/a.txt", "old.py"], [], []) == {"data/a.in", "want/a.txt"}


def test_an_edited_expectation_beside_the_cases_is_one_of_them():
    assert CaseFinder(["run cases/*.in"]).cases([], ["cases/a.want", "README"], []) == {"cases/a.want"}


def test_the_product_is_no_case_though_a_pattern_finds_it():
    finder = CaseFinder(["cc src/*.c\nfor f in bin/*.sh; do sh -n $f; done\nrm -f *.txt\n# see *.md"])
    assert not finder.cases(["src/old.c", "notes.txt", "notes.md"], ["bin/tool.sh"], [])
