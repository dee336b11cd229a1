import pytest

from tower_tui.rules.dispatch import file_scope


@pytest.mark.parametrize(
    ("entry", "path", "covered"),
    [
        ("src", "src/a/b.py", True),
        ("src/", "src/a.py", True),
        ("src/*", "src/a/b.py", True),
        ("src", "src2/a.py", False),
        ("./src\\a.py", "src/a.py", True),
        ("docs/T0342-*.md", "docs/T0342-x.md", True),
        ("src/*.py", "src/a/b.py", False),
        ("src/**/*.py", "src/b.py", True),
        ("app/[id]/*.tsx", "app/[id]/page.tsx", True),
        ("app/[id]/*.tsx", "app/i/page.tsx", False),
        ("src/", "src/../secrets", False),
    ],
)
def test_an_entry_covers_what_it_matches_and_all_below(entry, path, covered):
    assert file_scope.outside([path], [entry]) == (() if covered else (path,))


@pytest.mark.parametrize(
    ("one", "other", "overlaps"),
    [
        ("src/a.py", "SRC/A.py", True),
        ("src/a.py", "src/b.py", False),
        ("src/*", "src/a/b.py", True),
        ("src/*.py", "src/a.md", False),
        ("src/a*", "src/*.py", True),
        ("**/a.py", "docs/", True),
        ("無寫入", "無寫入", False),
    ],
)
def test_two_scopes_overlap_if_they_may_share_a_file(one, other, overlaps):
    assert file_scope.overlap([one], [other]) is file_scope.overlap([other], [one]) is overlaps


@pytest.mark.parametrize("scope", [[], ["*"], ["src/a.py", "待 Worker 執行期間確認"]])
def test_a_scope_left_open_is_unknown(scope):
    assert not file_scope.is_known(scope)
